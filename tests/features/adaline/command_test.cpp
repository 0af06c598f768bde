#include "test_support/command.hpp"
#include "test_support/catch.hpp"
#include "test_support/files.hpp"
#include "test_support/rejected_command.hpp"

using namespace percert::testing;

TEST_CASE("adaline certifies the optimum of classes, functions and several outputs") {
  const auto and_answer = run_and_verify({"adaline", get_case_path("and.csv"), "--batch"});
  CHECK(and_answer["optimum"] == R"({"weights": ["1", "1"], "threshold": "3/2", "error": "1/2",
                                      "errors": 0})"_json);
  CHECK(and_answer["limit"] == and_answer["optimum"]);
  CHECK(and_answer["arithmetic"] == "float");
  CHECK(and_answer["rate"] == "1/10");
  CHECK(run_and_verify({"adaline", "expr:a&b"})["optimum"] == and_answer["optimum"]);
  CHECK(run_and_verify({"adaline", get_case_path("three_in_line.csv")})["results"].size() == 3);
  CHECK(run_and_verify({"adaline", get_case_path("tiny_gap.csv")})["optimum"]["error"] == "0");
  CHECK(run_and_verify({"adaline", get_case_path("xor.csv")})["separable"] == false);
}

TEST_CASE("adaline fits numeric labels, and verify rejects the certificate for other labels") {
  const TemporaryDirectory temp_directory;
  std::string text = "x,twice,y\n";
  for (int x = 0; x < 30; ++x) {
    text += std::to_string(x) + "," + std::to_string(2 * x) + "," + std::to_string(5 * x) + ".5\n";
  }
  const std::string table_path = temp_directory.write_file("line.csv", text);
  CHECK(run_and_verify({"adaline", table_path, "--regression"})["optimum"] ==
        R"({"weights": ["1", "2"], "threshold": "-1/2", "error": "0"})"_json);
  const auto two_target_answer =
      run_and_verify({"adaline", table_path, "--regression", "--label", "2,3"});
  CHECK(two_target_answer["results"][0]["optimum"]["weights"][0] == "2");

  const std::string certificate_path = temp_directory.get_path("proof.json");
  REQUIRE(run_percert({"adaline", table_path, "--regression", "--certificate", certificate_path})
              .exit_code == 0);
  text.replace(text.rfind(".5"), 2, ".6");
  CHECK(run_percert({"verify", certificate_path, temp_directory.write_file("other.csv", text)})
            .exit_code == 1);
}

TEST_CASE("adaline's JSON answer is valid as a model and as initial weights") {
  const TemporaryDirectory temp_directory;
  const std::string table_path = get_case_path("slow_line.csv");
  const Arguments exact_arguments{"adaline",      table_path, "--json",
                                  "--arithmetic", "exact",    "--max-epochs"};
  const auto run_epochs = [&](const Arguments& extra_arguments) {
    Arguments arguments = exact_arguments;
    arguments.insert(arguments.end(), extra_arguments.begin(), extra_arguments.end());
    return run_percert(arguments);
  };
  const ProcessResult first_run = run_epochs({"2"});
  const std::string model_path = temp_directory.write_file("model.json", first_run.standard_output);
  CHECK(run_percert({"predict", model_path, table_path, "--json"}).parse_json()["errors"] ==
        first_run.parse_json()["errors"]);
  CHECK(run_epochs({"3", "--init", model_path}).parse_json()["weights"] ==
        run_epochs({"5"}).parse_json()["weights"]);
}

TEST_CASE("predict evaluates a regression model") {
  const TemporaryDirectory temp_directory;
  const std::string table_path = temp_directory.write_file("line.csv", "x,y\n1,0\n1,1\n");
  const ProcessResult run = run_percert({"adaline", table_path, "--regression", "--no-bias",
                                         "--rate", "1/2", "--max-epochs", "2", "--json"});
  const std::string model_path = temp_directory.write_file("model.json", run.standard_output);
  const auto training_prediction =
      run_percert({"predict", model_path, table_path, "--json"}).parse_json();
  CHECK(training_prediction["outputs"] == R"(["5/8", "5/8"])"_json);
  CHECK(training_prediction["error"] == run.parse_json()["error"]);
  const auto unlabeled_prediction = run_percert(
      {"predict", model_path, temp_directory.write_file("new.csv", "x\n4\n"), "--json"});
  CHECK(unlabeled_prediction.parse_json()["outputs"][0] == "5/2");
  CHECK(unlabeled_prediction.parse_json()["error"].is_null());
}

TEST_CASE("adaline traces epochs or rows") {
  const TemporaryDirectory temp_directory;
  const std::string trace_path = temp_directory.get_path("trace.csv");
  Arguments arguments{"adaline",      temp_directory.write_file("two.csv", "x,y\n1,0\n1,1\n"),
                      "--regression", "--no-bias",
                      "--rate",       "1/2",
                      "--max-epochs", "2",
                      "--trace",      trace_path};
  REQUIRE(run_percert(arguments).exit_code == 0);
  CHECK(read_file(trace_path) == "epoch,error,w_x,threshold\n1,1/4,1/2,0\n2,17/64,5/8,0\n");
  arguments.insert(arguments.end(), {"--trace-by", "update"});
  REQUIRE(run_percert(arguments).exit_code == 0);
  CHECK(read_file(trace_path) ==
        "epoch,row,w_x,threshold\n1,1,0,0\n1,2,1/2,0\n2,1,1/4,0\n2,2,5/8,0\n");
}

TEST_CASE("adaline reports divergence, the number size limit and the time limit") {
  const std::string table_path = get_case_path("and.csv");
  const ProcessResult diverged_run = run_percert({"adaline", table_path, "--rate", "9"});
  CHECK(diverged_run.exit_code == 0);
  const auto diverged_answer =
      run_percert({"adaline", table_path, "--rate", "9", "--json"}).parse_json();
  CHECK(diverged_answer["stable"] == false);
  CHECK(diverged_answer["outcome"] == "diverged");
  CHECK_FALSE((contains_text(diverged_run.standard_output, "nan") ||
               contains_text(diverged_run.standard_output, "inf")));

  const ProcessResult size_limited_run =
      run_percert({"adaline", table_path, "--rate", "1e-2000", "--max-epochs", "99", "--json"});
  CHECK(size_limited_run.exit_code == 3);
  CHECK(size_limited_run.parse_json()["stopped"] == "number-size");

  const ProcessResult timed_out_run =
      run_percert({"adaline", table_path, "--rate", "1e-14", "--max-epochs", "1000000000000000",
                   "--time-limit", "0.2", "--json"});
  CHECK(timed_out_run.exit_code == 3);
  CHECK(timed_out_run.parse_json()["stopped"] == "time-limit");
}

TEST_CASE("adaline rejects invalid options and labels") {
  const TemporaryDirectory temp_directory;
  const std::string table_path = get_case_path("and.csv");
  const std::string text_label_path =
      temp_directory.write_file("t.csv", "x,y\n1,2\n2,zero\n3,few\n");
  check_rejected_cases(
      {"adaline"},
      {{{table_path, "--rate", "0"}, "invalid_option", "--rate"},
       {{table_path, "--regression", "--positive", "1"}, "invalid_option", "--regression"},
       {{"expr:a&b", "--regression"}, "invalid_option", "--regression"},
       {{table_path, "--run-only", "--certificate", temp_directory.get_path("c")},
        "invalid_option",
        "--run-only"},
       {{text_label_path, "--regression"}, "invalid_value", "\"zero\""}});
}

TEST_CASE("adaline finds the optimum of public data") {
  if (!has_public_data()) return;
  const auto answer = run_and_verify(
      {"adaline", get_public_data_path("ionosphere.csv"), "--batch", "--max-epochs", "10"});
  CHECK(answer["optimum"]["weights"][1] == "0");
  CHECK(answer["separable"] == false);
}
