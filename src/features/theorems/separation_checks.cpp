// Checks of separators, infeasibility certificates and training runs.
#include <algorithm>

#include "features/separability/conflict.hpp"
#include "features/theorems/checks.hpp"
#include "numeric/integers.hpp"

namespace percert::inline theorems_module {
namespace {

bool is_farkas_certificate(const LabeledMatrixView& sample, const Conflict& conflict) {
  const auto is_in_range = [&](const auto& entry) { return entry.row < sample.get_row_count(); };
  if (conflict.empty() || !std::ranges::all_of(conflict, is_in_range)) return false;
  return is_conflict(sample, conflict);
}

std::string format_run_length(const Training& run) {
  return format_count(run.epochs, "epoch") + " and " + format_count(run.updates, "update");
}

/// Reports the epoch and update counts of `run`, followed by `numbers`.
TheoremCheck make_training_check(TheoremStatus status, std::string description, const Training& run,
                                 std::vector<NamedNumber> numbers = {}) {
  numbers.insert(numbers.begin(), {{"epochs", run.epochs}, {"updates", run.updates}});
  return {status, std::move(description), std::move(numbers)};
}

}  // namespace

TheoremCheck check_alternative(const LabeledMatrixView& sample, const Separability& result,
                               const Control& control) {
  using enum TheoremStatus;
  if (result.verdict == Verdict::undecided) return {undecided, "Separability is undecided."};
  if (!result.weights.empty() && !result.conflict.empty()) {
    return {fails, "The result has both a separator and an infeasible subset."};
  }
  if (result.verdict == Verdict::separable) {
    const auto statistics = compute_statistics(sample, make_integer_unit(result), control);
    if (!statistics || statistics->min_margin.value_or(1) <= 0) {
      return {fails, "The separator's functional margin is not positive."};
    }
    const Rational min_margin = statistics->min_margin.value_or(1);
    return {holds,
            format_finding("A separator of the {} has functional margin {}.", format_rows(sample),
                           min_margin),
            {{"least_signed_score", min_margin}}};
  }
  const std::size_t max_rows = sample.get_column_count() + 2;
  if (!is_farkas_certificate(sample, result.conflict))
    return {fails, "The infeasibility certificate is invalid."};
  const std::size_t row_count = result.conflict.size();
  return {row_count <= max_rows ? holds : fails,
          format_finding("An infeasible subset has {} rows; d + 2 = {}.", row_count, max_rows),
          {{"conflict_rows", row_count}, {"most_rows", max_rows}}};
}

TheoremCheck check_z3_agreement(const LabeledMatrixView& sample, Verdict native_verdict,
                                const Separability& z3_result, const Control& control) {
  if (z3_result.verdict == Verdict::undecided) return {TheoremStatus::undecided, "No Z3 verdict."};
  if (z3_result.verdict != native_verdict) {
    return {TheoremStatus::fails,
            format_finding("Z3 reports {}, and the native solver {}.", to_string(z3_result.verdict),
                           to_string(native_verdict))};
  }
  TheoremCheck check = check_alternative(sample, z3_result, control);
  check.description =
      check.status == TheoremStatus::holds
          ? format_finding("Both report {}; Z3's evidence was verified.", to_string(native_verdict))
          : "Z3's evidence is invalid. " + check.description;
  return check;
}

TheoremCheck check_convergence(const LabeledMatrixView& sample, TieRule tie_rule,
                               const Training& run, const Control& control) {
  using enum TheoremStatus;
  if (run.outcome == Outcome::cycled) return {fails, "The run cycles on separable rows."};
  const auto statistics = compute_statistics(sample, run.unit, control);
  if (!statistics) return {fails, "The weights have the wrong dimension."};
  const std::size_t error_count =
      statistics->error_count + (tie_rule == TieRule::mistake ? statistics->negative_tie_count : 0);
  const bool has_converged = run.outcome == Outcome::converged;
  const TheoremStatus status = !has_converged ? undecided : error_count == 0 ? holds : fails;
  return make_training_check(
      status,
      format_finding("Training {} after {}, with {} of {} misclassified.",
                     has_converged ? "converged" : "stopped", format_run_length(run), error_count,
                     format_rows(sample)),
      run, {{"errors", error_count}});
}

TheoremCheck check_novikoff(const LabeledMatrixView& sample, const RowNormBounds& norm_bounds,
                            const Unit& separator, const Training& run, const Control& control) {
  using enum TheoremStatus;
  if (run.outcome == Outcome::cycled) return {fails, "The run cycles on separable rows."};
  const auto statistics = compute_statistics(sample, separator, control);
  if (!statistics || statistics->min_margin.value_or(1) <= 0) {
    return {fails, "The unit that defines the margin is not a separator."};
  }
  Rational squared_norm = separator.threshold * separator.threshold;
  for (const Rational& weight : separator.weights) squared_norm += weight * weight;
  const Rational min_margin = statistics->min_margin.value_or(1);
  const Rational margin_squared = min_margin * min_margin / squared_norm;
  const Rational radius_squared = norm_bounds.squared_l2 + 1;
  const Integer bound = compute_floor(radius_squared / margin_squared);
  const bool has_converged = run.outcome == Outcome::converged;
  const TheoremStatus status = run.updates > bound ? fails : has_converged ? holds : undecided;
  return {
      status,
      format_finding("Training made {}{}. R^2 is {} and g^2 is {}, so the bound is {}.",
                     format_count(run.updates, "update"), has_converged ? "" : " before it stopped",
                     radius_squared, margin_squared, bound),
      {{"updates", run.updates},
       {"bound", bound},
       {"radius_squared", radius_squared},
       {"margin_squared", margin_squared}}};
}

TheoremCheck check_cycling(const LabeledMatrixView& sample, const Training& run,
                           const Training& replay_run) {
  using enum TheoremStatus;
  if (run.outcome == Outcome::converged) {
    return {fails, "The run converges on rows that are not separable."};
  }
  if (!run.cycle) {
    return make_training_check(
        undecided, format_finding("No cycle was detected in {}.", format_run_length(run)), run);
  }
  const Cycle& cycle = *run.cycle;
  Conflict row_updates;
  std::uint64_t update_count = 0;
  for (const auto& [row, count] : cycle.row_updates) {
    row_updates.push_back({row, count});
    update_count += count;
  }
  if (!is_farkas_certificate(sample, row_updates)) {
    return {fails, "The updates of one period do not sum to zero."};
  }
  if (replay_run.exhausted_limit && replay_run.exhausted_limit != TrainingLimit::max_epochs) {
    return make_training_check(undecided, "The replay of the period did not complete.", run);
  }
  if (replay_run.unit != run.unit || replay_run.epochs != cycle.period ||
      replay_run.updates != update_count) {
    return {fails, "One more period does not repeat the cycle."};
  }
  return make_training_check(
      holds,
      format_finding("Epoch {} repeats epoch {}. The {} in between, on {}, sum to zero.",
                     cycle.start_epoch + cycle.period, cycle.start_epoch,
                     format_count(update_count, "update"), format_count(row_updates.size(), "row")),
      run, {{"start_epoch", cycle.start_epoch}, {"period", cycle.period}});
}

TheoremCheck check_rate(const Training& run, const Rational& rate, const Training& scaled_run) {
  using enum TheoremStatus;
  for (const auto& limit : {run.exhausted_limit, scaled_run.exhausted_limit}) {
    if (limit.value_or(TrainingLimit::max_epochs) != TrainingLimit::max_epochs) {
      return {undecided, "The two runs did not reach the same epoch."};
    }
  }
  if (run.outcome != scaled_run.outcome || run.epochs != scaled_run.epochs ||
      run.updates != scaled_run.updates || run.cycle != scaled_run.cycle) {
    return {fails, format_finding("The runs differ: {} after {}, and {} after {}.",
                                  to_string(run.outcome), format_run_length(run),
                                  to_string(scaled_run.outcome), format_run_length(scaled_run))};
  }
  if (multiply_unit(run.unit, rate) != scaled_run.unit) {
    return {fails, "The weights are not in the ratio of the rates."};
  }
  return make_training_check(
      holds,
      format_finding("At rates 1 and {0}, {1} {2}; the weight ratio is {0}.", rate,
                     run.exhausted_limit ? "both runs begin with" : "both runs take",
                     format_run_length(run)),
      run, {{"rate", rate}});
}

}  // namespace percert::inline theorems_module
