#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "percert/core/numbers.hpp"
#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"
#include "test_support/random.hpp"

using namespace percert::testing;
using nlohmann::json;

namespace {

/// Returns one character per result: y for separable, n for not separable.
std::string encode_verdicts(const json& answer) {
  std::string text;
  for (const json& result : answer.value("results", json::array({answer}))) {
    text += result["verdict"] == "separable"       ? 'y'
            : result["verdict"] == "not-separable" ? 'n'
                                                   : '?';
  }
  return text;
}

/// Writes a table that takes Z3 many minutes.
std::string write_hard_z3_table(const TemporaryDirectory& temp_directory) {
  Random random(11);
  std::string text;
  for (int row = 0; row < 300; ++row) {
    for (int column = 0; column < 150; ++column)
      text += fmt::format("{},", random.draw_between(-999, 999));
    text += fmt::format("{}\n", random.draw_below(2));
  }
  return temp_directory.write_file("hard.csv", text);
}

}  // namespace

TEST_CASE("both backends return the expected verdict and a valid certificate for small cases") {
  const auto [case_name, expected] =
      GENERATE(table<std::string, std::string>({{"and", "y"},
                                                {"xor", "n"},
                                                {"timestamps", "y"},
                                                {"tiny_gap", "y"},
                                                {"decimals", "n"},
                                                {"flat", "y"},
                                                {"fibonacci", "y"},
                                                {"curve12_12", "y"},
                                                {"curve12_13", "n"},
                                                {"same_point", "n"},
                                                {"line_cycle", "n"},
                                                {"slow_line", "y"},
                                                {"two_points", "y"},
                                                {"quasi_pair", "n"},
                                                {"quasi_scaled", "n"},
                                                {"overlap", "n"},
                                                {"free_intercept", "y"},
                                                {"three_in_line", "yny"}}));
  for (const std::string backend : {"native", "z3"}) {
    INFO(case_name << " by " << backend);
    CHECK(encode_verdicts(run_and_verify(
              {"separable", get_case_path(case_name + ".csv"), "--backend", backend})) == expected);
  }
}

TEST_CASE("public datasets have the expected verdict and a valid certificate") {
  if (!has_public_data()) return;
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"sonar.csv"}, "y"},
      {{"iris.csv"}, "ynn"},
      {{"iris.csv", "--positive", "Iris-virginica"}, "n"},
      {{"iris.csv", "--classes", "Iris-setosa,Iris-virginica"}, "y"},
      {{"iris.arff"}, "ynn"},
      {{"wine.csv"}, "yyy"},
      {{"wdbc.data", "--label", "2", "--ignore", "1"}, "y"},
      {{"ionosphere.csv"}, "n"},
      {{"banknote_authentication.csv"}, "n"},
      {{"spambase.data"}, "n"},
      {{"optdigits.train.data"}, "ynynyyyynn"},
      {{"clean1.data", "--ignore", "1,2"}, "y"},
      {{"colon.csv"}, "y"},
      {{"coq_feat100_1.csv"}, "y"},
      {{"coq_feat100_2.csv"}, "y"},
      {{"mnist_5k.csv.gz", "--positive", "0"}, "y"},
      {{"agaricus-lepiota.data", "--label", "1", "--missing", "category"}, "y"},
      {{"house-votes-84.data", "--label", "1", "--missing", "drop-rows"}, "y"},
      {{"vote.arff", "--missing", "category"}, "y"},
      {{"tic-tac-toe.data"}, "n"},
      {{"heart_scale"}, "n"},
      {{"w1a"}, "n"},
      {{"weather.nominal.arff"}, "y"},
      {{"weather.numeric.arff"}, "n"},
      {{"endometrial.csv", "--label", "HG"}, "n"},
      {{"sex2.csv", "--label", "case"}, "n"},
      {{"penguins.csv", "--label", "species", "--missing", "drop-rows"}, "yyy"},
      {{"winequality-red.csv", "--positive", "3"}, "n"},
      {{"winequality-red.csv", "--positive", "8"}, "n"}};
  for (auto [arguments, expected] : cases) {
    INFO(fmt::format("{}", fmt::join(arguments, " ")));
    arguments[0] = get_public_data_path(arguments[0]);
    arguments.insert(arguments.begin(), "separable");
    CHECK(encode_verdicts(run_and_verify(arguments)) == expected);
  }
}

TEST_CASE("the separability JSON answer has the documented keys") {
  const json answer = run_percert({"separable", get_case_path("and.csv"), "--json"}).parse_json();
  CHECK(answer["rows"] == 4);
  CHECK(answer["features"] == 2);
  CHECK(answer["feature_names"] == json({"x1", "x2"}));
  CHECK(answer["positive"] == "1");
  CHECK(answer["weights"] == json({"2", "2"}));
  CHECK(answer["threshold"] == "3");
  CHECK(answer["evidence"] == "certificate");
  CHECK(answer["seconds"]["read"] > 0);
  CHECK(answer["seconds"]["solve"] > 0);
  CHECK(run_percert({"separable", get_case_path("decimals.csv"), "--json"})
            .parse_json()["conflict"] ==
        json::parse(R"([{"row":1,"multiplier":"1"},{"row":2,"multiplier":"2"},
                        {"row":3,"multiplier":"1"}])"));
}

TEST_CASE("row numbers are preserved when rows are filtered") {
  const TemporaryDirectory temp_directory;
  const std::string path = temp_directory.write_file("t.csv", "x,y\n1,c\n5,a\n2,c\n5,b\n");
  const json conflict = run_and_verify({"separable", path, "--classes", "a,b"})["conflict"];
  CHECK(conflict[0]["row"] == 2);
  CHECK(conflict[1]["row"] == 4);
}

TEST_CASE("the text report shows the conflict and abbreviates long numbers") {
  const std::string xor_output =
      run_percert({"separable", get_case_path("xor.csv")}).standard_output;
  CHECK(xor_output.starts_with("Not separable"));
  for (const char* fragment : {"rows 2, 3 (class 1)", "rows 1, 4 (class 0)", "0.5\n"})
    CHECK(contains_text(xor_output, fragment));
  const std::string duplicate_output =
      run_percert({"separable", get_case_path("same_point.csv")}).standard_output;
  for (const char* fragment : {"row 3 (class 1)", "row 1 (class 0)"})
    CHECK(contains_text(duplicate_output, fragment));
  const std::string tiny_gap_output =
      run_percert({"separable", get_case_path("tiny_gap.csv")}).standard_output;
  CHECK(contains_text(tiny_gap_output, "(401 digits)"));
  CHECK(tiny_gap_output.size() < 600);
  const TemporaryDirectory temp_directory;
  const std::string one_class_path = temp_directory.write_file("t.csv", "x,y\n1,a\n2,a\n");
  CHECK(run_percert({"separable", one_class_path}).standard_output.starts_with("Separable"));
  CHECK(run_and_verify({"separable", one_class_path})["method"] == "one-class");
  CHECK(encode_verdicts(run_and_verify({"separable", one_class_path})) == "y");
}

TEST_CASE("the text report of a long window run is truncated") {
  const TemporaryDirectory temp_directory;
  std::string text = "x,y\n";
  for (int block = 0; block < 200; ++block) text += "1,0\n1,1\n2,0\n";
  const Arguments arguments{"separable", temp_directory.write_file("t.csv", text), "--window", "2"};
  CHECK(run_and_verify(arguments)["changes"].size() == 400);
  CHECK(std::ranges::count(run_percert(arguments).standard_output, '\n') <= 60);
}

TEST_CASE("feature names are escaped in answers and certificates") {
  const TemporaryDirectory temp_directory;
  const std::string path =
      temp_directory.write_file("t.csv", "\"a\"\"],\\\",\"b\x1b[2J\nц\",y\n0,0,\"]\"\"\"\n1,1,{\n");
  CHECK(run_and_verify({"separable", path})["feature_names"][0] == "a\"],\\");
  CHECK_FALSE(contains_text(run_percert({"separable", path}).standard_output, "\x1b"));
}

TEST_CASE("bad input and bad usage are exit code 2, with the cause on standard error") {
  const TemporaryDirectory temp_directory;
  const std::string valid_path = temp_directory.write_file("good.csv", "x,y\n1,0\n2,1\n");
  const std::vector<std::tuple<Arguments, std::string, std::string>> invalid_runs{
      {{"separable", temp_directory.write_file("cell.csv", "x,y\n1,0\n2x,1\n3,1\n")},
       "invalid_value",
       "2x"},
      {{"separable", temp_directory.write_file("empty.csv", "")}, "missing_value", "empty.csv"},
      {{"separable", temp_directory.get_path("absent.csv")}, "io_error", "absent.csv"},
      {{"separable", valid_path, "--label", "z"}, "unknown_name", "\"z\""},
      {{"separable", valid_path, "--backend", "other"}, "invalid_option", "--backend"},
      {{"separable", valid_path, "--time-limit", "soon"}, "invalid_option", "--time-limit"},
      {{"separable", valid_path, "--time-limit", "-1"}, "invalid_option", "--time-limit"},
      {{"separable", valid_path, "--threads", "0"}, "invalid_option", "--threads"},
      {{"separable", valid_path, "--no-label"}, "invalid_option", "--no-label"},
      {{"separable", valid_path, "--certificate", valid_path}, "file_conflict", "good.csv"},
      {{"separable", valid_path, "--certificate", temp_directory.get_path("no/directory")},
       "io_error",
       "no/directory"},
      {{"separable", valid_path, "--certificate", "-"}, "invalid_option", "/dev/stdout"},
      {{"separable"}, "invalid_option", "INPUT"},
      {{"separate", valid_path}, "unknown_name", "separate"},
      {{}, "invalid_option", "command"}};
  for (const auto& [arguments, expected_code, cause] : invalid_runs) {
    CAPTURE(arguments);
    const ProcessResult process_result = run_percert(arguments);
    CHECK(get_error_code(process_result.standard_error) == expected_code);
    CHECK(contains_text(process_result.standard_error, cause));
    CHECK(process_result.exit_code == 2);
    CHECK(process_result.standard_output.empty());
  }
  CHECK(read_file(valid_path) == "x,y\n1,0\n2,1\n");
}

TEST_CASE("a time limit or SIGINT exits with code 3 and preserves an existing certificate") {
  const TemporaryDirectory temp_directory;
  const std::string certificate_path = temp_directory.write_file("proof.json", "earlier");
  const std::string command = "percert separable $1 --backend z3 --json --certificate $2";
  const auto [script, stop_reason] = GENERATE_COPY(table<std::string, std::string>(
      {{command + " --time-limit 0", "time-limit"},
       {command + " --time-limit 0.3", "time-limit"},
       {"(until ls $3.percert* >&2; do sleep 0.05; done; sleep 0.2; kill -INT $$) & exec " +
            command,
        "cancelled"}}));
  const ProcessResult process_result = run_shell(
      script, {write_hard_z3_table(temp_directory), certificate_path, temp_directory.get_path("")});
  CHECK(process_result.exit_code == 3);
  CHECK(process_result.parse_json()["verdict"] == "undecided");
  CHECK(process_result.parse_json()["stopped"] == stop_reason);
  CHECK(read_file(certificate_path) == "earlier");
  CHECK(std::distance(std::filesystem::directory_iterator(temp_directory.get_path("")), {}) == 2);
}

TEST_CASE("progress is printed only to a terminal") {
  const TemporaryDirectory temp_directory;
  const std::string command =
      "percert separable " + write_hard_z3_table(temp_directory) + " --backend z3 --time-limit 1.5";
  CHECK(
      contains_text(run_shell("script -qec \"$1\" /dev/null", {command}).standard_output, " s: "));
  CHECK(run_shell(command).standard_error.empty());
}

TEST_CASE("a failed write is an error and the other output is still written") {
  const ProcessResult full_device_run =
      run_percert({"separable", get_case_path("and.csv"), "--certificate", "/dev/full"});
  CHECK(full_device_run.exit_code == 2);
  CHECK(contains_text(full_device_run.standard_output, "Separable"));
  const TemporaryDirectory temp_directory;
  const std::string certificate_path = temp_directory.get_path("proof.json");
  CHECK(run_shell("percert separable $1 --certificate $2 >/dev/full",
                  {get_case_path("and.csv"), certificate_path})
            .exit_code == 2);
  CHECK(run_checker(certificate_path).exit_code == 0);
}

TEST_CASE("a file written to the standard output does not replace the answer") {
  const std::string output =
      run_percert({"separable", get_case_path("and.csv"), "--certificate", "/dev/stdout"})
          .standard_output;
  CHECK(contains_text(output, "percert-certificate"));
  CHECK(contains_text(output, "Separable"));
}
