// Wolfe's nearest-point method in exact arithmetic, warm-started from a floating-point estimate.
//
// For dual coefficients u >= 0 that sum to 1, let w be the sum of u y x. A free threshold requires
// equal totals of u in both classes; a threshold that counts in the norm is -bias^2 times the sum
// of u y. The minimum-norm w is the maximum-margin separator. On an active set it gives every row
// the same functional margin y (w . x - threshold), which is one linear system. Invariant: u is
// feasible and positive on the active rows. A row with a smaller margin enters, rows whose
// coefficient would become negative leave, and the norm decreases, so no active set repeats. A
// correct estimate needs one linear solve.
#include "features/separability/max_margin.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <variant>

#include "features/separability/conflict.hpp"
#include "features/separability/row_nearest_point.hpp"
#include "features/separability/score_scanner.hpp"
#include "features/separability/working_set.hpp"
#include "linalg/dixon_solver.hpp"
#include "matrix/scorer.hpp"
#include "numeric/integers.hpp"

namespace percert::inline separability_module {
namespace {

/// Estimates the support vectors in double precision, by row generation on isotropically scaled
/// rows. A bias input much larger than the data approximates a free threshold.
RowIndices estimate_support_vectors(const LabeledMatrixView& sample,
                                    const std::optional<Rational>& bias_input,
                                    const Control& control) {
  constexpr double optimality_ratio = 1 - 0x1p-24;
  WorkingSet working_set(sample);
  const RowIndices initial_rows = working_set.select_initial_rows();
  const MatrixStorage& storage = sample.get_features().get_storage();
  auto preconditioner = DiagonalPreconditioner::make_isotropic(storage, initial_rows, bias_input);
  RowNearestPoint<double> problem(sample, std::move(preconditioner), PointNormalization::none,
                                  optimality_ratio);
  ScoreScanner scanner(sample);
  const auto add_rows = [&](const RowIndices& rows) {
    const RowIndices new_rows = working_set.add_rows(rows);
    problem.add_rows(new_rows, control);
    return !new_rows.empty();
  };
  const auto solve_relaxation = [&]() -> RelaxationResult<std::monostate> {
    // If the precision is exhausted near the optimum, the direction still selects the next rows.
    if (problem.solver.solve(control) == FloatSolveStatus::encloses_origin ||
        !(problem.solver.get_margin() > 0) || working_set.is_complete())
      return {};
    const auto weights = problem.preconditioner.round_weights(
        problem.solver.get_direction(), problem.solver.get_margin() * 0x1p-24);
    const Scorer scorer(sample.get_features(), weights);
    const auto bounds = scanner.compute_bounds(scorer, working_set.get_rows());
    scanner.compute_all_bounds(scorer, control);
    return std::unexpected(scanner.select_margin_violators(bounds, working_set.get_batch_size()));
  };
  if (add_rows(initial_rows)) generate_rows(solve_relaxation, add_rows);
  return problem.get_active_rows();
}

/// The minimum-norm solution on the active rows, up to a common positive factor.
struct ActiveSetOptimum {
  std::vector<Integer> duals;
  Integer threshold;
  Integer margin;  ///< The functional margin.
};

class MaxMarginSolver {
 public:
  MaxMarginSolver(const LabeledMatrixView& sample, std::optional<Rational> bias_input,
                  const Control& control)
      : sample_(sample), bias_input_(std::move(bias_input)), control_(control), scanner_(sample) {
    // The estimate is unusable if its rows are dependent or of one class.
    if (!initialize_active_set(estimate_support_vectors(sample, bias_input_, control)) ||
        !optimize_active_set(2)) {
      initialize_active_set(WorkingSet(sample).select_stratified_rows(bias_input_ ? 1 : 2));
      optimize_independent_set();
    }
    while (const auto row = find_violated_row()) {
      activate_row(*row);
      optimize_independent_set();
    }
    verify_optimality();
  }

  Conflict make_support(const std::vector<Integer>& duals) const {
    Conflict support;
    for (std::size_t i = 0; i < duals.size(); ++i) support.push_back({active_rows_[i], duals[i]});
    return support;
  }

  const ActiveSetOptimum& get_optimum() const { return optimum_; }
  const std::vector<Rational>& get_weights() const { return weights_; }
  Rational compute_squared_norm() const {
    const Integer scale = compute_common_denominator(weights_);
    Integer sum;
    for (const Integer& value : scale_to_integers(weights_, scale)) add_product(sum, value, value);
    return Rational(sum, scale * scale);
  }

 private:
  bool initialize_active_set(const RowIndices& rows) {
    std::array<std::size_t, 2> class_sizes{};
    for (const std::size_t row : rows) ++class_sizes.at(sample_.get_labels()[row]);
    const std::size_t class_count = (class_sizes[0] > 0 ? 1 : 0) + (class_sizes[1] > 0 ? 1 : 0);
    if (class_count < (bias_input_ ? 1 : 2)) return false;
    active_rows_.clear();
    duals_.clear();
    gram_matrix_.clear();
    for (const std::size_t row : rows) {
      activate_row(row);
      duals_.back() = std::max<std::size_t>(class_sizes.at(1 - sample_.get_labels()[row]), 1);
    }
    return true;
  }

  void activate_row(std::size_t row) {
    control_.throw_if_stopped(
        [&] { return "maximum margin, " + std::to_string(active_rows_.size()) + " rows"; });
    const std::vector<Rational> values = sample_.get_features().get_row(row);
    const Integer scale = compute_common_denominator(values);
    const auto scaled_values = scale_to_integers(values, scale * sample_.get_label_sign(row));
    const Scorer scorer(sample_.get_features(), scaled_values);
    active_rows_.push_back(row);
    duals_.emplace_back(0);
    gram_matrix_.emplace_back();
    for (std::size_t i = 0; i < active_rows_.size(); ++i) {
      gram_matrix_.back().push_back(scorer.compute_score(active_rows_[i]) *
                                    sample_.get_label_sign(active_rows_[i]) / scale);
      if (i + 1 < active_rows_.size()) gram_matrix_[i].push_back(gram_matrix_.back().back());
    }
  }

  void deactivate_row(std::size_t active_index) {
    const auto offset = static_cast<std::ptrdiff_t>(active_index);
    const auto erase_entry = [&](auto& values) { values.erase(values.begin() + offset); };
    erase_entry(active_rows_);
    erase_entry(duals_);
    erase_entry(gram_matrix_);
    for (auto& row : gram_matrix_) erase_entry(row);
  }

  /// The variables are the dual coefficients, the threshold and the functional margin.
  std::optional<ActiveSetOptimum> solve_active_system(unsigned max_primes) const {
    std::vector<Integer> entries;
    const auto add_equation = [&](std::vector<Rational> equation, int bias_term, int margin_term) {
      equation.insert(equation.end(), {bias_term, margin_term});
      std::ranges::move(scale_to_integers(equation, compute_common_denominator(equation)),
                        std::back_inserter(entries));
    };
    std::vector<Rational> balance_row;
    for (std::size_t i = 0; i < active_rows_.size(); ++i) {
      const int sign = sample_.get_label_sign(active_rows_[i]);
      add_equation(gram_matrix_[i], -sign, -1);
      balance_row.push_back(bias_input_ ? *bias_input_ * *bias_input_ * sign : Rational(sign));
    }
    add_equation(std::move(balance_row), bias_input_ ? 1 : 0, 0);
    auto values = find_null_vector(entries, active_rows_.size() + 2, control_, max_primes);
    if (!values) return std::nullopt;
    const int sign = std::accumulate(values->begin(), values->end() - 2, Integer(0)).sign();
    if (sign == 0) return std::nullopt;
    for (Integer& value : *values) value *= sign;
    return ActiveSetOptimum{
        {values->begin(), values->end() - 2}, values->end()[-2], values->back()};
  }

  /// Moves to the optimum of the active set, deactivating each row whose coefficient reaches 0.
  bool optimize_active_set(unsigned max_primes) {
    while (auto optimum = solve_active_system(max_primes)) {
      const std::vector<Integer>& target_duals = optimum->duals;
      if (std::ranges::all_of(target_duals,
                              [](const Integer& coefficient) { return coefficient > 0; })) {
        duals_ = target_duals;
        optimum_ = std::move(*optimum);
        return true;
      }
      step_towards_target(target_duals);
    }
    return false;
  }

  /// Only the ratios of the coefficients matter, so the step to the first zero needs no division.
  void step_towards_target(const std::vector<Integer>& target_duals) {
    Integer current_factor = 0;
    Integer target_factor = 1;
    for (std::size_t i = 0; i < active_rows_.size(); ++i) {
      if (target_duals[i] >= 0 || current_factor * duals_[i] + target_factor * target_duals[i] >= 0)
        continue;
      current_factor = -target_duals[i];
      target_factor = duals_[i];
    }
    for (std::size_t i = active_rows_.size(); i-- > 0;) {
      duals_[i] = current_factor * duals_[i] + target_factor * target_duals[i];
      if (duals_[i] == 0) deactivate_row(i);
    }
    make_coprime(duals_);
  }

  /// From a valid start the active rows remain independent, so some prime succeeds.
  void optimize_independent_set() {
    constexpr unsigned max_primes = 1000;
    if (!optimize_active_set(max_primes))
      throw std::logic_error("the active rows of the maximum margin are linearly dependent");
  }

  std::optional<std::size_t> find_violated_row() {
    weights_ = compute_signed_sum(sample_, make_support(optimum_.duals));
    const Integer scale = compute_common_denominator(weights_);
    const auto scaled_values = scale_to_integers(weights_, scale);
    const auto bounds =
        scanner_.compute_all_bounds(Scorer(sample_.get_features(), scaled_values), control_);
    std::optional<std::size_t> row;
    Rational min_margin = optimum_.margin;
    for (const int label : {0, 1}) {
      if (!bounds.scores.at(label)) continue;
      const Rational functional_margin =
          (*bounds.scores.at(label) / scale - optimum_.threshold) * (2 * label - 1);
      if (functional_margin >= min_margin) continue;
      min_margin = functional_margin;
      row = bounds.rows.at(label);
    }
    return row;
  }

  /// The last scan showed that every row attains the margin. If the weighted mean margin equals it,
  /// the primal and dual bounds coincide. This check is independent of the linear solves.
  void verify_optimality() const {
    Integer signed_sum;
    for (const auto& [row, dual] : make_support(optimum_.duals))
      add_product(signed_sum, dual, sample_.get_label_sign(row));
    const bool is_feasible = bias_input_
                                 ? *bias_input_ * *bias_input_ * signed_sum == -optimum_.threshold
                                 : signed_sum == 0;
    const Rational margin_sum = compute_squared_norm() - optimum_.threshold * signed_sum;
    const auto dual_sum = std::ranges::fold_left(optimum_.duals, Integer(0), std::plus<Integer>{});
    if (!is_feasible || optimum_.margin <= 0 || margin_sum != optimum_.margin * dual_sum) {
      throw std::logic_error("a maximum margin failed exact verification");
    }
  }

  const LabeledMatrixView& sample_;
  std::optional<Rational> bias_input_;
  const Control& control_;
  ScoreScanner scanner_;
  RowIndices active_rows_;
  std::vector<std::vector<Rational>> gram_matrix_;  ///< Dot products of the signed active rows.
  std::vector<Integer> duals_;                      ///< Up to a common positive factor.
  ActiveSetOptimum optimum_;
  std::vector<Rational> weights_;
};

}  // namespace

void maximize_margin(const LabeledMatrixView& sample, Separability& result,
                     const Control& control) {
  const MaxMarginSolver solver(sample, std::nullopt, control);
  const ActiveSetOptimum& optimum = solver.get_optimum();
  std::vector<Rational> coefficients = solver.get_weights();
  coefficients.emplace_back(optimum.threshold);
  result.weights = scale_to_integers(coefficients, compute_common_denominator(coefficients));
  make_coprime(result.weights);
  result.threshold = result.weights.back();
  result.weights.pop_back();

  MaxMargin& margin = result.margin.emplace();
  margin.squared = optimum.margin * optimum.margin / solver.compute_squared_norm();
  std::vector<Integer> duals = optimum.duals;
  make_coprime(duals);
  margin.support = solver.make_support(duals);
  std::ranges::sort(margin.support, {}, &ConflictRow::row);
}

Unit maximize_augmented_margin(const LabeledMatrixView& sample, const Rational& bias_input,
                               const Control& control) {
  const MaxMarginSolver solver(sample, bias_input, control);
  return {solver.get_weights(), solver.get_optimum().threshold};
}

}  // namespace percert::inline separability_module
