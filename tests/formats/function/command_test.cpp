#include "test_support/command.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;

namespace {

std::vector<int> compute_orders(const std::string& input) {
  const nlohmann::json answer = run_and_verify({"order", input});
  std::vector<int> orders;
  for (const auto& result : answer.value("results", nlohmann::json::array({answer}))) {
    orders.push_back(result["order"]);
  }
  return orders;
}

}  // namespace

TEST_CASE("separable accepts functions and games") {
  CHECK(run_and_verify({"separable", "game:[39;7^5,1^10]"})["rows"] == 32768);
  CHECK(run_and_verify({"separable", "hex:e8", "--max-margin"})["margin_squared"] == "1/12");
  CHECK(run_and_verify({"separable", "hex:2", "--inputs", "1"})["features"] == 1);
  CHECK(run_and_verify({"separable", "hex:e8,96", "--output-index", "1"})["verdict"] ==
        "separable");
  CHECK(run_and_verify({"separable", "hex:e8,96"})["results"][1]["method"] == "unateness");
  for (const std::string backend : {"native", "z3"}) {
    CHECK(run_and_verify({"separable", "family:gabelman", "--backend", backend})["verdict"] ==
          "not-separable");
    CHECK(run_and_verify({"separable", "family:parity:24", "--backend", backend})["conflict"]
              .size() == 4);
  }
  CHECK(run_and_verify({"separable", "expr:a&b|!a&c"})["method"] == "unateness");
}

TEST_CASE("outputs with different don't-cares share one certificate") {
  const TemporaryDirectory directory;
  const std::string path = directory.write_file("f.pla", ".i 2\n.o 2\n10 11\n01 11\n11 -0\n");
  const nlohmann::json results = run_and_verify({"separable", path})["results"];
  CHECK(results[0]["verdict"] == "separable");
  CHECK(results[0]["rows"] == 3);
  CHECK(results[1]["verdict"] == "not-separable");
  CHECK(compute_orders(path) == std::vector{1, 2});
}

TEST_CASE("verify binds a certificate to one function") {
  const TemporaryDirectory directory;
  const std::string certificate_path = directory.get_path("proof.json");
  const auto get_verify_exit_code = [&](const std::string& command,
                                        const std::string& original_input,
                                        const std::string& input) {
    REQUIRE(run_percert({command, original_input, "--certificate", certificate_path}).exit_code ==
            0);
    return run_percert({"verify", certificate_path, input}).exit_code;
  };
  CHECK(get_verify_exit_code("separable", "hex:e8", "family:majority:3") == 0);
  CHECK(get_verify_exit_code("separable", "hex:e8", "hex:ea") == 1);
  CHECK(get_verify_exit_code("separable", "hex:8",
                             directory.write_file("t.csv", "x1,x2,y\n0,0,0\n1,1,1\n")) == 1);
  CHECK(get_verify_exit_code("separable", "hex:96", "hex:06") == 0);
  CHECK(get_verify_exit_code("separable", "hex:96", "hex:98") == 1);
  CHECK(get_verify_exit_code("order", "hex:96", "hex:16") == 1);
  CHECK(get_verify_exit_code("order", "hex:2",
                             directory.write_file("f.pla", ".i 2\n.o 1\n10 1\n11 -\n")) == 1);
}

TEST_CASE("the public functions have their known orders") {
  if (!has_public_data()) return;
  CHECK(compute_orders(get_public_data_path("rd53.pla")) == std::vector{1, 5, 2});
  CHECK(compute_orders(get_public_data_path("xor5.pla")) == std::vector{5});
  CHECK(compute_orders(get_public_data_path("con1.pla")) == std::vector{2, 2});
  CHECK(compute_orders(get_public_data_path("9sym.pla")) == std::vector{2});
  for (const char* file_name : {"ex10.truth", "ex13.truth", "ex15.truth"}) {
    CHECK(compute_orders(get_public_data_path(file_name)) == std::vector{1});
  }
  CHECK(compute_orders(get_public_data_path("ex16.truth")) == std::vector(5, 1));
  CHECK(compute_orders(get_public_data_path("inc.pla")).size() == 9);
  CHECK(compute_orders(get_public_data_path("dekoder.pla")).size() == 7);
  CHECK(compute_orders(get_public_data_path("tic-tac-toe.data")).at(0) >= 2);
}

TEST_CASE("the network written by order is equivalent to the function") {
  const TemporaryDirectory directory;
  const std::string network_path = directory.get_path("network.json");
  const std::string certificate_path = directory.get_path("proof.json");
  const std::string function_literal = "hex:1b6d,e8e8,ffff";
  REQUIRE(run_percert(
              {"order", function_literal, "-o", network_path, "--certificate", certificate_path})
              .exit_code == 0);
  CHECK(run_percert({"verify", certificate_path, network_path}).exit_code == 0);
  CHECK(run_and_verify({"separable", network_path})["notes"].size() == 1);

  const std::string unit_json_prefix = R"({"weights": [1, 1], "threshold": 1)";
  CHECK(compute_orders(directory.write_file("unit.json", unit_json_prefix + "}")) ==
        std::vector{1});
  const ProcessResult rejected_run =
      run_percert({"order", directory.write_file(
                                "real.json", unit_json_prefix + R"(, "binary_inputs": false})")});
  CHECK(rejected_run.exit_code == 2);
  CHECK(get_error_code(rejected_run.standard_error) == "unsupported");
}

TEST_CASE("order accepts a binary table") {
  const TemporaryDirectory directory;
  CHECK(compute_orders(get_case_path("xor.csv")) == std::vector{2});
  const std::string contradictory_path =
      directory.write_file("both.csv", "a,b,y\n0,1,0\n1,1,1\n0,1,1\n");
  const nlohmann::json answer =
      run_and_verify({"order", contradictory_path, "-o", directory.get_path("none.json")});
  CHECK(answer["order"].is_null());
  CHECK(answer["conflict"][1]["row"] == 3);
  CHECK_FALSE(std::filesystem::exists(directory.get_path("none.json")));
  CHECK(run_percert({"order", get_case_path("decimals.csv")}).exit_code == 2);
}

TEST_CASE("order reports its lower bound at a limit") {
  const ProcessResult large_run = run_percert({"order", "family:parity:22"});
  CHECK(large_run.exit_code == 2);
  CHECK(get_error_code(large_run.standard_error) == "limit_exceeded");
  CHECK(contains_text(large_run.standard_error, "22"));

  std::string expression = "expr:x1";
  for (int j = 2; j <= 16; ++j)
    expression += "^x" + std::to_string(j) + "&(x" + std::to_string(j * 5 % 16 + 1) + "|x" +
                  std::to_string(j * 3 % 16 + 1) + ")";
  const ProcessResult stopped_run =
      run_percert({"order", expression, "--time-limit", "0.1", "--json"});
  CHECK(stopped_run.exit_code == 3);
  CHECK(stopped_run.parse_json()["verdict"] == "undecided");
}
