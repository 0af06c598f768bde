// The open cone of ascending positive weights that satisfy a stack of branching decisions.
//
// A decision is row . w >= 1, with row +1 at its set bits and -1 elsewhere. A floating-point dual
// simplex keeps only the weights' rows of a fraction-free dictionary: a pivot is about a dozen
// vector operations, and a copy is a warm start. Rounding to integers after each pivot prevents
// error growth. The exact simplex decides unless the weights or Farkas multipliers verify in
// integers. The floating-point operations, and thus the weights, are identical on every CPU.
#pragma once

#include <cstddef>
#include <cstdint>

#include "features/census/shift_order.hpp"
#include "matrix/aligned_vector.hpp"
#include "percert/core/control.hpp"
#include "simd/census.hpp"

namespace percert::inline census_module {

using ConeWeights = simd::CensusWeights;
using ConeBasis = simd::CensusTableau;
static_assert(max_census_weights == simd::census_weight_count);

class WeightCone {
 public:
  /// Has `input_count` + 1 weights. After `max_pivots` pivots a solve uses the exact simplex.
  WeightCone(std::size_t input_count, const Control& control, std::size_t max_pivots = 200);

  /// Returns a basis that is dual feasible for any stack.
  const ConeBasis& get_initial_basis() const { return initial_basis_; }

  /// Counts the weight-ordering constraints and the decisions.
  std::size_t get_row_count() const { return row_count_; }
  void push_decision(BranchDecision decision);
  void truncate_rows(std::size_t row_count);

  /// Returns whether the stack is feasible. If so, `weights` has an odd sum, so no point ties, and
  /// `new_basis` is the next warm start. The tight rows of `warm_start` must be on the stack.
  bool find_weights(const ConeBasis& warm_start, ConeBasis& new_basis, ConeWeights& weights) const;

 private:
  void push_row(const simd::TableauRow<std::int32_t>& row);
  simd::CensusConstraints get_constraints() const {
    return {rows_.data(), columns_.data(), row_count_, weight_count_};
  }
  bool find_weights_exactly(ConeWeights& weights) const;

  ConeBasis initial_basis_{};
  const simd::CensusKernels& kernels_ = simd::get_kernels<simd::CensusKernels>();
  const Control& control_;
  std::size_t weight_count_;
  std::size_t max_pivots_;
  std::size_t row_count_ = 0;
  AlignedVector<simd::TableauRow<std::int32_t>> rows_;
  /// The transpose of `rows_`, plus one column that offsets the scores of unused row slots.
  AlignedVector<simd::ConstraintColumn> columns_;
};

}  // namespace percert::inline census_module
