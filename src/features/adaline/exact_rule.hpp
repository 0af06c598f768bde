// The delta rule, w += rate * (target - w . x) * x, in exact arithmetic.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "linalg/integer_scaled_rows.hpp"

namespace percert::inline adaline_module {

/// The rate for integer-scaled rows: rate / (row denominator)^2 = dividend / divisor.
struct ScaledRate {
  Integer dividend;
  Integer divisor;

  ScaledRate(const Rational& rate, const IntegerScaledRows& rows) {
    const Rational scaled_rate = rate / (rows.get_denominator() * rows.get_denominator());
    dividend = numerator(scaled_rate);
    divisor = denominator(scaled_rate);
  }

  /// Bounds the bits that a step adds to the weights; `squared_norm` is summed over its rows.
  /// `growth_factor` bounds the spectral radius of a step's matrix, divisor I - dividend X^T X.
  double estimate_bits_per_step(const Integer& squared_norm) const {
    const Integer growth_factor = std::max(divisor, dividend * squared_norm - divisor);
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, get_mpz(growth_factor));
    // The resolution is 1/16 bit. Squaring, unlike a logarithm, is reproducible across platforms.
    double power = mantissa;
    for (int i = 0; i < 4; ++i) power *= power;
    return static_cast<double>(exponent) + (std::ilogb(power) + 1) / 16.0;
  }
};

/// Weights with a common denominator, which each step multiplies by the rate's denominator.
/// Fractions are not reduced, so a step needs no gcd.
class ExactDeltaWeights {
 public:
  /// `rows`, `rate` and `targets` must outlive this object.
  ExactDeltaWeights(const IntegerScaledRows& rows, const ScaledRate& rate,
                    const FractionVector& targets, const FractionVector& initial_weights)
      : rows_(&rows),
        rate_(&rate),
        targets_(&targets),
        weights_(initial_weights),
        target_scale_(rows.get_denominator() * initial_weights.denominator) {
    for (Integer& weight : weights_.numerators) weight *= targets.denominator;
    weights_.denominator *= targets.denominator;
  }

  const FractionVector& to_fractions() const { return weights_; }

  /// `old_weights` is a copy of this, from which batch mode computes all residuals. Online mode
  /// calls `on_row_end(row)` after each update. Throws Stopped at a limit.
  void run_epoch(const ExactDeltaWeights& old_weights, bool is_batch, const Control& control,
                 const std::function<void(std::size_t)>& on_row_end) {
    const ExactDeltaWeights& source = is_batch ? old_weights : *this;
    const std::size_t limb_count = get_max_limb_count(weights_.numerators);
    if (is_batch) begin_step();
    rows_->for_each_row(control, limb_count, [&](std::size_t i, const auto& row) {
      Integer score;
      for (const auto& [j, entry] : row) add_product(score, source.weights_.numerators[j], entry);
      const Integer step =
          (source.target_scale_ * targets_->numerators[i] - score) * rate_->dividend;
      if (!is_batch) begin_step();
      for (const auto& [j, entry] : row) add_product(weights_.numerators[j], step, entry);
      if (is_batch) return;
      control.throw_if_stopped();
      if (on_row_end) on_row_end(i);
    });
  }

  bool has_same_value(const ExactDeltaWeights& other) const {
    const auto are_equal = [&](const Integer& left, const Integer& right) {
      return left * other.weights_.denominator == right * weights_.denominator;
    };
    return std::ranges::equal(weights_.numerators, other.weights_.numerators, are_equal);
  }

 private:
  void begin_step() {
    for (Integer& weight : weights_.numerators) weight *= rate_->divisor;
    weights_.denominator *= rate_->divisor;
    target_scale_ *= rate_->divisor;
  }

  const IntegerScaledRows* rows_;
  const ScaledRate* rate_;
  const FractionVector* targets_;
  FractionVector weights_;
  Integer target_scale_;  ///< Row denominator * weight denominator / target denominator.
};

}  // namespace percert::inline adaline_module
