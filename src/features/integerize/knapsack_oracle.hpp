// A separation oracle for one weighted game with many voters and small weights.
//
// The losing coalition of maximum score solves a knapsack problem; so does the winning coalition of
// minimum score, with all signs negated. Dynamic programming over the voters keeps only
// Pareto-optimal coalitions (Nemhauser and Ullmann 1969), at most one per total weight.
#pragma once

#include <algorithm>

#include "features/integerize/separation_oracle.hpp"
#include "model/word_sums.hpp"
#include "numeric/pareto_front.hpp"
#include "percert/model/expression.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline integerize_module {

class KnapsackOracle final : public SeparationOracle {
 public:
  /// `game` must have integer parameters. Throws InputError if it exceeds the size limits.
  KnapsackOracle(const WeightedVotingGame& game, const Control& control) : control_(control) {
    Rational total_weight;
    for (const Rational& weight : game.weights) total_weight += abs(weight);
    if (game.weights.size() > limits::game_voters || total_weight > limits::game_weight_sum) {
      throw_input_error(ErrorCode::limit_exceeded,
                        "the game has {} voters; the limit is {}, or {} if the weights, scaled to "
                        "integers, sum to at most {}",
                        game.weights.size(), limits::cube_inputs, limits::game_voters,
                        fmt::group_digits(limits::game_weight_sum));
    }
    for (const Rational& weight : game.weights)
      voter_weights_.push_back(numerator(weight).convert_to<std::int64_t>());
    quota_ = numerator(std::clamp<Rational>(game.quota, -total_weight, total_weight + 1))
                 .convert_to<std::int64_t>();
  }

  std::size_t get_input_count() const override { return voter_weights_.size(); }
  ExtremeRowIndices find_extreme_rows(std::span<const std::int64_t> weights) override {
    return {solve_knapsack(weights, 1, quota_ - 1), solve_knapsack(weights, -1, -quota_)};
  }

  ClassScoreBounds find_extreme_scores(std::span<const Integer> weights) override {
    if (can_sums_fit_int64(weights, 1))
      return score_extreme_rows(weights, find_extreme_rows(to_int64_vector(weights)));
    return score_extreme_rows(
        weights, {solve_knapsack(weights, 1, quota_ - 1), solve_knapsack(weights, -1, -quota_)});
  }

 private:
  /// Returns a coalition that maximizes sign * score subject to sign * votes <= capacity.
  template <class Number>
  std::size_t solve_knapsack(std::span<const Number> weights, int sign,
                             std::int64_t capacity) const {
    struct Coalition {
      std::int64_t cost;
      Number profit;
      std::size_t voter_mask;
    };
    std::vector<Coalition> pareto_front{{0, 0, 0}};
    std::vector<Coalition> next_front;
    for (std::size_t j = 0; j < voter_weights_.size(); ++j) {
      control_.throw_if_stopped();
      const Number profit = sign * weights[j];
      extend_pareto_front(pareto_front, next_front, [&](const Coalition& coalition) {
        return Coalition{coalition.cost + sign * voter_weights_[j], coalition.profit + profit,
                         coalition.voter_mask | 1UZ << j};
      });
      pareto_front.swap(next_front);
    }
    while (!pareto_front.empty() && pareto_front.back().cost > capacity) pareto_front.pop_back();
    return pareto_front.empty() ? no_extreme_row : pareto_front.back().voter_mask;
  }

  const Control& control_;
  std::vector<std::int64_t> voter_weights_;
  std::int64_t quota_ = 0;
};

}  // namespace percert::inline integerize_module
