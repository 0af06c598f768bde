// Exact scores weights . row, computed mostly in machine words.
//
// Every row gets a one-word integer estimate with a proven error bound. The bound is 0 in the
// common case that weights and words are small enough. Otherwise the estimate uses their leading
// bits, and the few rows that it cannot decide are scored in arbitrary precision.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "matrix/aligned_vector.hpp"
#include "matrix/storage.hpp"
#include "percert/core/control.hpp"
#include "percert/core/matrix.hpp"

namespace percert::inline matrix_module {

using RowIndices = std::vector<std::size_t>;  ///< 0-based row indices.

class Scorer {
 public:
  /// `matrix` and `weights` must outlive the scorer.
  Scorer(const Matrix& matrix, std::span<const Integer> weights);

  /// Each estimate is within get_error_bound() of score / get_scale().
  void estimate_scores(const RowIndices& rows, std::vector<std::int64_t>& estimates) const;
  void estimate_all_scores(std::vector<std::int64_t>& estimates, const Control& control) const;
  std::int64_t get_error_bound() const { return error_bound_; }
  Rational get_scale() const;
  /// An upper bound, from 1 to 2^61, on the magnitude of every estimate and on the error bound.
  std::int64_t get_max_magnitude() const { return max_magnitude_; }

  Rational compute_score(std::size_t row) const;

 private:
  enum class AccumulatorWidth : std::uint8_t { bits_32, bits_64, bits_128 };

  void estimate_rows(const std::size_t* rows, std::size_t first_row, std::size_t row_count,
                     std::int64_t* estimates) const;

  const MatrixStorage& storage_;
  std::span<const Integer> weights_;
  std::vector<Integer> scaled_weights_;  ///< Each weight times its column's step.
  std::span<const Integer> word_weights_;
  AlignedVector<std::int64_t> truncated_weights_;  ///< Zero-padded leading bits of `word_weights_`.
  AlignedVector<std::int32_t> truncated_weights_32_;
  AccumulatorWidth accumulator_width_ = AccumulatorWidth::bits_64;
  /// The low bits discarded from each weight, and from a 128-bit sum.
  std::size_t weight_shift_ = 0;
  unsigned sum_shift_ = 0;
  std::int64_t error_bound_ = 0;
  std::int64_t max_magnitude_ = 1;
};

}  // namespace percert::inline matrix_module
