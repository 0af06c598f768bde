// Writes the certificate envelope and its problem.
#pragma once

#include "percert/report/answer.hpp"
#include "report/answer_content.hpp"

namespace percert::inline certificate_module {

/// Writes `certificate` with `rows` of `data` as its problem, which must be its last key.
void write_certificate_with_rows(Json certificate, const Dataset& data,
                                 const std::vector<std::size_t>& rows, OutputFile& file);

}  // namespace percert::inline certificate_module
