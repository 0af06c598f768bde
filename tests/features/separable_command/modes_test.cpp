// The modes of `separable` (through the origin, multiclass, window, prefix, repair) and their
// certificates.
#include <sys/stat.h>

#include <array>
#include <fstream>

#include "percert/table_stream.hpp"
#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;

namespace {

/// One feature. With a window of 3 the verdict changes at rows 3, 5 and 7.
const std::string changing_table = "x,y\n1,0\n3,1\n4,0\n2,0\n9,1\n1,0\n10,0\n";

std::vector<std::size_t> get_changed_rows(const nlohmann::json& answer) {
  std::vector<std::size_t> rows;
  for (const auto& change : answer.at("changes")) rows.push_back(change.at("row"));
  return rows;
}

/// The first element holds the options; each further one is written to standard input as a separate
/// chunk.
ProcessResult stream_chunks(const Arguments& options_and_chunks) {
  return run_shell(
      R"(o=$1; shift; for piece; do printf %s "$piece"; sleep 0.06; done | percert separable - $o)",
      options_and_chunks);
}

}  // namespace

TEST_CASE("results for hyperplanes through the origin are certified") {
  const std::string and_path = get_case_path("and.csv");
  CHECK(run_and_verify({"separable", and_path, "--no-bias"})["conflict"] ==
        R"([{"row": 1, "multiplier": "1"}])"_json);
  CHECK(contains_text(run_percert({"separable", and_path, "--no-bias"}).standard_output, "row 1 "));
  CHECK(run_and_verify({"separable", and_path, "--no-bias", "--ties", "negative"})["conflict"]
            .size() == 3);
  CHECK(run_and_verify({"separable", "expr:a|b", "--no-bias", "--ties", "negative"})["threshold"] ==
        "0");
  CHECK(run_and_verify({"separable", get_example_path("iris.csv"), "--no-bias", "--positive",
                        "setosa", "--max-margin"})
            .contains("margin_squared"));
}

TEST_CASE("pairwise and joint results are certified, and a linear machine is a valid model") {
  const auto pairs_answer = run_and_verify(
      {"separable", get_example_path("iris.csv"), "--multiclass", "pairs", "--max-margin"});
  CHECK(pairs_answer["verdict"] == "not-separable");
  CHECK(pairs_answer["results"][0]["verdict"] == "separable");
  CHECK(pairs_answer["results"][2]["negative"] == "versicolor");
  CHECK(pairs_answer["results"][2]["verdict"] == "not-separable");
  CHECK(run_and_verify(
            {"separable", get_example_path("iris.csv"), "--multiclass", "joint"})["conflict"][0]
            .contains("class"));

  const TemporaryDirectory temp_directory;
  const std::string line_path =
      temp_directory.write_file("line.csv", "x,y\n0.5,a\n1.5,b\n2.5,c\n3.5,d\n");
  for (const std::string& table_path : {get_case_path("three_in_line.csv"), line_path}) {
    const auto joint_answer = run_and_verify({"separable", table_path, "--multiclass", "joint"});
    const std::string model_path = temp_directory.write_file("model.json", joint_answer.dump());
    CHECK(run_percert({"predict", model_path, table_path, "--json"}).parse_json()["errors"] == 0);
  }
  const std::string pairs_path = temp_directory.write_file("pairs.json", pairs_answer.dump());
  CHECK(get_error_code(
            run_percert({"predict", pairs_path, get_example_path("iris.csv")}).standard_error) ==
        "unsupported");
}

TEST_CASE("windows, prefixes and repairs are certified") {
  const TemporaryDirectory temp_directory;
  const std::string table_path = temp_directory.write_file("line.csv", changing_table);
  CHECK(get_changed_rows(run_and_verify({"separable", table_path, "--window", "3"})) ==
        std::vector<std::size_t>{3, 5, 7});
  CHECK(run_and_verify({"separable", table_path, "--window", "2", "--no-bias"})["verdict"] ==
        "separable");
  CHECK(run_and_verify({"separable", table_path, "--prefix"})["first_breaking_row"] == 3);
  CHECK(run_and_verify({"separable", get_case_path("and.csv"), "--prefix"})["first_breaking_row"]
            .is_null());
  CHECK(run_and_verify({"separable", get_case_path("and.csv"), "--prefix",
                        "--no-bias"})["first_breaking_row"] == 1);
  CHECK(run_and_verify({"separable", table_path, "--repair"})["removed_rows"].size() == 2);
  CHECK(run_and_verify({"separable", "hex:6", "--repair"})["least"] == true);
  const auto iris_results =
      run_and_verify({"separable", get_example_path("iris.csv"), "--repair"})["results"];
  CHECK(iris_results[0]["removed_rows"].empty());
  CHECK(iris_results[2]["removed_rows"].size() == 1);
}

TEST_CASE("incompatible options are rejected with their names") {
  const auto [options, expected_option] = GENERATE(table<std::string, std::string>({
      {"--ties negative", "--no-bias"},
      {"--no-bias --ties negative --max-margin", "--max-margin"},
      {"--multiclass joint --max-margin", "--max-margin"},
      {"--multiclass joint --no-bias --ties negative", "--ties negative"},
      {"--multiclass pairs --repair", "--repair"},

      {"--window 5 --prefix", "--prefix"},
      {"--window 5 --backend z3", "--backend z3"},
      {"--repair --plot unused.svg", "--plot"},
      {"--prefix --max-margin", "--max-margin"},
      {"--repair --no-bias --ties negative", "--ties negative"},
  }));
  const ProcessResult process_result =
      run_shell("percert separable $1 $2", {get_example_path("iris.csv"), options});
  CHECK(process_result.exit_code == 2);
  CHECK(get_error_code(process_result.standard_error) == "invalid_option");
  CHECK(contains_text(process_result.standard_error, expected_option));
}

TEST_CASE("pairs need one label column, and a window needs one target") {
  const std::string options = GENERATE("--multiclass pairs --label 4,5", "--window 5");
  const ProcessResult process_result =
      run_shell("percert separable $1 $2", {get_example_path("iris.csv"), options});
  CHECK(process_result.exit_code == 2);
  CHECK(get_error_code(process_result.standard_error) == "unsupported");
}

TEST_CASE("a window reports on a stream before it ends") {
  const TemporaryDirectory temp_directory;
  // The writer continues only after the reader has reported.
  const ProcessResult process_result = run_shell(R"(
      { printf 'x,y\n1,0\n3,1\n4,0\n'; until grep -q 'Row 3' "$1"; do sleep 0.01; done; echo 2,0; echo 9,1; } |
        percert separable - --window 3 --time-limit 20 >"$1"; cat "$1")",
                                                 {temp_directory.write_file("out", "")});
  CHECK(contains_text(process_result.standard_output, "rows 1, 2, 3.\nRow 5"));
}

TEST_CASE("window changes do not depend on the chunk boundaries of a stream") {
  const Arguments chunks = GENERATE(
      Arguments{"", "x,", "y\n", "1,0\n3", ",1\n4,0\n2,0\n", "9,1\n1,0\n10,0"},
      Arguments{"", "A title\n", "x;z;y\r\n", "1,5;0;a\r\n",
                "3;0;b\r\n4;0;a\r\n2;0;a\r\n9;0;b\r\n1;0;a\r\n10;0;a\r\n"},
      Arguments{"--positive 1", "0 1:1\n", "1 1:3\n0 1:4\n0 1:2\n", "1 1:9 5:0\n",
                "0 1:1\n0 1:10\n"},
      // In the first chunk, column 3 is the label.
      Arguments{"--ignore 3", "0 1:1 2:0\n1 1:3\n0 1:4\n", "0 1:2 3:7\n1 1:9\n0 1:1\n0 1:10\n"},
      Arguments{"--ignore 2", "x,z,y\n1,a,0\n3,\"b\n",
                "c\",1\n4,a,0\n2,a,0\n9,a,1\n1,a,0\n10,a,0\n"},
      Arguments{"", "x,z,y\n1,a,0\n3,a,1\n", "4,a,0\n2,a,0\n9,a,1\n1,a,0\n10,a,0\n"});
  Arguments arguments = chunks;
  arguments[0] += " --window 3 --json";
  const ProcessResult process_result = stream_chunks(arguments);
  INFO(process_result.standard_error);
  REQUIRE(process_result.exit_code == 0);
  CHECK(get_changed_rows(process_result.parse_json()) == std::vector<std::size_t>{3, 5, 7});
  CHECK(process_result.parse_json()["rows"] == 7);
}

TEST_CASE("a stream rejects rows that contradict the inferred format") {
  std::string single_class_rows;
  for (int row = 0; row < 100; ++row) single_class_rows += "1,a\n";
  // Every chunk before the last is valid. The last one closes the stream.
  const auto read_stream_error = [](const Arguments& chunks,
                                    const std::string& positive_class = "") {
    const TemporaryDirectory temp_directory;
    const std::string path = temp_directory.get_path("pipe");
    REQUIRE(mkfifo(path.c_str(), 0600) == 0);
    percert::TableOptions options;
    if (!positive_class.empty()) options.positive = {positive_class};
    percert::TableStream stream(path, options);
    std::ofstream writer(path);
    for (std::size_t i = 0; i + 1 < chunks.size(); ++i) {
      writer << chunks[i] << std::flush;
      REQUIRE(stream.read_chunk().has_value());
    }
    writer << chunks.back();
    writer.close();
    const auto error = catch_input_error([&] {
      while (stream.read_chunk()) continue;
    });
    return error ? std::string(to_string(error->get_code())) + ": " + error->what() : "";
  };
  CHECK(contains_text(
      read_stream_error({"x,y\n" + single_class_rows, single_class_rows, "1,a\nx,a\n"}),
      "line 203, column 1"));
  CHECK(read_stream_error({single_class_rows, "2,b\n", "3,c\n"}).starts_with("unsupported"));
  CHECK(read_stream_error({single_class_rows, "2,A\n"}).starts_with("ambiguous_input"));
  CHECK(read_stream_error({single_class_rows, "2,a\n"}, "b").starts_with("unknown_name"));
  CHECK(read_stream_error({single_class_rows, "2,>50K\n", "3,c\n"}, ">50K").empty());
  CHECK(read_stream_error({"0 1:1\n1 1:2\n", "0 0:1\n"}).starts_with("ambiguous_input"));
  std::string integer_rows;
  for (int row = 0; row < 100; ++row) integer_rows += "1;0\n";
  CHECK(read_stream_error({integer_rows, "2,5;1\n", "3;1\n", "4,5;1\n"}).empty());
  CHECK(contains_text(read_stream_error({integer_rows, "2,5;1\n", "1.500;1\n"}),
                      "line 102, column 1"));
  CHECK(
      contains_text(read_stream_error({integer_rows, "2.5;1\n", "1,5;1\n"}), "line 102, column 1"));
  CHECK(contains_text(read_stream_error({""}), "pipe"));
  std::array<std::string, 2> label_blocks;
  for (std::size_t label = 0; label < 24; ++label) {
    label_blocks.at(label / 12) += "7," + std::to_string(label) + "\n";
  }
  CHECK(read_stream_error({label_blocks[0], label_blocks[1]}, "1").starts_with("ambiguous_input"));
}

TEST_CASE("an idle stream stops at the time limit") {
  const ProcessResult process_result = run_shell(
      R"(percert separable - --window 3 --json --time-limit 0.3 < <(printf %s "$1"; sleep 1))",
      {changing_table});
  CHECK(process_result.exit_code == 3);
  CHECK(process_result.parse_json()["verdict"] == "undecided");
}

TEST_CASE("the checker reports the rule that each tampered certificate violates") {
  const TemporaryDirectory temp_directory;
  const std::string line_path = temp_directory.write_file("line.csv", changing_table);
  const std::string three_class_path =
      temp_directory.write_file("three.csv", "x,y\n1,a\n2,b\n3,c\n");
  const std::string interleaved_path =
      temp_directory.write_file("mixed.csv", "x,y\n1,a\n2,b\n3,a\n9,c\n");
  const std::string signed_path = temp_directory.write_file("signs.csv", "x,y\n0,0\n1,1\n-2,0\n");
  const std::string and_path = get_case_path("and.csv");
  nlohmann::json certificate;
  const auto generate_certificate = [&](const std::string& input, const std::string& options) {
    const std::string path = temp_directory.get_path("good.json");
    REQUIRE(
        run_shell("percert separable $1 $2 --certificate $3", {input, options, path}).exit_code ==
        0);
    certificate = nlohmann::json::parse(read_file(path));
  };
  const auto check_rejection = [&](const std::string& rule, const nlohmann::json& edits) {
    nlohmann::json tampered_certificate = certificate;
    for (const auto& edit : edits.items())
      tampered_certificate[nlohmann::json::json_pointer(edit.key())] = edit.value();
    const ProcessResult process_result =
        run_checker(temp_directory.write_file("bad.json", tampered_certificate.dump()));
    INFO(edits.dump());
    CHECK(process_result.exit_code == 1);
    CHECK(contains_text(process_result.standard_error, "rule " + rule + ":"));
  };
  const nlohmann::json empty_array = nlohmann::json::array();

  generate_certificate(signed_path, "--no-bias --ties negative");
  check_rejection("origin", {{"/threshold", "1"}});
  check_rejection("planes", {{"/bias", true}});
  check_rejection("planes", {{"/ties", "positive"}});
  check_rejection("separates", {{"/weights/0", "0"}});
  generate_certificate(and_path, "--no-bias");
  check_rejection("conflict-strict", {{"/ties", "negative"}});
  check_rejection("conflict-balance", {{"/bias", true}});
  check_rejection("conflict-sum", {{"/problem/rows/0/x", "0 1"}});
  generate_certificate(temp_directory.write_file("wide.csv", "x,y\n1,1\n-2,0\n"),
                       "--no-bias --max-margin");
  check_rejection("margin-widest", {{"/support/0/row", 2}});
  check_rejection("support-classes", {{"/support", empty_array}});
  check_rejection("planes", {{"/ties", "negative"}});

  generate_certificate(three_class_path, "--multiclass joint");
  check_rejection("outscores", {{"/results/0/weights", {"0"}}, {"/results/0/threshold", "0"}});
  check_rejection("machine", {{"/activation", "step"}});
  check_rejection("machine", {{"/results", empty_array}});
  check_rejection("classes", {{"/problem/rows/0/y", "110"}});
  check_rejection("row-labels",
                  {{"/problem/rows", R"([{"row": 3, "y": "2:1", "x": "3"}])"_json}, {"/rows", 1}});
  check_rejection("classes", {{"/problem/outputs/1/positive", "a"}});
  check_rejection("origin", {{"/bias", false}});
  check_rejection("kind", {{"/multiclass", "pairs"}});
  generate_certificate(interleaved_path, "--multiclass joint");
  check_rejection("joint-sum", {{"/conflict/0/class", "c"}});
  check_rejection("rival", {{"/conflict/0/class", "a"}});
  check_rejection("known-class", {{"/conflict/0/class", "z"}});
  check_rejection("conflict-size", {{"/conflict", empty_array}});
  check_rejection("positive-multiplier", {{"/conflict/0/multiplier", "0"}});
  generate_certificate(interleaved_path, "--multiclass pairs");
  check_rejection("known-row", {{"/results/0/conflict/0/row", 4}});
  check_rejection("separates", {{"/results/1/weights/0", "0"}});
  check_rejection("proves-something", {{"/results", empty_array}});

  generate_certificate(line_path, "--prefix");
  check_rejection("conflict-rows", {{"/first_breaking_row", 2}});
  check_rejection("separates", {{"/first_breaking_row", 4}});
  generate_certificate(line_path, "--window 3");
  check_rejection("conflict-rows", {{"/window", 2}});
  check_rejection("separates", {{"/window", 4}});
  check_rejection("window-stretches", {{"/window", 0}});
  check_rejection("window-stretches", {{"/stretches/1/last_row", 1}});
  check_rejection("window-changes", {{"/changes/0/row", 4}});
  check_rejection("window-changes", {{"/changes/3", certificate["changes"][0]}});
  check_rejection("verdict", {{"/verdict", "separable"}});
  generate_certificate(line_path, "--repair");
  check_rejection("separates", {{"/removed_rows", empty_array}});
  check_rejection("repair-reasons", {{"/reasons/0/row", certificate["reasons"][1]["row"]}});
  check_rejection("repair-disjoint",
                  {{"/disjoint_conflicts/1", certificate["disjoint_conflicts"][0]}});
  check_rejection("repair-summary", {{"/lower_bound", 3}});
  check_rejection("repair-summary",
                  {{"/disjoint_conflicts", {certificate["disjoint_conflicts"][0]}},
                   {"/lower_bound", 1},
                   {"/least", true}});
  check_rejection("repair-summary",
                  {{"/disjoint_conflicts", {certificate["disjoint_conflicts"][0]}},
                   {"/lower_bound", 1},
                   {"/least", false},
                   {"/reasons", empty_array}});
}
