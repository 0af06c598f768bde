#include "percert/report/equivalence.hpp"

#include <fmt/format.h>

#include "report/answer_content.hpp"
#include "report/text_format.hpp"
#include "support/utf8.hpp"

namespace percert::inline equivalence_module {
namespace {

std::string describe_evidence(const EquivalenceResult& result) {
  switch (result.method) {
    case EquivalenceMethod::z3:
      return "Z3 found the miter unsatisfiable; its proof is not checked";
    case EquivalenceMethod::half_sums:
      return "exact meet-in-the-middle search of the weighted sums";
    case EquivalenceMethod::structure:
      return "the outputs coincide after merging units that are proven equivalent";
    default:
      return "exact evaluation of both operands on every input";
  }
}

std::string format_operand_difference(const EquivalenceResult& result, const Dataset* data) {
  const std::string difference_text = fmt::format(
      "output {} is {:d} in the first operand and {:d} in the second", result.output_index + 1,
      result.first_operand_output, !result.first_operand_output);
  if (data != nullptr) {
    return fmt::format("Different on {} of {}. On row {}, {}.\n",
                       fmt::group_digits(result.mismatch_count),
                       format_count(data->features.rows(), "row"),
                       data->row_number(result.first_mismatch_row.value()), difference_text);
  }
  std::string text = fmt::format("Different: {}.\nCounterexample:", difference_text);
  const auto& assignment = result.counterexample;
  for (std::size_t j = 0; j < assignment.size(); ++j)
    text += fmt::format(" {}={}", escape_unprintable(result.input_names[j]), assignment[j]);
  return text + "\n";
}

}  // namespace

std::string explain(const EquivalenceResult& result, const Dataset* data) {
  std::string text;
  if (result.stopped) {
    text = fmt::format("Undecided: {}. No counterexample found.\n",
                       format_stop_reason(*result.stopped));
  } else if (result.verdict == EquivalenceVerdict::different) {
    text = format_operand_difference(result, data);
  } else {
    const std::string domain =
        data != nullptr ? "the table's " + format_count(data->features.rows(), "row")
                        : fmt::format("all 2^{} binary inputs", result.input_names.size());
    text = fmt::format("Equivalent on {}.\nEvidence: {}.\n", domain, describe_evidence(result));
  }
  return text + format_notes(result.notes);
}

std::string format_answer_json(const EquivalenceResult& result, const Dataset* data,
                               double read_seconds, double solve_seconds) {
  Json json{{"verdict", to_string(result.verdict)}};
  if (result.stopped) json["stopped"] = to_string(*result.stopped);
  if (result.verdict == EquivalenceVerdict::different) {
    if (data == nullptr) {
      json["input"] = result.counterexample;
    } else {
      json["row"] = data->row_number(result.first_mismatch_row.value());
      json["different_rows"] = result.mismatch_count;
    }
    json["output"] = result.output_index + 1;
    json["values"] = {int{result.first_operand_output}, int{!result.first_operand_output}};
  }
  const bool relies_on_z3 =
      result.verdict == EquivalenceVerdict::equivalent && result.method == EquivalenceMethod::z3;
  json["evidence"] = relies_on_z3 ? "z3" : "computation";
  json["method"] = to_string(result.method);
  std::vector<std::string> notes = result.notes;
  if (data != nullptr) {
    json["rows"] = data->features.rows();
    notes.append_range(data->notes);
  }
  json["feature_names"] = data != nullptr ? data->feature_names : result.input_names;
  json["notes"] = notes;
  json["seconds"] = {{"read", read_seconds}, {"solve", solve_seconds}};
  return format_json(json);
}

}  // namespace percert::inline equivalence_module
