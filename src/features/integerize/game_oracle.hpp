// A separation oracle for weighted and compound games: 2^n coalitions in about 2^(n/2) steps.
//
// The voters are split into halves (Horowitz and Sahni 1974). With the lower-half coalitions sorted
// by weight in one game, those that win with a given upper-half coalition form a suffix. Prefix
// maxima and suffix minima of the candidate scores then give the extreme rows. In a compound game
// this is repeated for each group of lower coalitions with equal ranks in all other games.
#pragma once

#include "features/integerize/separation_oracle.hpp"
#include "percert/model/expression.hpp"
#include "percert/separability.hpp"

namespace percert::inline integerize_module {

/// Returns whether `expression` only combines games by AND and OR, within the count limit.
bool is_compound_game(const Expression& expression);

class GameOracle final : public SeparationOracle {
 public:
  /// `expression` must satisfy is_compound_game(). Throws InputError if there are too many voters.
  GameOracle(const Expression& expression, const Control& control);

  std::size_t get_input_count() const override { return voter_count_; }
  ExtremeRowIndices find_extreme_rows(std::span<const std::int64_t> weights) override;
  ClassScoreBounds find_extreme_scores(std::span<const Integer> weights) override;
  bool is_winning(std::size_t coalition) const;

 private:
  using Indices = std::vector<std::uint32_t>;

  /// A coalition wins if the rank of its lower half reaches the rank that its upper half requires.
  struct Ranks {
    Indices lower_ranks;
    Indices required_ranks;
    std::size_t rank_count = 0;
  };

  template <class Number>
  struct SubsetSums {
    std::vector<Number> lower_sums, upper_sums, prefix_maxima, suffix_minima;
  };

  /// Bit k is set if the coalition with the halves `lower_mask` and `upper_mask` wins game k.
  std::size_t get_won_game_mask(std::size_t lower_mask, std::size_t upper_mask) const;
  template <class Number>
  Ranks compute_ranks(std::span<const Number> weights, const Number& quota) const;
  void compute_cutoffs(std::size_t begin, std::size_t end);
  template <class Number>
  ExtremeRowIndices search_extreme_rows(std::span<const Number> weights, SubsetSums<Number>& sums);

  const Control& control_;
  std::size_t voter_count_;
  std::size_t lower_voter_count_;
  std::vector<Ranks> game_ranks_;
  std::size_t primary_index_ = 0;  ///< The game with the most ranks; each group is sorted by it.
  std::vector<bool> outcomes_;     ///< The compound outcome, indexed by get_won_game_mask().
  Indices lower_order_, group_ends_, upper_order_;
  /// For each upper coalition, how many lower coalitions of the current group lose with it.
  Indices cutoffs_;
  SubsetSums<std::int64_t> word_sums_;
};

/// Returns a separator or a trade, whose row indices are binary values. Throws Stopped.
Separability separate_by_oracle(SeparationOracle& oracle, const Control& control);
/// As separate_by_oracle(), but prefers a 2-trade if local search finds one.
Separability separate_compound_game(const Expression& expression, const Control& control);

}  // namespace percert::inline integerize_module
