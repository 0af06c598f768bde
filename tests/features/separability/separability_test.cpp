#include "percert/separability.hpp"

#include <array>

#include "features/separability/conflict.hpp"
#include "features/separability/search.hpp"
#include "percert/table.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

Separability decide_and_verify(const ReferenceSample& sample, Backend backend = Backend::native) {
  Separability result = decide_separability(Matrix(sample.rows), sample.labels, {backend});
  require_valid_certificate(sample, result);
  return result;
}

/// Starts with `method` and falls back to the simplex.
Separability decide_with_method(const ReferenceSample& sample, SeparabilityMethod method) {
  const Matrix matrix(sample.rows);
  Separability result = search_separator(LabeledMatrixView(matrix, sample.labels),
                                         std::array{method, SeparabilityMethod::simplex}, {});
  require_valid_certificate(sample, result);
  return result;
}

/// Two columns differ by multiples of 10^-digits, and only their difference determines the class.
ReferenceSample make_nearly_collinear_sample(unsigned digit_count, bool is_separable) {
  Random random(digit_count);
  ReferenceSample sample{random.draw_rows(40, 4, 1000), {}};
  for (auto& row : sample.rows) {
    sample.labels.push_back((is_separable ? row[1] > 0 : random.draw_one_in(2)) ? 1 : 0);
    row[1] = row[0] + row[1] / pow(Integer(10), digit_count);
  }
  return sample;
}

}  // namespace

TEST_CASE("exactly 1,882 functions of four inputs are separable") {
  RationalRows rows;
  for (int assignment = 0; assignment < 16; ++assignment) {
    rows.push_back({assignment & 1, (assignment >> 1) & 1, (assignment >> 2) & 1, assignment >> 3});
  }
  const Matrix input_matrix(rows);
  std::array<std::size_t, 3> verdict_counts{};
  for (unsigned table_bits = 0; table_bits < 65536; ++table_bits) {
    Labels labels(16);
    for (unsigned assignment = 0; assignment < 16; ++assignment)
      labels[assignment] = (table_bits >> assignment) & 1;
    const Separability result = decide_separability(input_matrix, labels);
    ++verdict_counts.at(static_cast<std::size_t>(result.verdict));
    if (result.verdict == Verdict::separable || table_bits % 64 == 9) {
      require_valid_certificate({rows, labels}, result);
    }
  }
  CHECK(verdict_counts == std::array<std::size_t, 3>{1882, 65536 - 1882, 0});
}

TEST_CASE("every method agrees with Z3 on degenerate samples") {
  Random random(7);
  std::size_t separable_count = 0;
  constexpr std::size_t trial_count = 600;
  for (std::size_t trial = 0; trial < trial_count; ++trial) {
    INFO("trial " << trial);
    const ReferenceSample sample = random.draw_degenerate_sample();
    const Verdict verdict = decide_and_verify(sample, Backend::z3).verdict;
    REQUIRE(decide_and_verify(sample).verdict == verdict);
    const std::array fallback_methods{SeparabilityMethod::digits_56, SeparabilityMethod::digits_300,
                                      SeparabilityMethod::simplex};
    REQUIRE(decide_with_method(sample, fallback_methods.at(trial % 3)).verdict == verdict);
    if (verdict == Verdict::separable) ++separable_count;
  }
  CHECK(separable_count > trial_count / 4);
  CHECK(separable_count < trial_count * 3 / 4);
}

TEST_CASE("each fallback method is used when the previous precision is insufficient") {
  const auto [digit_count, method] =
      GENERATE(table<unsigned, SeparabilityMethod>({{2, SeparabilityMethod::doubles},
                                                    {40, SeparabilityMethod::digits_56},
                                                    {150, SeparabilityMethod::digits_300},
                                                    {700, SeparabilityMethod::simplex}}));
  for (const bool is_separable : {true, false}) {
    const Separability result =
        decide_and_verify(make_nearly_collinear_sample(digit_count, is_separable));
    CHECK(result.verdict == (is_separable ? Verdict::separable : Verdict::not_separable));
    CHECK(result.method == method);
  }
}

TEST_CASE("double precision resolves a relative margin of 1e-10") {
  Random random(8);
  ReferenceSample sample{random.draw_rows(400, 5, 1'000'000'000'000),
                         random.draw_random_labels(400)};
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    auto& row = sample.rows[i];
    if (i % 2 == 0) row[0] = row[1] + row[2] + (sample.labels[i] != 0 ? 100 : -100);
    sample.labels[i] = row[0] > row[1] + row[2] ? 1 : 0;
  }
  const Separability result = decide_and_verify(sample);
  CHECK(result.verdict == Verdict::separable);
  CHECK(result.method == SeparabilityMethod::doubles);
}

TEST_CASE("tall, wide and sparse samples have the same result at every SIMD level") {
  const auto [row_count, column_count, sparsity] =
      GENERATE(table<std::size_t, std::size_t, std::size_t>(
          {{3000, 6, 1}, {700, 21, 1}, {30, 900, 1}, {400, 60, 16}, {150, 400, 40}}));
  Random random(row_count);
  ReferenceSample sample{random.draw_rows(row_count, column_count, 99, sparsity), {}};
  sample.labels = random.draw_separable_labels(sample.rows);
  for (const Verdict verdict : {Verdict::separable, Verdict::not_separable}) {
    const Separability expected = decide_and_verify(sample);
    CHECK(expected.verdict == verdict);
    CHECK(expected.method == SeparabilityMethod::doubles);
    const Matrix matrix(sample.rows);
    for_each_vector_level([&] {
      const Separability actual = decide_separability(matrix, sample.labels);
      CHECK(actual.weights == expected.weights);
      CHECK(actual.conflict == expected.conflict);
    });
    // Add the midpoint of two rows of one class with the opposite label.
    std::size_t other_row = 1;
    while (sample.labels.at(other_row) != sample.labels[0]) ++other_row;
    std::vector<Rational> midpoint = sample.rows[0];
    for (std::size_t j = 0; j < column_count; ++j)
      midpoint[j] = (midpoint[j] + sample.rows[other_row][j]) / 2;
    sample.rows.push_back(midpoint);
    sample.labels.push_back(1 - sample.labels[0]);
  }
}

TEST_CASE("the exact methods generate rows on a tall sample") {
  Random random(9);
  ReferenceSample sample{random.draw_rows(1500, 4, 500), {}};
  sample.labels = random.draw_separable_labels(sample.rows);
  const SeparabilityMethod method =
      GENERATE(SeparabilityMethod::digits_56, SeparabilityMethod::simplex, SeparabilityMethod::z3);
  for (const Verdict verdict : {Verdict::separable, Verdict::not_separable}) {
    const Separability result = decide_with_method(sample, method);
    CHECK(result.verdict == verdict);
    CHECK(result.method == method);
    for (std::size_t row = 700; row < 705; ++row) sample.labels[row] ^= 1;
  }
}

TEST_CASE("separator weights are reduced to small integers") {
  const Separability and_result =
      decide_and_verify(to_reference_sample(read_table(get_case_path("and.csv"))));
  CHECK(and_result.weights == std::vector<Integer>{2, 2});
  CHECK(and_result.threshold == 3);
  const Separability timestamp_result =
      decide_and_verify(to_reference_sample(read_table(get_case_path("timestamps.csv"))));
  CHECK(timestamp_result.weights == std::vector<Integer>{2});
  CHECK(timestamp_result.threshold == 3400000003);
}

TEST_CASE("samples with one class, no rows or no columns are decided") {
  CHECK(decide_and_verify({{{1}, {2}}, {1, 1}}).method == SeparabilityMethod::one_class);
  CHECK(decide_and_verify({{{1}, {2}}, {0, 0}}).method == SeparabilityMethod::one_class);
  CHECK(decide_separability(Matrix(), {}).verdict == Verdict::separable);
  CHECK(decide_and_verify({RationalRows(2), {0, 1}}).verdict == Verdict::not_separable);
}

TEST_CASE("separability requires one binary label per row") {
  const Matrix matrix(RationalRows{{1}, {2}});
  CHECK(get_error_code([&] { decide_separability(matrix, {1}); }) == "input_mismatch");
  CHECK(get_error_code([&] { decide_separability(matrix, {1, 2}); }) == "invalid_value");
}

TEST_CASE("a limit gives undecided, never a verdict") {
  const Backend backend = GENERATE(Backend::native, Backend::z3);
  const Dataset data = read_table(get_case_path("xor.csv"));
  const Separability result = decide_separability(data, {backend}, Control().within(0)).at(0);
  CHECK(result.verdict == Verdict::undecided);
  CHECK(result.stopped == StopReason::time_limit);
}

TEST_CASE("is_conflict rejects invalid multipliers") {
  const Rational epsilon(1, pow(Integer(10), 40));
  const Labels labels{1, 0, 1, 1};
  const Matrix matrix(
      RationalRows{{1 - epsilon, 0}, {1, 1}, {1 + epsilon, 2}, {1 + 2 * epsilon, 2}});
  const LabeledMatrixView sample(matrix, labels);
  CHECK(is_conflict(sample, {{0, 1}, {1, 2}, {2, 1}}));
  CHECK_FALSE(is_conflict(sample, {{0, 1}, {1, 2}, {3, 1}}));
  CHECK_FALSE(is_conflict(sample, {{0, -1}, {1, -2}, {2, -1}}));
  CHECK_FALSE(is_conflict(sample, {{0, 1}, {1, 3}, {2, 1}}));
  CHECK_FALSE(is_conflict(sample, {}));
}
