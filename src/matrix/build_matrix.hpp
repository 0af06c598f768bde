// Concatenates row blocks into a Matrix.
#pragma once

#include <cstddef>
#include <vector>

#include "matrix/row_block.hpp"
#include "percert/core/control.hpp"
#include "percert/core/matrix.hpp"

namespace percert::inline matrix_module {

/// The result depends only on the cells, not on their partition into `blocks`, on whether those are
/// sparse, or on the thread count.
Matrix build_matrix(std::vector<RowBlock> blocks, std::size_t column_count,
                    const Control& control = {});

/// Consecutive blocks that one thread processes. They have more cells than the matrix has columns,
/// which amortizes the thread's per-column state.
struct RowBlockBatch {
  std::span<RowBlock> blocks;
  std::size_t first_row = 0;
};

/// Quantizes decimals and fractions to words. Sets the denominator, steps and rounded cells of
/// `storage`, whose dimensions must be set.
void quantize_blocks(std::span<const RowBlockBatch> batches, MatrixStorage& storage,
                     const Control& control);

}  // namespace percert::inline matrix_module
