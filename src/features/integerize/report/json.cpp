// The JSON result. With weights it is also a model file: a unit, a list of results or a network.
#include "features/separability/report/json.hpp"
#include "features/integerize/decisions.hpp"
#include "features/integerize/report/serialization.hpp"
#include "formats/model/write_model.hpp"
#include "model/boolean_function.hpp"
#include "numeric/set_bits.hpp"
#include "support/utf8.hpp"

namespace percert::inline integerize_module {
namespace {

Json to_one_based_json(const std::vector<std::size_t>& indices) {
  Json numbers = Json::array();
  for (const std::size_t index : indices) numbers.push_back(index + 1);
  return numbers;
}

Json serialize_integrality_steps(const IntegralitySteps& steps) {
  const auto& [s0, s1] = steps.extreme_scores;
  return {{"given", steps.source_parameters},
          {"S0", s0 ? Json(to_string(*s0)) : Json()},
          {"S1", s1 ? Json(to_string(*s1)) : Json()},
          {"threshold", to_string(steps.threshold)},
          {"threshold_moved", steps.is_threshold_adjusted},
          {"error", to_string(steps.error_bound)},
          {"tolerance", to_string(steps.tolerance)},
          {"reach", to_string(steps.max_input_norm)},
          {"delta", to_string(steps.delta)},
          {"approximations", to_json_strings(steps.approximations)},
          {"multiplier", to_string(steps.multiplier)}};
}

Json serialize_trade(const BooleanFunction& function, std::size_t k, const Conflict& conflict) {
  Json trade{{"winning", Json::array()}, {"losing", Json::array()}};
  for (const auto& [x, multiplier] : conflict) {
    const bool is_winning = evaluate_output_at(function.outputs[k], function.get_input_count(), x);
    trade[is_winning ? "winning" : "losing"].push_back(
        {{"voters", to_one_based_json(list_set_bits(x))}, {"times", to_string(multiplier)}});
  }
  return trade;
}

void add_found_weights(const Decisions& decisions, const IntegerizeOptions& options,
                       const IntegerWeights& unit, Claim& claim) {
  claim.kind = "integer-weights";
  claim.checked.update(serialize_integer_unit(unit));
  if (is_voting_game(decisions)) claim.checked["quota"] = to_string(unit.threshold + 1);
  if (options.bits) claim.checked["bits"] = *options.bits;
  claim.checked["minimize"] = to_string(options.minimize.value_or(Minimize::sum));
  claim.checked["objective"] = to_string(unit.objective);
  claim.checked["optimal"] = unit.proof.bound == unit.objective;
  if (unit.proof.bound != 0) claim.checked["lower_bound"] = to_string(unit.proof.bound);
  if (options.method == IntegerMethod::minimal &&
      claim.checked.value("lower_bound", "") != to_string(unit.lower_bound)) {
    claim.unchecked["lower_bound"] = to_string(unit.lower_bound);
    claim.unchecked["optimal"] = unit.is_optimal();
  }
  if (unit.steps) claim.unchecked["steps"] = serialize_integrality_steps(*unit.steps);
}

/// Merges the checked and unchecked keys, and adds `evidence`.
Json serialize_unit_result(const Decisions& decisions, const Integerization& result,
                           const IntegerWeights& unit, std::size_t output_index) {
  const Claim claim = make_integer_claim(decisions, result, unit, output_index);
  Json json = claim.checked;
  json.update(claim.unchecked);
  const bool is_certified =
      !claim.kind.empty() && (unit.proof.bound == unit.lower_bound) &&
      (is_single_layer(decisions) || (unit.lower_bound == 0 && has_certificate(decisions, result)));
  json["evidence"] = is_certified ? "certificate" : "computation";
  return json;
}

}  // namespace

Json serialize_integer_unit(const IntegerWeights& unit) {
  return {{"weights", to_json_strings(unit.weights)}, {"threshold", to_string(unit.threshold)}};
}

Dataset get_decision_schema(const Decisions& decisions) {
  const auto* const function = std::get_if<BooleanFunction>(&decisions.kept);
  return function ? make_schema_dataset(*function) : std::get<Dataset>(decisions.kept);
}

bool evaluate_output_at(const FunctionOutput& output, std::size_t input_count, std::size_t x) {
  if (output.on_set) return (*output.on_set)[x];
  std::vector<std::uint8_t> input(input_count);
  for (std::size_t j = 0; j < input_count; ++j) input[j] = (x >> j) & 1U;
  return output.expression.value()(input);
}

Claim make_integer_claim(const Decisions& decisions, const Integerization& result,
                         const IntegerWeights& unit, std::size_t output_index) {
  const auto* const function = std::get_if<BooleanFunction>(&decisions.kept);
  Claim claim;
  claim.checked["verdict"] = to_string(unit.verdict);
  if (unit.verdict == IntegerVerdict::found) {
    add_found_weights(decisions, result.options, unit, claim);
  } else if (unit.verdict == IntegerVerdict::not_separable) {
    claim.kind = "conflict";
    claim.checked["conflict"] = function
                                    ? to_json(Dataset(), unit.conflict)
                                    : to_json(std::get<Dataset>(decisions.kept), unit.conflict);
    if (function)
      claim.unchecked["trade"] = serialize_trade(*function, output_index, unit.conflict);
  } else {
    if (result.options.bits) claim.checked["bits"] = *result.options.bits;
    if (!unit.weights.empty()) claim.checked["wider"] = serialize_integer_unit(unit);
    if (unit.verdict == IntegerVerdict::too_few_bits && unit.proof.bound == unit.lower_bound)
      claim.kind = "too-few-bits";
  }
  const bool has_types = function && is_single_layer(decisions) &&
                         !function->outputs[output_index].care_set &&
                         (unit.verdict == IntegerVerdict::found || !unit.weights.empty());
  if (has_types) {
    claim.unchecked["dummies"] = to_one_based_json(unit.dummies);
    claim.unchecked["types_preserved"] = unit.preserves_types();
  }
  if (has_types || unit.proof.bound != 0) {
    Json& section = unit.proof.bound != 0 ? claim.checked : claim.unchecked;
    section["preserve_types"] = result.options.preserve_types;
    section["types"] = Json::array();
    for (const auto& symmetry_class : unit.types)
      section["types"].push_back({{"inputs", to_one_based_json(symmetry_class)}});
  }
  if (unit.stopped) claim.unchecked["stopped"] = to_string(*unit.stopped);
  if (claim.kind.empty()) {
    claim.checked.update(claim.unchecked);
    claim.unchecked = std::exchange(claim.checked, Json::object());
  }
  return claim;
}

Json to_json(const DecisionSource& source) {
  Json json{{"of", source.input.get_name()}, {"options", to_json(source.options)}};
  if (!source.table.empty()) json["on"] = source.table.get_name();
  if (source.quantization.scale) json["input_scale"] = to_string(*source.quantization.scale);
  return json;
}

Json describe_integerize_run(const Decisions& decisions, const Integerization& result,
                             const IntegerizeRecord& record) {
  const Dataset schema = get_decision_schema(decisions);
  const auto* const function = std::get_if<BooleanFunction>(&decisions.kept);
  Json json{{"method", to_string(result.options.method.value())},
            {"keeps", function != nullptr ? "all-inputs" : "rows"},
            {"rows", function ? 1UZ << function->get_input_count() : decisions.source_rows.rows()},
            {"features", schema.feature_names.size()}};
  if (decisions.rounded_row_offset != 0) json["rounded_from"] = decisions.rounded_row_offset;
  if (decisions.threshold_scale != 1)
    json["threshold_scale"] = to_string(decisions.threshold_scale);
  if (result.accumulator_bits) json["accumulator_bits"] = *result.accumulator_bits;
  if (result.stopped) json["stopped"] = to_string(*result.stopped);
  json.update(make_model_header(decisions.source.model, decisions.quantization));
  for (const char* const key : {"format", "version", "inputs", "activation"}) json.erase(key);
  // The model reader needs the notes of the model, such as the index base of a LIBSVM file.
  std::vector<std::string> notes = decisions.source.model.notes;
  for (const std::string& note : schema.notes) {
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
  json["notes"] = notes;
  json["input"]["path"] = escape_unprintable(record.source.input.get_name());
  json["input"]["reader_version"] = decisions.source.model.reader_version;
  if (!record.source.input.empty()) json["input"]["decisions"] = to_json(record.source);
  json["seconds"] = {{"read", record.read_seconds}, {"solve", record.solve_seconds}};
  return json;
}

std::string format_answer_json(const Decisions& decisions, const Integerization& result,
                               const IntegerizeRecord& record) {
  const Network& network = decisions.source.model.network;
  Json run_json = describe_integerize_run(decisions, result, record);
  Json json{{"verdict", to_string(result.verdict)}};
  Json layers = Json::array();
  bool is_all_certified = has_certificate(decisions, result);
  bool is_all_optimal = true;
  Integer objective;
  for (const std::vector<IntegerWeights>& layer : result.units) {
    Json& units = layers.emplace_back(Json::array());
    for (const IntegerWeights& unit : layer) {
      units.push_back(serialize_unit_result(decisions, result, unit, units.size()));
      is_all_certified &=
          unit.verdict == IntegerVerdict::undecided || units.back()["evidence"] == "certificate";
      is_all_optimal &= unit.is_optimal();
      objective = result.options.minimize == Minimize::max ? std::max(objective, unit.objective)
                                                           : objective + unit.objective;
    }
  }
  if (result.verdict == IntegerVerdict::found) {
    json["objective"] = to_string(objective);
    json["optimal"] = is_all_optimal;
  }
  json["evidence"] = is_all_certified ? "certificate" : "computation";
  if (is_single_layer(decisions)) {
    Json& results = layers.at(0);
    for (std::size_t k = 0; run_json.contains("outputs") && k < results.size(); ++k)
      results[k].update(run_json["outputs"][k]);
    run_json.erase("outputs");
    results.size() == 1 ? json = std::move(results[0]) : json["results"] = std::move(results);
  } else if (result.verdict == IntegerVerdict::found) {
    json.update({{"format", network_format},
                 {"version", network_version},
                 {"inputs", network.input_count},
                 {"activation", to_string(network.activation)},
                 {"layers", std::move(layers)}});
  } else {
    json["units"] = std::move(layers);
  }
  json.update(run_json);
  return format_json(json);
}

std::string format_answer_json(const UndecidedTie& tie, double read_seconds) {
  return format_json({{"verdict", "undecided"},
                      {"row", tie.get_row_number()},
                      {"cause", tie.what()},
                      {"evidence", "computation"},
                      {"seconds", {{"read", read_seconds}, {"solve", 0}}}});
}

}  // namespace percert::inline integerize_module
