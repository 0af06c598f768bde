#include <fmt/format.h>
#include <fmt/ranges.h>

#include "certificate/lean/lean_section.hpp"
#include "certificate/smtlib/smt_script.hpp"

namespace percert::inline integerize_module {
namespace {

void build_smt_integer_weights(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const SmtUnit unit = claim.define_unit(parse_json_unit(result));
  rows.for_each_row([&](const ExportRow& row) {
    claim.add_conjunct(unit.format_correct_classification(row, {false, true}), row.number);
  });
  const bool is_sum = result.at("minimize") == "sum";
  const Rational objective = parse_json_number(result.at("objective"));
  claim.define_function("size", "(ite (< a 0.0) (- a) a)", "(a Real)");
  std::vector<std::string> magnitudes;
  magnitudes.reserve(rows.get_feature_count());
  for (std::size_t j = 0; j < rows.get_feature_count(); ++j)
    magnitudes.push_back(fmt::format("(size {}{})", unit.weight_prefix, j + 1));
  for (const auto& magnitude : is_sum ? std::vector{format_smt_sum(magnitudes)} : magnitudes) {
    claim.add_conjunct(fmt::format("(<= {} {})", magnitude, format_smt_number(objective)));
  }
  claim.add_statement("The integer unit fires on exactly the positive rows.");
  claim.add_statement("The {} of the absolute weights is at most {}.", is_sum ? "sum" : "maximum",
                      to_string(objective));
  if (result.contains("tree")) claim.add_statement("The lower bound is not part of this script.");
}

void build_smt_integer_network(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  // The network is one function of a row's values x1, x2, ... and its labels y1, y2, ...
  std::vector<std::string> parameters = format_smt_parameters(rows.get_feature_count());
  // A layer binds the sums s1, s2, ... and then its outputs, which shadow its inputs.
  const bool is_argmax = result.at("activation") == "argmax";
  std::string body;
  std::size_t unit_count = 0, binding_count = 0;
  for (const Json& layer : result.at("layers")) {
    require_known_keys(layer, "units");
    unit_count = layer.at("units").size();
    if (unit_count == 0) continue;  // A let needs a binding, and the next layer has no inputs.
    binding_count += 2;
    std::string sums, outputs;
    for (std::size_t k = 1; k <= unit_count; ++k) {
      require_known_keys(layer["units"][k - 1], "weights threshold");
      const Unit unit = parse_json_unit(layer["units"][k - 1]);
      ExportRow weights{0, true, {}};
      for (std::size_t j = 0; j < unit.weights.size(); ++j) {
        if (!unit.weights[j].is_zero()) weights.cells.push_back({j, unit.weights[j]});
      }
      sums += fmt::format("\n    (s{} {})", k,
                          SmtUnit{"x", format_smt_number(unit.threshold)}.format_margin(weights));
      std::string condition = is_argmax ? "(and true true" : fmt::format("(> s{} 0.0", k);
      for (std::size_t other_unit = 1; is_argmax && other_unit <= unit_count; ++other_unit) {
        if (other_unit != k)
          condition += fmt::format(" ({} s{} s{})", other_unit < k ? ">" : ">=", k, other_unit);
      }
      outputs += fmt::format("\n    (x{} (ite {}) 1.0 0.0))", k, condition);
    }
    body += fmt::format("\n  (let ({})\n  (let ({})", sums, outputs);
  }
  std::vector<std::string> mismatch_terms;
  for (std::size_t k = 1; k <= unit_count; ++k) {
    parameters.push_back(fmt::format("(y{} Real)", k));
    mismatch_terms.push_back(fmt::format("(ite (= x{0} y{0}) 0.0 1.0)", k));
  }
  claim.define_function(
      "misses", body + "\n  " + format_smt_sum(mismatch_terms) + std::string(binding_count, ')'),
      fmt::to_string(fmt::join(parameters, " ")));
  rows.for_each_row([&](const ExportRow& row) {
    std::vector<std::string> arguments = format_smt_arguments(row, rows.get_feature_count());
    for (std::size_t k = 0; k < unit_count; ++k)
      arguments.emplace_back(rows.get_label(k, row.number) ? "1.0" : "0.0");
    claim.add_conjunct(fmt::format("(= (misses {}) 0.0)", fmt::join(arguments, " ")), row.number);
  });
  claim.add_statement("The integer {} reproduces the labels of every row.",
                      is_argmax ? "linear machine" : "network");
  if (is_argmax) claim.add_statement("Among equal scores, the first class wins.");
}

void write_lean_integer_weights(const Json& result, const ExportRows& rows, LeanSection& section) {
  const LeanRows lean_rows = write_lean_rows(rows, section);
  const Unit unit = parse_json_unit(result);
  section.text << "\ndef integers : ThresholdUnit Int :=\n  " << format_lean_unit(unit, "Int")
               << "\n\ndef unit : ThresholdUnit Rat := integers.cast Rat\n";
  write_lean_classifies(unit, lean_rows, section);
  const std::string objective = to_string(parse_json_number(result.at("objective")));
  const bool is_sum = result.at("minimize") == "sum";
  section.add_theorem(
      "objective",
      fmt::format("The {} of the absolute weights is {}.", is_sum ? "sum" : "maximum", objective),
      fmt::format(": (integers.weights.map Int.natAbs).{} = {} := by decide +kernel",
                  is_sum ? "sum" : "foldl max 0", objective));
  if (result.contains("tree")) section.statement += "  The lower bound is not part of the file.\n";
}

}  // namespace

CertificateKinds list_certificate_kinds() {
  static constexpr CertificateKind kinds[]{
      {.name = "integer-weights",
       .keys = "verdict weights threshold quota bits minimize objective lower_bound optimal "
               "preserve_types types tree",
       .build_smt_claim = build_smt_integer_weights,
       .write_lean_section = write_lean_integer_weights,
       .contains_model = true,
       .is_integerization = true},
      {.name = "integer-network",
       .keys = "verdict activation layers",
       .build_smt_claim = build_smt_integer_network,
       .contains_model = true,
       .is_integerization = true},
      {.name = "too-few-bits", .is_integerization = true}};
  return kinds;
}

}  // namespace percert::inline integerize_module
