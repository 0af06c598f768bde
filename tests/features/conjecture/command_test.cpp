#include "test_support/command.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

namespace percert::testing {

TEST_CASE("refute returns a counterexample whose certificates and commands verify") {
  const TemporaryDirectory directory;
  for (const char* text :
       {"threshold -> max_weight + weight_sum + order + terms + updates < 20",
        "threshold | order + terms + period + epochs < 0", "threshold -> order < 1"}) {
    const auto answer =
        run_percert({"refute", text, "--certificates", directory.get_path("new/proofs"), "--json"})
            .parse_json();
    REQUIRE(answer["verdict"] == "refuted");
    CHECK(answer["fewest_inputs"] == true);
    const std::string report = run_percert({"refute", text}).standard_output;
    CHECK(
        report.substr(0, report.find('\n')).contains(answer["counterexample"].get<std::string>()));
    CHECK(answer["properties"].size() >= 2);
    for (const auto& property : answer["properties"]) {
      const std::string certificate_path =
          directory.get_path("new/proofs/" + property["name"].get<std::string>() + ".json");
      INFO(certificate_path);
      CHECK(run_percert({"verify", certificate_path, answer["counterexample"]}).exit_code == 0);
      CHECK(run_shell(property["command"]).exit_code == 0);
      CHECK(report.contains(property["command"].get<std::string>()));
    }
  }
}

TEST_CASE("refute reports the search space in which a conjecture holds") {
  const ProcessResult result =
      run_percert({"refute", "monotone & threshold -> regular", "--inputs", "5", "--json"});
  CHECK(result.exit_code == 0);
  CHECK(result.parse_json()["verdict"] == "holds");
  CHECK(result.parse_json()["space"] == "monotone threshold functions, up to permuting inputs");
  CHECK(result.parse_json()["searched"][4]["functions"] == 119);

  const ProcessResult sampled_run =
      run_percert({"refute", "unate | !unate & n > 0", "--inputs", "9", "--samples", "5",
                   "--max-functions", "20", "--json"});
  CHECK(sampled_run.exit_code == 3);
  CHECK(sampled_run.parse_json()["searched"][8]["search"] == "random");
  const auto property =
      run_percert({"refute", "max_weight < 9", "--json"}).parse_json()["properties"][0];
  CHECK(property["value"].is_null());
  CHECK(property.contains("undefined"));
}

TEST_CASE("refute applies --ties, and rejects invalid arguments") {
  CHECK(run_percert({"refute", "updates > 0", "--inputs", "2", "--json"}).parse_json()["verdict"] ==
        "refuted");
  CHECK(run_percert({"refute", "updates > 0", "--inputs", "2", "--ties", "mistake", "--json"})
            .parse_json()["verdict"] == "holds");
  for (const Arguments& arguments : {Arguments{"refute", "unate", "--ties", "mistake"},
                                     {"refute", "updates > 0", "--ties", "never"},
                                     {"refute", "unate", "--inputs", "13"}}) {
    CHECK(get_error_code(run_percert(arguments).standard_error) == "invalid_option");
  }
  CHECK(get_error_code(run_percert({"refute", "unate ->"}).standard_error) == "syntax_error");
}

}  // namespace percert::testing
