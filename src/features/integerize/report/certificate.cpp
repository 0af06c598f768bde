#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "certificate/certificate_writer.hpp"
#include "features/integerize/decisions.hpp"
#include "features/integerize/report/serialization.hpp"
#include "model/boolean_function.hpp"
#include "numeric/integers.hpp"

namespace percert::inline integerize_module {
namespace {

std::string format_postfix_games(const Expression& expression, std::size_t node_index) {
  const auto [op, first_operand, second_operand] = expression.nodes.at(node_index);
  if (op != Expression::Operator::game) {
    return fmt::format("{} {} {}", format_postfix_games(expression, first_operand),
                       format_postfix_games(expression, second_operand),
                       op == Expression::Operator::conjunction ? '&' : '|');
  }
  const WeightedVotingGame& game = expression.games.at(first_operand);
  const Integer scale = compute_common_denominator(game.weights);
  std::string weights;
  for (const Integer& weight : scale_to_integers(game.weights, scale))
    weights += (weights.empty() ? "" : ",") + to_string(weight);
  return fmt::format("[{};{}]", to_string(-compute_floor(-game.quota * scale)), weights);
}

/// Serializes directly to text, one line per node, because the tree can dominate the file.
Json serialize_tree(const BoundProof& proof, const Dataset& schema) {
  std::string text = "[";
  for (const BoundNode& node : proof.tree) {
    text += text.size() == 1 ? "\n    " : ",\n    ";
    if (!node.linear_form.empty()) {
      text += fmt::format(R"({{"form":["{}"],"at_most":"{}"}})",
                          fmt::join(node.linear_form, R"(",")"), to_string(node.upper_bound));
      continue;
    }
    text += R"({"sum":[)";
    for (const auto& [kind, first_index, second_index, multiplier] : node.terms) {
      const std::string constraint =
          kind == BoundTerm::Kind::row ? fmt::format(R"("row":{})", schema.row_number(first_index))
          : kind == BoundTerm::Kind::split
              ? fmt::format(R"("split":{})", first_index + 1)
              : fmt::format(R"("larger":{},"smaller":{})", first_index + 1, second_index + 1);
      text += fmt::format(R"({}{{{},"multiplier":"{}"}})", text.back() == '[' ? "" : ",",
                          constraint, to_string(multiplier));
    }
    text += "]}";
  }
  return make_raw_json(text + "\n  ]");
}

/// Adds the claim of each unit to `certificate`, and its unverified keys to `run_json`.
void add_integer_unit_claims(const Decisions& decisions, const Integerization& result,
                             const Dataset& schema, Json& certificate, Json& run_json) {
  const std::vector<IntegerWeights>& units = result.units.at(0);
  const bool has_output_names = run_json.contains("outputs");
  run_json.erase("outputs");
  if (units.size() > 1) certificate["kind"] = "several";
  for (std::size_t k = 0; k < units.size(); ++k) {
    const Claim claim = make_integer_claim(decisions, result, units[k], k);
    Json& checked_json = units.size() > 1 ? certificate["results"][k] : certificate;
    Json& unchecked_json = units.size() > 1 ? run_json["results"][k] : run_json;
    checked_json["kind"] = claim.kind.empty() ? "undecided" : claim.kind;
    checked_json.update(claim.checked);
    unchecked_json.update(claim.unchecked);
    if (has_output_names) {
      const OutputClasses& output = decisions.source.model.outputs.at(k);
      unchecked_json["negative"] = output.negative;
      checked_json.update({{"label", output.label}, {"positive", output.positive}});
    }
    if (claim.checked.contains("types"))
      checked_json["tree"] = serialize_tree(units[k].proof, schema);
  }
}

void add_integer_network_claim(const Integerization& result, Json& certificate) {
  certificate.update({{"kind", "integer-network"},
                      {"verdict", "found"},
                      {"activation", to_string(result.model.value().network.activation)}});
  for (const std::vector<IntegerWeights>& layer : result.units) {
    Json units = Json::array();
    for (const IntegerWeights& unit : layer) units.push_back(serialize_integer_unit(unit));
    certificate["layers"].push_back({{"units", std::move(units)}});
  }
}

Json serialize_function_problem(const BooleanFunction& function, const Dataset& schema) {
  Json outputs = Json::array();
  for (const FunctionOutput& output : function.outputs) {
    const Target& target = schema.targets[outputs.size()];
    Json entry{{"label", target.column}, {"positive", target.positive}};
    entry[output.on_set ? "ones" : "game"] =
        output.on_set ? output.on_set->hex() : format_compound_game(output);
    if (output.care_set) entry["cares"] = output.care_set->hex();
    outputs.push_back(std::move(entry));
  }
  return {{"feature_names", function.input_names}, {"outputs", std::move(outputs)}};
}

/// Returns `problem.source`: what makes the problem differ from the input's rows and labels.
Json describe_problem_source(const Decisions& decisions, const DecisionSource& source) {
  Json json = Json::object();
  if (!source.table.empty() && !source.input.empty())
    json = {{"model", source.input.get_name()}, {"table", source.table.get_name()}};
  if (decisions.threshold_scale != 1 || decisions.rounded_row_offset != 0)
    json["input_scale"] = to_string(decisions.threshold_scale);
  if (const auto& quantization = decisions.quantization;
      quantization && source.quantization.range) {
    json["input_range"] = {
        {"scale", to_string(Rational(quantization->scale / decisions.threshold_scale))},
        {"min", to_string(quantization->min_value)},
        {"max", to_string(quantization->max_value)}};
  }
  return json;
}

}  // namespace

std::string format_compound_game(const FunctionOutput& output) {
  if (output.on_set) return {};
  return format_postfix_games(*output.expression, output.expression.value().nodes.size() - 1);
}

bool has_certificate(const Decisions& decisions, const Integerization& result) {
  if (!is_single_layer(decisions)) return result.verdict == IntegerVerdict::found;
  return std::ranges::any_of(result.units.at(0), [](const IntegerWeights& unit) {
    return unit.verdict == IntegerVerdict::too_few_bits ? unit.proof.bound == unit.lower_bound
                                                        : unit.verdict != IntegerVerdict::undecided;
  });
}

void write_certificate(const Decisions& decisions, const Integerization& result,
                       const IntegerizeRecord& record, OutputFile& file) {
  if (!has_certificate(decisions, result)) throw std::logic_error("the result has no certificate");
  const Dataset schema = get_decision_schema(decisions);
  const bool has_one_layer = is_single_layer(decisions);
  Json certificate{{"format", "percert-certificate"}, {"version", 1}};
  Json run_json = describe_integerize_run(decisions, result, record);
  has_one_layer ? add_integer_unit_claims(decisions, result, schema, certificate, run_json)
                : add_integer_network_claim(result, certificate);
  certificate["evidence"] = "certificate";
  certificate["features"] = schema.feature_names.size();
  certificate["unchecked"] = std::move(run_json);
  if (Json source = describe_problem_source(decisions, record.source); !source.empty())
    certificate["problem"]["source"] = std::move(source);

  const auto* const function = std::get_if<BooleanFunction>(&decisions.kept);
  std::vector<std::size_t> rows;
  if (has_one_layer && schema.targets.size() == 1) {
    for (const ConflictRow& entry : result.units[0][0].conflict) rows.push_back(entry.row);
  }
  const bool is_conflict = !rows.empty();
  if (function != nullptr && !(is_conflict && function->has_truth_tables())) {
    certificate["problem"] = serialize_function_problem(*function, schema);
    file.write(format_json(certificate));
  } else {
    const Dataset data = function != nullptr ? make_assignment_dataset(*function, rows) : schema;
    if (function != nullptr || !is_conflict) {
      rows.resize(data.features.rows());
      std::ranges::iota(rows, 0);
    }
    write_certificate_with_rows(std::move(certificate), data, rows, file);
  }
  file.commit();
}

}  // namespace percert::inline integerize_module
