// Checks that a command fails with an input error.
#pragma once

#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"

namespace percert::testing {

/// Additional arguments, the expected error code, and the option or value that the error names.
struct RejectedCase {
  Arguments arguments;
  std::string error_code;
  std::string expected_text;
};

inline void check_rejected_cases(const Arguments& common_arguments,
                                 const std::vector<RejectedCase>& cases) {
  for (const RejectedCase& rejected_case : cases) {
    Arguments arguments = common_arguments;
    arguments.append_range(rejected_case.arguments);
    const ProcessResult run = run_percert(arguments);
    CAPTURE(arguments, run.standard_error);
    CHECK(run.exit_code == 2);
    CHECK(get_error_code(run.standard_error) == rejected_case.error_code);
    CHECK(run.standard_error.contains(rejected_case.expected_text));
  }
}

}  // namespace percert::testing
