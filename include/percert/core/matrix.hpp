/// @file
/// An exact matrix of rational numbers.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "percert/core/numbers.hpp"

namespace percert::inline matrix_module {

struct MatrixStorage;

/// An immutable, cheaply copied matrix. It selects the narrowest integer width, dense or sparse.
class Matrix {
 public:
  /// Constructs a 0 x 0 matrix.
  Matrix();
  /// Copies `rows`. Throws InputError if they differ in length.
  explicit Matrix(const std::vector<std::vector<Rational>>& rows);
  /// Wraps existing storage. For internal use.
  explicit Matrix(std::shared_ptr<const MatrixStorage> storage);

  /// Returns the number of rows.
  std::size_t rows() const;
  /// Returns the number of columns.
  std::size_t columns() const;
  /// Returns the row at the 0-based `index`. Throws std::out_of_range if `index >= rows()`.
  std::vector<Rational> get_row(std::size_t index) const;

  /// Returns the internal representation, for percert's kernels.
  const MatrixStorage& get_storage() const { return *storage_; }

 private:
  std::shared_ptr<const MatrixStorage> storage_;
};

}  // namespace percert::inline matrix_module
