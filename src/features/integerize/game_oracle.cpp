#include "features/integerize/game_oracle.hpp"

#include <algorithm>
#include <numeric>

#include "model/word_sums.hpp"
#include "numeric/integers.hpp"
#include "numeric/subset_sums.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline integerize_module {
namespace {

std::vector<bool> tabulate_compound_outcomes(Expression compound_game) {
  const std::size_t game_count = std::exchange(compound_game.games, {}).size();
  for (Expression::Node& node : compound_game.nodes) {
    if (node.operation == Expression::Operator::game) node.operation = Expression::Operator::input;
  }
  const TruthTable table = compute_truth_table(compound_game, game_count);
  std::vector<bool> outcomes(table.size());
  for (std::size_t mask = 0; mask < outcomes.size(); ++mask) outcomes[mask] = table[mask];
  return outcomes;
}

}  // namespace

bool is_compound_game(const Expression& expression) {
  using Op = Expression::Operator;
  return !expression.games.empty() && expression.games.size() <= limits::joined_games &&
         expression.nodes.size() < 2 * expression.games.size() &&
         std::ranges::all_of(
             expression.nodes,
             [](const Expression::Node& node) {
               return node.operation == Op::game || node.operation == Op::conjunction ||
                      node.operation == Op::disjunction;
             });
}

template <class Number>
GameOracle::Ranks GameOracle::compute_ranks(std::span<const Number> weights,
                                            const Number& quota) const {
  std::vector<Number> lower_sums, upper_sums;
  fill_subset_sums(weights.first(lower_voter_count_), lower_sums);
  fill_subset_sums(weights.subspan(lower_voter_count_), upper_sums);
  std::vector<Number> sums = lower_sums;
  std::sort(sums.begin(), sums.end());
  sums.erase(std::unique(sums.begin(), sums.end()), sums.end());
  const auto find_rank = [&](const Number& sum) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(sums, sum) - sums.begin());
  };
  Ranks ranks{{}, {}, sums.size()};
  for (const Number& sum : lower_sums) ranks.lower_ranks.push_back(find_rank(sum));
  for (const Number& sum : upper_sums) ranks.required_ranks.push_back(find_rank(quota - sum));
  return ranks;
}

GameOracle::GameOracle(const Expression& expression, const Control& control)
    : control_(control),
      voter_count_(expression.games.at(0).weights.size()),
      lower_voter_count_(voter_count_ / 2),
      outcomes_(tabulate_compound_outcomes(expression)) {
  if (voter_count_ > limits::cube_inputs) {
    throw_input_error(ErrorCode::limit_exceeded, "the compound game has {} voters; the limit is {}",
                      voter_count_, limits::cube_inputs);
  }
  for (const WeightedVotingGame& game : expression.games) {
    control.throw_if_stopped();
    if (game.weights.size() != voter_count_)
      throw_input_error(ErrorCode::input_mismatch, "the games have different numbers of voters");
    const Integer scale = compute_common_denominator(game.weights);
    const std::vector<Integer> weights = scale_to_integers(game.weights, scale);
    const Integer quota = -compute_floor(-game.quota * scale);
    game_ranks_.push_back(can_sums_fit_int64(weights, quota)
                              ? compute_ranks<std::int64_t>(to_int64_vector(weights),
                                                            quota.convert_to<std::int64_t>())
                              : compute_ranks<Integer>(weights, quota));
    if (game_ranks_.back().rank_count > game_ranks_[primary_index_].rank_count)
      primary_index_ = game_ranks_.size() - 1;
  }

  const auto compare_groups = [&](std::uint32_t a, std::uint32_t b) {
    for (std::size_t k = 0; k < game_ranks_.size(); ++k) {
      const Indices& ranks = game_ranks_[k].lower_ranks;
      if (k != primary_index_ && ranks[a] != ranks[b]) return ranks[a] < ranks[b] ? -1 : 1;
    }
    return 0;
  };
  const Indices& lower_ranks = game_ranks_[primary_index_].lower_ranks;
  const Indices& required_ranks = game_ranks_[primary_index_].required_ranks;
  lower_order_.resize(lower_ranks.size());
  std::ranges::iota(lower_order_, 0);
  std::ranges::stable_sort(lower_order_, [&](std::uint32_t a, std::uint32_t b) {
    const int comparison = compare_groups(a, b);
    return comparison != 0 ? comparison < 0 : lower_ranks[a] < lower_ranks[b];
  });
  for (std::uint32_t end = 1; end <= lower_order_.size(); ++end) {
    if (end == lower_order_.size() || compare_groups(lower_order_[end - 1], lower_order_[end]) != 0)
      group_ends_.push_back(end);
  }
  upper_order_.resize(required_ranks.size());
  std::ranges::iota(upper_order_, 0);
  std::ranges::sort(upper_order_, {}, [&](auto upper_mask) { return required_ranks[upper_mask]; });
  cutoffs_.resize(upper_order_.size());
  compute_cutoffs(0, group_ends_[0]);
}

std::size_t GameOracle::get_won_game_mask(std::size_t lower_mask, std::size_t upper_mask) const {
  std::size_t mask = 0;
  for (std::size_t k = 0; k < game_ranks_.size(); ++k)
    mask |= std::size_t{game_ranks_[k].lower_ranks[lower_mask] >=
                        game_ranks_[k].required_ranks[upper_mask]}
            << k;
  return mask;
}

bool GameOracle::is_winning(std::size_t coalition) const {
  return outcomes_[get_won_game_mask(coalition & (lower_order_.size() - 1),
                                     coalition >> lower_voter_count_)];
}

void GameOracle::compute_cutoffs(std::size_t begin, std::size_t end) {
  control_.throw_if_stopped();
  const Ranks& ranks = game_ranks_[primary_index_];
  std::size_t cutoff = begin;
  for (const std::uint32_t upper_mask : upper_order_) {
    while (cutoff < end &&
           ranks.lower_ranks[lower_order_[cutoff]] < ranks.required_ranks[upper_mask])
      ++cutoff;
    const std::size_t mask = get_won_game_mask(lower_order_[begin], upper_mask);
    const std::size_t primary_bit = 1UZ << primary_index_;
    const auto winning_begin = outcomes_[mask & ~primary_bit]  ? begin
                               : outcomes_[mask | primary_bit] ? cutoff
                                                               : end;
    cutoffs_[upper_mask] = static_cast<std::uint32_t>(winning_begin - begin);
  }
}

template <class Number>
ExtremeRowIndices GameOracle::search_extreme_rows(std::span<const Number> weights,
                                                  SubsetSums<Number>& sums) {
  fill_subset_sums(weights.first(lower_voter_count_), sums.lower_sums);
  fill_subset_sums(weights.subspan(lower_voter_count_), sums.upper_sums);
  // Exceeds every absolute score. Twice this value still does after adding an upper-half sum.
  Number score_bound = 1;
  for (const Number& weight : weights) score_bound += weight < 0 ? -weight : weight;
  std::array<Number, 2> best_scores{-score_bound, score_bound};
  ExtremeRowIndices rows{no_extreme_row, no_extreme_row};
  std::size_t begin = 0;
  for (const std::size_t end : group_ends_) {
    if (group_ends_.size() > 1) compute_cutoffs(begin, end);
    const std::uint32_t* const group = lower_order_.data() + begin;
    const std::size_t group_size = end - begin;
    sums.prefix_maxima.resize(group_size + 1);
    sums.suffix_minima.resize(group_size + 1);
    Number running_max = sums.prefix_maxima[0] = -2 * score_bound;
    Number running_min = sums.suffix_minima[group_size] = 2 * score_bound;
    for (std::size_t i = 0, j = group_size - 1; i < group_size; ++i, --j) {
      sums.prefix_maxima[i + 1] = running_max = std::max(running_max, sums.lower_sums[group[i]]);
      sums.suffix_minima[j] = running_min = std::min(running_min, sums.lower_sums[group[j]]);
    }
    ExtremeRowIndices best_upper_masks{no_extreme_row, no_extreme_row};
    for (std::size_t upper_mask = 0; upper_mask < cutoffs_.size(); ++upper_mask) {
      const std::size_t cutoff = cutoffs_[upper_mask];
      if (Number score = sums.upper_sums[upper_mask] + sums.prefix_maxima[cutoff];
          score > best_scores[0]) {
        best_scores[0] = std::move(score);
        best_upper_masks[0] = upper_mask;
      }
      if (Number score = sums.upper_sums[upper_mask] + sums.suffix_minima[cutoff];
          score < best_scores[1]) {
        best_scores[1] = std::move(score);
        best_upper_masks[1] = upper_mask;
      }
    }
    for (const int label : {0, 1}) {
      const std::size_t upper_mask = best_upper_masks[label];
      if (upper_mask == no_extreme_row) continue;
      const Number target_sum = best_scores[label] - sums.upper_sums[upper_mask];
      std::size_t position = label == 0 ? cutoffs_[upper_mask] - 1 : cutoffs_[upper_mask];
      while (sums.lower_sums[group[position]] != target_sum) label == 0 ? --position : ++position;
      rows[label] = upper_mask << lower_voter_count_ | group[position];
    }
    begin = end;
  }
  return rows;
}

ExtremeRowIndices GameOracle::find_extreme_rows(std::span<const std::int64_t> weights) {
  return search_extreme_rows(weights, word_sums_);
}

ClassScoreBounds GameOracle::find_extreme_scores(std::span<const Integer> weights) {
  control_.throw_if_stopped();
  if (can_sums_fit_int64(weights, 1))
    return score_extreme_rows(weights, find_extreme_rows(to_int64_vector(weights)));
  SubsetSums<Integer> sums;
  return score_extreme_rows(weights, search_extreme_rows(weights, sums));
}

}  // namespace percert::inline integerize_module
