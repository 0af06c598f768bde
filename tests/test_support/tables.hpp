// Reading tables from text, for the tests of the table reader.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "percert/core/error.hpp"
#include "percert/table.hpp"

namespace percert::testing {

/// `options` has command-line syntax, without quoting.
TableOptions parse_table_arguments(const std::string& options);

Dataset read_table_text(std::string_view text, const std::string& options = "",
                        unsigned thread_count = 1);

/// Formats a small table as "names; row -> labels; row -> labels".
std::string summarize_table(std::string_view text, const std::string& options = "");

struct ExpectedError {
  ErrorCode code;
  /// Text that the message must contain, such as "line 3" or the offending value.
  std::string_view location = {};
  /// If not empty, an option that the message must refer to.
  std::string_view option = {};
};

void check_input_error(const std::function<void()>& call, const ExpectedError& expected);
void check_table_rejected(std::string_view text, const std::string& options,
                          const ExpectedError& expected);

bool has_note(const Dataset& data, std::string_view substring);

}  // namespace percert::testing
