// Weighted voting games combined by & and |: a compact form of a large truth table.
#pragma once

#include "sparse_row.hpp"

namespace percert_check {

class CompoundGame {
 public:
  // In postfix order, such as "[3;2,1,1] [2;1,1,1] &".
  CompoundGame(std::string_view text, std::size_t voter_count);

  bool is_winning(std::uint64_t coalition) const;
  // Whether the unit, in integers, fires on exactly the winning coalitions.
  bool is_equivalent_to(const Unit& unit) const;

 private:
  // Evaluates the expression, given the value of each game.
  template <class Value, class EvaluateGame>
  Value evaluate_expression(const EvaluateGame& evaluate_game) const;

  // Each game is its weights followed by its quota.
  std::vector<std::vector<Integer>> games_;
  // '[' for the next game, '&' or '|'.
  std::string postfix_tokens_;
};

}  // namespace percert_check
