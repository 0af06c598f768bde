#include "features/census/self_dual_function.hpp"

#include <numeric>

#include "simd/census.hpp"

namespace percert::inline census_module {
namespace {

/// Counts, for each input, the hypercube edges along which it changes the value (Banzhaf swings).
/// Two inputs of a regular function are symmetric if and only if their counts are equal.
std::array<int, max_census_weights> count_input_swings(std::size_t input_count,
                                                       const HypercubePointSet& true_points) {
  simd::CensusWeights swings;
  simd::get_kernels<simd::CensusKernels>().count_points_by_input(
      true_points.words.data(), TruthTable::compute_word_count(input_count), swings);
  const int true_point_count = swings.back();
  for (std::size_t i = 0; i < input_count; ++i) swings[i] = 4 * swings[i] - 2 * true_point_count;
  swings[input_count] = (1 << input_count) - 2 * true_point_count;
  return swings;
}

/// Swaps `input_index` with the last input of a function, given as its last-input `cofactors`.
void swap_with_last_input(std::array<std::vector<std::uint64_t>, 2>& cofactors,
                          std::size_t input_index) {
  auto& [low_cofactor, high_cofactor] = cofactors;
  for (std::size_t word_index = 0; word_index < low_cofactor.size(); ++word_index) {
    const std::uint64_t input_mask = TruthTable::get_input_word(input_index, word_index);
    if (input_index < 6) {
      const std::uint64_t changed_bits =
          (low_cofactor[word_index] ^ (high_cofactor[word_index] << (1U << input_index))) &
          input_mask;
      low_cofactor[word_index] ^= changed_bits;
      high_cofactor[word_index] ^= changed_bits >> (1U << input_index);
    } else if (input_mask != 0) {
      std::swap(low_cofactor[word_index],
                high_cofactor[word_index ^ (std::size_t{1} << (input_index - 6))]);
    }
  }
}

/// Divides `weights` by their common factor while keeping their sum odd.
std::vector<std::int64_t> reduce_cone_weights(std::size_t input_count, const ConeWeights& weights) {
  std::vector<std::int64_t> new_weights(weights.data(), weights.data() + input_count + 1);
  --new_weights[0];
  std::int64_t divisor = 0;
  for (const std::int64_t weight : new_weights) divisor = std::gcd(divisor, weight);
  const bool has_odd_sum = std::reduce(new_weights.begin(), new_weights.end()) / divisor % 2 != 0;
  for (std::int64_t& weight : new_weights) weight = weight / divisor * (has_odd_sum ? 1 : 2);
  if (!has_odd_sum) ++new_weights[0];
  return new_weights;
}

}  // namespace

SelfDualFunction::SelfDualFunction(std::size_t input_count, const HypercubePointSet& true_points,
                                   const ConeWeights* weights)
    : input_count_(input_count), true_points_(true_points), weights_(weights) {
  const auto swings = count_input_swings(input_count, true_points);
  std::uint64_t permutation_count = 1;
  std::uint64_t stabilizer_size = 1;
  for (std::size_t i = 0; i <= input_count; ++i) {
    group_count_ += i == 0 || swings[i] != swings[i - 1] ? 1 : 0;
    permutation_count *= i + 1;
    stabilizer_size *= ++group_sizes_[group_count_ - 1];
  }
  has_dummy_inputs_ = swings[0] == 0;
  function_count_ = (permutation_count / stabilizer_size)
                    << (input_count + 1 - (has_dummy_inputs_ ? group_sizes_[0] : 0));
}

std::array<std::vector<std::uint64_t>, 2> SelfDualFunction::compute_cofactors() const {
  const std::size_t word_count = TruthTable::compute_word_count(input_count_);
  std::array<std::vector<std::uint64_t>, 2> cofactors;
  auto& [low_cofactor, high_cofactor] = cofactors;
  low_cofactor.assign(true_points_.words.data(), true_points_.words.data() + word_count);
  high_cofactor.resize(word_count);
  const std::size_t last_point = (std::size_t{1} << input_count_) - 1;
  for (std::size_t point = 0; point <= last_point; ++point) {
    const std::size_t complement = point ^ last_point;
    high_cofactor[point / 64] |= (~low_cofactor[complement / 64] >> (complement % 64) & 1U)
                                 << (point % 64);
  }
  return cofactors;
}

TruthTable SelfDualFunction::to_truth_table() const {
  auto [low_cofactor, high_cofactor] = compute_cofactors();
  if (input_count_ < 6)
    return {input_count_ + 1, {low_cofactor[0] | high_cofactor[0] << (1U << input_count_)}};
  low_cofactor.insert(low_cofactor.end(), high_cofactor.begin(), high_cofactor.end());
  return {input_count_ + 1, std::move(low_cofactor)};
}

void SelfDualFunction::for_each_class(const std::function<void(ThresholdClass&)>& visitor) const {
  auto cofactors = compute_cofactors();
  std::vector<std::int64_t> weights;
  if (weights_ != nullptr) weights = reduce_cone_weights(input_count_, *weights_);
  const std::int64_t half_sum = std::reduce(weights.begin(), weights.end()) / 2;

  // Move each input in turn to the last position, preserving the order of the others.
  ThresholdClass threshold_class;
  std::size_t fixed_index = input_count_;
  for (std::size_t group_index = group_count_; group_index-- > 0;) {
    const std::size_t value_count = group_index == 0 && has_dummy_inputs_ ? 1 : 2;
    for (std::size_t value = 0; value < value_count; ++value) {
      threshold_class.table = TruthTable(input_count_, cofactors[value]);
      threshold_class.function_count =
          function_count_ * group_sizes_[group_index] / (input_count_ + 1) / value_count;
      threshold_class.weights = weights;
      if (!weights.empty()) {
        const auto offset = static_cast<std::ptrdiff_t>(fixed_index);
        threshold_class.weights.erase(threshold_class.weights.begin() + offset);
        threshold_class.threshold = half_sum - (value != 0 ? weights[fixed_index] : 0);
      }
      visitor(threshold_class);
    }
    for (std::size_t i = 0; group_index > 0 && i < group_sizes_[group_index]; ++i)
      swap_with_last_input(cofactors, --fixed_index);
  }
}

}  // namespace percert::inline census_module
