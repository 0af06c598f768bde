#include "numeric/real_number.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/integers.hpp"
#include "numeric/interval.hpp"
#include "support/limits.hpp"

namespace percert::inline numeric_module {

RealNumber RealNumber::from_atom(Atom atom) {
  using enum Atom::Kind;
  std::string left_text = "(" + atom.first.to_expression() + ")";
  std::string right_text = "(" + atom.right_operand.to_expression() + ")";
  if (atom.kind == product && right_text < left_text) left_text.swap(right_text);
  const std::string text = atom.kind == pi  ? "pi"
                           : atom.kind == e ? "e"
                           : atom.kind == square_root
                               ? "sqrt" + left_text
                               : left_text + (atom.kind == product ? "*" : "/") + right_text;
  RealNumber number;
  number.terms_[text] = {1, std::make_shared<const Atom>(std::move(atom))};
  return number;
}

std::string RealNumber::to_expression() const {
  std::string text = rational_ == 0 && !terms_.empty() ? "" : to_string(rational_);
  for (const auto& [atom_text, term] : terms_) {
    text += term.coefficient < 0 ? "-" : text.empty() ? "" : "+";
    if (abs(term.coefficient) != 1) text += to_string(abs(term.coefficient)) + "*";
    text += atom_text;
  }
  return text;
}

void RealNumber::add_scaled(const RealNumber& other, const Rational& factor) {
  if (factor == 0) return;
  rational_ += other.rational_ * factor;
  for (const auto& [atom_text, term] : other.terms_) {
    const auto entry = terms_.try_emplace(atom_text, Term{0, term.atom}).first;
    entry->second.coefficient += term.coefficient * factor;
    if (entry->second.coefficient == 0) terms_.erase(entry);
  }
}

Interval RealNumber::compute_enclosure(long precision_bits) const {
  const auto enclose_atom = [precision_bits](const Atom& atom) {
    if (atom.kind == Atom::Kind::pi) return Interval::make_pi(precision_bits);
    if (atom.kind == Atom::Kind::e) return exp(Interval(1, precision_bits));
    const Interval left_interval = atom.first.compute_enclosure(precision_bits);
    if (atom.kind == Atom::Kind::square_root) return sqrt(left_interval);
    const Interval right_interval = atom.right_operand.compute_enclosure(precision_bits);
    return atom.kind == Atom::Kind::product ? left_interval * right_interval
                                            : left_interval / right_interval;
  };
  Interval sum(rational_, precision_bits);
  for (const auto& [text, term] : terms_)
    sum += Interval(term.coefficient, precision_bits) * enclose_atom(*term.atom);
  return sum;
}

// Heights are integer bit counts, rounded up, which doubles represent exactly.
RealNumber::Height RealNumber::compute_height(std::set<std::string_view>& radicals) const {
  const auto get_rational_height = [](const Rational& value) {
    return Height{static_cast<double>(get_bit_length(numerator(value))),
                  static_cast<double>(get_bit_length(denominator(value) - 1))};
  };
  const auto multiply_heights = [](Height a, Height b) {
    return Height{a.numerator + b.numerator, a.denominator + b.denominator};
  };
  Height sum = get_rational_height(rational_);
  for (const auto& [text, term] : terms_) {
    const Atom& atom = *term.atom;
    if (atom.kind == Atom::Kind::pi || atom.kind == Atom::Kind::e) return {HUGE_VAL, HUGE_VAL};
    Height term_height = atom.first.compute_height(radicals);
    if (atom.kind == Atom::Kind::square_root) {
      radicals.insert(text);
      term_height.numerator = std::ceil((term_height.numerator + term_height.denominator) / 2);
    } else {
      Height right_height = atom.right_operand.compute_height(radicals);
      if (atom.kind == Atom::Kind::quotient)
        std::swap(right_height.numerator, right_height.denominator);
      term_height = multiply_heights(term_height, right_height);
    }
    term_height = multiply_heights(term_height, get_rational_height(term.coefficient));
    sum.numerator = 1 + std::max(sum.numerator + term_height.denominator,
                                 term_height.numerator + sum.denominator);
    sum.denominator += term_height.denominator;
  }
  return sum;
}

std::optional<int> RealNumber::compute_sign(const Control& control) const {
  if (terms_.empty()) return rational_.sign();
  std::set<std::string_view> radicals;
  const Height height = compute_height(radicals);
  const double separation_bits =
      std::ldexp(height.numerator, static_cast<int>(radicals.size())) + height.denominator;
  for (long precision_bits = 256; precision_bits <= limits::real_bits; precision_bits *= 2) {
    control.throw_if_stopped();
    const Interval value = compute_enclosure(precision_bits);
    if (!value.is_bounded()) continue;
    if (const std::optional<int> sign = value.sign()) return sign;
    if (separation_bits >= static_cast<double>(limits::real_bits)) continue;
    const Rational separation_bound(Integer(1), Integer(1) << static_cast<long>(separation_bits));
    if (value.get_upper_bound() - value.get_lower_bound() < separation_bound) return 0;
  }
  return std::nullopt;
}

Rational RealNumber::approximate_rational(long precision_bits, const Control& control) const {
  if (terms_.empty()) return rational_;
  const Integer scale = Integer(1) << (precision_bits + 1);
  for (long working_bits = precision_bits + 64;; working_bits *= 2) {
    control.throw_if_stopped();
    const Interval value = compute_enclosure(working_bits);
    if (value.is_bounded() && (value.get_upper_bound() - value.get_lower_bound()) * scale < 1)
      return {compute_floor(value.get_upper_bound() * scale), scale};
  }
}

}  // namespace percert::inline numeric_module
