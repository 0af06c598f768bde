#include "report/svg/axis.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/extended_double.hpp"
#include "numeric/integers.hpp"
#include "numeric/parsed_number.hpp"
#include "report/svg/svg.hpp"

namespace percert::inline report_module {
namespace {

/// Formats significand * 10^decimal_exponent exactly, eliding the middle digits of a long label.
std::string format_tick_label(const Integer& significand, long decimal_exponent) {
  if (significand == 0) return "0";
  std::string digits = to_string(Integer(abs(significand)));
  for (; digits.back() == '0'; ++decimal_exponent) digits.pop_back();
  const long integer_digit_count = static_cast<long>(digits.size()) + decimal_exponent;
  std::string exponent_text;
  if (integer_digit_count < -3 || (integer_digit_count > 7 && decimal_exponent > 3)) {
    if (digits.size() > 1) digits.insert(1, ".");
    exponent_text = "e" + std::to_string(integer_digit_count - 1);
  } else if (decimal_exponent >= 0) {
    digits.append(static_cast<std::size_t>(decimal_exponent), '0');
  } else if (integer_digit_count > 0) {
    digits.insert(static_cast<std::size_t>(integer_digit_count), ".");
  } else {
    digits.insert(0, "0." + std::string(static_cast<std::size_t>(-integer_digit_count), '0'));
  }
  if (digits.size() > 24) digits.replace(10, digits.size() - 20, "\u2026");
  return (significand < 0 ? "\u2212" : "") + digits + exponent_text;
}

/// The ticks are the multiples of factor * 10^decimal_exponent.
struct TickStep {
  int factor = 1;
  long decimal_exponent = 0;
};

TickStep choose_tick_step(const Rational& span, bool is_integer_axis) {
  constexpr int max_step_count = 9;
  const double logarithm = compute_log10(span / max_step_count);
  const auto decimal_exponent = static_cast<long>(std::floor(logarithm));
  if (is_integer_axis && decimal_exponent < 0) return {};
  const double min_factor = std::pow(10, logarithm - std::floor(logarithm));
  if (min_factor > 5) return {1, decimal_exponent + 1};
  return {min_factor > 2 ? 5 : 2, decimal_exponent};
}

}  // namespace

double to_clamped_double(const Rational& value) {
  return std::clamp(ExtendedDouble::from_rational(value).to_double(), -1000.0, 1000.0);
}

double compute_log10(const Rational& value) {
  const auto extended_value = ExtendedDouble::from_rational(value);
  return std::log10(extended_value.mantissa) +
         static_cast<double>(extended_value.exponent) * std::log10(2.0);
}

PlotAxis::PlotAxis(const std::string& name, const std::vector<Rational>& values, TickMode tick_mode)
    : min_value(*std::ranges::min_element(values)),
      span(*std::ranges::max_element(values) - min_value),
      title(name) {
  if (span == 0 && tick_mode == TickMode::decimal) {
    span = min_value == 0 ? Rational(2) : Rational(abs(min_value));
    min_value -= span / 2;
  }
  if (span == 0) span = 1;
  min_value -= span / 16;
  span += span / 8;
  if (tick_mode == TickMode::none) return;

  const TickStep step = choose_tick_step(span, tick_mode != TickMode::decimal);
  const Rational tick_unit = compute_rational_power_of_ten(step.decimal_exponent);
  Integer significand = (compute_floor(min_value / (tick_unit * step.factor)) + 1) * step.factor;
  Integer offset;
  if (abs(significand) >= 100'000) {
    offset = significand / 100 * 100;
    title +=
        (offset > 0 ? " \u2212 " : " + ") + format_tick_label(abs(offset), step.decimal_exponent);
  }
  for (; tick_unit * significand < min_value + span; significand += step.factor) {
    const Rational value = tick_unit * significand;
    const bool is_logarithmic = tick_mode == TickMode::logarithmic;
    const long decimal_exponent =
        is_logarithmic ? numerator(value).convert_to<long>() : step.decimal_exponent;
    const Integer digits = is_logarithmic ? Integer(1) : Integer(significand - offset);
    ticks.push_back({normalize_value(value), format_tick_label(digits, decimal_exponent)});
  }
}

double PlotAxis::normalize_value(const Rational& value) const {
  return to_clamped_double((value - min_value) / span);
}

}  // namespace percert::inline report_module
