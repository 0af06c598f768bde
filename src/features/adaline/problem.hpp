// The input of the delta rule: integer-scaled rows, and each target's values and initial weights.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "features/adaline/least_squares.hpp"
#include "percert/adaline.hpp"

namespace percert::inline adaline_module {

class AdalineProblem {
 public:
  /// `data` must outlive this object. Throws InputError if `options` does not match `data`.
  AdalineProblem(const Dataset& data, const AdalineOptions& options, const Control& control);
  AdalineProblem(const AdalineProblem&) = delete;

  const Dataset& get_dataset() const { return data_; }
  const IntegerScaledRows& get_rows() const { return rows_; }
  const SquaredRowNorms& get_row_norms() const { return row_norms_; }
  std::size_t get_target_count() const { return data_.targets.size(); }

  FractionVector get_target_values(std::size_t target_index) const;
  const FractionVector& get_initial_weights(std::size_t target_index) const {
    return initial_weights_[initial_weights_.size() == 1 ? 0 : target_index];
  }

  /// Computes the Gram matrix and the moments, with which `evaluate_fit` needs no row pass.
  const LeastSquares& prepare_least_squares(const Control& control);
  const std::vector<TargetMoments>& get_moments() const { return moments_; }

  Unit to_unit(const FractionVector& weights, const Control& control) const;
  LinearFit evaluate_fit(std::size_t target_index, const FractionVector& weights,
                         const Control& control) const;

 private:
  const Dataset& data_;
  IntegerScaledRows rows_;
  SquaredRowNorms row_norms_;
  std::vector<FractionVector> initial_weights_;
  std::vector<FractionVector> numeric_targets_;  ///< Empty for a target with class labels.
  std::optional<LeastSquares> least_squares_;
  std::vector<TargetMoments> moments_;
};

/// Sets `report.stable`, `report.batch_bound`, and each result's optimum and limit. Throws Stopped
/// at a limit; `report` then holds the results so far.
void analyze_adaline(AdalineProblem& problem, AdalineReport& report, const Control& control);

}  // namespace percert::inline adaline_module
