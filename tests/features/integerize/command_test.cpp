#include <algorithm>

#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;
using Json = nlohmann::json;

namespace {

constexpr const char* nice_treaty_game = "game:[255;29^4,27^2,14,13,12^5,10^3,7^5,4^5,3]";
constexpr const char* integer_methods[] = {"proof", "compact", "minimal"};

Json run_certified_integerize(const std::string& input, Arguments options = {}) {
  options.insert(options.begin(), {"integerize", input});
  return run_and_verify(options);
}

/// Requires the error `error_code`, with a message that names `expected_text`: a location, value or
/// option.
void require_integerize_error(Arguments arguments, const std::string& error_code,
                              const std::string& expected_text) {
  arguments.insert(arguments.begin(), "integerize");
  const ProcessResult process = run_percert(arguments);
  INFO(process.standard_output << process.standard_error);
  CHECK(process.exit_code == 2);
  CHECK(get_error_code(process.standard_error) == error_code);
  CHECK(contains_text(process.standard_error, expected_text));
}

Json predict_outputs(const std::string& model_path, const std::string& table_path) {
  const ProcessResult process = run_percert({"predict", model_path, table_path, "--json"});
  INFO(process.standard_error);
  REQUIRE(process.exit_code == 0);
  return process.parse_json()["outputs"];
}

constexpr const char* iris_machine = R"({"format": "percert-network", "version": 1, "inputs": 4,
  "activation": "argmax", "layers": [[
    {"weights": [-0.4236, 0.9674, -2.5171, -1.0794], "threshold": -9.8496},
    {"weights": [0.5345, -0.3216, -0.2064, -0.9443], "threshold": -2.2372},
    {"weights": [-0.1109, -0.6458, 2.7235, 2.0237], "threshold": 12.0868}]]})";

constexpr const char* iris_network = R"({"format": "percert-network", "version": 1, "inputs": 4,
  "layers": [[{"weights": [0.11, -0.37, 1.913, 0.71], "threshold": 4.4},
              {"weights": [-0.31, -0.59, 1.77, 2.31], "threshold": 8.93}],
             [{"weights": [0.83, -1.27], "threshold": 0.4},
              {"weights": [-0.9, -0.2], "threshold": -0.35},
              {"weights": [0.01, 0.77], "threshold": 0.5}]]})";

/// Compiles the exported C header and returns its outputs on `table_path`, scaled by `scale` and
/// rounded.
Json run_exported_c(const TemporaryDirectory& directory, const std::string& model_path,
                    const std::string& table_path, const std::string& scale) {
  directory.write_file("main.c", R"(#include <stdio.h>
#include "model.h"
int main(void) {
  percert_model_input x[PERCERT_MODEL_INPUTS];
  uint8_t y[PERCERT_MODEL_OUTPUTS];
  for (const char *mark = "[";; mark = ",") {
    for (int j = 0; j < PERCERT_MODEL_INPUTS; ++j) {
      double value;
      if (scanf("%lf,", &value) != 1) goto corners;
      x[j] = (percert_model_input)(value * SCALE + (value < 0 ? -0.500001 : 0.500001));
    }
    if (scanf("%*[^\n]") != 0) return 1;
    percert_model_evaluate(x, y);
    printf("%s%s", mark, PERCERT_MODEL_OUTPUTS > 1 ? "[" : "");
    for (int k = 0; k < PERCERT_MODEL_OUTPUTS; ++k) printf("%s%d", k ? "," : "", y[k]);
    printf("%s", PERCERT_MODEL_OUTPUTS > 1 ? "]" : "");
  }
corners:
  for (unsigned corner = 0; corner < 256; ++corner) {
    for (int j = 0; j < PERCERT_MODEL_INPUTS; ++j)
      x[j] = corner >> j % 8 & 1 ? PERCERT_MODEL_INPUT_MAX : PERCERT_MODEL_INPUT_MIN;
    percert_model_evaluate(x, y);
  }
  return puts("]") < 0;
}
)");
  const ProcessResult process = run_shell(R"(cd "$1" && percert export "$2" --to c >model.h &&
    cc -std=c99 -Wall -Wextra -pedantic -Werror -fsanitize=undefined -fno-sanitize-recover=all \
      -DSCALE="$4" main.c -o main && tail -n +2 "$3" | ./main)",
                                          {directory.get_path(""), model_path, table_path, scale});
  INFO(process.standard_error);
  REQUIRE(process.exit_code == 0);
  return process.parse_json();
}

}  // namespace

TEST_CASE("integerize finds and proves known minimal weight sums") {
  const TemporaryDirectory directory;
  const std::pair<std::string, const char*> cases[] = {
      {"game:[39;7^5,1^10]", "45"},
      {"game:[12;4,4,4,2,2,1]", "8"},
      {"game:[65;30,28,22,15,7,6]", "25"},
      {"game:[62;10^4,8,5^4,4^2,3^3,2]", "87"},
      {"game:[56;23,15,13,11,9,8,3,2,2]", "86"},
      {"game:[14;8,7,7,5,5,5,3,3]", "36"},
      {"game:[0.8;0.7,0.1,0.2]", "4"},
      {"expr:a|(b&(c|(d&(e|(f&(g|h))))))", "54"},
      {directory.write_file("u.json",
                            R"({"weights": [1, 0.334, 0.334, 0.334], "threshold": 0.999})"),
       "6"},
      {"game:[0;1,2]", "0"},
      {"game:[4;1,2]", "0"},
  };
  for (const auto& [input, expected_objective] : cases) {
    INFO(input);
    const Json result = run_certified_integerize(input, {"--method", "minimal"});
    CHECK(result["objective"] == expected_objective);
    CHECK(result["optimal"] == true);
    CHECK(result["evidence"] == "certificate");
  }
}

TEST_CASE("integerize reports dummies and unequal weights within a type") {
  const Json council_result = run_certified_integerize("game:[12;4,4,4,2,2,1]");
  CHECK(council_result["quota"] == "6");
  CHECK(council_result["dummies"] == Json{6});
  CHECK(contains_text(run_percert({"integerize", "game:[12;4,4,4,2,2,1]"}).standard_output,
                      "[6; 2,2,2,1,1,0]"));

  const std::string game = "game:[14;8,7,7,5,5,5,3,3]";
  CHECK(run_certified_integerize(game)["types_preserved"] == false);
  CHECK(contains_text(run_percert({"integerize", game}).standard_error, "--preserve-types"));
  for (const char* const method : integer_methods) {
    CHECK(run_certified_integerize(
              game, {"--preserve-types", "--method", method})["types_preserved"] == true);
  }
  CHECK(run_certified_integerize(game, {"--preserve-types"})["objective"] == "43");
}

TEST_CASE("integerize handles large weighted and compound games") {
  const Json single_game_result = run_certified_integerize(nice_treaty_game);
  CHECK(single_game_result["objective"] == "345");
  CHECK(single_game_result["optimal"] == true);
  CHECK(run_certified_integerize(std::string(nice_treaty_game) + "&[14;1^27]")["conflict"].size() ==
        4);
  CHECK(run_certified_integerize("game:[5;1^5,0^15]&[12;1^20]")["objective"] == "60");
  CHECK(run_certified_integerize("game:[5;1^5,0^15]|[5;1^20]")["objective"] == "20");
  require_integerize_error({"game:[5;1^33]&[5;1^33]"}, "limit_exceeded", "33");
  require_integerize_error({"game:[5;1^63]"}, "limit_exceeded", "63");
  require_integerize_error({"game:[5;100000,1^32]"}, "limit_exceeded", "100,000");
}

TEST_CASE("Compact weights do not inherit the bad scaling of a game") {
  CHECK(run_certified_integerize("game:[1e-30;1e30,1,1e-30]",
                                 {"--method", "compact"})["objective"] == "3");
}

TEST_CASE("integerize returns a trade if no weights exist") {
  const Json trade = run_certified_integerize("expr:a&b|c&d")["trade"];
  CHECK(trade["winning"] == Json::parse(R"([{"voters": [1, 2], "times": "1"},
                                            {"voters": [3, 4], "times": "1"}])"));
  CHECK(trade["losing"].size() == 2);
  CHECK(run_certified_integerize(get_case_path("xor.csv"))["verdict"] == "not-separable");
}

TEST_CASE("integerize finds weights of a width or proves that there are none") {
  const std::string alternating_chain = "expr:a|(b&(c|(d&(e|(f&(g|h))))))";
  CHECK(run_certified_integerize(alternating_chain, {"--bits", "6"})["verdict"] == "found");
  const Json infeasible_result = run_certified_integerize(alternating_chain, {"--bits", "5"});
  CHECK(infeasible_result["verdict"] == "too-few-bits");
  CHECK(!infeasible_result.contains("weights"));
  CHECK(run_certified_integerize(get_case_path("timestamps.csv"), {"--bits", "1"})["verdict"] ==
        "too-few-bits");
  CHECK(run_certified_integerize(alternating_chain, {"--minimize", "max"})["objective"] == "21");
}

TEST_CASE("integerize shows the steps of the proof, with ties and empty classes") {
  const TemporaryDirectory directory;
  const auto get_proof_steps = [&](const char* unit_json) {
    return run_certified_integerize(directory.write_file("u.json", unit_json),
                                    {"--method", "proof"})["steps"];
  };
  const Json tie_steps = get_proof_steps(R"({"weights": [1, 1], "threshold": 1})");
  CHECK(tie_steps["S0"] == "1");
  CHECK(tie_steps["S1"] == "2");
  CHECK(tie_steps["threshold"] == "3/2");
  CHECK(tie_steps["tolerance"] == "1/2");
  CHECK(tie_steps["delta"] == "1/6");
  CHECK(tie_steps["multiplier"] == "2");
  CHECK(get_proof_steps(R"({"weights": [1, 1], "threshold": 2})")["S1"].is_null());
  CHECK(get_proof_steps(R"({"weights": ["0x1.8p-1", "1/3"], "threshold": -1})")["S0"].is_null());
}

TEST_CASE("integerize decides algebraic ties and leaves transcendental ties undecided") {
  const TemporaryDirectory directory;
  const auto write_unit = [&](const std::string& weights, const std::string& threshold) {
    return directory.write_file(
        "u.json", R"({"weights": [)" + weights + R"(], "threshold": ")" + threshold + "\"}");
  };
  for (const char* const method : integer_methods) {
    const std::string saved_path = directory.get_path("saved.json");
    run_certified_integerize(write_unit(R"x("sqrt(2)", "sqrt(3)", "pi")x", "sqrt(5+2*sqrt(6))"),
                             {"--method", method, "-o", saved_path});
    CHECK(
        run_percert({"equivalent", saved_path, "expr:c&(a|b)", "--json"}).parse_json()["verdict"] ==
        "equivalent");
  }
  const ProcessResult process =
      run_percert({"integerize", write_unit(R"x("1", "(pi+1)*(pi-1)")x", "pi*pi"), "--json"});
  CHECK(process.exit_code == 3);
  CHECK(process.parse_json()["row"] == 4);
  const std::string certificate_path = directory.get_path("proof.json");
  run_percert({"integerize", "game:[2;1,1]", "--certificate", certificate_path});
  CHECK(run_percert({"verify", certificate_path, directory.get_path("u.json")}).exit_code == 2);
  require_integerize_error({write_unit(R"x("sqrt(1-pi)")x", "0")}, "invalid_value", "weight 1");
  CHECK(contains_text(
      run_percert({"predict", write_unit(R"("pi")", "0"), "hex:2", "--inputs", "1"}).standard_error,
      "integerize"));
}

TEST_CASE("integerize preserves the outputs of a linear machine and a network, also in C") {
  const TemporaryDirectory directory;
  const std::string saved_path = directory.get_path("saved.json");
  for (const char* const text : {iris_machine, iris_network}) {
    const std::string model_path = directory.write_file("model.json", text);
    const Json expected_outputs = predict_outputs(model_path, get_example_path("iris.csv"));
    for (const char* const method : {"proof", "compact"}) {
      const Json result = run_certified_integerize(
          model_path, {"--on", get_example_path("iris.csv"), "--method", method, "-o", saved_path});
      CHECK(predict_outputs(saved_path, get_example_path("iris.csv")) == expected_outputs);
      CHECK(predict_outputs(directory.write_file("answer.json", result.dump()),
                            get_example_path("iris.csv")) == expected_outputs);
    }
    CHECK(run_exported_c(directory, saved_path, get_example_path("iris.csv"), "10") ==
          expected_outputs);
    run_certified_integerize(model_path, {"-o", saved_path});
    CHECK(run_percert({"equivalent", saved_path, model_path, "--json"}).parse_json()["verdict"] ==
          "equivalent");
  }
}

TEST_CASE("integerize checks the decisions on rounded inputs") {
  const TemporaryDirectory directory;
  const std::string table_path = get_example_path("wdbc.csv");
  const std::string saved_path = directory.get_path("saved.json");
  const Json result =
      run_certified_integerize(table_path, {"--input-scale", "100000", "-o", saved_path});
  CHECK(result["input_range"] == Json{"0", "425400000"});
  CHECK(run_exported_c(directory, saved_path, table_path, "100000") ==
        predict_outputs(saved_path, table_path));
  CHECK(run_percert({"predict", saved_path, table_path, "--json"}).parse_json()["errors"] == 0);

  const std::string close_rows_path = directory.write_file("close.csv", "x,y\n1.2,0\n1.4,1\n");
  CHECK(run_certified_integerize(close_rows_path)["input_scale"] == "10");
  CHECK(run_certified_integerize(close_rows_path, {"--input-scale", "1"})["verdict"] ==
        "not-separable");
  require_integerize_error({close_rows_path, "--input-range", "0,13"}, "invalid_value", "row 2");
}

TEST_CASE("with an input scale the threshold is an integer in the device's units") {
  const TemporaryDirectory directory;
  const std::string table_path = directory.write_file("small.csv", "x,y\n0.001,0\n0.002,1\n");
  const std::string saved_path = directory.get_path("saved.json");
  const std::string certificate_path = directory.get_path("proof.json");
  CHECK(contains_text(run_percert({"integerize", table_path, "--bits", "8"}).standard_error,
                      "--input-scale"));
  const Json result =
      run_certified_integerize(table_path, {"--bits", "2", "--input-scale", "1000"});
  CHECK(result["weights"] == Json{"1"});
  CHECK(result["threshold"] == "1");
  CHECK(result["threshold_scale"] == "1000");
  run_percert({"integerize", table_path, "--input-scale", "1000", "-o", saved_path, "--certificate",
               certificate_path});
  for (const std::string& model_path :
       {saved_path, certificate_path, directory.write_file("answer.json", result.dump())}) {
    CHECK(predict_outputs(model_path, table_path) == Json{0, 1});
  }
  CHECK(run_exported_c(directory, certificate_path, table_path, "1000") == Json{0, 1});

  for (const char* const text : {iris_machine, iris_network}) {
    const std::string model_path = directory.write_file("model.json", text);
    const Json expected_outputs = predict_outputs(model_path, get_example_path("iris.csv"));
    for (const char* const method : {"proof", "compact"}) {
      run_certified_integerize(model_path, {"--on", get_example_path("iris.csv"), "--input-scale",
                                            "25.5", "--method", method, "-o", saved_path});
      CHECK(predict_outputs(saved_path, get_example_path("iris.csv")) == expected_outputs);
    }
    CHECK(run_exported_c(directory, saved_path, get_example_path("iris.csv"), "25.5") ==
          expected_outputs);
  }
}

TEST_CASE("integerize accepts the linear machine that separable finds") {
  const TemporaryDirectory directory;
  const std::string table_path =
      directory.write_file("three.csv", "a,b,y\n0.1,0,p\n0.2,0.1,p\n1.5,0,q\n1.4,0.3,q\n0,1.7,r\n");
  const std::string machine_path = directory.write_file(
      "joint.json",
      run_percert({"separable", table_path, "--multiclass", "joint", "--json"}).standard_output);
  const std::string saved_path = directory.get_path("saved.json");
  run_certified_integerize(machine_path, {"--on", table_path, "-o", saved_path});
  CHECK(predict_outputs(saved_path, table_path) == predict_outputs(machine_path, table_path));
  const ProcessResult one_bit_process =
      run_percert({"integerize", machine_path, "--on", table_path, "--bits", "1"});
  CHECK(one_bit_process.exit_code == 3);
  CHECK(contains_text(one_bit_process.standard_output, "Undecided"));
}

TEST_CASE("verify checks integer weights against the model and the table") {
  const TemporaryDirectory directory;
  const std::string certificate_path = directory.get_path("proof.json");
  const std::string model_path =
      directory.write_file("a.json", R"({"weights": [0, 0, 1, 0], "threshold": 2.5})");
  const std::string other_model_path =
      directory.write_file("b.json", R"({"weights": [0, 0, 1, 0], "threshold": 4})");
  REQUIRE(run_percert({"integerize", model_path, "--on", get_example_path("iris.csv"),
                       "--certificate", certificate_path})
              .exit_code == 0);
  CHECK(run_percert({"verify", certificate_path, get_example_path("iris.csv")}).exit_code == 0);
  CHECK(run_percert({"verify", certificate_path, other_model_path}).exit_code == 1);
  REQUIRE(
      run_percert({"integerize", "game:[11;1^20]", "--certificate", certificate_path}).exit_code ==
      0);
  CHECK(run_percert({"verify", certificate_path, "game:[12;1^20]"}).exit_code == 1);
  CHECK(run_percert({"verify", certificate_path, get_example_path("iris.csv")}).exit_code == 1);
}

TEST_CASE("integerize rejects options that would have no effect") {
  const TemporaryDirectory directory;
  const std::string game = "game:[3;2,1,1]";
  require_integerize_error({game, "--method", "compact", "--minimize", "max"}, "invalid_option",
                           "--minimize");
  require_integerize_error({game, "--method", "minimal", "--bits", "4"}, "invalid_option",
                           "--bits");
  require_integerize_error({game, "--input-scale", "2"}, "invalid_option", "--input-scale");
  require_integerize_error({get_case_path("and.csv"), "--preserve-types"}, "invalid_option",
                           "--preserve-types");
  require_integerize_error(
      {directory.write_file("m.json",
                            R"({"weights": [1], "threshold": 0, "binary_inputs": false})")},
      "unsupported", "--on");
}

TEST_CASE("The text report of a large network is short and starts with the verdict") {
  const TemporaryDirectory directory;
  const Json hidden_layer(300, Json{{"weights", {0.3, -0.7, 1.1, 0.2}}, {"threshold", 2}});
  const Json output_unit{{"weights", std::vector<double>(300, 0.1)}, {"threshold", 1}};
  const Json network{{"format", "percert-network"},
                     {"version", 1},
                     {"inputs", 4},
                     {"layers", Json::array({hidden_layer, Json::array({output_unit})})}};
  const std::string text =
      run_percert({"integerize", directory.write_file("network.json", network.dump()), "--on",
                   get_example_path("iris.csv")})
          .standard_output;
  CHECK(text.starts_with("Found"));
  CHECK(std::ranges::count(text, '\n') < 60);
  CHECK(contains_text(text, "281"));
}
