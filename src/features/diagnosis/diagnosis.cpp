// Facial reduction. Invariant: the recession cone lies in the span of `basis_`. Rows with a
// positive dependence in that span have margin 0 throughout the cone, and restrict the span. Once
// there is no such dependence, one direction has a positive margin in every row with a non-zero
// projection: these are the separated rows, and the cone is full-dimensional in the span. A
// coefficient is then finite if it is 0 in the span. Otherwise it attains a sign if and only if the
// rows and that signed unit vector have no positive dependence.
#include "percert/diagnosis.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

#include "features/diagnosis/cone_solver.hpp"
#include "features/diagnosis/design_matrix.hpp"
#include "features/separability/conflict.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"
#include "support/stop.hpp"

namespace percert::inline diagnosis_module {
namespace {

/// Whether a coefficient attains the negative (index 0) and the positive sign, if known.
using AttainableSigns = std::array<std::optional<bool>, 2>;

CoefficientState classify_coefficient(const AttainableSigns& signs) {
  using enum CoefficientState;
  if (!signs[0] || !signs[1]) return undecided;
  if (*signs[0]) return *signs[1] ? undetermined : minus_infinity;
  return *signs[1] ? plus_infinity : finite;
}

class DiagnosisSolver {
 public:
  /// Thrown at most once, if double precision fails and the columns can be orthogonalized.
  struct OrthogonalizedRestart {
    SparseBasis basis;
  };

  DiagnosisSolver(const LabeledMatrixView& sample, const DesignMatrix& design,
                  const Control& control, const OrthogonalizedRestart* restart = nullptr)
      : sample_(sample),
        design_(design),
        control_(control),
        row_state_(sample),
        basis_(restart != nullptr ? restart->basis : design.make_centered_basis()),
        signs_(sample.get_column_count() + 1) {
    if (restart != nullptr) return;
    row_state_.on_precision_failure = [&] {
      const RowIndices rows = WorkingSet(sample).select_initial_rows();
      auto basis = design.make_orthogonalized_basis(rows, control);
      if (basis) throw OrthogonalizedRestart{std::move(*basis)};
    };
  }

  Diagnosis compute_diagnosis() && {
    result_.stopped = run_until_stopped([&] {
      find_separation();
      find_signs();
    });
    if (result_.separation == Separation::undecided) result_.proof = {};
    result_.coefficients.assign(signs_.size(), CoefficientState::aliased);
    for (auto j : design_.estimable_indices)
      result_.coefficients[j] = classify_coefficient(signs_[j]);
    return std::move(result_);
  }

 private:
  void find_separation() {
    std::optional<RecessionDirection> interior_direction;
    while (!basis_.empty() && !interior_direction) {
      cone_solver_.emplace(sample_, basis_, row_state_, control_);
      auto outcome = cone_solver_->solve_alternative({});
      if (auto* const direction = std::get_if<RecessionDirection>(&outcome)) {
        interior_direction = std::move(*direction);
      } else if (const auto* const opposing_rows = std::get_if<OpposingRowPairs>(&outcome)) {
        restrict_span(opposing_rows->positive_rows);
        dependent_rows_.push_back(opposing_rows->negative_rows);
      } else {
        restrict_span(std::get<PositiveDependence>(std::move(outcome)));
      }
    }
    DiagnosisProof& proof = result_.proof;
    if (!dependent_rows_.empty()) lift_conflicts();
    design_.prove_rank(overlap_basis_, proof, control_);
    for (const auto& alias : design_.aliases) proof.aliases.push_back(to_original_units(alias));
    std::ranges::fill(signs_, AttainableSigns{false, false});
    for (const SparseVector& vector : basis_) {
      proof.span_basis.push_back(to_original_units(vector));
      for (const SparseEntry& entry : vector) signs_[entry.index] = {};
    }
    result_.separation = Separation::overlap;
    if (!interior_direction) return;
    record_direction(*interior_direction);
    for (std::size_t row = 0; row < sample_.get_row_count(); ++row) {
      if (row_state_.has_zero_margin[row] == 0) result_.separated_rows.push_back(row);
    }
    result_.separation = overlap_basis_.empty() ? Separation::complete : Separation::quasi_complete;
  }

  /// `rows` are independent in the span and have margin 0 throughout the cone.
  void restrict_span(const RowIndices& rows) {
    overlap_basis_.append_range(rows);
    if (rows.size() == basis_.size()) return basis_.clear();
    SparseVectors projected_rows;
    for (auto row : rows) projected_rows.push_back(cone_solver_->get_projection()(row).values);
    basis_ = restrict_subspace(basis_, projected_rows, control_);
  }

  void restrict_span(PositiveDependence dependence) {
    RowIndices rows = get_conflict_rows(dependence.rows);
    rows.pop_back();
    if (overlap_basis_.empty()) {
      result_.proof.conflicts.push_back(std::move(dependence.rows));
    } else {
      dependent_rows_.push_back({dependence.rows.back().row});
    }
    restrict_span(rows);
  }

  /// The sum of each group in `dependent_rows_` has a unique dependence with `overlap_basis_`
  /// in the full space. All groups share one factorization.
  void lift_conflicts() {
    const RowProjection projection(design_.storage, make_unit_vectors(design_.estimable_indices));
    std::vector<RowIndices> row_groups;
    for (const std::size_t row : overlap_basis_) row_groups.push_back({row});
    row_groups.append_range(dependent_rows_);
    SparseVectors sums;
    std::map<std::size_t, Integer> scales;
    for (const RowIndices& row_group : row_groups) {
      control_.throw_if_stopped();
      SparseVectors rows;
      SparseVector unit_factors;
      for (const std::size_t row : row_group) {
        ScaledRow scaled_row = projection(row, sample_.get_label_sign(row));
        unit_factors.push_back({rows.size(), 1});
        rows.push_back(std::move(scaled_row.values));
        scales[row] = std::move(scaled_row.scale);
      }
      sums.push_back(rows.size() == 1 ? std::move(rows[0]) : combine_vectors(rows, unit_factors));
    }
    const auto null_vectors = find_dependences(sums, design_.estimable_indices.size(), control_);
    if (null_vectors.size() != dependent_rows_.size()) {
      throw std::logic_error("the zero-margin rows have no basis of the expected rank");
    }
    for (const SparseVector& factors : null_vectors) {
      auto& conflict = result_.proof.conflicts.emplace_back();
      for (const auto& [group_index, factor] : factors) {
        for (const auto row : row_groups[group_index])
          conflict.push_back({row, factor * scales[row]});
      }
      std::ranges::sort(conflict, {}, &ConflictRow::row);
    }
  }

  // One direction can prove many signs, so `query_size` doubles after each success.
  void find_signs() {
    for (std::size_t query_size = 1;;) {
      std::vector<std::pair<std::size_t, bool>> queries;
      SparseVectors extra_vectors;
      for (std::size_t j = 0; j < signs_.size() && queries.size() < query_size; ++j) {
        if (signs_[j][0] && signs_[j][1]) continue;
        const bool is_positive = signs_[j][0].has_value();
        queries.emplace_back(j, is_positive);
        extra_vectors.push_back(cone_solver_->get_projection().project_coefficient(j));
        for (SparseEntry& entry : extra_vectors.back()) entry.value *= is_positive ? 1 : -1;
      }
      if (queries.empty()) return;
      control_.throw_if_stopped(
          [&] { return "the sign of coefficient " + std::to_string(queries[0].first); });
      auto outcome = cone_solver_->solve_alternative(extra_vectors);
      const auto* const direction = std::get_if<RecessionDirection>(&outcome);
      query_size = direction != nullptr ? 2 * queries.size() : (queries.size() + 1) / 2;
      if (direction != nullptr) record_direction(*direction);
      if (auto* const dependence = std::get_if<PositiveDependence>(&outcome)) {
        const auto [coefficient_index, is_positive] =
            queries[dependence->extra_multipliers.at(0).index];
        Rational factor = dependence->extra_multipliers[0].value * (is_positive ? -1 : 1);
        const MatrixStorage& storage = design_.storage;
        if (coefficient_index > 0)
          factor *= Rational(storage.columns[coefficient_index - 1].step, storage.denominator);
        result_.proof.sign_bounds.push_back(
            {coefficient_index, factor, std::move(dependence->rows)});
        signs_[coefficient_index][is_positive ? 1 : 0] = false;
      }
    }
  }

  void record_direction(const RecessionDirection& direction) {
    for (const auto& [j, value] : direction.coefficients) signs_[j][value > 0 ? 1 : 0] = true;
    result_.proof.directions.push_back(to_original_units(direction.coefficients));
  }

  SparseVector to_original_units(const SparseVector& coefficients) const {
    return convert_to_original_units(design_.storage, coefficients);
  }

  const LabeledMatrixView& sample_;
  const DesignMatrix& design_;
  const Control& control_;
  DiagnosisRowState row_state_;
  SparseBasis basis_;
  std::optional<RecessionConeSolver> cone_solver_;
  RowIndices overlap_basis_;  ///< A basis of the rows of all conflicts found.
  /// For each conflict that holds only in a subspace, its rows outside `overlap_basis_`.
  std::vector<RowIndices> dependent_rows_;
  std::vector<AttainableSigns> signs_;
  Diagnosis result_;
};

std::vector<Diagnosis> diagnose_samples(const Matrix& features,
                                        const std::vector<LabeledMatrixView>& samples,
                                        const Control& control) {
  std::vector<Diagnosis> results(samples.size());
  const auto stop_reason = run_until_stopped([&] {
    const DesignMatrix design(features.get_storage(), control);
    parallel_for(control, samples.size(), [&](std::size_t i) {
      try {
        results[i] = DiagnosisSolver(samples[i], design, control).compute_diagnosis();
      } catch (const DiagnosisSolver::OrthogonalizedRestart& restart) {
        results[i] = DiagnosisSolver(samples[i], design, control, &restart).compute_diagnosis();
      }
    });
  });
  if (!stop_reason) return results;
  for (Diagnosis& result : results) {
    result.stopped = stop_reason;
    result.coefficients.assign(features.columns() + 1, CoefficientState::undecided);
  }
  return results;
}

}  // namespace

std::string_view to_string(Separation separation) {
  constexpr std::array names{"complete", "quasi-complete", "overlap", "undecided"};
  return names.at(static_cast<std::size_t>(separation));
}

std::string_view to_string(CoefficientState state) {
  constexpr std::array names{"finite", "+inf", "-inf", "undetermined", "aliased", "undecided"};
  return names.at(static_cast<std::size_t>(state));
}

Diagnosis diagnose(const Matrix& features, const Labels& labels, const Control& control) {
  return std::move(diagnose_samples(features, {LabeledMatrixView(features, labels)}, control)[0]);
}

std::vector<Diagnosis> diagnose(const Dataset& data, const Control& control) {
  if (std::ranges::contains(data.feature_names, intercept_name)) {
    throw_input_error(ErrorCode::invalid_value, "the column name {} is reserved; use {}",
                      intercept_name, OptionReference{"ignore"});
  }
  std::vector<LabeledMatrixView> samples;
  samples.reserve(data.targets.size());
  for (const Target& target : data.targets) samples.emplace_back(data.features, target.labels);
  return diagnose_samples(data.features, samples, control);
}

}  // namespace percert::inline diagnosis_module
