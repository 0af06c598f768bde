// Components of text reports.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/core/message.hpp"
#include "percert/model/boolean_function.hpp"
#include "percert/model/dataset.hpp"
#include "support/format_count.hpp"

namespace percert::inline report_module {

/// Returns the last line of a truncated table.
std::string format_omitted_count(std::size_t count, std::string_view noun);

/// Formats `number`, eliding the middle digits of long integers.
std::string abbreviate_number(const Rational& number);

/// Returns "class a", or "the other classes" if the name is a long list.
std::string format_class_name(const Target& target, bool is_positive);

/// Returns "y = a", which distinguishes one target from the others.
std::string format_target_name(const Target& target);
std::vector<std::string> format_target_names(const Dataset& data);
std::vector<std::string> format_output_names(const BooleanFunction& function);

/// Returns the number of distinct label columns among the targets.
std::size_t count_label_columns(const Dataset& data);

/// Returns the options that select a single target.
Message get_target_selection_options(const Dataset& data);

/// Returns one "Note: ..." line for each of `notes`.
std::string format_notes(const std::vector<std::string>& notes);

std::string format_stop_reason(StopReason reason);

/// Formats `lines` as indented, aligned columns.
std::string format_table(const std::vector<std::vector<std::string>>& lines);

/// Tabulates the weights and the threshold. Zero weights are omitted from a long table.
std::string format_unit_table(const Dataset& data, const std::vector<Rational>& weights,
                              const Rational& threshold);

/// Rounds `value`, of any magnitude, to `significant_digits`.
inline std::string format_rounded_decimal(const Rational& value, int significant_digits) {
  return boost::multiprecision::mpf_float_50(value).str(significant_digits);
}

/// Formats a short fraction exactly, and any other value as a rounded decimal.
inline std::string format_fraction_or_decimal(const Rational& value, int significant_digits = 7) {
  constexpr int term_limit = 1'000;
  const bool is_short = abs(numerator(value)) < term_limit && denominator(value) < term_limit;
  return is_short ? to_string(value) : format_rounded_decimal(value, significant_digits);
}

}  // namespace percert::inline report_module
