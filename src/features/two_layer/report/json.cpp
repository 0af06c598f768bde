#include <bit>

#include "features/separability/report/json.hpp"
#include "percert/report/two_layer.hpp"
#include "report/answer_content.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline two_layer_module {
namespace {

void check_term_json_size(const TwoLayerNetwork& network) {
  constexpr std::size_t bytes_per_term = 48;
  constexpr std::size_t bytes_per_literal = 3;
  constexpr std::size_t max_bytes = limits::result_bytes / 4;
  std::size_t term_count = 0;
  std::size_t literal_count = 0;
  for (const TwoLayerOutput& output : network.outputs) {
    term_count += output.unit_indices.size();
    for (const std::uint32_t unit_index : output.unit_indices) {
      for (const std::uint64_t word : network.hidden_terms[unit_index])
        literal_count += static_cast<std::size_t>(std::popcount(word));
    }
  }
  const std::size_t byte_count = term_count * bytes_per_term + literal_count * bytes_per_literal;
  if (byte_count <= max_bytes) return;
  throw_input_error(
      ErrorCode::limit_exceeded,
      "{} terms need about {} MiB of JSON; the limit is {} MiB. The text report has no such limit",
      fmt::group_digits(term_count), byte_count >> 20, max_bytes >> 20);
}

// Serialized directly: a JSON tree of a million terms takes ten times the memory of its text.
Json serialize_terms(const TwoLayerNetwork& network, const TwoLayerOutput& output) {
  std::string text = "[";
  const auto add_inputs = [&](std::string_view prefix, const std::vector<std::size_t>& inputs) {
    text += prefix;
    for (const std::size_t input : inputs) {
      if (input != inputs.front()) text += ',';
      text += fmt::format_int(input + 1).c_str();
    }
  };
  for (std::size_t term_index = 0; term_index < output.unit_indices.size(); ++term_index) {
    if (term_index != 0) text += ',';
    const std::size_t unit_index = output.unit_indices[term_index];
    add_inputs("\n    {\"inputs\":[", network.hidden_terms.get_positive_literals(unit_index));
    if (network.form != TwoLayerForm::polynomial)
      add_inputs("],\"negated\":[", network.hidden_terms.get_negative_literals(unit_index));
    text.append(R"(],"coefficient":")").append(std::to_string(output.coefficients[term_index]));
    text += "\"}";
  }
  return make_raw_json(text += "\n  ]");
}

Claim make_two_layer_claim(const Dataset& data, const TwoLayerNetwork& network,
                           const TwoLayerOutput& output) {
  Claim claim;
  if (!output.contradiction.empty()) {
    claim.kind = "contradiction";
    claim.checked["verdict"] = "contradictory";
    claim.checked["conflict"] = to_json(data, output.contradiction);
    claim.required_rows = {output.contradiction[0].row, output.contradiction[1].row};
    return claim;
  }
  claim.kind = "two-layer";
  claim.checked["form"] = to_string(network.form);
  claim.checked["hidden_units"] = output.unit_indices.size();
  claim.checked["threshold"] = std::to_string(-output.constant);
  claim.checked["terms"] = serialize_terms(network, output);
  claim.unchecked["verdict"] = "built";
  claim.unchecked["constant"] = std::to_string(output.constant);
  return claim;
}

SharedAnswerContent add_two_layer_claims(AnswerContent content, const TwoLayerNetwork& network) {
  check_term_json_size(network);
  for (const TwoLayerOutput& output : network.outputs)
    content.claims.push_back(make_two_layer_claim(content.data, network, output));
  content.summary["verdict"] = network.is_contradictory() ? "contradictory" : "built";
  content.summary["form"] = to_string(network.form);
  content.summary["hidden_units"] = network.hidden_terms.size();
  return std::make_shared<AnswerContent>(std::move(content));
}

}  // namespace

SharedAnswerContent make_answer_content(const Dataset& data, const TwoLayerNetwork& network,
                                        RunRecord record) {
  return add_two_layer_claims({data, std::move(record), {}}, network);
}

SharedAnswerContent make_answer_content(const BooleanFunction& function,
                                        const TwoLayerNetwork& network, RunRecord record) {
  return add_two_layer_claims(make_function_answer_content(function, std::move(record)), network);
}

}  // namespace percert::inline two_layer_module
