/// @file
/// Symbolic Boolean functions of any number of inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/model/truth_table.hpp"
#include "percert/model/unit.hpp"

namespace percert::inline model_module {

/// A Boolean function that is 1 when the total weight of the inputs set to 1 reaches the quota.
struct WeightedVotingGame {
  std::vector<Rational> weights;  ///< One weight per input.
  Rational quota;                 ///< The minimum total weight of a winning coalition.

  /// Returns the threshold unit with the same weights that fires exactly on the winning coalitions.
  Unit to_unit() const;

  /// Compares the weights and the quota.
  bool operator==(const WeightedVotingGame&) const = default;
};

/// A straight-line program: each node uses earlier ones, and the last is the result.
struct Expression {
  /// The operation of a node.
  enum class Operator : std::uint8_t {
    constant,      ///< 0 or 1.
    input,         ///< An input variable.
    game,          ///< A weighted voting game.
    negation,      ///< NOT.
    conjunction,   ///< AND.
    disjunction,   ///< OR.
    exclusive_or,  ///< XOR.
  };

  /// One instruction.
  struct Node {
    Operator operation;              ///< The operation to apply.
    std::size_t first_operand = 0;   ///< Constant 0 or 1, or index into inputs, `games` or `nodes`.
    std::size_t second_operand = 0;  ///< The index of the second node of a binary operation.
  };

  std::vector<Node> nodes;                ///< The instructions in evaluation order.
  std::vector<WeightedVotingGame> games;  ///< Each game has one weight per input of the function.

  /// Appends a node and returns its index.
  std::size_t add_node(Operator operation, std::size_t first_operand,
                       std::size_t second_operand = 0);
  /// Appends `game` and a node that evaluates it. Returns the index of the node.
  std::size_t add_game(WeightedVotingGame game);

  /// Returns the game if the result node is a game, and null otherwise.
  const WeightedVotingGame* get_if_game() const;

  /// Evaluates the expression. `assignment` has a 0 or 1 for each input.
  bool operator()(std::span<const std::uint8_t> assignment) const;
};

/// Tabulates `expression`. Throws InputError past the truth table limit, and Stopped at a limit.
TruthTable compute_truth_table(const Expression& expression, std::size_t input_count,
                               const Control& control = {});
/// Tabulates `game`. Throws like the other overload.
TruthTable compute_truth_table(const WeightedVotingGame& game, const Control& control = {});

}  // namespace percert::inline model_module
