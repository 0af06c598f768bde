// Serialization shared by the integerize reports, certificates and verification.
#pragma once

#include <string>

#include "percert/report/integerize.hpp"
#include "report/answer_content.hpp"

namespace percert::inline integerize_module {

/// Returns the feature and target names, as a dataset that may have no rows.
Dataset get_decision_schema(const Decisions& decisions);

/// Evaluates `output` on the input with binary value `x`.
bool evaluate_output_at(const FunctionOutput& output, std::size_t input_count, std::size_t x);

/// Returns the games of `output` in the postfix syntax of certificates; empty if tabulated.
std::string format_compound_game(const FunctionOutput& output);

Json serialize_integer_unit(const IntegerWeights& unit);

/// Returns the JSON keys of `unit`, without the proof tree.
Claim make_integer_claim(const Decisions& decisions, const Integerization& result,
                         const IntegerWeights& unit, std::size_t output_index);

/// Returns the run-level JSON keys, including the model metadata.
Json describe_integerize_run(const Decisions& decisions, const Integerization& result,
                             const IntegerizeRecord& record);

/// Returns the key `input.decisions`, from which verification recomputes the decisions.
Json to_json(const DecisionSource& source);

}  // namespace percert::inline integerize_module
