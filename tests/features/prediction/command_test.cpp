#include "test_support/command.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;
using Json = nlohmann::json;

namespace {

constexpr const char* fruit_table =
    "size,colour,ripe\n1,red,yes\n4,red,yes\n1,green,no\n4,green,no\n1,blue,no\n4,blue,yes\n";

struct FittedModelFixture {
  TemporaryDirectory directory;
  std::string model_path = directory.get_path("model.json");

  explicit FittedModelFixture(const std::string& table, Arguments options = {}) {
    options.insert(options.begin(),
                   {"separable", directory.write_file("old.txt", table), "--json"});
    directory.write_file("model.json", run_percert(options).standard_output);
  }

  ProcessResult run_predict(const std::string& table, Arguments options = {}) const {
    options.insert(options.begin(),
                   {"predict", model_path, directory.write_file("new.txt", table), "--json"});
    return run_percert(options);
  }

  void check_prediction(const std::string& table, const Json& expected_outputs,
                        const Json& expected_errors, const Arguments& options = {}) const {
    const ProcessResult process = run_predict(table, options);
    INFO(table << process.standard_error);
    REQUIRE(process.exit_code == 0);
    CHECK(process.parse_json()["outputs"] == expected_outputs);
    CHECK(process.parse_json()["errors"] == expected_errors);
  }

  /// `location` is the name or position that the message must contain.
  void check_error(const std::string& table, const std::string& error_code,
                   const std::string& location) const {
    const ProcessResult process = run_predict(table);
    INFO(table << process.standard_error);
    CHECK(process.exit_code == 2);
    CHECK(get_error_code(process.standard_error) == error_code);
    CHECK(contains_text(process.standard_error, location));
  }
};

}  // namespace

TEST_CASE("predict matches columns and classes by name") {
  const FittedModelFixture fixture(fruit_table);
  fixture.check_prediction(fruit_table, {1, 1, 0, 0, 0, 1}, 0);
  fixture.check_prediction("ripe,id,colour,note,size\nno,a,blue,,4\nno,b,green,?,1\n", {1, 0}, 1);
  fixture.check_prediction("colour,size\nblue,4\n", Json::array({1}), nullptr);
  fixture.check_prediction("size,colour,ripe\n1,red,YES\n1,blue,YES\n", {1, 0}, 1);
  fixture.check_prediction("truth,size,colour\nno,1,red\nno,1,blue\n", {1, 0}, 1,
                           {"--label", "truth"});
  fixture.check_prediction("size,colour,ripe\n1,red,a\n1,blue,b\n", {1, 0}, 0, {"--positive", "a"});
  fixture.check_prediction("size,colour,ripe\n1,red,?\n1,blue,?\n", {1, 0}, nullptr,
                           {"--no-label"});
  const Json answer = fixture.run_predict("size,colour,ripe\n1,red,yes\n1,blue,yes\n").parse_json();
  CHECK(answer["classes"] == Json::array({"yes", "no"}));
  CHECK(answer["wrong_rows"] == Json::array({2}));
}

TEST_CASE("predict rejects a table that does not match the model") {
  const FittedModelFixture fixture(fruit_table);
  fixture.check_error("colour,ripe\nred,yes\n", "input_mismatch", "\"size\"");
  fixture.check_error("size,colour\n1,pink\n", "input_mismatch", "\"pink\"");
  fixture.check_error("size,colour\nbig,red\n", "input_mismatch", "\"size\"");
  fixture.check_error("size,colour,size\n1,red,2\n", "ambiguous_input", "\"size\"");
  fixture.check_error("size,colour,ripe\n1,red,1\n", "input_mismatch", "\"1\"");
}

TEST_CASE("the text of predict starts with the error count and lists only errors of a long table") {
  const FittedModelFixture fixture("x,y\n0,0\n2,1\n");
  std::string table = "x,y\n";
  for (int row = 1; row <= 500; ++row) table += row == 321 ? "0,1\n" : "2,1\n";
  const std::string text =
      run_percert({"predict", fixture.model_path, fixture.directory.write_file("long.csv", table)})
          .standard_output;
  CHECK(text.starts_with("1 error in 500 rows"));
  CHECK(contains_text(text, "\n  321 "));
  CHECK(contains_text(text, "499 more rows"));
  CHECK(std::ranges::count(text, '\n') < 10);
}

TEST_CASE("predict uses the recorded choice of classes") {
  const std::string table = "x,y\n1,1\n2,2\n3,3\n";
  FittedModelFixture(table, {"--positive", ">1"})
      .check_prediction("x,y\n0,-5\n9,7\n9,0\n", {0, 1, 1}, 1);
  FittedModelFixture(table, {"--positive", "2,3"}).check_prediction("x,y\n0,8\n9,3\n", {0, 1}, 0);
  const FittedModelFixture two_class_fixture(table, {"--classes", "3,1"});
  two_class_fixture.check_prediction("x,y\n1,2\n1,1\n3,1\n", {1, 0}, 1);
  CHECK(two_class_fixture.run_predict("x,y\n1,2\n1,1\n").parse_json()["row_numbers"] ==
        Json::array({2}));
}

TEST_CASE("predict reads multiple results from an answer or a certificate") {
  const FittedModelFixture fixture("a,b,y\n0,0,p\n1,0,q\n0,1,r\n");
  const Json expected_outputs = {{0, 0, 1}, {1, 0, 0}};
  fixture.check_prediction("y,b,a\nr,1,0\nr,0,0\n", expected_outputs, 1);
  run_percert(
      {"separable", fixture.directory.get_path("old.txt"), "--certificate", fixture.model_path});
  fixture.check_prediction("y,b,a\nr,1,0\nr,0,0\n", expected_outputs, 1);
}

TEST_CASE("predict matches unnamed columns by position") {
  const FittedModelFixture label_first_fixture("a,1,5\nb,5,1\nb,6,2\na,2,6\n", {"--label", "1"});
  label_first_fixture.check_prediction("a,5,1\na,1,5\n", {1, 0}, 1);
  label_first_fixture.check_prediction("5,1\n1,5\n", {1, 0}, nullptr);
  FittedModelFixture("+1 1:1\n-1 2:1\n-1 3:1\n").check_prediction("-1 1:1\n-1 2:1\n", {1, 0}, 1);
  FittedModelFixture("+1 0:1\n-1 1:1\n+1 2:1\n").check_prediction("-1 1:1\n+1 2:1\n", {0, 1}, 0);
  FittedModelFixture("+1 1:1\n-1 2:1\n").check_error("-1 0:1\n", "input_mismatch", "--index-base");
}

TEST_CASE("predict accepts a single unit, an argmax network and a Boolean function") {
  const FittedModelFixture fixture(fruit_table);
  fixture.directory.write_file("model.json", R"({"weights": [0.1, 0.2], "threshold": 0.3})");
  fixture.check_prediction("a,b\n1,1\n2,1\n", {0, 1}, nullptr);
  fixture.check_prediction("a,b,y\n1,1,1\n2,1,1\n", {0, 1}, 1);
  CHECK(run_percert({"predict", fixture.model_path, "expr:a&b", "--json"}).parse_json()["errors"] ==
        1);
  fixture.directory.write_file("model.json",
                               R"({"format": "percert-network", "version": 1, "inputs": 1,
    "activation": "argmax", "layers": [[{"weights": [1], "threshold": 0},
                                        {"weights": [2], "threshold": 1}]]})");
  fixture.check_prediction("a\n0\n1\n2\n", {{1, 0}, {1, 0}, {0, 1}}, nullptr);
}

TEST_CASE("an invalid model is rejected with the error location") {
  const std::string network_prefix = R"({"format": "percert-network", "version": 1, "inputs": 2, )";
  const std::string unit_json = R"({"weights": [1, 1], "threshold": 0})";
  const std::vector<std::array<std::string, 3>> cases{
      {network_prefix + R"("layers": [[)" + unit_json + "], [" + unit_json + "]]}", "invalid_value",
       "layer 2, unit 1"},
      {network_prefix + R"("layers": [[{"weights": [1, "x"], "threshold": 0}]]})", "syntax_error",
       "unit 1, weight 2"},
      {network_prefix + R"("layers": [[{"weights": [1, 2]}]]})", "missing_value", "\"threshold\""},
      {network_prefix + R"("layers": []})", "invalid_value", "model.json"},
      {network_prefix + R"("activation": "relu", "layers": [[)" + unit_json + "]]}",
       "invalid_value", "\"relu\""},
      {network_prefix + R"("feature_names": ["a"], "layers": [[)" + unit_json + "]]}",
       "invalid_value", "feature_names"},
      {R"({"format": "percert-network", "version": 2})", "unsupported", "version"},
      {R"({"weights": [1], "weights": [2], "threshold": 0})", "syntax_error", "weights"},
      {R"({"weights": [1e99999], "threshold": 0})", "limit_exceeded", "weight 1"},
      {R"({"verdict": "not-separable"})", "missing_value", "not-separable"},
      {"{\n\"weights\": [1,, 2]}", "syntax_error", "line 2"},
      {std::string(100000, '['), "limit_exceeded", "model.json"},
      {"7", "missing_value", "weights"}};
  const FittedModelFixture fixture(fruit_table);
  for (const auto& [model_json, error_code, location] : cases) {
    fixture.directory.write_file("model.json", model_json);
    fixture.check_error("a,b\n1,0\n", error_code, location);
  }
}
