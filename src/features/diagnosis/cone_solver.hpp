// Gordan's alternative in a subspace of coefficients: either a direction gives a positive margin to
// every row with a non-zero projection, or some of these rows have a positive dependence.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <variant>
#include <vector>

#include "features/diagnosis/float_cone_solver.hpp"
#include "features/separability/homogeneous.hpp"
#include "features/separability/working_set.hpp"
#include "matrix/select_rows.hpp"
#include "model/labeled_matrix_view.hpp"
#include "numeric/integers.hpp"

namespace percert::inline diagnosis_module {

/// Row state that remains valid while the subspace shrinks.
struct DiagnosisRowState {
  explicit DiagnosisRowState(const LabeledMatrixView& sample)
      : working_set(sample), has_zero_margin(sample.get_row_count()) {
    working_set.add_rows(working_set.select_initial_rows());
  }

  WorkingSet working_set;
  std::vector<std::uint8_t> has_zero_margin;  ///< 1 if the row has margin 0 in the whole subspace.
  /// Called, if set, before a failed solve is repeated at higher precision. May throw.
  std::function<void()> on_precision_failure;
};

/// A coefficient vector in the recession cone.
struct RecessionDirection {
  SparseVector coefficients;
};

/// An irreducible positive combination of signed rows and extra vectors that is 0 in the subspace.
struct PositiveDependence {
  std::vector<ConflictRow> rows;   ///< In ascending row order.
  SparseVector extra_multipliers;  ///< Indexed by position in `extra_vectors`.
};

/// Pairs of rows whose projections are opposite multiples of one basis vector, a different one per
/// pair. Rare categories produce many pairs, which would otherwise cost one iteration each.
struct OpposingRowPairs {
  RowIndices positive_rows;
  RowIndices negative_rows;
};

/// A dependence that involves several extra vectors, and so proves nothing about any single one.
struct InconclusiveDependence {};

/// Finds the exact sign of each row's margin. The scorer's estimates are monotone in the linear
/// predictor up to their error bound, so each exactly scored row decides all rows with more extreme
/// estimates. After a few, only rows very near the hyperplane need exact scoring.
class MarginSignScanner {
 public:
  /// `direction` is in the basis coordinates of `projection`, and equals `coefficients`.
  MarginSignScanner(const LabeledMatrixView& sample, const RowProjection& projection,
                    const SparseVector& direction, const SparseVector& coefficients,
                    std::vector<std::uint8_t>& has_zero_margin, const Control& control)
      : sample_(sample),
        projection_(projection),
        direction_(direction),
        has_zero_margin_(has_zero_margin),
        control_(control) {
    const Matrix& features = sample.get_features();
    std::vector<Integer> weights(features.columns());
    for (SparseEntry& entry : convert_to_original_units(features.get_storage(), coefficients)) {
      if (entry.index > 0) weights[entry.index - 1] = std::move(entry.value);
    }
    make_coprime(weights);
    const Scorer scorer(features, weights);
    scorer.estimate_all_scores(estimates_, control);
    error_bound_ = 2 * scorer.get_error_bound();
    // Without this strided pass, rows sorted by score would all need exact scoring.
    for (std::size_t stride = 1024; stride > 1; stride /= 32) {
      for (std::size_t row = 0; row < has_zero_margin.size(); row += stride) is_violated(row);
    }
  }

  /// Returns the first violated row and up to `max_count` rows with a smaller margin than all
  /// `working_rows`; nothing if no row is violated.
  RowIndices select_violated_rows(const RowIndices& working_rows, std::size_t max_count) {
    std::size_t first_row = 0;
    while (first_row < has_zero_margin_.size() && !is_violated(first_row)) ++first_row;
    if (first_row == has_zero_margin_.size()) return {};
    const auto get_margin = [&](std::size_t row) { return estimate_margin(row); };
    std::int64_t min_margin = std::numeric_limits<std::int64_t>::max();
    for (const std::size_t row : working_rows) min_margin = std::min(min_margin, get_margin(row));
    RowIndices rows;
    for (std::size_t row = 0; row < has_zero_margin_.size(); ++row) {
      if (has_zero_margin_[row] == 0 && get_margin(row) < min_margin) rows.push_back(row);
    }
    rows = select_most_violated_rows(std::move(rows), max_count, get_margin);
    rows.insert(rows.begin(), first_row);
    return rows;
  }

  /// Whether `row` has a non-zero projection and no positive margin. Marks a zero projection.
  bool is_violated(std::size_t row) {
    if (has_zero_margin_[row] != 0) return false;
    const std::int64_t estimate = estimates_[row];
    const bool is_above_cutoff = estimate >= positive_cutoff_;
    if (is_above_cutoff != (estimate <= negative_cutoff_)) [[likely]] {
      return is_above_cutoff != (sample_.get_labels()[row] != 0);
    }
    if (++exact_score_count_ % 64 == 0) control_.throw_if_stopped();
    const SparseVector values = projection_(row).values;
    const int predictor_sign = values.empty() ? 0 : compute_sparse_dot(values, direction_).sign();
    const std::int64_t uncertainty = error_bound_ + (predictor_sign == 0 ? 1 : 0);
    if (predictor_sign >= 0) positive_cutoff_ = std::min(positive_cutoff_, estimate + uncertainty);
    if (predictor_sign <= 0) negative_cutoff_ = std::max(negative_cutoff_, estimate - uncertainty);
    has_zero_margin_[row] = values.empty() ? 1 : 0;
    return !values.empty() && predictor_sign != sample_.get_label_sign(row);
  }

  /// Returns an approximate positive multiple of the row's margin.
  std::int64_t estimate_margin(std::size_t row) const {
    const std::int64_t threshold_estimate =
        negative_cutoff_ == -infinite_estimate ? positive_cutoff_ : negative_cutoff_;
    return (estimates_[row] - threshold_estimate) * sample_.get_label_sign(row);
  }

 private:
  static constexpr std::int64_t infinite_estimate = std::int64_t{1} << 62;

  const LabeledMatrixView& sample_;
  const RowProjection& projection_;
  const SparseVector& direction_;
  std::vector<std::uint8_t>& has_zero_margin_;
  const Control& control_;
  std::vector<std::int64_t> estimates_;
  std::int64_t error_bound_ = 0;
  /// The predictor is positive at or above the first cutoff, and negative at or below the second.
  std::int64_t positive_cutoff_ = infinite_estimate;
  std::int64_t negative_cutoff_ = -infinite_estimate;
  std::size_t exact_score_count_ = 0;
};

/// Row generation on the projected rows. The floating-point solver proposes a direction for the
/// working rows, and a scan of all rows confirms it or adds the most violated ones. Or it proposes
/// dependent rows, whose multipliers are then solved exactly. If a proposal fails,
/// decide_homogeneous solves the working rows at the precision they need.
class RecessionConeSolver {
 public:
  using Result = std::variant<RecessionDirection, PositiveDependence, OpposingRowPairs,
                              InconclusiveDependence>;

  /// `basis` is not empty. All arguments must outlive this object.
  RecessionConeSolver(const LabeledMatrixView& sample, const SparseBasis& basis,
                      DiagnosisRowState& row_state, const Control& control)
      : sample_(sample),
        basis_(basis),
        row_state_(row_state),
        control_(control),
        projection_(sample.get_features().get_storage(), basis) {
    project_rows(row_state.working_set.get_rows());
  }

  /// A direction must also have a positive dot product with each of `extra_vectors`, which are
  /// non-zero and in basis coordinates. They require that an earlier call without any has found a
  /// direction; after that, `has_zero_margin` marks all rows with a zero projection. Every
  /// direction and dependence is verified in exact arithmetic.
  Result solve_alternative(const SparseVectors& extra_vectors) {
    if (float_solver_) float_solver_->set_extra_vectors(extra_vectors, first_extra_id_);
    bool use_doubles = true;
    const auto solve_relaxation = [&]() -> RelaxationResult<Result> {
      if (extra_vectors.empty()) {
        if (auto pairs = find_opposing_rows(); !pairs.positive_rows.empty()) return pairs;
      }
      if (use_doubles) {
        if (auto candidate = solve_approximately(extra_vectors)) {
          if (auto result = verify_candidate(std::move(*candidate), extra_vectors))
            return std::move(*result);
        }
        if (row_state_.on_precision_failure) std::exchange(row_state_.on_precision_failure, {})();
        use_doubles = false;
      }
      if (auto result = verify_candidate(solve_exactly(extra_vectors), extra_vectors))
        return std::move(*result);
      throw std::logic_error("an exact direction violates a working row");
    };
    const auto add_rows = [&](const RowIndices& rows) {
      const RowIndices new_rows = row_state_.working_set.add_rows(rows);
      project_rows(new_rows);
      return !new_rows.empty();
    };
    return generate_rows(solve_relaxation, add_rows).value();
  }

  const RowProjection& get_projection() const { return projection_; }

 private:
  /// An unverified direction in basis coordinates, or a final result.
  using Candidate = std::variant<SparseVector, Result>;

  void project_rows(const RowIndices& rows) {
    for (const std::size_t row : rows) {
      if (row_state_.has_zero_margin[row] != 0) continue;
      if (rows_.size() % 16 == 0) control_.throw_if_stopped();
      ScaledRow scaled_row = projection_(row, sample_.get_label_sign(row));
      row_state_.has_zero_margin[row] = scaled_row.values.empty() ? 1 : 0;
      if (scaled_row.values.empty()) continue;
      rows_.push_back(row);
      projected_rows_.push_back(std::move(scaled_row));
    }
  }

  OpposingRowPairs find_opposing_rows() const {
    std::vector<std::array<std::optional<std::size_t>, 2>> row_pairs(basis_.size());
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const SparseVector& values = projected_rows_[i].values;
      if (values.size() == 1) row_pairs[values[0].index][values[0].value > 0 ? 1 : 0] = rows_[i];
    }
    OpposingRowPairs pairs;
    for (const auto& [negative_row, positive_row] : row_pairs) {
      if (!negative_row || !positive_row) continue;
      pairs.positive_rows.push_back(*positive_row);
      pairs.negative_rows.push_back(*negative_row);
    }
    return pairs;
  }

  std::optional<Candidate> solve_approximately(const SparseVectors& extra_vectors) {
    if (rows_.empty()) return SparseVector();
    if (!float_solver_) float_solver_.emplace(projected_rows_, basis_.size());
    for (; added_count_ < rows_.size(); ++added_count_) {
      float_solver_->add_permanent_vector(projected_rows_[added_count_].values, added_count_);
    }
    const FloatSolveStatus status = float_solver_->solve_nearest_point(control_);
    if (status == FloatSolveStatus::half_space) return float_solver_->round_direction();
    const std::vector<std::size_t> ids = float_solver_->get_active_ids();
    if (ids.size() > 1 && ids.end()[-2] >= first_extra_id_) return Result(InconclusiveDependence{});
    std::vector<const SparseVector*> active_vectors;
    active_vectors.reserve(ids.size());
    for (const std::size_t id : ids) active_vectors.push_back(&get_vector(id, extra_vectors));
    for (SparseVector& multipliers : find_dependences(active_vectors, basis_.size(), control_)) {
      if (std::ranges::any_of(multipliers, [](auto& term) { return term.value < 0; })) continue;
      for (SparseEntry& entry : multipliers) entry.index = ids[entry.index];
      return make_result(std::move(multipliers));
    }
    return std::nullopt;
  }

  Candidate solve_exactly(const SparseVectors& extra_vectors) const {
    std::vector<std::size_t> ids = make_row_range(rows_.size());
    for (std::size_t i = 0; i < extra_vectors.size(); ++i) ids.push_back(first_extra_id_ + i);
    std::vector points(ids.size(), std::vector<Rational>(basis_.size()));
    for (std::size_t i = 0; i < ids.size(); ++i) {
      control_.throw_if_stopped();
      for (const auto& [j, value] : get_vector(ids[i], extra_vectors)) points[i][j] = value;
    }
    const Matrix matrix(points);
    const Labels positive_labels(points.size(), 1);
    Separability result = decide_homogeneous(LabeledMatrixView(matrix, positive_labels),
                                             positive_labels, {}, control_);
    if (result.stopped) throw Stopped(*result.stopped);
    SparseVector entries;
    for (std::size_t j = 0; j < result.weights.size(); ++j) {
      if (!result.weights[j].is_zero()) entries.push_back({j, std::move(result.weights[j])});
    }
    if (result.verdict == Verdict::separable) return entries;
    for (auto& [row, factor] : result.conflict) entries.push_back({ids[row], std::move(factor)});
    return make_result(std::move(entries));
  }

  const SparseVector& get_vector(std::size_t id, const SparseVectors& extra_vectors) const {
    return id < first_extra_id_ ? projected_rows_[id].values : extra_vectors[id - first_extra_id_];
  }

  /// Returns std::nullopt if `candidate` violates a working row or an extra vector.
  std::optional<RelaxationResult<Result>> verify_candidate(Candidate candidate,
                                                           const SparseVectors& extra_vectors) {
    if (auto* const result = std::get_if<Result>(&candidate)) return std::move(*result);
    const SparseVector& direction = std::get<SparseVector>(candidate);
    SparseVector coefficients = combine_vectors(basis_, direction);
    MarginSignScanner scanner(sample_, projection_, direction, coefficients,
                              row_state_.has_zero_margin, control_);
    if (std::ranges::any_of(rows_, [&](auto row) { return scanner.is_violated(row); })) return {};
    RowIndices rows = scanner.select_violated_rows(rows_, row_state_.working_set.get_batch_size());
    for (const SparseVector& extra_vector : extra_vectors) {
      if (compute_sparse_dot(extra_vector, direction) <= 0) return {};
    }
    if (!rows.empty()) return std::unexpected(std::move(rows));
    return Result(RecessionDirection{std::move(coefficients)});
  }

  /// `multipliers` is indexed by vector id.
  Result make_result(SparseVector multipliers) const {
    PositiveDependence dependence;
    for (auto& [id, multiplier] : multipliers) {
      if (id < first_extra_id_) {
        dependence.rows.push_back({rows_[id], multiplier * projected_rows_[id].scale});
      } else {
        dependence.extra_multipliers.push_back({id - first_extra_id_, std::move(multiplier)});
      }
    }
    if (dependence.extra_multipliers.size() > 1) return InconclusiveDependence{};
    std::ranges::sort(dependence.rows, {}, &ConflictRow::row);
    return dependence;
  }

  const LabeledMatrixView& sample_;
  const SparseBasis& basis_;
  DiagnosisRowState& row_state_;
  const Control& control_;
  RowProjection projection_;
  /// The working rows with non-zero projections, and their signed projections. An index here is the
  /// vector id in `float_solver_`; the ids of extra vectors start at the sample's row count.
  RowIndices rows_;
  std::vector<ScaledRow> projected_rows_;
  const std::size_t first_extra_id_ = sample_.get_row_count();
  std::optional<FloatConeSolver> float_solver_;
  std::size_t added_count_ = 0;  ///< Number of `rows_` already added to `float_solver_`.
};

}  // namespace percert::inline diagnosis_module
