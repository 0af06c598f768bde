#include "features/separability/max_margin.hpp"

#include <algorithm>

#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/files.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

Rational compute_min_margin(const ReferenceSample& sample, const Unit& unit) {
  std::vector<Rational> margins;
  margins.reserve(sample.rows.size());
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    margins.push_back((compute_reference_dot(unit.weights, sample.rows[i]) - unit.threshold) *
                      (2 * sample.labels[i] - 1));
  }
  return std::ranges::min(margins);
}

/// Returns whether `sample` has two separable classes.
bool require_max_margin(const ReferenceSample& sample) {
  const Separability result =
      decide_separability(Matrix(sample.rows), sample.labels, {.max_margin = true});
  require_valid_certificate(sample, result);
  if (!result.margin) {
    REQUIRE((result.verdict == Verdict::not_separable ||
             result.method == SeparabilityMethod::one_class));
    return false;
  }
  const Unit unit{{result.weights.begin(), result.weights.end()}, result.threshold};
  const Rational min_margin = compute_min_margin(sample, unit);
  REQUIRE(min_margin * min_margin / compute_reference_dot(unit.weights, unit.weights) ==
          result.margin->squared);

  std::array<Integer, 2> multiplier_sums;
  for (const auto& [row, multiplier] : result.margin->support)
    multiplier_sums.at(sample.labels[row]) += multiplier;
  std::vector<Rational> difference(unit.weights.size());
  for (const auto& [row, multiplier] : result.margin->support) {
    REQUIRE(multiplier > 0);
    const Rational factor(multiplier * (2 * sample.labels[row] - 1),
                          multiplier_sums.at(sample.labels[row]));
    for (std::size_t j = 0; j < difference.size(); ++j)
      difference[j] += factor * sample.rows[row][j];
  }
  REQUIRE(compute_reference_dot(difference, difference) == 4 * result.margin->squared);
  return true;
}

}  // namespace

TEST_CASE("the maximum margin equals its dual bound on degenerate samples") {
  Random random(12);
  std::size_t margin_count = 0;
  for (int trial = 0; trial < 400; ++trial) {
    INFO("trial " << trial);
    if (require_max_margin(random.draw_degenerate_sample())) ++margin_count;
  }
  CHECK(margin_count > 100);
}

TEST_CASE("the maximum margin is found on tall, wide and sparse samples") {
  const auto [row_count, column_count, sparsity] = GENERATE(
      table<std::size_t, std::size_t, std::size_t>({{2000, 6, 1}, {20, 300, 1}, {200, 40, 16}}));
  Random random(row_count);
  ReferenceSample sample{random.draw_rows(row_count, column_count, 9, sparsity), {}};
  sample.labels = random.draw_separable_labels(sample.rows);
  CHECK(require_max_margin(sample));
}

// Reflecting (x, -bias) in the origin gives two classes whose maximum-margin hyperplane contains
// the origin.
TEST_CASE("the augmented margin equals the Euclidean margin of the reflected rows") {
  Random random(13);
  for (int trial = 0; trial < 200; ++trial) {
    INFO("trial " << trial);
    ReferenceSample sample = random.draw_degenerate_sample();
    sample.labels = random.draw_separable_labels(sample.rows);
    const Rational bias = Rational(random.draw_between(1, 9)) / random.draw_between(1, 3);
    ReferenceSample reflected_sample;
    for (std::size_t i = 0; i < 2 * sample.rows.size(); ++i) {
      auto& row = reflected_sample.rows.emplace_back(sample.rows[i / 2]);
      row.push_back(-bias);
      for (Rational& value : row) value = i % 2 == 0 ? value : -value;
      reflected_sample.labels.push_back(sample.labels[i / 2] ^ (i % 2));
    }
    const Matrix matrix(sample.rows);
    const Unit unit = maximize_augmented_margin(LabeledMatrixView(matrix, sample.labels), bias, {});
    const Rational min_margin = compute_min_margin(sample, unit);
    const Rational bias_weight = unit.threshold / bias;
    const auto reference_margin = decide_separability(Matrix(reflected_sample.rows),
                                                      reflected_sample.labels, {.max_margin = true})
                                      .margin;
    REQUIRE(min_margin > 0);
    REQUIRE(reference_margin);
    REQUIRE(min_margin * min_margin /
                (compute_reference_dot(unit.weights, unit.weights) + bias_weight * bias_weight) ==
            reference_margin->squared);
  }
}

TEST_CASE("the maximum margin is certified") {
  const auto answer = run_and_verify({"separable", get_case_path("and.csv"), "--max-margin"});
  CHECK(answer["margin_squared"] == "1/8");
  CHECK(answer["weights"] == nlohmann::json({"2", "2"}));
  CHECK(contains_text(
      run_percert({"separable", get_case_path("and.csv"), "--max-margin"}).standard_output,
      "0.353553"));
  for (const std::string case_name :
       {"tiny_gap", "fibonacci", "curve12_12", "timestamps", "flat"}) {
    CHECK(run_and_verify({"separable", get_case_path(case_name + ".csv"), "--max-margin"})
              .contains("support"));
  }
  CHECK(
      run_and_verify({"separable", get_case_path("xor.csv"), "--max-margin"}).contains("conflict"));
  run_and_verify({"separable", get_case_path("three_in_line.csv"), "--max-margin"});
}
