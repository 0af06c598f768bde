#include <bit>

#include "percert/core/error.hpp"
#include "percert/function.hpp"
#include "test_support/boolean_functions.hpp"
#include "test_support/catch.hpp"
#include "test_support/files.hpp"
#include "test_support/tables.hpp"

using namespace percert;
using namespace percert::testing;
using enum ErrorCode;

namespace {

std::string read_as_hex(const std::string& input) {
  return parse_test_truth_table(input).hex();
}

void check_function_rejected(const std::string& input, const ExpectedError& expected,
                             const TableOptions& options = {}) {
  CAPTURE(input.substr(0, 100));
  check_input_error([&] { read_input(input, options); }, expected);
}

TableOptions make_output_options(std::uint64_t output_index) {
  TableOptions options;
  options.output_index = output_index;
  return options;
}

/// Returns each output's on-set and, after a slash, its care set.
std::string read_truth_tables(const std::string& file_name, const std::string& content) {
  const TemporaryDirectory directory;
  std::string text;
  for (const FunctionOutput& output :
       read_function(directory.write_file(file_name, content)).outputs) {
    text += (text.empty() ? "" : " ") + output.on_set.value().hex();
    if (output.care_set) text += "/" + output.care_set->hex();
  }
  return text;
}

}  // namespace

TEST_CASE("every format puts the first input in the lowest bit") {
  CHECK(read_as_hex("expr:a|b&c&0") == "aa");
  CHECK(read_as_hex("expr:b|a&c&0") == "cc");
  CHECK(read_as_hex("expr:c|a&b&0") == "f0");
  CHECK(read_as_hex("expr:a&(b|!c)") == "8a");
  CHECK(read_as_hex("game:[2;2,1,-1]") == "8a");
  CHECK(read_as_hex("hex:0x8A") == "8a");
  CHECK(read_truth_tables("f.truth", "10001010\r\n\n# another\n 11110000 \n") == "8a f0");
  CHECK(read_truth_tables("f.PLA", ".i 3\n.o 1\n11- 1\n1-0 1\n") == "8a");
  CHECK(parse_test_truth_table("hex:00000000000000020000000000000001") ==
        tabulate_predicate(
            7, [](std::size_t assignment) { return assignment == 0 || assignment == 65; }));
  CHECK(read_truth_tables("f.pla", ".i 8\n.o 1\n100000-1 1\n") ==
        tabulate_predicate(8, [](std::size_t assignment) {
          return assignment == 129 || assignment == 193;
        }).hex());
  const Dataset dataset = read_dataset("hex:8a");
  CHECK(dataset.features.get_row(1) == std::vector<Rational>{1, 0, 0});
  CHECK(dataset.targets.at(0).labels == Labels{0, 1, 0, 1, 0, 0, 0, 1});
}

TEST_CASE("expressions have the usual precedence, and naturally sorted names") {
  CHECK(read_as_hex("expr:a | b ^ c & !d") == read_as_hex("expr:a||(b^(c&&(~d)))"));
  CHECK(read_as_hex("expr:a^b") == "6");
  CHECK(read_as_hex("expr:true") == "1");
  CHECK(read_function("expr:x10&x2|y&x|x02&да").input_names ==
        std::vector<std::string>{"x", "x02", "x2", "x10", "y", "да"});
  check_function_rejected("expr:a&(b|", {syntax_error, "character 11"});
  check_function_rejected("expr:(a b)", {syntax_error, "character 9"});
  check_function_rejected("expr:a∧b", {syntax_error, "character 7"});
  check_function_rejected("expr:¬a", {syntax_error, "character 6"});
  check_function_rejected("expr:a&2", {syntax_error, "character 8"});
  CHECK(read_as_hex("expr:" + std::string(1000, '(') + "a" + std::string(1000, ')')) == "2");
  check_function_rejected("expr:" + std::string(100000, '('), {limit_exceeded, "character 1006"});
  check_function_rejected("expr:" + std::string(100000, '!') + "a",
                          {limit_exceeded, "character 1006"});
}

TEST_CASE("games are exact, and can be combined") {
  CHECK(read_as_hex("game:[0.8;0.7,0.1,0.2]") == "a8");
  CHECK(read_as_hex("game: [2; 1^3] & [1; 1,0,0] | [1: 0^2,1]") == "f8");
  const WeightedVotingGame game{{Rational(1, 2), Rational(1, 3)}, Rational(5, 6)};
  CHECK(game.to_unit().threshold == Rational(2, 3));
  check_function_rejected("game:[2;1,1]&[1;1]", {input_mismatch, "character 14"});
  check_function_rejected("game:[2;1,x]", {syntax_error, "character 11"});
  check_function_rejected("game:[2;1^0]", {syntax_error, "character 11"});
  check_function_rejected("game:[2,1,1]", {syntax_error, "character 8"});
  check_function_rejected("game:[2;1^99999999999999999999]", {limit_exceeded});
  check_function_rejected("game:[2;1e9999^99999]", {limit_exceeded});
}

TEST_CASE("a table of an expression agrees with evaluating it at each input") {
  Random generator(5);
  for (std::size_t input_count = 1; input_count <= 24; ++input_count) {
    Expression expression;
    for (const unsigned bit_count : {3U, 58U, 90U}) {
      WeightedVotingGame game{{}, generator.draw_integer(bit_count)};
      for (std::size_t j = 0; j < input_count; ++j)
        game.weights.emplace_back(generator.draw_integer(bit_count));
      const std::size_t node = expression.add_game(game);
      if (node > 0) expression.add_node(Expression::Operator::exclusive_or, node - 1, node);
      if (input_count > 20) break;
    }
    const std::size_t root_node = expression.nodes.size() - 1;
    expression.add_node(Expression::Operator::exclusive_or, root_node,
                        expression.add_node(Expression::Operator::input, input_count - 1));
    const TruthTable table = compute_truth_table(expression, input_count);
    for (int trial = 0; trial < 40; ++trial) {
      const std::size_t assignment = generator.draw_below(table.size());
      Labels input_bits;
      for (std::size_t j = 0; j < input_count; ++j) input_bits.push_back((assignment >> j) & 1U);
      REQUIRE(table[assignment] == expression(input_bits));
    }
  }
}

TEST_CASE("families match their definitions") {
  const auto matches_definition = [](const std::string& family_name,
                                     const std::function<bool(std::size_t)>& definition) {
    return parse_test_truth_table("family:" + family_name + ":8") ==
           tabulate_predicate(8, definition);
  };
  CHECK(matches_definition(
      "parity", [](std::size_t assignment) { return std::popcount(assignment) % 2 == 1; }));
  CHECK(matches_definition("majority",
                           [](std::size_t assignment) { return std::popcount(assignment) > 4; }));
  CHECK(matches_definition("and", [](std::size_t assignment) { return assignment == 255; }));
  CHECK(matches_definition("or", [](std::size_t assignment) { return assignment != 0; }));
  CHECK(matches_definition(
      "odd-max-bit", [](std::size_t assignment) { return std::bit_width(assignment) % 2 == 1; }));
  CHECK(matches_definition(
      "comparison", [](std::size_t assignment) { return assignment % 16 > assignment / 16; }));
  CHECK(read_as_hex("family:ladder:5") == read_as_hex("expr:e|d&(c|b&a)"));
  const TruthTable weighted_game = parse_test_truth_table("game:[82;14,18,24,26,27,30,31,36,37]");
  CHECK(parse_test_truth_table("family:gabelman") ==
        tabulate_predicate(9, [&](std::size_t assignment) {
          return weighted_game[assignment] || assignment == 0b100100001 ||
                 assignment == 0b010010010 || assignment == 0b001001100;
        }));
  check_function_rejected("family:nope:3", {unknown_name});
  check_function_rejected("family:parity", {invalid_value});
  check_function_rejected("family:parity:-1", {syntax_error, "character 15"});
  check_function_rejected("family:comparison:5", {invalid_value});
  CHECK(read_function("family:parity:100").get_input_count() == 100);
  check_function_rejected("family:parity:100", {limit_exceeded});
}

TEST_CASE("invalid truth tables are rejected with the location") {
  TableOptions single_input_options;
  single_input_options.input_count = 1;
  CHECK(read_function("hex:2").get_input_count() == 2);
  CHECK(read_function("hex:2", single_input_options).get_input_count() == 1);
  check_function_rejected("hex:8", {invalid_option, "", "inputs"}, single_input_options);
  check_function_rejected("expr:a", {invalid_option, "", "inputs"}, single_input_options);
  check_function_rejected("hex:eg", {syntax_error, "character 6"});
  check_function_rejected("hex:e80", {syntax_error, "character 5"});
  check_function_rejected("hex:", {syntax_error, "character 5"});
  check_function_rejected("hex:e8,6", {input_mismatch, "character 8"});
  const TemporaryDirectory directory;
  check_function_rejected(directory.write_file("a.truth", "1000\n10x0\n"),
                          {syntax_error, "line 2, column 3"});
  check_function_rejected(directory.write_file("a.truth", "1000\n100\n"),
                          {syntax_error, "line 2, column 1"});
  check_function_rejected(directory.write_file("a.truth", "e8\n"),
                          {syntax_error, "line 1", "format"});
  check_function_rejected(directory.write_file("a.truth", "\n"), {missing_value});
}

TEST_CASE("a PLA's type determines which sets it lists") {
  const auto read_typed_pla = [](const std::string& type) {
    return read_truth_tables("f.pla", ".i 2\n.o 1\n" + type + "00 1\n10 0\n01 -\n11 ~\n.e\n");
  };
  CHECK(read_typed_pla("") == "1/b");
  CHECK(read_typed_pla(".type f\n") == "1");
  CHECK(read_typed_pla(".type fr\n") == "1/3");
  CHECK(read_typed_pla(".type fdr\n") == "1/3");
  CHECK(read_typed_pla(".type r\n") == "d");
  CHECK(read_typed_pla(".type dr\n") == "9/b");
  CHECK(read_truth_tables("f.pla", ".i 2\n.o 1\n1- 1\n11 -\n") == "2/7");
  CHECK(read_truth_tables("f.pla",
                          "title\n.i 2 # two\n.o 2\n.phase 01\n 1 2|4 3 # both\n-1\t~1\n.end\n") ==
        "a c");
}

TEST_CASE("#.phase complements an output and keeps its don't-cares") {
  CHECK(read_function(get_case_path("input/phase_out.pla")).outputs.at(0).on_set.value().hex() ==
        "8");
  CHECK(read_truth_tables("f.pla", ".i 2\n.o 2\n#.phase 10\n11 11\n00 --\n") == "8/e 6/e");
  CHECK(read_truth_tables("f.pla", "#.phase 0\n.i 2\n.o 1\n.type r\n11 0\n") == "8");
  CHECK(read_truth_tables("f.pla", ".i 2\n.o 1\n# .phase 0\n11 1\n") == "8");
  const BooleanFunction wide_function = read_function(InputSource::from_text(
      "wide.pla", ".i 40\n.o 1\n#.phase 0\n1" + std::string(39, '-') + " 1\n"));
  CHECK(wide_function.outputs.at(0).expression.value()(std::vector<std::uint8_t>(40, 0)));
  CHECK(!wide_function.outputs.at(0).expression.value()(std::vector<std::uint8_t>(40, 1)));
}

TEST_CASE("inputs and outputs past a PLA's name lists get distinct default names") {
  const BooleanFunction function = read_function(get_case_path("input/short_ob.pla"));
  CHECK(function.outputs.at(0).name == "f");
  CHECK(function.outputs.at(1).name == "y2");
  CHECK(read_function(InputSource::from_text("f.pla", ".i 2\n.o 1\n.ilb x2\n11 1\n")).input_names ==
        std::vector<std::string>{"x2", "x2_"});
}

TEST_CASE("a thousands separator in a game is rejected") {
  check_function_rejected("game:[1500;1,000,700,600]", {ambiguous_input, "character 14"});
  check_function_rejected("game:[1500;700,1,050.5]", {ambiguous_input, "character 18"});
  check_function_rejected("game:[1500; 1,200, 700, 600]", {ambiguous_input, "character 15"});
  CHECK(read_as_hex("game:[800;100,700,600]") == "c8");
  CHECK(read_as_hex("game:[800; 100, 700, 600]") == "c8");
}

TEST_CASE("a wide PLA stays symbolic, and its terms may wrap") {
  const TemporaryDirectory directory;
  const BooleanFunction wide_function = read_function(directory.write_file(
      "wide.pla", ".i 80\n.o 1\n1" + std::string(39, '-') + "\n" + std::string(39, '-') + "0 1\n"));
  const Expression& expression = wide_function.outputs.at(0).expression.value();
  Labels input(80, 1);
  CHECK_FALSE(expression(input));
  input.back() = 0;
  CHECK(expression(input));
}

TEST_CASE("invalid PLAs are rejected with the location") {
  const TemporaryDirectory directory;
  const auto check_rejected = [&](const std::string& body, const ExpectedError& expected) {
    check_function_rejected(directory.write_file("bad.pla", ".i 3\n.o 1\n" + body), expected);
  };
  check_rejected("11 1\n", {syntax_error, "line 3"});
  check_rejected("0 1\n1 1\n", {syntax_error, "line 3"});
  check_rejected("111 1\n111 11\n", {syntax_error, "line 4"});
  check_rejected("11 11\n", {syntax_error, "line 3"});
  check_rejected("1?1 1\n", {syntax_error, "line 3, column 2"});
  check_rejected("111 z\n", {syntax_error, "line 3, column 5"});
  check_rejected(".type fr\n11- 1\n-11 0\n", {invalid_value, "line 5"});
  check_rejected("111 1\n.type fr\n", {syntax_error, "line 4"});
  check_rejected(".ilb a b c d\n", {invalid_value, "line 3"});
  check_rejected("#.phase 01\n", {syntax_error, "line 3"});
  check_rejected("#.phase 0\n#.phase 1\n", {syntax_error, "line 4"});
  check_rejected(".ilb a b a\n", {invalid_value, "line 3"});
  check_rejected(".mv 3 2 4\n", {unsupported, "line 3"});
  check_rejected(".typ fr\n", {syntax_error, "line 3"});
  check_rejected(".i 4\n", {syntax_error, "line 3"});
  check_rejected(".p 2\n111 1\n", {syntax_error});
  check_function_rejected(directory.write_file("a.pla", ".i 30\n.o 100\n"), {limit_exceeded});
  check_function_rejected(directory.write_file("a.pla", "11 1\n"), {syntax_error, "line 1"});
  check_function_rejected(directory.write_file("a.txt", ".i 1\n.o 1\n1 1\n0 0\n"),
                          {ambiguous_input, "", "format"});
}

TEST_CASE("don't-care rows are omitted, and the other rows keep their numbers") {
  const TemporaryDirectory directory;
  const std::string path =
      directory.write_file("f.pla", ".i 2\n.o 2\n.ilb p q\n.ob f g\n10 -1\n11 10\n");
  TableOptions label_options;
  label_options.label = {"f"};
  check_function_rejected(path, {invalid_option, "", "output_index"}, make_output_options(3));
  check_function_rejected(path, {invalid_option, "", "label"}, label_options);
  check_function_rejected(get_case_path("and.csv"), {invalid_option, "", "output_index"},
                          make_output_options(1));
  CHECK_THROWS_AS(read_dataset(path), InputError);
  const Dataset data = read_dataset(path, make_output_options(1));
  CHECK(data.row_numbers == std::vector<std::size_t>{1, 3, 4});
  CHECK(data.feature_names == std::vector<std::string>{"p", "q"});
  CHECK(data.targets.at(0).column == "f");
  CHECK(data.targets.at(0).labels == Labels{0, 0, 1});
  CHECK_THROWS_AS(read_dataset("family:or:26"), InputError);
}
