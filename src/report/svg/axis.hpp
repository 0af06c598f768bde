// An axis over exact numbers of any magnitude. Only normalized positions in [0, 1] are doubles.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "percert/core/numbers.hpp"

namespace percert::inline report_module {

/// With `logarithmic`, the axis values are base-10 logarithms.
enum class TickMode : std::uint8_t { none, decimal, integer, logarithmic };

struct AxisTick {
  double position;
  std::string label;
};

struct PlotAxis {
  /// Covers `values`, which must not be empty, with padding at both ends.
  PlotAxis(const std::string& name, const std::vector<Rational>& values,
           TickMode tick_mode = TickMode::decimal);

  double normalize_value(const Rational& value) const;

  Rational min_value;
  Rational span;      ///< Positive.
  std::string title;  ///< Includes the offset subtracted from the tick labels to keep them short.
  std::vector<AxisTick> ticks;
};

/// Converts `value` to a double clamped to [-1000, 1000].
double to_clamped_double(const Rational& value);

double compute_log10(const Rational& value);  ///< `value` must be positive.

}  // namespace percert::inline report_module
