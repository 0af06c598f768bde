/// @file
/// Text, JSON and certificate output of a counterexample search.
#pragma once

#include "percert/conjecture.hpp"
#include "percert/io/output_file.hpp"

namespace percert::inline conjecture_module {

/// Formats `refutation` as JSON, with `seconds` as the solve time.
std::string format_answer_json(const Refutation& refutation, double seconds);
/// Formats `refutation` as text.
std::string explain(const Refutation& refutation);
/// Writes `proof`, which is about the function `table`, as a certificate and commits `file`.
void write_certificate(const TruthTable& table, const PropertyProof& proof, OutputFile& file);

}  // namespace percert::inline conjecture_module
