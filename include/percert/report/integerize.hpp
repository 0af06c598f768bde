/// @file
/// Reports, certificates and C export of integer weights.
#pragma once

#include <string>

#include "percert/integerize.hpp"
#include "percert/io/output_file.hpp"

namespace percert::inline integerize_module {

/// The provenance and timings that a report includes.
struct IntegerizeRecord {
  DecisionSource source;     ///< The sources of the decisions.
  double read_seconds = 0;   ///< The time spent reading.
  double solve_seconds = 0;  ///< The time spent in integerize().
};

/// Formats `result` as text.
std::string explain(const Decisions& decisions, const Integerization& result);
/// Formats `result` as a JSON object, which is also a model file if weights were found.
std::string format_answer_json(const Decisions& decisions, const Integerization& result,
                               const IntegerizeRecord& record = {});
/// Formats `tie` as a JSON object with the verdict `undecided`.
std::string format_answer_json(const UndecidedTie& tie, double read_seconds);

/// Returns whether `result` contains a claim that a certificate can prove.
bool has_certificate(const Decisions& decisions, const Integerization& result);
/// Writes the certificate and commits `file`. Requires has_certificate().
void write_certificate(const Decisions& decisions, const Integerization& result,
                       const IntegerizeRecord& record, OutputFile& file);

/// Generates a C99 header that uses no floating point and no heap. Its identifiers start with
/// `identifier_prefix`, and its functions return -1 for an out-of-range input. Without a recorded
/// quantization the inputs are binary.
/// @throws InputError if the model has non-binary inputs and no quantization, a parameter is not an
/// integer, a sum needs over 64 bits, the range contradicts `binary_inputs_only`, or
/// `identifier_prefix` is not a C identifier.
std::string generate_c_header(const DeviceModel& model,
                              const std::string& identifier_prefix = "percert_model");

}  // namespace percert::inline integerize_module
