// An output exceeds 1/2 exactly when weights . x - threshold is positive. These sums are doubles,
// each with a proven error bound for all rows. Only a sum within its bound needs intervals.
#include "features/prediction/sigmoid_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "matrix/aligned_vector.hpp"
#include "matrix/storage.hpp"
#include "model/evaluate.hpp"
#include "numeric/extended_double.hpp"
#include "simd/sigmoid_network.hpp"
#include "support/parallel.hpp"

namespace percert::inline prediction_module {
namespace {

/// Bounds on one input of a layer, which is passed as a multiple of `scale`.
struct BoundedInput {
  ExtendedDouble scale;
  double max_magnitude, error_bound;  ///< Of the multiple: its magnitude and its absolute error.
};

class FloatSigmoidLayer {
 public:
  // A term of a sum of n terms has a first-order relative error below (n + 16) * 2^-53: 13
  // roundings for its weight and scale, 2 for its input and the product, and n + 1 additions
  // (Higham, Accuracy and Stability of Numerical Algorithms, section 3.1). The bound is twice that
  // plus twice the propagated input error, which covers higher-order terms and its own rounding.
  // `underflow_bound` covers all underflow. The bound is infinite if a sum could overflow.
  FloatSigmoidLayer(const Layer& layer, const std::vector<BoundedInput>& inputs,
                    const Control& control)
      : unit_count_(layer.size()),
        stride_(round_up(unit_count_, pack_size)),
        weights_(inputs.size() * stride_),
        biases_(stride_),
        error_bounds_(unit_count_) {
    constexpr double underflow_bound = 0x1p-900, overflow_threshold = 0x1p1000;
    const double relative_error = static_cast<double>(inputs.size() + 16) * 0x1p-53;
    for (std::size_t unit = 0; unit < unit_count_; ++unit) {
      control.throw_if_stopped();
      biases_[unit] = -ExtendedDouble::from_rational(layer[unit].threshold).to_double();
      double magnitude_sum = std::abs(biases_[unit]);
      double propagated_error = 0;
      for (std::size_t j = 0; j < inputs.size(); ++j) {
        const double weight =
            (ExtendedDouble::from_rational(layer[unit].weights[j]) * inputs[j].scale).to_double();
        weights_[j * stride_ + unit] = weight;
        magnitude_sum += std::abs(weight) * inputs[j].max_magnitude;
        propagated_error += std::abs(weight) * inputs[j].error_bound;
      }
      error_bounds_[unit] =
          magnitude_sum < overflow_threshold
              ? 2 * (relative_error * magnitude_sum + propagated_error) + underflow_bound
              : std::numeric_limits<double>::infinity();
    }
  }

  /// The sigmoid's slope is at most 1/4, and its values lie between 0 and 1.
  std::vector<BoundedInput> get_output_bounds() const {
    std::vector<BoundedInput> bounds;
    bounds.reserve(error_bounds_.size());
    for (const double error : error_bounds_) {
      bounds.push_back({{1, 0}, 1, std::min(1.0, error / 4 + simd::sigmoid_error)});
    }
    return bounds;
  }

  std::size_t get_unit_count() const { return unit_count_; }
  double get_error_bound(std::size_t unit_index) const { return error_bounds_[unit_index]; }

  /// sums = the biases, plus values[k] times the weights of input indices[k], for k < input_count.
  void compute_sums(const std::uint32_t* indices, const double* values, std::size_t input_count,
                    AlignedVector<double>& sums) const {
    constexpr std::uint32_t first_row = 0;
    sums = biases_;
    simd::get_kernels<simd::SigmoidNetworkKernels>().add_matrix_product(
        {{sums.data(), &first_row, 1},
         {weights_.data(), indices, input_count},
         stride_,
         values,
         0,
         1});
  }

 private:
  std::size_t unit_count_, stride_;
  AlignedVector<double> weights_, biases_;
  std::vector<double> error_bounds_;
};

std::vector<FloatSigmoidLayer> make_float_layers(const Network& network,
                                                 const MatrixStorage& storage,
                                                 const Control& control) {
  std::vector<BoundedInput> inputs;
  inputs.reserve(storage.columns.size());
  for (const ColumnScale& column : storage.columns) {
    inputs.push_back({ExtendedDouble::from_rational(Rational(column.step, storage.denominator)),
                      static_cast<double>(column.get_max_magnitude()),
                      column.is_rounded ? 1.0 : 0.0});
  }
  std::vector<FloatSigmoidLayer> layers;
  layers.reserve(network.layers.size());
  for (const Layer& layer : network.layers) {
    inputs = layers.emplace_back(layer, inputs, control).get_output_bounds();
  }
  return layers;
}

class FloatForwardPass {
 public:
  explicit FloatForwardPass(const std::vector<FloatSigmoidLayer>& layers) : layers_(layers) {
    const auto max_layer = std::ranges::max_element(layers, {}, &FloatSigmoidLayer::get_unit_count);
    unit_mask_.assign(round_up(max_layer->get_unit_count(), pack_size), 1);
    unit_indices_.resize(unit_mask_.size());
    std::ranges::iota(unit_indices_, 0);
  }

  std::span<const double> compute_output_sums(const MatrixStorage& storage, std::size_t row) {
    // Compacts the nonzero words without branching, because zeros are frequent and unpredictable.
    const std::size_t stored_count = storage.is_sparse()
                                         ? storage.row_starts[row + 1] - storage.row_starts[row]
                                         : storage.columns.size();
    columns_.resize(std::max(columns_.size(), stored_count));
    words_.resize(columns_.size());
    std::size_t nonzero_count = 0;
    storage.for_each_word(row, [&](std::size_t column, std::int64_t word) {
      columns_[nonzero_count] = static_cast<std::uint32_t>(column);
      words_[nonzero_count] = static_cast<double>(word);
      nonzero_count += word != 0 ? 1 : 0;
    });
    layers_[0].compute_sums(columns_.data(), words_.data(), nonzero_count, sums_);
    for (std::size_t layer_index = 1; layer_index < layers_.size(); ++layer_index) {
      values_.swap(sums_);
      simd::get_kernels<simd::SigmoidNetworkKernels>().apply_sigmoid(
          values_.data(), {1, values_.size()}, unit_mask_.data());
      layers_[layer_index].compute_sums(unit_indices_.data(), values_.data(),
                                        layers_[layer_index - 1].get_unit_count(), sums_);
    }
    return {sums_.data(), layers_.back().get_unit_count()};
  }

 private:
  const std::vector<FloatSigmoidLayer>& layers_;
  /// The nonzero cells of the row.
  std::vector<std::uint32_t> columns_;
  std::vector<double> words_;
  /// 0, 1, 2, ... and an all-ones mask.
  std::vector<std::uint32_t> unit_indices_;
  AlignedVector<double> unit_mask_;
  AlignedVector<double> values_, sums_;
};

}  // namespace

std::vector<Labels> decide_sigmoid_outputs(const Network& network, const Matrix& rows,
                                           const Control& control) {
  require_matching_inputs(network, rows);
  if (network.layers.size() == 1) {
    return evaluate({network.input_count, Activation::step, network.layers}, rows, control);
  }
  std::vector<Labels> outputs = allocate_outputs(network.get_output_count(), rows.rows());
  if (rows.rows() == 0) return outputs;
  const auto layers = make_float_layers(network, rows.get_storage(), control);
  constexpr std::size_t rows_per_task = 512, rows_per_check = 16;
  parallel_for(
      control, (rows.rows() + rows_per_task - 1) / rows_per_task, [&](std::size_t task_index) {
        FloatForwardPass pass(layers);
        for (std::size_t row = task_index * rows_per_task;
             row < std::min(rows.rows(), (task_index + 1) * rows_per_task); ++row) {
          if (row % rows_per_check == 0) {
            control.throw_if_stopped(
                [&] { return fmt::format("row {} of {}", row + 1, rows.rows()); });
          }
          const std::span<const double> sums = pass.compute_output_sums(rows.get_storage(), row);
          Labels interval_outputs;
          for (std::size_t unit = 0; unit < sums.size(); ++unit) {
            if (std::abs(sums[unit]) > layers.back().get_error_bound(unit)) {
              outputs[unit][row] = sums[unit] > 0 ? 1 : 0;
              continue;
            }
            if (interval_outputs.empty())
              interval_outputs =
                  decide_sigmoid_row_by_intervals(network, rows.get_row(row), control);
            outputs[unit][row] = interval_outputs[unit];
          }
        }
      });
  return outputs;
}

}  // namespace percert::inline prediction_module
