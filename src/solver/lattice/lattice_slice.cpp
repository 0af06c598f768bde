#include "solver/lattice/lattice_slice.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <span>

#include "simd/linear_algebra.hpp"

namespace percert::inline solver_module {
namespace {

void add_scaled_vector(const auto& source, double factor, AlignedVector<double>& sums) {
  simd::get_linear_algebra<double>().add_multiple(source.data(), factor, sums.data(), sums.size());
}

/// products[i] = basis[i] . vector, for i < vector_count.
void compute_basis_products(const std::vector<AlignedVector<double>>& basis,
                            std::size_t vector_count, const AlignedVector<double>& vector,
                            double* products) {
  const auto& kernels = simd::get_linear_algebra<double>();
  for (std::size_t i = 0; i < vector_count; ++i) {
    products[i] = kernels.dot_product(basis[i].data(), vector.data(), vector.size());
  }
}

}  // namespace

LatticeSlice::LatticeSlice(const std::vector<OpenHalfSpace>& half_spaces,
                           const std::vector<double>& initial_point)
    : slack_count_(half_spaces.size()),
      variable_offset_(round_up(slack_count_, pack_size)),
      point_(variable_offset_ + round_up(initial_point.size(), pack_size)),
      basis_(initial_point.size(), point_),
      coordinates_(initial_point),
      dual_basis_(initial_point.size(), std::vector<double>(initial_point.size())),
      slacks_(variable_offset_, 1) {
  for (std::size_t i = 0; i < slack_count_; ++i) point_[i] = half_spaces[i].constant;
  for (std::size_t j = 0; j < initial_point.size(); ++j) {
    for (std::size_t i = 0; i < slack_count_; ++i) basis_[j][i] = half_spaces[i].coefficients[j];
    basis_[j][variable_offset_ + j] = dual_basis_[j][j] = 1;
    add_scaled_vector(basis_[j], initial_point[j], point_);
  }
  for (std::size_t i = 0; i < slack_count_; ++i)
    slacks_[i] = point_[i] == 0 ? 1 : std::abs(point_[i]);
}

std::vector<double> LatticeSlice::get_rounded_point() const {
  const auto values = std::span(point_).subspan(variable_offset_, dual_basis_.size());
  return {std::from_range, values | std::views::transform([](double x) { return std::round(x); })};
}

void LatticeSlice::fix_last_coordinate(double value) {
  add_scaled_vector(basis_.back(), value - coordinates_.back(), point_);
  basis_.pop_back();
  coordinates_.pop_back();
}

std::vector<std::vector<std::int64_t>> LatticeSlice::get_dual_basis() const {
  std::vector<std::vector<std::int64_t>> integer_forms;
  for (auto form = dual_basis_.rbegin(); form != dual_basis_.rend(); ++form) {
    if (!std::ranges::all_of(*form, [](double x) { return std::abs(x) < 0x1p30; })) return {};
    integer_forms.emplace_back(form->begin(), form->end());
  }
  return integer_forms;
}

void LatticeSlice::orthogonalize_basis(const Control& control) {
  mu_.resize(get_dimension());
  squared_norms_.resize(get_dimension());
  Vector weights(variable_offset_);
  Vector weighted_vector(variable_offset_);
  for (std::size_t i = 0; i < slack_count_; ++i) weights[i] = 1 / (slacks_[i] * slacks_[i]);
  for (std::size_t k = 0; k < get_dimension(); ++k) {
    if (k % 16 == 0) control.throw_if_stopped([] { return "searching for an integer point"; });
    for (std::size_t i = 0; i < slack_count_; ++i) weighted_vector[i] = basis_[k][i] * weights[i];
    std::vector<double>& coefficients = mu_[k];
    coefficients.resize(k + 1);
    compute_basis_products(basis_, k + 1, weighted_vector, coefficients.data());
    for (std::size_t j = 0; j < k; ++j) {
      coefficients[j] -= std::inner_product(&coefficients[0], &coefficients[j], mu_[j].data(), 0.0);
    }
    double squared_norm = coefficients[k];
    for (std::size_t j = 0; j < k; ++j) {
      squared_norm -= coefficients[j] * coefficients[j] / squared_norms_[j];
      coefficients[j] /= squared_norms_[j];
    }
    squared_norms_[k] = std::max(squared_norm, coefficients[k] * 0x1p-46);
    coefficients[k] = 1;
  }
}

// Infeasible-start Newton's method on the logarithmic barrier (Boyd and Vandenberghe, Convex
// Optimization, 10.3). After a full step, `slacks_` equals the slacks of the point.
bool LatticeSlice::move_to_analytic_centre(const Control& control) {
  constexpr int max_iterations = 60;
  constexpr double min_step_length = 1e-4;
  Vector newton_rhs(variable_offset_);
  std::vector<double> newton_step(get_dimension());
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    orthogonalize_basis(control);
    for (std::size_t i = 0; i < slack_count_; ++i) {
      newton_rhs[i] = (2 - point_[i] / slacks_[i]) / slacks_[i];
    }
    compute_basis_products(basis_, get_dimension(), newton_rhs, newton_step.data());
    for (std::size_t k = 0; k < get_dimension(); ++k) {
      newton_step[k] -= std::inner_product(&newton_step[0], &newton_step[k], mu_[k].begin(), 0.0);
    }
    for (std::size_t k = 0; k < get_dimension(); ++k) newton_step[k] /= squared_norms_[k];
    Vector displacement(point_.size());
    for (std::size_t k = get_dimension(); k-- > 0;) {
      for (std::size_t j = 0; j < k; ++j) newton_step[j] -= mu_[k][j] * newton_step[k];
      add_scaled_vector(basis_[k], newton_step[k], displacement);
    }
    double max_decrease = 0;
    double squared_decrement = 0;
    for (std::size_t i = 0; i < slack_count_; ++i) {
      const double relative_decrease = 1 - (point_[i] + displacement[i]) / slacks_[i];
      max_decrease = std::max(max_decrease, relative_decrease);
      squared_decrement += relative_decrease * relative_decrease;
    }
    const double step_length = max_decrease < 0.9 ? 1 : 0.9 / max_decrease;
    if (!std::isfinite(squared_decrement) || step_length < min_step_length) return false;
    for (std::size_t i = 0; i < slack_count_; ++i) {
      slacks_[i] += step_length * (point_[i] + displacement[i] - slacks_[i]);
    }
    add_scaled_vector(displacement, step_length, point_);
    for (std::size_t k = 0; k < basis_.size(); ++k) coordinates_[k] += step_length * newton_step[k];
    if (step_length == 1 && (squared_decrement < 1 || get_dimension() == 0)) return true;
  }
  return false;
}

// Lenstra, Lenstra and Lovasz (Mathematische Annalen 261, 1982). Rounding errors could cause
// cycling, so the iteration count is limited.
void LatticeSlice::reduce_basis(const Control& control) {
  orthogonalize_basis(control);
  std::size_t remaining_iterations = 64 * get_dimension() * get_dimension();
  for (std::size_t k = 1; k < get_dimension() && remaining_iterations > 0; --remaining_iterations) {
    if (remaining_iterations % 256 == 0) control.throw_if_stopped();
    for (std::size_t j = k; j-- > 0;) size_reduce(k, j);
    const double coefficient = mu_[k][k - 1];
    if (squared_norms_[k] < (0.95 - coefficient * coefficient) * squared_norms_[k - 1]) {
      swap_basis_vectors(k);
      k = std::max<std::size_t>(k - 1, 1);
    } else {
      ++k;
    }
  }
}

void LatticeSlice::size_reduce(std::size_t index, std::size_t pivot_index) {
  if (!(std::abs(mu_[index][pivot_index]) > 0.51)) return;
  const double multiplier = std::round(mu_[index][pivot_index]);
  add_scaled_vector(basis_[pivot_index], -multiplier, basis_[index]);
  for (std::size_t j = 0; j <= pivot_index; ++j) mu_[index][j] -= multiplier * mu_[pivot_index][j];
  coordinates_[pivot_index] += multiplier * coordinates_[index];
  for (std::size_t j = 0; j < dual_basis_.size(); ++j)
    dual_basis_[pivot_index][j] += multiplier * dual_basis_[index][j];
}

/// Swaps basis vectors `index` and `index - 1`.
void LatticeSlice::swap_basis_vectors(std::size_t index) {
  const std::size_t previous_index = index - 1;
  std::swap(basis_[index], basis_[previous_index]);
  std::swap(coordinates_[index], coordinates_[previous_index]);
  std::swap(dual_basis_[index], dual_basis_[previous_index]);
  std::swap_ranges(&mu_[index][0], &mu_[index][previous_index], mu_[previous_index].begin());
  const double mu = mu_[index][previous_index];
  const double squared_norm = squared_norms_[index] + mu * mu * squared_norms_[previous_index];
  mu_[index][previous_index] = mu * squared_norms_[previous_index] / squared_norm;
  squared_norms_[index] *= squared_norms_[previous_index] / squared_norm;
  squared_norms_[previous_index] = squared_norm;
  for (std::size_t i = index + 1; i < get_dimension(); ++i) {
    const double old_mu = mu_[i][index];
    mu_[i][index] = mu_[i][previous_index] - mu * old_mu;
    mu_[i][previous_index] = old_mu + mu_[index][previous_index] * mu_[i][index];
  }
}

}  // namespace percert::inline solver_module
