#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/files.hpp"
#include "test_support/rejected_command.hpp"

using namespace percert::testing;
using nlohmann::json;

namespace {

/// Writes a network with two inputs and returns its path.
std::string write_network_file(const TemporaryDirectory& temp_directory,
                               const std::string& layers_json) {
  return temp_directory.write_file(
      "network.json",
      R"({"format": "percert-network", "version": 1, "inputs": 2, "layers": )" + layers_json + "}");
}

const std::string or_and_layer =
    R"([{"weights": [1, 1], "threshold": 0}, {"weights": [1, 1], "threshold": 1}])";

}  // namespace

TEST_CASE("the output layer learns XOR on frozen OR and AND units") {
  const TemporaryDirectory temp_directory;
  const std::string output_layer = GENERATE("", R"(, [{"weights": [5, 5], "threshold": 5}])");
  const std::string network_path =
      write_network_file(temp_directory, "[" + or_and_layer + output_layer + "]");
  const std::string input_path = get_case_path("xor.csv");
  const std::string saved_path = temp_directory.get_path("saved.json");
  const json answer =
      run_and_verify({"train", input_path, "--frozen", network_path, "--replay", "-o", saved_path});
  CHECK(answer["outcome"] == "converged");
  CHECK(answer["feature_names"] == json::array({"hidden1", "hidden2"}));
  CHECK(run_percert({"predict", saved_path, input_path, "--json"}).parse_json()["errors"] == 0);
  for (const std::string& initial_path :
       {saved_path, temp_directory.write_file("answer.json", answer.dump())}) {
    CHECK(run_and_verify({"train", input_path, "--frozen", saved_path, "--init",
                          initial_path})["updates"] == 0);
  }
}

TEST_CASE("a certificate with frozen layers is valid only for those layers and that input") {
  const TemporaryDirectory temp_directory;
  const std::string network_path =
      write_network_file(temp_directory, R"([[{"weights": [1, 1], "threshold": 0}]])");
  const std::string certificate_path = temp_directory.get_path("proof.json");
  const std::string input_path = get_case_path("and.csv");
  const ProcessResult run = run_percert(
      {"train", input_path, "--frozen", network_path, "--certificate", certificate_path, "--json"});
  CHECK(run.parse_json()["outcome"] == "cycled");
  CHECK(run.parse_json()["input"]["fixed_layers"].size() == 1);
  CHECK(contains_text(run_percert({"verify", certificate_path, input_path}).standard_output,
                      "layers"));
  CHECK(run_percert({"verify", certificate_path, get_case_path("xor.csv")}).exit_code == 1);
  CHECK(run_percert({"verify", certificate_path, get_case_path("slow_line.csv")}).exit_code != 0);
}

TEST_CASE("training all layers stalls on inactive hidden units, without a separability claim") {
  const TemporaryDirectory temp_directory;
  const std::string network_path = write_network_file(
      temp_directory,
      R"([[{"weights": [0, 0], "threshold": 1}], [{"weights": [1], "threshold": 0}]])");
  const std::string input_path = get_case_path("and.csv");
  const ProcessResult run =
      run_percert({"train", input_path, GENERATE("--init", "--frozen"), network_path,
                   "--all-layers", "--fixed-threshold", "0", "--json"});
  const json answer = run.parse_json();
  CHECK(run.exit_code == 0);
  CHECK(answer["outcome"] == "cycled");
  CHECK(answer["stalled"] == true);
  CHECK(answer["evidence"] == "computation");
  CHECK_FALSE((answer.contains("conflict") || answer.contains("forecast")));
  const std::string model_path = temp_directory.write_file("answer.json", run.standard_output);
  CHECK(run_percert({"predict", model_path, input_path, "--json"}).parse_json()["errors"] == 1);
}

TEST_CASE("train rejects networks that do not match the input") {
  const TemporaryDirectory temp_directory;
  const std::string network_path = write_network_file(temp_directory, "[" + or_and_layer + "]");
  check_rejected_cases({"train", get_case_path("slow_line.csv")},
                       {{{"--frozen", network_path}, "input_mismatch", "2 inputs"}});
  check_rejected_cases(
      {"train", get_case_path("and.csv"), "--all-layers"},
      {{{}, "invalid_option", "--init"}, {{"--init", network_path}, "unsupported", "one output"}});
}
