#include "features/integerize/integerize_unit.hpp"

#include <algorithm>

#include "features/integerize/branch_and_bound.hpp"
#include "features/integerize/game_oracle.hpp"
#include "features/integerize/knapsack_oracle.hpp"
#include "features/integerize/rounding.hpp"
#include "features/integerize/row_oracle.hpp"
#include "features/separability/truth_table_rows.hpp"
#include "model/boolean_function.hpp"
#include "numeric/integers.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline integerize_module {
namespace {

/// Returns the separator of `separability`, or moves its conflict into `result`.
std::optional<Unit> extract_separator(Separability separability, IntegerWeights& result) {
  if (separability.stopped) throw Stopped(*separability.stopped);
  if (separability.verdict == Verdict::separable)
    return Unit{{std::from_range, separability.weights}, separability.threshold};
  result.verdict = IntegerVerdict::not_separable;
  result.conflict = std::move(separability.conflict);
  return std::nullopt;
}

std::unique_ptr<SeparationOracle> make_game_oracle(const Expression& game, const Control& control) {
  if (game.games.at(0).weights.size() <= limits::cube_inputs)
    return std::make_unique<GameOracle>(game, control);
  return std::make_unique<KnapsackOracle>(game.games[0], control);
}

/// Implements the three methods for classes that are known to be separable.
struct UnitIntegerizer {
  SeparationOracle& oracle;
  const DesirabilityOrder* ranking;
  const IntegerizeOptions& options;
  const Control& control;
  IntegerWeights& result;

  Minimize get_objective_kind() const {
    return options.bits ? Minimize::max : options.minimize.value_or(Minimize::sum);
  }

  /// Stores `weights` if they improve the objective. They must admit an integer threshold.
  void update_incumbent(std::vector<Integer> weights) const {
    Integer objective = compute_weight_norm(weights, get_objective_kind());
    if (result.verdict == IntegerVerdict::found && objective >= result.objective) return;
    result.threshold = oracle.fit_threshold(weights).value();
    result.weights = std::move(weights);
    result.objective = std::move(objective);
    result.verdict = IntegerVerdict::found;
  }

  void try_rounding(const std::vector<Rational>& weights) const {
    const std::size_t cost_per_trial =
        ranking != nullptr ? 1UZ << (weights.size() / 2 + 1) : 64 * (weights.size() + 1);
    const std::size_t max_trials = std::clamp<std::size_t>((1UZ << 24) / cost_per_trial, 16, 1024);
    oracle.set_reference_weights(scale_to_integers(weights, compute_common_denominator(weights)));
    const auto is_feasible = [&](auto& trial) { return oracle.fit_threshold(trial).has_value(); };
    update_incumbent(
        round_weights(weights, is_feasible, max_trials, get_max_weight(options), control));
  }

  /// Zeroes the dummies and, if requested, averages each type: a mean of valid units is valid.
  std::vector<Rational> symmetrize_weights(std::vector<Rational> weights) const {
    for (const std::size_t dummy_input : result.dummies) weights[dummy_input] = 0;
    if (!options.preserve_types) return weights;
    for (const std::vector<std::size_t>& symmetry_class : result.types) {
      Rational sum;
      for (const std::size_t j : symmetry_class) sum += abs(weights[j]);
      for (const std::size_t j : symmetry_class)
        weights[j] = weights[j].sign() * sum / symmetry_class.size();
    }
    return weights;
  }

  void run_method(const RealUnit& source_unit) const {
    Unit unit = approximate_separator(source_unit, oracle, control);
    unit.weights = symmetrize_weights(std::move(unit.weights));
    if (options.method == IntegerMethod::proof) {
      if (!options.preserve_types) return run_construction(source_unit);
      // Approximation moves a tied row slightly off the threshold. Restore the tie.
      if (source_unit.has_tie)
        unit.threshold =
            compute_score_bounds(oracle, unit.weights).scores[0].value_or(unit.threshold);
      return run_construction(to_real_unit(unit));
    }
    if (options.method == IntegerMethod::minimal) return find_minimal_weights(unit.weights);
    try_rounding(unit.weights);
    if (options.bits) reduce_to_width(get_max_weight(options).value());
  }

  void run_construction(const RealUnit& source_unit) const {
    auto new_result = to_integer_weights(construct_integer_unit(source_unit, oracle, control));
    new_result.types = std::move(result.types);
    new_result.dummies = std::move(result.dummies);
    result = std::move(new_result);
  }

  void run_branch_and_bound(const std::optional<Integer>& target_objective,
                            std::vector<std::vector<std::int64_t>> forms = {}) const {
    const WeightSearchGoal goal{
        {get_objective_kind(), options.preserve_types, true}, target_objective, std::move(forms)};
    minimize_integer_weights(oracle, ranking, goal, result, control);
    result.threshold = oracle.fit_threshold(result.weights).value();
  }

  // On binary inputs, branch and bound is usually faster than rounding.
  void find_minimal_weights(const std::vector<Rational>& weights) const {
    if (ranking != nullptr && !ranking->empty()) {
      update_incumbent(scale_to_integers(weights, compute_common_denominator(weights)));
    } else {
      try_rounding(weights);
    }
    if (result.objective != 0) run_branch_and_bound(std::nullopt);
  }

  /// A hyperplane with a larger margin tolerates coarser rounding than the source unit may.
  void reduce_to_width(const Integer& max_weight) const {
    const LabeledMatrixView* const sample = oracle.get_sample();
    for (const bool use_max_margin : {false, true}) {
      if (sample == nullptr || result.objective <= max_weight) break;
      const auto unit =
          extract_separator(decide_separability(sample->get_features(), sample->get_labels(),
                                                {.max_margin = use_max_margin}, control),
                            result);
      if (unit) try_rounding(unit->weights);
    }
    if (result.objective <= max_weight || oracle.get_input_count() > limits::branching_features)
      return;
    BoundedWeightCandidate candidate;
    if (sample) candidate = search_bounded_weights(oracle, result.weights, max_weight, control);
    if (candidate.weights) update_incumbent(std::move(*candidate.weights));
    if (result.objective > max_weight)
      run_branch_and_bound(max_weight, std::move(candidate.branching_forms));
  }
};

/// Runs `run_search`, and derives the verdict from any limit reached and from `options.bits`.
template <class Search>
IntegerWeights run_unit_search(const IntegerizeOptions& options, const Search& run_search) {
  IntegerWeights result;
  if (const auto reason = run_until_stopped([&] { run_search(result); })) result.stopped = reason;
  const std::optional<Integer> max_weight = get_max_weight(options);
  if (max_weight && result.verdict == IntegerVerdict::found) {
    if (result.objective <= *max_weight) {
      result.objective = compute_weight_norm(result.weights, Minimize::sum);
      result.lower_bound = 0;
      result.proof = {};
    } else {
      result.verdict = result.lower_bound > *max_weight ? IntegerVerdict::too_few_bits
                                                        : IntegerVerdict::undecided;
    }
  }
  if (result.is_optimal() || result.verdict == IntegerVerdict::too_few_bits) result.stopped.reset();
  return result;
}

/// A function with don't-cares has no desirability order, so its rows are listed explicitly.
IntegerWeights integerize_care_set(const FunctionOutput& output, const RealUnit& source_unit,
                                   const IntegerizeOptions& options, const Control& control) {
  const TruthTable& on_set = output.on_set.value();
  if (output.get_row_count() > limits::function_cells / (on_set.get_input_count() + 1)) {
    throw_input_error(ErrorCode::limit_exceeded, "the care set exceeds the limit of {} values",
                      fmt::group_digits(limits::function_cells));
  }
  const std::vector<std::size_t> care_rows = list_set_bits(output.care_set.value());
  const Dataset data = make_assignment_dataset(function_of({on_set}), care_rows, control);
  IntegerWeights result =
      integerize_on_rows(data.features, data.targets[0].labels, &source_unit, options, control);
  for (BoundNode& node : result.proof.tree) {
    for (BoundTerm& term : node.terms) {
      if (term.kind == BoundTerm::Kind::row) term.index = care_rows[term.index];
    }
  }
  return result;
}

/// Returns a unit that computes `output`, or stores a conflict in `result`.
std::optional<Unit> find_realizing_unit(const FunctionOutput& output, IntegerWeights& result,
                                        const Control& control) {
  if (!output.expression || !is_compound_game(*output.expression)) {
    return extract_separator(decide_output_separability(compute_on_off_sets(output), {}, control),
                             result);
  }
  if (const auto* const game = output.expression->get_if_game()) return game->to_unit();
  return extract_separator(separate_compound_game(*output.expression, control), result);
}

}  // namespace

std::optional<Integer> get_max_weight(const IntegerizeOptions& options) {
  if (!options.bits) return std::nullopt;
  return (Integer(1) << (*options.bits - 1)) - 1;
}

IntegerWeights integerize_on_rows(const Matrix& rows, const Labels& labels,
                                  const RealUnit* source_unit, const IntegerizeOptions& options,
                                  const Control& control) {
  if (options.method == IntegerMethod::minimal && rows.columns() > limits::branching_features) {
    throw_input_error(
        ErrorCode::limit_exceeded, "{} supports at most {} features, but there are {}",
        OptionReference{"method", "minimal"}, limits::branching_features, rows.columns());
  }
  return run_unit_search(options, [&](IntegerWeights& result) {
    RowOracle oracle(rows, labels, control);
    const UnitIntegerizer integerizer{oracle, nullptr, options, control, result};
    if (source_unit != nullptr &&
        compute_score_bounds(oracle, approximate_separator(*source_unit, oracle, control).weights)
            .has_gap())
      return integerizer.run_method(*source_unit);
    const auto unit = extract_separator(decide_separability(rows, labels, {}, control), result);
    if (unit) integerizer.run_method(to_real_unit(*unit));
  });
}

IntegerWeights integerize_on_cube(const FunctionOutput& output, const RealUnit* source_unit,
                                  const IntegerizeOptions& options, const Control& control) {
  std::optional<IntegerWeights> care_set_result;
  IntegerWeights cube_result = run_unit_search(options, [&](IntegerWeights& result) {
    const std::optional<Unit> unit = find_realizing_unit(output, result, control);
    if (!unit) return;
    if (output.care_set) {
      care_set_result = integerize_care_set(output, to_real_unit(*unit), options, control);
      return;
    }
    const Expression game = to_voting_game(*unit);
    Control unit_control = control;
    const auto oracle = make_game_oracle(game, unit_control);
    const WeightedVotingGame& integer_game = game.games[0];
    const DesirabilityOrder ranking = compute_desirability_order(
        *oracle, {scale_to_integers(integer_game.weights, 1), numerator(integer_game.quota) - 1});
    record_types_and_dummies(ranking, oracle->get_input_count(), result);
    const UnitIntegerizer integerizer{*oracle, &ranking, options, unit_control, result};
    result.stopped = run_until_stopped([&] {
      integerizer.run_method(source_unit != nullptr ? *source_unit : to_real_unit(*unit));
      // All separators agree on every binary input, and the source weights may be badly scaled.
      if (options.method == IntegerMethod::compact && !options.bits &&
          result.objective > oracle->get_input_count()) {
        auto separator = extract_separator(separate_by_oracle(*oracle, unit_control), result);
        integerizer.try_rounding(integerizer.symmetrize_weights(separator.value().weights));
      }
    });
    if (!result.stopped || options.method != IntegerMethod::minimal) return;
    // An interrupted search may still hold the source weights, so try briefly to round them.
    constexpr double grace_seconds = 0.1;
    unit_control = Control().within(grace_seconds);
    run_until_stopped(
        [&] { integerizer.try_rounding(integerizer.symmetrize_weights(unit->weights)); });
  });
  return care_set_result ? *care_set_result : cube_result;
}

}  // namespace percert::inline integerize_module
