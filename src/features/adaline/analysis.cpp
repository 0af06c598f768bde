// The results that need no training run: stability, the optimum and the limit, in that order.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "features/adaline/epoch_map.hpp"
#include "features/adaline/problem.hpp"
#include "linalg/largest_eigenvalue.hpp"
#include "linalg/linear_system.hpp"
#include "numeric/interval.hpp"
#include "percert/separability.hpp"
#include "support/limits.hpp"

namespace percert::inline adaline_module {
namespace {

/// Returns whether rate * value < 2.
bool is_step_contracting(const ScaledRate& rate, const Rational& eigenvalue) {
  return eigenvalue * rate.dividend < 2 * rate.divisor;
}

/// Returns whether the product of all |1 - rate |x|^2|, the magnitude of the epoch map's
/// determinant, is provably at least 1. The spectral radius is then at least 1.
bool is_determinant_at_least_one(const IntegerScaledRows& rows, const ScaledRate& rate,
                                 const Control& control) {
  constexpr long precision_bits = 128;
  const Interval divisor(rate.divisor, precision_bits);
  Interval product(1, precision_bits);
  rows.for_each_squared_norm(control, [&](const Integer& squared_norm) {
    product *= Interval(abs(rate.divisor - rate.dividend * squared_norm), precision_bits) / divisor;
  });
  return (product - Interval(1, precision_bits)).sign().value_or(-1) >= 0;
}

// The largest eigenvalue of X^T X is at least each |x|^2, and at most their sum.
std::optional<bool> is_batch_rate_stable(const ScaledRate& rate, const SquaredRowNorms& norms) {
  if (is_step_contracting(rate, norms.sum)) return true;
  if (!is_step_contracting(rate, norms.max)) return false;
  return std::nullopt;
}

std::optional<bool> is_batch_rate_stable(const ScaledRate& rate, const IntegerRows& gram,
                                         const EigenvalueBounds& bounds, const Control& control) {
  if (is_step_contracting(rate, bounds.upper)) return true;
  if (!is_step_contracting(rate, bounds.lower)) return false;
  const auto digit_count = static_cast<double>(bound_digits(get_bit_length(rate.divisor)));
  if (std::pow(static_cast<double>(gram.size()), 4) * digit_count > limits::definite_work)
    return std::nullopt;
  IntegerRows shifted_gram = gram;
  for (std::size_t i = 0; i < shifted_gram.size(); ++i) {
    for (Integer& entry : shifted_gram[i]) entry *= -rate.dividend;
    shifted_gram[i][i] += 2 * rate.divisor;
  }
  return is_positive_definite(std::move(shifted_gram), control);
}

struct AdalineAnalysis {
  void run_analysis() {
    const SquaredRowNorms& norms = problem.get_row_norms();
    report.stable = is_batch() ? is_batch_rate_stable(rate, norms) : is_online_rate_stable();
    if (!report.stable && !is_batch()) omit_result(AdalineQuantity::stable, format_map_limit());
    if (const std::string limit_message = format_exceeded_gram_limit(); limit_message.empty()) {
      least_squares = &problem.prepare_least_squares(control);
      if (norms.sum != 0) compute_batch_rate_bound();
      const auto optima = least_squares->solve_min_norm(problem.get_moments(), rank, control);
      for (std::size_t t = 0; t < optima.size(); ++t)
        report.results[t].optimum = problem.evaluate_fit(t, optima[t], control);
    } else {
      if (!report.stable && is_batch()) omit_result(AdalineQuantity::stable, limit_message);
      omit_result(AdalineQuantity::batch_bound, limit_message);
      omit_result(AdalineQuantity::optimum, limit_message);
    }
    if (!report.stable) omit_result(AdalineQuantity::limit, "stability is undecided");
    for (std::size_t t = 0; report.stable == true && t < report.results.size(); ++t) find_limit(t);
    for (std::size_t t = 0; t < problem.get_target_count(); ++t) decide_target_separability(t);
  }

  bool is_batch() const { return report.options.batch; }

  // If rate |x|^2 < 2 for each row x, a step reduces the norm of every vector that is not
  // orthogonal to x and fixes the others. An epoch therefore contracts the row span.
  std::optional<bool> is_online_rate_stable() {
    if (is_step_contracting(rate, problem.get_row_norms().max)) return true;
    if (is_determinant_at_least_one(rows, rate, control)) return false;
    return epoch_map.is_convergent(control);
  }

  void omit_result(AdalineQuantity quantity, const std::string& reason) {
    if (std::ranges::contains(report.omitted_results, quantity, &OmittedResult::key)) return;
    report.omitted_results.push_back({quantity, reason});
  }

  std::string format_map_limit() const {
    return fmt::format("the exact epoch map ({} weights, {} digits) exceeds the size limit",
                       fmt::group_digits(rows.get_column_count()),
                       fmt::group_digits(epoch_map.get_digit_bound()));
  }

  /// Returns the size limit that the Gram matrix exceeds, or an empty string.
  std::string format_exceeded_gram_limit() const {
    const std::size_t gram_order = std::min(rows.get_row_count(), rows.get_column_count());
    if (gram_order > limits::gram_order) {
      return fmt::format("the row count and the weight count both exceed {}",
                         fmt::group_digits(limits::gram_order));
    }
    const auto digit_count = gram_order * bound_digits(get_bit_length(problem.get_row_norms().sum));
    if (digit_count <= limits::solution_digits &&
        digit_count * rows.get_column_count() <= limits::weights_digits) {
      return {};
    }
    return fmt::format("the normal equations ({} weights, up to {} digits) exceed the size limit",
                       fmt::group_digits(rows.get_column_count()), fmt::group_digits(digit_count));
  }

  void compute_batch_rate_bound() {
    constexpr long digit_count = 12;
    const IntegerRows& gram = least_squares->get_gram_matrix();
    const auto spectral_bounds = bound_largest_eigenvalue(gram, control);
    const Rational scale = 2 * rows.get_denominator() * rows.get_denominator();
    RateBoundInterval bound{scale / spectral_bounds.upper, scale / spectral_bounds.lower};
    if (bound.lower != bound.upper) {
      bound = {round_to_significant_digits(bound.lower, digit_count, /*rounds_up=*/false),
               round_to_significant_digits(bound.upper, digit_count, /*rounds_up=*/true)};
    }
    report.batch_bound = std::move(bound);
    if (report.stable || !is_batch()) return;
    report.stable = is_batch_rate_stable(rate, gram, spectral_bounds, control);
    if (!report.stable)
      omit_result(AdalineQuantity::stable, "the exact test exceeds the size limit");
  }

  // The weights stay in the affine space (initial weights + row span). Batch mode converges to the
  // optimum in that space; online mode does so if that optimum has zero error.
  void find_limit(std::size_t target_index) {
    AdalineResult& result = report.results[target_index];
    const FractionVector& initial_weights = problem.get_initial_weights(target_index);

    if (result.optimum && (is_batch() || result.optimum->squared_error == 0)) {
      const bool is_min_norm = rank == rows.get_column_count() ||
                               std::ranges::all_of(initial_weights.numerators, &Integer::is_zero);
      result.limit = is_min_norm ? *result.optimum : find_nearest_optimum(target_index);
    } else if (is_batch()) {
      omit_result(AdalineQuantity::limit,
                  "the limit is a least-squares optimum, which was omitted");
    } else if (epoch_map.can_find_fixed_point()) {
      const FractionVector limit = epoch_map.find_fixed_point(
          problem.get_target_values(target_index), initial_weights, control);
      result.limit = problem.evaluate_fit(target_index, limit, control);
    } else {
      omit_result(AdalineQuantity::limit, format_map_limit());
    }
  }

  LinearFit find_nearest_optimum(std::size_t target_index) {
    const FractionVector& initial_weights = problem.get_initial_weights(target_index);
    FractionVector residuals;
    residuals.denominator = rows.for_each_residual(
        problem.get_target_values(target_index), initial_weights, control,
        [&](const Integer& residual) { residuals.numerators.push_back(residual); });
    const TargetMoments moments = least_squares->compute_moments(std::move(residuals), control);
    auto offsets = least_squares->solve_min_norm({moments}, rank, control);
    return problem.evaluate_fit(target_index, std::move(offsets.at(0)) + initial_weights, control);
  }

  void decide_target_separability(std::size_t target_index) {
    AdalineResult& result = report.results[target_index];
    if (!result.optimum || result.optimum->error_count.value_or(0) == 0) return;
    const Dataset& data = problem.get_dataset();
    SeparabilityOptions options;
    if (!report.options.bias) options.constraint = HyperplaneConstraint::ties_negative;
    const Separability separability =
        decide_separability(data.features, data.targets[target_index].labels, options, control);
    if (separability.stopped) throw Stopped(*separability.stopped);
    result.separable = separability.verdict == Verdict::separable;
  }

  AdalineProblem& problem;
  AdalineReport& report;
  const Control& control;
  const IntegerScaledRows& rows = problem.get_rows();
  ScaledRate rate{report.options.rate.value(), rows};
  EpochMap epoch_map{rows, rate, problem.get_row_norms()};
  const LeastSquares* least_squares = nullptr;
  std::size_t rank = 0;
};

}  // namespace

void analyze_adaline(AdalineProblem& problem, AdalineReport& report, const Control& control) {
  AdalineAnalysis{problem, report, control}.run_analysis();
}

}  // namespace percert::inline adaline_module
