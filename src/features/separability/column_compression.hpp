// Removes the empty columns of a sparse matrix. Feature hashing leaves millions of them, and each
// would cost several big integers per search step.
#pragma once

#include <optional>
#include <vector>

#include "percert/core/matrix.hpp"

namespace percert::inline separability_module {

struct CompressedColumns {
  Matrix matrix;
  std::vector<std::uint32_t> original_indices;  ///< One per column, in ascending order.
};

/// Returns std::nullopt unless `matrix` is sparse and at least half of its columns are empty.
std::optional<CompressedColumns> remove_empty_columns(const Matrix& matrix);

}  // namespace percert::inline separability_module
