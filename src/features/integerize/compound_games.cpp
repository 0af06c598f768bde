// Row generation: the oracle accepts the hyperplane of the working set or returns a violated pair.
#include <algorithm>
#include <map>
#include <ranges>

#include "features/integerize/game_oracle.hpp"
#include "model/boolean_function.hpp"

namespace percert::inline integerize_module {
namespace {

/// Moves up to `max_moves` of `movable_mask` between the coalitions until both outcomes change.
/// Returns the mask of moved voters, or 0 on failure.
std::size_t find_voter_exchange(const GameOracle& oracle, std::size_t first_mask,
                                std::size_t second_mask, bool is_winning, std::size_t movable_mask,
                                int max_moves) {
  while (max_moves > 0 && movable_mask != 0) {
    const std::size_t voter_mask = movable_mask & -movable_mask;
    movable_mask ^= voter_mask;
    if (oracle.is_winning(first_mask ^ voter_mask) != is_winning &&
        oracle.is_winning(second_mask ^ voter_mask) != is_winning)
      return voter_mask;
    const std::size_t moved_mask =
        find_voter_exchange(oracle, first_mask ^ voter_mask, second_mask ^ voter_mask, is_winning,
                            movable_mask, max_moves - 1);
    if (moved_mask != 0) return moved_mask | voter_mask;
  }
  return 0;
}

/// A conflict can have dozens of coalitions with multipliers in the thousands. A 2-trade is easier
/// to read, and often a few moves from two of those coalitions.
Conflict minimize_trade(const GameOracle& oracle, Conflict conflict, const Control& control) {
  constexpr int max_moves = 4;
  for (const auto& [x, x_multiplier] : conflict) {
    for (const auto& [y, y_multiplier] : conflict) {
      const bool is_winning = oracle.is_winning(x);
      if (x >= y || oracle.is_winning(y) != is_winning || control.get_stop_reason()) continue;
      const std::size_t mask = find_voter_exchange(oracle, x, y, is_winning, x ^ y, max_moves);
      if (mask == 0) continue;
      Conflict trade{{x, 1}, {y, 1}, {x ^ mask, 1}, {y ^ mask, 1}};
      std::ranges::sort(trade, {}, &ConflictRow::row);
      return trade;
    }
  }
  return conflict;
}

}  // namespace

Separability separate_by_oracle(SeparationOracle& oracle, const Control& control) {
  const std::size_t voter_count = oracle.get_input_count();
  const auto fill_features = [&](std::size_t x, std::int64_t* values) {
    for (std::size_t j = 0; j < voter_count; ++j) values[j] = ((x >> j) & 1U) != 0;
  };
  std::map<std::size_t, std::uint8_t> working_rows;
  Separability hyperplane;
  hyperplane.verdict = Verdict::separable;
  hyperplane.weights.assign(voter_count, 1);
  for (;;) {
    const ClassScoreBounds bounds = oracle.find_extreme_scores(hyperplane.weights);
    if (const std::optional<Integer> threshold = bounds.find_integer_threshold()) {
      hyperplane.threshold = *threshold;
      return hyperplane;
    }
    working_rows.insert({{bounds.rows[0], 0}, {bounds.rows[1], 1}});
    const std::vector<std::size_t> rows(std::from_range, std::views::keys(working_rows));
    const Labels labels(std::from_range, std::views::values(working_rows));
    hyperplane = decide_separability(
        make_assignment_matrix(rows, voter_count, fill_features, control), labels, {}, control);
    if (hyperplane.stopped) throw Stopped(*hyperplane.stopped);
    for (ConflictRow& entry : hyperplane.conflict) entry.row = rows[entry.row];
    if (hyperplane.verdict != Verdict::separable) return hyperplane;
  }
}

Separability separate_compound_game(const Expression& expression, const Control& control) {
  GameOracle oracle(expression, control);
  Separability hyperplane = separate_by_oracle(oracle, control);
  hyperplane.conflict = minimize_trade(oracle, std::move(hyperplane.conflict), control);
  return hyperplane;
}

}  // namespace percert::inline integerize_module
