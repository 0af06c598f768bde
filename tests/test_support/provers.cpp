#include "test_support/provers.hpp"

#include <cstdlib>
#include <iostream>

#include "test_support/catch.hpp"

namespace percert::testing {

std::string get_lean_executable() {
  const char* const executable = std::getenv("LEAN");
  return executable != nullptr ? executable : "lean";
}

bool has_prover(const std::string& program) {
  if (run_shell(R"(command -v "$1")", {program}).exit_code == 0) return true;
  if (std::getenv("PERCERT_REQUIRE_PROVERS") != nullptr) FAIL(program << " is required");
  std::cout << "skipped: " << program << " is not there\n";
  return false;
}

std::string create_certificate_file(Arguments command, const TemporaryDirectory& directory) {
  command.insert(command.end(), {"--certificate", directory.get_path("proof.json")});
  const ProcessResult result = run_percert(command);
  INFO(result.standard_error);
  REQUIRE(result.exit_code == 0);
  return command.back();
}

std::string run_export(const std::string& input_path, const std::string& language,
                       Arguments options) {
  options.insert(options.begin(), {"export", input_path, "--to", language});
  const ProcessResult result = run_percert(options);
  INFO(result.standard_error);
  REQUIRE(result.exit_code == 0);
  return result.standard_output;
}

std::string replace_first(std::string text, const std::string& old_text,
                          const std::string& new_text, const std::string& anchor) {
  const std::size_t position = text.find(old_text, text.find(anchor));
  INFO(old_text << " after " << anchor);
  REQUIRE(position != std::string::npos);
  return text.replace(position, old_text.size(), new_text);
}

std::string create_special_character_certificate(const TemporaryDirectory& directory) {
  const std::string table =
      "\"a\n(assert false)(check-sat)\",\"b\"\" -/ /- | ; --\r#exit\n#exit\",Größe\\,\"y\n#exit\"\n"
      "-0.5,1/3,2e-30,\"no\n(exit)\"\n"
      "1.25,-7,0,\"yes -/\"\n"
      "0,0,123456789012345678901234567890,\"yes -/\"\n";
  // The table reader escapes line breaks, but a certificate can contain literal ones.
  std::string text = read_file(
      create_certificate_file({"separable", directory.write_file("odd.csv", table)}, directory));
  while (text.find(R"(\\x0a)") != std::string::npos)
    text = replace_first(text, R"(\\x0a)", R"(\n)");
  while (text.find(R"(\\x0d)") != std::string::npos)
    text = replace_first(text, R"(\\x0d)", R"(\r)");
  return directory.write_file("odd.json", text);
}

}  // namespace percert::testing
