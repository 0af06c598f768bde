#include "percert/families.hpp"

#include <fmt/format.h>

#include <array>

#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline model_module {
namespace {

/// f_1 = x_1; f_k combines f_(k-1) and x_k by `odd_operator` for odd k, else by `even_operator`.
Expression make_chain(std::size_t input_count, Expression::Operator odd_operator,
                      Expression::Operator even_operator, bool negate_even_inputs = false) {
  Expression formula;
  std::size_t root = formula.add_node(Expression::Operator::input, 0);
  for (std::size_t k = 2; k <= input_count; ++k) {
    std::size_t input_node = formula.add_node(Expression::Operator::input, k - 1);
    if (negate_even_inputs && k % 2 == 0)
      input_node = formula.add_node(Expression::Operator::negation, input_node);
    root = formula.add_node(k % 2 == 0 ? even_operator : odd_operator, root, input_node);
  }
  return formula;
}

Expression make_unweighted_game(std::size_t quota, std::size_t input_count) {
  Expression formula;
  formula.add_game(WeightedVotingGame{std::vector<Rational>(input_count, 1), quota});
  return formula;
}

/// Ripple comparator: the most significant bit in which the numbers differ decides.
Expression make_comparison(std::size_t input_count) {
  using enum Expression::Operator;
  if (input_count % 2 != 0)
    throw_input_error(ErrorCode::invalid_value, "comparison requires an even input count, got {}",
                      input_count);
  Expression formula;
  std::size_t greater_node = formula.add_node(constant, 0);
  for (std::size_t bit_index = 0; bit_index < input_count / 2; ++bit_index) {
    const std::size_t a = formula.add_node(input, bit_index);
    const auto not_b =
        formula.add_node(negation, formula.add_node(input, input_count / 2 + bit_index));
    const std::size_t carry_node =
        formula.add_node(conjunction, greater_node, formula.add_node(disjunction, a, not_b));
    greater_node =
        formula.add_node(disjunction, carry_node, formula.add_node(conjunction, a, not_b));
  }
  return formula;
}

constexpr std::size_t gabelman_input_count = 9;

/// True for a weighted sum above 81, and on three of the six sets with sum 81.
Expression make_gabelman_function(std::size_t input_count) {
  using enum Expression::Operator;
  if (input_count != gabelman_input_count)
    throw_input_error(ErrorCode::invalid_value, "gabelman requires 9 inputs, got {}", input_count);
  Expression formula;
  std::size_t root = formula.add_game(WeightedVotingGame{{14, 18, 24, 26, 27, 30, 31, 36, 37}, 82});
  constexpr std::array<std::array<std::size_t, 3>, 3> true_sets{{{0, 5, 8}, {1, 4, 7}, {2, 3, 6}}};
  for (const auto& true_set : true_sets) {
    std::size_t term = formula.add_node(constant, 1);
    for (const std::size_t input_index : true_set)
      term = formula.add_node(conjunction, term, formula.add_node(input, input_index));
    root = formula.add_node(disjunction, root, term);
  }
  return formula;
}

Expression make_family_member(const std::string& name, std::size_t input_count) {
  using enum Expression::Operator;
  if (name == "parity") return make_chain(input_count, exclusive_or, exclusive_or);
  if (name == "majority") return make_unweighted_game(input_count / 2 + 1, input_count);
  if (name == "and") return make_unweighted_game(input_count, input_count);
  if (name == "or") return make_unweighted_game(1, input_count);
  if (name == "ladder" || name == "fibonacci")
    return make_chain(input_count, disjunction, conjunction);
  if (name == "odd-max-bit")
    return make_chain(input_count, disjunction, conjunction, /*negate_even_inputs=*/true);
  if (name == "comparison") return make_comparison(input_count);
  if (name == "gabelman") return make_gabelman_function(input_count);
  throw_input_error(ErrorCode::unknown_name,
                    "unknown family {}; expected parity, majority, and, or, ladder, odd-max-bit, "
                    "comparison or gabelman",
                    quote_text(name));
}

}  // namespace

BooleanFunction family(std::string_view name, std::optional<std::size_t> input_count) {
  const std::string folded_name = fold_case(name);
  if (folded_name == "gabelman" && !input_count) input_count = gabelman_input_count;
  if (!input_count || *input_count == 0 || *input_count > limits::function_inputs) {
    make_family_member(folded_name, folded_name == "gabelman" ? gabelman_input_count : 2);
    throw_input_error(ErrorCode::invalid_value,
                      "{0} requires an input count from 1 to {1}, as in family:{0}:4", folded_name,
                      fmt::group_digits(limits::function_inputs));
  }
  return function_of(make_family_member(folded_name, *input_count), *input_count);
}

}  // namespace percert::inline model_module
