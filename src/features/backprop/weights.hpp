// A sigmoid network's weights as doubles, and conversions to and from an exact network.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "features/backprop/scaled_rows.hpp"
#include "matrix/aligned_vector.hpp"
#include "percert/model/network.hpp"

namespace percert::inline backprop_module {

/// The index of each weight in one array. Matrix rows are zero-padded to full vectors. The first
/// layer has one matrix row per input, so a data row accesses only those of its nonzero cells. The
/// other layers have one matrix row per unit. A bias is the negated threshold.
class WeightLayout {
 public:
  struct LayerBlock {
    std::size_t input_count;
    std::size_t unit_count;
    std::size_t padded_unit_count;
    /// Offsets into the array, and the length of a matrix row.
    std::size_t weight_offset;
    std::size_t bias_offset;
    std::size_t stride;
  };

  /// Throws InputError if a layer is empty or the weight count exceeds the limit.
  WeightLayout(std::size_t input_count, const std::vector<std::size_t>& widths);

  const std::vector<LayerBlock>& get_layers() const { return layers_; }
  std::size_t size() const { return layers_.back().bias_offset + layers_.back().padded_unit_count; }

  std::size_t get_weight_index(std::size_t depth, std::size_t unit_index,
                               std::size_t input_index) const {
    const LayerBlock& layer = layers_[depth];
    return layer.weight_offset + (depth == 0 ? input_index * layer.stride + unit_index
                                             : unit_index * layer.stride + input_index);
  }

 private:
  std::vector<LayerBlock> layers_;
};

using FloatWeights = AlignedVector<double>;

FloatWeights make_random_weights(const WeightLayout& layout, const BackpropRows& rows,
                                 const std::vector<Labels>& labels, std::uint64_t seed);

/// Returns weights that compute on the scaled rows what `network` computes on the unscaled rows, up
/// to rounding. Throws InputError if a magnitude exceeds 1e100.
FloatWeights to_scaled_weights(const Network& network, const WeightLayout& layout,
                               const BackpropRows& rows, const Control& control);

/// The inverse of `to_scaled_weights`. `weights` must be finite.
Network to_unscaled_network(const FloatWeights& weights, const WeightLayout& layout,
                            const BackpropRows& rows, const Control& control);

/// Returns whether all magnitudes are at most 1e100, so that no sum overflows.
bool are_weights_in_range(const FloatWeights& weights);

}  // namespace percert::inline backprop_module
