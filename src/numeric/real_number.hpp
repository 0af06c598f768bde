// Numbers built from rationals, pi and e by + - * / and square roots.
//
// A number is a rational linear combination of atoms, in which equal atoms cancel. Its sign is
// computed by interval arithmetic of increasing precision. Without pi and e, a root separation
// bound (Burnikel, Funke, Mehlhorn, Schirra and Schmitt 2001) also decides equality to 0.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "percert/core/control.hpp"
#include "percert/core/numbers.hpp"

namespace percert::inline numeric_module {

class Interval;

class RealNumber {
 public:
  RealNumber(Rational value = 0) : rational_(std::move(value)) {}

  /// Throws InputError if `text` is invalid.
  static RealNumber parse_expression(std::string_view text, const Control& control);

  /// Returns null if the number contains an atom.
  const Rational* get_if_rational() const { return terms_.empty() ? &rational_ : nullptr; }
  std::string to_expression() const;  ///< In the syntax of parse_expression().

  void add_scaled(const RealNumber& other, const Rational& factor);

  /// Returns nothing if the precision limit does not determine the sign.
  std::optional<int> compute_sign(const Control& control) const;
  /// Returns a rational with an absolute error below 2^-`precision_bits`.
  Rational approximate_rational(long precision_bits, const Control& control) const;

 private:
  class Parser;
  struct Atom;
  struct Term {
    Rational coefficient;
    std::shared_ptr<const Atom> atom;
  };
  /// Bit-length bounds on the conjugates of two algebraic integers whose quotient is the number.
  struct Height {
    double numerator;
    double denominator;
  };

  static RealNumber from_atom(Atom atom);
  Interval compute_enclosure(long precision_bits) const;
  /// Returns infinite bounds with pi or e. Inserts the square roots that occur into `radicals`.
  Height compute_height(std::set<std::string_view>& radicals) const;

  Rational rational_;
  std::map<std::string, Term> terms_;  ///< Keyed by the expression of the atom.
};

struct RealNumber::Atom {
  enum class Kind : std::uint8_t { pi, e, square_root, product, quotient };

  Kind kind;
  RealNumber first = {};
  RealNumber right_operand = {};
};

}  // namespace percert::inline numeric_module
