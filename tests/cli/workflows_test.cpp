// End-to-end workflows that combine several commands.
#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;

namespace {

void check_input_error(const Arguments& arguments, const std::string& expected_code,
                       const std::string& expected_text) {
  const auto result = run_percert(arguments);
  INFO(arguments[1] << ": " << result.standard_error);
  CHECK(result.exit_code == 2);
  CHECK(get_error_code(result.standard_error) == expected_code);
  CHECK(contains_text(result.standard_error, expected_text));
}

}  // namespace

TEST_CASE("workflows: minimal weights of voting games with more than 32 players") {
  const auto college_answer = run_and_verify(
      {"integerize",
       "game:[270;54,40,30,28,19^2,17,16^2,15,14,13,12,11^4,10^5,9^2,8^3,7^2,6^6,5^2,4^7,3^7]"});
  CHECK(college_answer["optimal"] == true);
  CHECK(college_answer["objective"] == "538");
  const auto majority_answer = run_and_verify({"integerize", "game:[3100;100^61,1]"});
  CHECK(majority_answer["objective"] == "61");
  CHECK(majority_answer["quota"] == "31");
  CHECK(majority_answer["dummies"] == nlohmann::json{62});
  for (const char* const method : {"proof", "compact"}) {
    CHECK(run_and_verify({"integerize", "game:[40;7^20,-3^20]", "--method", method})["verdict"] ==
          "found");
  }
}

TEST_CASE("workflows: games accept player names and a percentage quota") {
  const std::string game_literal = "game:[70%; FR=4, DE=4, IT=4, BE=2, NL=2, Grand Duchy = 1]";
  const auto answer = run_and_verify({"integerize", game_literal});
  CHECK(answer["quota"] == "6");
  CHECK(answer["feature_names"][5] == "Grand Duchy");
  CHECK(answer["dummies"] == nlohmann::json{6});
  const auto are_equivalent = [](const char* game, const char* other_game) {
    return run_percert({"equivalent", game, other_game, "--json"}).parse_json()["verdict"] ==
           "equivalent";
  };
  CHECK(are_equivalent("game:[50%;1^4]", "game:[2;1^4]"));
  CHECK(are_equivalent("game:[50.1%;1^4]", "game:[3;1^4]"));
  CHECK(are_equivalent("game:[2;c=2,a=1,b=1]&[1;0,a=1,1]", "expr:(c|a&b)&(a|b)"));

  check_input_error({"separable", "game:[2;a=1,1]"}, "syntax_error", "character 13");
  check_input_error({"separable", "game:[2;1,b=1]"}, "syntax_error", "character 11");
  check_input_error({"separable", "game:[2;a=1,a=1]"}, "invalid_value", "character 13");
  check_input_error({"separable", "game:[2;=1]"}, "syntax_error", "character 9");
  check_input_error({"separable", "game:[2;a=1^2]"}, "syntax_error", "character 12");
  check_input_error({"separable", "game:[2;a=1,b=1]&[1;b=1,a=0]"}, "input_mismatch",
                    "character 21");
  check_input_error({"separable", "game:[2;1,1]&[1;a=1,b=0]"}, "input_mismatch", "character 17");
}

TEST_CASE("workflows: common syntax errors suggest the correct syntax") {
  const TemporaryDirectory directory;
  check_input_error({"integerize", "game:[39;7*5,1*10]"}, "syntax_error", "7^5");
  check_input_error({"refute", "unate => threshold"}, "syntax_error", "->");
  check_input_error({"refute", "unate implies threshold"}, "syntax_error", "->");
  check_input_error(
      {"integerize", directory.write_file("model.json", R"({"weights": [1], "bias": 2})")},
      "unsupported", "\"bias\"");
  check_input_error(
      {"integerize", directory.write_file("model.json", R"({"coef": [[1]], "intercept": [2]})")},
      "missing_value", "intercept");
}

TEST_CASE("workflows: order and two-layer report contradictory rows identically") {
  const TemporaryDirectory directory;
  const std::string table_path = directory.write_file("both.csv", "a,b,y\n0,1,0\n1,1,1\n0,1,1\n");
  for (const char* const command : {"order", "two-layer"}) {
    const std::string certificate_path = directory.get_path(std::string(command) + ".json");
    CHECK(run_and_verify({command, table_path})["verdict"] == "contradictory");
    run_percert({command, table_path, "--certificate", certificate_path});
    CHECK(nlohmann::json::parse(read_file(certificate_path))["kind"] == "contradiction");
    CHECK(contains_text(run_percert({"export", certificate_path, "--to", "lean"}).standard_output,
                        "no_unit_classifies"));
  }
}

TEST_CASE("workflows: the negative class of a one-versus-rest target is named") {
  const TemporaryDirectory directory;
  const std::string table_path =
      directory.write_file("six.csv", "x,y\n1,a\n2,b\n3,c\n4,d\n5,e\n6,f\n");
  CHECK(contains_text(run_percert({"separable", table_path, "--positive", "a"}).standard_output,
                      "other classes"));
}
