// Row generation with an engine as the solver of the relaxation. Its weights are scored exactly on
// all rows: either the classes have a gap, which is the proof, or the most violated rows are added.
// In practice a tall sample needs about ten iterations and a few rows per column. Every verdict
// passes through ClassScoreBounds::has_gap or is_conflict.
#include "features/separability/search.hpp"

#include <algorithm>
#include <stdexcept>

#include "features/separability/conflict.hpp"
#include "features/separability/engine.hpp"
#include "features/separability/score_scanner.hpp"
#include "features/separability/weight_reduction.hpp"
#include "features/separability/working_set.hpp"
#include "support/stop.hpp"

namespace percert::inline separability_module {
namespace {

class SeparatorSearch {
 public:
  SeparatorSearch(const LabeledMatrixView& sample, const Control& control, Separability& result,
                  RowIndices warm_start_rows = {})
      : sample_(sample),
        control_(control),
        result_(result),
        scanner_(sample),
        warm_start_rows_(std::move(warm_start_rows)) {}

  /// Returns the rows of the conflict, or else the active rows of the last engine.
  RowIndices get_active_rows() const {
    if (!result_.conflict.empty()) return get_conflict_rows(result_.conflict);
    return engine_ ? engine_->get_active_rows() : warm_start_rows_;
  }

  /// Returns whether `method` reached a verdict.
  bool run_method(SeparabilityMethod method) {
    result_.method = method;
    using enum SeparabilityMethod;
    if (method == simplex) return run_engine(make_simplex_engine(sample_));
    if (method == z3) return run_engine(make_z3_engine(sample_));
    if (method != doubles) return run_engine(make_float_engine(sample_, method));
    if (try_duplicate_conflict() || run_engine(make_float_engine(sample_, method))) return true;
    auto fallback_engine =
        make_orthogonalized_engine(sample_, WorkingSet(sample_).select_initial_rows(), control_);
    return fallback_engine && run_engine(std::move(fallback_engine));
  }

 private:
  bool run_engine(std::unique_ptr<SeparabilityEngine> engine) {
    WorkingSet working_set(sample_);
    // Double precision minimizes the iteration count; slower methods minimize the row count.
    const bool is_double_precision = result_.method == SeparabilityMethod::doubles;
    const std::size_t batch_size =
        is_double_precision ? working_set.get_batch_size() : 1 + sample_.get_column_count() / 4;
    RowIndices initial_rows = is_double_precision ? working_set.select_initial_rows()
                                                  : working_set.select_stratified_rows(2);
    initial_rows.append_range(get_active_rows());
    engine_ = std::move(engine);
    const auto add_rows = [&](const RowIndices& rows) {
      const RowIndices new_rows = working_set.add_rows(rows);
      engine_->add_rows(new_rows, control_);
      return !new_rows.empty();
    };
    add_rows(initial_rows);
    return generate_rows([&] { return solve_relaxation(working_set, batch_size); }, add_rows)
        .value_or(false);
  }

  /// The final result is whether the engine reached a verdict.
  RelaxationResult<bool> solve_relaxation(WorkingSet& working_set, std::size_t batch_size) {
    EngineProposal proposal = engine_->propose_solution(control_);
    if (auto* rows = std::get_if<Conflict>(&proposal)) return accept_conflict(std::move(*rows));
    auto* weights = std::get_if<WeightVector>(&proposal);
    if (weights == nullptr) return false;

    const Scorer scorer(sample_.get_features(), *weights);
    const ClassScoreBounds bounds = scanner_.compute_bounds(scorer, working_set.get_rows());
    if (!bounds.has_gap()) return false;
    const auto accept_separator = [&](const ClassScoreBounds& final_bounds) {
      IntegerUnit unit = shrink_weights(sample_, std::move(*weights), final_bounds,
                                        working_set.get_rows(), scanner_, control_);
      result_.weights = std::move(unit.weights);
      result_.threshold = std::move(unit.threshold);
      result_.verdict = Verdict::separable;
      return true;
    };
    if (working_set.is_complete()) return accept_separator(bounds);
    const ClassScoreBounds all_bounds = scanner_.compute_all_bounds(scorer, control_);
    RowIndices violated_rows = scanner_.select_margin_violators(bounds, batch_size);
    violated_rows.append_range(all_bounds.rows);
    if (all_bounds.has_gap()) {
      working_set.add_rows(violated_rows);
      return accept_separator(all_bounds);
    }
    result_.separated_row_count =
        std::max({result_.separated_row_count, working_set.get_rows().size(),
                  scanner_.count_correct_rows(bounds, scorer.get_error_bound())});
    return std::unexpected(std::move(violated_rows));
  }

  /// Real data often has equal rows with opposite labels. The test costs one scan, which is
  /// negligible unless the sample is tall, or so wide that a few scans decide it.
  bool try_duplicate_conflict() {
    const std::size_t column_count = sample_.get_column_count();
    const std::size_t row_count = sample_.get_row_count();
    if (row_count > 2 * column_count * column_count || row_count <= column_count) return false;
    auto conflict = find_duplicate_conflict(sample_, control_);
    return conflict && accept_conflict(std::move(*conflict));
  }

  bool accept_conflict(Conflict conflict) {
    if (!is_conflict(sample_, conflict)) return false;
    result_.conflict = std::move(conflict);
    result_.verdict = Verdict::not_separable;
    return true;
  }

  const LabeledMatrixView& sample_;
  const Control& control_;
  Separability& result_;
  ScoreScanner scanner_;
  RowIndices warm_start_rows_;
  std::unique_ptr<SeparabilityEngine> engine_;
};

/// Each dense row slows Z3 considerably, so a double-precision search selects its initial rows.
/// This affects only the row order; Z3 decides the verdict.
RowIndices select_initial_z3_rows(const LabeledMatrixView& sample, const Control& control) {
  Separability float_result;
  SeparatorSearch float_search(sample, control, float_result);
  float_search.run_method(SeparabilityMethod::doubles);
  return float_search.get_active_rows();
}

}  // namespace

Separability search_separator(const LabeledMatrixView& sample,
                              std::span<const SeparabilityMethod> methods, const Control& control) {
  Separability result;
  if (sample.get_positive_count() == 0 || sample.get_positive_count() == sample.get_row_count()) {
    result.verdict = Verdict::separable;
    result.method = SeparabilityMethod::one_class;
    result.weights.resize(sample.get_column_count());
    result.threshold = sample.get_positive_count() == 0 ? 1 : -1;
    return result;
  }
  result.method = methods.front();
  result.stopped = run_until_stopped([&] {
    const bool uses_z3 = result.method == SeparabilityMethod::z3;
    SeparatorSearch search(sample, control, result,
                           uses_z3 ? select_initial_z3_rows(sample, control) : RowIndices());
    if (std::ranges::none_of(methods, [&](auto method) { return search.run_method(method); })) {
      throw std::logic_error("no separability method passed exact verification");
    }
    result.separated_row_count = 0;
  });
  return result;
}

}  // namespace percert::inline separability_module
