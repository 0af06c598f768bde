// The training rows of backpropagation: scaled doubles, split into dense and sparse columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "numeric/extended_double.hpp"
#include "percert/core/control.hpp"
#include "percert/core/matrix.hpp"
#include "support/buffer.hpp"

namespace percert::inline backprop_module {

/// The scaled feature is (x - center) * factor.
struct InputScaling {
  Rational center;
  ExtendedDouble factor = {1, 0};
  bool is_always_zero = false;  ///< Whether the scaled feature is 0 in every row.
};

struct BackpropRows {
  std::vector<InputScaling> scalings;
  /// The columns that are nonzero in at least half of the rows, and their row-major values.
  std::vector<std::uint32_t> dense_columns;
  UninitializedVector<double> dense_values;
  /// The other columns in CSR format: row i has the entries row_starts[i] to row_starts[i + 1].
  std::vector<std::size_t> row_starts;
  UninitializedVector<std::uint32_t> sparse_columns;
  UninitializedVector<double> sparse_values;

  std::size_t get_row_count() const { return row_starts.size() - 1; }
  /// Returns the columns and the values of the row's sparse part.
  std::pair<std::span<const std::uint32_t>, const double*> get_sparse_row(std::size_t row) const {
    const std::size_t offset = row_starts[row];
    return {{sparse_columns.data() + offset, row_starts[row + 1] - offset},
            sparse_values.data() + offset};
  }
};

/// With `should_scale`, dense columns get mean 0 and variance 1, and the nonzeros of sparse columns
/// get mean square 1. Without it, throws InputError for a magnitude above 1e100.
BackpropRows make_backprop_rows(const Matrix& features, bool should_scale, const Control& control);

}  // namespace percert::inline backprop_module
