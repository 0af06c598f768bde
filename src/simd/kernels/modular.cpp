#include "simd/modular.hpp"

#include "simd/kernels/double_pack.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {
namespace {

template <class V>
HWY_INLINE V divide_by_prime(V values, Modulus modulus) {
  return round_to_integer(values * Set(DFromV<V>(), modulus.reciprocal));
}

template <class V>
HWY_INLINE V reduce_by_prime(V values, Modulus modulus) {
  return values - divide_by_prime(values, modulus) * Set(DFromV<V>(), modulus.prime);
}

void solve_modular(const UnitTriangle<const double>& upper, double* x, Modulus modulus) {
  substitute_backward<DoublePack>(upper, x, [=](double value) { return modulus.reduce(value); });
}

void solve_transposed_modular(const UnitTriangle<const double>& upper, double* x, size_t length,
                              Modulus modulus) {
  substitute_forward<DoublePack>(upper, x, length,
                                 [=](double value) { return modulus.reduce(value); });
}

void multiply_residues(double* values, const double* factors, size_t count, Modulus modulus) {
  for_each_vector<double>(count, [=](auto d, size_t i) HWY_ATTR {
    StoreU(reduce_by_prime(LoadU(d, values + i) * LoadU(d, factors + i), modulus), d, values + i);
  });
}

void extract_digits(double* values, size_t count, Modulus modulus, int32_t* digits) {
  for_each_vector<double>(count, [=](auto d, size_t i) HWY_ATTR {
    const auto residues = reduce_by_prime(LoadU(d, values + i), modulus);
    const Rebind<int32_t, decltype(d)> d32;
    StoreU(residues, d, values + i);
    StoreU(DemoteTo(d32, residues), d32, digits + i);
  });
}

void divide_residuals(double* residuals, double* products, size_t count, Modulus modulus) {
  for_each_vector<double>(count, [=](auto d, size_t i) HWY_ATTR {
    StoreU(LoadU(d, residuals + i) - LoadU(d, products + i), d, products + i);
  });
  for_each_vector<double>(count, [=](auto d, size_t i) HWY_ATTR {
    StoreU(divide_by_prime(LoadU(d, products + i), modulus) +
               reduce_by_prime(LoadU(d, products + i + 1), modulus),
           d, residuals + i);
  });
}

// The products and sums are exact, so fusing them changes no bit.
void multiply_digit_matrix(const float* panels, size_t row_count, size_t column_count,
                           const double* vector, double* products) {
  const ScalableTag<double> d;
  constexpr size_t step = lane_count<double>;
  constexpr size_t sum_count = HWY_MIN(digit_panel_rows / step, 8);
  for (size_t first = 0; first < row_count; first += sum_count * step) {
    const size_t offset = first % digit_panel_rows;
    const float* digits = panels + (first - offset) * column_count + offset;
    Vector<double> sums[sum_count];
    PERCERT_UNROLL(8)
    for (auto& sum : sums) sum = Zero(d);
    for (size_t j = 0; j < column_count; ++j, digits += digit_panel_rows) {
      PERCERT_UNROLL(8)
      for (size_t k = 0; k < sum_count; ++k) {
        sums[k] = MulAdd(load_widened(d, digits + k * step), Set(d, vector[j]), sums[k]);
      }
    }
    PERCERT_UNROLL(8)
    for (size_t k = 0; k < sum_count; ++k) StoreU(sums[k], d, products + first + k * step);
  }
}

constexpr ModularKernels modular_kernels{solve_modular,     solve_transposed_modular,
                                         multiply_residues, extract_digits,
                                         divide_residuals,  multiply_digit_matrix};

}  // namespace
}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

PERCERT_EXPORT_KERNELS(modular_kernels)
