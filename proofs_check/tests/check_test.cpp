// Rules that apply to every certificate kind.
#include <sys/wait.h>

#include <cstdio>

#include "test_support.hpp"

namespace {

// Calls visit with the path of every value outside "unchecked".
template <class Visit>
void for_each_value(const Json& root, const Json::json_pointer& path, const Visit& visit) {
  visit(path);
  if (!root.at(path).is_structured() || path.to_string() == "/unchecked") return;
  for (const auto& item : root.at(path).items()) for_each_value(root, path / item.key(), visit);
}

// Returns the exit code and what reached the standard output.
std::pair<int, std::string> run_program(const std::string& arguments,
                                        const std::string& input = "") {
  const std::string command =
      "printf %s '" + input + "' | '" PERCERT_CHECK_PROGRAM "' 2>/dev/null " + arguments;
  std::FILE* pipe = popen(command.c_str(), "r");
  REQUIRE(pipe != nullptr);
  std::string output;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) output += static_cast<char>(byte);
  const int status = pclose(pipe);
  REQUIRE(WIFEXITED(status));
  return {WEXITSTATUS(status), output};
}

}  // namespace

TEST_CASE("The report describes the problem") {
  const Report report =
      expect_accepted(load_example("conflict"), "", "Not separable: among 3 rows");
  CHECK(report.feature_names == std::vector<std::string>{"a"});
  CHECK(report.outputs.at(0).label == "y");
  CHECK(report.outputs.at(0).positive == "1");
  CHECK(report.rows.size() == 4);
  CHECK(report.rows.at(1).number == 3);
  CHECK(report.rows.at(1).y == "0");
  CHECK(report.rows.at(1).x == "1:2e-1");
  CHECK(report.unchecked == "{}");
  CHECK(expect_accepted(load_example("separator"), "").unchecked == R"({"seconds":0.5})");
}

TEST_CASE("Only conflicts hold for larger samples") {
  CHECK_FALSE(expect_accepted(load_example("conflict"), "").needs_all_rows);
  CHECK_FALSE(expect_accepted(load_example("several"), "'results/1': {'kind': 'undecided'}")
                  .needs_all_rows);
  for (const char* name : {"separator", "widest_margin", "several", "converged", "cycled"}) {
    CHECK(expect_accepted(load_example(name), "").needs_all_rows);
  }
}

TEST_CASE("Input that is not a version 1 certificate is unreadable") {
  const Json certificate = load_example("separator");
  for (const std::string& text : {std::string(), std::string("{"), certificate.dump() + "x",
                                  certificate.dump() + '\0' + "x", std::string("\"\xff\"")}) {
    CHECK(check_certificate(text).status == Status::unreadable);
    CHECK(contains_text(check_certificate(text).message, "not JSON"));
  }
  expect_status(Status::unreadable, "[]", "not a percert certificate");
  expect_status(Status::unreadable, R"({"a": 1, "a": 1})", "not a percert certificate");
  expect_unreadable(certificate, "'format': 'percert-network'", "not a percert certificate");
  for (const std::string version : {"2", "1.0", "'1'", "null"}) {
    expect_unreadable(certificate, "'version': " + version, "unknown version");
  }
}

TEST_CASE("Unknown keys and incorrect value types are rejected") {
  for (const char* name :
       {"separator", "conflict", "widest_margin", "several", "converged", "cycled", "order"}) {
    const Json certificate = load_example(name);
    for_each_value(certificate, Json::json_pointer(), [&](const Json::json_pointer& path) {
      const std::string pointer_text = path.to_string();
      if (pointer_text == "/format" || pointer_text == "/version") return;
      Json invalid_certificate = certificate;
      if (certificate.at(path).is_object() && pointer_text != "/unchecked") {
        invalid_certificate[path]["extra"] = Json::array();
        expect_rejected(invalid_certificate, "", "unknown-key: \"extra\"");
      }
      if (pointer_text.empty()) return;
      invalid_certificate[path] = 1.0;
      expect_rejected(invalid_certificate, "", "type");
    });
  }
}

TEST_CASE("Rules on keys") {
  const Json certificate = load_example("separator");
  std::string duplicate_key_text = certificate.dump();
  expect_status(Status::rejected,
                duplicate_key_text.insert(duplicate_key_text.find("\"x\""), R"("\u0078":"9 9",)"),
                "rule duplicate-key:");
  expect_rejected(certificate, "'threshold': null", "missing-key");
  expect_rejected(certificate, "'problem/rows/0/row': -1", "type");
  expect_rejected(certificate, "'kind': 'hunch'", "kind");
  expect_rejected(certificate, "'evidence': 'z3'", "evidence");
  for (const char* edit : {"'rows': 5", "'features': 1", "'feature_names': ['b', 'a']",
                           "'label': 'z'", "'positive': '0'"}) {
    expect_rejected(certificate, edit, "echo");
  }
}

TEST_CASE("Rules on the problem") {
  const Json certificate = load_example("separator");
  expect_rejected(certificate, "'problem/outputs': []", "outputs");
  expect_rejected(certificate, "'problem/rows/0/row': 0", "row-order");
  expect_rejected(certificate, "'problem/rows/1/row': 1", "row-order");
  for (const std::string y : {"", "00", "2"}) {
    expect_rejected(certificate, "'problem/rows/0/y': '" + y + "'", "row-labels");
  }
  for (const std::string x : {"0", "0 0 0", "0 0 ", "0:0", "3:0", "2:0 1:0", "1:0 1:0", "1:0 0",
                              "0 2:0", ":0", "-1:0", "18446744073709551617:0"}) {
    expect_rejected(certificate, "'problem/rows/0/x': '" + x + "'", "row-values");
  }
  for (const std::string value : {"", "-", "+0", "--0", ".0", "0.", "0e", "0e+-1", "0x0", "nan",
                                  "0/0", "0/00", "0/-1", "0.0/1", "0/1e1", "0,0"}) {
    expect_rejected(certificate, "'problem/rows/0/x': '" + value + " 0'", "number");
  }
  expect_rejected(load_example("conflict"), "'problem/rows/2/x': 'outside_the_conflict'", "number");
}

TEST_CASE("Numbers are read exactly") {
  const Json conflict = load_example("conflict");
  const std::string zeros(100'000, '0');
  for (const std::string& literal : std::vector<std::string>{
           "0.10", "010/0100", "1E-1", "0.001e+2", "0.100000000000000000", "0.1" + zeros,
           "1" + zeros + "e-100001", "0." + zeros + "1e100000"}) {
    expect_accepted(conflict, "'problem/rows/0/x': '" + literal + "'");
  }
  expect_rejected(conflict, "'problem/rows/0/x': '0.1" + zeros + "1'", "conflict-sum");
  expect_rejected(conflict, "'problem/rows/0/x': '-0.1'", "conflict-sum");

  const Json separator = load_example("separator");
  for (const std::string boundary_point : {"0.75 0.750", "1/3 7/6", "-0.5 2", "1/4 1.25",
                                           "9999999999999999999 -9999999999999999997.5"}) {
    expect_rejected(separator, "'problem/rows/0/x': '" + boundary_point + "'", "separates");
    expect_rejected(separator, "'problem/rows/3/x': '" + boundary_point + "'", "separates");
  }
  expect_accepted(separator, "'problem/rows/0/x': '1.5 -1e-400', 'problem/rows/3/x': '1.5 1e-400'");
}

TEST_CASE("A problem may have no features") {
  const std::string featureless_edit =
      "'problem/feature_names': [], 'problem/rows': [{'row': 2, 'y': '1', 'x': ''}";
  expect_accepted(
      load_example("conflict"),
      featureless_edit +
          ", {'row': 3, 'y': '0', 'x': ''}], 'conflict': [{'row': 2, 'multiplier': '1'},"
          "{'row': 3, 'multiplier': '1'}]");
  expect_accepted(load_example("conflict"),
                  featureless_edit +
                      "], 'kind': 'separator', 'verdict': 'separable',"
                      "'conflict': null, 'weights': [], 'threshold': '-1'");
}

TEST_CASE("Several outputs") {
  const Json certificate = load_example("several");
  expect_accepted(certificate, "", "Label \"or\", positive \"1\". Undecided: nothing is claimed.");
  expect_rejected(certificate, "'kind': 'separator'", "several");
  expect_rejected(load_example("separator"), "'kind': 'several'", "several");
  expect_rejected(certificate, "'results/3': {'kind': 'undecided'}", "several");
  expect_rejected(certificate, "'results': [{'kind': 'undecided'}]", "several");
  expect_rejected(certificate, "'results/2/kind': 'several'", "kind");
  expect_rejected(certificate, "'results/2/label': 'and'", "echo");
  expect_rejected(certificate, "'results/2/verdict': 'separable'", "unknown-key");
  expect_rejected(certificate, "'results/1/threshold': '1'",
                  "separates: row 2 is not strictly on its side (output 2)");
  expect_rejected(certificate,
                  "'results/0': {'kind': 'undecided'}, 'results/1': {'kind': 'undecided'}",
                  "proves-something");
  expect_rejected(load_example("conflict"),
                  "'kind': 'undecided', 'verdict': null, 'conflict': null", "proves-something");
}

TEST_CASE("Certificates that exceed a resource limit are unreadable") {
  const Json certificate = load_example("separator");
  expect_status(Status::unreadable, std::string(1'000'000, '['), "more than 64 levels");
  expect_accepted(certificate, "'unchecked/deep': " + std::string(62, '[') + std::string(62, ']'));
  expect_unreadable(certificate, "'unchecked/deep': " + std::string(63, '[') + std::string(63, ']'),
                    "nesting");
  expect_unreadable(certificate, "'problem/rows/0/x': '1e-1000001 0'", "an exponent");
  expect_unreadable(certificate, "'problem/rows/0/x': '1e99999999999999999999 0'", "an exponent");
  std::string long_weight = certificate.dump();
  long_weight.insert(long_weight.find("\"2\"") + 1, 10'000'000, '0');
  expect_status(Status::unreadable, long_weight, "10000000 characters");
  expect_unreadable(
      load_example("cycled"),
      "'outcome': 'undecided', 'cycle': null, 'conflict': null, 'epochs': 100000000000000",
      "steps for a replay");

  Json many_exponents = certificate, wide_state = load_example("converged");
  for (int row_number = 5; row_number < 106; ++row_number) {
    many_exponents["problem"]["rows"].push_back(
        {{"row", row_number}, {"y", "0"}, {"x", "1:1e-1000000"}});
  }
  expect_unreadable(many_exponents, "", "squares of exponents");
  for (int row_number = 5; row_number < 30'000; ++row_number) {
    wide_state["problem"]["rows"].push_back({{"row", row_number}, {"y", "0"}, {"x", "0 0"}});
  }
  expect_unreadable(wide_state, "'problem/rows/0/x': '1:1e-1000000'", "bytes of numbers");
}

TEST_CASE("Names are escaped and truncated in messages") {
  const Json certificate = load_example("conflict");
  expect_accepted(certificate, R"('problem/outputs/0/label': 'да\n\u001b\u007f\u009b\\\"')",
                  R"("да\u000a\u001b\u007f\u009b\\\"")");
  expect_accepted(certificate, "'problem/outputs/0/label': '" + std::string(199, 'a') + "яя'",
                  "aя\"...");
  expect_rejected(certificate, R"('\r': 1)", R"(unknown-key: "\u000d")");
}

TEST_CASE("The program's exit codes") {
  using Result = std::pair<int, std::string>;
  const std::string valid_text = load_example("separator").dump(),
                    quoted_path = "'" + get_example_path("separator") + "'";
  const Result success_result{0, check_certificate(valid_text).message + "\n"};
  CHECK(run_program(quoted_path) == success_result);
  CHECK(run_program("-", valid_text) == success_result);
  CHECK(run_program("-", apply_edits(load_example("separator"), "'threshold': '4'").dump()) ==
        Result{1, ""});
  CHECK(run_program("-", "{}") == Result{2, ""});
  for (const std::string& arguments :
       std::vector<std::string>{"", "--force", "no-such-file.json", "."}) {
    CHECK(run_program(arguments) == Result{2, ""});
  }
  const std::string prefixed_output = get_example_path("separator") + ": " + success_result.second;
  CHECK(run_program(quoted_path + " " + quoted_path) ==
        Result{0, prefixed_output + prefixed_output});
  CHECK(run_program("no-such-file.json " + quoted_path) == Result{2, prefixed_output});
  CHECK(run_program("- " + quoted_path,
                    apply_edits(load_example("separator"), "'threshold': '4'").dump()) ==
        Result{1, prefixed_output});
  CHECK(contains_text(run_program("--help").second, "Usage: percert-check"));
  CHECK(contains_text(run_program("--version").second, "certificate format 1"));
  CHECK(contains_text(run_program(". 2>&1").second, ".: cannot be read"));
  CHECK(run_program("/dev/zero") == Result{2, ""});
}
