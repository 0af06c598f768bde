// The syntax tree of a conjecture: evaluation, and inference of the traits of its counterexamples.
#pragma once

#include "features/conjecture/properties.hpp"

namespace percert::inline conjecture_module {

/// The order matters: Boolean operators, then comparisons, then arithmetic.
enum class ConjectureOperator : std::uint8_t {
  negation,
  conjunction,
  disjunction,
  exclusive_or,
  less,
  less_equal,
  equal,
  not_equal,
  sum,
  difference,
  product,
  quotient,
  remainder,
  power,
  constant,
  property
};

using TraitSet = unsigned;
constexpr TraitSet to_trait_set(Trait trait) {
  return 1U << static_cast<unsigned>(trait);
}
/// Returns the closure of `traits` under implication.
TraitSet add_implied_traits(TraitSet traits);

struct ConjectureNode {
  ConjectureOperator operation;
  bool is_boolean;
  std::size_t left_index = 0;  ///< The index of an earlier node; a property's argument.
  std::size_t right_index = 0;
  const FunctionProperty* property = nullptr;
  Rational constant = 0;
};

using ConjectureSyntaxTree = std::vector<ConjectureNode>;  ///< The last node is the root.

/// Throws UndecidedProperty if undecided, and InputError for an invalid exponent or argument.
bool evaluate_tree(const ConjectureSyntaxTree& nodes, PropertyEvaluator& evaluator);

/// Returns the traits implied by node `node_index` being `value` or, if numeric, being defined.
TraitSet infer_traits(const ConjectureSyntaxTree& nodes, std::size_t node_index, bool value);

}  // namespace percert::inline conjecture_module
