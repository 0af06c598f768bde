#include <regex>

#include "test_support/catch.hpp"
#include "test_support/provers.hpp"

namespace percert::testing {
namespace {

ProcessResult run_lean(const std::string& text) {
  const TemporaryDirectory directory;
  return run_shell(R"("$1" --threads=1 "$2")",
                   {get_lean_executable(), directory.write_file("Proof.lean", text)});
}

std::string export_lean_certificate(const Arguments& command) {
  const TemporaryDirectory directory;
  return run_export(create_certificate_file(command, directory), "lean");
}

/// Requires that Lean accepts `text` and that `theorems` use only the standard axioms. Returns
/// Lean's output.
std::string require_valid_proof(const std::string& text, const std::vector<std::string>& theorems) {
  const ProcessResult process = run_lean(text);
  INFO(process.standard_output << process.standard_error);
  REQUIRE(process.exit_code == 0);
  for (const std::string& theorem : theorems) {
    const std::regex standard_axioms_pattern(
        "'" + theorem +
        R"(' depends on axioms: \[((propext|Classical.choice|Quot.sound)(, )?)+\])");
    CHECK(std::regex_search(process.standard_output, standard_axioms_pattern));
  }
  CHECK(process.standard_output.find("warning") == std::string::npos);
  return process.standard_output;
}

/// Requires that the kernel evaluates the check of `theorem` to false.
void require_failed_proof(const std::string& text, const std::string& theorem) {
  const ProcessResult process = run_lean(text);
  INFO(process.standard_output << process.standard_error);
  CHECK(process.exit_code == 1);
  CHECK(contains_text(process.standard_output, "Tactic `decide`"));
  CHECK(std::regex_search(process.standard_output,
                          std::regex("'" + theorem + R"(' depends on axioms: \[[^\]]*sorryAx)")));
}

}  // namespace

TEST_CASE("the Lean library builds, and its audit detects an added axiom") {
  if (!has_prover(get_lean_executable())) return;
  const TemporaryDirectory directory;
  const auto build_library = [&](const std::string& setup_command) {
    return run_shell(
        setup_command +
            R"sh( && cd "$2" && LEAN_NUM_THREADS=1 "$(dirname "$(command -v "$1")")/lake" build)sh",
        {get_lean_executable(), directory.get_path("lean"),
         PERCERT_SOURCE_DIR "/proofs_check/lean"});
  };
  const ProcessResult clean_build = build_library(R"(cp -r "$3" "$2")");
  INFO(clean_build.standard_output << clean_build.standard_error);
  REQUIRE(clean_build.exit_code == 0);
  CHECK(std::regex_search(clean_build.standard_output,
                          std::regex(R"(\d\d+ theorems depend on the standard axioms)")));
  // The audit covers only the modules that the root imports.
  CHECK(
      run_shell(
          R"(cd "$1" && diff <(ls Percert | sed 's/\(.*\).lean/import Percert.\1/' | sort) <(sort Percert.lean))",
          {directory.get_path("lean")})
          .exit_code == 0);

  const ProcessResult native_decide_build =
      build_library(R"(echo 'theorem quick : 2 + 2 = 4 := by native_decide' >>"$2/Percert.lean")");
  CHECK(native_decide_build.exit_code != 0);
  CHECK(contains_text(native_decide_build.standard_output, "depends on the axiom"));
}

TEST_CASE("embedded Lean modules contain no command that changes later elaboration") {
  const ProcessResult grep_result = run_shell(
      R"sh(cd "$1" && grep -Ew "$2" --exclude=Basic.lean *.lean)sh",
      {PERCERT_SOURCE_DIR "/proofs_check/lean/Percert",
       "notation|infix[lr]?|prefix|postfix|macro(_rules)?|syntax|elab(_rules)?|instance|attribute|"
       "set_option|Claim"});
  CHECK(grep_result.standard_output.empty());
  CHECK(grep_result.exit_code == 1);
}

TEST_CASE("Lean checks a separator on the original values, with escaped names") {
  const TemporaryDirectory directory;
  const std::string text = run_export(create_special_character_certificate(directory), "lean");
  REQUIRE(contains_text(text, "theorem separates : unit.Separates (rows Rat)"));
  REQUIRE(text.find("Percert/Training.lean") == std::string::npos);
  if (!has_prover(get_lean_executable())) return;
  const std::string lean_output = require_valid_proof(replace_first(text, "-- To print them: ", ""),
                                                      {"Claim.separates", "Claim.separable"});
  CHECK(contains_text(lean_output,
                      "([-1/2, 1/3, 1/500000000000000000000000000000], false)\n"
                      "([5/4, -7, 0], true)\n([0, 0, 123456789012345678901234567890], true)\n"));
  require_failed_proof(replace_first(text, "1, true⟩", "1, false⟩", "def block0"),
                       "Claim.separates");
}

TEST_CASE("Lean checks a conflict") {
  const std::string text = export_lean_certificate({"separable", get_case_path("decimals.csv")});
  REQUIRE(contains_text(
      text, "theorem not_separable (K : Type) [OrderedField K] : ¬ Separable (rows K)"));
  if (!has_prover(get_lean_executable())) return;
  require_valid_proof(text, {"Claim.not_separable", "Claim.no_unit_classifies"});
  require_failed_proof(replace_first(text, "03_09", "03_08"), "Claim.not_separable");
}

TEST_CASE("Lean checks each output of a truth table with don't-cares, over several blocks") {
  const TemporaryDirectory directory;
  const std::string text = export_lean_certificate(
      {"separable", directory.write_file("two.pla",
                                         ".i 9\n.o 2\n.type fr\n0000000-0 00\n1000000-0 01\n"
                                         "0000000-1 -1\n1000000-1 10\n")});
  REQUIRE(contains_text(text, "def block1 := truthTable"));
  if (!has_prover(get_lean_executable())) return;
  require_valid_proof(text, {"Claim1.separates", "Claim2.not_separable"});
}

TEST_CASE("Lean checks conflicts and separators through the origin") {
  const TemporaryDirectory directory;
  const std::string table_path =
      directory.write_file("origin.csv", "x,u,v\n1,1,1\n0,0,0\n0.5,1,0\n");
  const std::string ties_text = export_lean_certificate(
      {"separable", table_path, "--label", "u,v", "--no-bias", "--ties", "negative"});
  const std::string strict_text =
      export_lean_certificate({"separable", table_path, "--label", "u,v", "--no-bias"});
  REQUIRE(contains_text(ties_text, "ThresholdUnit.Classifies ⟨w, 0⟩ (rows K)"));
  if (!has_prover(get_lean_executable())) return;
  require_valid_proof(ties_text, {"Claim1.classifies", "Claim2.not_through_origin"});
  require_valid_proof(strict_text, {"Claim1.not_through_origin", "Claim2.not_through_origin"});
}

TEST_CASE("Lean replays a training run up to its cycle") {
  const std::string text = export_lean_certificate(
      {"train", get_case_path("line_cycle.csv"), "--replay", "--rate", "1/3", "--bias-input", "2"});
  const std::string fixed_threshold_text =
      export_lean_certificate({"train", get_case_path("overlap.csv"), "--replay", "--ties",
                               "mistake", "--fixed-threshold", "1/2"});
  REQUIRE(fixed_threshold_text.find("theorem not_separable (K") == std::string::npos);
  if (!has_prover(get_lean_executable())) return;
  require_valid_proof(text, {"Claim.errors", "Claim.not_separable", "Claim.never_converges",
                             "Claim.reaches", "Claim.returns", "Claim.never_ends"});
  require_valid_proof(fixed_threshold_text, {"Claim.never_ends"});
  require_failed_proof(replace_first(text, "biasInput := 2", "biasInput := 3"), "Claim.reaches");
}

TEST_CASE("Lean counts a unit's errors over several blocks") {
  std::string table = "x,y\n";
  for (int x = 0; x < 300; ++x) table += std::to_string(x - 150) + (x % 7 < 3 ? ",1\n" : ",0\n");
  const TemporaryDirectory directory;
  const std::string certificate_path = directory.get_path("proof.json");
  REQUIRE(run_percert({"train", directory.write_file("line.csv", table), "--max-epochs", "30",
                       "--shuffle", "--replay", "--certificate", certificate_path})
              .exit_code == 3);
  const std::string text = run_export(certificate_path, "lean");
  REQUIRE_FALSE(contains_text(text, "theorem reaches"));
  if (!has_prover(get_lean_executable())) return;
  require_valid_proof(text, {"Claim.errors"});
}

TEST_CASE("Lean checks two-layer networks") {
  const std::string polynomial_text = export_lean_certificate({"two-layer", "family:parity:4"});
  const std::string cover_text =
      export_lean_certificate({"two-layer", get_case_path("xor.csv"), "--form", "cover"});
  if (!has_prover(get_lean_executable())) return;
  require_valid_proof(polynomial_text, {"Claim.classifies"});
  require_valid_proof(cover_text, {"Claim.classifies"});
  require_failed_proof(replace_first(polynomial_text, ", -8⟩", ", -7⟩"), "Claim.classifies");
}

TEST_CASE("Lean checks integer weights") {
  const std::string text = export_lean_certificate({"integerize", "game:[51;49,48,3,1]"});
  REQUIRE(contains_text(text, "theorem objective"));
  if (!has_prover(get_lean_executable())) return;
  require_valid_proof(text, {"Claim.classifies"});
  require_failed_proof(replace_first(text, "0x", "0x0 * 0x", "def ones"), "Claim.classifies");
}

}  // namespace percert::testing
