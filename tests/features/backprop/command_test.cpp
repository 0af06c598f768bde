#include <algorithm>

#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/files.hpp"
#include "test_support/rejected_command.hpp"

using namespace percert::testing;

TEST_CASE("backprop's defaults fit raw data, and predict agrees on the saved network") {
  const TemporaryDirectory temp_directory;
  const std::string table_path = get_example_path(GENERATE("iris.csv", "wdbc.csv"));
  const std::string network_path = temp_directory.get_path("network.json");
  const std::string trace_path = temp_directory.get_path("trace.csv");
  const ProcessResult run = run_percert({"backprop", table_path, "--json", "--max-epochs", "150",
                                         "-o", network_path, "--trace", trace_path});
  const nlohmann::json answer = run.parse_json();
  CHECK(run.exit_code == 3);
  CHECK(answer["stopped"] == "max-epochs");
  CHECK(answer["errors"] <= 6);
  for (const std::string& model_path :
       {network_path, temp_directory.write_file("answer.json", run.standard_output)}) {
    const nlohmann::json prediction =
        run_percert({"predict", model_path, table_path, "--json"}).parse_json();
    CHECK(prediction["errors"] == answer["errors"]);
    CHECK(prediction["wrong_rows"] == answer["wrong_rows"]);
  }
  const std::string trace_text = read_file(trace_path);
  CHECK(trace_text.starts_with("epoch,error\n0,"));
  CHECK(std::ranges::count(trace_text, '\n') == 152);
  CHECK(std::stod(trace_text.substr(trace_text.rfind(',') + 1)) == answer["error"]);

  const nlohmann::json resumed_answer =
      run_percert({"backprop", table_path, "--json", "--init", network_path, "--max-epochs", "1"})
          .parse_json();
  CHECK(std::abs(resumed_answer["start_error"].get<double>() - answer["error"].get<double>()) <
        1e-9);
}

TEST_CASE("backprop's defaults classify every row of Iris") {
  const ProcessResult run = run_percert({"backprop", get_example_path("iris.csv"), "--json"});
  CHECK(run.exit_code == 0);
  CHECK(run.parse_json()["outcome"] == "converged");
  CHECK(run.parse_json()["errors"] == 0);
  CHECK(run.parse_json()["escape"]["kept"] == true);
}

TEST_CASE("backprop and predict produce the same hardened network, which exact commands accept") {
  const TemporaryDirectory temp_directory;
  const std::string sigmoid_path = temp_directory.get_path("soft.json");
  const std::string hardened_path = temp_directory.get_path("hard.json");
  const std::string predict_hardened_path = temp_directory.get_path("later.json");
  REQUIRE(run_percert({"backprop", "expr:a^b^c", "-o", sigmoid_path}).exit_code == 0);
  const ProcessResult run =
      run_percert({"backprop", "expr:a^b^c", "--harden", "-o", hardened_path, "--json"});
  REQUIRE(run.exit_code == 0);
  CHECK(run.parse_json()["errors"] == 0);
  CHECK(run.parse_json()["changed_rows"] == nlohmann::json::array());
  CHECK(
      run_percert({"predict", sigmoid_path, "expr:a^b^c", "--harden", "-o", predict_hardened_path})
          .exit_code == 0);
  CHECK(read_file(predict_hardened_path) == read_file(hardened_path));
  CHECK(
      run_percert({"equivalent", hardened_path, "expr:a^b^c", "--json"}).parse_json()["verdict"] ==
      "equivalent");

  for (const Arguments& arguments :
       std::vector<Arguments>{{"equivalent", sigmoid_path, hardened_path},
                              {"equivalent", sigmoid_path, hardened_path, "--on", "expr:a^b^c"},
                              {"two-layer", sigmoid_path},
                              {"train", "expr:a^b^c", "--frozen", sigmoid_path},
                              {"train", "expr:a^b^c", "--all-layers", "--init", sigmoid_path}}) {
    const ProcessResult rejected_run = run_percert(arguments);
    CAPTURE(arguments, rejected_run.standard_error);
    CHECK(rejected_run.exit_code == 2);
    CHECK(contains_text(rejected_run.standard_error, "--harden"));
  }
}

TEST_CASE("predict exits with 3 and reports the row that interval arithmetic cannot decide") {
  const TemporaryDirectory temp_directory;
  const std::string model_path = temp_directory.write_file("model.json", R"({
    "format": "percert-network", "version": 1, "inputs": 2, "activation": "sigmoid", "layers": [
      [{"weights": [1, 0], "threshold": 0}, {"weights": [0, 1], "threshold": 0}],
      [{"weights": [1, -1], "threshold": 0}]]})");
  const std::string table_path = temp_directory.write_file("rows.csv", "2,1,1\n3,3,0\n1,2,0\n");
  const ProcessResult process_result = run_percert({"predict", model_path, table_path, "--json"});
  CHECK(process_result.exit_code == 3);
  CHECK(process_result.parse_json()["outputs"] == nlohmann::json{1, nullptr, 0});
  CHECK(process_result.parse_json()["unsettled_rows"] == nlohmann::json{2});
  CHECK(process_result.parse_json()["errors"].is_null());
  CHECK(contains_text(run_percert({"predict", model_path, table_path}).standard_output, "row 2"));
}

TEST_CASE("backprop rejects invalid options before it writes a file") {
  const TemporaryDirectory temp_directory;
  const std::string existing_path = temp_directory.write_file("old.json", "kept");
  check_rejected_cases(
      {"backprop", "hex:e8", "-o", existing_path},
      {{{"--hidden", "4,,2"}, "invalid_option", "--hidden"},
       {{"--hidden", "4,0"}, "invalid_option", "--hidden"},
       {{"--hidden", "99999999999"}, "limit_exceeded", "weights"},
       {{"--rate", "0"}, "invalid_option", "--rate"},
       {{"--rate", "1e400"}, "invalid_option", "--rate"},
       {{"--momentum", "1"}, "invalid_option", "--momentum"},
       {{"--batch-size", "0"}, "invalid_option", "--batch-size"},
       {{"--target-error", "-1"}, "invalid_option", "--target-error"},
       {{"--certificate", temp_directory.get_path("proof.json")}, "invalid_option", "--harden"},
       {{"--trace", existing_path}, "file_conflict", "--trace"}});
  CHECK(read_file(existing_path) == "kept");
}

TEST_CASE("the parity example trains, hardens and verifies a network") {
  const TemporaryDirectory temp_directory;
  const ProcessResult process_result =
      run_shell(R"(cd "$1" && bash "$2")",
                {temp_directory.get_path(""), PERCERT_SOURCE_DIR "/examples/parity.sh"});
  INFO(process_result.standard_output << process_result.standard_error);
  REQUIRE(process_result.exit_code == 0);
  CHECK(contains_text(process_result.standard_output, "Equivalent"));
  const auto integer_network =
      nlohmann::json::parse(read_file(temp_directory.get_path("integer.json")));
  CHECK(integer_network["layers"][0].size() == 8);
  CHECK_FALSE(contains_text(integer_network["layers"].dump(), "/"));
}
