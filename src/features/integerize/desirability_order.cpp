#include "features/integerize/desirability_order.hpp"

#include <algorithm>
#include <bit>

#include "numeric/set_bits.hpp"

namespace percert::inline integerize_module {
namespace {

/// `unit` is the unit after a swap or negation of inputs, which flips `flip_mask` in
/// each affected row. Returns a row that it misclassifies and the image of that row.
std::optional<ExtremeRowIndices> find_witness_pair(SeparationOracle& oracle,
                                                   const IntegerUnit& unit, std::size_t flip_mask) {
  const ClassScoreBounds bounds = oracle.find_extreme_scores(unit.weights);
  if (bounds.scores[0] && *bounds.scores[0] > unit.threshold)
    return ExtremeRowIndices{bounds.rows[0], bounds.rows[0] ^ flip_mask};
  if (bounds.scores[1] && *bounds.scores[1] <= unit.threshold)
    return ExtremeRowIndices{bounds.rows[1] ^ flip_mask, bounds.rows[1]};
  return std::nullopt;
}

}  // namespace

DesirabilityOrder compute_desirability_order(SeparationOracle& oracle, const IntegerUnit& unit) {
  const std::vector<Integer>& weights = unit.weights;
  DesirabilityOrder ranking;
  for (std::size_t j = 0; j < weights.size(); ++j) ranking.push_back({j, weights[j].sign(), {}});
  std::ranges::stable_sort(ranking, [&](const RankedInput& a, const RankedInput& b) {
    return abs(weights[a.input]) > abs(weights[b.input]);
  });
  for (; !ranking.empty(); ranking.pop_back()) {
    const std::size_t last_input = ranking.back().input;
    IntegerUnit negated_unit = unit;
    negated_unit.weights[last_input] *= -1;
    negated_unit.threshold -= weights[last_input];
    ranking.back().witnesses = find_witness_pair(oracle, negated_unit, 1UZ << last_input);
    if (ranking.back().witnesses) break;
  }
  for (std::size_t k = 0; k + 1 < ranking.size(); ++k) {
    const auto [a, b] = std::pair(ranking[k].input, ranking[k + 1].input);
    if (abs(weights[a]) == abs(weights[b])) continue;
    const int sign = ranking[k].sign * ranking[k + 1].sign;
    IntegerUnit swapped_unit = unit;
    swapped_unit.weights[a] = sign * weights[b];
    swapped_unit.weights[b] = sign * weights[a];
    if (sign < 0) swapped_unit.threshold -= weights[a] + weights[b];
    ranking[k].witnesses = find_witness_pair(oracle, swapped_unit, 1UZ << a | 1UZ << b);
  }
  return ranking;
}

// The Chow parameters of a threshold function have the signs and the order of its weights, and
// equal magnitudes exactly for symmetric inputs (Chow 1961).
DesirabilityOrder rank_by_chow_parameters(const TruthTable& function) {
  const std::span<const std::uint64_t> words = function.get_words();
  const auto on_set_size = static_cast<std::int64_t>(function.count());
  std::vector<std::int64_t> magnitudes(function.get_input_count());
  DesirabilityOrder ranking;
  ranking.reserve(magnitudes.size());
  for (std::size_t j = 0; j < magnitudes.size(); ++j) {
    std::int64_t correlation = -on_set_size;
    for (std::size_t word_index = 0; word_index < words.size(); ++word_index)
      correlation +=
          2L * std::popcount(words[word_index] & TruthTable::get_input_word(j, word_index));
    magnitudes[j] = std::abs(correlation);
    constexpr ExtremeRowIndices placeholders{no_extreme_row, no_extreme_row};
    if (correlation != 0) ranking.push_back({j, correlation < 0 ? -1 : 1, placeholders});
  }
  std::ranges::sort(ranking, {}, [&](const RankedInput& entry) {
    return std::pair(-magnitudes[entry.input], entry.input);
  });
  for (std::size_t k = 0; k + 1 < ranking.size(); ++k) {
    if (magnitudes[ranking[k].input] == magnitudes[ranking[k + 1].input])
      ranking[k].witnesses.reset();
  }
  return ranking;
}

void record_types_and_dummies(const DesirabilityOrder& ranking, std::size_t input_count,
                              IntegerWeights& result) {
  std::size_t relevant_mask = 0;
  bool is_symmetric_to_previous = false;
  for (const RankedInput& entry : ranking) {
    relevant_mask |= 1UZ << entry.input;
    if (!is_symmetric_to_previous && !entry.witnesses) result.types.emplace_back();
    if (is_symmetric_to_previous || !entry.witnesses) result.types.back().push_back(entry.input);
    is_symmetric_to_previous = !entry.witnesses;
  }
  result.dummies = list_set_bits(~relevant_mask & ((1UZ << input_count) - 1));
}

}  // namespace percert::inline integerize_module
