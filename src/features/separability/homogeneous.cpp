// Facial reduction (Borwein and Wolkowicz 1981). First treat every row as strict. A separator, or a
// conflict with a strict row, decides the system. The rows of any other conflict lie on every
// feasible hyperplane, so their span is factored out and the system is solved again with fewer
// columns. The result is lifted to the original space and verified.
#include "features/separability/homogeneous.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "features/separability/conflict.hpp"
#include "features/separability/search.hpp"
#include "features/separability/sparse_subspace.hpp"
#include "linalg/dixon_solver.hpp"
#include "matrix/build_matrix.hpp"
#include "matrix/select_rows.hpp"
#include "numeric/integers.hpp"
#include "support/stop.hpp"

namespace percert::inline separability_module {
namespace {

/// The quotient by the span of a conflict's rows.
class FacialReductionStep {
 public:
  /// The rows of `conflict` have exactly one linear dependence.
  FacialReductionStep(const LabeledMatrixView& sample, const Conflict& conflict,
                      const Control& control)
      : column_count_(sample.get_column_count()) {
    SparseVectors columns(column_count_);
    for (std::size_t i = 1; i < conflict.size(); ++i) {
      std::vector<Integer> row = sample.make_signed_row(conflict[i].row);
      for (std::size_t j = 0; j < column_count_; ++j) {
        if (!row[j].is_zero()) columns[j].push_back({i - 1, std::move(row[j])});
      }
    }
    std::vector<const SparseVector*> used_columns;
    for (std::size_t j = 0; j < column_count_; ++j) {
      if (columns[j].empty()) continue;
      used_columns_.push_back(j);
      used_columns.push_back(&columns[j]);
    }
    null_basis_ = find_dependences(used_columns, conflict.size() - 1, control);
    for (SparseVector& normal : null_basis_) {
      for (SparseEntry& entry : normal) entry.index = used_columns_[entry.index];
    }
  }

  /// Returns `rows` in the reduced coordinates, where rows in the span are 0.
  Matrix project_rows(const Matrix& rows, const Control& control) const {
    std::vector<std::optional<std::size_t>> new_indices(column_count_);
    std::size_t unchanged_count = 0;
    for (std::size_t j = 0; j < column_count_; ++j) {
      if (!std::ranges::binary_search(used_columns_, j)) new_indices[j] = unchanged_count++;
    }
    const MatrixStorage& storage = rows.get_storage();
    const RowCopier copier(rows);
    RowWriter writer(/*is_sparse=*/true);
    std::vector<Rational> values(column_count_);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      control.throw_if_stopped();
      copier.copy_row(row, 1, [&](std::size_t j) { return new_indices[j]; }, writer);
      if (!null_basis_.empty()) {
        for (const std::size_t j : used_columns_) values[j] = 0;
        storage.for_each_cell(
            row,
            [&](std::size_t j, std::int64_t word) {
              if (new_indices[j] || word == 0) return;
              values[j] = Rational(storage.columns[j].step * word, storage.denominator);
            },
            [&](const RoundedCell& cell) { values[cell.column] = storage.get_exact_value(cell); });
      }
      for (std::size_t k = 0; k < null_basis_.size(); ++k) {
        Rational sum;
        for (const auto& [j, factor] : null_basis_[k]) {
          if (values[j] != 0) sum += values[j] * factor;
        }
        writer.add_cell(unchanged_count + k, sum);
      }
      writer.end_row();
    }
    return build_matrix(writer.finish_blocks(), unchanged_count + null_basis_.size(), control);
  }

  /// Returns weights that score each original row as `weights` score its projection.
  std::vector<Integer> lift_weights(const std::vector<Integer>& weights) const {
    std::vector<Integer> lifted_weights(column_count_);
    auto next_weight = weights.begin();
    for (std::size_t j = 0; j < column_count_; ++j) {
      if (!std::ranges::binary_search(used_columns_, j)) lifted_weights[j] = *next_weight++;
    }
    for (const SparseVector& normal : null_basis_) {
      for (const auto& [j, factor] : normal) add_product(lifted_weights[j], factor, *next_weight);
      ++next_weight;
    }
    return lifted_weights;
  }

 private:
  /// Columns that are non-zero in the conflict. The others become the first reduced coordinates.
  std::vector<std::size_t> used_columns_;
  std::size_t column_count_;
  SparseBasis null_basis_;  ///< The other coordinates: used-column weights orthogonal to the span.
};

Separability decide_strict_system(const LabeledMatrixView& sample, const RowIndices& rows,
                                  const SeparabilityOptions& options, const Control& control) {
  const OriginAugmentedSample augmented_sample(sample.get_features(), sample.get_labels(), rows);
  Separability result =
      decide_separability(augmented_sample.features, augmented_sample.labels,
                          {.backend = options.backend, .max_margin = options.max_margin}, control);
  result.threshold = 0;
  make_coprime(result.weights);
  if (result.separated_row_count != 0) --result.separated_row_count;
  remove_origin_row(result.conflict, rows.size());
  if (result.margin) {
    result.margin->squared *= 4;  // The hyperplane was midway between the origin and the rows.
    remove_origin_row(result.margin->support, rows.size());
  }
  remap_result_rows(result, rows);
  return result;
}

/// Returns all rows except the non-strict zero rows.
RowIndices select_nontrivial_rows(const Matrix& features, const Labels& is_strict) {
  RowIndices rows;
  const MatrixStorage& storage = features.get_storage();
  for (std::size_t row = 0; row < features.rows(); ++row) {
    bool is_needed = is_strict[row] != 0 || !storage.get_rounded_cells(row).empty();
    if (!is_needed) storage.for_each_word(row, [&](auto, auto word) { is_needed |= word != 0; });
    if (is_needed) rows.push_back(row);
  }
  return rows;
}

using RowMultipliers = std::map<std::size_t, Rational>;

/// conflicts[conflict_index] is a dependence modulo the spans of the earlier conflicts, each of
/// which is spanned by all its rows but the first. Returns the dependence of these rows in the
/// original space that is positive on that conflict.
RowMultipliers solve_lifted_dependence(const LabeledMatrixView& sample,
                                       const std::vector<Conflict>& conflicts,
                                       std::size_t conflict_index, const Control& control) {
  RowIndices rows;
  for (std::size_t k = conflict_index + 1; k-- > 0;) {
    for (std::size_t i = k == conflict_index ? 0 : 1; i < conflicts[k].size(); ++i) {
      rows.push_back(conflicts[k][i].row);
    }
  }
  std::vector<Integer> entries(sample.get_column_count() * rows.size());
  std::vector<Integer> scales;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    auto integer_values = sample.make_signed_row(rows[i]);
    scales.push_back(abs(integer_values.back()));
    for (std::size_t j = 0; j < sample.get_column_count(); ++j)
      entries[j * rows.size() + i].swap(integer_values[j]);
  }
  constexpr unsigned max_primes = 1000;
  const auto null_vector = find_null_vector(entries, rows.size(), control, max_primes).value();
  RowMultipliers multipliers;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    multipliers[rows[i]] = null_vector[i] * scales[i] * null_vector[0].sign();
  }
  return multipliers;
}

/// Adds the smallest multiple of each earlier dependence that makes its conflict's multipliers
/// non-negative. One of them becomes 0, so the dependence remains unique.
Conflict lift_conflict(const LabeledMatrixView& sample, const std::vector<Conflict>& conflicts,
                       const Control& control) {
  RowMultipliers sum = solve_lifted_dependence(sample, conflicts, conflicts.size() - 1, control);
  for (std::size_t k = conflicts.size() - 1; k-- > 0;) {
    const auto is_negative = [&](const ConflictRow& entry) { return sum[entry.row] < 0; };
    if (std::ranges::none_of(conflicts[k], is_negative)) continue;
    const RowMultipliers dependence = solve_lifted_dependence(sample, conflicts, k, control);
    Rational step_size;
    for (const auto& [row, factor] : conflicts[k])
      step_size = std::max(step_size, -sum[row] / dependence.at(row));
    for (const auto& [row, multiplier] : dependence) sum[row] += step_size * multiplier;
  }
  std::erase_if(sum, [](const auto& entry) { return entry.second == 0; });
  const std::vector<Rational> multipliers(std::from_range, sum | std::views::values);
  auto integer_values = scale_to_integers(multipliers, compute_common_denominator(multipliers));
  make_coprime(integer_values);
  Conflict conflict;
  for (const auto& entry : sum) conflict.push_back({entry.first, integer_values[conflict.size()]});
  return conflict;
}

bool has_strict_row(const Conflict& conflict, const Labels& is_strict) {
  return std::ranges::any_of(conflict, [&](const auto& entry) { return is_strict[entry.row]; });
}

bool verify_homogeneous_result(const LabeledMatrixView& sample, const Labels& is_strict,
                               const Separability& result, const Control& control) {
  if (const Conflict& conflict = result.conflict; result.verdict == Verdict::not_separable) {
    const auto is_positive = [](const ConflictRow& entry) { return entry.multiplier > 0; };
    return has_strict_row(conflict, is_strict) && std::ranges::all_of(conflict, is_positive) &&
           std::ranges::all_of(compute_signed_sum(sample, conflict), &Rational::is_zero);
  }
  const Scorer scorer(sample.get_features(), result.weights);
  std::vector<std::int64_t> estimates;
  scorer.estimate_all_scores(estimates, control);
  for (std::size_t row = 0; row < sample.get_row_count(); ++row) {
    const int sign = sample.get_label_sign(row);
    if (estimates[row] * sign > scorer.get_error_bound()) continue;
    if (scorer.compute_score(row).sign() * sign < is_strict[row]) return false;
  }
  return true;
}

}  // namespace

OriginAugmentedSample::OriginAugmentedSample(const Matrix& source, const Labels& signs,
                                             const RowIndices& rows)
    : features(select_signed_rows_with_origin(source, rows, signs)), labels(rows.size(), 1) {
  labels.push_back(0);
}

// The origin's multiplier is the sum of the others, so they remain coprime.
void remove_origin_row(Conflict& rows, std::size_t origin_index) {
  std::erase_if(rows, [&](const ConflictRow& entry) { return entry.row == origin_index; });
}

Separability decide_homogeneous(const LabeledMatrixView& sample, const Labels& is_strict,
                                const SeparabilityOptions& options, const Control& control) {
  Matrix features = sample.get_features();
  std::vector<FacialReductionStep> reductions;
  std::vector<Conflict> conflicts;
  Separability result;
  const auto stop_reason = run_until_stopped([&] {
    for (;;) {
      const LabeledMatrixView reduced_sample(features, sample.get_labels());
      result = decide_strict_system(reduced_sample, select_nontrivial_rows(features, is_strict),
                                    options, control);
      conflicts.push_back(result.conflict);
      if (result.conflict.empty() || has_strict_row(result.conflict, is_strict)) break;
      features = reductions.emplace_back(reduced_sample, result.conflict, control)
                     .project_rows(features, control);
    }
    if (reductions.empty() || result.verdict == Verdict::undecided) return;
    if (result.verdict == Verdict::not_separable) {
      result.conflict = lift_conflict(sample, conflicts, control);
    } else {
      for (std::size_t k = reductions.size(); k-- > 0;)
        result.weights = reductions[k].lift_weights(result.weights);
      make_coprime(result.weights);
    }
    if (!verify_homogeneous_result(sample, is_strict, result, control)) {
      throw std::logic_error("a lifted facial reduction result failed exact verification");
    }
  });
  if (!stop_reason) return result;
  result = {};
  result.stopped = stop_reason;
  return result;
}

}  // namespace percert::inline separability_module
