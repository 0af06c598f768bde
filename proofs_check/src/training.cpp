// The outcome of training, with or without its recorded run.
#include "kinds.hpp"
#include "replay.hpp"

namespace percert_check {
namespace {

void read_settings(JsonObject settings, const LabeledSample& sample, TrainingRun& run) {
  run.initial_unit =
      Unit(settings.read_object("start"), sample.get_feature_count(), LiteralSyntax::fraction);
  run.rate = settings.read_fraction("rate");
  require(run.rate.sign() > 0, "run-settings", "the rate must be positive");
  const Fraction bias_input = settings.read_fraction("bias_input");
  require(bias_input.sign() >= 0, "run-settings", "the bias input must not be negative");
  if (!settings.read_boolean("fixed_threshold"))
    run.threshold_step = run.rate * bias_input * bias_input;
  if (settings.has_key("stop_error")) run.stop_error = settings.read_count("stop_error");
  if (settings.has_key("shuffle_seed")) {
    require(parse_count(settings.read_string("shuffle_seed"), run.shuffle_seed.emplace()),
            "run-settings", "the seed must be a decimal number below 2^64");
  }
}

void read_cycle(JsonObject cycle, const LabeledSample& sample, TrainingRun& run) {
  require(!run.shuffle_seed, "cycle-unshuffled", "a shuffled run has no period");
  run.cycle_start = cycle.read_count("start_epoch");
  require(run.cycle_start >= 1 && run.cycle_start <= run.epoch_count &&
              cycle.read_count("period") == run.epoch_count - run.cycle_start + 1,
          "cycle-epochs", "epochs must be start_epoch + period - 1, with both at least 1");
  run.cycle_updates.resize(sample.rows.size());
  std::uint64_t previous_row = 0;
  for (JsonObject entry : cycle.read_objects("corrections")) {
    const SparseRow& row = sample.find_row(entry.read_count("row"));
    const std::uint64_t update_count = entry.read_count("count");
    require(row.number > previous_row && update_count > 0, "cycle-corrections",
            "their rows must be ascending and their counts positive");
    run.cycle_updates[&row - sample.rows.data()] = update_count;
    previous_row = row.number;
  }
}

std::string check_run(JsonObject result, const LabeledSample& sample, TrainingRun& run) {
  read_settings(result.read_object("run"), sample, run);
  run.epoch_count = result.read_count("epochs");
  run.update_count = result.read_count("updates");
  if (run.outcome == "cycled") read_cycle(result.read_object("cycle"), sample, run);
  verify_training_run(run, sample);
  const std::string description = " The recorded run reaches these weights after " +
                                  format_count(run.epoch_count, "epoch") + " and " +
                                  format_count(run.update_count, "update") + ", and ";
  if (run.outcome == "converged") return description + "has converged.";
  if (run.outcome == "undecided") return description + "has neither converged nor stopped.";
  if (run.outcome == "stopped") {
    return description + "stops there with fewer than " + format_count(run.stop_error, "error") +
           ".";
  }
  return description + "never ends: it cycles from epoch " + std::to_string(run.cycle_start) +
         " with period " + std::to_string(run.epoch_count - run.cycle_start + 1) + ".";
}

}  // namespace

std::string check_training(JsonObject result, const LabeledSample& sample) {
  TrainingRun run;
  run.outcome = result.read_string("outcome");
  require(run.outcome == "converged" || run.outcome == "cycled" || run.outcome == "stopped" ||
              run.outcome == "undecided",
          "outcome", "it is unknown");
  const std::string_view tie_rule = result.read_string("ties");
  require(tie_rule == "negative" || tie_rule == "mistake", "ties",
          R"(it must be "negative" or "mistake")");
  run.ties_are_mistakes = tie_rule == "mistake";
  run.final_unit = Unit(result, sample.get_feature_count(), LiteralSyntax::fraction);
  std::uint64_t error_count = 0;
  for (const SparseRow& row : sample.rows) {
    error_count +=
        run.is_mistake(run.final_unit.compute_score(row).sign(), sample.get_label(row)) ? 1 : 0;
  }
  if (result.read_count("errors") != error_count) {
    throw Rejected("errors", "the weights misclassify " + format_count(error_count, "row"));
  }
  require(run.outcome != "converged" || error_count == 0, "converged",
          "converged weights must classify every row");

  std::string claim = "The given weights and threshold ";
  claim +=
      error_count == 0 ? "classify every row" : "misclassify " + format_count(error_count, "row");
  claim += run.ties_are_mistakes ? " (a tie is a mistake)." : " (a tie is negative).";
  if (run.outcome == "cycled" && result.has_key("conflict")) {
    claim += " " + verify_not_separable(result, sample) +
             " Training with a trained threshold converges from no start.";
  }
  return claim + (result.has_key("run") ? check_run(result, sample, run)
                                        : " No run is recorded, and none was checked.");
}

}  // namespace percert_check
