#include "percert/model/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "model/word_sums.hpp"
#include "numeric/integers.hpp"
#include "support/format_count.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace percert::inline model_module {
namespace {

/// Maps a word index to a truth table word.
using TableWordFunction = std::function<std::uint64_t(std::size_t)>;

/// Returns the least common denominator of the weights and the quota.
Integer compute_game_scale(const WeightedVotingGame& game) {
  return lcm(compute_common_denominator(game.weights), denominator(game.quota));
}

template <class Number>
TableWordFunction make_game_evaluator(const std::vector<Integer>& weights, const Integer& quota) {
  return [sums = TruthTableWordSums<Number>(weights),
          min_sum = Number(quota)](std::size_t word_index) {
    return ~sums.select_rows_below(min_sum - sums.get_base_sum(word_index));
  };
}

TableWordFunction make_game_evaluator(const WeightedVotingGame& game) {
  const Integer scale = compute_game_scale(game);
  const std::vector<Integer> weights = scale_to_integers(game.weights, scale);
  const Integer quota = numerator(game.quota * scale);
  return can_sums_fit_int64(weights, quota) ? make_game_evaluator<std::int64_t>(weights, quota)
                                            : make_game_evaluator<Integer>(weights, quota);
}

void require_well_formed(const Expression& expression, std::size_t input_count) {
  using enum Expression::Operator;
  if (expression.nodes.empty()) throw_input_error(ErrorCode::invalid_value, "empty expression");
  for (std::size_t i = 0; i < expression.nodes.size(); ++i) {
    const auto [operation, first_operand, second_operand] = expression.nodes[i];
    const std::size_t index_limit = operation == constant ? 2
                                    : operation == input  ? input_count
                                    : operation == game   ? expression.games.size()
                                                          : i;
    if (first_operand < index_limit && (operation < conjunction || second_operand < index_limit))
      continue;
    throw_input_error(ErrorCode::invalid_value,
                      "node {} of the expression has an operand index out of range", i + 1);
  }
  for (const auto& voting_game : expression.games) {
    if (voting_game.weights.size() == input_count) continue;
    throw_input_error(ErrorCode::invalid_value, "a game has {} for {}",
                      format_count(voting_game.weights.size(), "weight"),
                      format_count(input_count, "input"));
  }
}

/// Fills `word_count` words of `values` per node; get_leaf_word gives those of inputs and games.
template <class Leaf>
void evaluate_nodes(const Expression& expression, std::size_t word_count, std::uint64_t* values,
                    const Leaf& get_leaf_word) {
  using enum Expression::Operator;
  std::uint64_t* output = values;
  for (const Expression::Node& node : expression.nodes) {
    const auto combine_operands = [&](std::size_t other_node, const auto& operation) {
      const std::uint64_t* const operand_words = values + node.first_operand * word_count;
      std::transform(operand_words, operand_words + word_count, values + other_node * word_count,
                     output, operation);
    };
    switch (node.operation) {
      case constant:
        std::fill_n(output, word_count, node.first_operand != 0 ? ~std::uint64_t{0} : 0);
        break;
      case input:
      case game:
        for (std::size_t k = 0; k < word_count; ++k) output[k] = get_leaf_word(node, k);
        break;
      case negation:
        combine_operands(node.first_operand, [](std::uint64_t word, auto) { return ~word; });
        break;
      case conjunction:
        combine_operands(node.second_operand, std::bit_and<>());
        break;
      case disjunction:
        combine_operands(node.second_operand, std::bit_or<>());
        break;
      case exclusive_or:
        combine_operands(node.second_operand, std::bit_xor<>());
    }
    output += word_count;
  }
}

}  // namespace

Unit WeightedVotingGame::to_unit() const {
  return {weights, quota - Rational(Integer(1), compute_game_scale(*this))};
}

std::size_t Expression::add_node(Operator operation, std::size_t first_operand,
                                 std::size_t second_operand) {
  nodes.push_back({operation, first_operand, second_operand});
  return nodes.size() - 1;
}

std::size_t Expression::add_game(WeightedVotingGame game) {
  games.push_back(std::move(game));
  return add_node(Operator::game, games.size() - 1);
}

const WeightedVotingGame* Expression::get_if_game() const {
  if (nodes.empty() || nodes.back().operation != Operator::game) return nullptr;
  return &games.at(nodes.back().first_operand);
}

bool Expression::operator()(std::span<const std::uint8_t> assignment) const {
  require_well_formed(*this, assignment.size());
  std::vector<std::uint64_t> values(nodes.size());
  evaluate_nodes(*this, 1, values.data(), [&](const Node& node, std::size_t) {
    if (node.operation == Operator::input) return assignment[node.first_operand] != 0;
    Rational sum;
    for (std::size_t j = 0; j < assignment.size(); ++j) {
      if (assignment[j] != 0) sum += games[node.first_operand].weights[j];
    }
    return sum >= games[node.first_operand].quota;
  });
  return (values.back() & 1U) != 0;
}

TruthTable compute_truth_table(const Expression& expression, std::size_t input_count,
                               const Control& control) {
  require_well_formed(expression, input_count);
  std::vector<std::uint64_t> words(TruthTable::compute_word_count(input_count));
  std::vector<TableWordFunction> game_evaluators;
  for (const WeightedVotingGame& game : expression.games) {
    control.throw_if_stopped();
    game_evaluators.push_back(make_game_evaluator(game));
  }
  // Both sizes are powers of two, so they divide the table. The node values should fit in cache.
  const std::size_t words_per_task = std::min<std::size_t>(words.size(), 16384);
  const auto word_count = std::min(words_per_task, expression.nodes.size() < 4096 ? 64uz : 1uz);
  parallel_for(control, words.size() / words_per_task, [&](std::size_t task_index) {
    std::vector<std::uint64_t> values(expression.nodes.size() * word_count);
    for (std::size_t first_word = task_index * words_per_task;
         first_word < (task_index + 1) * words_per_task; first_word += word_count) {
      control.throw_if_stopped(
          [&] { return fmt::format("truth table, {}%", 100 * first_word / words.size()); });
      const auto get_leaf_word = [&](const Expression::Node& node, std::size_t k) {
        if (node.operation == Expression::Operator::game)
          return game_evaluators[node.first_operand](first_word + k);
        return TruthTable::get_input_word(node.first_operand, first_word + k);
      };
      evaluate_nodes(expression, word_count, values.data(), get_leaf_word);
      std::copy_n(&values[values.size() - word_count], word_count, &words[first_word]);
    }
  });
  return {input_count, std::move(words)};
}

TruthTable compute_truth_table(const WeightedVotingGame& game, const Control& control) {
  Expression expression;
  expression.add_game(game);
  return compute_truth_table(expression, game.weights.size(), control);
}

}  // namespace percert::inline model_module
