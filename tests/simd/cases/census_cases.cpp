#include <algorithm>
#include <bit>
#include <utility>

#include "simd/cases/kernel_case.hpp"
#include "simd/census.hpp"

namespace percert::testing {
namespace {

using namespace simd;

/// Ascending positive weights, then rows of 1 and -1 that known weights satisfy. One workload in
/// three ends with the negative of one such row, which makes it infeasible.
CensusConstraints make_census_constraints(Workload& workload) {
  const size_t width = census_weight_count - workload.size % 10;
  const size_t count = width + 2 + workload.size % 60;
  auto* const rows = workload.make_zeros<TableauRow<int32_t>>(count);
  auto* const columns = workload.make_zeros<ConstraintColumn>(census_weight_count + 1);
  for (size_t i = 0; i < width; ++i) {
    rows[i][i] = 1;
    if (i > 0) rows[i][i - 1] = -1;
  }
  for (size_t i = width; i < count; ++i) {
    int64_t score = 0;
    for (size_t j = 0; j < width; ++j) {
      rows[i][j] = workload.draw_integer(0, 1) == 0 ? -1 : 1;
      score += rows[i][j] * static_cast<int64_t>(2 * j * j + 2 * j + (j == 0 ? 1 : 0));
    }
    for (size_t j = 0; score < 0 && j < width; ++j) rows[i][j] = -rows[i][j];
  }
  for (size_t j = 0; workload.size % 3 == 0 && j < width; ++j) rows[count - 1][j] = -rows[width][j];
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = 0; j < width; ++j) columns[j][i] = rows[i][j];
  }
  std::ranges::fill(std::span(columns[census_weight_count]).subspan(count),
                    unused_constraint_offset);
  return {rows, columns, count, width};
}

CensusWeights make_census_weights(Workload& workload, int64_t max) {
  CensusWeights weights;
  for (int32_t& weight : weights) weight = static_cast<int32_t>(workload.draw_integer(0, max));
  return weights;
}

size_t find_reference_violated_constraint(const CensusConstraints& constraints,
                                          const CensusWeights& weights) {
  size_t violated = constraints.count;
  int32_t min_score = 1;
  for (size_t i = 0; i < constraints.count; ++i) {
    int32_t score = 0;
    for (size_t j = 0; j < constraints.width; ++j) score += constraints.rows[i][j] * weights[j];
    score = std::max(score, -(1 << 19));
    if (score >= min_score) continue;
    min_score = score;
    violated = i;
  }
  return violated;
}

void prepare_violated_constraint(Workload& workload) {
  const CensusConstraints constraints = make_census_constraints(workload);
  const CensusWeights weights =
      make_census_weights(workload, workload.size % 4 == 1 ? max_census_entry - 1 : 20);
  auto* const result = workload.make_zeros<size_t>(1);
  const auto kernel = get_kernels<CensusKernels>().find_violated_constraint;
  workload.run_kernel = [=] { *result = kernel(constraints, weights); };
  workload.run_reference = [=] {
    *result = find_reference_violated_constraint(constraints, weights);
  };
}

/// The numbers of these small problems stay exact, so it needs no confirmation.
CensusSolveStatus run_reference_dual_simplex(const CensusConstraints& constraints,
                                             size_t max_pivots, CensusTableau& tableau,
                                             CensusWeights& weights) {
  constexpr size_t constant_column = census_weight_count;
  for (size_t pivot_count = 0; pivot_count < max_pivots; ++pivot_count) {
    for (size_t i = 0; i < census_weight_count; ++i)
      weights[i] = static_cast<int32_t>(tableau.rows[i][constant_column]);
    const size_t violated = find_reference_violated_constraint(constraints, weights);
    if (violated == constraints.count) return CensusSolveStatus::feasible;
    TableauRow<float> pivot_row{};
    size_t column = constant_column;
    int32_t min_key = INT32_MAX;
    for (size_t j = 0; j <= constant_column; ++j) {
      for (size_t i = 0; i < census_weight_count; ++i)
        pivot_row[j] += tableau.rows[i][j] * static_cast<float>(constraints.rows[violated][i]);
      if (j == constant_column || pivot_row[j] <= 0) continue;
      const int32_t key = std::bit_cast<int32_t>(tableau.costs[j] / pivot_row[j]) >> 4;
      if (key >= min_key) continue;
      min_key = key;
      column = j;
    }
    if (column == constant_column) return CensusSolveStatus::infeasible;
    const float pivot = pivot_row[column];
    const float inverse = 1 / tableau.denominator;
    pivot_row[constant_column] -= tableau.denominator;
    pivot_row[column] -= tableau.denominator;
    const auto eliminate = [&](TableauRow<float>& row) {
      const float factor = row[column];
      for (size_t j = 0; j <= constant_column; ++j) {
        row[j] = ((row[j] * pivot - pivot_row[j] * factor) * inverse + 0x1.8p23F) - 0x1.8p23F;
      }
    };
    for (TableauRow<float>& row : tableau.rows) eliminate(row);
    eliminate(tableau.costs);
    tableau.denominator = pivot;
    tableau.tight[column] = static_cast<uint16_t>(violated);
  }
  return CensusSolveStatus::unconfirmed;
}

void prepare_dual_simplex(Workload& workload) {
  const CensusConstraints constraints = make_census_constraints(workload);
  const size_t max_pivots = workload.size % 7 == 0 ? 2 : 200;
  auto* const start = workload.make_zeros<CensusTableau>(1);
  start->denominator = 1;
  for (size_t i = 0; i < constraints.width; ++i) {
    start->tight[i] = static_cast<uint16_t>(i);
    std::fill_n(start->rows[i].begin(), i + 1, 1.0F);
    start->rows[i][census_weight_count] = static_cast<float>(i + 1);
    start->costs[i] = static_cast<float>(constraints.width - i);
  }
  auto* const tableau = workload.make_zeros<CensusTableau>(1);
  auto* const weights = workload.make_zeros<CensusWeights>(1);
  auto* const status = workload.make_zeros<CensusSolveStatus>(1);
  const auto kernel = get_kernels<CensusKernels>().run_dual_simplex;
  workload.run_kernel = [=] {
    *status = kernel(constraints, max_pivots, *start, *tableau, *weights);
  };
  workload.run_reference = [=] {
    *tableau = *start;
    *status = run_reference_dual_simplex(constraints, max_pivots, *tableau, *weights);
  };
}

void prepare_score_points(Workload& workload) {
  const size_t word_count = size_t{16} >> workload.size % 5;
  const CensusWeights weights =
      make_census_weights(workload, workload.size % 2 == 0 ? int64_t{2} * max_census_entry : 2);
  auto* const scores = workload.make_zeros<int32_t>(64 * word_count);
  auto* const nonnegative = workload.make_zeros<uint64_t>(word_count);
  workload.run_kernel = std::bind_front(get_kernels<CensusKernels>().score_points, weights,
                                        word_count, scores, nonnegative);
  workload.run_reference = [=] {
    for (const int32_t weight : weights) scores[0] -= weight;
    for (size_t point = 0; point < 64 * word_count; ++point) {
      if (point != 0)
        scores[point] = scores[point & (point - 1)] + 2 * weights[std::countr_zero(point)];
      nonnegative[point / 64] |= uint64_t{scores[point] >= 0} << point % 64;
    }
  };
}

void prepare_count_points(Workload& workload) {
  const size_t word_count = size_t{16} >> workload.size % 5;
  const auto* const points = workload.make_integers<uint64_t>(word_count, INT64_MIN, INT64_MAX);
  auto* const counts = workload.make_zeros<CensusWeights>(1);
  workload.run_kernel = std::bind_front(get_kernels<CensusKernels>().count_points_by_input, points,
                                        word_count, std::ref(*counts));
  workload.run_reference = [=] {
    constexpr uint64_t has_input[] = {0xaaaa'aaaa'aaaa'aaaa, 0xcccc'cccc'cccc'cccc,
                                      0xf0f0'f0f0'f0f0'f0f0, 0xff00'ff00'ff00'ff00,
                                      0xffff'0000'ffff'0000, 0xffff'ffff'0000'0000};
    for (size_t word = 0; word < word_count; ++word) {
      for (size_t i = 0; i < limits::census_inputs; ++i) {
        (*counts)[i] +=
            std::popcount(points[word] & (i < 6 ? has_input[i] : 0 - (word >> (i - 6) & 1)));
      }
      counts->back() += std::popcount(points[word]);
    }
  };
}

}  // namespace

KernelCases get_census_cases() {
  return {
      {"census_find_violated_constraint", prepare_violated_constraint},
      {"census_run_dual_simplex", prepare_dual_simplex},
      {"census_score_points", prepare_score_points},
      {"census_count_points_by_input", prepare_count_points},
  };
}

}  // namespace percert::testing
