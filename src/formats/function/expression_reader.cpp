// Boolean formulas over names or weighted voting games. By descending precedence: ! & ^ |.
#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "formats/function/function_readers.hpp"
#include "numeric/digits.hpp"
#include "numeric/integers.hpp"
#include "support/limits.hpp"
#include "support/parse_unsigned.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

/// A recursive-descent parser. Only parentheses and negations recurse, to a limited depth.
class BooleanFormulaParser : protected ExpressionScanner {
 public:
  explicit BooleanFormulaParser(const ExpressionScanner& scanner) : ExpressionScanner(scanner) {}
  virtual ~BooleanFormulaParser() = default;

  Expression parse_formula() {
    parse_binary_operation(0);
    require_end("&, | or ^");
    return std::move(expression_);
  }

 protected:
  using Op = Expression::Operator;

  virtual std::size_t parse_operand() = 0;

  Expression expression_;

 private:
  std::size_t parse_binary_operation(std::size_t precedence) {
    constexpr std::array<std::pair<std::string_view, Op>, 3> operators{
        {{"|", Op::disjunction}, {"^", Op::exclusive_or}, {"&", Op::conjunction}}};
    if (precedence == operators.size()) return parse_unary_operation();
    const auto [symbol, op] = operators[precedence];
    std::size_t node = parse_binary_operation(precedence + 1);
    while (consume_symbol(symbol)) {
      if (op != Op::exclusive_or && get_remainder().starts_with(symbol)) ++offset_;
      node = expression_.add_node(op, node, parse_binary_operation(precedence + 1));
    }
    return node;
  }

  std::size_t parse_unary_operation() {
    if (consume_symbol("!") || consume_symbol("~")) {
      return expression_.add_node(Op::negation, parse_nested(limits::expression_depth, [this] {
                                    return parse_unary_operation();
                                  }));
    }
    if (!consume_symbol("(")) return parse_operand();
    const auto node =
        parse_nested(limits::expression_depth, [this] { return parse_binary_operation(0); });
    if (!consume_symbol(")")) throw_expected("&, |, ^ or )");
    return node;
  }
};

/// Returns a key under which digit sequences sort by value: x2 before x10. Each element has the
/// non-digit prefix, the length of the number without leading zeros, and that number.
auto make_natural_sort_key(std::string_view name) {
  std::vector<std::tuple<std::string_view, std::size_t, std::string_view>> sort_key;
  for (auto position = name.begin(); position != name.end();) {
    const auto digits_begin = std::find_if(position, name.end(), is_digit);
    const auto digits_end = std::find_if_not(digits_begin, name.end(), is_digit);
    std::string_view digits(digits_begin, digits_end);
    while (digits.size() > 1 && digits[0] == '0') digits.remove_prefix(1);
    sort_key.emplace_back(std::string_view(position, digits_begin), digits.size(), digits);
    position = digits_end;
  }
  return sort_key;
}

/// Returns the length of the identifier that starts `text`. Beyond ASCII, the two-byte characters
/// from U+00C0 and those from U+3040 count as letters, which excludes the logical operator symbols.
std::size_t get_identifier_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    const auto byte = static_cast<unsigned char>(text[length]);
    const bool is_ascii =
        byte == '_' || is_digit(text[length]) || ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z');
    const std::string_view remainder = text.substr(length);
    if (is_ascii) {
      length += 1;
    } else if (byte >= 0xC3 && byte < 0xE0 && !remainder.starts_with("\xc3\x97")) {
      length += 2;
    } else if (byte < 0xEE && remainder >= "\xe3\x81") {
      length += 3;
    } else {
      break;
    }
  }
  return length;
}

class BooleanExpressionParser final : public BooleanFormulaParser {
 public:
  using BooleanFormulaParser::BooleanFormulaParser;

  BooleanFunction parse_function() {
    if (!is_utf8(text_)) locate().throw_syntax_error("invalid UTF-8");
    Expression expression = parse_formula();
    std::map<std::pair<decltype(make_natural_sort_key("")), std::string_view>, std::size_t>
        sorted_indices;
    for (const auto& [name, index] : input_indices_)
      sorted_indices[{make_natural_sort_key(name), name}] = index;
    std::vector<std::string> names;
    std::vector<std::size_t> ranks(sorted_indices.size());
    for (const auto& [sort_key, index] : sorted_indices) {
      ranks[index] = names.size();
      names.emplace_back(sort_key.second);
    }
    for (Expression::Node& node : expression.nodes) {
      if (node.operation == Op::input) node.first_operand = ranks[node.first_operand];
    }
    BooleanFunction function = function_of(std::move(expression), names.size());
    function.input_names = std::move(names);
    function.has_input_names = true;
    return function;
  }

 private:
  std::size_t parse_operand() override {
    const std::string_view name = get_remainder().substr(0, get_identifier_length(get_remainder()));
    if (name.empty()) throw_expected("a name, 0, 1, ! or (");
    const std::string folded_name = fold_case(name);
    const bool is_true = name == "1" || folded_name == "true";
    const bool is_constant = is_true || name == "0" || folded_name == "false";
    if (!is_constant && is_digit(name[0])) {
      locate(offset_).throw_syntax_error("{} is not 0, 1 or a name; a name starts with a letter",
                                         quote_text(name));
    }
    const std::size_t index =
        is_constant ? 0 : input_indices_.emplace(name, input_indices_.size()).first->second;
    if (index >= limits::function_inputs) locate(offset_).throw_limit_error(index, "inputs");
    offset_ += name.size();
    return is_constant ? expression_.add_node(Op::constant, is_true ? 1 : 0)
                       : expression_.add_node(Op::input, index);
  }

  std::map<std::string_view, std::size_t> input_indices_;  ///< In order of appearance.
};

class VotingGameParser final : public BooleanFormulaParser {
 public:
  using BooleanFormulaParser::BooleanFormulaParser;

  BooleanFunction parse_function() {
    Expression expression = parse_formula();
    const std::size_t voter_count = expression.games[0].weights.size();
    BooleanFunction function = function_of(std::move(expression), voter_count);
    if (names_.empty()) return function;
    function.input_names.assign(names_.begin(), names_.end());
    function.has_input_names = true;
    return function;
  }

 private:
  std::size_t parse_operand() override {
    const std::size_t start_offset = offset_;
    if (!consume_symbol("[")) throw_expected("a game such as [3;2,1,1]");
    has_spaced_commas_ = get_remainder().substr(0, get_remainder().find(']')).contains(", ");
    WeightedVotingGame game{{}, parse_rational("the quota")};
    const bool is_percentage = consume_symbol("%");
    if (!consume_symbol(";") && !consume_symbol(":")) throw_expected("; after the quota");
    parse_voters(game);
    while (consume_symbol(",")) parse_voters(game);
    if (!consume_symbol("]")) throw_expected("a comma or ]");
    if (is_percentage) game.quota *= sum_weights(game.weights) / 100;
    const auto& games = expression_.games;
    if (!games.empty() && game.weights.size() != games[0].weights.size()) {
      locate(start_offset)
          .throw_error(
              ErrorCode::input_mismatch,
              "the voter count is {}, but {} in the first game; give an absent voter the weight 0",
              game.weights.size(), games[0].weights.size());
    }
    return expression_.add_game(std::move(game));
  }

  /// The common denominator of many fractions can be far longer than their text.
  Rational sum_weights(const std::vector<Rational>& weights) const {
    Rational weight_sum;
    for (const Rational& weight : weights) {
      weight_sum += weight;
      if (get_bit_length(denominator(weight_sum)) > limits::scale_bits)
        locate(offset_ - 1).throw_limit_error(limits::scale_bits, "denominator bits");
    }
    return weight_sum;
  }

  /// Consumes an optional "NAME=". The first game names all voters or none; later ones may repeat.
  bool consume_voter_name(std::size_t voter_index) {
    skip_whitespace();
    const std::size_t length = get_remainder().find_first_of("=,;[]");
    const bool is_named = length != std::string_view::npos && get_remainder()[length] == '=';
    const bool is_first_game = expression_.games.empty();
    if (is_first_game && voter_index > 0 && is_named == names_.empty())
      locate(offset_).throw_syntax_error("name all voters, as in [3;a=2,b=1,c=1], or none");
    if (!is_named) return false;
    const std::string_view name = trim_spaces(get_remainder().substr(0, length));
    if (name.empty() || !is_utf8(name)) locate(offset_).throw_syntax_error("invalid voter name");
    if (is_first_game) {
      if (!distinct_names_.insert(name).second)
        locate(offset_).throw_error(ErrorCode::invalid_value, "duplicate voter {}",
                                    quote_text(name));
      names_.push_back(name);
    } else if (voter_index >= names_.size() || names_[voter_index] != name) {
      locate(offset_).throw_error(ErrorCode::input_mismatch, "{} is not voter {} of the first game",
                                  quote_text(name), voter_index + 1);
    }
    offset_ += length + 1;
    return true;
  }

  /// Three digits directly after a digit and a comma may continue the previous weight. That reading
  /// is the likelier one if they begin with 0, or if other weights are delimited by ", ".
  void reject_thousands_separator() const {
    const std::string_view digits =
        get_remainder().substr(0, get_remainder().find_first_not_of("0123456789"));
    if (digits.size() != 3 || text_[offset_ - 1] != ',' || !is_digit(text_[offset_ - 2])) return;
    if (digits[0] != '0' && !has_spaced_commas_) return;
    locate(offset_).throw_error(ErrorCode::ambiguous_input, "{} may follow a thousands separator",
                                quote_text(digits));
  }

  void parse_voters(WeightedVotingGame& game) {
    const bool is_named = consume_voter_name(game.weights.size());
    if (!is_named) reject_thousands_separator();
    const Rational weight = parse_rational("a weight");
    std::size_t voter_count = 1;
    if (consume_symbol("*")) locate(offset_ - 1).throw_syntax_error("write 7^5 for five weights 7");
    if (!is_named && consume_symbol("^")) {
      const std::string_view digits = consume_while(is_digit);
      voter_count = parse_count(digits).value_or(0);
      if (voter_count == 0) {
        offset_ -= digits.size();
        throw_expected("a positive voter count");
      }
    }
    if (voter_count > limits::function_inputs - game.weights.size())
      locate(offset_ - 1).throw_limit_error(limits::function_inputs, "voters");
    const auto bit_count = get_bit_length(numerator(weight)) + get_bit_length(denominator(weight));
    weight_bytes_ += voter_count * (64 + bit_count / 8);
    if (weight_bytes_ > limits::game_bytes)
      locate(offset_ - 1).throw_limit_error(limits::game_bytes >> 20, "MiB");
    game.weights.insert(game.weights.end(), voter_count, weight);
  }

  Rational parse_rational(std::string_view description) {
    const std::string_view terminators = ",;:^*%[] \t\r\n";
    const auto text = consume_while([&](char byte) { return !terminators.contains(byte); });
    if (text.empty()) throw_expected(description);
    return call_with_location([&] { return locate(offset_ - text.size()); },
                              [&] { return parse_number(text); });
  }

  bool has_spaced_commas_ = false;  ///< Whether the current game has a comma followed by a space.
  std::size_t weight_bytes_ = 0;
  std::vector<std::string_view> names_;
  std::set<std::string_view> distinct_names_;
};

}  // namespace

BooleanFunction read_voting_games(const ExpressionScanner& scanner) {
  return VotingGameParser(scanner).parse_function();
}

BooleanFunction read_boolean_expression(const ExpressionScanner& scanner) {
  return BooleanExpressionParser(scanner).parse_function();
}

}  // namespace percert::inline formats_module
