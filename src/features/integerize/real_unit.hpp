// Units with irrational parameters: exact evaluation, and the integrality theorem's construction.
#pragma once

#include <vector>

#include "features/integerize/separation_oracle.hpp"
#include "numeric/real_number.hpp"
#include "percert/integerize.hpp"

namespace percert::inline integerize_module {

struct RealUnit {
  std::vector<RealNumber> parameters;  ///< The weights, then the threshold.
  bool has_tie = false;  ///< Whether an evaluated irrational score equaled the threshold.

  bool is_rational() const;
  /// Keeps rational parameters exact. The others have an error below 2^-`precision_bits`.
  Unit approximate_unit(long precision_bits, const Control& control) const;
};

using RealLayer = std::vector<RealUnit>;
using LayerOutputs = std::vector<Labels>;  ///< Indexed by unit and row.

RealUnit to_real_unit(const Unit& unit);
std::vector<RealLayer> parse_real_layers(const RealModel& model, const Control& control);

/// Returns the maximum L1 norm of a row; for binary rows, the column count.
Rational compute_max_input_norm(const Matrix& rows, const Control& control);

/// The three evaluate functions throw UndecidedTie if a score cannot be told from a threshold.
LayerOutputs evaluate_step_layer(RealLayer& layer, const Matrix& rows, const Control& control);
LayerOutputs evaluate_argmax_layer(const RealLayer& layer, const Matrix& rows,
                                   const Control& control);
FunctionOutput evaluate_on_cube(RealUnit& unit, const Control& control);

/// Returns the game whose winning coalitions are the binary inputs on which `unit` fires.
Expression to_voting_game(const Unit& unit);

/// Approximates `unit` until it separates the classes. An irrational `unit` must separate them.
Unit approximate_separator(const RealUnit& unit, SeparationOracle& oracle, const Control& control);

/// Calls find_extreme_scores() for rational `weights`.
ClassScoreBounds compute_score_bounds(SeparationOracle& oracle, std::span<const Rational> weights);

/// The weights of `unit` must separate the classes. A rational threshold may be arbitrary.
IntegralitySteps construct_integer_unit(const RealUnit& unit, SeparationOracle& oracle,
                                        const Control& control);

/// Completes `steps`, given its tolerance and input norm. Each of `parameters` is less than
/// `error_bound` from its true value, and `error_bound` is at most delta / 4.
void approximate_parameters(const std::vector<Rational>& parameters, const Rational& error_bound,
                            IntegralitySteps& steps, const Control& control);

/// Returns the approximations of `steps` times its multiplier.
IntegerWeights to_integer_weights(const IntegralitySteps& steps);

}  // namespace percert::inline integerize_module
