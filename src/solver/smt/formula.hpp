// Linear inequalities over the reals or over bits, decided by Z3.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/core/numbers.hpp"

namespace percert::inline solver_module {

class LinearFormula {
 public:
  explicit LinearFormula(std::size_t variable_count);
  ~LinearFormula();

  /// Asserts coefficients . x >= bound. Constraints are numbered from 0.
  void add_constraint(std::span<const Integer> coefficients, const Integer& bound);

  /// Returns whether the constraints are satisfiable. Throws Stopped on timeout or cancellation.
  bool check_sat(const Control& control);

  std::vector<Rational> get_model() const;  ///< A satisfying x, after check_sat() returns true.
  /// After check_sat() returns false, an unsatisfiable core, which need not be minimal.
  std::vector<std::size_t> get_unsat_core() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A threshold circuit. Bits are numbered from 0: the variables first, then the defined bits.
class BitFormula {
 public:
  explicit BitFormula(std::size_t variable_count);
  ~BitFormula();

  /// The next bit is true if the coefficients of the true bits in `terms` sum to over `bound`.
  void define_threshold_bit(std::span<const std::pair<std::size_t, Integer>> terms, Integer bound);

  /// Returns whether some assignment makes `bit_index` true, or nothing if Z3 exceeds
  /// `resource_limit` (its rlimit). Throws Stopped on timeout or cancellation.
  std::optional<bool> check_bit_sat(std::size_t bit_index, std::optional<unsigned> resource_limit,
                                    const Control& control);
  std::vector<std::size_t> get_true_variables() const;  ///< After check_bit_sat() returns true.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace percert::inline solver_module
