// Epochs of backpropagation with momentum (Rumelhart, Hinton and Williams, 1986).
//
// Each row adds its gradient to `velocities_`. A step adds them to the weights and multiplies them
// by the momentum. The weights of a zero input have zero gradient and are not read, so their steps
// are applied as one geometric sum at its next use. An epoch's cost is linear in the nonzero cells.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "features/backprop/weights.hpp"
#include "simd/sigmoid_network.hpp"

namespace percert::inline backprop_module {

struct MomentumParameters {
  double rate;
  double momentum;
  std::size_t batch_size;  ///< At most the number of rows.
};

/// Returns the approximate multiplication count of one forward pass over all rows.
inline double estimate_forward_cost(const WeightLayout& layout, const BackpropRows& rows) {
  constexpr double sigmoid_cost = 40;
  const auto& input_layer = layout.get_layers().front();
  auto row_cost = static_cast<double>(layout.size() - input_layer.bias_offset);
  for (const auto& layer : layout.get_layers()) row_cost += sigmoid_cost * layer.padded_unit_count;
  const auto cell_count =
      rows.dense_values.size() + rows.sparse_values.size() + input_layer.input_count;
  return static_cast<double>(cell_count) * input_layer.stride + row_cost * rows.get_row_count();
}

/// `layout` and `rows` must outlive this object. After Stopped is thrown, the weights are invalid.
class MomentumDescent {
 public:
  MomentumDescent(const WeightLayout& layout, const BackpropRows& rows,
                  const std::vector<Labels>& labels, FloatWeights initial_weights,
                  const MomentumParameters& parameters)
      : layout_(layout),
        rows_(rows),
        parameters_(parameters),
        labels_(rows.get_row_count() * labels.size()),
        weights_(std::move(initial_weights)),
        velocities_(weights_.size()),
        pending_steps_(rows.scalings.size()),
        momentum_factors_{{0, 1}} {
    constexpr double work_per_check = 16e6;
    constexpr std::size_t chunk_size_limit = 32;
    constexpr double min_decay = 1e-100;
    rows_per_check_ = 1 + static_cast<std::size_t>(work_per_check * rows.get_row_count() /
                                                   estimate_forward_cost(layout, rows));
    chunk_size_ = std::min({chunk_size_limit, round_up(rows_per_check_, 4), rows.get_row_count()});
    dense_inputs_.resize(chunk_size_ * rows.dense_columns.size());
    identity_indices_.resize(std::max(chunk_size_, rows.scalings.size()));
    for (std::size_t output_index = 0; output_index < labels.size(); ++output_index) {
      for (std::size_t row = 0; row < rows.get_row_count(); ++row)
        labels_[row * labels.size() + output_index] = labels[output_index][row];
    }
    for (std::size_t row = 0; row < rows.get_row_count(); row += parameters.batch_size) {
      const simd::MomentumFactors previous = momentum_factors_.back();
      const double decay = previous.decay * parameters.momentum;
      momentum_factors_.push_back({previous.gain + previous.decay, decay < min_decay ? 0 : decay});
    }
    for (const auto& layer : layout.get_layers()) {
      const AlignedVector<double> zeros(chunk_size_ * layer.padded_unit_count);
      buffers_.push_back({AlignedVector<double>(layer.padded_unit_count), zeros, zeros});
      std::fill_n(buffers_.back().unit_mask.begin(), layer.unit_count, 1);
      identity_indices_.resize(std::max(identity_indices_.size(), layer.unit_count));
    }
    std::iota(identity_indices_.begin(), identity_indices_.end(), 0);
  }

  void run_epoch(std::span<const std::size_t> row_order, const Control& control) {
    const std::size_t bias_offset = layout_.get_layers().front().bias_offset;
    std::size_t step = 0;
    for (std::size_t batch_start = 0; batch_start < row_order.size();
         batch_start += parameters_.batch_size, ++step) {
      const std::size_t batch_end =
          std::min(row_order.size(), batch_start + parameters_.batch_size);
      apply_deferred_updates(rows_.dense_columns, step);
      for (std::size_t chunk_start = batch_start; chunk_start < batch_end;
           chunk_start += chunk_size_) {
        const Chunk chunk =
            row_order.subspan(chunk_start, std::min(chunk_size_, batch_end - chunk_start));
        for (const std::size_t row : chunk)
          apply_deferred_updates(rows_.get_sparse_row(row).first, step);
        run_forward_pass(chunk);
        run_backward_pass(chunk);
        poll_limits(chunk.size(), control);
      }
      kernels_.apply_momentum(&weights_[bias_offset], &velocities_[bias_offset],
                              weights_.size() - bias_offset, {1, parameters_.momentum});
    }
    apply_deferred_updates({identity_indices_.data(), pending_steps_.size()}, step);
    std::ranges::fill(pending_steps_, 0);
  }

  double compute_total_error(const Control& control) {
    const auto& output_layer = layout_.get_layers().back();
    std::vector<std::size_t> chunk;
    double sum = 0;
    double max_square = 0;
    for (std::size_t chunk_start = 0; chunk_start < rows_.get_row_count();
         chunk_start += chunk_size_) {
      chunk.resize(std::min(chunk_size_, rows_.get_row_count() - chunk_start));
      std::iota(chunk.begin(), chunk.end(), chunk_start);
      run_forward_pass(chunk);
      for (std::size_t i = 0; i < chunk.size(); ++i) {
        for (std::size_t unit_index = 0; unit_index < output_layer.unit_count; ++unit_index) {
          const double output =
              buffers_.back().outputs[i * output_layer.padded_unit_count + unit_index];
          const double residual = labels_[chunk[i] * output_layer.unit_count + unit_index] - output;
          sum += residual * residual;
          max_square = std::max(max_square, residual * residual);
        }
      }
      poll_limits(chunk.size(), control);
    }
    max_residual_ = std::sqrt(max_square);
    return sum / 2;
  }

  /// Returns the maximum |label - output| of the last `compute_total_error` call.
  double get_max_residual() const { return max_residual_; }
  /// Adds `offset` to the output units' derivatives, so updates deviate from the gradient.
  void set_derivative_offset(double offset) { derivative_offset_ = offset; }
  const FloatWeights& get_weights() const { return weights_; }

 private:
  /// One layer's values, with one matrix row per data row of the current chunk. Padding is 0.
  struct LayerBuffers {
    AlignedVector<double> unit_mask;  ///< 1 for each unit and 0 for padding.
    AlignedVector<double> outputs;
    AlignedVector<double> deltas;
  };

  using Chunk = std::span<const std::size_t>;
  using WeightRows = simd::RowSubset<const double>;

  template <class Number>
  simd::RowSubset<Number> make_row_prefix(Number* matrix, std::size_t row_count) const {
    return {matrix, identity_indices_.data(), row_count};
  }
  void apply_deferred_updates(std::span<const std::uint32_t> input_indices, std::size_t step) {
    if (input_indices.empty()) return;
    kernels_.apply_deferred_momentum(
        {weights_.data(), velocities_.data(), layout_.get_layers().front().stride,
         pending_steps_.data(), momentum_factors_.data()},
        input_indices.data(), input_indices.size(), step);
  }

  void compute_input_layer_sums(Chunk chunk) {
    const auto& layer = layout_.get_layers().front();
    const std::size_t dense_width = rows_.dense_columns.size();
    double* const sums = buffers_.front().outputs.data();
    for (std::size_t i = 0; i < chunk.size(); ++i) {
      std::copy_n(rows_.dense_values.data() + chunk[i] * dense_width, dense_width,
                  dense_inputs_.data() + i * dense_width);
      std::copy_n(&weights_[layer.bias_offset], layer.stride, sums + i * layer.stride);
      const auto [columns, values] = rows_.get_sparse_row(chunk[i]);
      if (columns.empty()) continue;
      const WeightRows weights{weights_.data(), columns.data(), columns.size()};
      kernels_.add_matrix_product(
          {make_row_prefix(sums + i * layer.stride, 1), weights, layer.stride, values, 0, 1});
    }
    const WeightRows weights{weights_.data(), rows_.dense_columns.data(), dense_width};
    kernels_.add_matrix_product({make_row_prefix(sums, chunk.size()), weights, layer.stride,
                                 dense_inputs_.data(), dense_width, 1});
  }

  void run_forward_pass(Chunk chunk) {
    compute_input_layer_sums(chunk);
    for (std::size_t depth = 0; depth < buffers_.size(); ++depth) {
      const auto& layer = layout_.get_layers()[depth];
      double* const sums = buffers_[depth].outputs.data();
      if (depth > 0) {
        kernels_.compute_layer_sums(&weights_[layer.weight_offset], &weights_[layer.bias_offset],
                                    layer.unit_count, buffers_[depth - 1].outputs.data(),
                                    {chunk.size(), layer.stride}, sums, layer.padded_unit_count);
      }
      kernels_.apply_sigmoid(sums, {chunk.size(), layer.padded_unit_count},
                             buffers_[depth].unit_mask.data());
    }
  }

  // The deltas include the learning rate as a factor.
  void run_backward_pass(Chunk chunk) {
    const auto& output_layer = layout_.get_layers().back();
    for (std::size_t i = 0; i < chunk.size(); ++i) {
      for (std::size_t unit_index = 0; unit_index < output_layer.unit_count; ++unit_index) {
        const std::size_t index = i * output_layer.padded_unit_count + unit_index;
        const double label = labels_[chunk[i] * output_layer.unit_count + unit_index];
        buffers_.back().deltas[index] = parameters_.rate * (label - buffers_.back().outputs[index]);
      }
    }
    for (std::size_t depth = buffers_.size(); depth-- > 0;) {
      const auto& layer = layout_.get_layers()[depth];
      const std::size_t width = layer.padded_unit_count;
      double* const deltas = buffers_[depth].deltas.data();
      kernels_.apply_sigmoid_slope(buffers_[depth].outputs.data(), {chunk.size(), width},
                                   depth + 1 == buffers_.size() ? derivative_offset_ : 0, deltas,
                                   &velocities_[layer.bias_offset]);
      if (depth == 0) return add_input_gradient(chunk);
      LayerBuffers& lower_layer = buffers_[depth - 1];
      kernels_.add_matrix_product(
          {make_row_prefix(&velocities_[layer.weight_offset], layer.unit_count),
           make_row_prefix<const double>(lower_layer.outputs.data(), chunk.size()), layer.stride,
           deltas, 1, width});
      std::fill_n(lower_layer.deltas.begin(), chunk.size() * layer.stride, 0.0);
      kernels_.add_matrix_product(
          {make_row_prefix(lower_layer.deltas.data(), chunk.size()),
           make_row_prefix<const double>(&weights_[layer.weight_offset], layer.unit_count),
           layer.stride, deltas, width, 1});
    }
  }

  void add_input_gradient(Chunk chunk) {
    const std::size_t stride = layout_.get_layers().front().stride;
    const std::size_t dense_width = rows_.dense_columns.size();
    const double* const deltas = buffers_.front().deltas.data();
    simd::RowSubset<double> velocities{velocities_.data(), rows_.dense_columns.data(), dense_width};
    kernels_.add_matrix_product({velocities, make_row_prefix(deltas, chunk.size()), stride,
                                 dense_inputs_.data(), 1, dense_width});
    for (std::size_t i = 0; i < chunk.size(); ++i) {
      const auto [columns, values] = rows_.get_sparse_row(chunk[i]);
      if (columns.empty()) continue;
      velocities = {velocities_.data(), columns.data(), columns.size()};
      kernels_.add_matrix_product(
          {velocities, make_row_prefix(deltas + i * stride, 1), stride, values, 1, 0});
    }
  }

  void poll_limits(std::size_t row_count, const Control& control) {
    unpolled_row_count_ += row_count;
    if (unpolled_row_count_ < rows_per_check_) return;
    unpolled_row_count_ = 0;
    control.throw_if_stopped();
  }

  const simd::SigmoidNetworkKernels& kernels_ = simd::get_kernels<simd::SigmoidNetworkKernels>();
  const WeightLayout& layout_;
  const BackpropRows& rows_;
  MomentumParameters parameters_;
  double derivative_offset_ = 0;
  double max_residual_ = 0;
  std::size_t rows_per_check_;
  std::size_t unpolled_row_count_ = 0;
  std::size_t chunk_size_;            ///< The maximum rows per pass; results do not depend on it.
  std::vector<std::uint8_t> labels_;  ///< Row-major.
  FloatWeights weights_;
  FloatWeights velocities_;  ///< The weight change of the pending step, accumulated so far.
  /// For each input, the index in this epoch of the first step not yet applied to its weights.
  std::vector<std::size_t> pending_steps_;
  /// Indexed by the number of consecutive steps with zero gradient.
  std::vector<simd::MomentumFactors> momentum_factors_;
  std::vector<double> dense_inputs_;  ///< The dense part of the chunk's rows.
  std::vector<LayerBuffers> buffers_;
  std::vector<std::uint32_t> identity_indices_;  ///< 0, 1, 2, ...
};

}  // namespace percert::inline backprop_module
