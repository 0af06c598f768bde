// Helpers for tests that check exported files with external provers.
#pragma once

#include <string>

#include "test_support/command.hpp"
#include "test_support/files.hpp"

namespace percert::testing {

/// Returns the environment variable LEAN, or "lean" if it is unset.
std::string get_lean_executable();

/// True if `program` is on PATH. If not, the calling test is reported as skipped and should return;
/// with PERCERT_REQUIRE_PROVERS set it fails. CTest reports a skip even after a failed CHECK, so
/// use only REQUIRE before this call.
bool has_prover(const std::string& program);

/// Runs `command` with --certificate, and returns the certificate's path.
std::string create_certificate_file(Arguments command, const TemporaryDirectory& directory);

/// Returns the standard output of `percert export`. Requires exit code 0.
std::string run_export(const std::string& input_path, const std::string& language,
                       Arguments options = {});

/// Replaces the first occurrence of `old_text` from `anchor` on with `new_text`. Requires that both
/// occur.
std::string replace_first(std::string text, const std::string& old_text,
                          const std::string& new_text, const std::string& anchor = "");

/// Creates a separability certificate whose names contain quotes, comment delimiters, line breaks
/// and prover commands. Its table remains in `directory` as "odd.csv".
std::string create_special_character_certificate(const TemporaryDirectory& directory);

}  // namespace percert::testing
