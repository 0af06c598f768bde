#include "solver/smt/integer_formula.hpp"

#include <algorithm>
#include <functional>

#include "numeric/integers.hpp"
#include "solver/smt/z3_check.hpp"

namespace percert::inline solver_module {

struct IntegerFormula::State : Z3Context {
  z3::solver solver{context, "QF_BV"};
  /// Two's complement bit vectors, and the maximum magnitude of each.
  std::vector<z3::expr> terms;
  std::vector<Integer> max_magnitudes;
  std::vector<z3::expr> formulas;

  static unsigned get_bit_width(const Integer& max_magnitude) {
    return static_cast<unsigned>(get_bit_length(max_magnitude)) + 1;
  }

  Term add_term(z3::expr term, Integer max_magnitude) {
    terms.push_back(std::move(term));
    max_magnitudes.push_back(std::move(max_magnitude));
    return {terms.size() - 1};
  }

  Literal add_formula(z3::expr formula) {
    formulas.push_back(std::move(formula));
    return {formulas.size() - 1};
  }

  Integer get_max_magnitude(Term term) const { return max_magnitudes[term.index]; }
  Integer get_common_magnitude(Term left, Term right) const {
    return std::max(get_max_magnitude(left), get_max_magnitude(right));
  }

  /// Applies `operation` to both terms, sign-extended to hold `bound`, which must bound both.
  z3::expr combine_terms(Term left, Term right, const Integer& bound, const auto& operation) const {
    const auto sign_extend = [&](Term term) {
      const unsigned term_width = get_bit_width(get_max_magnitude(term));
      return z3::sext(terms[term.index], get_bit_width(bound) - term_width);
    };
    return operation(sign_extend(left), sign_extend(right));
  }

  z3::expr to_expression(Literal literal) const {
    return literal.is_negated ? !formulas[literal.index] : formulas[literal.index];
  }

  z3::expr_vector to_expressions(const std::vector<Literal>& literals) {
    z3::expr_vector result(context);
    for (const Literal literal : literals) result.push_back(to_expression(literal));
    return result;
  }
};

IntegerFormula::IntegerFormula() : state_(std::make_unique<State>()) {
  z3::params parameters(state_->context);
  parameters.set("ctrl_c", false);
  state_->solver.set(parameters);
}

IntegerFormula::~IntegerFormula() = default;

IntegerFormula::Term IntegerFormula::make_constant(const Integer& value) {
  const unsigned bit_width = State::get_bit_width(value);
  const Integer unsigned_value = value < 0 ? value + (Integer(1) << bit_width) : value;
  return state_->add_term(state_->context.bv_val(unsigned_value.str().c_str(), bit_width),
                          abs(value));
}

// The minimum two's complement value is excluded, since its magnitude does not fit the width.
IntegerFormula::Term IntegerFormula::make_variable(const Integer& max_magnitude) {
  const std::string name = "n" + std::to_string(state_->terms.size());
  const unsigned bit_width = State::get_bit_width(max_magnitude);
  const Integer sign_bit = Integer(1) << (bit_width - 1);
  const z3::expr term = state_->context.bv_const(name.c_str(), bit_width);
  state_->solver.add(term != state_->context.bv_val(sign_bit.str().c_str(), bit_width));
  return state_->add_term(term, sign_bit - 1);
}

IntegerFormula::Term IntegerFormula::make_enumerated_variable(std::span<const Integer> values) {
  Integer max_magnitude;
  for (const Integer& value : values) max_magnitude = std::max(max_magnitude, abs(value));
  const Term term = make_variable(max_magnitude);
  std::vector<Literal> equalities;
  for (const Integer& value : values) equalities.push_back(make_equal(term, make_constant(value)));
  assert_formula(make_or(equalities));
  state_->max_magnitudes[term.index] = max_magnitude;
  return term;
}

IntegerFormula::Term IntegerFormula::make_negation(Term term) {
  return state_->add_term(-state_->terms[term.index], state_->get_max_magnitude(term));
}

IntegerFormula::Term IntegerFormula::make_sum(Term left, Term right) {
  const Integer bound = state_->get_max_magnitude(left) + state_->get_max_magnitude(right);
  return state_->add_term(state_->combine_terms(left, right, bound, std::plus()), bound);
}

IntegerFormula::Term IntegerFormula::make_product(Term left, Term right) {
  const Integer bound = state_->get_max_magnitude(left) * state_->get_max_magnitude(right);
  if (bound == 0) return make_constant(0);
  return state_->add_term(state_->combine_terms(left, right, bound, std::multiplies()), bound);
}

IntegerFormula::Term IntegerFormula::make_ite(Literal condition, Term then_term, Term else_term) {
  const Integer bound = state_->get_common_magnitude(then_term, else_term);
  const auto select_term = std::bind_front(z3::ite, state_->to_expression(condition));
  return state_->add_term(state_->combine_terms(then_term, else_term, bound, select_term), bound);
}

IntegerFormula::Literal IntegerFormula::make_boolean_variable() {
  const std::string name = "b" + std::to_string(state_->formulas.size());
  return state_->add_formula(state_->context.bool_const(name.c_str()));
}

IntegerFormula::Literal IntegerFormula::make_less(Term left, Term right) {
  const Integer bound = state_->get_common_magnitude(left, right);
  return state_->add_formula(state_->combine_terms(left, right, bound, std::less()));  // Signed.
}

IntegerFormula::Literal IntegerFormula::make_equal(Term left, Term right) {
  const Integer bound = state_->get_common_magnitude(left, right);
  return state_->add_formula(state_->combine_terms(left, right, bound, std::equal_to()));
}

IntegerFormula::Literal IntegerFormula::make_and(const std::vector<Literal>& literals) {
  return state_->add_formula(z3::mk_and(state_->to_expressions(literals)));
}

IntegerFormula::Literal IntegerFormula::make_or(const std::vector<Literal>& literals) {
  return state_->add_formula(z3::mk_or(state_->to_expressions(literals)));
}

void IntegerFormula::assert_formula(Literal literal) {
  state_->solver.add(state_->to_expression(literal));
}

bool IntegerFormula::check_sat(const std::string& progress_message, const Control& control) {
  return run_z3_check(state_->solver, {state_->context}, progress_message, control).value();
}

Integer IntegerFormula::get_value(Term term) const {
  const z3::expr bit_vector = state_->solver.get_model().eval(state_->terms[term.index], true);
  const Integer value(Z3_get_numeral_string(state_->context, bit_vector));
  const unsigned bit_width = State::get_bit_width(state_->get_max_magnitude(term));
  return get_bit_length(value) == bit_width ? value - (Integer(1) << bit_width) : value;
}

bool IntegerFormula::get_value(Literal literal) const {
  return state_->solver.get_model().eval(state_->to_expression(literal), true).is_true();
}

}  // namespace percert::inline solver_module
