#include "percert/report/conjecture.hpp"

#include <fmt/format.h>

#include "percert/report/answer.hpp"
#include "percert/report/integerize.hpp"
#include "percert/report/order.hpp"
#include "percert/report/separability.hpp"
#include "percert/report/training.hpp"
#include "percert/report/two_layer.hpp"
#include "report/answer_content.hpp"
#include "report/text_format.hpp"
#include "support/utf8.hpp"

namespace percert::inline conjecture_module {
namespace {

/// Formats `table` as an INPUT argument. A hex literal of one input is ambiguous without its count.
std::string format_table_argument(const TruthTable& table) {
  return "hex:" + table.hex() + (table.get_input_count() == 1 ? " --inputs 1" : "");
}

/// Returns the command line that reproduces `proof`.
std::string format_proof_command(const TruthTable& table, const PropertyProof& proof) {
  constexpr std::array commands{"separable", "order", "two-layer", "train", "integerize"};
  static_assert(commands.size() == std::variant_size_v<PropertyProof>);
  auto text = fmt::format("percert {} {}", commands[proof.index()], format_table_argument(table));
  if (const auto* result = std::get_if<Integerization>(&proof)) {
    text += fmt::format(" --minimize {}", to_string(result->options.minimize.value()));
  }
  const auto* report = std::get_if<TrainingReport>(&proof);
  if (report != nullptr && report->options.ties == TieRule::mistake) text += " --ties mistake";
  return text;
}

/// Calls `visitor(data, result)` with the argument types that the reports of `proof` take.
template <class Visitor>
auto visit_proof(const TruthTable& table, const PropertyProof& proof, const Visitor& visitor) {
  const BooleanFunction function = function_of({table});
  const auto dispatch_result = [&]<class Result>(const Result& result) {
    if constexpr (std::same_as<Result, Integerization>) {
      return visitor(decisions_of(function), result);
    } else if constexpr (std::same_as<Result, TrainingReport>) {
      return visitor(to_dataset(function), result);
    } else if constexpr (std::same_as<Result, TwoLayerNetwork>) {
      return visitor(function, result);
    } else {
      return visitor(function, std::vector{result});
    }
  };
  return std::visit(dispatch_result, proof);
}

std::string format_searched_spaces(const Refutation& refutation) {
  std::vector<std::vector<std::string>> lines{{"inputs", "functions", "search"}};
  for (const SearchedSpace& space : refutation.searched_spaces) {
    std::string method = space.is_enumerated ? "incomplete" : "sampled";
    if (space.is_exhausted) method = "exhausted";
    if (space.undecided_count > 0)
      method = fmt::format("{} undecided", fmt::group_digits(space.undecided_count));
    lines.push_back({std::to_string(space.input_count),
                     fmt::format("{}", fmt::group_digits(space.function_count)), method});
  }
  return "Search space: " + refutation.search_space + ".\n" + format_table(lines);
}

std::string format_property_value(const PropertyValue& property) {
  if (!property.value)
    return (property.is_undecided ? "undecided: " : "undefined: ") + property.missing_reason;
  if (property.is_boolean) return *property.value != 0 ? "true" : "false";
  return std::to_string(*property.value);
}

std::string format_counterexample(const Counterexample& counterexample) {
  std::vector<std::vector<std::string>> lines;
  std::string note;
  for (const PropertyValue& property : counterexample.properties) {
    lines.push_back({property.name, format_property_value(property)});
    if (!property.value && !property.is_undecided) note = "Undefined values compare false.\n";
  }
  return format_table(lines) + note +
         (counterexample.has_fewest_inputs ? "No counterexample has fewer inputs.\n"
                                           : "A counterexample with fewer inputs may exist.\n");
}

std::string format_property_proofs(const Counterexample& counterexample) {
  const TruthTable& table = counterexample.table;
  const auto explain_result = [](const auto&... arguments) { return explain(arguments...); };
  std::string text;
  for (const PropertyValue& property : counterexample.properties) {
    if (!property.proof) continue;
    const auto heading = "\n$ " + format_proof_command(table, *property.proof) + "\n";
    if (text.contains(heading)) continue;
    text += heading + visit_proof(table, *property.proof, explain_result);
  }
  return text;
}

std::string format_refutation_verdict(const Refutation& refutation) {
  if (refutation.counterexample) {
    const TruthTable& table = refutation.counterexample->table;
    return fmt::format("Refuted at {} by {}", format_count(table.get_input_count(), "input"),
                       format_table_argument(table));
  }
  if (refutation.verdict == SearchVerdict::holds) {
    return fmt::format("Holds up to {}, by exhaustive search. Larger functions were not searched.",
                       format_count(refutation.options.inputs, "input"));
  }
  return fmt::format("Undecided: no counterexample found; {}.",
                     refutation.stopped ? format_stop_reason(*refutation.stopped)
                                        : "not every function was decided");
}

Json serialize_property(const TruthTable& table, const PropertyValue& property) {
  Json json = {{"name", property.name}, {"value", nullptr}};
  if (!property.value) {
    json[property.is_undecided ? "undecided" : "undefined"] = property.missing_reason;
  } else {
    json["value"] = property.is_boolean ? Json(*property.value != 0) : Json(*property.value);
  }
  json["evidence"] = property.proof ? "certificate" : "computation";
  if (property.proof) json["command"] = format_proof_command(table, *property.proof);
  return json;
}

}  // namespace

void write_certificate(const TruthTable& table, const PropertyProof& proof, OutputFile& file) {
  RunRecord record;
  record.input = "hex:" + table.hex();
  if (table.get_input_count() == 1) record.options.input_count = 1;
  visit_proof(table, proof, [&]<class Result>(const auto& data, const Result& result) {
    if constexpr (std::same_as<Result, Integerization>) {
      write_certificate(data, result, {{.input = record.input, .options = record.options}}, file);
    } else {
      Answer(data, result, record).write_certificate(file);
    }
  });
}

std::string explain(const Refutation& refutation) {
  const auto& counterexample = refutation.counterexample;
  std::string text = fmt::format("{}\nConjecture: {}\n", format_refutation_verdict(refutation),
                                 escape_unprintable(refutation.conjecture));
  if (counterexample) {
    text += format_counterexample(*counterexample);
    if (refutation.stopped) text += "No proofs: " + format_stop_reason(*refutation.stopped) + ".\n";
  } else if (!refutation.first_undecided_reason.empty()) {
    text += "First undecided function: " + refutation.first_undecided_reason + ".\n";
  }
  text += "\n" + format_searched_spaces(refutation);
  return counterexample ? text + format_property_proofs(*counterexample) : text;
}

std::string format_answer_json(const Refutation& refutation, double seconds) {
  const auto& counterexample = refutation.counterexample;
  Json json = {
      {"verdict", to_string(refutation.verdict)},
      {"conjecture", refutation.conjecture},
      {"inputs",
       counterexample ? counterexample->table.get_input_count() : refutation.options.inputs},
      {"counterexample", counterexample ? Json("hex:" + counterexample->table.hex()) : Json()}};
  if (counterexample) {
    json["fewest_inputs"] = counterexample->has_fewest_inputs;
    json["properties"] = Json::array();
    for (const PropertyValue& property : counterexample->properties)
      json["properties"].push_back(serialize_property(counterexample->table, property));
  }
  json.update({{"evidence", "computation"},
               {"space", refutation.search_space},
               {"searched", Json::array()}});
  for (const SearchedSpace& space : refutation.searched_spaces) {
    json["searched"].push_back({{"inputs", space.input_count},
                                {"search", space.is_enumerated ? "enumeration" : "random"},
                                {"exhausted", space.is_exhausted},
                                {"functions", space.function_count},
                                {"undecided", space.undecided_count}});
  }
  if (!refutation.first_undecided_reason.empty())
    json["first_undecided"] = refutation.first_undecided_reason;
  if (refutation.stopped) json["stopped"] = to_string(*refutation.stopped);
  json["seconds"] = {{"read", 0.0}, {"solve", seconds}};
  return format_json(json);
}

}  // namespace percert::inline conjecture_module
