#include "test_support/reference_checks.hpp"

#include <algorithm>

#include "test_support/catch.hpp"

namespace percert::testing {
namespace {

RationalRows build_signed_rows(const ReferenceSample& sample, const Conflict& conflict) {
  RationalRows rows;
  for (const ConflictRow& entry : conflict) {
    rows.push_back(sample.rows.at(entry.row));
    rows.back().emplace_back(-1);
    for (Rational& value : rows.back()) value *= 2 * sample.labels.at(entry.row) - 1;
  }
  return rows;
}

}  // namespace

std::size_t compute_reference_rank(RationalRows rows) {
  std::size_t rank = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::size_t pivot_column = 0;
    while (pivot_column < rows[i].size() && rows[i][pivot_column] == 0) ++pivot_column;
    if (pivot_column == rows[i].size()) continue;
    ++rank;
    for (std::size_t lower_row = i + 1; lower_row < rows.size(); ++lower_row) {
      const Rational factor = rows[lower_row][pivot_column] / rows[i][pivot_column];
      for (std::size_t j = pivot_column; j < rows[i].size(); ++j)
        rows[lower_row][j] -= factor * rows[i][j];
    }
  }
  return rank;
}

void require_valid_conflict(const ReferenceSample& sample, const Conflict& conflict) {
  const RationalRows rows = build_signed_rows(sample, conflict);
  std::vector<Rational> sum(rows.at(0).size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    REQUIRE(conflict[i].multiplier > 0);
    REQUIRE((i == 0 || conflict[i - 1].row < conflict[i].row));
    for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += rows[i][j] * conflict[i].multiplier;
  }
  REQUIRE(sum == std::vector<Rational>(sum.size()));
}

void require_valid_certificate(const ReferenceSample& sample, const Separability& result) {
  REQUIRE(result.verdict != Verdict::undecided);
  if (result.verdict == Verdict::separable) {
    const std::vector<Rational> weights(result.weights.begin(), result.weights.end());
    REQUIRE(weights.size() == sample.rows.at(0).size());
    std::size_t misclassified_count = 0;
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      const Rational score = compute_reference_dot(weights, sample.rows[i]) - result.threshold;
      if (score.sign() != 2 * sample.labels[i] - 1) ++misclassified_count;
    }
    REQUIRE(misclassified_count == 0);
    return;
  }
  require_valid_conflict(sample, result.conflict);
  Integer common_divisor;
  for (const ConflictRow& entry : result.conflict)
    common_divisor = gcd(common_divisor, entry.multiplier);
  REQUIRE(common_divisor == 1);
  REQUIRE(compute_reference_rank(build_signed_rows(sample, result.conflict)) + 1 ==
          result.conflict.size());
}

ReferenceSample to_reference_sample(const Dataset& data, std::size_t target_index) {
  ReferenceSample sample{{}, data.targets.at(target_index).labels};
  for (std::size_t i = 0; i < data.features.rows(); ++i)
    sample.rows.push_back(data.features.get_row(i));
  return sample;
}

}  // namespace percert::testing
