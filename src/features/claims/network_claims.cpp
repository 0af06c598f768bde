#include <algorithm>

#include "features/claims/counterexample_search.hpp"
#include "percert/network_training.hpp"

namespace percert::inline claims_module {
namespace {

/// Returns all units with weights in {0, 1, -1} and one of `thresholds`.
std::vector<Unit> enumerate_ternary_units(std::size_t input_count,
                                          const std::vector<Rational>& thresholds) {
  std::vector<Unit> units;
  units.reserve(thresholds.size());
  for (const Rational& threshold : thresholds) units.push_back({{}, threshold});
  for (std::size_t j = 0; j < input_count; ++j) {
    for (const Unit& prefix : std::exchange(units, {})) {
      for (const int weight : {0, 1, -1}) units.emplace_back(prefix).weights.emplace_back(weight);
    }
  }
  return units;
}

TwoLayerNetwork build_layers(const SmallSample& sample, TwoLayerForm form, const Control& control) {
  TruthTable table(sample.get_column_count());
  for (std::size_t x = 0; x < table.size(); ++x) table.set_bit(x, sample.labels[x] != 0);
  return build_two_layer(function_of({table}), form, control);
}

Violation check_any_scaling(const CounterexampleSearch& search, const SmallSample& sample) {
  const Training run = search.train_perceptron(sample);
  if (run.outcome != Outcome::converged) return {};
  for (const Rational& factor : {Rational(2), Rational(1, 2), Rational(-1)}) {
    const std::size_t error_count = search.count_errors(multiply_unit(run.unit, factor), sample);
    if (error_count == 0) continue;
    return ClaimViolation{format_finding("The separator {} scaled by {} misclassifies {}.",
                                         run.unit, factor, format_count(error_count, "row")),
                          {{"factor", factor}, {"errors", error_count}}};
  }
  return {};
}

Violation check_positive_tolerance(const CounterexampleSearch& search, const SmallSample& sample) {
  const Training run = search.train_perceptron(sample);
  if (run.outcome != Outcome::converged) return {};
  const auto tolerance = search.get_statistics(run.unit, sample).get_tolerance(run.unit.threshold);
  if (tolerance > 0) return {};
  return ClaimViolation{
      format_finding("The unit {} makes no errors, but has tolerance {}.", run.unit, tolerance),
      {{"tolerance", tolerance}}};
}

Violation check_rounding(const CounterexampleSearch& search, const SmallSample& sample) {
  const SmallSample hypercube = make_truth_table_sample(sample.get_column_count());
  for (const Unit& unit : enumerate_ternary_units(sample.get_column_count(), {0, 1, -1})) {
    if (search.compute_outputs(unit, sample) != sample.labels) continue;
    const Rational tolerance = search.get_statistics(unit, sample).get_tolerance(unit.threshold);
    const Rational delta = tolerance / (sample.get_column_count() + 1);
    const Labels outputs = search.compute_outputs(unit, hypercube);
    for (std::size_t j = 0; j < sample.get_column_count(); ++j) {
      Unit perturbed_unit = unit;
      perturbed_unit.weights[j] += delta * 3 / 4;
      const Labels perturbed_outputs = search.compute_outputs(perturbed_unit, hypercube);
      const auto first_mismatch = std::ranges::mismatch(outputs, perturbed_outputs).in1;
      if (first_mismatch == outputs.end()) continue;
      const auto x = static_cast<std::size_t>(first_mismatch - outputs.begin());
      return ClaimViolation{
          format_finding("The unit {} makes no errors, with delta = {}. With w{} = {} its "
                         "output at {} changes.",
                         unit, delta, j + 1, perturbed_unit.weights[j], hypercube.rows[x]),
          {{"delta", delta}, {"weight", perturbed_unit.weights[j]}}};
    }
  }
  return {};
}

Violation check_one_true_term(const CounterexampleSearch& search, const SmallSample& function) {
  const Network network = build_layers(function, TwoLayerForm::cover, search.control).to_network();
  std::vector<std::size_t> true_term_counts(function.rows.size());
  for (const Unit& term : network.layers.at(0)) {
    const Labels values = search.compute_outputs(term, function);
    for (std::size_t x = 0; x < values.size(); ++x) true_term_counts[x] += values[x];
  }
  const auto max_count = std::ranges::max_element(true_term_counts);
  if (*max_count <= 1) return {};
  const auto x = static_cast<std::size_t>(max_count - true_term_counts.begin());
  return ClaimViolation{
      format_finding("Its DNF has {}, of which {} are true at {}.",
                     format_count(network.layers[0].size(), "term"), *max_count, function.rows[x]),
      {{"true_terms", *max_count}}};
}

// The expansion of a minterm contains every product that includes its non-negated inputs.
Violation check_term_coefficients(const CounterexampleSearch& search, const SmallSample& function) {
  const auto network = build_layers(function, TwoLayerForm::polynomial, search.control);
  const TwoLayerOutput& output = network.outputs.at(0);
  for (std::size_t term_index = 0; term_index < output.unit_indices.size(); ++term_index) {
    const std::uint64_t term_mask = network.hidden_terms[output.unit_indices[term_index]][0];
    std::size_t occurrence_count = 0;
    for (std::size_t x = 0; x < function.rows.size(); ++x) {
      if ((x & ~term_mask) == 0) occurrence_count += function.labels[x];
    }
    const Rational coefficient = output.coefficients[term_index];
    if (coefficient == occurrence_count) continue;
    std::string term_name;
    for (const auto input_index :
         network.hidden_terms.get_positive_literals(output.unit_indices[term_index])) {
      term_name += format_finding(" x{}", input_index + 1);
    }
    return ClaimViolation{
        format_finding("The term{} has {} in the expansion, and the coefficient {}.", term_name,
                       format_count(occurrence_count, "occurrence"), coefficient),
        {{"occurrences", occurrence_count}, {"coefficient", coefficient}}};
  }
  return {};
}

Violation check_last_layer(const CounterexampleSearch& search, const SmallSample& function) {
  const Unit or_unit{std::vector<Rational>(function.get_column_count(), 1), 0};
  SmallSample hidden_sample{{}, function.labels};
  for (const std::uint8_t value : search.compute_outputs(or_unit, function)) {
    hidden_sample.rows.push_back({value});
  }
  const Training run = search.train_perceptron(hidden_sample);
  if (!run.cycle) return {};
  return describe_cycle(
      run, format_finding("Rows {} and {} become inseparable.", run.conflict.at(0).row + 1,
                          run.conflict.at(1).row + 1));
}

Violation check_hidden_layers(const CounterexampleSearch& search, const SmallSample& function) {
  const std::size_t input_count = function.get_column_count();
  const Unit zero_unit{std::vector<Rational>(input_count), 0};
  const Unit identity_unit{{1}, 0};
  const TrainingOptions options{.fixed_threshold = 0, .max_epochs = search.max_epochs};
  const NetworkTraining run =
      train_all_layers({input_count, Activation::step, {{zero_unit}, {identity_unit}}},
                       function.features(), function.labels, options, search.control);
  if (run.outcome == Outcome::undecided) throw UndecidedCase();
  if (!run.cycle) return {};
  for (const Unit& hidden_unit : enumerate_ternary_units(input_count, {0})) {
    if (search.compute_outputs(hidden_unit, function) != function.labels) continue;
    return describe_cycle(run,
                          format_finding("{}The hidden unit {} would make no errors.",
                                         run.stalled ? "No weight is updated. " : "", hidden_unit));
  }
  return {};
}

}  // namespace

std::vector<ClaimDefinition> get_unit_claims() {
  const SampleSpace binary_space{.max_rows = 4, .max_columns = 2, .both_classes = true};
  return {
      {"any-scaling", "Scaling a unit by a nonzero factor preserves it.",
       "The factor must be positive.",
       make_sample_search(check_any_scaling, binary_space,
                          ", and the trained unit scaled by 2, 1/2 and -1")},
      {"positive-tolerance",
       "A unit that classifies a finite sample correctly has a positive tolerance.",
       "It does after its threshold is centered between the classes.",
       make_sample_search(check_positive_tolerance, binary_space, ", and the trained unit")},
      {"rounding", "Rounding the weights within delta preserves the function on all inputs.",
       "It preserves the outputs on the sample from which delta was computed.",
       make_sample_search(check_rounding, binary_space,
                          ", and units over {-1, 0, 1} with one weight raised by 3/4 of delta")}};
}

std::vector<ClaimDefinition> get_network_claims() {
  return {{"one-true-term", "In any DNF at most one term is true.",
           "This holds for the canonical (minterm) DNF.",
           make_function_search(check_one_true_term, ", each with its cover DNF")},
          {"counting-coefficients",
           "Each coefficient of the two-layer polynomial counts its term's occurrences.",
           "The count is signed.", make_function_search(check_term_coefficients)},
          {"last-layer", "Training the last layer always converges.",
           "It does if the hidden layer's outputs are separable.",
           make_function_search(check_last_layer, ", with one fixed OR unit as the hidden layer")},
          {"hidden-layers", "The perceptron rule also trains hidden layers.",
           "There is no guarantee. A fixed layer of products always suffices; see two-layer.",
           make_function_search(check_hidden_layers,
                                " that one hidden unit over {-1, 0, 1} computes, from zero weights "
                                "and with thresholds fixed at 0")}};
}

}  // namespace percert::inline claims_module
