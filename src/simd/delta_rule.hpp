// The delta rule in doubles, on blocks of `pack_size` rows. features/adaline describes the method.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"
#include "simd/layout.hpp"

namespace percert::simd {

/// Tiles of eight rows by eight columns, without those that hold only zeros.
template <class Cell>
struct TiledRows {
  const Cell* cells;
  /// Each tile's first column, and each block's first tile.
  const std::uint32_t* columns;
  const std::size_t* starts;
};

/// What turns the scores of a block into the factors of its eight steps.
struct DeltaStepRule {
  std::size_t row_count;
  const double* targets;  ///< Padded to full blocks.
  double cell_scale;      ///< The value of a cell of 1.
  double rate;
  /// For each row, what its residual adds to each step of its block. Null in the batch form.
  const double* step_coefficients;
};

/// `first` is the index of a block's first row.
template <class Cell>
struct DeltaRuleKernels {
  /// scores[r] = row (first + r) . weights
  void (*score_block)(const TiledRows<Cell>& rows, std::size_t first, const double* weights,
                      double* scores);
  /// weights += factor * row
  void (*add_row)(const TiledRows<Cell>& rows, std::size_t row, double factor, double* weights);
  /// For each block from `first` to `end`: scores it with `scoring_weights`, which may be
  /// `weights`, and adds its steps to `weights`.
  void (*run_blocks)(const TiledRows<Cell>& rows, const DeltaStepRule& rule, std::size_t first,
                     std::size_t end, const double* scoring_weights, double* weights);
};

struct DeltaStepKernels {
  void (*compute_steps)(const DeltaStepRule& rule, std::size_t first, const double* scores,
                        double* steps);
};

}  // namespace percert::simd
