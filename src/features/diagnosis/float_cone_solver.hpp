// The double-precision nearest-point method on sparse integer vectors.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "features/diagnosis/row_projection.hpp"
#include "numeric/integers.hpp"
#include "solver/nearest_point/nearest_point_solver.hpp"

namespace percert::inline diagnosis_module {

inline long get_exponent(const Integer& value) {
  return static_cast<long>(get_bit_length(value));
}

/// Per coordinate: 3/4 of the mean plus 1/4 of the maximum bit length of its non-zero entries.
inline std::vector<long> estimate_coordinate_exponents(const std::vector<ScaledRow>& rows,
                                                       std::size_t dimension) {
  std::vector<long> exponent_sums(dimension);
  std::vector<long> entry_counts(dimension);
  std::vector<long> max_lengths(dimension, std::numeric_limits<long>::min());
  for (const ScaledRow& row : rows) {
    const long scale_bits = get_exponent(row.scale);
    for (const SparseEntry& entry : row.values) {
      const long relative_bits = get_exponent(entry.value) - scale_bits;
      exponent_sums[entry.index] += relative_bits;
      ++entry_counts[entry.index];
      max_lengths[entry.index] = std::max(max_lengths[entry.index], relative_bits);
    }
  }
  for (std::size_t j = 0; j < dimension; ++j) {
    if (entry_counts[j] > 0)
      exponent_sums[j] = (3 * exponent_sums[j] / entry_counts[j] + max_lengths[j]) / 4;
  }
  return exponent_sums;
}

inline bool is_mostly_zero(const std::vector<ScaledRow>& rows, std::size_t dimension) {
  std::size_t nonzero_count = 0;
  for (const ScaledRow& row : rows) nonzero_count += row.values.size();
  return nonzero_count * pack_size < rows.size() * dimension;
}

/// Holds permanent vectors, whose solution warm-starts each query with extra vectors.
class FloatConeSolver {
 public:
  /// `rows` only determine the scale of each coordinate.
  FloatConeSolver(const std::vector<ScaledRow>& rows, std::size_t dimension)
      : exponents_(estimate_coordinate_exponents(rows, dimension)),
        is_sparse_(is_mostly_zero(rows, dimension)),
        points_(dimension, is_sparse_),
        permanent_solver_(points_),
        buffer_(points_.get_stride()) {}

  FloatConeSolver(const FloatConeSolver&) = delete;
  FloatConeSolver& operator=(const FloatConeSolver&) = delete;

  /// `vector` is non-zero. get_active_ids() reports it as `vector_id`.
  void add_permanent_vector(const SparseVector& vector, std::size_t vector_id) {
    append_point(vector, points_);
    vector_ids_.push_back(vector_id);
    if (!permanent_points_) return;
    append_point(vector, *permanent_points_);
    permanent_ids_.push_back(vector_id);
  }

  /// Replaces the extra vectors; their ids start at `first_id`.
  void set_extra_vectors(const SparseVectors& extra_vectors, std::size_t first_id) {
    query_solver_.reset();
    if (permanent_points_) {
      points_ = *permanent_points_;
      vector_ids_ = permanent_ids_;
    }
    if (extra_vectors.empty()) return;
    if (!permanent_points_) {
      permanent_points_ = points_;
      permanent_ids_ = vector_ids_;
    }
    query_solver_.emplace(permanent_solver_);
    for (const SparseVector& extra_vector : extra_vectors) {
      append_point(extra_vector, points_);
      vector_ids_.push_back(first_id++);
    }
  }

  FloatSolveStatus solve_nearest_point(const Control& control) {
    return (query_solver_ ? *query_solver_ : permanent_solver_).solve(control);
  }

  /// After a half-space was found: a vector expected to have a positive product with all vectors.
  // Points have norm 1, so rounding changes a dot product by at most sqrt(dimension) / 2.
  SparseVector round_direction() const {
    const double sqrt_dimension = std::sqrt(static_cast<double>(exponents_.size()));
    const int precision_bits = 1 - std::ilogb(get_current_solver().get_margin() / sqrt_dimension);
    const long max_exponent = *std::ranges::max_element(exponents_);
    SparseVector direction;
    for (std::size_t j = 0; j < exponents_.size(); ++j) {
      Integer value;
      mpz_set_d(get_mpz(value),
                std::round(std::ldexp(get_current_solver().get_direction()[j], precision_bits)));
      if (value.is_zero()) continue;
      direction.push_back({j, value << static_cast<std::size_t>(max_exponent - exponents_[j])});
    }
    return direction;
  }

  /// After the origin was enclosed: the ascending ids of the vectors that enclose it.
  std::vector<std::size_t> get_active_ids() const {
    std::vector<std::size_t> ids;
    for (auto point_index : get_current_solver().get_active_points())
      ids.push_back(vector_ids_[point_index]);
    std::ranges::sort(ids);
    return ids;
  }

 private:
  // The largest entry is scaled to about 1 first, as integers can exceed the range of double.
  void append_point(const SparseVector& vector, PointSet<double>& points) {
    long max_exponent = std::numeric_limits<long>::min();
    for (const auto& [j, value] : vector)
      max_exponent = std::max(max_exponent, get_exponent(value) - exponents_[j]);
    std::vector<std::uint32_t> column_indices;
    for (const auto& [j, value] : vector) {
      long exponent = 0;
      const double fraction = mpz_get_d_2exp(&exponent, get_mpz(value));
      buffer_[j] = std::scalbln(fraction, exponent - exponents_[j] - max_exponent);
      if (is_sparse_) column_indices.push_back(static_cast<std::uint32_t>(j));
    }
    is_sparse_ ? points.add_sparse_point(column_indices, buffer_.data(), 1)
               : points.add_dense_point(buffer_.data(), 1);
    for (const SparseEntry& entry : vector) buffer_[entry.index] = 0;
  }

  const NearestPointSolver<double>& get_current_solver() const {
    return query_solver_ ? *query_solver_ : permanent_solver_;
  }

  std::vector<long> exponents_;  ///< Coordinate j is divided by 2^exponents_[j].
  bool is_sparse_;
  PointSet<double> points_;
  std::vector<std::size_t> vector_ids_;
  /// `points_` and `vector_ids_` without extra vectors, copied by the first query that has any.
  std::optional<PointSet<double>> permanent_points_;
  std::vector<std::size_t> permanent_ids_;
  NearestPointSolver<double> permanent_solver_;
  std::optional<NearestPointSolver<double>> query_solver_;
  AlignedVector<double> buffer_;
};

}  // namespace percert::inline diagnosis_module
