#include <optional>

#include "features/separability/conflict.hpp"
#include "features/separability/engine.hpp"
#include "features/separability/row_nearest_point.hpp"
#include "solver/nearest_point/extended_precision.hpp"
#include "solver/nearest_point/hildreth_solver.hpp"

namespace percert::inline separability_module {
namespace {

template <class Real>
class FloatEngine final : public SeparabilityEngine {
 public:
  explicit FloatEngine(const LabeledMatrixView& sample,
                       std::optional<DiagonalPreconditioner> preconditioner = {})
      : sample_(sample), preconditioner_(std::move(preconditioner)) {}

  void add_rows(const RowIndices& rows, const Control& control) override {
    if (problem_) return problem_->add_rows(rows, control);
    if (!preconditioner_) preconditioner_.emplace(sample_.get_features().get_storage(), rows);
    problem_.emplace(sample_, std::move(*preconditioner_));
    if constexpr (std::is_same_v<Real, double>) hildreth_.emplace(problem_->points);
    problem_->points.reserve(std::min(sample_.get_row_count(), 3 * rows.size()));
    problem_->add_rows(rows, control);
    // A higher precision is warm-started from the active rows of the previous one.
    if (!hildreth_) problem_->warm_start(control);
  }

  EngineProposal propose_solution(const Control& control) override {
    if (hildreth_) {
      const DiagonalPreconditioner& preconditioner = problem_->preconditioner;
      if (hildreth_->solve(control))
        return preconditioner.round_weights(hildreth_->get_direction(), hildreth_->get_margin());
      problem_->solver.warm_start(hildreth_->get_points_by_weight(), control);
      hildreth_.reset();
    }
    const FloatSolveStatus status = problem_->solver.solve(control);
    if (status == FloatSolveStatus::half_space) return problem_->round_weights();
    if (status != FloatSolveStatus::encloses_origin) return NoProposal{};
    auto conflict = solve_conflict_multipliers(sample_, get_active_rows(), control);
    return conflict ? EngineProposal(std::move(*conflict)) : NoProposal{};
  }

  RowIndices get_active_rows() const override { return problem_->get_active_rows(); }

 private:
  const LabeledMatrixView& sample_;
  /// If not given, it is estimated from the first rows. It is then moved into `problem_`.
  std::optional<DiagonalPreconditioner> preconditioner_;
  std::optional<RowNearestPoint<Real>> problem_;
  std::optional<HildrethSolver> hildreth_;
};

}  // namespace

std::unique_ptr<SeparabilityEngine> make_orthogonalized_engine(
    const LabeledMatrixView& sample, const RowIndices& representative_rows,
    const Control& control) {
  DiagonalPreconditioner preconditioner(sample.get_features().get_storage(), representative_rows);
  if (!preconditioner.orthogonalize_columns(representative_rows, control)) return nullptr;
  return std::make_unique<FloatEngine<double>>(sample, std::move(preconditioner));
}

std::unique_ptr<SeparabilityEngine> make_float_engine(const LabeledMatrixView& sample,
                                                      SeparabilityMethod precision) {
  using enum SeparabilityMethod;
  if (precision == doubles) return std::make_unique<FloatEngine<double>>(sample);
  if (precision == digits_56) return std::make_unique<FloatEngine<Float56>>(sample);
  return std::make_unique<FloatEngine<Float300>>(sample);
}

}  // namespace percert::inline separability_module
