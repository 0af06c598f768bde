// Interval arithmetic: a closed interval that encloses a real number. MPFI rounds outward.
#pragma once

#include <mpfi.h>

#include <optional>

#include "percert/core/numbers.hpp"

namespace percert::inline numeric_module {

/// Precision is per interval, so threads share no state. A result has the left operand's.
class Interval {
 public:
  Interval(const Rational& value, long precision_bits) {
    mpfi_init2(value_, precision_bits);
    mpfi_set_q(value_, value.backend().data());
  }
  Interval(const Interval& other) {
    mpfi_init2(value_, mpfi_get_prec(other.value_));
    mpfi_set(value_, other.value_);
  }
  Interval& operator=(Interval other) {
    mpfi_swap(value_, other.value_);
    return *this;
  }
  ~Interval() { mpfi_clear(value_); }

  static Interval make_pi(long precision_bits) {
    return Interval(0, precision_bits).apply_in_place([](mpfi_ptr pi, auto) { mpfi_const_pi(pi); });
  }

  Interval& operator+=(const Interval& other) { return apply_in_place(mpfi_add, other.value_); }
  Interval& operator-=(const Interval& other) { return apply_in_place(mpfi_sub, other.value_); }
  Interval& operator*=(const Interval& other) { return apply_in_place(mpfi_mul, other.value_); }
  Interval& operator/=(const Interval& other) { return apply_in_place(mpfi_div, other.value_); }
  friend Interval operator+(Interval left, const Interval& right) { return left += right; }
  friend Interval operator-(Interval left, const Interval& right) { return left -= right; }
  friend Interval operator*(Interval left, const Interval& right) { return left *= right; }
  friend Interval operator/(Interval left, const Interval& right) { return left /= right; }
  friend Interval sqrt(Interval value) { return value.apply_in_place(mpfi_sqrt); }
  friend Interval exp(Interval value) { return value.apply_in_place(mpfi_exp); }

  /// False after an overflow, or a division or square root outside its domain.
  bool is_bounded() const { return mpfi_bounded_p(value_) != 0; }
  /// The endpoints. The interval must be bounded.
  Rational get_lower_bound() const { return convert_endpoint(&value_->left); }
  Rational get_upper_bound() const { return convert_endpoint(&value_->right); }
  /// -1, 0 or 1 if all its numbers have that sign. Named like Boost's, for generic code.
  std::optional<int> sign() const {
    if (mpfi_nan_p(value_) != 0) return std::nullopt;
    if (mpfi_is_strictly_pos(value_) != 0) return 1;
    if (mpfi_is_strictly_neg(value_) != 0) return -1;
    if (mpfi_is_zero(value_) != 0) return 0;
    return std::nullopt;
  }

 private:
  Interval& apply_in_place(const auto& operation, auto... operands) {
    operation(value_, value_, operands...);
    return *this;
  }

  static Rational convert_endpoint(mpfr_srcptr endpoint) {
    Rational value;
    mpfr_get_q(value.backend().data(), endpoint);
    return value;
  }

  mpfi_t value_;
};

}  // namespace percert::inline numeric_module
