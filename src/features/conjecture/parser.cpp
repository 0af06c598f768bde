// A recursive-descent parser that types each subexpression as Boolean or numeric. The operators, by
// ascending precedence:  <->  ->  |  ^  &  comparisons  + -  * / %  ! -  and exponentiation. ^ is
// exponentiation after a number, and exclusive or after a Boolean.
#include "features/conjecture/syntax_tree.hpp"
#include "support/expression_scanner.hpp"
#include "support/limits.hpp"
#include "support/utf8.hpp"

namespace percert::inline conjecture_module {
namespace {

class ConjectureParser : ExpressionScanner {
 public:
  using ExpressionScanner::ExpressionScanner;

  /// The last node of the result is the root.
  ConjectureSyntaxTree parse_tree() {
    if (text_.size() > limits::conjecture_bytes) {
      locate().throw_error(ErrorCode::limit_exceeded, "the limit is {} bytes",
                           limits::conjecture_bytes);
    }
    const Operand root = parse_equivalence();
    require_end("an operator, such as ->, &, | or <=");
    require_boolean(root);
    return std::move(tree_);
  }

 private:
  using enum ConjectureOperator;

  /// A syntax tree node and the offset of its text.
  struct Operand {
    std::size_t node_index;
    std::size_t offset;
  };
  using Rule = Operand (ConjectureParser::*)();

  static constexpr int comparison_level = 3;
  static constexpr int unary_level = 6;
  /// The precedence level, token and operator of each left-associative operator.
  static constexpr std::tuple<int, std::string_view, ConjectureOperator> operators[]{
      {0, "||", disjunction}, {0, "|", disjunction}, {1, "^", exclusive_or}, {2, "&&", conjunction},
      {2, "&", conjunction},  {4, "+", sum},         {4, "-", difference},   {5, "*", product},
      {5, "/", quotient},     {5, "%", remainder}};

  [[noreturn]] void throw_syntax_error(std::size_t offset, std::string_view cause) const {
    locate(offset).throw_error(ErrorCode::syntax_error, "{}", cause);
  }

  /// Consumes `token`, unless it is only a prefix of -> or <->.
  bool consume_operator(std::string_view token) {
    skip_whitespace();
    const bool is_arrow = get_remainder().starts_with("->") || get_remainder().starts_with("<->");
    return is_arrow == token.ends_with("->") && consume_symbol(token);
  }

  bool is_boolean(Operand operand) const { return tree_[operand.node_index].is_boolean; }

  // As in Boolean expressions, the constants 0 and 1 are accepted as Booleans.
  std::size_t require_boolean(Operand operand) const {
    const ConjectureNode& node = tree_[operand.node_index];
    const bool is_bit_constant =
        node.operation == constant && (node.constant.is_zero() || node.constant == 1);
    if (!node.is_boolean && !is_bit_constant) {
      throw_syntax_error(operand.offset, "expected a Boolean, not a number");
    }
    return operand.node_index;
  }

  std::size_t require_number(Operand operand) const {
    if (is_boolean(operand)) throw_syntax_error(operand.offset, "expected a number, not a Boolean");
    return operand.node_index;
  }

  Operand add_node(ConjectureNode node, std::size_t offset) {
    tree_.push_back(std::move(node));
    return {tree_.size() - 1, offset};
  }

  Operand add_operation(ConjectureOperator operation, Operand left, Operand right) {
    const bool has_boolean_operands = operation <= exclusive_or;
    return add_node({operation, operation <= not_equal,
                     has_boolean_operands ? require_boolean(left) : require_number(left),
                     has_boolean_operands ? require_boolean(right) : require_number(right)},
                    left.offset);
  }

  Operand add_negation(Operand operand) { return add_operation(negation, operand, operand); }

  Operand parse_subexpression(Rule rule) {
    return parse_nested(limits::conjecture_depth, [&] { return (this->*rule)(); });
  }

  /// Parses the left-associative operators of precedence `level` and above.
  Operand parse_level(int level) {
    if (level == comparison_level) return parse_comparison();
    if (level == unary_level) return parse_unary();

    const auto consume_entry = [&](const auto& entry) {
      return std::get<0>(entry) == level && consume_operator(std::get<1>(entry));
    };
    for (Operand left = parse_level(level + 1);;) {
      const auto entry = std::ranges::find_if(operators, consume_entry);
      if (entry == std::end(operators)) return left;
      left = add_operation(std::get<2>(*entry), left, parse_level(level + 1));
    }
  }

  void reject_chained_operator(std::initializer_list<std::string_view> tokens) {
    for (const std::string_view token : tokens) {
      if (!consume_operator(token)) continue;
      throw_syntax_error(offset_ - token.size(),
                         quote_text(token) + " cannot be chained; use & or parentheses");
    }
  }

  Operand parse_equivalence() {
    const Operand left = parse_implication();
    if (!consume_operator("<->")) return left;
    const Operand right = parse_implication();
    reject_chained_operator({"<->"});
    return add_negation(add_operation(exclusive_or, left, right));
  }

  Operand parse_implication() {
    const Operand left = parse_level(0);
    if (!consume_operator("->")) return left;
    const Operand negated_premise = add_negation(left);
    return add_operation(disjunction, negated_premise,
                         parse_subexpression(&ConjectureParser::parse_implication));
  }

  Operand parse_comparison() {
    const Operand left = parse_level(comparison_level + 1);
    const std::initializer_list<std::string_view> tokens{"<=", ">=", "==", "!=", "<", ">", "="};
    for (const std::string_view token : tokens) {
      if (!consume_operator(token)) continue;
      const Operand right = parse_level(comparison_level + 1);
      reject_chained_operator(tokens);
      const ConjectureOperator ordering = token.size() == 2 ? less_equal : less;
      if (token[0] == '<') return add_operation(ordering, left, right);
      if (token[0] == '>') return {add_operation(ordering, right, left).node_index, left.offset};
      if (!is_boolean(left) && !is_boolean(right)) {
        return add_operation(token[0] == '=' ? equal : not_equal, left, right);
      }
      const Operand inequality = add_operation(exclusive_or, left, right);
      return token[0] == '=' ? add_negation(inequality) : inequality;
    }
    return left;
  }

  Operand parse_unary() {
    if (consume_symbol("!") || consume_symbol("~"))
      return add_negation(parse_subexpression(&ConjectureParser::parse_unary));
    if (consume_operator("-")) {
      const Operand zero = add_node({constant, false}, offset_ - 1);
      return add_operation(difference, zero, parse_subexpression(&ConjectureParser::parse_unary));
    }
    const Operand base = parse_primary();
    if (is_boolean(base) || !consume_symbol("^")) return base;
    return add_operation(power, base, parse_subexpression(&ConjectureParser::parse_unary));
  }

  Operand parse_parenthesized() {
    const std::size_t start_offset = offset_ - 1;
    const Operand operand = parse_subexpression(&ConjectureParser::parse_equivalence);
    if (!consume_symbol(")")) throw_expected("an operator or )");
    return {operand.node_index, start_offset};
  }

  Operand parse_primary() {
    if (consume_symbol("(")) return parse_parenthesized();
    const std::size_t start_offset = offset_;
    const std::string_view token = consume_while([](char character) {
      return is_ascii_alphanumeric(character) || character == '_' || character == '.';
    });
    if (token.empty() && text_.substr(0, offset_ + 1).ends_with("=>")) {
      throw_syntax_error(offset_ - 1, "write -> for implies, or >= for at least");
    }
    if (token.empty()) throw_expected("a property, a number, ! or (");
    if (token[0] <= '9')
      return add_node({constant, false, 0, 0, nullptr, parse_literal(token)}, start_offset);
    if (const std::string keyword = fold_case(token); keyword == "true" || keyword == "false") {
      return add_node({constant, true, 0, 0, nullptr, keyword == "true" ? 1 : 0}, start_offset);
    }
    const FunctionProperty* const entry = find_property(token);
    if (entry == nullptr)
      locate(start_offset)
          .throw_error(ErrorCode::unknown_name, "{}", format_unknown_property_error(token));
    const bool has_argument = entry->takes_argument();
    if (has_argument && !consume_symbol("(")) throw_expected("an argument, such as (2)");
    const std::size_t argument_index = has_argument ? require_number(parse_parenthesized()) : 0;
    return add_node({property, entry->is_boolean, argument_index, 0, entry}, start_offset);
  }

  Rational parse_literal(std::string_view token) const {
    try {
      return parse_number(token);
    } catch (const InputError& error) {
      locate(offset_ - token.size()).rethrow_error(error);
    }
  }

  ConjectureSyntaxTree tree_;
};

}  // namespace

Conjecture parse_conjecture(std::string_view text) {
  const auto tree = ConjectureParser(text).parse_tree();
  const auto evaluate_formula = [tree](const Candidate& function) {
    return evaluate_tree(tree, function.get_evaluator());
  };
  Conjecture result{std::string(text), evaluate_formula, {}, Invariance::permutation_and_negation};
  result.concurrent = true;
  result.uses_training = false;
  for (const auto& node : tree) {
    if (node.property == nullptr) continue;
    result.invariance = std::min(result.invariance, node.property->invariance);
    result.uses_training |= node.property->uses_training();
  }
  for (auto trait_bits = infer_traits(tree, tree.size() - 1, false); trait_bits != 0;
       trait_bits &= trait_bits - 1) {
    result.traits.push_back(static_cast<Trait>(std::countr_zero(trait_bits)));
  }
  return result;
}

}  // namespace percert::inline conjecture_module
