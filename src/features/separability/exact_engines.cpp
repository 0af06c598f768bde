// The exact engines. Both solve for v with a . v >= 1 for every signed row a.
#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "features/separability/engine.hpp"
#include "numeric/integers.hpp"
#include "solver/lp/tableau_dual_simplex.hpp"
#include "solver/smt/formula.hpp"

namespace percert::inline separability_module {
namespace {

/// Drops the threshold, which the caller refits.
WeightVector extract_integer_weights(std::vector<Rational> solution) {
  solution.pop_back();
  return scale_to_integers(solution, compute_common_denominator(solution));
}

/// Splits v into two non-negative vectors and minimizes their sum, so a Farkas certificate is zero
/// in every coordinate. Its rows are a basis plus one row, so it is irreducible.
class SimplexEngine final : public SeparabilityEngine {
 public:
  explicit SimplexEngine(const LabeledMatrixView& sample)
      : sample_(sample), simplex_(std::vector<Integer>(2 * (sample.get_column_count() + 1), 1)) {}

  void add_rows(const RowIndices& rows, const Control& control) override {
    for (const std::size_t row : rows) {
      control.throw_if_stopped();
      std::vector<Integer> entries = sample_.make_signed_row(row);
      scaled_rows_.push_back({row, abs(entries.back())});
      for (std::size_t j = 0; j <= sample_.get_column_count(); ++j) entries.push_back(-entries[j]);
      simplex_.add_row(entries, 1);
    }
  }

  EngineProposal propose_solution(const Control& control) override {
    if (!simplex_.solve(control)) return extract_conflict();
    std::vector<Rational> values = simplex_.get_solution();
    const std::size_t variable_count = values.size() / 2;
    for (std::size_t j = 0; j < variable_count; ++j) values[j] -= values[variable_count + j];
    values.resize(variable_count);
    return extract_integer_weights(std::move(values));
  }

 private:
  Conflict extract_conflict() const {
    std::vector<Integer> multipliers = simplex_.get_farkas_multipliers();
    for (auto [value, row] : std::views::zip(multipliers, scaled_rows_)) value *= row.multiplier;
    make_coprime(multipliers);
    Conflict conflict;
    for (std::size_t i = 0; i < multipliers.size(); ++i) {
      if (multipliers[i] != 0) conflict.push_back({scaled_rows_[i].row, multipliers[i]});
    }
    std::ranges::sort(conflict, {}, &ConflictRow::row);
    return conflict;
  }

  const LabeledMatrixView& sample_;
  TableauDualSimplex simplex_;
  std::vector<ConflictRow> scaled_rows_;  ///< Each LP row, with the factor that made it integral.
};

/// Z3 returns no Farkas multipliers, so the simplex computes them on Z3's unsatisfiable core.
class Z3Engine final : public SeparabilityEngine {
 public:
  explicit Z3Engine(const LabeledMatrixView& sample)
      : sample_(sample), formula_(sample.get_column_count() + 1) {}

  void add_rows(const RowIndices& rows, const Control& control) override {
    for (const std::size_t row : rows) {
      control.throw_if_stopped();
      formula_.add_constraint(sample_.make_signed_row(row), 1);
      rows_.push_back(row);
    }
  }

  EngineProposal propose_solution(const Control& control) override {
    if (formula_.check_sat(control)) return extract_integer_weights(formula_.get_model());
    RowIndices unsat_core;
    for (const std::size_t i : formula_.get_unsat_core()) unsat_core.push_back(rows_[i]);
    SimplexEngine simplex(sample_);
    simplex.add_rows(unsat_core, control);
    EngineProposal proposal = simplex.propose_solution(control);
    if (std::holds_alternative<Conflict>(proposal)) return proposal;
    throw std::logic_error("the unsatisfiable core from Z3 is feasible");
  }

 private:
  const LabeledMatrixView& sample_;
  LinearFormula formula_;
  RowIndices rows_;
};

}  // namespace

std::unique_ptr<SeparabilityEngine> make_simplex_engine(const LabeledMatrixView& sample) {
  return std::make_unique<SimplexEngine>(sample);
}

std::unique_ptr<SeparabilityEngine> make_z3_engine(const LabeledMatrixView& sample) {
  return std::make_unique<Z3Engine>(sample);
}

}  // namespace percert::inline separability_module
