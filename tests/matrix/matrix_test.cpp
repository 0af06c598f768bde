#include <algorithm>
#include <random>
#include <string>

#include "matrix/build_matrix.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"

using namespace percert;

namespace {

using CellLiterals = std::vector<std::vector<std::string>>;

Matrix build_test_matrix(const CellLiterals& rows, bool is_sparse = false,
                         unsigned thread_count = 1) {
  RowWriter writer(is_sparse);
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      writer.add_cell(column,
                      scan_complete_number(row[column], '.', &writer.get_big_values()).number);
    }
    writer.end_row();
  }
  Control control;
  control.threads = thread_count;
  return build_matrix(writer.finish_blocks(), rows.front().size(), control);
}

/// Checks the values and every invariant of storage.hpp.
void check_storage(const Matrix& matrix, const CellLiterals& rows) {
  const MatrixStorage& storage = matrix.get_storage();
  std::vector<std::vector<std::int64_t>> words(matrix.columns(),
                                               std::vector<std::int64_t>(rows.size()));
  std::vector<bool> is_rounded(matrix.columns());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    storage.for_each_word(
        row, [&](std::size_t column, std::int64_t word) { words[column][row] = word; });
    const std::vector<Rational> values = matrix.get_row(row);
    for (std::size_t column = 0; column < values.size(); ++column) {
      REQUIRE(values[column] == parse_number(rows[row][column]));
      const Rational error =
          values[column] * storage.denominator / storage.columns[column].step - words[column][row];
      REQUIRE(abs(error) < 1);
      if (error != 0) is_rounded[column] = true;
    }
  }
  for (std::size_t column = 0; column < words.size(); ++column) {
    const ColumnScale& scale = storage.columns[column];
    REQUIRE(scale.min_value == std::ranges::min(words[column]));
    REQUIRE(scale.max_value == std::ranges::max(words[column]));
    REQUIRE(scale.get_max_magnitude() <= max_word);
    REQUIRE(scale.is_rounded == is_rounded[column]);
    if (scale.is_rounded) REQUIRE(scale.get_max_magnitude() > max_word / 16);
  }
}

std::string draw_cell_literal(std::mt19937_64& random, std::uint64_t literal_kind) {
  const auto draw_digits = [&] { return std::to_string(random() >> (random() % 64)); };
  const std::string sign = random() % 2 == 0 ? "-" : "";
  switch (literal_kind % 8) {
    case 0:
      return sign + std::to_string(random() % 200);
    case 1:
      return sign + std::to_string(random() % 100) + "." + std::to_string(random() % 1000);
    case 2:
      return sign + std::to_string(random() % 50) + "/" + std::to_string(1 + random() % 12);
    case 3:
      return sign + std::to_string(max_word - 1 + static_cast<std::int64_t>(random() % 3));
    case 4:
      return sign + draw_digits() + "e" + std::to_string(static_cast<int>(random() % 60) - 40);
    case 5:
      return sign + draw_digits() + "/1" + draw_digits();
    case 6:
      return sign + draw_digits() + "." + draw_digits() + "e-300";
    default:
      return "0";
  }
}

}  // namespace

TEST_CASE("random matrices preserve their values and the storage invariants") {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 400; ++trial) {
    const bool is_mostly_zero = trial % 10 == 0;
    CellLiterals rows(1 + random() % 6);
    for (int column = 0; column < (is_mostly_zero ? 40 : 3); ++column) {
      const std::uint64_t literal_kinds[] = {random(), random()};
      for (auto& row : rows) {
        const bool is_zero = is_mostly_zero && random() % 16 != 0;
        row.push_back(is_zero ? "0" : draw_cell_literal(random, literal_kinds[random() % 2]));
      }
    }
    const Matrix matrix = build_test_matrix(rows);
    check_storage(matrix, rows);
    const Matrix sparse_matrix = build_test_matrix(rows, true);
    check_storage(sparse_matrix, rows);
    REQUIRE((sparse_matrix.get_storage().words == matrix.get_storage().words));
    std::vector<std::vector<Rational>> values(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) values[row] = matrix.get_row(row);
    check_storage(Matrix(values), rows);
  }
}

TEST_CASE("column scales are maximal and word widths are minimal") {
  const Matrix matrix = build_test_matrix({{"1.50", "100", "1/3"}, {"-0.2", "3.0", "1/2"}});
  CHECK(matrix.get_storage().denominator == 30);
  CHECK(matrix.get_storage().columns[0].step == 3);
  CHECK(matrix.get_storage().columns[1].step == 30);
  CHECK(matrix.get_storage().columns[2].step == 5);
  CHECK(std::get<0>(matrix.get_storage().words).size() == 6 + word_padding);
  CHECK(build_test_matrix({{"-127"}}).get_storage().words.index() == 0);
  CHECK(build_test_matrix({{"-128"}}).get_storage().words.index() == 1);
  CHECK(build_test_matrix({{"32768"}}).get_storage().words.index() == 2);
  CHECK(build_test_matrix({{"2147483648"}}).get_storage().words.index() == 3);
}

TEST_CASE("storage is sparse from 32 columns and one nonzero cell in 12") {
  const auto is_sparse = [](std::size_t column_count, std::size_t nonzero_count) {
    std::vector<Rational> row(column_count);
    std::fill_n(row.begin(), nonzero_count, 1);
    return Matrix(std::vector(1, row)).get_storage().is_sparse();
  };
  CHECK(is_sparse(36, 3));
  CHECK_FALSE(is_sparse(35, 3));
  CHECK_FALSE(is_sparse(31, 1));
}

TEST_CASE("a large matrix is the same on any number of threads") {
  std::mt19937_64 random(3);
  CellLiterals rows(3000, std::vector<std::string>(100, "7"));
  for (auto& row : rows) row[0] = draw_cell_literal(random, random());
  const Matrix serial_matrix = build_test_matrix(rows, false, 1);
  const Matrix parallel_matrix = build_test_matrix(rows, false, 3);
  CHECK((serial_matrix.get_storage().words == parallel_matrix.get_storage().words));
  for (std::size_t row = 0; row < rows.size(); row += 97) {
    CHECK(parallel_matrix.get_row(row)[0] == parse_number(rows[row][0]));
  }
}

TEST_CASE("empty and ragged matrices") {
  CHECK(Matrix().rows() == 0);
  CHECK_THROWS_AS(Matrix().get_row(0), std::out_of_range);
  CHECK(Matrix(std::vector<std::vector<Rational>>(2)).rows() == 2);
  CHECK(testing::get_error_code([] { Matrix(std::vector<std::vector<Rational>>{{1, 2}, {3}}); }) ==
        "input_mismatch");
}
