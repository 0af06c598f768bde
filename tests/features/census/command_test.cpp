#include "test_support/command.hpp"
#include "features/census/checkpoint.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

namespace percert::testing {
namespace {

void check_census_error(Arguments arguments, const std::string& expected_code) {
  arguments.insert(arguments.begin(), "census");
  const ProcessResult result = run_percert(arguments);
  INFO(result.standard_error);
  CHECK(result.exit_code == 2);
  CHECK(get_error_code(result.standard_error) == expected_code);
}

}  // namespace

TEST_CASE("census prints its counts") {
  const auto answer = run_percert({"census", "7", "--json"}).parse_json();
  CHECK(answer["functions"] == "8378070864");
  CHECK(answer["classes"] == "29375");
  CHECK(answer["evidence"] == "computation");
  CHECK(contains_text(run_percert({"census", "6"}).standard_output, "15,028,134"));
}

TEST_CASE("census lists minimal weights, and merges the maximum objective") {
  CHECK(run_shell("percert census 2 --minimize sum --list /dev/stdout | grep ,[0-9]$ | sort")
            .standard_output ==
        "hex:0,0,0,0,1\nhex:8,1,1,1,4\nhex:c,0,1,0,4\nhex:e,1,1,0,4\nhex:f,0,0,-1,1\n");
  const TemporaryDirectory directory;
  const Arguments shard_paths{directory.get_path("1"), directory.get_path("2")};
  run_shell(R"(percert census 6 --minimize max --shard 1/2 --resume "$1"
           percert census 6 --minimize max --shard 2/2 --resume "$2")",
            shard_paths);
  const auto merged_answer =
      run_percert({"census", "6", "--merge", shard_paths[0], shard_paths[1], "--json"})
          .parse_json();
  CHECK(merged_answer["largest_objective"] == "9");
  CHECK(merged_answer["largest_at"] ==
        run_percert({"census", "6", "--minimize", "max", "--json"}).parse_json()["largest_at"]);
  check_census_error({"6", "--shard", "1/2", "--resume", shard_paths[0]}, "input_mismatch");
  const std::string unminimized_path = directory.get_path("unminimized");
  run_percert({"census", "6", "--shard", "2/2", "--resume", unminimized_path});
  check_census_error({"6", "--merge", shard_paths[0], unminimized_path}, "input_mismatch");

  const std::string list_path = directory.write_file("list", "earlier");
  CHECK(run_percert({"census", "9", "--list", list_path, "--time-limit", "0.02"}).exit_code == 3);
  CHECK(read_file(list_path) == "earlier");
}

TEST_CASE("census does not report partial counts as final") {
  const ProcessResult result = run_percert({"census", "10", "--time-limit", "0.05", "--json"});
  CHECK(result.exit_code == 3);
  CHECK(result.parse_json()["verdict"] == "undecided");
  CHECK_FALSE(result.parse_json().contains("functions"));
}

TEST_CASE("census accepts a complete checkpoint with a zero time limit") {
  const TemporaryDirectory directory;
  const std::string checkpoint_path = directory.get_path("file");
  run_percert({"census", "7", "--resume", checkpoint_path});
  const ProcessResult result =
      run_percert({"census", "7", "--resume", checkpoint_path, "--time-limit", "0", "--json"});
  CHECK(result.exit_code == 0);
  CHECK(result.parse_json()["classes"] == "29375");
  CHECK_FALSE(result.parse_json().contains("stopped"));
}

TEST_CASE("census resumes after SIGKILL, and merges checkpoints with JSON answers") {
  const TemporaryDirectory directory;
  const ProcessResult result =
      run_shell(R"(
    percert census 8 --shard 1/2 --threads 1 --resume "$1" >/dev/null &
    until [ -e "$1" ] || ! kill -0 $!; do :; done; kill -9 $!; wait
    percert census 8 --shard 1/2 --resume "$1" >/dev/null &&
    percert census 8 --shard 2/2 --json >"$2" && percert census 8 --merge "$2" "$1" --json)",
                {directory.get_path("first"), directory.get_path("second")});
  CHECK(result.parse_json()["functions"] == "17561539552946");
  CHECK(result.parse_json()["classes"] == "2730166");
}

TEST_CASE("census rejects inconsistent or corrupted shard files") {
  const TemporaryDirectory directory;
  const auto write_shard = [&](const std::string& file_name, const std::string& input_count,
                               const std::string& shard_text) {
    return directory.write_file(
        file_name,
        run_percert({"census", input_count, "--shard", shard_text, "--json"}).standard_output);
  };
  const std::string first_path = write_shard("first", "6", "1/2");
  const std::string second_path = write_shard("second", "6", "2/2");
  check_census_error({"6", "--merge", first_path}, "missing_value");
  check_census_error({"6", "--merge", first_path, second_path, first_path}, "input_mismatch");
  check_census_error({"6", "--merge", first_path, write_shard("third", "6", "2/3")},
                     "input_mismatch");
  check_census_error({"6", "--merge", first_path, write_shard("small", "5", "2/2")},
                     "input_mismatch");
  check_census_error({"6", "--resume", first_path, "--shard", "2/2"}, "input_mismatch");

  const std::string modified_path = directory.get_path("modified");
  Census modified_census = read_census(6, second_path, {});
  --modified_census.completed_subtree_count;
  write_census(modified_census, modified_path);
  check_census_error({"6", "--merge", first_path, modified_path}, "missing_value");
  const std::string sorted_path =
      directory.write_file("sorted", nlohmann::json::parse(read_file(modified_path)).dump());
  check_census_error({"6", "--merge", first_path, sorted_path}, "missing_value");
  modified_census.partition_digest = "0";
  write_census(modified_census, modified_path);
  check_census_error({"6", "--merge", first_path, modified_path}, "input_mismatch");
  check_census_error({"6", "--resume", modified_path, "--shard", "2/2"}, "input_mismatch");

  const auto write_with_value = [&](const char* key, const nlohmann::json& value) {
    auto json = nlohmann::json::parse(read_file(second_path));
    json[key] = value;
    return directory.write_file("edited", json.dump());
  };
  check_census_error({"6", "--merge", first_path, write_with_value("classes", "1")},
                     "invalid_value");
  for (const char* key : {"verdict", "minimize", "largest_objective", "largest_at"}) {
    check_census_error({"6", "--merge", first_path, write_with_value(key, "7")}, "invalid_value");
  }
  check_census_error({"6", "--merge", first_path,
                      directory.write_file("cut", read_file(second_path).substr(0, 99))},
                     "syntax_error");
  check_census_error({"6", "--merge", first_path, write_with_value("version", 2)}, "unsupported");
  check_census_error({"6", "--merge", first_path, write_with_value("parts", -1)}, "syntax_error");

  const std::string invalid_path = directory.write_file("other", "[1, 2]");
  check_census_error({"6", "--resume", invalid_path}, "syntax_error");
  CHECK(read_file(invalid_path) == "[1, 2]");
}

TEST_CASE("census rejects invalid arguments") {
  check_census_error({"11"}, "limit_exceeded");
  check_census_error({"seven"}, "invalid_option");
  check_census_error({"5", "--shard", "0/2"}, "invalid_option");
  check_census_error({"5", "--shard", "3/2"}, "invalid_option");
  check_census_error({"5", "--shard", "12"}, "invalid_option");
  check_census_error({"5", "--shard", "1/2", "--merge", "a"}, "invalid_option");
}

}  // namespace percert::testing
