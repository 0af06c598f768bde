// A regular self-dual function of n + 1 inputs, and the classes of n inputs that it represents.
//
// Each function of n inputs is a cofactor of exactly one self-dual function (Goto and Takahasi). Up
// to permutation and negation of inputs, the cofactor depends only on the fixed value and on the
// symmetry group of the fixed input. For a dummy input both values give the same function.
#pragma once

#include <array>

#include "features/census/weight_cone.hpp"
#include "percert/census.hpp"

namespace percert::inline census_module {

class SelfDualFunction {
 public:
  /// `weights` may be null; otherwise it must outlive this object.
  SelfDualFunction(std::size_t input_count, const HypercubePointSet& true_points,
                   const ConeWeights* weights);

  TruthTable to_truth_table() const;
  bool is_threshold() const { return weights_ != nullptr; }

  /// The number of represented classes of n inputs, and of functions in those classes.
  std::uint64_t get_class_count() const { return 2 * group_count_ - (has_dummy_inputs_ ? 1 : 0); }
  std::uint64_t get_function_count() const { return function_count_; }

  /// Visits one representative of each class. It has weights only if this function is threshold.
  void for_each_class(const std::function<void(ThresholdClass&)>& visitor) const;

 private:
  std::array<std::vector<std::uint64_t>, 2> compute_cofactors() const;

  std::size_t input_count_;
  HypercubePointSet true_points_;
  const ConeWeights* weights_;
  /// The sizes of the groups of symmetric inputs, in ascending order of desirability.
  std::array<std::uint8_t, max_census_weights> group_sizes_{};
  std::size_t group_count_ = 0;
  bool has_dummy_inputs_ = false;
  std::uint64_t function_count_ = 0;
};

}  // namespace percert::inline census_module
