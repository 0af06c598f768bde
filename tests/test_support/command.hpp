// Runs the built executables as subprocesses.
#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace percert::testing {

using Arguments = std::vector<std::string>;

struct ProcessResult {
  int exit_code;
  std::string standard_output;
  std::string standard_error;

  nlohmann::json parse_json() const;
};

/// Runs a shell script with `percert` and `percert-check` on PATH, and `arguments` as "$@".
ProcessResult run_shell(const std::string& script, const Arguments& arguments = {});

ProcessResult run_percert(const Arguments& arguments);
ProcessResult run_checker(const std::string& certificate_path);

/// Runs a command with --json and --certificate, and returns its JSON. Requires exit code 0, and
/// that both the checker and `percert verify` accept the certificate. `arguments[1]` is the input.
nlohmann::json run_and_verify(Arguments arguments);

bool contains_text(const std::string& text, const std::string& substring);

}  // namespace percert::testing
