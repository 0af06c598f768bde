#include <algorithm>

#include "simd/cases/kernel_case.hpp"
#include "simd/linear_algebra.hpp"
#include "simd/modular.hpp"

namespace percert::testing {
namespace {

using namespace simd;

using DoubleKernels = LinearAlgebraKernels<double>;

constexpr Modulus test_modulus{1048573, 1.0 / 1048573};
constexpr int64_t max_residue = 1048573 / 2;

void add_reference_multiple(const double* row, double factor, double* sums, size_t length) {
  for (size_t j = 0; j < length; ++j) sums[j] += row[j] * factor;
}

void prepare_dot_product(Workload& workload) {
  const size_t length = round_up(workload.size, pack_size);
  const double* const left = workload.make_reals(length, 1e150);
  const double* const right = workload.make_reals(length, 1e-100);
  auto* const result = workload.make_zeros<double>(1);
  const auto kernel = get_kernels<DoubleKernels>().dot_product;
  workload.run_kernel = [=] { *result = kernel(left, right, length); };
  workload.run_reference = [=] { *result = compute_reference_dot_product(left, right, length); };
}

void prepare_add_multiple(Workload& workload) {
  const size_t length = round_up(workload.size, pack_size);
  const double* const row = workload.make_reals(length);
  double* const sums = workload.make_reals(length);
  workload.run_kernel =
      std::bind_front(get_kernels<DoubleKernels>().add_multiple, row, 0.3, sums, length);
  workload.run_reference = std::bind_front(add_reference_multiple, row, 0.3, sums, length);
}

IndexedRows<double> make_indexed_rows(Workload& workload) {
  const size_t stride = round_up(workload.size, pack_size);
  const size_t count = workload.size % 23;
  return {workload.make_reals(6 * stride), stride, workload.make_integers<uint32_t>(count, 0, 5),
          count};
}

void prepare_multiply_rows(Workload& workload) {
  const IndexedRows<double> rows = make_indexed_rows(workload);
  const double* const vector = workload.make_reals(rows.stride);
  auto* const products = workload.make_zeros<double>(rows.count);
  workload.run_kernel =
      std::bind_front(get_kernels<DoubleKernels>().multiply_rows, rows, vector, products);
  workload.run_reference = [=] {
    for (size_t i = 0; i < rows.count; ++i) {
      products[i] = compute_reference_dot_product(rows.values + rows.indices[i] * rows.stride,
                                                  vector, rows.stride);
    }
  };
}

void prepare_add_rows(Workload& workload) {
  const IndexedRows<double> rows = make_indexed_rows(workload);
  const double* const factors = workload.make_reals(rows.count);
  double* const sums = workload.make_reals(rows.stride);
  workload.run_kernel = std::bind_front(get_kernels<DoubleKernels>().add_rows, rows, factors, sums);
  workload.run_reference = [=] {
    for (size_t i = 0; i < rows.count; ++i) {
      add_reference_multiple(rows.values + rows.indices[i] * rows.stride, factors[i], sums,
                             rows.stride);
    }
  };
}

UnitTriangle<double> make_triangle(Workload& workload, bool of_residues) {
  const size_t size = 1 + workload.size / 8;
  const size_t stride = round_up(size, pack_size) + pack_size;
  auto* const entries = workload.make_zeros<double>(round_up(size, pack_size) * stride);
  for (size_t i = 0; i < size; ++i) {
    entries[i * stride + i] = 1;
    for (size_t j = i + 1; j < size; ++j) {
      const auto residue = static_cast<double>(workload.draw_integer(-max_residue, max_residue));
      entries[i * stride + j] = of_residues ? residue : residue / 3e6;
    }
  }
  return {entries, stride, size};
}

template <bool IsModular, bool IsTransposed>
void prepare_substitution(Workload& workload) {
  const UnitTriangle<double> triangle = make_triangle(workload, IsModular);
  const UnitTriangle<const double> upper{triangle.entries, triangle.stride, triangle.size};
  const size_t length = round_up(upper.size, pack_size);
  double* const x =
      IsModular ? workload.make_integers<double>(upper.size, -max_residue, max_residue, pack_size)
                : workload.make_reals(upper.size, 1, pack_size);
  const auto& real = get_kernels<DoubleKernels>();
  const auto& modular = get_kernels<ModularKernels>();
  workload.run_kernel = [=] {
    if (!IsModular) return (IsTransposed ? real.solve_transposed : real.solve)(upper, x);
    IsTransposed ? modular.solve_transposed(upper, x, length, test_modulus)
                 : modular.solve(upper, x, test_modulus);
  };
  workload.run_reference = [=] {
    for (size_t step = 0; step < upper.size; ++step) {
      const size_t i = IsTransposed ? step : upper.size - 1 - step;
      const double* const row = upper.entries + i * upper.stride;
      if (!IsTransposed) {
        // The later packs first, then this pack's unknowns from the last one down.
        const size_t next = round_up(i + 1, pack_size);
        double known = compute_reference_dot_product(row + next, x + next, length - next);
        for (size_t j = next - 1; j > i; --j) known += x[j] * row[j];
        x[i] -= known;
      }
      if (IsModular) x[i] = test_modulus.reduce(x[i]);
      if (IsTransposed) add_reference_multiple(row + i + 1, -x[i], x + i + 1, length - i - 1);
    }
  };
}

void prepare_remove_factor_row(Workload& workload) {
  const UnitTriangle<double> upper = make_triangle(workload, false);
  const size_t length = round_up(upper.size, pack_size);
  const auto removed =
      static_cast<size_t>(workload.draw_integer(0, static_cast<int64_t>(upper.size / 4)));
  double* const update = workload.make_reals(upper.size - 1, 1, length);
  auto* const inverse_pivots = workload.make_integers<double>(upper.size, 1, 100);
  double* const right_side = workload.make_reals(upper.size);
  workload.run_kernel = std::bind_front(get_kernels<DoubleKernels>().remove_factor_row, upper,
                                        removed, update, inverse_pivots, right_side);
  workload.run_reference = [=] {
    double scale = inverse_pivots[removed];
    double right_side_update = right_side[removed];
    for (size_t i = removed; i + 1 < upper.size; ++i) {
      const double element = update[i];
      const double next_scale = scale + element * element * inverse_pivots[i + 1];
      const double ratio = inverse_pivots[i + 1] / next_scale;
      inverse_pivots[i] = ratio * scale;
      scale = next_scale;
      right_side_update -= element * right_side[i + 1];
      right_side[i] = right_side[i + 1] + element * ratio * right_side_update;
      for (size_t j = i - i % pack_size; j < length; ++j) {
        const double entry = upper.entries[(i + 1) * upper.stride + j + 1];
        update[j] -= entry * element;
        upper.entries[i * upper.stride + j] = entry + update[j] * (element * ratio);
      }
    }
  };
}

void prepare_multiply_residues(Workload& workload) {
  const size_t count = workload.size;
  auto* const values = workload.make_integers<double>(count, -max_residue, max_residue);
  const auto* const factors = workload.make_integers<double>(count, -max_residue, max_residue);
  workload.run_kernel = std::bind_front(get_kernels<ModularKernels>().multiply_residues, values,
                                        factors, count, test_modulus);
  workload.run_reference = [=] {
    for (size_t i = 0; i < count; ++i) values[i] = test_modulus.reduce(values[i] * factors[i]);
  };
}

void prepare_extract_digits(Workload& workload) {
  const size_t count = workload.size;
  auto* const values = workload.make_integers<double>(count, -(1L << 52), 1L << 52);
  auto* const digits = workload.make_zeros<int32_t>(count);
  workload.run_kernel = std::bind_front(get_kernels<ModularKernels>().extract_digits, values, count,
                                        test_modulus, digits);
  workload.run_reference = [=] {
    for (size_t i = 0; i < count; ++i) {
      values[i] = test_modulus.reduce(values[i]);
      digits[i] = static_cast<int32_t>(values[i]);
    }
  };
}

void prepare_divide_residuals(Workload& workload) {
  const size_t count = workload.size;
  auto* const residuals = workload.make_integers<double>(count, -(1L << 40), 1L << 40);
  auto* const products = workload.make_integers<double>(count, -(1L << 51), 1L << 51, count + 1);
  workload.run_kernel = std::bind_front(get_kernels<ModularKernels>().divide_residuals, residuals,
                                        products, count, test_modulus);
  workload.run_reference = [=] {
    for (size_t i = 0; i < count; ++i) products[i] = residuals[i] - products[i];
    for (size_t i = 0; i < count; ++i)
      residuals[i] = test_modulus.divide(products[i]) + test_modulus.reduce(products[i + 1]);
  };
}

void prepare_multiply_digit_matrix(Workload& workload) {
  const size_t row_count = round_up(workload.size, digit_panel_rows);
  const size_t column_count = workload.size % 37;
  const auto* const panels =
      workload.make_integers<float>(row_count * column_count, -(1 << 24), 1 << 24);
  const auto* const vector = workload.make_integers<double>(column_count, -(1 << 23), 1 << 23);
  auto* const products = workload.make_zeros<double>(row_count);
  workload.run_kernel = std::bind_front(get_kernels<ModularKernels>().multiply_digit_matrix, panels,
                                        row_count, column_count, vector, products);
  workload.run_reference = [=] {
    for (size_t i = 0; i < row_count; ++i) {
      const size_t lane = i % digit_panel_rows;
      double sum = 0;
      for (size_t j = 0; j < column_count; ++j)
        sum += panels[(i - lane) * column_count + j * digit_panel_rows + lane] * vector[j];
      products[i] = sum;
    }
  };
}

}  // namespace

KernelCases get_linear_algebra_cases() {
  return {
      {"dot_product", prepare_dot_product},
      {"add_multiple", prepare_add_multiple},
      {"multiply_rows", prepare_multiply_rows},
      {"add_rows", prepare_add_rows},
      {"solve", prepare_substitution<false, false>},
      {"solve_transposed", prepare_substitution<false, true>},
      {"remove_factor_row", prepare_remove_factor_row},
      {"modular_solve", prepare_substitution<true, false>},
      {"modular_solve_transposed", prepare_substitution<true, true>},
      {"multiply_residues", prepare_multiply_residues},
      {"extract_digits", prepare_extract_digits},
      {"divide_residuals", prepare_divide_residuals},
      {"multiply_digit_matrix", prepare_multiply_digit_matrix},
  };
}

}  // namespace percert::testing
