#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;

namespace {

/// A directory of functions, tables and networks. Every single output is x1 & !x2, or b & !a.
class NameMatchingFixture {
 public:
  NameMatchingFixture() {
    directory_.write_file("ba.csv", "b,a\n0,1\n1,0\n");
    directory_.write_file("x21.csv", "x2,x1,y\n0,0,0\n0,1,1\n1,0,0\n1,1,0\n");
    directory_.write_file("pq.csv", "y,p,q\n0,0,0\n1,1,0\n0,0,1\n0,1,1\n");
    directory_.write_file("bare.csv", "0,0,0\n1,0,0\n0,1,1\n1,1,0\n");
    directory_.write_file("x21.pla", ".i 2\n.o 1\n.ilb x2 x1\n01 1\n");
    directory_.write_file("fg.pla", ".i 2\n.o 2\n.ilb a b\n.ob f g\n11 10\n10 01\n");
    directory_.write_file("gf.pla", ".i 2\n.o 2\n.ilb b a\n.ob g f\n11 01\n01 10\n");
    directory_.write_file("gh.pla", ".i 2\n.o 2\n.ilb b a\n.ob g h\n11 01\n01 10\n");
    directory_.write_file("gf.csv", "a,b,g,f\n0,0,0,0\n1,0,1,0\n0,1,0,0\n1,1,0,1\n");
    directory_.write_file("dc.pla", ".i 2\n.o 2\n11 1-\n10 01\n");
    directory_.write_file("one.csv", "a,y\n0,0\n1,0\n");
    directory_.write_file("e8.hex", "e8\n");
    directory_.write_file("text.csv", "colour,ripe\nred,yes\ngreen,no\n");
    get_output_text(
        "two-layer 'expr:b&!a' -o ba.json && percert two-layer hex:2 -o h2.json && "
        "percert two-layer x21.csv -o x21.json && percert two-layer fg.pla -o fg.json && "
        "percert two-layer dc.pla -o dc.json");
  }

  std::string get_output_text(const std::string& command) const {
    const ProcessResult process = run_command(command);
    INFO(command << "\n" << process.standard_error);
    REQUIRE(process.exit_code == 0);
    return process.standard_output;
  }

  nlohmann::json get_output_json(const std::string& command) const {
    return nlohmann::json::parse(get_output_text(command + " --json"));
  }

  bool are_equivalent(const std::string& operands) const {
    return get_output_json("equivalent " + operands)["verdict"] == "equivalent";
  }

  bool has_no_errors(const std::string& operands) const {
    return get_output_json("predict " + operands)["errors"] == 0;
  }

  bool has_note(const std::string& command, const std::string& note) const {
    return contains_text(get_output_text(command), note) &&
           contains_text(get_output_json(command)["notes"].dump(), note);
  }

  std::string get_failure_code(const std::string& command) const {
    return get_error_code(run_command(command).standard_error);
  }

  /// Returns whether `command` reports an input mismatch that names `name`.
  bool reports_mismatch(const std::string& command, const std::string& name) const {
    const std::string error_text = run_command(command).standard_error;
    return get_error_code(error_text) == "input_mismatch" &&
           contains_text(error_text, '"' + name + '"');
  }

 private:
  ProcessResult run_command(const std::string& command) const {
    return run_shell("cd \"$1\" && percert " + command, {directory_.get_path(".")});
  }

  TemporaryDirectory directory_;
};

}  // namespace

TEST_CASE("inputs are matched identically with and without a table") {
  const NameMatchingFixture fixture;
  for (const std::string table_option : {"", " --on ba.csv", " --on bare.csv"}) {
    CHECK(fixture.are_equivalent("ba.json hex:4" + table_option));
    CHECK_FALSE(fixture.are_equivalent("hex:2 ba.json" + table_option));
  }
  for (const std::string table_option : {"", " --on x21.csv", " --on x21.pla"}) {
    CHECK(fixture.are_equivalent("x21.json h2.json" + table_option));
    CHECK(fixture.are_equivalent("h2.json hex:2" + table_option));
    CHECK(fixture.are_equivalent("x21.pla h2.json" + table_option));
  }
  CHECK(fixture.are_equivalent("h2.json hex:2 --on pq.csv"));
  for (const std::string table : {"x21.pla", "x21.csv", "pq.csv", "'expr:a&!b'"}) {
    CHECK(fixture.has_no_errors("h2.json " + table));
  }
  CHECK(fixture.has_no_errors("ba.json bare.csv"));
  CHECK(fixture.reports_mismatch("predict ba.json 'expr:a&c'", "b"));
  CHECK(fixture.get_failure_code("predict ba.json hex:e8") == "input_mismatch");
}

TEST_CASE("every command reports how it matched generated names") {
  const NameMatchingFixture fixture;
  CHECK(fixture.has_note("equivalent 'expr:x2&!x3' hex:0c", "matched by name"));
  for (const std::string command :
       {"equivalent 'expr:x2&!x3' hex:2", "predict ba.json hex:4", "train hex:4 --frozen ba.json",
        "train hex:4 --init ba.json --all-layers"}) {
    CHECK(fixture.has_note(command, "matched in order"));
  }
  CHECK_FALSE(contains_text(fixture.get_output_text("predict h2.json hex:2"), "matched"));
}

TEST_CASE("outputs are matched by name, also with --output-index") {
  const NameMatchingFixture fixture;
  for (const std::string output_option : {"", " --output-index 1", " --output-index 2"}) {
    for (const std::string operands : {"fg.json fg.pla", "fg.json gf.pla", "fg.json gf.csv"}) {
      CHECK(fixture.has_no_errors(operands + output_option));
    }
    CHECK(fixture.are_equivalent("fg.pla gf.pla" + output_option));
    CHECK(fixture.are_equivalent("fg.json gf.pla --on gf.csv" + output_option));
  }
  CHECK(fixture.reports_mismatch("equivalent fg.pla gh.pla", "h"));
  CHECK(fixture.reports_mismatch("predict fg.json gh.pla", "f"));
  CHECK(fixture.reports_mismatch("predict fg.json gh.pla --output-index 1", "f"));
  CHECK(fixture.has_note("equivalent fg.pla dc.pla", "outputs of the first (f, g)"));
  CHECK(fixture.has_no_errors("dc.json dc.pla --output-index 2"));
  CHECK(fixture.are_equivalent("dc.json dc.pla --on dc.pla --output-index 2"));
  fixture.get_output_text("train fg.pla -o start.json");
  CHECK(fixture.get_output_json("train gf.pla --init start.json --output-index 1")["updates"] == 0);
}

TEST_CASE("a layer trained on frozen layers is rejected as a model of the inputs") {
  const NameMatchingFixture fixture;
  fixture.get_output_text("two-layer hex:6 --form cover -o xor.json");
  fixture.get_output_text(
      "train hex:6 --frozen xor.json --certificate proof.json --json > last.json");
  for (const std::string last_layer_path : {"last.json", "proof.json"}) {
    for (const std::string& command :
         {"predict " + last_layer_path + " hex:6", "equivalent hex:6 " + last_layer_path,
          "two-layer " + last_layer_path, "train hex:6 --init " + last_layer_path}) {
      CHECK(fixture.get_failure_code(command) == "unsupported");
    }
    CHECK(fixture.get_output_json("train hex:6 --frozen xor.json --init " +
                                  last_layer_path)["updates"] == 0);
  }
}

TEST_CASE("the format option applies to the operand without a recognized extension") {
  const NameMatchingFixture fixture;
  CHECK(fixture.are_equivalent("- hex:4 --format json < ba.json"));
  fixture.get_output_text("two-layer hex:e8 -o e8.json");
  CHECK(fixture.are_equivalent("e8.hex e8.json --format hex"));
  CHECK(fixture.get_failure_code("equivalent x21.csv hex:4") == "syntax_error");
}

TEST_CASE("two-layer preserves class names and avoids collisions with input names") {
  const NameMatchingFixture fixture;
  fixture.get_output_text(
      "separable text.csv --json > unit.json && percert two-layer unit.json -o two.json");
  const nlohmann::json answer = fixture.get_output_json("predict two.json text.csv");
  CHECK(answer["classes"] == nlohmann::json::array({"yes", "no"}));
  CHECK(answer["errors"] == 0);
  CHECK(contains_text(fixture.get_output_text("two-layer 'expr:h2&!h1' --explain"),
                      "y = [h_1 - h_2 > 0]"));
  CHECK(contains_text(fixture.get_output_text("two-layer 'expr:!y' --explain"), "y_ = 1 - y"));
}

TEST_CASE("the dataset summary distinguishes outputs from classes and omits absent classes") {
  const NameMatchingFixture fixture;
  const std::string text = fixture.get_output_text("order gf.csv --label g,f");
  CHECK(contains_text(text, "2 outputs"));

  CHECK(contains_text(fixture.get_output_text("separable one.csv"), "Positive: no rows."));
}
