// Decides separability directly from its definition with Z3, independently of the library.
#pragma once

#include <z3++.h>

#include "percert/separability.hpp"
#include "test_support/random.hpp"

namespace percert::fuzz {

/// Reuses one Z3 context, because creating one costs more than many queries.
class Z3Oracle {
 public:
  Z3Oracle() {
    solver_.set("arith.solver", 2U);
    solver_.set("model", false);
  }

  bool is_separable(const testing::ReferenceSample& sample, HyperplaneConstraint constraint) {
    solver_.push();
    const z3::expr threshold =
        constraint == HyperplaneConstraint::unconstrained ? get_variable(0) : context_.real_val(0);
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      z3::expr_vector terms(context_);
      terms.push_back(-threshold);
      for (std::size_t j = 0; j < sample.rows[i].size(); ++j) {
        const Rational& value = sample.rows[i][j];
        if (value != 0)
          terms.push_back(context_.real_val(value.str().c_str()) * get_variable(j + 1));
      }
      const z3::expr score = z3::sum(terms);
      solver_.add(sample.labels[i] == 1                               ? score > 0
                  : constraint == HyperplaneConstraint::ties_negative ? score <= 0
                                                                      : score < 0);
    }
    const z3::check_result result = solver_.check();
    solver_.pop();
    if (result == z3::unknown) throw std::runtime_error("Z3 gave no answer");
    return result == z3::sat;
  }

 private:
  z3::expr get_variable(std::size_t index) {
    return context_.constant(context_.int_symbol(static_cast<int>(index)), context_.real_sort());
  }

  z3::context context_;
  z3::solver solver_{context_, z3::solver::simple()};
};

}  // namespace percert::fuzz
