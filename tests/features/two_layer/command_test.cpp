#include <filesystem>

#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;
using Json = nlohmann::json;

namespace {

constexpr const char* form_names[] = {"polynomial", "perfect-dnf", "cover"};

void require_round_trip(const std::string& input, const std::string& form) {
  INFO(input << " " << form);
  const TemporaryDirectory directory;
  const std::string network_path = directory.get_path("network.json");
  CHECK(run_and_verify({"two-layer", input, "--form", form, "-o", network_path})["form"] == form);
  CHECK(run_percert({"equivalent", input, network_path, "--json"}).parse_json()["verdict"] ==
        "equivalent");
}

}  // namespace

TEST_CASE("two-layer numbers the inputs from the lowest bit") {
  const Json result = run_and_verify({"two-layer", "hex:0d"});
  // NOT x3 AND (x2 OR NOT x1)
  CHECK(result["terms"] == Json::parse(R"([
    {"inputs": [1], "coefficient": "-1"}, {"inputs": [1, 2], "coefficient": "1"},
    {"inputs": [3], "coefficient": "-1"}, {"inputs": [1, 3], "coefficient": "1"},
    {"inputs": [1, 2, 3], "coefficient": "-1"}])"));
  CHECK(result["hidden_units"] == 5);
  CHECK(result["threshold"] == "-1");
  CHECK(run_and_verify({"two-layer", "hex:02", "--form", "perfect-dnf"})["terms"] ==
        Json::parse(R"([{"inputs": [1], "negated": [2, 3], "coefficient": "1"}])"));
}

TEST_CASE("two-layer certifies and saves each form") {
  const TemporaryDirectory directory;
  const std::string deep_network_path =
      directory.write_file("deep.json", R"({"format": "percert-network", "version": 1,
    "inputs": 2, "layers": [[{"weights": [1, -1], "threshold": 0.5}, {"weights": [-1, 1],
    "threshold": 0.5}], [{"weights": [1, 1], "threshold": 0}], [{"weights": [-1], "threshold": -1}]]})");
  const std::string pla_path =
      directory.write_file("two.pla", ".i 3\n.o 2\n11- 11\n001 1-\n010 01\n.e\n");
  for (const char* form : form_names) {
    for (const std::string& input :
         Arguments{"hex:0", "hex:f", "expr:a&!b|c", deep_network_path, pla_path}) {
      require_round_trip(input, form);
    }
  }
  CHECK(run_and_verify({"two-layer", pla_path, "--form", "perfect-dnf"})["hidden_units"] == 4);
}

TEST_CASE("two-layer accepts a binary table, and predict accepts its network") {
  const TemporaryDirectory directory;
  const std::string table_path =
      directory.write_file("t.csv", "a,c,y\n0,p,no\n1,p,yes\n0,q,yes\n1,q,no\n0,q,yes\n");
  for (const char* form : form_names) {
    run_and_verify({"two-layer", table_path, "--form", form, "-o", directory.get_path("n.json")});
    CHECK(run_percert({"predict", directory.get_path("n.json"), table_path, "--json"})
              .parse_json()["errors"] == 0);
  }
}

TEST_CASE("A function's network finds the label of a table without a header") {
  const TemporaryDirectory directory;
  run_percert({"two-layer", "hex:2", "-o", directory.get_path("n.json")});
  const std::string table_path = directory.write_file("t.csv", "1,0,1\n0,1,1\n");
  CHECK(run_percert({"predict", directory.get_path("n.json"), table_path, "--json"})
            .parse_json()["errors"] == 1);
}

TEST_CASE("A contradictory table yields two conflicting rows and no network") {
  const TemporaryDirectory directory;
  const std::string table_path = directory.write_file("t.csv", "a,b,y\n0,1,0\n1,1,1\n0,1,1\n");
  const Json result = run_and_verify({"two-layer", table_path, "-o", directory.get_path("n.json")});
  CHECK(result["verdict"] == "contradictory");
  CHECK(result["conflict"][0]["row"] == 1);
  CHECK(result["conflict"][1]["row"] == 3);
  CHECK_FALSE(std::filesystem::exists(directory.get_path("n.json")));
  CHECK(contains_text(run_percert({"two-layer", table_path}).standard_output, "rows 1 and 3"));
}

TEST_CASE("verify rejects a two-layer certificate for another function") {
  const TemporaryDirectory directory;
  run_percert({"two-layer", "hex:e8", "--certificate", directory.get_path("c.json")});
  CHECK(run_percert({"verify", directory.get_path("c.json"), "hex:e9"}).exit_code == 1);
}

TEST_CASE("two-layer explains the proof") {
  const std::string text = run_percert({"two-layer", "expr:a^b", "--explain"}).standard_output;
  for (const char* expected_step :
       {"y = (a & !b) | (!a & b)\n", "y = a*(1-b) + (1-a)*b\n", "y = a + b - 2*a*b\n",
        "h3 = [a + b > 1]\n", "y = [h1 + h2 - 2*h3 > 0]\n"}) {
    CHECK(contains_text(text, expected_step));
  }
}

TEST_CASE("two-layer rejects invalid or oversized input and stops at a limit") {
  const TemporaryDirectory directory;
  const std::vector<std::tuple<Arguments, std::string, std::string>> cases{
      {{"two-layer", directory.write_file("t.csv", "a,y\n0,0\n2,1\n")},
       "invalid_value",
       "row 2, column \"a\""},
      {{"two-layer", "family:parity:40"}, "limit_exceeded", "40"},
      {{"two-layer", "family:parity:27", "--form", "perfect-dnf"}, "limit_exceeded", "67,108,864"},
      {{"two-layer", "family:parity:22", "--json"}, "limit_exceeded", "4,194,303"}};
  for (const auto& [arguments, error_code, expected_text] : cases) {
    const ProcessResult process = run_percert(arguments);
    INFO(process.standard_error);
    CHECK(process.exit_code == 2);
    CHECK(get_error_code(process.standard_error) == error_code);
    CHECK(contains_text(process.standard_error, expected_text));
  }
  CHECK(run_percert({"two-layer", "family:parity:20", "--time-limit", "0"}).exit_code == 3);
}

TEST_CASE("The public functions have their known numbers of terms") {
  if (!has_public_data()) return;
  const std::vector<std::pair<std::string, Json>> cases{{"rd53.pla", {6, 31, 25}},
                                                        {"xor5.pla", Json::array({31})},
                                                        {"con1.pla", {11, 9}},
                                                        {"9sym.pla", Json::array({465})}};
  for (const auto& [file_name, expected_counts] : cases) {
    const Json result = run_and_verify({"two-layer", get_public_data_path(file_name)});
    Json term_counts;
    for (const Json& output : result.value("results", Json::array({result}))) {
      term_counts.push_back(output["terms"].size());
    }
    CHECK(term_counts == expected_counts);
  }
  for (const char* file_name : {"inc.pla", "dekoder.pla", "ex68.truth"}) {
    for (const char* form : form_names) require_round_trip(get_public_data_path(file_name), form);
  }
}
