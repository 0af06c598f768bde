#include "test_support/tables.hpp"

#include <algorithm>
#include <ranges>
#include <sstream>

#include "formats/table_options_json.hpp"
#include "percert/core/error.hpp"
#include "support/utf8.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

namespace percert::testing {

TableOptions parse_table_arguments(const std::string& options) {
  TableOptions result;

  std::istringstream tokens(options);
  for (std::string token; tokens >> token;) {
    if (token == "--no-label") {
      result.no_label = true;
    } else if (token == "--header" || token == "--no-header") {
      result.header = token == "--header";
    } else {
      std::string value;
      tokens >> value;
      std::ranges::replace(token, '-', '_');
      set_table_option(result, token.substr(2), value);
    }
  }
  return result;
}

Dataset read_table_text(std::string_view text, const std::string& options, unsigned thread_count) {
  Control control;
  control.threads = thread_count;
  return read_table(TemporaryDirectory().write_file("table", text), parse_table_arguments(options),
                    control);
}

std::string summarize_table(std::string_view text, const std::string& options) {
  const Dataset data = read_table_text(text, options);
  std::string summary;
  for (const std::string& name : data.feature_names) summary += (summary.empty() ? "" : " ") + name;
  for (std::size_t row = 0; row < data.features.rows(); ++row) {
    summary += ";";
    for (const Rational& value : data.features.get_row(row)) summary += " " + value.str();
    if (!data.targets.empty()) summary += " -> ";
    for (const Target& target : data.targets) summary += std::to_string(target.labels[row]);
  }
  return summary;
}

void check_input_error(const std::function<void()>& call, const ExpectedError& expected) {
  const auto error = catch_input_error(call);
  CHECK(error.has_value());
  if (!error) return;
  const std::string message = error->what();
  CAPTURE(message);
  CHECK(to_string(error->get_code()) == to_string(expected.code));
  CHECK(is_utf8(message));
  CHECK(message.contains(expected.location));
  if (expected.option.empty()) return;
  CHECK(std::ranges::contains(error->get_message().get_insertions() | std::views::values,
                              expected.option, &OptionReference::name));
}

void check_table_rejected(std::string_view text, const std::string& options,
                          const ExpectedError& expected) {
  CAPTURE(escape_unprintable(text.substr(0, 200)), options);
  check_input_error([&] { read_table_text(text, options); }, expected);
}

bool has_note(const Dataset& data, std::string_view substring) {
  return std::ranges::any_of(data.notes,
                             [&](const std::string& note) { return note.contains(substring); });
}

}  // namespace percert::testing
