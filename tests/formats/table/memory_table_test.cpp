// The oracle for an in-memory table is the CSV of the same cells.
#include "percert/memory_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <generator>
#include <limits>

#include "matrix/storage.hpp"
#include "percert/core/error.hpp"
#include "percert/io/model_file.hpp"
#include "percert/prediction.hpp"
#include "simd/dispatch.hpp"
#include "test_support/catch.hpp"
#include "test_support/tables.hpp"

namespace percert::testing {
namespace {

using enum ErrorCode;

/// An in-memory table and the text of its cells.
struct TableWithCsv {
  MemoryTable table;
  std::vector<std::vector<std::string>> lines;

  std::string to_csv() const {
    std::string text =
        table.column_names.empty() ? "" : fmt::format("{}\n", fmt::join(table.column_names, ","));
    for (const auto& line : lines) text += fmt::format("{}\n", fmt::join(line, ","));
    return text;
  }
};

InputSource make_memory_source(const MemoryTable& table) {
  return InputSource::of_table("data", std::make_shared<MemoryTable>(table));
}

template <class Cell>
std::string format_cell(Cell cell) {
  char text[400];
  if constexpr (std::is_floating_point_v<Cell>) {
    return {text, std::to_chars(text, std::end(text), cell, std::chars_format::scientific).ptr};
  } else {
    return {text, std::to_chars(text, std::end(text), cell).ptr};
  }
}

/// `memory_order` is 0 for row-major, 1 for column-major, and 2 for reversed, strided and
/// unaligned.
template <class Cell>
ColumnBlock make_column_block(const std::vector<Cell>& cells, std::size_t column_count = 1,
                              unsigned memory_order = 0) {
  const auto row_count = static_cast<std::ptrdiff_t>(cells.size() / column_count);
  const auto width = static_cast<std::ptrdiff_t>(column_count);
  constexpr std::ptrdiff_t cell_size = sizeof(Cell);
  const auto bytes = std::make_shared<std::vector<char>>(cells.size() * (cell_size + 1) + 1);
  CellArray array{bytes->data(), get_cell_type<Cell>(), width * cell_size, cell_size};
  if (memory_order == 1) array = {array.data, array.type, cell_size, row_count * cell_size};
  if (memory_order == 2)
    array = {&bytes->back() - cell_size, array.type, -width * (cell_size + 1), -(cell_size + 1)};
  char* const first_cell = bytes->data() + (static_cast<const char*>(array.data) - bytes->data());
  for (std::ptrdiff_t index = 0; index < row_count * width; ++index) {
    std::memcpy(first_cell + index / width * array.row_stride + index % width * array.column_stride,
                &cells[index], cell_size);
  }
  return {.row_count = cells.size() / column_count,
          .column_count = column_count,
          .cells = array,
          .owner = bytes};
}

template <class Cell>
void add_cells(TableWithCsv& fixture, const std::vector<Cell>& cells, std::size_t column_count,
               unsigned memory_order) {
  fixture.table.blocks.push_back(make_column_block(cells, column_count, memory_order));
  fixture.lines.resize(cells.size() / column_count);
  for (std::size_t index = 0; index < cells.size(); ++index) {
    fixture.lines[index / column_count].push_back(
        std::isnan(cells[index]) ? "?" : format_cell(cells[index]));
  }
}

/// Serializes a Dataset, including the column scales and the storage format of its matrix.
std::string serialize_dataset(const Dataset& data) {
  const MatrixStorage& storage = data.features.get_storage();
  std::string text =
      fmt::format("{} {} {} {} {} {}\n", data.feature_names, data.has_header, data.row_numbers,
                  data.notes, storage.is_sparse(), storage.words.index());
  for (const TextColumn& column : data.text_columns) {
    text += fmt::format("{} {}\n", column.name, column.values);
  }
  for (const ColumnScale& column : storage.columns) {
    text += fmt::format("{}/{} {} {} ", column.step.str(), storage.denominator.str(),
                        column.min_value, column.max_value);
  }
  const auto add_rows = [&](const Matrix& matrix) {
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
      for (const Rational& value : matrix.get_row(row)) text += value.str() + " ";
      text += "\n";
    }
  };
  add_rows(data.features);
  for (const Target& target : data.targets) {
    text += fmt::format("{} {} {} {}\n", target.column, target.positive, target.negative,
                        target.labels);
    if (target.numeric_values) add_rows(*target.numeric_values);
  }
  return text;
}

std::string read_dataset_text(const InputSource& input, const TableOptions& options,
                              unsigned thread_count = 1) {
  Control control;
  control.threads = thread_count;
  try {
    return serialize_dataset(read_table(input, options, control));
  } catch (const InputError&) {
    return "refused";
  }
}

/// Returns whether the table was accepted.
bool check_matches_csv(const TableWithCsv& fixture, const std::string& arguments,
                       bool is_regression = false) {
  TableOptions options = parse_table_arguments(arguments);
  options.regression = is_regression;
  const std::string actual = read_dataset_text(make_memory_source(fixture.table), options, 3);
  options.header = !fixture.table.column_names.empty();
  options.format = InputFormat::csv;
  const std::string expected =
      read_dataset_text(InputSource::from_text("data", fixture.to_csv()), options);
  const auto mismatch_offset = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  const auto context_start =
      static_cast<std::size_t>(std::max<std::ptrdiff_t>(mismatch_offset - 60, 0));
  CAPTURE(arguments, fixture.to_csv().substr(0, 300));
  CHECK(actual.substr(context_start, 120) == expected.substr(context_start, 120));
  return expected != "refused";
}

void check_memory_rejected(const MemoryTable& table, const std::string& arguments,
                           const ExpectedError& expected) {
  check_input_error(
      [&] { read_table(make_memory_source(table), parse_table_arguments(arguments)); }, expected);
}

void add_random_block(TableWithCsv& fixture, std::size_t row_count, std::mt19937_64& generator) {
  const std::size_t column_count = 1 + generator() % 3;
  const unsigned memory_order = generator() % 3;
  const auto add_generated_cells = [&](const auto& generate_cell) {
    std::vector<decltype(generate_cell())> cells(row_count * column_count);
    std::ranges::generate(cells, generate_cell);
    add_cells(fixture, cells, column_count, memory_order);
  };
  const auto draw_small_integer = [&](int max_magnitude) {
    return static_cast<int>(generator() % (2 * max_magnitude + 1)) - max_magnitude;
  };
  switch (generator() % 7) {
    case 0:
      return add_generated_cells([&] { return static_cast<std::int8_t>(generator()); });
    case 1:
      return add_generated_cells([&] { return static_cast<std::uint16_t>(generator() % 3); });
    case 2:
      return add_generated_cells(
          [&] { return static_cast<std::int64_t>(generator()) >> generator() % 8; });
    case 3:
      return add_generated_cells(
          [&] { return generator() % 30 == 0 ? NAN : draw_small_integer(2) * 1.0; });
    case 4:
      return add_generated_cells(
          [&] { return static_cast<float>(draw_small_integer(30'000)) / 1000; });
    case 5:
      return add_generated_cells(
          [&] { return draw_small_integer(30'000) / 100.0 + (memory_order == 0 ? 1e-9 : 0); });
    default:
      const std::vector<std::vector<std::string>> text_lists{
          {"red", "green", " blue "}, {"7/2", "1e-30", "NA", "true"}, {"a", "b", "b", "3"}};
      std::vector<std::string> texts(row_count);
      for (std::size_t row = 0; row < row_count; ++row) {
        fixture.lines[row].push_back(
            texts[row] = text_lists[memory_order][generator() % text_lists[memory_order].size()]);
      }
      fixture.table.blocks.push_back(ColumnBlock::from_texts(texts));
  }
}

TableWithCsv make_random_table(std::size_t row_count, std::mt19937_64& generator) {
  TableWithCsv fixture;
  fixture.lines.resize(row_count);
  for (std::size_t block_count = 1 + generator() % 3; block_count > 0; --block_count)
    add_random_block(fixture, row_count, generator);
  std::vector<std::int32_t> labels(row_count);
  for (std::int32_t& label : labels) label = static_cast<std::int32_t>(generator() % 3);
  add_cells(fixture, labels, 1, 0);
  return fixture;
}

MemoryTable make_and_table() {
  return {.blocks = {make_column_block<int>({0, 0, 0, 1, 1, 0, 1, 1}, 2)},
          .column_names = {},
          .labels = {make_column_block<int>({0, 0, 0, 1})},
          .label_names = {"y"}};
}

TEST_CASE("a table in memory reads as its CSV, under every option") {
  std::mt19937_64 generator(1);
  std::size_t accepted_count = 0;
  for (int trial = 0; trial < 60; ++trial) {
    TableWithCsv fixture = make_random_table(2 + generator() % 30, generator);
    for (std::size_t column = 0; trial % 2 == 0 && column < fixture.lines[0].size(); ++column) {
      fixture.table.column_names.push_back(fmt::format("c{}", column % 5));
    }
    for (const char* arguments :
         {"", "--no-label", "--missing drop-rows", "--classes 2,0 --missing drop-rows",
          "--positive >0 --ignore 1", "--features 1", "--label 1 --positive 0",
          "--categorical 1 --missing category"}) {
      // The name of a float level would depend on the CSV writer.
      const bool has_float_levels =
          fixture.lines[0][0].find('e') != std::string::npos || fixture.lines[0][0] == "?";
      if (has_float_levels && std::string_view(arguments).find("l 1") != std::string::npos)
        continue;
      accepted_count += check_matches_csv(fixture, arguments) ? 1 : 0;
    }
    check_matches_csv(fixture, "--label 1 --missing drop-rows", /*is_regression=*/true);
  }
  CHECK(accepted_count > 200);
}

TEST_CASE("a table in memory keeps its rows in order over many tiles and threads") {
  std::vector<double> cells(3UL * 50'000);
  for (std::size_t index = 0; index < cells.size(); ++index)
    cells[index] = static_cast<double>(index % 3 == 2 ? index % 2 : index % 977);
  cells[3UL * 9000] = cells[3UL * 49'999 + 2] = NAN;
  cells[3UL * 20'000] = 0.25;
  TableWithCsv fixture;
  add_cells(fixture, cells, 3, 1);
  CHECK(check_matches_csv(fixture, "--missing drop-rows"));
  check_memory_rejected(fixture.table, "",
                        {missing_value, "data, row 9001 (index 9000), column 1 (index 0)"});

  Control control;
  const std::atomic<bool> is_cancelled = true;
  control.cancel = &is_cancelled;
  CHECK_THROWS_AS(read_table(make_memory_source(fixture.table), {}, control), Stopped);
}

TEST_CASE("a number in memory is its shortest decimal, at every vector level") {
  std::mt19937_64 generator(2);
  std::vector<double> double_cells{
      0.1,  -0.0, 1e23,   5e-324, 0x1p51, -0x1p53, 1e15,      99999999.9999999,
      1e-7, 1e-8, 1e-254, 1e-255, 1e18,   0x1p62,  0.1 + 0.2, 4503599627370495.5};
  std::vector<float> float_cells{0.1F, 0x1p24F, 1e10F, 33554436.0F, 1e-45F, 3.4e38F, -7};
  std::vector<std::uint64_t> unsigned_words{UINT64_MAX, 1, std::uint64_t{1} << 63};
  std::vector<std::int64_t> signed_words{INT64_MIN, INT64_MAX, max_word, -max_word - 1, -max_word};
  for (int trial = 0; trial < 400; ++trial) {
    const double significand =
        static_cast<double>(static_cast<std::int64_t>(generator()) >> generator() % 60);
    double_cells.push_back(significand / std::pow(10.0, generator() % 20));
    double_cells.push_back(std::nextafter(double_cells.back(), 0));
    float_cells.push_back(static_cast<float>(double_cells.back()));
  }
  const auto check_cells = [](const auto& cells) {
    TableWithCsv fixture;
    add_cells(fixture, cells, cells.size(), 0);
    CHECK(check_matches_csv(fixture, "--no-label"));
  };
  for (int level = 0; level <= static_cast<int>(simd::detect_vector_level()); ++level) {
    simd::set_vector_level(static_cast<simd::VectorLevel>(level));
    check_cells(double_cells);
    check_cells(float_cells);
    check_cells(signed_words);
    check_cells(unsigned_words);
    check_cells(std::vector<double>{1, -3, 0x1p50});
    check_cells(std::vector<std::int16_t>{-32768, 32767});
  }

  MemoryTable binary_table;
  binary_table.float_conversion = FloatConversion::binary;
  binary_table.blocks = {make_column_block(double_cells, double_cells.size()),
                         make_column_block(float_cells, float_cells.size())};
  std::vector<Rational> exact_values(double_cells.begin(), double_cells.end());
  for (const float value : float_cells) exact_values.emplace_back(double{value});
  CHECK(read_table(make_memory_source(binary_table), parse_table_arguments("--no-label"))
            .features.get_row(0) == exact_values);
}

TEST_CASE("booleans, fractions and masked cells in memory") {
  const std::vector<Rational> fractions{Rational(1, 3), Rational(Integer(1) << 200), 0};
  const bool booleans[] = {true, false, false};
  const bool missing_mask[] = {false, false, true};
  TableWithCsv fixture;
  fixture.table.blocks = {ColumnBlock::from_dense(fractions.data(), 3),
                          ColumnBlock::from_dense(booleans, 3),
                          ColumnBlock::from_dense(booleans, 3)};
  fixture.table.blocks[1].missing_mask = CellArray::from_row_major(missing_mask);
  fixture.lines = {
      {"1/3", "True", "True"}, {fractions[1].str(), "False", "False"}, {"0", "", "False"}};
  CHECK(check_matches_csv(fixture, "--missing drop-rows"));
  CHECK_FALSE(check_matches_csv(fixture, ""));
  CHECK(check_matches_csv(fixture, "--missing category --categorical 2"));
}

TEST_CASE("sparse rows in memory read as their CSV") {
  std::mt19937_64 generator(3);
  TableWithCsv fixture;
  std::vector<double> values;
  std::vector<std::int32_t> indices;
  std::vector<std::int64_t> row_starts{0};
  for (int row = 0; row < 200; ++row) {
    fixture.lines.emplace_back(40, "0");
    for (std::int32_t column = 0; column < 40; ++column) {
      if (generator() % 20 != 0) continue;
      values.push_back(
          column == 7 ? 1e30 : static_cast<double>(generator() % 3) / (column % 2 == 0 ? 4 : 1));
      indices.push_back(column);
      fixture.lines.back()[column] = fmt::to_string(values.back());
    }
    row_starts.push_back(static_cast<std::int64_t>(values.size()));
  }
  fixture.table.blocks = {{.row_count = 200,
                           .column_count = 40,
                           .cells = CellArray::from_row_major(values.data()),
                           .row_starts = CellArray::from_row_major(row_starts.data()),
                           .indices = CellArray::from_row_major(indices.data()),
                           .entry_count = values.size()}};
  for (const char* arguments : {"", "--label 2 --categorical 4 --ignore 9-11", "--classes 0,2"}) {
    CHECK(check_matches_csv(fixture, arguments));
  }
  std::vector<float> dense_cells(2UL * 200, 0.1F);
  dense_cells[7] = NAN;
  add_cells(fixture, dense_cells, 2, 1);
  CHECK(check_matches_csv(fixture, "--label 2 --missing drop-rows"));

  indices[5] = 40;
  check_memory_rejected(fixture.table, "--label 2", {invalid_value, "row "});
  indices[5] = -1;
  check_memory_rejected(fixture.table, "--label 2", {invalid_value, "row "});
  row_starts[1] = 100'000;
  check_memory_rejected(fixture.table, "--label 2", {invalid_value, "row 1 "});
}

TEST_CASE("with separate labels every column is a feature") {
  std::vector<int> row_indices(30);
  for (int row = 0; row < 30; ++row) row_indices[row] = row;
  MemoryTable table;
  table.blocks = {make_column_block(row_indices), make_column_block(row_indices)};
  check_memory_rejected(table, "", {ambiguous_input, "column 2", "label"});
  table.labels = {make_column_block(row_indices)};
  const Dataset data = read_table(make_memory_source(table));
  CHECK(data.feature_names == std::vector<std::string>{"x1", "x2"});
  CHECK(data.targets.size() == 30);
  table.column_names = {"a", "b"};
  table.label_names = {"b"};
  check_memory_rejected(table, "", {ambiguous_input, "\"b\"", "ignore"});
  CHECK(read_table(make_memory_source(table), parse_table_arguments("--ignore b"))
            .targets.at(0)
            .column == "b");
}

TEST_CASE("responses stay aligned with their rows when rows are dropped") {
  MemoryTable table;
  table.blocks = {make_column_block<double>({1, NAN, 3, 4})};
  table.labels = {make_column_block<double>({0.5, 1, 2, 3, NAN, 5, 1e30, 0.1}, 2)};
  TableOptions options = parse_table_arguments("--missing drop-rows");
  options.regression = true;
  const Dataset data = read_table(make_memory_source(table), options);
  CHECK(data.row_numbers == std::vector<std::size_t>{1, 4});
  CHECK(data.targets.at(1).column == "y2");
  const Matrix first_response = data.targets.at(0).numeric_values.value();
  CHECK(first_response.rows() == 2);
  CHECK(first_response.get_row(0).at(0) == Rational(1, 2));
  CHECK(first_response.get_row(1).at(0) == parse_number("1e30"));
  CHECK(data.targets.at(1).numeric_values.value().get_row(1).at(0) == Rational(1, 10));
}

TEST_CASE("an invalid in-memory table is rejected with the location and the cause") {
  for (const auto& [arguments, option] : {std::pair{"--format csv", "format"},
                                          {"--encoding UTF-16", "encoding"},
                                          {"--decimal comma", "decimal"},
                                          {"--header", "header"},
                                          {"--no-header", "header"},
                                          {"--label 1", "label"},
                                          {"--no-label", "no_label"}}) {
    check_memory_rejected(make_and_table(), arguments, {invalid_option, "", option});
  }
  MemoryTable table = make_and_table();
  table.labels = {make_column_block<double>({0, 1, -HUGE_VAL, 1})};
  check_memory_rejected(table, "",
                        {invalid_value, "data, row 3 (index 2), the label y", "missing"});
  CHECK(read_table(make_memory_source(table), parse_table_arguments("--missing drop-rows"))
            .row_numbers == std::vector<std::size_t>{1, 2, 4});
  table.labels = {make_column_block<int>({0, 1, 1})};
  check_memory_rejected(table, "", {input_mismatch});
  table = make_and_table();
  table.column_names = {"a"};
  check_memory_rejected(table, "", {input_mismatch});
  table = make_and_table();
  table.blocks[0].texts = {"only"};
  check_memory_rejected(table, "", {invalid_value});
  check_memory_rejected({}, "", {missing_value});
}

TEST_CASE("a model matches in-memory columns by name or by position") {
  MemoryTable table = make_and_table();
  const auto make_test_model = [](const MemoryTable& input_table) {
    return make_model({2, Activation::step, {{Unit{{1, 2}, 3}}}},
                      read_table(make_memory_source(input_table)), {});
  };
  const auto get_bound_weights = [](const Model& model, const MemoryTable& input_table) {
    const Dataset data = read_table_for(model, make_memory_source(input_table), {}, {});
    CHECK(data.targets.size() == input_table.labels.size());
    std::vector<std::string> notes;
    return percert::bind_to_features(model, data, notes).layers[0][0].weights;
  };
  const std::vector<Rational> original_weights{1, 2};
  const Model unnamed_model = make_test_model(table);
  table.column_names = {"a", "y"};
  table.label_names = {"class"};
  const Model named_model = make_test_model(table);
  CHECK(get_bound_weights(unnamed_model, table) == original_weights);
  CHECK(get_bound_weights(named_model, make_and_table()) == original_weights);
  table.column_names = {"y", "a"};
  CHECK(get_bound_weights(named_model, table) == std::vector<Rational>{2, 1});
  table.labels.clear();
  table.label_names.clear();
  CHECK(get_bound_weights(named_model, table) == std::vector<Rational>{2, 1});

  table = make_and_table();
  table.blocks.push_back(table.labels[0]);
  CHECK_THROWS_AS(get_bound_weights(unnamed_model, table), InputError);
  CHECK_THROWS_AS(get_bound_weights(named_model, table), InputError);
}

}  // namespace
}  // namespace percert::testing
