#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "simd/cases/kernel_case.hpp"
#include "simd/delta_rule.hpp"
#include "simd/sigmoid_network.hpp"

namespace percert::testing {
namespace {

using namespace simd;

/// A dense table, as tiles for the kernels and as rows for the reference.
template <class Cell>
struct DeltaProblem {
  explicit DeltaProblem(Workload& workload)
      : padded_count(round_up(workload.size, pack_size)),
        width(pack_size * (1 + workload.size % 6)) {
    constexpr int64_t max = std::is_same_v<Cell, int16_t> ? INT16_MAX : INT32_MAX;
    cells = workload.make_integers<Cell>(padded_count * width, -max, max);
    const size_t tile_count = padded_count * width / (pack_size * pack_size);
    auto* const tiles = workload.make_zeros<Cell>(padded_count * width);
    auto* const columns = workload.make_zeros<uint32_t>(tile_count);
    auto* const starts = workload.make_zeros<size_t>(padded_count / pack_size + 1);
    size_t tile = 0;
    for (size_t first = 0; first < padded_count; first += pack_size) {
      for (size_t column = 0; column < width; column += pack_size, ++tile) {
        columns[tile] = static_cast<uint32_t>(column);
        for (size_t r = 0; r < pack_size; ++r) {
          std::copy_n(cells + (first + r) * width + column, pack_size,
                      tiles + (tile * pack_size + r) * pack_size);
        }
      }
      starts[first / pack_size + 1] = tile;
    }
    rows = {tiles, columns, starts};
    weights = workload.make_reals(width);
    rule = {workload.size, workload.make_reals(padded_count), 1.0 / max, 1e-3,
            workload.size % 3 == 0 ? nullptr
                                   : workload.make_reals(padded_count * pack_size, 1e-3 / max)};
  }

  void score_block(size_t first, double* scores) const {
    for (size_t r = 0; r < pack_size; ++r)
      scores[r] = compute_reference_dot_product(cells + (first + r) * width, weights, width);
  }
  void add_row(size_t row, double factor) const {
    for (size_t j = 0; j < width; ++j) weights[j] += cells[row * width + j] * factor;
  }
  void compute_steps(size_t first, const double* scores, double* steps) const {
    std::fill_n(steps, pack_size, 0.0);
    for (size_t r = 0; r < pack_size && first + r < rule.row_count; ++r) {
      const double residual = rule.targets[first + r] - rule.cell_scale * scores[r];
      if (rule.step_coefficients == nullptr) {
        steps[r] += residual * (rule.rate * rule.cell_scale);
        continue;
      }
      for (size_t i = 0; i < pack_size; ++i)
        steps[i] += rule.step_coefficients[(first + r) * pack_size + i] * residual;
    }
  }

  size_t padded_count;
  size_t width;
  const Cell* cells;
  TiledRows<Cell> rows;
  double* weights;
  DeltaStepRule rule;
};

template <class Cell>
void prepare_score_block(Workload& workload) {
  const DeltaProblem<Cell> problem(workload);
  auto* const scores = workload.make_zeros<double>(problem.padded_count);
  const auto kernel = get_kernels<DeltaRuleKernels<Cell>>().score_block;
  workload.run_kernel = [=] {
    for (size_t i = 0; i < problem.padded_count; i += pack_size)
      kernel(problem.rows, i, problem.weights, scores + i);
  };
  workload.run_reference = [=] {
    for (size_t i = 0; i < problem.padded_count; i += pack_size) problem.score_block(i, scores + i);
  };
}

template <class Cell>
void prepare_add_tiled_row(Workload& workload) {
  const DeltaProblem<Cell> problem(workload);
  const auto kernel = get_kernels<DeltaRuleKernels<Cell>>().add_row;
  workload.run_kernel = [=] {
    for (size_t i = 0; i < problem.padded_count; ++i) kernel(problem.rows, i, 0.3, problem.weights);
  };
  workload.run_reference = [=] {
    for (size_t i = 0; i < problem.padded_count; ++i) problem.add_row(i, 0.3);
  };
}

template <class Cell>
void prepare_run_blocks(Workload& workload) {
  const DeltaProblem<Cell> problem(workload);
  workload.run_kernel =
      std::bind_front(get_kernels<DeltaRuleKernels<Cell>>().run_blocks, problem.rows, problem.rule,
                      0, workload.size, problem.weights, problem.weights);
  workload.run_reference = [=] {
    for (size_t first = 0; first < problem.padded_count; first += pack_size) {
      double scores[pack_size];
      double steps[pack_size];
      problem.score_block(first, scores);
      problem.compute_steps(first, scores, steps);
      for (size_t r = 0; r < pack_size; ++r) problem.add_row(first + r, steps[r]);
    }
  };
}

void prepare_compute_steps(Workload& workload) {
  const DeltaProblem<double> problem(workload);
  const double* const scores = workload.make_reals(problem.padded_count, 1e9);
  auto* const steps = workload.make_zeros<double>(problem.padded_count);
  const auto kernel = get_kernels<DeltaStepKernels>().compute_steps;
  workload.run_kernel = [=] {
    for (size_t i = 0; i < problem.padded_count; i += pack_size)
      kernel(problem.rule, i, scores + i, steps + i);
  };
  workload.run_reference = [=] {
    for (size_t i = 0; i < problem.padded_count; i += pack_size)
      problem.compute_steps(i, scores + i, steps + i);
  };
}

void prepare_matrix_product(Workload& workload) {
  const size_t length = round_up(1 + workload.size % 150, pack_size);
  const size_t sum_count = workload.size % 11;
  const size_t term_count = workload.size % 17;
  auto* const sum_indices = workload.make_zeros<uint32_t>(sum_count);
  for (size_t i = 0; i < sum_count; ++i) sum_indices[i] = static_cast<uint32_t>(sum_count - 1 - i);
  const MatrixProduct product{{workload.make_reals(sum_count * length), sum_indices, sum_count},
                              {workload.make_reals(5 * length),
                               workload.make_integers<uint32_t>(term_count, 0, 4), term_count},
                              length,
                              workload.make_reals(sum_count * term_count),
                              term_count,
                              1};
  workload.run_kernel =
      std::bind_front(get_kernels<SigmoidNetworkKernels>().add_matrix_product, product);
  workload.run_reference = [=] {
    for (size_t i = 0; i < sum_count; ++i) {
      double* const sums = product.sums.matrix + sum_indices[i] * length;
      for (size_t k = 0; k < term_count; ++k) {
        const double* const terms = product.terms.matrix + product.terms.indices[k] * length;
        const double factor = product.factors[i * term_count + k];
        for (size_t j = 0; j < length; ++j) sums[j] += terms[j] * factor;
      }
    }
  };
}

void prepare_momentum(Workload& workload) {
  const size_t length = round_up(workload.size, pack_size);
  double* const weights = workload.make_reals(length);
  double* const changes = workload.make_reals(length);
  workload.run_kernel = std::bind_front(get_kernels<SigmoidNetworkKernels>().apply_momentum,
                                        weights, changes, length, MomentumFactors{1.9, 0.81});
  workload.run_reference = [=] {
    for (size_t j = 0; j < length; ++j) {
      weights[j] += changes[j] * 1.9;
      changes[j] *= 0.81;
    }
  };
}

void prepare_deferred_momentum(Workload& workload) {
  constexpr size_t row_count = 20;
  constexpr size_t step = 3;
  const size_t length = round_up(1 + workload.size % 150, pack_size);
  static constexpr MomentumFactors factors[] = {{0, 1}, {1, 0.9}, {1.9, 0.81}, {2.71, 0.729}};
  const DeferredMomentum rows{workload.make_reals(row_count * length),
                              workload.make_reals(row_count * length), length,
                              workload.make_integers<size_t>(row_count, 0, step), factors};
  const auto* const indices = workload.make_integers<uint32_t>(row_count, 0, row_count - 1);
  workload.run_kernel = std::bind_front(
      get_kernels<SigmoidNetworkKernels>().apply_deferred_momentum, rows, indices, row_count, step);
  workload.run_reference = [=] {
    for (const size_t row : std::span(indices, row_count)) {
      const auto [gain, decay] = factors[step - rows.current_steps[row]];
      for (size_t j = row * length; rows.current_steps[row] != step && j < (row + 1) * length;
           ++j) {
        rows.weights[j] += rows.changes[j] * gain;
        rows.changes[j] *= decay;
      }
      rows.current_steps[row] = step;
    }
  };
}

LayerShape get_layer_shape(const Workload& workload) {
  return {1 + workload.size % 7, round_up(1 + workload.size % 150, pack_size)};
}

void prepare_layer_sums(Workload& workload) {
  const LayerShape shape = get_layer_shape(workload);
  const size_t unit_count = 1 + workload.size % 11;
  const size_t stride = round_up(unit_count, pack_size);
  const double* const weights = workload.make_reals(unit_count * shape.length);
  const double* const biases = workload.make_reals(unit_count);
  const double* const inputs = workload.make_reals(shape.count * shape.length);
  auto* const sums = workload.make_zeros<double>(shape.count * stride);
  workload.run_kernel = std::bind_front(get_kernels<SigmoidNetworkKernels>().compute_layer_sums,
                                        weights, biases, unit_count, inputs, shape, sums, stride);
  workload.run_reference = [=] {
    for (size_t i = 0; i < shape.count; ++i) {
      for (size_t unit = 0; unit < unit_count; ++unit) {
        sums[i * stride + unit] =
            biases[unit] + compute_reference_dot_product(weights + unit * shape.length,
                                                         inputs + i * shape.length, shape.length);
      }
    }
  };
}

double compute_reference_sigmoid(double z) {
  const double t = std::clamp(-z, -36.0, 36.0);
  const double k = (t * 0x1.71547652b82fep0 + (0x1.8p52 + 1023)) - (0x1.8p52 + 1023);
  const double r = (t - k * 0x1.62e42feep-1) - k * 0x1.a39ef35793c76p-33;
  double series = 1.0 / 479001600;
#pragma GCC unroll 12
  for (int factorial = 39916800, n = 11; n > 0; factorial /= n--)
    series = series * r + 1.0 / factorial;
  return 1 / (1 + (series * r + 1) * std::bit_cast<double>((static_cast<int64_t>(k) + 1023) << 52));
}

void prepare_sigmoid(Workload& workload) {
  const LayerShape shape = get_layer_shape(workload);
  double* const values = workload.make_reals(shape.count * shape.length, 40);
  values[1] = -(values[0] = std::numeric_limits<double>::infinity());
  const auto* const mask = workload.make_integers<double>(shape.length - 3, 1, 1, pack_size);
  workload.run_kernel =
      std::bind_front(get_kernels<SigmoidNetworkKernels>().apply_sigmoid, values, shape, mask);
  workload.run_reference = [=] {
    for (double* row = values; row != values + shape.count * shape.length; row += shape.length) {
      for (size_t unit = 0; unit < shape.length; ++unit)
        row[unit] = mask[unit] * compute_reference_sigmoid(row[unit]);
    }
  };
}

void prepare_sigmoid_slope(Workload& workload) {
  const LayerShape shape = get_layer_shape(workload);
  const double* const outputs = workload.make_reals(shape.count * shape.length);
  double* const deltas = workload.make_reals(shape.count * shape.length);
  double* const bias_changes = workload.make_reals(shape.length);
  workload.run_kernel = std::bind_front(get_kernels<SigmoidNetworkKernels>().apply_sigmoid_slope,
                                        outputs, shape, 0.1, deltas, bias_changes);
  workload.run_reference = [=] {
    for (size_t first = 0; first < shape.count * shape.length; first += shape.length) {
      for (size_t unit = 0; unit < shape.length; ++unit) {
        deltas[first + unit] *= outputs[first + unit] * (1 - outputs[first + unit]) + 0.1;
        bias_changes[unit] += deltas[first + unit];
      }
    }
  };
}

}  // namespace

KernelCases get_gradient_cases() {
  return {
      {"delta_score_block-i16", prepare_score_block<int16_t>},
      {"delta_score_block-i32", prepare_score_block<int32_t>},
      {"delta_score_block-f64", prepare_score_block<double>},
      {"delta_add_row-i16", prepare_add_tiled_row<int16_t>},
      {"delta_add_row-i32", prepare_add_tiled_row<int32_t>},
      {"delta_add_row-f64", prepare_add_tiled_row<double>},
      {"delta_run_blocks-i16", prepare_run_blocks<int16_t>},
      {"delta_run_blocks-i32", prepare_run_blocks<int32_t>},
      {"delta_run_blocks-f64", prepare_run_blocks<double>},
      {"delta_compute_steps", prepare_compute_steps},
      {"add_matrix_product", prepare_matrix_product},
      {"apply_momentum", prepare_momentum},
      {"apply_deferred_momentum", prepare_deferred_momentum},
      {"compute_layer_sums", prepare_layer_sums},
      {"apply_sigmoid", prepare_sigmoid},
      {"apply_sigmoid_slope", prepare_sigmoid_slope},
  };
}

}  // namespace percert::testing
