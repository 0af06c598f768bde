// Assertions and input parsing shared by the fuzz targets.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "percert/core/error.hpp"
#include "percert/io/input_source.hpp"
#include "percert/io/output_file.hpp"
#include "percert/table.hpp"

namespace percert::fuzz {

inline void expect_true(bool condition, std::string_view description) {
  if (!condition) throw std::logic_error("expected: " + std::string(description));
}

/// Requires valid UTF-8 without control characters other than newlines.
void expect_printable(std::string_view message);

/// Returns nullopt if `callback` throws InputError or Stopped. Any other exception is a bug.
template <class Call>
auto try_call(const Call& callback) -> std::optional<decltype(callback())> {
  try {
    return callback();
  } catch (const InputError& error) {
    expect_printable(error.what());
  } catch (const Stopped&) {
  }
  return std::nullopt;
}

/// Returns what `write_output` writes to an OutputFile.
template <class Write>
std::string capture_output(const Write& write_output) {
  std::string text;
  OutputFile file = OutputFile::create_in_memory(text);
  write_output(file);
  return text;
}

/// For calls that may legitimately be slow. A call that ignores the deadline is reported as a hang.
Control make_timeout_control();

/// Deterministically selects one in `sampling_period` inputs for an expensive check.
bool is_selected_by_hash(std::size_t sampling_period, std::string_view bytes);

std::vector<std::string_view> split_text(std::string_view text, char separator);

/// Returns whether `text` has an integer in [`min_value`, `max_value`] between `prefix` and
/// `suffix`. It detects inputs that are within the limits but request millions of columns or
/// gigabytes of table.
bool contains_integer_in_range(std::string_view text, std::string_view prefix,
                               std::size_t min_value, std::size_t max_value,
                               std::string_view suffix = "");

/// Removes and parses a first line of `text` such as "--label a --no-header".
TableOptions consume_options_line(std::string_view& text);

/// The reference parser: reads an integer, decimal, exponent form or fraction digit by digit.
std::optional<Rational> parse_reference_number(std::string_view text);

}  // namespace percert::fuzz
