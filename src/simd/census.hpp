// The small linear programs and truth tables of the census. features/census describes the method.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"
#include "simd/layout.hpp"
#include "support/limits.hpp"

namespace percert::simd {

inline constexpr std::size_t census_weight_count = limits::census_inputs + 1;
using CensusWeights = std::array<std::int32_t, census_weight_count>;

inline constexpr std::size_t tableau_width = 16;  ///< Full vectors of any level.
template <class Value>
using TableauRow = std::array<Value, tableau_width>;

/// denominator * w[i] = rows[i][census_weight_count] + sum over j of rows[i][j] * slack(tight[j])
struct CensusTableau {
  alignas(64) std::array<TableauRow<float>, census_weight_count> rows;
  alignas(64) TableauRow<float> costs;
  std::array<std::uint16_t, census_weight_count> tight;
  float denominator;
};

inline constexpr std::size_t max_census_constraints =
    round_up((std::size_t{1} << limits::census_inputs) + census_weight_count, tableau_width);
using ConstraintColumn = std::array<std::int32_t, max_census_constraints>;

/// Bounds confirmed numbers, so no sum overflows, and every constraint minor (Hadamard's bound).
inline constexpr std::int32_t max_census_entry = 1 << 22;
/// The offset of an unused constraint, which no weights violate.
inline constexpr std::int32_t unused_constraint_offset = 1 << 30;

/// The constraints row . w >= 1 on `width` weights.
struct CensusConstraints {
  const TableauRow<std::int32_t>* rows;
  /// The same by columns, then a column of offsets: 0 below `count`, else unused_constraint_offset.
  const ConstraintColumn* columns;
  std::size_t count;
  std::size_t width;
};

/// `feasible` and `infeasible` are confirmed in integers.
enum class CensusSolveStatus : std::uint8_t { feasible, infeasible, unconfirmed };

struct CensusKernels {
  /// The first constraint with the minimum score, or `count` if all scores are positive. Scores
  /// below -2^19 count as equal.
  std::size_t (*find_violated_constraint)(const CensusConstraints& constraints,
                                          const CensusWeights& weights);
  /// The dual simplex method in floats, from a copy of `start`.
  CensusSolveStatus (*run_dual_simplex)(const CensusConstraints& constraints,
                                        std::size_t max_pivots, const CensusTableau& start,
                                        CensusTableau& tableau, CensusWeights& weights);
  /// For each of 64 * word_count points, the weights at its ones minus those at its zeros, and a
  /// bit that is set if that score is not negative. `word_count` is a power of two.
  void (*score_points)(const CensusWeights& weights, std::size_t word_count, std::int32_t* scores,
                       std::uint64_t* nonnegative);
  /// counts[i] = the number of points in the set that have input i, for i below
  /// limits::census_inputs. The last count is the size of the set.
  void (*count_points_by_input)(const std::uint64_t* points, std::size_t word_count,
                                CensusWeights& counts);
};

}  // namespace percert::simd
