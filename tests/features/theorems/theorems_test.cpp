#include "percert/theorems.hpp"

#include <filesystem>
#include <set>

#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"
#include "test_support/random.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// Returns one character for each theorem: h holds, n not applicable, u undecided, f fails.
std::string get_status_codes(const nlohmann::json& answer) {
  std::string status_codes;
  for (const auto& theorem : answer["theorems"])
    status_codes += theorem["status"].get<std::string>()[0];
  return status_codes;
}

/// Also checks that `verify` accepts each certificate, and that the answer references exactly those
/// files.
nlohmann::json run_theorems_and_verify(const std::string& input) {
  INFO(input);
  const TemporaryDirectory directory;
  const std::string output_directory = directory.get_path("new/proofs");
  const auto process = run_percert(
      {"theorems", input, "--json", "--budget", "60", "--certificates", output_directory});
  REQUIRE(process.exit_code == 0);
  nlohmann::json answer = process.parse_json();
  std::set<std::string> referenced_paths;
  for (const auto& result : answer.value("results", nlohmann::json::array({answer}))) {
    for (const auto& theorem : result["theorems"]) {
      if (theorem.contains("certificate"))
        referenced_paths.insert(theorem["certificate"].get<std::string>());
    }
  }
  std::set<std::string> written_paths;
  for (const auto& file : std::filesystem::directory_iterator(output_directory)) {
    const auto verification = run_percert({"verify", file.path(), input});
    INFO(file.path() << verification.standard_output << verification.standard_error);
    CHECK(verification.exit_code == 0);
    written_paths.insert(file.path());
  }
  CHECK(written_paths == referenced_paths);
  return answer;
}

}  // namespace

TEST_CASE("theorems reports exact values, and certificates that verify accepts") {
  const auto and_answer = run_theorems_and_verify(get_case_path("and.csv"));
  CHECK(get_status_codes(and_answer) == "hhhnhhhhhhh");
  CHECK(and_answer["theorems"][2]["numbers"] == nlohmann::json::parse(R"(
    {"updates": 10, "bound": "51", "radius_squared": "3", "margin_squared": "1/17"})"));
  CHECK(and_answer["theorems"][3]["evidence"] == "certificate");
  CHECK(and_answer["theorems"][9]["numbers"]["error"] == "1/2");

  const auto line_answer = run_theorems_and_verify(get_case_path("line_cycle.csv"));
  CHECK(get_status_codes(line_answer) == "hnnhhhhnnhh");
  CHECK(line_answer["theorems"][3]["numbers"] == nlohmann::json::parse(R"(
    {"epochs": 7, "updates": 14, "start_epoch": 6, "period": 2})"));
}

TEST_CASE("theorems accepts functions, multiclass tables and multiple outputs") {
  const auto ladder_answer = run_theorems_and_verify("family:ladder:6");
  CHECK(ladder_answer["theorems"][7]["numbers"] ==
        nlohmann::json::parse(R"({"max_weight": "8", "bound": "14"})"));
  CHECK(get_status_codes(run_theorems_and_verify("hex:0")) == "hhhnhhhhhhn");

  const auto multiclass_answer = run_theorems_and_verify(get_case_path("three_in_line.csv"));
  CHECK(get_status_codes(multiclass_answer) == "hhhhhhhnnhh");
  CHECK(get_status_codes(multiclass_answer["results"][1]) == "hnnhhhhnnhh");

  const TemporaryDirectory directory;
  const auto mixed_answer =
      run_theorems_and_verify(directory.write_file("t.csv", "a,b,y\n0,0,p\n0,0,q\n1,0,r\n1,1,q\n"));
  CHECK(get_status_codes(mixed_answer["results"][0]) == "hnnhhhhnnhh");
  CHECK(get_status_codes(mixed_answer["results"][2]) == "hhhnhhhhhhh");
  CHECK(
      mixed_answer["results"][0]["theorems"][8]["finding"].get<std::string>().contains("1 and 2"));
}

TEST_CASE("theorems reports undecided with the reason when a budget or limit is reached") {
  const auto short_run = run_percert({"theorems", get_case_path("and.csv"), "--max-epochs", "2",
                                      "--only", "convergence,novikoff,rate", "--json"});
  CHECK(short_run.exit_code == 3);
  CHECK(get_status_codes(short_run.parse_json()) == "uuh");
  CHECK(short_run.parse_json()["theorems"][0]["stopped"] == "max-epochs");

  const Dataset data = read_table(get_example_path("wdbc.csv"));
  const auto get_stop_reason = [&](const TheoremOptions& options, const Control& control) {
    const Theorem theorem = check_theorems(data, options, control).theorems.at(0);
    CHECK(theorem.get_status() == TheoremStatus::undecided);
    return theorem.checks[0].stopped;
  };
  CHECK(get_stop_reason({.only = {"z3-agrees"}, .budget_seconds = 0.01}, {}) == "budget");
  CHECK(get_stop_reason({}, Control().within(0)) == "time-limit");
}

TEST_CASE("theorems rejects invalid options, and never overwrites its input") {
  const TemporaryDirectory directory;
  const std::string input =
      directory.write_file("separability.json", R"({"weights":[1],"threshold":0})");
  for (const auto& [options, error_code] : std::initializer_list<std::pair<Arguments, std::string>>{
           {{"--only", "fermat"}, "unknown_name"},
           {{"--only", "rate", "--skip", "muroga"}, "invalid_option"},
           {{"--only", "muroga", "--max-epochs", "5"}, "invalid_option"},
           {{"--only", "muroga", "--ties", "mistake"}, "invalid_option"},
           {{"--budget", "0"}, "invalid_option"},
           {{"--certificate", directory.get_path("c.json")}, "invalid_option"},
           {{"--certificates", input}, "io_error"},
           {{"--certificates", directory.get_path("")}, "file_conflict"}}) {
    Arguments arguments{"theorems", input};
    arguments.insert(arguments.end(), options.begin(), options.end());
    const ProcessResult result = run_percert(arguments);
    INFO(result.standard_error);
    CHECK(result.exit_code == 2);
    CHECK(get_error_code(result.standard_error) == error_code);
  }
  CHECK(contains_text(read_file(input), R"("weights":[1])"));
}

TEST_CASE("theorems warns when there is no certificate to save") {
  const TemporaryDirectory directory;
  const auto process = run_percert(
      {"theorems", "hex:8", "--only", "rate", "--certificates", directory.get_path("p")});
  CHECK(process.exit_code == 0);
  CHECK(contains_text(process.standard_error, "percert: warning:"));
}

TEST_CASE("no theorem fails on degenerate samples") {
  Random random(8);
  for (int trial = 0; trial < 40; ++trial) {
    const ReferenceSample sample = random.draw_degenerate_sample();
    Dataset data;
    data.features = Matrix(sample.rows);
    for (std::size_t j = 0; j < data.features.columns(); ++j) {
      data.feature_names.push_back("x" + std::to_string(j));
    }
    data.targets = {{"y", "1", "0", sample.labels}};
    const TheoremReport report = check_theorems(
        data, {{}, {"z3-agrees"}, trial % 2 == 0 ? TieRule::negative : TieRule::mistake, 60, 50});
    for (const Theorem& theorem : report.theorems) {
      const TheoremCheck& check = theorem.checks[0];
      INFO(trial << " " << theorem.name << ": " << check.description);
      CHECK(check.status != TheoremStatus::fails);
      CHECK((check.status != TheoremStatus::undecided || check.stopped == "max-epochs"));
    }
  }
}
