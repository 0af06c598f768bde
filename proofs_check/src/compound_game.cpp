#include "compound_game.hpp"

#include <algorithm>
#include <bitset>

namespace percert_check {
namespace {

constexpr std::size_t block_voter_count = 12;
// One bit for each coalition of the first twelve voters.
using CoalitionBlock = std::bitset<1U << block_voter_count>;

// With those coalitions sorted by weight, the ones that reach any given weight form a suffix.
class SortedGame {
 public:
  explicit SortedGame(std::vector<Integer> game) : quota_(game.back()), weights_(std::move(game)) {
    weights_.back() = 0;
    weights_.resize(limits::joined_voters);
    for (std::size_t j = 0; j < block_voter_count; ++j) {
      for (std::size_t x = 0; x >> j == 0; ++x) {
        sums_.emplace_back(sums_[x].first + weights_[j], x | 1U << j);
      }
    }
    std::sort(sums_.begin(), sums_.end());
    suffixes_.resize(sums_.size() + 1);
    for (std::size_t index = sums_.size(); index-- > 0;) {
      (suffixes_[index] = suffixes_[index + 1]).set(sums_[index].second);
    }
  }

  // Returns the coalitions of the block that win together with `high_voters`.
  const CoalitionBlock& get_winning_coalitions(std::uint64_t high_voters) const {
    Integer remaining_quota = quota_;
    for (std::size_t j = block_voter_count; j < limits::joined_voters; ++j) {
      if (((high_voters >> j) & 1) != 0) remaining_quota -= weights_[j];
    }
    const auto is_losing = [&](const auto& sum) { return sum.first < remaining_quota; };
    return suffixes_[std::partition_point(sums_.begin(), sums_.end(), is_losing) - sums_.begin()];
  }

 private:
  Integer quota_;
  std::vector<Integer> weights_;
  std::vector<std::pair<Integer, std::size_t>> sums_ = {{0, 0}};
  std::vector<CoalitionBlock> suffixes_;
};

// For each coalition weight of voters [first, end), the minimum and maximum of the unit's sum.
using ScoreRangeByWeight = std::map<Integer, std::pair<Integer, Integer>>;
ScoreRangeByWeight compute_score_ranges(const std::vector<Integer>& game, const Unit& unit,
                                        std::size_t first_voter, std::size_t end_voter) {
  ScoreRangeByWeight ranges{{0, {0, 0}}};
  Integer magnitude_bound = 0;
  for (std::size_t j = first_voter; j < end_voter; ++j) {
    require_memory_within_limit(magnitude_bound += abs(game[j]) + abs(unit.weights[j]),
                                6 * ranges.size());
    for (const auto& [weight, score_range] : ScoreRangeByWeight(ranges)) {
      poll_cancellation();
      const Integer min_score = score_range.first + unit.weights[j],
                    max_score = score_range.second + unit.weights[j];
      auto& range = ranges.try_emplace(weight + game[j], min_score, max_score).first->second;
      range = {std::min(range.first, min_score), std::max(range.second, max_score)};
    }
    require_within_limit(ranges.size(), limits::game_sums, "distinct coalition weights");
  }
  return ranges;
}

// Meet in the middle: a coalition has a lower and an upper half. For a given lower half, the upper
// halves win from some weight on. The minimum sum among those must fire, and the maximum among the
// others must not.
bool is_equivalent_to_game(const std::vector<Integer>& game, const Unit& unit) {
  const std::size_t voter_count = unit.weights.size();
  ScoreRangeByWeight upper_ranges = compute_score_ranges(game, unit, voter_count / 2, voter_count);
  for (auto forward = upper_ranges.begin(), backward = std::prev(upper_ranges.end());
       backward != upper_ranges.begin(); ++forward, --backward) {
    std::next(forward)->second.second =
        std::max(std::next(forward)->second.second, forward->second.second);
    std::prev(backward)->second.first =
        std::min(std::prev(backward)->second.first, backward->second.first);
  }
  for (const auto& [weight, score_range] : compute_score_ranges(game, unit, 0, voter_count / 2)) {
    const auto first_winning = upper_ranges.lower_bound(game.back() - weight);
    if (first_winning != upper_ranges.end() &&
        score_range.first + first_winning->second.first <= unit.threshold)
      return false;
    if (first_winning != upper_ranges.begin() &&
        score_range.second + std::prev(first_winning)->second.second > unit.threshold)
      return false;
  }
  return true;
}

}  // namespace

CompoundGame::CompoundGame(std::string_view text, std::size_t voter_count) {
  constexpr const char* syntax_message =
      "it must be games [quota;weight,...] and & or |, in postfix order";
  const auto consume_until = [](std::string_view& remainder, char delimiter) {
    const std::string_view prefix = remainder.substr(0, remainder.find(delimiter));
    remainder.remove_prefix(std::min(remainder.size(), prefix.size() + 1));
    return prefix;
  };
  std::size_t stack_depth = 0;
  while (!text.empty()) {
    std::string_view token = consume_until(text, ' ');
    const bool is_operator = (token == "&" || token == "|") && stack_depth >= 2;
    require(is_operator || (token.starts_with('[') && token.ends_with(']')), "game",
            syntax_message);
    postfix_tokens_ += token[0];
    is_operator ? --stack_depth : ++stack_depth;
    if (is_operator) continue;
    token = token.substr(1, token.size() - 2);
    const std::string_view quota = consume_until(token, ';');
    std::vector<Integer>& game = games_.emplace_back();
    while (!token.empty()) game.push_back(parse_integer(consume_until(token, ',')));
    require(game.size() == voter_count, "game", "a game must have one weight for each feature");
    game.push_back(parse_integer(quota));
  }
  require(stack_depth == 1, "game", syntax_message);
  require_within_limit(games_.size(), limits::joined_games, "games in a compound game");
  require_within_limit(voter_count,
                       games_.size() == 1 ? limits::game_voters : limits::joined_voters, "voters");
}

template <class Value, class EvaluateGame>
Value CompoundGame::evaluate_expression(const EvaluateGame& evaluate_game) const {
  std::vector<Value> stack;
  std::size_t game_index = 0;
  for (const char token : postfix_tokens_) {
    if (token == '[') {
      stack.push_back(evaluate_game(game_index++));
      continue;
    }
    Value& left = stack[stack.size() - 2];
    left = token == '&' ? left & stack.back() : left | stack.back();
    stack.pop_back();
  }
  return stack[0];
}

bool CompoundGame::is_winning(std::uint64_t coalition) const {
  return evaluate_expression<int>([&](std::size_t k) {
           Integer sum = 0;
           for (std::size_t j = 0; j + 1 < games_[k].size(); ++j) {
             if (((coalition >> j) & 1) != 0) sum += games_[k][j];
           }
           return sum >= games_[k].back() ? 1 : 0;
         }) == 1;
}

bool CompoundGame::is_equivalent_to(const Unit& unit) const {
  if (games_.size() == 1) return is_equivalent_to_game(games_[0], unit);
  std::vector<Integer> unit_as_game = unit.weights;
  unit_as_game.emplace_back(unit.threshold + 1);
  const SortedGame unit_game(unit_as_game);
  const std::vector<SortedGame> games(games_.begin(), games_.end());
  for (std::uint64_t high_voters = 0; high_voters >> unit.weights.size() == 0;
       high_voters += CoalitionBlock().size()) {
    poll_cancellation();
    const auto evaluate_game = [&](std::size_t k) {
      return games[k].get_winning_coalitions(high_voters);
    };
    if (evaluate_expression<CoalitionBlock>(evaluate_game) !=
        unit_game.get_winning_coalitions(high_voters))
      return false;
  }
  return true;
}

}  // namespace percert_check
