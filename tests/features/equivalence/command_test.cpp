#include "test_support/command.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;
using Json = nlohmann::json;

namespace {

Json run_equivalent(Arguments arguments) {
  arguments.insert(arguments.begin(), {"equivalent", "--json"});
  const ProcessResult process = run_percert(arguments);
  INFO(process.standard_error);
  REQUIRE(process.exit_code == 0);
  return process.parse_json();
}

/// Requires the error `error_code`, with a message that names `expected_text`: a location, value or
/// option.
void require_equivalent_error(Arguments arguments, const std::string& error_code,
                              const std::string& expected_text) {
  arguments.insert(arguments.begin(), "equivalent");
  const ProcessResult process = run_percert(arguments);
  INFO(process.standard_error);
  CHECK(process.exit_code == 2);
  CHECK(get_error_code(process.standard_error) == error_code);
  CHECK(contains_text(process.standard_error, expected_text));
}

}  // namespace

TEST_CASE("equivalent compares different representations of a function") {
  CHECK(run_equivalent({"expr:a&b|a&c|b&c", "game:[2;1,1,1]"})["verdict"] == "equivalent");
  CHECK(run_equivalent({"hex:02", "expr:a&!b&!c"})["verdict"] == "equivalent");
  CHECK(run_equivalent({"expr:a|a&b", "expr:a"})["verdict"] == "equivalent");
  CHECK(run_equivalent({"hex:1", "expr:!a", "--inputs", "1"})["verdict"] == "equivalent");
  const Json different_result = run_equivalent({"hex:e8", "hex:ea"});
  CHECK(different_result["verdict"] == "different");
  CHECK(different_result["input"] == Json::array({1, 0, 0}));
  CHECK(different_result["values"] == Json::array({0, 1}));
}

TEST_CASE("equivalent reports the evidence for large operands") {
  CHECK(run_equivalent({"family:and:100", "game:[100;1^100]"})["verdict"] == "equivalent");
  const Json result = run_equivalent({"game:[60;1^60,0^2]&[2;0^60,1^2]", "game:[62;1^62]"});
  CHECK(result["verdict"] == "equivalent");
  CHECK(result["evidence"] == "z3");
  CHECK(run_equivalent({"game:[500;1^999]", "game:[999;2^999]"})["evidence"] == "computation");
}

TEST_CASE("equivalent pairs model inputs by name and selects an output") {
  const TemporaryDirectory directory;
  const std::string unit_path = directory.write_file(
      "u.json", R"({"weights": [1, -1], "threshold": 0, "feature_names": ["b", "a"]})");
  CHECK(run_equivalent({unit_path, "expr:b&!a"})["verdict"] == "equivalent");
  require_equivalent_error({unit_path, "expr:b&!c"}, "input_mismatch", "\"c\"");
  const std::string two_output_path = directory.write_file("two.truth", "1000\n0110\n");
  CHECK(run_equivalent({two_output_path, "expr:a^b", "--output-index", "2"})["verdict"] ==
        "equivalent");
  require_equivalent_error({two_output_path, "expr:a^b"}, "input_mismatch", "2 outputs");
  require_equivalent_error({"hex:8", "hex:88"}, "input_mismatch", "2 inputs");
  require_equivalent_error({unit_path, unit_path, "--label", "1"}, "invalid_option", "--label");
  require_equivalent_error({"hex:8", "hex:8", "--method", "z3"}, "unsupported", "--method z3");
}

TEST_CASE("A model with non-binary inputs is compared on the rows of a table") {
  const TemporaryDirectory directory;
  const std::string first_path =
      directory.write_file("a.json", R"({"weights": [1, 0.5], "threshold": 2,
    "feature_names": ["p", "q"], "binary_inputs": false})");
  const std::string second_path =
      directory.write_file("b.json", R"({"weights": [1], "threshold": 2, "feature_names": ["p"]})");
  require_equivalent_error({first_path, second_path}, "unsupported", "--on");
  const std::string agreeing_path = directory.write_file("same.csv", "q,id,p\n1,a,3\n1,b,1.5\n");
  CHECK(run_equivalent({first_path, second_path, "--on", agreeing_path})["verdict"] ==
        "equivalent");
  const std::string differing_path =
      directory.write_file("other.csv", "p,q,y\n3,1,0\n2,1,0\n2,3,1\n");
  const Json result = run_equivalent({first_path, second_path, "--on", differing_path});
  CHECK(result["row"] == 2);
  CHECK(result["different_rows"] == 2);

  const std::string binary_path = directory.write_file("bits.csv", "a,b,y\n0,1,1\n1,0,1\n");
  CHECK(run_equivalent({"expr:a|b", "hex:6", "--on", binary_path})["verdict"] == "equivalent");
  CHECK(run_equivalent({"expr:a|b", "expr:b", "--on", binary_path})["row"] == 2);
  require_equivalent_error({"expr:p", second_path, "--on", differing_path}, "invalid_value",
                           "row 1");
}

TEST_CASE("equivalent is undecided at its time limit") {
  const ProcessResult process =
      run_percert({"equivalent", "family:parity:50", "family:parity:50", "--json", "--method",
                   "enumeration", "--time-limit", "0.05"});
  CHECK(process.exit_code == 3);
  CHECK(process.parse_json()["verdict"] == "undecided");
}
