#include "features/conjecture/syntax_tree.hpp"

#include "numeric/integers.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline conjecture_module {
namespace {

std::size_t count_rational_bits(const Rational& value) {
  return mpz_sizeinbase(mpq_numref(value.backend().data()), 2) +
         mpz_sizeinbase(mpq_denref(value.backend().data()), 2);
}

void require_within_bit_limit(bool is_within_limit) {
  if (is_within_limit) return;
  throw_input_error(ErrorCode::limit_exceeded, "a value exceeds the limit of {} bits",
                    limits::conjecture_bits);
}

std::optional<Rational> evaluate_power(const Rational& base, const Rational& exponent) {
  if (denominator(exponent) != 1) {
    throw_input_error(ErrorCode::invalid_value,
                      "the exponent {} is not an integer; raise both sides to a power instead",
                      quote_text(to_string(exponent)));
  }
  if (base == 0)
    return exponent < 0 ? std::nullopt : std::optional<Rational>(exponent == 0 ? 1 : 0);
  const Integer magnitude = abs(numerator(exponent));
  if (abs(base) == 1) return magnitude % 2 == 0 ? 1 : base;
  require_within_bit_limit(magnitude * (count_rational_bits(base) - 2) <= limits::conjecture_bits);
  const auto degree = magnitude.convert_to<unsigned>();
  const Rational result(pow(numerator(base), degree), pow(denominator(base), degree));
  return exponent < 0 ? 1 / result : result;
}

std::optional<Rational> apply_arithmetic(ConjectureOperator operation, const Rational& a,
                                         const Rational& b) {
  using enum ConjectureOperator;
  if (operation == sum) return a + b;
  if (operation == difference) return a - b;
  if (operation == product) return a * b;
  if (operation == power) return evaluate_power(a, b);
  if (b == 0) return std::nullopt;
  return operation == quotient ? a / b : a - b * compute_floor(a / b);
}

struct TreeEvaluator {
  using enum ConjectureOperator;

  const ConjectureSyntaxTree& nodes;
  PropertyEvaluator& evaluator;

  PropertyResult evaluate_property(const ConjectureNode& node) const {
    if (!node.property->takes_argument()) return evaluator.evaluate_property(*node.property);
    const std::optional<Rational> argument = evaluate_number(node.left_index);
    if (!argument || *argument < 1 || denominator(*argument) != 1 || *argument > UINT32_MAX) {
      throw_input_error(
          ErrorCode::invalid_value, "{} requires an integer from 1 to 2^32 - 1, but got {}",
          node.property->name, argument ? quote_text(to_string(*argument)) : "an undefined value");
    }
    return evaluator.evaluate_property(*node.property, argument->convert_to<std::uint64_t>());
  }

  // Kleene's three-valued logic: one operand can determine the value while the other is undecided.
  bool has_operand_with_value(bool value, const ConjectureNode& node) const {
    try {
      if (evaluate_boolean(node.left_index) == value) return true;
    } catch (const UndecidedProperty&) {
      if (evaluate_boolean(node.right_index) == value) return true;
      throw;
    }
    return evaluate_boolean(node.right_index) == value;
  }

  bool evaluate_boolean(std::size_t node_index) const {
    const ConjectureNode& node = nodes[node_index];
    if (node.operation == constant) return node.constant != 0;
    if (node.operation == property) return evaluate_property(node) == 1;
    if (node.operation == negation) return !evaluate_boolean(node.left_index);
    if (node.operation == conjunction) return !has_operand_with_value(false, node);
    if (node.operation == disjunction) return has_operand_with_value(true, node);
    if (node.operation == exclusive_or) {
      const bool left_value = evaluate_boolean(node.left_index);
      return left_value != evaluate_boolean(node.right_index);
    }
    const std::optional<Rational> a = evaluate_number(node.left_index);
    const std::optional<Rational> b = a ? evaluate_number(node.right_index) : std::nullopt;
    if (!a || !b) return false;
    if (node.operation == less) return *a < *b;
    if (node.operation == less_equal) return *a <= *b;
    return (*a == *b) == (node.operation == equal);
  }

  std::optional<Rational> evaluate_number(std::size_t node_index) const {
    const ConjectureNode& node = nodes[node_index];
    if (node.operation == constant) return node.constant;
    if (node.operation == property) {
      const PropertyResult value = evaluate_property(node);
      return value ? std::optional<Rational>(*value) : std::nullopt;
    }
    const std::optional<Rational> a = evaluate_number(node.left_index);
    const std::optional<Rational> b = a ? evaluate_number(node.right_index) : std::nullopt;
    if (!a || !b) return std::nullopt;
    std::optional<Rational> result = apply_arithmetic(node.operation, *a, *b);
    require_within_bit_limit(!result || count_rational_bits(*result) <= limits::conjecture_bits);
    return result;
  }
};

}  // namespace

bool evaluate_tree(const ConjectureSyntaxTree& nodes, PropertyEvaluator& evaluator) {
  return TreeEvaluator{nodes, evaluator}.evaluate_boolean(nodes.size() - 1);
}

TraitSet add_implied_traits(TraitSet traits) {
  using enum Trait;
  for (const auto& [trait, consequence] : {std::pair{threshold, two_asummable},
                                           {two_asummable, unate},
                                           {regular, monotone},
                                           {monotone, unate}}) {
    if ((traits & to_trait_set(trait)) != 0) traits |= to_trait_set(consequence);
  }
  return traits;
}

TraitSet infer_traits(const ConjectureSyntaxTree& nodes, std::size_t node_index, bool value) {
  using enum ConjectureOperator;
  const ConjectureNode& node = nodes[node_index];
  if (node.operation == constant || node.operation == exclusive_or) return 0;
  if (node.operation == negation) return infer_traits(nodes, node.left_index, !value);
  if (node.operation == property) {
    const FunctionProperty& entry = *node.property;
    if (entry.takes_argument() && nodes[node.left_index].constant < entry.min_implying_argument)
      return 0;
    return value && entry.implied_trait ? to_trait_set(*entry.implied_trait) : 0;
  }
  const bool is_connective = node.operation == conjunction || node.operation == disjunction;
  if (!is_connective && !value) return 0;
  const TraitSet left_traits = infer_traits(nodes, node.left_index, value);
  const TraitSet right_traits = infer_traits(nodes, node.right_index, value);
  if (!is_connective || value == (node.operation == conjunction)) return left_traits | right_traits;
  return add_implied_traits(left_traits) & add_implied_traits(right_traits);
}

}  // namespace percert::inline conjecture_module
