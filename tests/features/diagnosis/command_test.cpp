#include <fmt/format.h>

#include <tuple>

#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;
using nlohmann::json;

namespace {

constexpr const char* clinic_table =
    "y,site,dose,twice\n"
    "no,north,1,2\nyes,north,1,2\nno,north,2,4\nyes,north,2,4\n"
    "yes,West,3,6\nyes,north,NA,0\nno,east,1,2\nyes,east,1,2\nyes,West,1,2\n";

}  // namespace

TEST_CASE("diagnose returns the expected separation and coefficient states for small cases") {
  const std::tuple<const char*, const char*, json, json> cases[] = {
      {"quasi_pair.csv", "quasi-complete", {5, 6}, {"finite", "+inf", "-inf"}},
      {"quasi_scaled.csv", "quasi-complete", {1, 4}, {"-inf", "+inf"}},
      {"overlap.csv", "overlap", json::array(), {"finite", "finite"}},
      {"free_intercept.csv", "complete", {1, 2}, {"undetermined", "+inf"}},
      {"timestamps.csv", "complete", {1, 2, 3, 4}, {"-inf", "+inf"}},
      {"decimals.csv", "overlap", json::array(), {"finite", "finite", "aliased"}}};
  for (const auto& [file_name, separation, expected_rows, expected_states] : cases) {
    CAPTURE(file_name);
    const json answer = run_and_verify({"diagnose", get_case_path(file_name), "--label", "y"});
    CHECK(answer["separation"] == separation);
    CHECK(answer["separated_rows"] == expected_rows);
    CHECK(answer["evidence"] == "certificate");
    json actual_states{answer["coefficients"]["(intercept)"]};
    for (const std::string feature : answer["feature_names"]) {
      actual_states.push_back(answer["coefficients"][feature]);
    }
    CHECK(actual_states == expected_states);
  }
}

TEST_CASE("diagnose decides cases beyond double precision") {
  for (const char* file_name :
       {"tiny_gap.csv", "fibonacci.csv", "curve12_12.csv", "curve12_13.csv"}) {
    CAPTURE(file_name);
    const json answer = run_and_verify({"diagnose", get_case_path(file_name), "--label", "y"});
    CHECK((answer["separation"] == "complete") == (std::string(file_name) != "curve12_13.csv"));
  }
}

TEST_CASE("diagnose finds the expected separated rows in public datasets") {
  if (!has_public_data()) return;
  const std::tuple<Arguments, std::size_t, const char*> cases[] = {
      {{"endometrial.csv", "HG"}, 13, "NV"},
      {{"sex2.csv", "case"}, 7, "dia"},
      {{"banknote_authentication.csv", "5"}, 0, ""},
      {{"spambase.data", "58"}, 0, ""},
      {{"heart_scale", "14"}, 0, ""},
      {{"ionosphere.csv", "35", "--positive", "g"}, 38, nullptr},
      {{"tic-tac-toe.data", "10", "--positive", "positive"}, 880, nullptr},
      {{"w1a", "301"}, 2205, nullptr},
      {{"weather.numeric.arff", "play"}, 4, nullptr},
      {{"wdbc.data", "2", "--ignore", "1", "--positive", "M"}, 569, nullptr}};
  for (auto [arguments, separated_count, infinite_coefficient] : cases) {
    INFO(arguments[0]);
    arguments[0] = get_public_data_path(arguments[0]);
    arguments.insert(arguments.begin() + 1, "--label");
    arguments.insert(arguments.begin(), "diagnose");
    const json answer = run_and_verify(arguments);
    CHECK(answer["separated_rows"].size() == separated_count);
    if (infinite_coefficient == nullptr) continue;
    for (const auto& item : answer["coefficients"].items()) {
      CHECK(item.value() == (item.key() == infinite_coefficient ? "+inf" : "finite"));
    }
  }
}

TEST_CASE("diagnose uses reference coding and preserves row numbers") {
  const TemporaryDirectory temp_directory;
  const Arguments arguments{"diagnose",  temp_directory.write_file("clinic.csv", clinic_table),
                            "--label",   "y",
                            "--missing", "drop-rows"};
  const json answer = run_and_verify(arguments);
  CHECK(answer["references"] == json{{"site", "east"}});
  CHECK(answer["separated_rows"] == json{5, 9});
  CHECK(answer["coefficients"] == json{{"(intercept)", "finite"},
                                       {"site=north", "finite"},
                                       {"site=West", "+inf"},
                                       {"dose", "finite"},
                                       {"twice", "aliased"}});
  const std::string text = run_percert(arguments).standard_output;
  for (const char* fragment : {"site=east", "5, 9", "site=West    +inf"}) {
    CHECK(contains_text(text, fragment));
  }
}

TEST_CASE("diagnose accepts multiclass labels and Boolean functions") {
  const json multiclass_answer =
      run_and_verify({"diagnose", get_case_path("three_in_line.csv"), "--label", "2"});
  CHECK(multiclass_answer["separation"] == "complete");
  CHECK(multiclass_answer["results"][1]["separation"] == "overlap");
  CHECK(run_and_verify({"diagnose", "family:parity:3"})["separation"] == "overlap");
  CHECK(run_and_verify({"diagnose", "expr:a&!b"})["coefficients"] ==
        json{{"(intercept)", "-inf"}, {"a", "+inf"}, {"b", "-inf"}});
}

TEST_CASE("diagnose rejects an ambiguous response and a reserved column name") {
  const TemporaryDirectory temp_directory;
  const std::tuple<Arguments, const char*, const char*> invalid_runs[] = {
      {{"diagnose", get_case_path("overlap.csv")}, "invalid_option", "--label"},
      {{"diagnose", temp_directory.write_file("a.csv", "x,y\n1,cat\n2,dog\n"), "--label", "y"},
       "ambiguous_input",
       "--positive"},
      {{"diagnose", temp_directory.write_file("b.csv", "(intercept),y\n1,0\n1,1\n"), "--label",
        "y"},
       "invalid_value",
       "--ignore"}};
  for (const auto& [arguments, expected_code, expected_option] : invalid_runs) {
    const ProcessResult process_result = run_percert(arguments);
    CHECK(process_result.exit_code == 2);
    CHECK(get_error_code(process_result.standard_error) == expected_code);
    CHECK(contains_text(process_result.standard_error, expected_option));
  }
}

TEST_CASE("a diagnosis certificate is rejected for a table with an extra row") {
  const TemporaryDirectory temp_directory;
  const std::string certificate_path = temp_directory.get_path("proof.json");
  const std::string table_path = get_case_path("overlap.csv");
  REQUIRE(run_percert({"diagnose", table_path, "--label", "y", "--certificate", certificate_path})
              .exit_code == 0);
  const std::string extended_path =
      temp_directory.write_file("longer.csv", read_file(table_path) + "9,1\n");
  CHECK(run_percert({"verify", certificate_path, extended_path}).exit_code == 1);
}
