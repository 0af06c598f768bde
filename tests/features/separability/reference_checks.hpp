// Reference checks for results through the origin and on row subsets.
#pragma once

#include "solver/smt/formula.hpp"
#include "test_support/catch.hpp"
#include "test_support/reference_checks.hpp"

namespace percert::testing {

/// Row indices in `result` refer to `sample`. `is_strict` marks the rows that may not lie on the
/// hyperplane.
inline void require_origin_evidence(const ReferenceSample& sample, const Labels& is_strict,
                                    const Separability& result) {
  REQUIRE(result.verdict != Verdict::undecided);
  if (result.verdict == Verdict::separable) {
    REQUIRE(result.threshold == 0);
    const std::vector<Rational> weights(result.weights.begin(), result.weights.end());
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      REQUIRE(compute_reference_dot(weights, sample.rows[i]).sign() * (2 * sample.labels[i] - 1) >=
              is_strict[i]);
    }
    return;
  }
  RationalRows rows;
  std::vector<Rational> sum(sample.rows.at(0).size());
  Integer common_divisor;
  bool has_strict_row = false;
  for (const auto& [row, multiplier] : result.conflict) {
    REQUIRE(multiplier > 0);
    rows.push_back(sample.rows.at(row));
    for (std::size_t j = 0; j < sum.size(); ++j) {
      sum[j] += rows.back()[j] * multiplier * (2 * sample.labels[row] - 1);
    }
    common_divisor = gcd(common_divisor, multiplier);
    has_strict_row |= is_strict[row] != 0;
  }
  REQUIRE(sum == std::vector<Rational>(sum.size()));
  REQUIRE(
      (has_strict_row && common_divisor == 1 && compute_reference_rank(rows) + 1 == rows.size()));
}

inline void require_constrained_evidence(const ReferenceSample& sample,
                                         HyperplaneConstraint constraint,
                                         const Separability& result) {
  if (constraint == HyperplaneConstraint::unconstrained)
    return require_valid_certificate(sample, result);
  const bool allows_ties = constraint == HyperplaneConstraint::ties_negative;
  require_origin_evidence(sample, allows_ties ? sample.labels : Labels(sample.rows.size(), 1),
                          result);
}

/// Returns whether Z3 finds v with rows[i] . v >= bounds[i] for every i.
inline bool is_feasible_in_z3(const RationalRows& rows, const Labels& bounds) {
  LinearFormula formula(rows.at(0).size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Integer scale = 1;
    for (const Rational& value : rows[i]) scale = lcm(scale, denominator(value));
    std::vector<Integer> integer_row;
    for (const Rational& value : rows[i]) integer_row.push_back(numerator(value * scale));
    formula.add_constraint(integer_row, bounds[i]);
  }
  return formula.check_sat({});
}

inline ReferenceSample select_sample_rows(const ReferenceSample& sample,
                                          const std::vector<std::size_t>& row_indices) {
  ReferenceSample subset;
  for (const std::size_t row : row_indices) {
    subset.rows.push_back(sample.rows.at(row));
    subset.labels.push_back(sample.labels.at(row));
  }
  return subset;
}

inline bool is_separable_from_scratch(const ReferenceSample& sample,
                                      HyperplaneConstraint constraint) {
  return decide_separability(Matrix(sample.rows), sample.labels, {.constraint = constraint})
             .verdict == Verdict::separable;
}

/// Labels `rows` by a random hyperplane, and flips one label in `flip_period` on average.
inline ReferenceSample make_noisy_sample(Random& random, RationalRows rows,
                                         std::size_t flip_period) {
  ReferenceSample sample{std::move(rows), {}};
  sample.labels = random.draw_separable_labels(sample.rows);
  for (std::uint8_t& label : sample.labels) label ^= random.draw_one_in(flip_period) ? 1 : 0;
  return sample;
}

inline HyperplaneConstraint select_trial_constraint(std::size_t trial) {
  return trial % 3 == 2 ? HyperplaneConstraint::through_origin
                        : HyperplaneConstraint::unconstrained;
}

}  // namespace percert::testing
