#include <fmt/format.h>

#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/files.hpp"
#include "test_support/rejected_command.hpp"

using namespace percert::testing;
using nlohmann::json;

namespace {

/// Formats outcome, epochs, updates, weights and threshold as "converged 6 10 2,1;2", with "@3+1"
/// for a cycle's first epoch and period.
std::string format_run_summary(const json& answer) {
  std::string text = fmt::format("{} {} {} ", answer["outcome"].get<std::string>(),
                                 answer["epochs"].dump(), answer["updates"].dump());
  for (const json& weight : answer["weights"]) text += weight.get<std::string>() + ',';
  text.back() = ';';
  text += answer["threshold"].get<std::string>();
  if (!answer.contains("cycle")) return text;
  const json& cycle = answer["cycle"];
  return fmt::format("{} @{}+{}", text, cycle["start_epoch"].dump(), cycle["period"].dump());
}

json run_with_replay(const std::string& input_path, const Arguments& options) {
  Arguments arguments{"train", input_path, "--replay"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return run_and_verify(arguments);
}

}  // namespace

TEST_CASE("train gives the expected run on small inputs, and the checker replays it") {
  const auto [file_name, options, expected] = GENERATE(table<std::string, Arguments, std::string>({
      {"and", {}, "converged 6 10 2,1;2"},
      {"and", {"--ties", "mistake"}, "converged 9 18 3,2;4"},
      {"and", {"--ties", "mistake", "--rate", "0.1"}, "converged 9 18 3/10,1/5;2/5"},
      {"and", {"--stop-error", "2"}, "stopped 3 7 2,1;1"},
      {"xor", {}, "cycled 3 9 -1,0;-1 @3+1"},
      {"line_cycle", {}, "cycled 7 14 3;0 @6+2"},
      {"line_cycle", {"--ties", "mistake"}, "cycled 7 14 3;0 @6+2"},
      {"slow_line", {"--ties", "mistake"}, "converged 14 34 3;10"},
      {"two_points", {"--ties", "mistake"}, "converged 69 125 2;11"},
  }));
  const std::string input_path = get_case_path(file_name + ".csv");
  CHECK(format_run_summary(run_with_replay(input_path, options)) == expected);
}

TEST_CASE("the checker confirms runs under the other options, and certificates without a run") {
  const std::string input_path = get_case_path("and.csv");
  const json shuffled_answer = run_with_replay(
      input_path,
      {"--shuffle", "--init", "random", "--seed", "7", "--rate", "1/30", "--bias-input", "2/3"});
  CHECK(shuffled_answer["outcome"] == "converged");
  const json fixed_threshold_answer =
      run_with_replay(get_case_path("xor.csv"), {"--fixed-threshold", "-1/2"});
  CHECK((fixed_threshold_answer["outcome"] == "cycled" &&
         !fixed_threshold_answer.contains("conflict")));
  CHECK(run_and_verify({"train", get_case_path("xor.csv")})["conflict"].size() == 4);
  CHECK(run_with_replay(get_case_path("three_in_line.csv"), {})["results"][1]["outcome"] ==
        "cycled");
}

TEST_CASE("a run that reaches max-epochs exits with 3, has a forecast, and can be replayed") {
  const TemporaryDirectory temp_directory;
  const std::string certificate_path = temp_directory.get_path("proof.json");
  const auto [file_name, verdict] =
      GENERATE(table<std::string, std::string>({{"timestamps.csv", "separable"},
                                                {"tiny_gap.csv", "separable"},
                                                {"xor.csv", "not-separable"}}));
  const ProcessResult run =
      run_percert({"train", get_case_path(file_name), "--shuffle", "--max-epochs", "50", "--bound",
                   "--json", "--replay", "--certificate", certificate_path});
  CHECK(run.exit_code == 3);
  CHECK(run.parse_json()["stopped"] == "max-epochs");
  CHECK(run.parse_json()["forecast"]["verdict"] == verdict);
  CHECK(run_checker(certificate_path).exit_code == 0);
}

TEST_CASE("the text output starts with the outcome") {
  const auto [file_name, options, verdict, excerpt] =
      GENERATE(table<std::string, Arguments, std::string, std::string>(
          {{"and.csv", {"--bound"}, "Converged", "51 updates"},
           {"and.csv", {"--race"}, "Converged", "L1 norm 3"},
           {"and.csv", {"--max-epochs", "2"}, "Undecided", "Forecast: converges"},
           {"xor.csv", {}, "Cycled", "not linearly separable"},
           {"xor.csv", {"--bias-input", "0"}, "Cycled", "may still be separable"},
           {"three_in_line.csv", {}, "Converged on 2 of 3", "not separable"}}));
  Arguments arguments{"train", get_case_path(file_name)};
  arguments.append_range(options);
  const std::string text = run_percert(arguments).standard_output;
  CAPTURE(text);
  CHECK(text.starts_with(verdict));
  CHECK(text.contains(excerpt));
}

TEST_CASE("a trace ends at the first repetition, and escapes feature names") {
  const TemporaryDirectory temp_directory;
  const std::string table_path =
      temp_directory.write_file("xor.csv", "=a,\"b,\"\"c\",y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n");
  const std::string trace_path = temp_directory.get_path("trace.csv");
  REQUIRE(run_percert({"train", table_path, "--trace", trace_path}).exit_code == 0);
  CHECK(read_file(trace_path) ==
        "epoch,updates,epoch_mistakes,errors,w_=a,\"w_b,\"\"c\",threshold\n"
        "1,2,2,2,-1,0,0\n2,5,3,2,-1,0,-1\n3,9,4,2,-1,0,-1\n");
  run_percert(
      {"train", table_path, "--trace", trace_path, "--trace-by", "update", "--max-epochs", "1"});
  CHECK(contains_text(read_file(trace_path), "threshold\n1,1,1,2,0,1,-1\n1,2,2,4,-1,0,0\n"));
}

TEST_CASE("the answer and trace for several outputs are independent of the thread count") {
  const TemporaryDirectory temp_directory;
  const auto run_with_threads = [&](const std::string& thread_count, bool writes_trace) {
    Arguments arguments{"train", get_case_path("three_in_line.csv"), "--json", "--threads",
                        thread_count};
    if (writes_trace)
      arguments.insert(arguments.end(), {"--trace", temp_directory.get_path(thread_count)});
    return run_percert(arguments).parse_json()["results"];
  };
  CHECK(run_with_threads("1", true) == run_with_threads("3", true));
  CHECK(run_with_threads("1", true) == run_with_threads("3", false));
  CHECK(read_file(temp_directory.get_path("1")) == read_file(temp_directory.get_path("3")));
  CHECK(contains_text(read_file(temp_directory.get_path("1")), "\n3,1,"));
}

TEST_CASE("train --init and predict accept the answer, the certificate and the saved network") {
  const TemporaryDirectory temp_directory;
  const auto [content, reordered_content] = GENERATE(table<std::string, std::string>(
      {{"a,b,y\n0,0,0\n0,1,0\n1,0,1\n3,1,1\n", "b,a,y\n0,0,0\n1,0,0\n0,1,1\n1,3,1\n"},
       {"a,b,y\n0,0,p\n0,2,q\n2,0,r\n", "b,a,y\n0,0,p\n2,0,q\n0,2,r\n"}}));
  const std::string certificate_path = temp_directory.get_path("proof.json");
  const std::string network_path = temp_directory.get_path("network.json");
  const ProcessResult first_run =
      run_percert({"train", temp_directory.write_file("first.csv", content), "--rate", "1/3",
                   "--json", "--certificate", certificate_path, "-o", network_path});
  const std::string reordered_path = temp_directory.write_file("other.csv", reordered_content);
  for (const std::string& model_path :
       {temp_directory.write_file("answer.json", first_run.standard_output), certificate_path,
        network_path}) {
    const json resumed_answer = run_with_replay(reordered_path, {"--init", model_path});
    for (const json& result : resumed_answer.value("results", json::array({resumed_answer}))) {
      CHECK(result["updates"] == 0);
    }
    CHECK(run_percert({"predict", model_path, reordered_path, "--json"}).parse_json()["errors"] ==
          0);
  }
}

TEST_CASE("train rejects invalid options") {
  const TemporaryDirectory temp_directory;
  const std::string input_path = get_case_path("and.csv");
  const std::string one_input_path =
      temp_directory.write_file("narrow.json", R"({"weights": [1], "threshold": 0})");
  const std::string other_class_path = temp_directory.write_file(
      "other.json",
      run_percert({"train", input_path, "--positive", "0", "--json"}).standard_output);
  check_rejected_cases(
      {"train", input_path},
      {{{"--rate", "0"}, "invalid_option", "--rate"},
       {{"--rate", "fast"}, "invalid_option", "--rate"},
       {{"--bias-input", "-1"}, "invalid_option", "--bias-input"},
       {{"--fixed-threshold", "1", "--bound"}, "invalid_option", "--bound"},
       {{"--fixed-threshold", "1", "--bias-input", "2"}, "invalid_option", "--bias-input"},
       {{"--replay"}, "invalid_option", "--certificate"},
       {{"--trace-by", "update"}, "invalid_option", "--trace-by"},
       {{"--trace", input_path}, "file_conflict", "--trace"},
       {{"--init", one_input_path}, "input_mismatch", "1 input"},
       {{"--init", other_class_path}, "input_mismatch", "class"},
       {{"--init", temp_directory.get_path("absent.json")}, "io_error", "absent.json"}});
}

TEST_CASE("train reproduces the published runs exactly") {
  if (!has_public_data()) return;
  const auto train_on_dataset = [](const std::string& file_name) {
    return run_percert({"train", get_public_data_path(file_name), "--ties", "mistake",
                        "--time-limit", "600", "--json"})
        .parse_json();
  };
  const json sonar_answer = train_on_dataset("sonar.csv");
  CHECK(sonar_answer["epochs"] == 275'227);
  CHECK(sonar_answer["updates"] == 2'729'231);
  CHECK(format_run_summary(run_with_replay(get_public_data_path("iris.csv"),
                                           {"--ties", "mistake", "--positive", "Iris-setosa"})) ==
        "converged 4 5 13/10,41/10,-26/5,-11/5;-1");
  for (const auto& [file_name, epoch_count] :
       {std::pair{"coq_feat100_1", 4}, {"coq_feat100_2", 11}}) {
    const json answer = train_on_dataset(fmt::format("{}.csv", file_name));
    const json expected_unit =
        json::parse(read_file(get_public_data_path(fmt::format("{}.final.json", file_name))));
    CHECK(answer["epochs"] == epoch_count);
    CHECK(answer["weights"] == expected_unit["weights"]);
    CHECK(answer["threshold"] == expected_unit["threshold"]);
  }
}
