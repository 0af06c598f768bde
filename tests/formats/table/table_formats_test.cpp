#include <sys/stat.h>
#include <zlib.h>

#include <generator>
#include <string>
#include <thread>

#include "matrix/storage.hpp"
#include "percert/core/error.hpp"
#include "test_support/catch.hpp"
#include "test_support/files.hpp"
#include "test_support/tables.hpp"

using namespace percert;
using namespace percert::testing;
using enum ErrorCode;
using namespace std::string_literals;

namespace {

constexpr const char* named_summary = "a b; 3/2 -2 -> 0; 3 1/4 -> 1";
constexpr const char* unnamed_summary = "x1 x2; 3/2 -2 -> 0; 3 1/4 -> 1";

std::string compress_gzip(std::string_view text) {
  const TemporaryDirectory directory;
  gzFile file = gzopen(directory.get_path("packed").c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return read_file(directory.get_path("packed"));
}

std::string make_random_literal(std::mt19937& generator) {
  const auto draw_digits = [&](unsigned max_length) {
    std::string text(generator() % (max_length + 1), '0');
    for (char& digit : text) digit = "0001234567899"[generator() % 13];
    return text;
  };
  const unsigned max_length = generator() % 8 == 0 ? 22 : 5;
  std::string text = draw_digits(max_length);
  if (generator() % 2 == 0) text += "." + draw_digits(max_length);
  if (text.empty() || text == ".") text += "7";
  if (generator() % 16 == 0) text += text.find('.') == std::string::npos ? "/13" : "e-3";
  return (generator() % 2 == 0 ? "-" : "") + text;
}

}  // namespace

TEST_CASE("equivalent files give the same table") {
  const std::string arff_header = "@relation r\n@attribute a real\n@attribute 'b' NUMERIC\n";
  for (const char* text : {
           "a,b,y\n1.5,-2,no\n3,.25,yes\n",
           "\xef\xbb\xbf\"a\",b,y\r\n1.50,-2.,no\r\n+3,25e-2,yes",
           "a,b,y\r3/2,-2,no\r3,1/4,yes\r",
           "a;b;y\n1,5;-2;no\n3;0,25;yes\n",
           "a\tb\ty\n1,5\t-2\tno\n3\t0,25\tyes\n",
           "a,b,y\n\"1,5\",-2,no\n3,\"0,25\",yes\n",
           "a|b|y\n1.5|-2|no\n3|.25|yes\n",
           "  a   b \t\"y\"\n 1.5  -2\t\"no\"\t\n   3 .25 yes  \n",
           "a , b , y \n 1.5 ,\t-2, \"no\" \n\"3\", 0.25, yes\n",
           "\n\na,b,y\n\n1.5,-2,no\n  \n,,\n\"\",\"\",\"\"\n3,.25,yes\n\n",
           "My data\n\na,b,y\n1.5,-2,no\n3,.25,yes\n",
           "My data,,\nExported,2024\na,b,y\n1.5,-2,no\n3,.25,yes\n",
           "sep=;\na;b;y\n1.5;-2;no\n3;.25;yes\n",
           "# it's \"odd\n#note\na,b,y\n1.5,-2,no\n# 9,9,no\n3,.25,yes\n",
           "```csv\na,b,y\n1.5,-2,no\n3,.25,yes\n```\n",
           "# a b y\n1.5 -2 no\n3 .25 yes\n",
           ",a,b,y,\n,1.5,-2,no,\n,3,.25,yes,\n",
           ",a,b,y\n0,1.5,-2,no\n1,3,.25,yes\n",
           "Unnamed: 0,a,b,y\n0,1.5,-2,no\n1,3,.25,yes\n",
           "\"a\" \"b\" \"y\"\n\"1\" 1.5 -2 \"no\"\n\"2\" 3 0.25 \"yes\"\n",
       }) {
    CAPTURE(text);
    CHECK(summarize_table(text) == named_summary);
  }
  for (const char* rows :
       {"1.5, -2, no % c\n% c\n3,.25,'yes'\n", "{0 1.5, 1 -2}\n{0 3,1 .25,2 yes}"}) {
    CHECK(summarize_table("% c\n" + arff_header + "@attribute y{no, 'yes'}\n@DATA\n" + rows) ==
          named_summary);
  }
  CHECK(summarize_table("1.5,-2,0\n3,.25,1\n") == unnamed_summary);
  CHECK(summarize_table("My data\n1.5,-2,0\n3,.25,1\n") == unnamed_summary);
  CHECK(summarize_table("# c\n-1 1:1.5 2:-2 # c\n+1 qid:3 1:3 2:.25 \n") == unnamed_summary);
  CHECK(summarize_table("0 0:1.5 1:-2\n1 0:3 1:.25\n") == unnamed_summary);
}

TEST_CASE("gzip and other encodings") {
  const std::string gzip_bytes = compress_gzip("a,b,y\n1.5,-2,no\n") + compress_gzip("3,.25,yes\n");
  CHECK(summarize_table(gzip_bytes) == named_summary);
  check_table_rejected(gzip_bytes.substr(0, gzip_bytes.size() - 5), "", {syntax_error, "gzip"});

  CHECK(summarize_table("\xe9,y\n1,0\n", "--encoding latin1") == "é; 1 -> 0");
  check_table_rejected("\xe9,y\n1,0\n", "", {syntax_error, "line 1: \"\\xe9", "encoding"});
  check_table_rejected("a,y\n1,\xe9\n", "", {syntax_error, "line 2", "encoding"});
  check_table_rejected("a,y\n1,\xe9\n", "--encoding ascii", {syntax_error, "line 2", "encoding"});
  check_table_rejected("a,y\n1,0\n", "--encoding nonsense", {invalid_option, "", "encoding"});
  std::string utf16_text = "\xff\xfe";
  for (const char character : "a\ty\r\n1\t0\r\n"s) utf16_text += {character, '\0'};
  CHECK(summarize_table(utf16_text, "--encoding UTF-16") == "a; 1 -> 0");
  check_table_rejected(utf16_text, "", {syntax_error, "UTF-16", "encoding"});
  check_table_rejected("PK\x03\x04", "", {unsupported, "spreadsheet"});
}

TEST_CASE("an ambiguous decimal mark needs --decimal") {
  const char* const text = "a\ty\n1,234\t0\n5\t1\n";
  check_table_rejected(text, "", {ambiguous_input, "line 2, column 1 (a)", "decimal"});
  CHECK(summarize_table(text, "--decimal point") == "a; 1234 -> 0; 5 -> 1");
  CHECK(summarize_table(text, "--decimal comma") == "a; 617/500 -> 0; 5 -> 1");
  check_table_rejected("a;y\n1.23;0\n1,5;1\n", "", {ambiguous_input, "line 3", "decimal"});
  check_table_rejected("a;y\n999;0\n1.500;1\n", "", {ambiguous_input, "line 3", "decimal"});
  CHECK(summarize_table("a;y\n1.500;0\n0.250;1\n") == "a; 3/2 -> 0; 1/4 -> 1");
  CHECK(summarize_table("a;y\n1.234;0\n1,5;1\n", "--decimal comma") == "a; 1234 -> 0; 3/2 -> 1");
}

TEST_CASE("the first row is a header, data, or an ambiguity error") {
  CHECK(read_table_text("sky,play\nsun,no\nsun,yes\nrain,no\n").has_header);
  CHECK_FALSE(read_table_text("sun,no\nsun,yes\nrain,no\n").has_header);
  CHECK(read_table_text("2019,2020,y\n1,2,0\n").warnings.size() == 1);
  CHECK(summarize_table("7,8\n1,0\n", "--header") == "7; 1 -> 0");
  check_table_rejected("0,1,2,3,4\n5,5,5,5,1\n", "", {ambiguous_input, "line 1", "header"});
  CHECK(read_table_text("0,1,2,3,4\n5,5,5,5,1\n", "--no-header").features.rows() == 2);
  check_table_rejected("400,500,class\n1,2,a\n3,4,b\n1,1,a\n", "",
                       {ambiguous_input, "line 1, column 3", "header"});
  check_table_rejected("tint,size,y\nred,big,y\nred,big,n\n", "",
                       {ambiguous_input, "line 1, column 1", "header"});
  CHECK(read_table_text("400,500,b\n1,2,a\n3,4,b\n1,1,a\n").features.rows() == 4);
  CHECK(read_table_text("red,yes\nblue,no\nblue,no\n").has_header);
  CHECK(has_note(read_table_text("red,yes\nblue,no\nblue,no\n"), "Line 1"));
  check_table_rejected("5.l,3.5,0\n4.9,3,1\n", "", {ambiguous_input, "line 1, column 1", "header"});
}

TEST_CASE("an index column never becomes a feature") {
  for (const char* text :
       {" a y\n0 5 0\n1 6 1\n", "   a  y\n0  5  0\n1  6  1\n", "...1,a,y\n1,5,0\n2,6,1\n"}) {
    CHECK(summarize_table(text) == "a; 5 -> 0; 6 -> 1");
  }
  const char* const numeric_header_text = ",0,1\n0,5,0\n1,6,1\n";
  check_table_rejected(numeric_header_text, "--missing drop-rows",
                       {ambiguous_input, "line 1", "header"});
  CHECK(summarize_table(numeric_header_text, "--header") == "0; 5 -> 0; 6 -> 1");
}

TEST_CASE("ARFF attributes and omitted values") {
  const std::string header =
      "@relation r\n@attribute 'it\\'s' {1,0}\n@attribute n {3,5}\n@attribute y {a,b}\n@data\n";
  CHECK(summarize_table(header + "{}\n{0 0, 1 5, 2 b}\n1,5,a\n") ==
        "it's n=3 n=5; 1 1 0 -> 0; 0 0 1 -> 1; 1 0 1 -> 0");
  check_table_rejected(header + "1,4,a\n", "", {invalid_value, "line 6, column 2 (n)"});
  check_table_rejected(header + "{1 3,0 1}\n", "", {syntax_error, "line 6, column 1"});
  check_table_rejected(header + "{3 1}\n", "", {invalid_value, "line 6"});
  check_table_rejected(header + "{0 1\n", "", {syntax_error, "line 6"});
  check_table_rejected(header + "{a}\n", "", {syntax_error, "line 6"});
  check_table_rejected(header + "1,3,a,{2}\n", "", {unsupported, "line 6"});
  check_table_rejected(header, "", {missing_value});
  check_table_rejected("@relation r\n@attribute a real\n", "", {syntax_error});
  check_table_rejected("@relation r\n@attribute a relational\n", "", {unsupported, "line 2"});
  check_table_rejected("@relation r\n@attribute a {x,\n", "", {syntax_error, "line 2"});
  check_table_rejected("@relation r\n1,2\n", "", {syntax_error, "line 2"});
}

TEST_CASE("a quoted question mark is a level only where ARFF declares it") {
  const auto make_arff = [](const std::string& type, const std::string& rows) {
    return "@relation r\n@attribute a " + type + "\n@attribute y {0,1}\n@data\n" + rows;
  };
  CHECK(summarize_table(make_arff("{'?',b}", "'?',0\nb,1\n?,1\n"), "--missing drop-rows") ==
        "a='?' a=b; 1 0 -> 0; 0 1 -> 1");
  for (const char* type : {"{b,c}", "real"}) {
    check_table_rejected(make_arff(type, "'?',0\n"), "", {missing_value, "line 5", "missing"});
  }
}

TEST_CASE("R's row names are detected in a subset of the rows") {
  std::string rows;
  for (const int row : {3, 5, 7, 8, 12, 20, 21, 40})
    rows += std::to_string(row) + ",1," + (row < 10 ? "0\n" : "1\n");
  check_table_rejected("X,a,y\n" + rows, "", {ambiguous_input, "column 1 (X)", "ignore"});
  CHECK(read_table_text("X,a,y\n" + rows, "--features X,a").features.columns() == 2);
  CHECK(read_table_text("X,Y,y\n" + rows).features.columns() == 2);
}

TEST_CASE("LIBSVM stays sparse and is checked") {
  const Dataset data = read_table_text("-1\n1 7:2 100000:3\n");
  CHECK(data.features.columns() == 100000);
  CHECK(data.features.get_storage().word_columns.size() == 2);
  check_table_rejected("1 2:1 2:1\n", "", {syntax_error, "line 1, column 2"});
  check_table_rejected("1 1:1\n1 2\n", "", {syntax_error, "line 2"});
  check_table_rejected("1 1:1\n1:1\n", "", {syntax_error, "line 2"});
  check_table_rejected("1 99999999999999999999999:1\n", "", {limit_exceeded});
  check_table_rejected("1 1:1e-9999 100000:1\n", "", {limit_exceeded});
}

TEST_CASE("random cells agree with parse_number, with any delimiter") {
  std::mt19937 generator(4);
  for (const char* delimiter : {",", "\t", ", ", "   "}) {
    std::vector<std::vector<Rational>> expected(200);
    std::string text;
    for (auto& row : expected) {
      for (int column = 0; column < 30; ++column) {
        const std::string literal = make_random_literal(generator);
        row.push_back(parse_number(literal));
        text += (column == 0 ? "" : delimiter) + literal;
      }
      text += "\n";
    }
    const Dataset data = read_table_text(text, "--no-label");
    for (std::size_t row = 0; row < expected.size(); ++row) {
      REQUIRE(data.features.get_row(row) == expected[row]);
    }
  }
}

TEST_CASE("a large table with quoted line ends is the same on any number of threads") {
  const std::string label = GENERATE("plain"s, "\"a \"\"b\"\"\n" + std::string(40, '\n') + "c\"");
  std::string text = "a,b,y\n";
  constexpr std::size_t row_count = 40000;
  for (std::size_t row = 1; row <= row_count; ++row) {
    text += std::to_string(row) + (row % 100 == 0 ? ",," : ",0.5,") + label + "\n";
  }
  const Dataset serial_data = read_table_text(text, "--missing drop-rows", 1);
  const Dataset parallel_data = read_table_text(text, "--missing drop-rows", 3);
  REQUIRE(parallel_data.features.rows() == row_count - row_count / 100);
  CHECK((serial_data.features.get_storage().words == parallel_data.features.get_storage().words));
  for (std::size_t row = 0; row < parallel_data.features.rows(); row += 101) {
    REQUIRE(parallel_data.features.get_row(row)[0] == parallel_data.row_number(row));
  }
  CHECK(parallel_data.targets.size() == 1);
}

TEST_CASE("a pipe is read to its end, and an idle pipe obeys the deadline") {
  const TemporaryDirectory directory;
  const std::string path = directory.get_path("pipe");
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  CHECK_THROWS_AS(read_table(path, {}, Control().within(0.03)), Stopped);
  const std::jthread writer([&] { directory.write_file("pipe", "1,0\n2,1\n"); });
  CHECK(read_table(path).features.rows() == 2);
  CHECK_THROWS_AS(read_table(directory.get_path("absent")), InputError);
  CHECK_THROWS_AS(read_table(directory.get_path("")), InputError);
}
