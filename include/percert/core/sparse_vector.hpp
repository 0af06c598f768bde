/// @file
/// Sparse vectors of integers.
#pragma once

#include <cstddef>
#include <vector>

#include "percert/core/numbers.hpp"

namespace percert::inline separability_module {

/// A non-zero entry of a SparseVector.
struct SparseEntry {
  std::size_t index;  ///< Zero-based position in the vector.
  Integer value;      ///< The value at `index`.

  /// Compares the index and the value.
  bool operator==(const SparseEntry&) const = default;
};

/// The non-zero entries of an integer vector, in ascending index order.
using SparseVector = std::vector<SparseEntry>;

}  // namespace percert::inline separability_module
