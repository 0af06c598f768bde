#include <fmt/format.h>

#include <algorithm>

#include "features/separability/column_compression.hpp"
#include "numeric/integers.hpp"
#include "percert/repair.hpp"
#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/files.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// Truncates `value` to 17 significant digits, like a printed double.
Rational truncate_to_17_digits(const Rational& value) {
  if (value == 0) return value;
  Integer scale = 1;
  while (abs(value) * scale < pow(Integer(10), 16)) scale *= 10;
  return {compute_floor(value * scale), scale};
}

/// Returns columns with 17 digits and some tiny values, plus two rounded linear combinations of
/// them.
RationalRows make_rows_with_derived_columns(Random& random, std::size_t row_count,
                                            std::size_t column_count) {
  RationalRows rows(row_count);
  for (auto& row : rows) {
    while (row.size() < column_count) {
      const Integer divisor = pow(Integer(7), random.draw_one_in(10) ? 30 : 25);
      row.push_back(truncate_to_17_digits({random.draw_integer(72), divisor}));
    }
    row.push_back(truncate_to_17_digits(row[0] + row[1] + row[2]));
    row.push_back(truncate_to_17_digits(row[1] / 3 - row[3] * 1000 / 7 + 5));
  }
  return rows;
}

}  // namespace

TEST_CASE("double precision decides tables with nearly dependent columns") {
  Random random(31);
  for (const std::size_t row_count : {14, 18, 60, 300}) {
    ReferenceSample sample{make_rows_with_derived_columns(random, row_count, 6),
                           random.draw_random_labels(row_count)};
    for (const bool labels_use_residual : {false, true}) {
      for (std::size_t i = 0; labels_use_residual && i < row_count; ++i) {
        const auto& row = sample.rows[i];
        const Rational residual = row[0] + row[1] + row[2] - row[6];
        sample.labels[i] = residual * pow(Integer(10), 17) > 2 + row[4] / 4 ? 1 : 0;
      }
      const Separability result = decide_separability(Matrix(sample.rows), sample.labels);
      require_valid_certificate(sample, result);
      CHECK(result.method == SeparabilityMethod::doubles);
      if (labels_use_residual) CHECK(result.verdict == Verdict::separable);
    }
  }
}

TEST_CASE("diagnoses, windows and repairs with nearly dependent columns are certified") {
  Random random(32);
  ReferenceSample sample{make_rows_with_derived_columns(random, 120, 5), {}};
  for (const auto& row : sample.rows) sample.labels.push_back(row[0] + row[4] > 0 ? 1 : 0);
  const TemporaryDirectory temp_directory;
  const std::string separable_path =
      temp_directory.write_file("apart.csv", format_csv_with_header(sample));
  const auto diagnosis = run_and_verify({"diagnose", separable_path, "--label", "y"});
  CHECK(diagnosis["separation"] == "complete");
  // A large multiple of the near-dependence can be added to any separator, with either sign.
  CHECK(diagnosis["coefficients"]["x0"] == "undetermined");
  CHECK(diagnosis["coefficients"]["x4"] == "+inf");

  for (std::size_t i = 0; i < sample.rows.size(); i += 7) sample.labels[i] ^= 1;
  const std::string noisy_path =
      temp_directory.write_file("noisy.csv", format_csv_with_header(sample));
  CHECK(run_and_verify({"diagnose", noisy_path, "--label", "y"})["separation"] == "overlap");
  CHECK_FALSE(run_and_verify({"separable", noisy_path, "--window", "25"})["changes"].empty());
  CHECK(run_and_verify({"separable", noisy_path, "--repair"})["removed_rows"].size() <= 18);
}

TEST_CASE("the repair lower bound uses nearly all rows of a large, noisy, sorted table") {
  Random random(33);
  ReferenceSample sample{random.draw_rows(3000, 2, 1'000'000), {}};
  std::ranges::sort(sample.rows);
  for (const auto& row : sample.rows)
    sample.labels.push_back((row[0] > 0) != random.draw_one_in(3) ? 1 : 0);
  const Repair repair = find_repair(Matrix(sample.rows), sample.labels);
  std::vector<int> use_counts(sample.rows.size());
  for (const Conflict& conflict : repair.disjoint_conflicts) {
    require_valid_conflict(sample, conflict);
    for (const ConflictRow& entry : conflict) REQUIRE(++use_counts[entry.row] == 1);
  }
  CHECK(repair.disjoint_conflicts.size() > 650);  // A conflict has four rows.
  CHECK(repair.is_irredundant());
}

TEST_CASE("empty sparse columns get weight 0 and do not change the margin") {
  Random random(34);
  ReferenceSample dense_sample{random.draw_rows(12, 3, 9), {}};
  dense_sample.rows[0][1] = Rational(1, pow(Integer(10), 30));
  dense_sample.labels = random.draw_separable_labels(dense_sample.rows);
  ReferenceSample sparse_sample{RationalRows(12, std::vector<Rational>(900)), dense_sample.labels};
  for (std::size_t i = 0; i < 12; ++i) {
    for (std::size_t j = 0; j < 3; ++j)
      sparse_sample.rows[i][7 + 300 * j] = dense_sample.rows[i][j];
  }
  const Matrix matrix(sparse_sample.rows);
  REQUIRE(remove_empty_columns(matrix).value().original_indices ==
          std::vector<std::uint32_t>{7, 307, 607});
  const Separability expected =
      decide_separability(Matrix(dense_sample.rows), dense_sample.labels, {.max_margin = true});
  const Separability result =
      decide_separability(matrix, sparse_sample.labels, {.max_margin = true});
  require_valid_certificate(sparse_sample, result);
  CHECK(result.margin.value().squared == expected.margin.value().squared);
  for (std::size_t j = 0; j < 900; ++j) {
    REQUIRE(result.weights[j] == (j % 300 == 7 ? expected.weights[j / 300] : 0));
  }
}
