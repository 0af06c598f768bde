#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <variant>
#include <vector>

#include "linalg/integer_scaled_rows.hpp"
#include "matrix/aligned_vector.hpp"

namespace percert::inline adaline_module {

/// The rows in blocks of eight, for one rate and mode. Padding rows cause no update.
struct DeltaFloatRows {
  /// The nonzero 8 x 8 tiles. Small integers stay integers, which saves memory bandwidth.
  template <class Cell>
  struct Dense {
    AlignedVector<Cell> cells;
    /// Each tile's first column, and each block's first tile.
    std::vector<std::uint32_t> columns;
    std::vector<std::size_t> block_starts;
  };
  /// CSR rows without the threshold column, padded to even length with one of eight columns whose
  /// weights are reset to 0. If `IsBinary`, all cells are 1 and are not stored.
  template <bool IsBinary>
  struct Sparse {
    std::vector<double> cells;
    std::vector<std::uint32_t> columns;
    std::vector<std::size_t> row_starts;
    std::size_t feature_count;
    bool has_bias;
  };

  DeltaFloatRows(const IntegerScaledRows& rows, const SquaredRowNorms& norms,
                 const Rational& exact_rate, bool is_batch, const Control& control);

  std::size_t row_count;
  std::size_t weight_count;
  std::size_t cells_per_block;  ///< Approximate.
  double rate;
  double cell_scale = 1;  ///< The value of a cell is its stored value times `cell_scale`.
  std::variant<Dense<std::int16_t>, Dense<std::int32_t>, Dense<double>, Sparse<false>, Sparse<true>>
      storage;
  /// Each row's residual's coefficients in the eight steps of its block; empty in batch mode.
  AlignedVector<double> step_coefficients;
};

/// The result is zero-padded to a multiple of the vector size, and includes the padding columns.
AlignedVector<double> to_padded_doubles(const FractionVector& fractions);

class DeltaFloatWeights {
 public:
  /// `rows` and `targets` must outlive this object.
  DeltaFloatWeights(const DeltaFloatRows& rows, const AlignedVector<double>& targets,
                    const FractionVector& initial_weights)
      : rows_(&rows), targets_(&targets), weights_(to_padded_doubles(initial_weights)) {}

  bool is_finite() const;
  /// Returns the exact values of the weights, which must be finite.
  FractionVector to_fractions() const;

  /// See ExactDeltaWeights::run_epoch. The result is bit-identical on every CPU.
  void run_epoch(const DeltaFloatWeights& old_weights, bool is_batch, const Control& control,
                 const std::function<void(std::size_t)>& on_row_end);
  bool has_same_value(const DeltaFloatWeights& other) const { return weights_ == other.weights_; }

 private:
  const DeltaFloatRows* rows_;
  const AlignedVector<double>* targets_;
  AlignedVector<double> weights_;
};

}  // namespace percert::inline adaline_module
