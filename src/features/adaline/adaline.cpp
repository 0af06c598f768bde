#include "percert/adaline.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "features/adaline/trainer.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline adaline_module {
namespace {

constexpr std::uint64_t min_default_epochs = 10;

Rational get_squared_norm_sum(const AdalineProblem& problem) {
  const Integer& row_denominator = problem.get_rows().get_denominator();
  return {problem.get_row_norms().sum, row_denominator * row_denominator};
}

/// Returns the name of a quantity whose magnitude is outside [1e-300, 1e300], or an empty string.
std::string find_double_range_violation(const AdalineProblem& problem, const Rational& rate) {
  const auto is_out_of_range = [](const Integer& dividend, const Integer& divisor) {
    const double magnitude = std::abs(approximate_quotient(dividend, divisor));
    return dividend != 0 && (magnitude < 1e-300 || magnitude > 1e300);
  };
  const auto is_max_out_of_range = [&](const FractionVector& values) {
    Integer max_numerator;
    for (const Integer& value : values.numerators) {
      if (mpz_cmpabs(get_mpz(value), get_mpz(max_numerator)) > 0) max_numerator = value;
    }
    return is_out_of_range(max_numerator, values.denominator);
  };
  const Rational norm_sum = get_squared_norm_sum(problem);
  if (is_out_of_range(numerator(norm_sum), denominator(norm_sum)))
    return "the sum of squared features";
  if (is_out_of_range(numerator(rate), denominator(rate))) return "the rate";
  for (std::size_t t = 0; t < problem.get_target_count(); ++t) {
    if (is_max_out_of_range(problem.get_initial_weights(t))) return "the initial weights";
    if (problem.get_dataset().targets[t].numeric_values &&
        is_max_out_of_range(problem.get_target_values(t))) {
      return "the targets";
    }
  }
  return {};
}

bool is_exact_run_within_budget(const AdalineProblem& problem, const AdalineOptions& options) {
  constexpr double max_digits = 1'000;
  constexpr double max_work = 1e8;
  if (!options.max_epochs) return false;
  const IntegerScaledRows& rows = problem.get_rows();
  const ScaledRate rate(options.rate.value(), rows);
  const auto epoch_count = static_cast<double>(*options.max_epochs);
  const auto row_count = static_cast<double>(rows.get_row_count());
  const double digit_count =
      epoch_count * std::log10(2) *
      (options.batch ? rate.estimate_bits_per_step(problem.get_row_norms().sum)
                     : rate.estimate_bits_per_step(problem.get_row_norms().max) * row_count);
  const double operation_count =
      epoch_count * row_count * static_cast<double>(rows.get_column_count());
  return digit_count <= max_digits && operation_count * (digit_count + 100) <= max_work;
}

std::uint64_t get_default_epochs(const AdalineProblem& problem, AdalineArithmetic arithmetic) {
  constexpr std::uint64_t max_cell_visits = 200'000'000;
  const std::size_t cell_count = problem.get_rows().get_stored_entry_count();
  std::uint64_t epoch_count = arithmetic == AdalineArithmetic::exact ? min_default_epochs : 10'000;
  while (epoch_count > min_default_epochs && epoch_count * cell_count > max_cell_visits)
    epoch_count /= 10;
  return epoch_count;
}

void resolve_adaline_defaults(const AdalineProblem& problem, AdalineOptions& options) {
  // The sum bounds both the largest eigenvalue of X^T X and each squared row norm.
  const Rational norm_sum = get_squared_norm_sum(problem);
  if (!options.rate)
    options.rate = norm_sum == 0 ? 1 : round_to_significant_digits(1 / norm_sum, 1, false);
  if (options.arithmetic != AdalineArithmetic::exact) {
    const std::string violation = find_double_range_violation(problem, *options.rate);
    if (options.arithmetic && !violation.empty()) {
      throw_input_error(ErrorCode::invalid_option, "doubles cannot hold {}; use {}", violation,
                        OptionReference{"arithmetic", "exact"});
    }
    const bool use_exact =
        !options.arithmetic && (!violation.empty() || is_exact_run_within_budget(problem, options));
    options.arithmetic = use_exact ? AdalineArithmetic::exact : AdalineArithmetic::floating;
  }
  if (!options.max_epochs) options.max_epochs = get_default_epochs(problem, *options.arithmetic);
}

}  // namespace

std::string_view to_string(AdalineArithmetic arithmetic) {
  return arithmetic == AdalineArithmetic::exact ? "exact" : "float";
}

std::string_view to_string(AdalineOutcome outcome) {
  constexpr std::array names{"finished", "settled", "diverged", "undecided", "undecided"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string_view to_string(AdalineQuantity quantity) {
  constexpr std::array names{"stable", "batch_bound", "optimum", "limit"};
  return names.at(static_cast<std::size_t>(quantity));
}

void validate_options(const AdalineOptions& options) {
  if (options.rate && *options.rate <= 0) {
    throw_input_error(ErrorCode::invalid_option, "{} must be positive, not {}",
                      OptionReference{"rate"}, to_string(*options.rate));
  }
}

AdalineReport adaline(const Dataset& data, const AdalineOptions& options, const Control& control) {
  validate_options(options);
  AdalineProblem problem(data, options, control);
  AdalineReport report;
  report.options = options;
  report.results.resize(problem.get_target_count());
  resolve_adaline_defaults(problem, report.options);
  const std::uint64_t max_epochs = report.options.max_epochs.value();
  AdalineTrainer trainer(problem, report, control);
  if (!options.run_only) {
    // Either training or the analysis can exceed the time limit, so a few epochs run first. An
    // observer slows the epochs and must receive the targets sequentially.
    const bool has_observer = options.observer.on_row || options.observer.on_epoch;
    const std::uint64_t initial_epochs =
        has_observer ? min_default_epochs : get_default_epochs(problem, *report.options.arithmetic);
    trainer.run_epochs(has_observer ? 1 : data.targets.size(),
                       std::min(max_epochs, initial_epochs));
    const auto stop_reason = run_until_stopped([&] {
      control.throw_if_stopped();
      analyze_adaline(problem, report, control);
    });
    if (stop_reason) report.stopped = stop_reason;
  }
  trainer.run_epochs(problem.get_target_count(), max_epochs);
  trainer.evaluate_final_fits();
  report.options.observer = {};
  return report;
}

AdalineReport adaline(const Matrix& features, const std::vector<Rational>& targets,
                      const AdalineOptions& options, const Control& control) {
  std::vector<std::vector<Rational>> column;
  column.reserve(targets.size());
  for (const Rational& value : targets) column.push_back({value});
  Dataset data;
  data.features = features;
  data.targets.emplace_back().numeric_values = Matrix(column);
  return adaline(data, options, control);
}

}  // namespace percert::inline adaline_module
