// For fixed weights, the rows of class a give upper bounds on threshold(a) - threshold(b). These
// difference constraints are solved in integers by shortest paths (Bellman 1958).
#include <algorithm>
#include <ranges>

#include "features/integerize/branch_and_bound.hpp"
#include "features/integerize/integerize_unit.hpp"
#include "features/integerize/real_unit.hpp"
#include "features/integerize/rounding.hpp"
#include "numeric/integers.hpp"
#include "support/stop.hpp"

namespace percert::inline integerize_module {
namespace {

/// The minimum over the rows of `true_class` of its dot product minus that of `competing_class`.
struct PairwiseMargin {
  std::size_t true_class;
  std::size_t competing_class;
  Rational min_gap;

  /// The earlier class wins a tie, so the bound is strict for the later one.
  Integer get_threshold_bound() const {
    return true_class < competing_class ? compute_floor(min_gap) : -compute_floor(-min_gap) - 1;
  }
};

/// Every `weights` argument concatenates the weights of all classes.
class ThresholdFitter {
 public:
  ThresholdFitter(const Matrix& rows, const LayerOutputs& class_labels, const Control& control)
      : positive_labels_(rows.rows(), 1),
        sample_(rows, positive_labels_),
        scanner_(sample_),
        control_(control) {
    for (const Labels& labels : class_labels) {
      RowIndices& class_rows = class_rows_.emplace_back();
      for (std::size_t row = 0; row < labels.size(); ++row) {
        if (labels[row] != 0) class_rows.push_back(row);
      }
    }
  }

  /// Returns nothing if the score differences of two classes overlap.
  std::optional<std::vector<PairwiseMargin>> compute_margins(const std::vector<Integer>& weights) {
    std::vector<PairwiseMargin> margins;
    for (std::size_t a = 0; a < class_rows_.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        control_.throw_if_stopped();
        if (!class_rows_[a].empty()) margins.push_back(compute_margin(weights, a, b));
        if (!class_rows_[b].empty()) margins.push_back(compute_margin(weights, b, a));
        if (class_rows_[a].empty() || class_rows_[b].empty()) continue;
        if (margins.back().min_gap + margins[margins.size() - 2].min_gap <= 0) return std::nullopt;
      }
    }
    return margins;
  }

  /// Returns the largest thresholds that do not exceed `thresholds` and preserve every prediction.
  std::optional<std::vector<Integer>> fit_thresholds(const std::vector<Integer>& weights,
                                                     std::vector<Integer> thresholds) {
    const auto margins = compute_margins(weights);
    for (std::size_t iteration = 0; margins && iteration < class_rows_.size(); ++iteration) {
      control_.throw_if_stopped();
      bool has_changed = false;
      for (const PairwiseMargin& margin : *margins) {
        const Integer max_threshold =
            thresholds[margin.competing_class] + margin.get_threshold_bound();
        if (thresholds[margin.true_class] <= max_threshold) continue;
        thresholds[margin.true_class] = max_threshold;
        has_changed = true;
      }
      if (!has_changed) return thresholds;
    }
    return std::nullopt;
  }

 private:
  PairwiseMargin compute_margin(const std::vector<Integer>& weights, std::size_t true_class,
                                std::size_t competing_class) {
    const std::size_t column_count = sample_.get_column_count();
    std::vector<Integer> difference(column_count);
    for (std::size_t j = 0; j < column_count; ++j)
      difference[j] =
          weights[true_class * column_count + j] - weights[competing_class * column_count + j];
    const Scorer scorer(sample_.get_features(), difference);
    return {true_class, competing_class,
            scanner_.compute_bounds(scorer, class_rows_[true_class]).scores[1].value_or(0)};
  }

  Labels positive_labels_;
  LabeledMatrixView sample_;
  ScoreScanner scanner_;
  const Control& control_;
  std::vector<RowIndices> class_rows_;
};

template <class Number>
struct MachineWeights {
  std::vector<Number> weights, thresholds;
};

std::vector<Integer> scale_and_round(const std::vector<Rational>& values, const Rational& scale) {
  const auto round_value = [&](const auto& x) { return compute_floor(x * scale + Rational(1, 2)); };
  return {std::from_range, values | std::views::transform(round_value)};
}

/// Returns a rational machine with the same predictions: `layer` itself, if possible.
std::optional<MachineWeights<Rational>> approximate_linear_machine(const RealLayer& layer,
                                                                   ThresholdFitter& fitter,
                                                                   bool has_rounded_rows,
                                                                   const Control& control) {
  constexpr long max_bits_for_rounded_rows = 1024;
  const bool is_exact = !has_rounded_rows && std::ranges::all_of(layer, &RealUnit::is_rational);
  for (long precision_bits = 64; !has_rounded_rows || precision_bits <= max_bits_for_rounded_rows;
       precision_bits *= 2) {
    MachineWeights<Rational> machine;
    for (const RealUnit& source_unit : layer) {
      const Unit unit = source_unit.approximate_unit(precision_bits, control);
      machine.weights.append_range(unit.weights);
      machine.thresholds.push_back(unit.threshold);
    }
    if (is_exact) return machine;
    const Integer scale = compute_common_denominator(machine.weights) << precision_bits;
    const auto thresholds = fitter.fit_thresholds(scale_to_integers(machine.weights, scale),
                                                  scale_and_round(machine.thresholds, scale));
    if (!thresholds) continue;
    for (auto k = 0UZ; k < layer.size(); ++k) machine.thresholds[k] = {(*thresholds)[k], scale};
    return machine;
  }
  return std::nullopt;
}

MachineWeights<Integer> round_machine(const MachineWeights<Rational>& machine,
                                      ThresholdFitter& fitter,
                                      const std::optional<Integer>& max_weight,
                                      const Control& control) {
  constexpr std::size_t max_trials = 64;
  Rational norm;
  for (const Rational& weight : machine.weights) norm = std::max(norm, abs(weight));
  const auto fit_thresholds = [&](const std::vector<Integer>& weights) {
    const Rational scale = norm == 0 ? 1 : compute_weight_norm(weights, Minimize::max) / norm;
    return fitter.fit_thresholds(weights, scale_and_round(machine.thresholds, scale));
  };
  const auto is_feasible = [&](const auto& weights) { return fit_thresholds(weights).has_value(); };
  const auto weights = round_weights(machine.weights, is_feasible, max_trials, max_weight, control);
  return {weights, fit_thresholds(weights).value()};
}

// Adding k times a small offset to threshold k resolves each tie for the earlier class. If each
// score then changes by less than half the minimum margin, every prediction is preserved.
std::vector<IntegralitySteps> construct_integer_machine(MachineWeights<Rational> machine,
                                                        ThresholdFitter& fitter, const Matrix& rows,
                                                        const Control& control) {
  const Integer scale = compute_common_denominator(machine.weights);
  const auto margins = fitter.compute_margins(scale_to_integers(machine.weights, scale)).value();
  std::vector<Rational>& thresholds = machine.thresholds;
  const std::vector<Rational> source_thresholds = thresholds;
  bool has_tie = false;
  const auto find_min_positive_margin = [&] {
    std::optional<Rational> min_margin;
    for (const auto& [true_class, competing_class, score] : margins) {
      const Rational margin = score / scale - thresholds[true_class] + thresholds[competing_class];
      has_tie |= margin == 0;
      if (margin > 0 && (!min_margin || margin < *min_margin)) min_margin = margin;
    }
    return min_margin.value_or(1);
  };
  const Rational offset = find_min_positive_margin() / thresholds.size();
  for (std::size_t k = 0; has_tie && k < thresholds.size(); ++k) thresholds[k] += offset * k;

  IntegralitySteps shared_steps;
  shared_steps.tolerance = find_min_positive_margin() / 2;
  shared_steps.max_input_norm = compute_max_input_norm(rows, control);
  std::vector<IntegralitySteps> results(thresholds.size(), shared_steps);
  Integer multiplier = 1;
  for (std::size_t k = 0; k < results.size(); ++k) {
    const Rational* const class_weights = machine.weights.data() + k * rows.columns();
    std::vector<Rational> parameters(class_weights, class_weights + rows.columns());
    for (const auto& weight : parameters) results[k].source_parameters.push_back(to_string(weight));
    results[k].source_parameters.push_back(to_string(source_thresholds[k]));
    results[k].is_threshold_adjusted = thresholds[k] != source_thresholds[k];
    parameters.push_back(results[k].threshold = thresholds[k]);
    approximate_parameters(parameters, 0, results[k], control);
    multiplier = lcm(multiplier, results[k].multiplier);
  }
  for (IntegralitySteps& steps : results) steps.multiplier = multiplier;
  return results;
}

}  // namespace

LayerWeights integerize_linear_machine(const RealLayer& machine, const Matrix& rows,
                                       const LayerOutputs& class_labels, bool has_rounded_rows,
                                       const IntegerizeOptions& options, const Control& control) {
  std::vector<IntegerWeights> results(machine.size());
  const auto stop_reason = run_until_stopped([&] {
    ThresholdFitter fitter(rows, class_labels, control);
    const auto parameters = approximate_linear_machine(machine, fitter, has_rounded_rows, control);
    if (!parameters) return;
    if (options.method == IntegerMethod::proof) {
      const auto steps = construct_integer_machine(*parameters, fitter, rows, control);
      for (std::size_t k = 0; k < results.size(); ++k) results[k] = to_integer_weights(steps[k]);
      return;
    }
    const std::optional<Integer> max_weight = get_max_weight(options);
    const auto [weights, thresholds] = round_machine(*parameters, fitter, max_weight, control);
    const bool is_valid = !max_weight || compute_weight_norm(weights, Minimize::max) <= *max_weight;
    for (std::size_t k = 0; k < results.size(); ++k) {
      const Integer* const class_weights = weights.data() + k * rows.columns();
      results[k].verdict = is_valid ? IntegerVerdict::found : IntegerVerdict::undecided;
      results[k].weights.assign(class_weights, class_weights + rows.columns());
      results[k].threshold = thresholds[k];
      results[k].objective = compute_weight_norm(results[k].weights, Minimize::sum);
    }
  });
  for (IntegerWeights& class_result : results) class_result.stopped = stop_reason;
  return results;
}

}  // namespace percert::inline integerize_module
