// Formulas over bounded integers, decided by Z3.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/core/numbers.hpp"

namespace percert::inline solver_module {

/// Each term is a bit vector that is wide enough for all its values, so nothing overflows.
class IntegerFormula {
 public:
  struct Term {
    std::size_t index;
  };
  struct Literal {
    std::size_t index;
    bool is_negated = false;

    Literal operator!() const { return {index, !is_negated}; }
  };

  IntegerFormula();
  ~IntegerFormula();

  Term make_constant(const Integer& value);
  /// The variable's domain contains at least [-max_magnitude, max_magnitude].
  Term make_variable(const Integer& max_magnitude);
  Term make_enumerated_variable(std::span<const Integer> values);
  Term make_negation(Term term);
  Term make_sum(Term left, Term right);
  Term make_product(Term left, Term right);
  Term make_ite(Literal condition, Term then_term, Term else_term);

  Literal make_boolean_variable();
  Literal make_less(Term left, Term right);
  Literal make_equal(Term left, Term right);
  Literal make_and(const std::vector<Literal>& literals);
  Literal make_or(const std::vector<Literal>& literals);

  void assert_formula(Literal literal);
  /// Reports `progress_message` while Z3 runs. Throws Stopped on timeout or cancellation.
  bool check_sat(const std::string& progress_message, const Control& control);
  /// After check_sat() returns true, the values in the model.
  Integer get_value(Term term) const;
  bool get_value(Literal literal) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace percert::inline solver_module
