#include "solver/smt/formula.hpp"

#include <unordered_map>

#include "numeric/integers.hpp"
#include "solver/smt/z3_check.hpp"

namespace percert::inline solver_module {
namespace {

struct BoundedSum {
  z3::expr value;  ///< A bit vector.
  Integer max_value;
};

z3::expr make_bit_vector(z3::context& context, const Integer& value, const Integer& max_value) {
  return context.bv_val(value.str().c_str(), static_cast<unsigned>(get_bit_length(max_value)));
}

/// Returns the sum as a balanced tree of adders, each of the minimum width that cannot overflow.
BoundedSum build_adder_tree(std::span<const BoundedSum> terms) {
  if (terms.size() == 1) return terms[0];
  const BoundedSum left_sum = build_adder_tree(terms.first(terms.size() / 2));
  const BoundedSum right_sum = build_adder_tree(terms.subspan(terms.size() / 2));
  const Integer max_value = left_sum.max_value + right_sum.max_value;
  const auto zero_extend = [&](const BoundedSum& addend) {
    const auto padding_bits = get_bit_length(max_value) - get_bit_length(addend.max_value);
    return z3::zext(addend.value, static_cast<unsigned>(padding_bits));
  };
  return {zero_extend(left_sum) + zero_extend(right_sum), max_value};
}

}  // namespace

struct LinearFormula::State : Z3Context {
  z3::solver solver{context, z3::solver::simple()};
  z3::expr_vector variables{context};
  z3::expr_vector assumptions{context};  ///< One literal per constraint, for the unsat core.
  std::unordered_map<unsigned, std::size_t> constraint_by_assumption;

  z3::expr make_numeral(const Integer& value) { return context.real_val(value.str().c_str()); }
};

LinearFormula::LinearFormula(std::size_t variable_count) : state_(std::make_unique<State>()) {
  z3::params parameters(state_->context);
  parameters.set("ctrl_c", false);     // The application handles signals.
  parameters.set("arith.solver", 2U);  // Its older simplex is several times faster on dense rows.
  parameters.set("arith.propagation_mode", 0U);
  state_->solver.set(parameters);
  for (std::size_t i = 0; i < variable_count; ++i) {
    state_->variables.push_back(state_->context.real_const(("x" + std::to_string(i)).c_str()));
  }
}

LinearFormula::~LinearFormula() = default;

void LinearFormula::add_constraint(std::span<const Integer> coefficients, const Integer& bound) {
  State& state = *state_;
  z3::expr_vector terms(state.context);
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    if (coefficients[i] == 0) continue;
    terms.push_back(state.make_numeral(coefficients[i]) * state.variables[static_cast<int>(i)]);
  }
  if (terms.empty()) terms.push_back(state.make_numeral(0));
  const std::size_t index = state.assumptions.size();
  const z3::expr assumption = state.context.bool_const(("c" + std::to_string(index)).c_str());
  state.solver.add(z3::implies(assumption, z3::sum(terms) >= state.make_numeral(bound)));
  state.assumptions.push_back(assumption);
  state.constraint_by_assumption[assumption.id()] = index;
}

bool LinearFormula::check_sat(const Control& control) {
  const std::string progress_message =
      "Z3, " + std::to_string(state_->assumptions.size()) + " rows";
  return run_z3_check(state_->solver, state_->assumptions, progress_message, control).value();
}

std::vector<Rational> LinearFormula::get_model() const {
  const z3::model model = state_->solver.get_model();
  std::vector<Rational> values;
  for (const z3::expr& variable : state_->variables) {
    values.emplace_back(Z3_get_numeral_string(state_->context, model.eval(variable, true)));
  }
  return values;
}

std::vector<std::size_t> LinearFormula::get_unsat_core() const {
  std::vector<std::size_t> core_indices;
  for (const z3::expr& assumption : state_->solver.unsat_core()) {
    core_indices.push_back(state_->constraint_by_assumption.at(assumption.id()));
  }
  return core_indices;
}

struct BitFormula::State : Z3Context {
  z3::solver solver{context, "QF_BV"};
  std::vector<z3::expr> bits;
  std::size_t variable_count = 0;
};

BitFormula::BitFormula(std::size_t variable_count) : state_(std::make_unique<State>()) {
  state_->variable_count = variable_count;
  for (std::size_t i = 0; i < variable_count; ++i) {
    state_->bits.push_back(state_->context.bool_const(std::to_string(i).c_str()));
  }
}

BitFormula::~BitFormula() = default;

// Negating the bits with negative coefficients makes all coefficients positive.
void BitFormula::define_threshold_bit(std::span<const std::pair<std::size_t, Integer>> terms,
                                      Integer bound) {
  z3::context& context = state_->context;
  z3::expr_vector literals(context);
  std::vector<BoundedSum> addends;
  Integer magnitude_sum;
  Integer min_magnitude;
  for (const auto& [bit_index, coefficient] : terms) {
    if (coefficient == 0) continue;
    if (coefficient < 0) bound -= coefficient;
    const Integer magnitude = abs(coefficient);
    min_magnitude = magnitude_sum == 0 ? magnitude : std::min(min_magnitude, magnitude);
    magnitude_sum += magnitude;
    literals.push_back(coefficient > 0 ? state_->bits.at(bit_index) : !state_->bits.at(bit_index));
    addends.push_back({z3::ite(literals.back(), make_bit_vector(context, magnitude, magnitude),
                               make_bit_vector(context, 0, magnitude)),
                       magnitude});
  }
  if (bound < 0 || bound >= magnitude_sum) {
    state_->bits.push_back(context.bool_val(bound < 0));
  } else if (bound < min_magnitude) {
    state_->bits.push_back(z3::mk_or(literals));
  } else if (bound >= magnitude_sum - min_magnitude) {
    state_->bits.push_back(z3::mk_and(literals));
  } else {
    state_->bits.push_back(
        z3::ugt(build_adder_tree(addends).value, make_bit_vector(context, bound, magnitude_sum)));
  }
}

std::optional<bool> BitFormula::check_bit_sat(std::size_t bit_index,
                                              std::optional<unsigned> resource_limit,
                                              const Control& control) {
  z3::solver& solver = state_->solver;
  z3::params parameters(state_->context);
  parameters.set("ctrl_c", false);
  parameters.set("rlimit", resource_limit.value_or(0));
  solver.reset();
  solver.set(parameters);
  solver.add(state_->bits.at(bit_index));
  return run_z3_check(solver, {state_->context}, "Z3", control, resource_limit.has_value());
}

std::vector<std::size_t> BitFormula::get_true_variables() const {
  const z3::model model = state_->solver.get_model();
  std::vector<std::size_t> true_indices;
  for (std::size_t i = 0; i < state_->variable_count; ++i) {
    if (model.eval(state_->bits[i], true).is_true()) true_indices.push_back(i);
  }
  return true_indices;
}

}  // namespace percert::inline solver_module
