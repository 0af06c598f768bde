// A point in an affine slice of a polytope, with a basis of the integer lattice of that slice.
#pragma once

#include <cstddef>
#include <vector>

#include "matrix/aligned_vector.hpp"
#include "solver/lattice/integer_point.hpp"

namespace percert::inline solver_module {

class LatticeSlice {
 public:
  /// Starts with the full space and the standard basis.
  LatticeSlice(const std::vector<OpenHalfSpace>& half_spaces,
               const std::vector<double>& initial_point);

  std::size_t get_dimension() const { return basis_.size(); }
  std::vector<double> get_rounded_point() const;
  /// The point's coordinate along the last basis vector. Fixing it restricts the slice.
  double get_last_coordinate() const { return coordinates_.back(); }
  void fix_last_coordinate(double value);
  /// Returns the linear form of each coordinate, the last first; empty if an entry reaches 2^30.
  std::vector<std::vector<std::int64_t>> get_dual_basis() const;

  bool move_to_analytic_centre(const Control& control);  ///< False if the slice appears empty.
  /// LLL-reduces the basis in the norm of the Dikin ellipsoid at the point.
  void reduce_basis(const Control& control);

 private:
  using Vector = AlignedVector<double>;  ///< A value per constraint, padding, a value per variable.

  void orthogonalize_basis(const Control& control);
  void size_reduce(std::size_t index, std::size_t pivot_index);
  void swap_basis_vectors(std::size_t index);

  std::size_t slack_count_;
  std::size_t variable_offset_;
  Vector point_;
  std::vector<Vector> basis_;
  std::vector<double> coordinates_;
  std::vector<std::vector<double>> dual_basis_;
  /// Positive slacks, which equal those of the point once it is interior. The norm of a basis
  /// vector is the Euclidean norm of its relative changes to the slacks.
  Vector slacks_;
  /// Gram-Schmidt: b_i = b*_i + the sum of mu_[i][j] b*_j over j < i; and the norms |b*_i|^2.
  std::vector<std::vector<double>> mu_;
  std::vector<double> squared_norms_;
};

}  // namespace percert::inline solver_module
