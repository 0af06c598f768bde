#include <string>
#include <tuple>

#include "formats/table_options_json.hpp"
#include "percert/prediction.hpp"
#include "support/limits.hpp"
#include "test_support/catch.hpp"
#include "test_support/files.hpp"
#include "test_support/tables.hpp"

using namespace percert;
using namespace percert::testing;
using enum ErrorCode;

namespace {

/// "positive/negative" of each target of a table with these labels.
std::string format_target_classes(std::initializer_list<const char*> labels,
                                  const std::string& options = "") {
  std::string text = "x,y\n";
  for (const char* label : labels) text += std::string("1,") + label + "\n";
  std::string result;
  for (const Target& target : read_table_text(text, options).targets) {
    result += (result.empty() ? "" : " ") + target.positive + "/" + target.negative;
  }
  return result;
}

/// Rows "prefix1,1", "prefix2,0", and so on.
std::string make_numbered_rows(std::size_t row_count, const std::string& prefix = "") {
  std::string text;
  for (std::size_t row = 1; row <= row_count; ++row) {
    text += prefix + std::to_string(row) + "," + std::to_string(row % 2) + "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("columns are selected by name, number or range") {
  const char* const text = "a,1,Größe,y\n1,0,5,0\n0,1,6,1\n";
  CHECK(summarize_table(text, "--label 1") == "1 Größe y; 0 5 0 -> 1; 1 6 1 -> 0");
  CHECK(summarize_table(text, "--label name:1 --ignore GRÖßE,4") == "a; 1 -> 0; 0 -> 1");
  CHECK(summarize_table(text, "--label 1-2 --features y") == "y; 0 -> 10; 1 -> 01");
  CHECK(summarize_table(text, "--no-label --features 3-4") == "Größe y; 5 0; 6 1");
  CHECK(summarize_table(text, "--ignore y,2") == "a; 1 -> 0; 0 -> 1");
  CHECK(summarize_table("a,a,y\n1,2,0\n") == "a a.2; 1 2 -> 0");
  check_table_rejected(text, "--label z", {unknown_name, "Größe", "label"});
  check_table_rejected(text, "--ignore 5", {invalid_option, "", "ignore"});
  check_table_rejected(text, "--features y", {invalid_option, "column 4", "features"});
  check_table_rejected(text, "--ignore 1-3", {missing_value, "", "features"});
  check_table_rejected(text, "--ignore 1-4", {invalid_option, "", "ignore"});
  check_table_rejected(text, "--ignore \"a", {invalid_option, "", "ignore"});
  check_table_rejected(text, "--no-label --label y", {invalid_option, "", "no_label"});
  check_table_rejected(text, "--format xls", {invalid_option, "libsvm", "format"});
  check_table_rejected("a,a,y\n1,2,0\n", "--label a",
                       {ambiguous_input, "columns 1 and 2", "label"});
}

TEST_CASE("typed selectors distinguish names from numbers") {
  const auto input = InputSource::from_text("t", "2,b,\"c, d\",y\n1,2,3,0\n4,5,6,1\n");
  const auto get_feature_names = [&](const TableOptions& options) {
    return read_table(input, options).feature_names;
  };
  CHECK(get_feature_names({.features = {"2"}}) == std::vector<std::string>{"2"});
  CHECK(get_feature_names({.features = {ColumnSelector(2, 3)}}) ==
        std::vector<std::string>{"b", "c, d"});
  TableOptions unquoted_options;
  set_table_option(unquoted_options, "features", "c, d");
  CHECK(get_feature_names(unquoted_options) == std::vector<std::string>{"c, d"});
}

TEST_CASE("table options round-trip through JSON") {
  const Json json{{"format", "tsv"},         {"label", "y,3-7,name:1,\"a,b\""},
                  {"positive", ">0"},        {"missing", "drop-rows"},
                  {"reference", "dose=low"}, {"decimal", "comma"},
                  {"header", false},         {"index_base", 0U}};
  const TableOptions options = parse_table_options(json);
  CHECK(options.format == InputFormat::tsv);
  CHECK(options.label == std::vector<ColumnSelector>{"y", {3, 7}, "1", "a,b"});
  CHECK(options.missing == MissingPolicy::drop_rows);
  CHECK(options.reference.at(0).level == "low");
  CHECK(to_json(options).dump() == json.dump());
}

TEST_CASE("NA is a level of a column that is declared categorical") {
  const char* const text = "country,y\nNA,0\nDE,1\n";
  CHECK(summarize_table(text, "--categorical 1") == "country=DE country=NA; 0 1 -> 0; 1 0 -> 1");
  CHECK(summarize_table(text, "--categorical 1 --missing drop-rows") == "country=DE; 1 -> 1");
  check_table_rejected(text, "", {missing_value, "line 2"});
  check_table_rejected("code,y\n7,1\nNA,0\n", "--categorical 1", {missing_value, "line 3"});
  const Dataset data = read_table_text(text, "--categorical 1");
  CHECK(data.warnings.size() == 1);
  const Model model = make_model({2, Activation::step, {{Unit{{1, 0}, 0}}}}, data);
  CHECK(read_table_for(model, InputSource::from_text("t", text)).feature_names ==
        data.feature_names);
}

TEST_CASE("the default positive class") {
  CHECK(format_target_classes({"10", "9"}) == "10/9");
  CHECK(format_target_classes({"1", "1.0", "+1", "-1"}) == "1/-1");
  CHECK(format_target_classes({"TRUE", "true", "False"}) == "TRUE/False");
  CHECK(format_target_classes({"Да", "Нет"}) == "Да/Нет");
  CHECK(format_target_classes({"B", "a"}) == "B/a");
  CHECK(format_target_classes({"c", "a", "b"}) == "a/b,c b/a,c c/a,b");
  for (const char* single_label : {"0", "-1", "false", "No"})
    CHECK(format_target_classes({single_label}) == std::string("/") + single_label);
  CHECK(format_target_classes({"a"}) == "a/");
  CHECK(read_table_text("1,a\n2,b\n").targets[0].is_positive_class_arbitrary);
  CHECK_FALSE(read_table_text("1,no\n2,yes\n").targets[0].is_positive_class_arbitrary);
}

TEST_CASE("the options that select classes") {
  CHECK(format_target_classes({"1", "2", "3"}, "--positive 3.0,1") == "1,3/2");
  CHECK(format_target_classes({"Yes", "no"}, "--positive yes") == "Yes/no");
  CHECK(format_target_classes({">50K", "<=50K"}, "--positive >50K") == ">50K/<=50K");
  CHECK(format_target_classes({"a", "A", "b"}, "--positive a,A") == "A,a/b");
  CHECK(format_target_classes({"a", "A", "b"}, "--classes a,A") == "A/a");
  const char* const text = "7,1\n8,2\n9,3\n";
  CHECK(summarize_table(text, "--positive >2") == "x1; 7 -> 0; 8 -> 0; 9 -> 1");
  CHECK(summarize_table(text, "--positive <=2") == "x1; 7 -> 1; 8 -> 1; 9 -> 0");
  CHECK(summarize_table(text, "--positive !=2") == "x1; 7 -> 1; 8 -> 0; 9 -> 1");
  CHECK(summarize_table(text, "--classes 3,1") == "x1; 7 -> 1; 9 -> 0");
  CHECK(read_table_text(text, "--classes 3,1").row_numbers == std::vector<std::size_t>{1, 3});
  check_table_rejected(text, "--positive 4", {unknown_name, "\"1\", \"2\", \"3\"", "positive"});
  check_table_rejected(text, "--classes 1,4", {unknown_name, "\"1\", \"2\", \"3\"", "classes"});
  check_table_rejected(text, "--classes 1", {invalid_option, "", "classes"});
  check_table_rejected("1,1,1\n", "--label 2-3 --classes 0,1", {invalid_option, "", "classes"});
  check_table_rejected("1,a\n2,b\n", "--positive >0", {invalid_value, "line 1", "positive"});
  check_table_rejected("1,yes\n2,no\n3,Yes\n", "", {ambiguous_input, "line 3", "classes"});
  check_table_rejected("1,yes\n2,no\n3,Yes\n", "--positive yes",
                       {ambiguous_input, "line 3", "positive"});
  check_table_rejected(make_numbered_rows(21, "1,"), "--ignore 3",
                       {ambiguous_input, "21", "label"});
  check_table_rejected(make_numbered_rows(limits::classes + 1), "--label 1",
                       {limit_exceeded, "", "positive"});
}

TEST_CASE("text columns and missing values") {
  const char* const text = "t,n,b,y\nred,.5,Истина,0\n?,2,FALSE,1\nBlue,3,true,1\nred,4,ложь,0\n";
  check_table_rejected(text, "", {missing_value, "line 3, column 1 (t)", "missing"});
  CHECK(summarize_table(text, "--missing drop-rows") ==
        "t=Blue t=red n b; 0 1 1/2 1 -> 0; 1 0 3 1 -> 1; 0 1 4 0 -> 0");
  CHECK(read_table_text(text, "--missing category").text_columns.at(0).values ==
        std::vector<std::string>{"?", "Blue", "red"});
  CHECK(summarize_table("10,0\n9,1\n9.0,1\n", "--categorical 1") ==
        "x1=9 x1=9.0 x1=10; 0 0 1 -> 0; 1 0 0 -> 1; 0 1 0 -> 1");
  check_table_rejected("1,0\nNA,1\n", "--missing category",
                       {missing_value, "line 2", "categorical"});
  check_table_rejected("a,y\n1,0\n#N/A,1\n", "", {missing_value, "line 3"});
  check_table_rejected("a,y\n,0\n", "--missing drop-rows", {missing_value, "", "ignore"});
  check_table_rejected("a,y\nann,0\nbob,1\neve,0\n", "", {ambiguous_input, "column 1", "ignore"});
  check_table_rejected("a,y\nm,0\nM,1\nm,0\n", "", {ambiguous_input, "line 3", "categorical"});
  check_table_rejected("a,y\n5%,0\n5%,1\n", "", {invalid_value, "\"5%\""});
  check_table_rejected("a,y\n5 kg,0\n5 kg,1\n", "", {invalid_value, "\"5 kg\""});
}

TEST_CASE("invalid cells and rows are rejected with their location") {
  for (const char* cell : {"x", "-", ".", "1.2.3", "1-2", "--1", "1 2", "1e", "inf", "\xff"}) {
    check_table_rejected(std::string("a,b,y\r\n1,2,0\r\n3,4,1\r\n5,") + cell + ",1\r\n", "",
                         {cell[0] == '\xff' ? syntax_error : invalid_value, "line 4"});
  }
  check_table_rejected("a,y\nx,0\n2,1\n3,1\n", "",
                       {invalid_value, "line 2, column 1 (a)", "categorical"});
  check_table_rejected("a,y\n1/0,0\n", "", {invalid_value, "line 2"});
  check_table_rejected("a,y\n1e10000,0\n", "", {limit_exceeded, "line 2"});
  check_table_rejected("a,b,y\n1,2,0\n1,2\n", "", {syntax_error, "line 3, column 3 (y)", "format"});
  check_table_rejected("1 2 0\n1 2 \n3 4 1\n", "", {syntax_error, "line 2"});
  check_table_rejected("a,y\n1,0\n1,2,0\n", "", {syntax_error, "line 3"});
  check_table_rejected("1,0\n1,2,0\n3,4,1\n", "", {syntax_error, "line 2"});
  check_table_rejected("a,y\n1,0\n2,\"b\n", "", {syntax_error, "line 3, column 2"});
  check_table_rejected(make_numbered_rows(60, ",") + "5,1,0\n", "",
                       {invalid_value, "line 61, column 1", "ignore"});
  check_table_rejected("", "", {missing_value});
  check_table_rejected("a,y\n", "", {missing_value, "", "header"});
  check_table_rejected("1\n2\n", "", {missing_value, "", "format"});
}

TEST_CASE("likely identifiers and typos get a note") {
  CHECK(has_note(read_table_text(make_numbered_rows(30)), "\"x1\""));
  CHECK(read_table_text(make_numbered_rows(30) + "7,1\n").notes.empty());
  CHECK(has_note(read_table_text(make_numbered_rows(30, "p") + make_numbered_rows(30, "p")),
                 "30 levels"));
  check_table_rejected(make_numbered_rows(30) + "7,l\n", "",
                       {ambiguous_input, "line 31", "na_values"});
  std::string csv_text = "x,y\n";
  for (int row = 0; row < 10; ++row) csv_text += "1,no\n2,yes\n";
  CHECK(has_note(read_table_text(csv_text + "3,yse\n"), "\"y=yse\""));
}

TEST_CASE("an identifier in a sparse table and a singleton level get a note") {
  std::string text = "year,kind,y\n";
  for (int row = 0; row < 200; ++row) {
    text +=
        std::to_string(row) + ",k" + std::to_string(row / 4) + "," + std::to_string(row % 2) + "\n";
  }
  CHECK(has_note(read_table_text(text), "\"year\""));
  CHECK_FALSE(has_note(read_table_text(text), "\"kind=k"));
  CHECK_FALSE(has_note(read_table_text(text + "0,k1,1\n"), "\"year\""));
  CHECK(has_note(read_table_text(text + "0,k1.,1\n"), "\"kind=k1.\""));
}

TEST_CASE("invisible padding creates no class or level") {
  CHECK(format_target_classes({"no", "no\u00a0", "\u200byes", "yes"}) == "yes/no");
  CHECK(format_target_classes({"0", "1\u00a0", "1"}) == "1/0");
  CHECK(summarize_table("a,b,y\nu,1,0\nu\u00a0,2,1\n") == "a=u b; 1 1 -> 0; 1 2 -> 1");
}

TEST_CASE("reference coding gives the first value of each text column no feature") {
  TableOptions options;
  options.reference_coding = true;
  const TemporaryDirectory directory;
  const Dataset data = read_table(
      directory.write_file("t.csv", "a,one,n,b,y\nv,k,5,q,0\nu,k,6,p,1\nW,k,7,q,1\nu,k,8,q,0\n"),
      options);
  CHECK(data.feature_names == std::vector<std::string>{"a=v", "a=W", "n", "b=q"});
  CHECK(data.features.get_row(0) == std::vector<Rational>{1, 0, 5, 1});
  CHECK(data.features.get_row(1) == std::vector<Rational>{0, 0, 6, 0});
  CHECK(data.features.get_row(2) == std::vector<Rational>{0, 1, 7, 1});
  CHECK(data.text_columns.at(0).values == std::vector<std::string>{"u", "v", "W"});
}

TEST_CASE("the public tables have their listed sizes") {
  if (!has_public_data()) return;
  const std::tuple<const char*, const char*, std::size_t, std::size_t> cases[] = {
      {"sonar.csv", "", 208, 60},
      {"iris.csv", "", 150, 4},
      {"iris.arff", "", 150, 4},
      {"wine.csv", "", 178, 13},
      {"wdbc.data", "--label 2 --ignore 1", 569, 30},
      {"ionosphere.csv", "", 351, 34},
      {"banknote_authentication.csv", "", 1372, 4},
      {"spambase.data", "", 4601, 57},
      {"optdigits.train.data", "", 3823, 64},
      {"clean1.data", "--ignore 1,2", 476, 166},
      {"colon.csv", "", 62, 2000},
      {"mnist_5k.csv.gz", "", 5000, 784},
      {"agaricus-lepiota.data", "--label 1 --missing category", 8124, 117},
      {"house-votes-84.data", "--label 1 --missing category", 435, 48},
      {"vote.arff", "--missing category", 435, 48},
      {"tic-tac-toe.data", "", 958, 27},
      {"heart_scale", "", 270, 13},
      {"w1a", "", 2477, 300},
      {"weather.nominal.arff", "", 14, 9},
      {"weather.numeric.arff", "", 14, 6},
      {"medical.arff", "--label 1450-1494", 978, 1449},
      {"endometrial.csv", "--label HG", 79, 3},
      {"sex2.csv", "--label case", 239, 6},
      {"penguins.csv", "--label species --missing drop-rows", 333, 10},
      {"winequality-red.csv", "", 1599, 11},
      {"house-votes-84.data", "--label 1 --missing drop-rows", 232, 32},
      {"coq_feat100_1.csv", "", 100, 100},
  };
  for (const auto& [file_name, options, row_count, feature_count] : cases) {
    CAPTURE(file_name);
    const Dataset data =
        read_table(get_public_data_path(file_name), parse_table_arguments(options));
    CHECK(data.features.rows() == row_count);
    CHECK(data.features.columns() == feature_count);
    CHECK(data.feature_names.size() == feature_count);
  }
}
