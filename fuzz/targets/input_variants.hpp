// Equivalent encodings and transports of a table.
#pragma once

#include <optional>
#include <string>

#include "percert/table.hpp"

namespace percert::fuzz {

std::string compress_gzip(const std::string& text);
std::string convert_to_crlf(const std::string& text);

/// Inserts a blank line in the middle that is long enough to end the reader's first chunk.
std::string split_across_chunks(const std::string& text);

/// Sends `text` through a pipe in three chunks. If the stream is accepted and `file_data` is set,
/// their rows must be equal.
void expect_same_from_pipe(const std::string& text, const TableOptions& options,
                           const std::optional<Dataset>& file_data);

}  // namespace percert::fuzz
