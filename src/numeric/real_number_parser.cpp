// Recursive descent over sums, products and factors. The length limit bounds the recursion depth.
#include <utility>

#include "numeric/real_number.hpp"
#include "support/expression_scanner.hpp"
#include "support/limits.hpp"
#include "support/utf8.hpp"

namespace percert::inline numeric_module {

class RealNumber::Parser : ExpressionScanner {
 public:
  Parser(std::string_view text, const Control& control)
      : ExpressionScanner(text), control_(control) {}

  RealNumber parse_expression() {
    if (text_.size() > limits::real_characters) {
      locate().throw_error(ErrorCode::limit_exceeded, "an expression has at most {} characters",
                           limits::real_characters);
    }
    RealNumber value = parse_sum();
    require_end("one of + - * /");
    return value;
  }

 private:
  using Kind = Atom::Kind;

  static RealNumber scale_number(const RealNumber& value, const Rational& factor) {
    RealNumber result;
    result.add_scaled(value, factor);
    return result;
  }

  int require_sign(const RealNumber& value) const {
    if (const std::optional<int> sign = value.compute_sign(control_)) return *sign;
    locate().throw_error(ErrorCode::limit_exceeded,
                         "the sign of {} is undetermined at the precision limit",
                         quote_text(value.to_expression()));
  }

  RealNumber parse_sum() {
    RealNumber value = parse_product();
    for (;;) {
      const int sign = consume_symbol("+") ? 1 : consume_symbol("-") ? -1 : 0;
      if (sign == 0) return value;
      value.add_scaled(parse_product(), sign);
    }
  }

  RealNumber parse_product() {
    RealNumber value = parse_factor();
    for (;;) {
      const bool is_division = consume_symbol("/");
      if (!is_division && !consume_symbol("*")) return value;
      const RealNumber operand = parse_factor();
      if (is_division && require_sign(operand) == 0)
        locate().throw_error(ErrorCode::invalid_value, "division by zero");
      if (const Rational* const rational_value = operand.get_if_rational()) {
        value = scale_number(value, is_division ? 1 / *rational_value : *rational_value);
      } else if (const Rational* const rational_left = value.get_if_rational()) {
        const auto factor =
            is_division ? from_atom({Kind::quotient, Rational(1), operand}) : operand;
        value = scale_number(factor, *rational_left);
      } else {
        value = from_atom({is_division ? Kind::quotient : Kind::product, value, operand});
      }
    }
  }

  RealNumber parse_factor() {
    if (consume_symbol("-")) return scale_number(parse_factor(), -1);
    if (consume_symbol("+")) return parse_factor();
    if (consume_symbol("pi")) return from_atom({Kind::pi});
    if (consume_symbol("e")) return from_atom({Kind::e});
    const bool is_root = consume_symbol("sqrt");
    if (!consume_symbol("(")) {
      if (is_root) throw_expected("( after sqrt");
      return parse_literal();
    }
    const RealNumber argument = parse_sum();
    if (!consume_symbol(")")) throw_expected("a closing parenthesis");
    return is_root ? make_square_root(argument) : argument;
  }

  RealNumber parse_literal() {
    const bool is_hex = get_remainder().starts_with("0x") || get_remainder().starts_with("0X");
    char last_character = ' ';
    const std::string_view token = consume_while([&](char character) {
      const bool is_in_exponent =
          (std::exchange(last_character, character) | ' ') == (is_hex ? 'p' : 'e');
      return is_ascii_alphanumeric(character) || character == '.' ||
             (is_in_exponent && (character == '+' || character == '-'));
    });
    if (token.empty()) throw_expected("a number, pi, e or sqrt()");
    return call_with_location([&] { return token == text_ ? ErrorLocation() : locate(); },
                              [&] { return parse_number(token); });
  }

  /// Extracts small square factors from a rational radicand, so that sqrt(8) and 2*sqrt(2) cancel.
  RealNumber make_square_root(const RealNumber& value) const {
    const int sign = require_sign(value);
    if (sign < 0)
      locate().throw_error(ErrorCode::invalid_value, "square root of a negative number");
    if (sign == 0) return {};
    const Rational* const rational_value = value.get_if_rational();
    if (rational_value == nullptr) return from_atom({Kind::square_root, value});
    Integer radicand = numerator(*rational_value) * denominator(*rational_value);
    Rational coefficient(Integer(1), denominator(*rational_value));
    constexpr unsigned max_trial_factor = 1000;
    for (unsigned factor = 2; factor <= max_trial_factor; ++factor) {
      for (; radicand % (factor * factor) == 0; coefficient *= factor) {
        control_.throw_if_stopped();
        radicand /= factor * factor;
      }
    }
    const Integer integer_root = sqrt(radicand);
    if (integer_root * integer_root == radicand) return coefficient * integer_root;
    return scale_number(from_atom({Kind::square_root, Rational(radicand)}), coefficient);
  }

  const Control& control_;
};

RealNumber RealNumber::parse_expression(std::string_view text, const Control& control) {
  return Parser(text, control).parse_expression();
}

}  // namespace percert::inline numeric_module
