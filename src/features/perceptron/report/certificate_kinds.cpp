#include <fmt/format.h>

#include <algorithm>

#include "certificate/lean/lean_section.hpp"
#include "certificate/smtlib/smt_script.hpp"
#include "support/format_count.hpp"
#include "support/limits.hpp"

namespace percert::inline perceptron_module {
namespace {

void build_smt_training(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const SmtUnit unit = claim.define_unit(parse_json_unit(result));
  const bool is_tie_negative = result.at("ties") == "negative";
  std::vector<std::string> error_indicators;
  rows.for_each_row([&](const ExportRow& row) {
    error_indicators.push_back(fmt::format("error{}", row.number));
    claim.define_function(error_indicators.back(),
                          fmt::format("(ite {} 0.0 1.0)", unit.format_correct_classification(
                                                              row, {false, is_tie_negative})));
  });
  const std::size_t error_count = result.at("errors");
  claim.add_conjunct(fmt::format("(= {} {}.0)", format_smt_sum(error_indicators), error_count));
  claim.add_statement("The unit misclassifies exactly {}; a tie counts as {}.",
                      format_count(error_count, "row"), is_tie_negative ? "negative" : "an error");
  if (result.contains("conflict"))
    build_smt_conflict({{"conflict", result["conflict"]}}, rows, claim);
  if (result.contains("run")) claim.add_statement("The recorded run is not part of this script.");
}

/// The Lean kernel replays the recorded run, or only its cycle, if that is within the size limit.
void write_lean_replay(const Json& result, std::size_t values_per_epoch, LeanSection& section) {
  const Json& run = result.at("run");
  require_known_keys(run, "rate bias_input start fixed_threshold stop_error shuffle_seed");
  const auto max_epochs = limits::lean_replay_values / std::max<std::size_t>(values_per_epoch, 1);
  const std::size_t epoch_count = result.at("epochs");
  const auto period = result.value(Json::json_pointer("/cycle/period"), std::size_t{0});
  const bool replays_run = epoch_count <= max_epochs && !run.contains("shuffle_seed");
  const bool replays_cycle = period > 0 && period <= max_epochs;
  if (!replays_run) {
    section.statement += run.contains("shuffle_seed")
                             ? "  The recorded run is shuffled, and is not part of the file.\n"
                             : "  The recorded run is too long for the kernel to replay.\n";
  }
  if (!replays_run && !replays_cycle) return;
  section.modules.emplace_back("Training");
  section.text << fmt::format(
      "\ndef rule : Rule Rat := {{ rate := {}, biasInput := {}, tiesAreMistakes := {} }}\n",
      to_string(parse_json_number(run.at("rate"))),
      run.at("fixed_threshold") == true ? "0" : to_string(parse_json_number(run.at("bias_input"))),
      result.at("ties") == "mistake");
  if (replays_run) {
    define_lean_unit("start", parse_json_unit(run.at("start")), section);
    section.add_theorem(
        "reaches",
        fmt::format("Training reaches the unit in {}.", format_count(epoch_count, "epoch")),
        fmt::format(": rule.train (rows Rat) start {} = unit := by decide +kernel", epoch_count));
  }
  if (!replays_cycle) return;
  section.add_theorem(
      "returns", fmt::format("The unit recurs after {}.", format_count(period, "epoch")),
      fmt::format(": rule.train (rows Rat) unit {} = unit := by decide +kernel", period));
  section.add_theorem(
      "never_ends",
      fmt::format("So the run from the {} never converges.", replays_run ? "start" : "unit"),
      fmt::format("(n : Nat) :\n    0 < (rule.train (rows Rat) {} n).errors rule.tiesAreMistakes "
                  "(rows Rat) :=\n"
                  "  Rule.never_converges (epochs := {}) (period := {}) {} returns\n"
                  "    (Nat.lt_of_lt_of_eq (by decide) errors.symm) n",
                  replays_run ? "start" : "unit", replays_run ? epoch_count : 0, period - 1,
                  replays_run ? "reaches" : "rfl"));
}

void write_lean_training(const Json& result, const ExportRows& rows, LeanSection& section) {
  const LeanRows lean_rows = write_lean_rows(rows, section);
  const Unit unit = parse_json_unit(result);
  define_lean_unit("unit", unit, section);
  const bool is_tie_mistake = result.at("ties") == "mistake";
  const std::size_t error_count = result.at("errors");
  std::vector<Rational> block_error_counts(lean_rows.get_block_count());
  rows.for_each_row([&](const ExportRow& row) {
    Rational score = -unit.threshold;
    for (const auto& [column, value] : row.cells) score += unit.weights[column] * value;
    const bool is_misclassified =
        row.is_positive ? score <= 0 : score > 0 || (is_tie_mistake && score == 0);
    if (is_misclassified) block_error_counts[lean_rows.locate_row(row.number).first] += 1;
  });
  section.add_theorem(
      "errors",
      fmt::format("The unit misclassifies exactly {}; a tie counts as {}.",
                  format_count(error_count, "row"), is_tie_mistake ? "an error" : "negative"),
      fmt::format(": unit.errors {} (rows Rat) = {} := by\n  {}", is_tie_mistake, error_count,
                  make_error_count_tactic(unit, block_error_counts, lean_rows, section)));
  if (error_count == 0) {
    section.add_theorem("classifies", "So it fires on exactly the positive rows.",
                        ": unit.Classifies (rows Rat) :=\n  classifies_of_errors errors");
  }
  if (result.contains("conflict")) {
    write_lean_not_separable(result, rows, lean_rows, section);
    section.modules.emplace_back("Training");
    section.add_theorem(
        "never_converges", "No rule converges from any start.",
        "(rule : Rule Rat) (start : ThresholdUnit Rat) (n : Nat) :\n"
        "    0 < (rule.train (rows Rat) start n).errors rule.tiesAreMistakes (rows Rat) :=\n"
        "  ThresholdUnit.errors_pos (not_separable Rat) _ _");
  }
  if (result.contains("run"))
    write_lean_replay(result, lean_rows.get_row_count() * (rows.get_feature_count() + 1), section);
}

}  // namespace

CertificateKinds list_certificate_kinds() {
  static constexpr CertificateKind kinds[]{
      {.name = "training",
       .keys = "outcome ties weights threshold errors conflict run epochs updates cycle",
       .build_smt_claim = build_smt_training,
       .write_lean_section = write_lean_training,
       .contains_model = true}};
  return kinds;
}

}  // namespace percert::inline perceptron_module
