// Floating point proposes the bounds, and integer arithmetic proves them. Power and then inverse
// iteration find a vector v and a shift m just above its Rayleigh quotient for which m I - A has a
// Cholesky factor L. The exact Rayleigh quotient of v is a lower bound. No eigenvalue of A exceeds
// the largest of A + L L^T, which is near m I, so Gershgorin's theorem gives a tight upper bound.
#include "linalg/largest_eigenvalue.hpp"

#include <algorithm>
#include <cmath>

#include "matrix/aligned_vector.hpp"
#include "numeric/integers.hpp"
#include "simd/linear_algebra.hpp"

namespace percert::inline linalg_module {
namespace {

constexpr double min_shift_gap = 0x1p-34;

class EigenvalueSearch {
 public:
  /// A is `gram` divided by `scale`, a power of two that exceeds all entries.
  EigenvalueSearch(const IntegerRows& gram, const Integer& scale, const Control& control)
      : gram_(gram), scale_(scale), control_(control), matrix_(order_ * stride_), vector_(stride_) {
    std::uint64_t random_state = 0;
    for (std::size_t i = 0; i < order_; ++i) {
      control.throw_if_stopped();
      for (std::size_t j = 0; j < order_; ++j) {
        matrix_[i * stride_ + j] = approximate_quotient(gram[i][j], scale);
      }
      random_state = random_state * 6364136223846793005U + 1442695040888963407U;
      vector_[i] = 1 + static_cast<double>(random_state >> 11) * 0x1p-53;
    }
  }

  void approximate_eigenvector() {
    double quotient = 0;
    for (int step = 0; step < 200; ++step) {
      const double previous_quotient = std::exchange(quotient, run_power_step());
      if (step > 30 && quotient <= previous_quotient * (1 + 0x1p-48)) break;
    }
    for (int iteration = 0; iteration < 20; ++iteration) {
      double gap = min_shift_gap;
      quotient = std::max(run_power_step(), 0.5);
      while (!try_cholesky(quotient * (1 + gap))) gap *= 16;
      if (gap == min_shift_gap) return;
      for (int step = 0; step < 60; ++step) run_inverse_step();
    }
  }

  Rational compute_lower_bound() const {
    std::vector<std::int64_t> integer_vector(order_);
    for (std::size_t i = 0; i < order_; ++i) integer_vector[i] = std::llround(vector_[i] * 0x1p26);
    Integer quadratic_form;
    Integer squared_norm;
    for (std::size_t i = 0; i < order_; ++i) {
      control_.throw_if_stopped();
      for (std::size_t j = 0; j < order_; ++j)
        add_product(quadratic_form, gram_[i][j], integer_vector[i] * integer_vector[j]);
      squared_norm += integer_vector[i] * integer_vector[i];
    }
    return squared_norm.is_zero() ? Rational() : Rational(quadratic_form, squared_norm);
  }

  /// Computes in fixed point, with a resolution of 2^-104 for A.
  Rational compute_upper_bound() const {
    std::vector<std::int64_t> integer_factor(cholesky_factor_.size());
    std::ranges::transform(cholesky_factor_, integer_factor.begin(),
                           [](double x) { return std::llround(x * 0x1p52); });
    // Each entry of A has a rounding error below 1.
    std::vector<Integer> gershgorin_bounds(order_, order_);
    for (std::size_t i = 0; i < order_; ++i) {
      control_.throw_if_stopped([&] { return "bounding eigenvalues, row " + std::to_string(i); });
      for (std::size_t j = 0; j <= i; ++j) {
        Int128 product = 0;
        for (std::size_t k = 0; k <= j; ++k) {
          product += Int128{integer_factor[i * stride_ + k]} * integer_factor[j * stride_ + k];
        }
        const auto entry = gram_[i][j] * fixed_point_scale_ / scale_ + int128_to_integer(product);
        gershgorin_bounds[i] += i == j ? entry : abs(entry);
        if (i != j) gershgorin_bounds[j] += abs(entry);
      }
    }
    return {*std::ranges::max_element(gershgorin_bounds) * scale_, fixed_point_scale_};
  }

 private:
  double compute_dot_product(const double* left, const double* right, std::size_t length) const {
    return simd::get_linear_algebra<double>().dot_product(left, right, round_up(length, pack_size));
  }

  void assign_normalized(const AlignedVector<double>& next_vector) {
    double max_magnitude = 0;
    for (const double value : next_vector) max_magnitude = std::max(max_magnitude, std::abs(value));
    const double squared_norm = compute_dot_product(next_vector.data(), next_vector.data(), order_);
    if (max_magnitude == 0 || !std::isfinite(squared_norm)) return;
    for (std::size_t i = 0; i < order_; ++i) vector_[i] = next_vector[i] / max_magnitude;
  }

  /// v = A v. Returns the Rayleigh quotient of the old v.
  double run_power_step() {
    control_.throw_if_stopped();
    AlignedVector<double> next_vector(stride_);
    for (std::size_t i = 0; i < order_; ++i) {
      next_vector[i] = compute_dot_product(&matrix_[i * stride_], vector_.data(), order_);
    }
    const double quotient = compute_dot_product(next_vector.data(), vector_.data(), order_) /
                            compute_dot_product(vector_.data(), vector_.data(), order_);
    assign_normalized(next_vector);
    return quotient;
  }

  /// v = (L L^T)^-1 v
  void run_inverse_step() {
    control_.throw_if_stopped();
    AlignedVector<double> next_vector(stride_);
    for (std::size_t i = 0; i < order_; ++i) {
      const double* const row = &cholesky_factor_[i * stride_];
      next_vector[i] = (vector_[i] - compute_dot_product(row, next_vector.data(), i)) / row[i];
    }
    for (std::size_t i = order_; i-- > 0;) {
      const double* const row = &cholesky_factor_[i * stride_];
      next_vector[i] /= row[i];
      for (std::size_t j = 0; j < i; ++j) next_vector[j] -= next_vector[i] * row[j];
    }
    assign_normalized(next_vector);
  }

  /// Computes L with L L^T = shift I - A. Returns false if that matrix is not positive definite.
  bool try_cholesky(double shift) {
    cholesky_factor_.assign(order_ * stride_, 0);
    for (std::size_t i = 0; i < order_; ++i) {
      control_.throw_if_stopped();
      double* const row = &cholesky_factor_[i * stride_];
      for (std::size_t j = 0; j < i; ++j) {
        const double* const row_j = &cholesky_factor_[j * stride_];
        row[j] = (-matrix_[i * stride_ + j] - compute_dot_product(row, row_j, j)) / row_j[j];
      }
      const double diagonal = shift - matrix_[i * stride_ + i] - compute_dot_product(row, row, i);
      if (!(diagonal > 0)) return false;
      row[i] = std::sqrt(diagonal);
    }
    return true;
  }

  const IntegerRows& gram_;
  const Integer& scale_;
  const Control& control_;
  const Integer fixed_point_scale_ = Integer(1) << 104;
  std::size_t order_ = gram_.size();
  std::size_t stride_ = round_up(order_, pack_size);
  AlignedVector<double> matrix_;
  AlignedVector<double> cholesky_factor_;
  AlignedVector<double> vector_;
};

}  // namespace

EigenvalueBounds bound_largest_eigenvalue(const IntegerRows& gram, const Control& control) {
  // The diagonal, trace and row-sum bounds are exact for the smallest examples.
  Integer max_diagonal;
  Integer trace;
  Integer max_row_sum;
  for (std::size_t i = 0; i < gram.size(); ++i) {
    control.throw_if_stopped();
    max_diagonal = std::max(max_diagonal, gram[i][i]);
    trace += gram[i][i];
    Integer sum;
    for (const Integer& entry : gram[i]) add_product(sum, entry, entry.sign());
    max_row_sum = std::max(max_row_sum, sum);
  }
  const Integer scale = Integer(1) << get_bit_length(max_diagonal);
  EigenvalueSearch search(gram, scale, control);
  search.approximate_eigenvector();
  return {std::max(search.compute_lower_bound(), Rational(max_diagonal)),
          std::min(search.compute_upper_bound(), Rational(std::min(trace, max_row_sum)))};
}

}  // namespace percert::inline linalg_module
