#include <filesystem>

#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/provers.hpp"

namespace percert::testing {
namespace {

const std::string example_directory = PERCERT_SOURCE_DIR "/proofs_check/tests/certificates/";

bool has_smt_solvers() {
  return has_prover("z3") && has_prover("cvc5");
}

/// Returns the answers, one per line. Both solvers must agree.
std::string solve_script(const std::string& script) {
  const TemporaryDirectory directory;
  const std::string path = directory.write_file("script.smt2", script);
  const ProcessResult z3_run = run_shell(R"(z3 "$1")", {path});
  const ProcessResult cvc5_run = run_shell(R"(cvc5 --strict-parsing "$1")", {path});
  INFO(script.substr(0, 3000) << z3_run.standard_error << cvc5_run.standard_error);
  REQUIRE(z3_run.standard_output == cvc5_run.standard_output);
  return z3_run.standard_output;
}

std::string repeat_unsat(std::size_t repeat_count) {
  return repeat_count == 0 ? "" : "unsat\n" + repeat_unsat(repeat_count - 1);
}

struct SmtCase {
  Arguments command;
  /// A mutation that falsifies the first claim.
  std::string original_text, replacement_text;
  std::size_t script_count = 1;
};

void require_smt_agreement(const std::string& certificate_path, const SmtCase& test_case) {
  const std::string script = run_export(certificate_path, "smt2");
  CHECK(solve_script(script) == repeat_unsat(test_case.script_count));
  CHECK(solve_script(replace_first(script, test_case.original_text, test_case.replacement_text,
                                   "(set-logic")) ==
        "sat\n" + repeat_unsat(test_case.script_count - 1));
}

}  // namespace

TEST_CASE("SMT solvers agree with percert on exported separability problems") {
  if (!has_smt_solvers()) return;
  for (const auto& entry : std::filesystem::directory_iterator(get_case_path(""))) {
    const std::string table_path = entry.path();
    if (!table_path.ends_with(".csv") || table_path.find("curve") != std::string::npos) continue;
    for (Arguments options : {Arguments{}, Arguments{"--no-bias"}}) {
      INFO(table_path << " with " << options.size() << " options");
      const std::string answer = solve_script(run_export(table_path, "smt2", options));
      options.insert(options.begin(), {"separable", table_path, "--json"});
      const nlohmann::json percert_answer = run_percert(options).parse_json();
      std::string expected_answers;
      for (const auto& result :
           percert_answer.value("results", nlohmann::json::array({percert_answer}))) {
        expected_answers += result.at("verdict") == "separable" ? "sat\n" : "unsat\n";
      }
      CHECK(answer == expected_answers);
    }
  }
  CHECK(solve_script(run_export(get_example_path("iris.csv"), "smt2")) == "sat\nunsat\nunsat\n");
  CHECK(solve_script(run_export(get_example_path("iris.csv"), "smt2",
                                {"--classes", "setosa,virginica"})) == "sat\n");
  CHECK(solve_script(run_export("family:parity:3", "smt2")) == "unsat\n");
  CHECK(solve_script(run_export("game:[3;2,1,1]", "smt2")) == "sat\n");
  const TemporaryDirectory directory;
  const std::string pla_path =
      directory.write_file("open.pla", ".i 2\n.o 1\n.type fr\n00 0\n01 1\n10 1\n");
  CHECK(solve_script(run_export(pla_path, "smt2")) == "sat\n");
}

TEST_CASE("SMT solvers confirm each example certificate and refute its mutation") {
  if (!has_smt_solvers()) return;
  const std::vector<SmtCase> cases = {
      {{"separator"}, "theta () Real 3.0", "theta () Real 2.0"},
      {{"conflict"}, "0.3", "0.4"},
      {{"several"}, "(* 1.0", "(* 2.0", 2},
      {{"widest_margin"}, "0.125", "0.124"},
      {{"widest_margin"}, "0.125", "0.126"},
      {{"converged"}, "theta () Real 2.0", "theta () Real 1.0"},
      {{"cycled"}, "(* 2.0 (-", "(* 3.0 (-"},
      {{"order"}, "(- 2.0)", "(- 1.0)"},
      {{"order"}, "(* 1.0", "(* 2.0"},
      {{"two_layer"}, "(- x2)", "x2"},
      {{"contradiction"}, "v1 v1", "v1 v2"},
      {{"least_squares"}, "(/ 26 251)", "(/ 27 251)"},
      {{"least_squares"}, "leastError () Real (/ 292 251)", "leastError () Real (/ 291 251)"},
      {{"integer_weights"}, "theta () Real 1.0", "theta () Real 2.0"},
      {{"integer_network"}, "(- (+ x1 x2) 1.0)", "(- (+ x1 x2) 2.0)"},
  };
  for (const SmtCase& test_case : cases) {
    INFO(test_case.command[0] << ": " << test_case.replacement_text);
    require_smt_agreement(example_directory + test_case.command[0] + ".json", test_case);
  }
}

TEST_CASE("SMT solvers confirm the certificates that the commands write") {
  if (!has_smt_solvers()) return;
  const TemporaryDirectory directory;
  const std::string line_path =
      directory.write_file("line.csv", "x,y\n1,a\n2,a\n5,b\n-3,b\n6,b\n7,b\n4,a\n");
  const std::string three_class_path =
      directory.write_file("three.csv", "x,y\n1,a\n2,a\n3,b\n4,b\n5,c\n");
  const std::string mixed_path = directory.write_file("mixed.csv", "x,y\n1,a\n2,b\n3,a\n4,c\n");
  const std::string origin_path =
      directory.write_file("origin.csv", "x,z,y\n0,0,0\n-2,1,0\n5,1,1\n");
  const std::string regression_path =
      directory.write_file("numbers.csv", "x,y\n1,0\n2,2.5\n5,-1\n");
  const std::string quasi_separated_path = directory.write_file(
      "quasi.csv", "x,z,y\n0,1,0\n0,2,1\n0,3,0\n0,4,1\n0,9,1\n5,1,1\n-2,7,0\n");
  const std::string original_term = "(* 5.0 w1)", mutated_term = "(* (- 99.0) w1)",
                    multiplier_prefix = "    (* ";
  const std::vector<SmtCase> cases = {
      {{"separable", line_path, "--no-bias"}, multiplier_prefix, multiplier_prefix + "1"},
      {{"separable", origin_path, "--no-bias", "--ties", "negative"}, original_term, mutated_term},
      {{"separable", line_path, "--no-bias", "--ties", "negative"},
       multiplier_prefix,
       multiplier_prefix + "1"},
      {{"separable", three_class_path, "--classes", "a,c", "--max-margin"},
       original_term,
       "(* 4.0 w1)"},
      {{"separable", directory.write_file("two.csv", "x,z,y\n-2,1,0\n5,1,1\n"), "--no-bias",
        "--max-margin"},
       "(* 1.0 marginSquared)",
       "(* 2.0 marginSquared)"},
      {{"separable", line_path, "--prefix"}, original_term, mutated_term},
      {{"separable", line_path, "--window", "3"}, multiplier_prefix, multiplier_prefix + "1"},
      {{"separable", line_path, "--repair"}, multiplier_prefix, multiplier_prefix + "1"},
      {{"separable", three_class_path, "--multiclass", "pairs"}, "(* 3.0 w1)", mutated_term, 3},
      {{"separable", three_class_path, "--multiclass", "joint"}, "(> (- (-", "(< (- (-"},
      {{"separable", mixed_path, "--multiclass", "joint"},
       multiplier_prefix,
       multiplier_prefix + "1"},
      {{"adaline", regression_path, "--regression"}, "2.5", "2.6"},
      {{"adaline", line_path, "--no-bias"}, original_term, mutated_term},
      {{"diagnose", quasi_separated_path, "--label", "y"}, original_term, mutated_term},
      {{"diagnose", quasi_separated_path, "--label", "y"}, "(* 9.0 v2)", "(+ v1 (* 9.0 v2))"},
      {{"integerize", "game:[3;2,1,1]&[1;0,1,0]"}, "theta () Real ", "theta () Real 1"},
      {{"two-layer", "hex:0", "--inputs", "0"}, "(<= sum", "(> sum"},
  };
  for (const SmtCase& test_case : cases) {
    INFO(test_case.command[0] << " " << test_case.command.back() << ": "
                              << test_case.replacement_text);
    require_smt_agreement(create_certificate_file(test_case.command, directory), test_case);
  }
}

TEST_CASE("SMT solvers confirm a linear machine in integers, and a network with an empty layer") {
  const TemporaryDirectory directory;
  const std::string three_class_path =
      directory.write_file("three.csv", "x,y\n1,a\n2,a\n3,b\n4,b\n5,c\n");
  const std::string machine_path = directory.write_file(
      "machine.json",
      run_percert({"separable", three_class_path, "--multiclass", "joint", "--json"})
          .standard_output);
  const std::string constant_network_path = directory.get_path("constant.json");
  REQUIRE(
      run_percert({"two-layer", "hex:0", "--inputs", "2", "-o", constant_network_path}).exit_code ==
      0);
  if (!has_smt_solvers()) return;
  const std::vector<SmtCase> cases = {
      {{"integerize", machine_path, "--on", three_class_path}, "(>= s1 s2)", "(< s1 s2)"},
      {{"integerize", constant_network_path}, "(> s1 0.0)", "(>= s1 0.0)"},
  };
  for (const SmtCase& test_case : cases)
    require_smt_agreement(create_certificate_file(test_case.command, directory), test_case);
}

TEST_CASE("names are escaped in SMT-LIB") {
  const TemporaryDirectory directory;
  const std::string claim_script =
      run_export(create_special_character_certificate(directory), "smt2");
  REQUIRE(contains_text(claim_script, R"x(;   x1 "a\n(assert false)(check-sat)")x"));
  const std::string problem_script = run_export(directory.get_path("odd.csv"), "smt2");
  if (!has_smt_solvers()) return;
  CHECK(solve_script(problem_script) == "sat\n");
  CHECK(solve_script(claim_script) == "unsat\n");
}

TEST_CASE("a failed export preserves an existing output file") {
  const TemporaryDirectory directory;
  const std::string output_path = directory.write_file("out", "earlier");
  const auto check_failure = [&](Arguments arguments, int exit_code,
                                 const std::string& error_code) {
    arguments.insert(arguments.begin(), {"export", "-o", output_path});
    const ProcessResult process = run_percert(arguments);
    CHECK(process.exit_code == exit_code);
    CHECK(get_error_code(process.standard_error) == error_code);
    CHECK(read_file(output_path) == "earlier");
  };
  const std::string valid_path = example_directory + "separator.json";
  const std::string invalid_path =
      directory.write_file("bad.json", replace_first(read_file(valid_path), R"("3")", R"("4")"));
  for (const char* language : {"lean", "smt2"}) {
    check_failure({invalid_path, "--to", language}, 1, "none");
    check_failure({valid_path, "--to", language, "--label", "y"}, 2, "invalid_option");
    check_failure({valid_path, "--to", language, "--no-bias"}, 2, "invalid_option");
    check_failure({valid_path, "--to", language, "--time-limit", "0"}, 2, "file_conflict");
    check_failure({example_directory + "too_few_bits.json", "--to", language}, 2, "unsupported");
    check_failure({directory.get_path("absent"), "--to", language}, 2, "io_error");
  }
  check_failure({valid_path}, 2, "invalid_option");
  check_failure({output_path, "--to", "smt2"}, 2, "file_conflict");
  check_failure({get_example_path("iris.csv"), "--to", "lean"}, 2, "syntax_error");
  check_failure({example_directory + "order.json", "--to", "lean"}, 2, "unsupported");
  check_failure(
      {create_certificate_file({"integerize", "game:[17;1^17]"}, directory), "--to", "smt2"}, 2,
      "limit_exceeded");
  check_failure({"family:parity:21", "--to", "smt2"}, 2, "limit_exceeded");
  check_failure(
      {create_certificate_file({"separable", "family:majority:17"}, directory), "--to", "lean"}, 2,
      "limit_exceeded");
}

TEST_CASE("export is undecided at a time limit, and prints no file") {
  const ProcessResult process = run_percert(
      {"export", example_directory + "separator.json", "--to", "lean", "--time-limit", "0"});
  CHECK(process.exit_code == 3);
  CHECK(process.standard_output.empty());
}

TEST_CASE("export writes the same text to a file, standard output and JSON") {
  const TemporaryDirectory directory;
  const std::string certificate_path =
      directory.write_file("proof", read_file(example_directory + "conflict.json"));
  const std::string text = run_export(certificate_path, "smt2");
  CHECK(contains_text(run_export(certificate_path, "smt2", {"-o", directory.get_path("out")}),
                      "No hyperplane separates"));
  CHECK(read_file(directory.get_path("out")) == text);
  CHECK(nlohmann::json::parse(run_export(certificate_path, "smt2", {"--json"}))["text"] == text);
  CHECK(run_shell(R"(cat "$1" | percert export - --format json --to smt2)", {certificate_path})
            .standard_output == text);
}

}  // namespace percert::testing
