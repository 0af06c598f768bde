// Each check receives a valid result, and then copies of it with one corrupted field.
#include "features/theorems/checks.hpp"

#include "features/integerize/integerize_unit.hpp"
#include "percert/table.hpp"
#include "test_support/catch.hpp"
#include "test_support/files.hpp"

using namespace percert;

namespace {

struct TheoremFixture {
  explicit TheoremFixture(std::string_view file_name)
      : data(read_table(testing::get_case_path(file_name))) {}

  Separability solve_separability(Backend backend = Backend::native) const {
    return decide_separability(data, {backend}).at(0);
  }
  Training train_perceptron(const TrainingOptions& options = {}) const {
    return train(data, options).at(0);
  }

  Dataset data;
  LabeledMatrixView sample{data.features, data.targets[0].labels};
  RowNormBounds norm_bounds = compute_row_norm_bounds(data.features, {});
};

template <class Result>
using Corruptions = std::initializer_list<std::type_identity_t<void (*)(Result&)>>;

template <class Result, class Check>
void check_detects_corruptions(const Result& result, const Check& check,
                               Corruptions<Result> corruptions) {
  CHECK(to_string(check(result).status) == "holds");
  std::size_t corruption_index = 0;
  for (const auto apply_corruption : corruptions) {
    INFO("corruption " << ++corruption_index);
    Result corrupted_result = result;
    apply_corruption(corrupted_result);
    CHECK(to_string(check(corrupted_result).status) == "fails");
  }
}

}  // namespace

TEST_CASE("the separability checks detect corrupted separators and certificates") {
  const TheoremFixture and_fixture("and.csv");
  check_detects_corruptions(
      and_fixture.solve_separability(),
      [&](const Separability& result) { return check_alternative(and_fixture.sample, result, {}); },
      {[](Separability& result) { result.threshold = result.weights[0]; },
       [](Separability& result) { result.weights[0] = -result.weights[0]; },
       [](Separability& result) { result.weights.pop_back(); },
       [](Separability& result) { result.conflict = {{0, 1}}; },
       [](Separability& result) { result.verdict = Verdict::not_separable; }});

  const TheoremFixture xor_fixture("xor.csv");
  check_detects_corruptions(
      xor_fixture.solve_separability(),
      [&](const Separability& result) { return check_alternative(xor_fixture.sample, result, {}); },
      {[](Separability& result) { ++result.conflict[0].multiplier; },
       [](Separability& result) { result.conflict[0].row = 4; },
       [](Separability& result) { result.conflict.clear(); },
       [](Separability& result) { result.conflict = {{0, 1}, {0, 1}, {1, 2}, {2, 2}, {3, 2}}; }});
  const Separability z3_result = xor_fixture.solve_separability(Backend::z3);
  check_detects_corruptions(z3_result,
                            [&](const Separability& result) {
                              return check_z3_agreement(xor_fixture.sample, Verdict::not_separable,
                                                        result, {});
                            },
                            {[](Separability& result) { result.conflict.pop_back(); }});
  CHECK(check_z3_agreement(xor_fixture.sample, Verdict::separable, z3_result, {}).status ==
        TheoremStatus::fails);
}

TEST_CASE("the training checks detect corrupted runs") {
  const TheoremFixture and_fixture("and.csv");
  const Training run = and_fixture.train_perceptron();
  check_detects_corruptions(run,
                            [&](const Training& result) {
                              return check_convergence(and_fixture.sample, TieRule::negative,
                                                       result, {});
                            },
                            {[](Training& result) { ++result.unit.threshold; },
                             [](Training& result) { result.outcome = percert::Outcome::cycled; }});
  // The final weights leave a class-0 row on the hyperplane.
  CHECK(check_convergence(and_fixture.sample, TieRule::mistake, run, {}).status ==
        TheoremStatus::fails);

  // R^2 = 3, |u|^2 = 17 and the minimum functional margin is 1.
  const auto run_novikoff_check = [&](const Unit& separator, const Training& result) {
    return check_novikoff(and_fixture.sample, and_fixture.norm_bounds, separator, result, {});
  };
  Training run_at_bound = run;
  run_at_bound.updates = 51;
  check_detects_corruptions(
      run_at_bound, [&](const Training& result) { return run_novikoff_check({{2, 2}, 3}, result); },
      {[](Training& result) { ++result.updates; },
       [](Training& result) { ++result.updates, result.outcome = percert::Outcome::undecided; },
       [](Training& result) { result.outcome = percert::Outcome::cycled; }});
  CHECK(run_novikoff_check({{1, 1}, 1}, run).status == TheoremStatus::fails);

  TrainingOptions half_rate_options;
  half_rate_options.rate = Rational(1, 2);
  check_detects_corruptions(
      and_fixture.train_perceptron(half_rate_options),
      [&](const Training& result) { return check_rate(run, half_rate_options.rate, result); },
      {[](Training& result) { result.unit.weights[1] *= 2; },
       [](Training& result) { ++result.updates; }, [](Training& result) { ++result.epochs; }});

  const TheoremFixture line_fixture("line_cycle.csv");
  const Training cycled_run = line_fixture.train_perceptron();
  TrainingOptions period_options;
  period_options.initial_units = {cycled_run.unit};
  period_options.max_epochs = 2;
  const Training next_period_run = line_fixture.train_perceptron(period_options);
  check_detects_corruptions(
      cycled_run,
      [&](const Training& result) {
        return check_cycling(line_fixture.sample, result, next_period_run);
      },
      {[](Training& result) { ++result.cycle->row_updates[0].count; },
       [](Training& result) { ++result.cycle->period; },
       [](Training& result) { ++result.unit.threshold; },
       [](Training& result) { result.outcome = percert::Outcome::converged; }});
}

TEST_CASE("the integer weight checks detect corrupted weights") {
  const TheoremFixture and_fixture("and.csv");
  const Dataset& data = and_fixture.data;
  const Unit unit{{Rational(2, 3), Rational(5, 7)}, Rational(5, 7)};
  check_detects_corruptions(
      evaluate(network_of(multiply_unit(unit, 5)), data.features)[0],
      [&](const Labels& result) { return check_scaling(and_fixture.sample, unit, 5, result, {}); },
      {[](Labels& result) { result[2] = 1; }, [](Labels& result) { result.pop_back(); }});

  const RealUnit real_unit = to_real_unit(unit);
  check_detects_corruptions(integerize_on_rows(data.features, data.targets[0].labels, &real_unit,
                                               {IntegerMethod::proof}, {}),
                            [&](const IntegerWeights& result) {
                              return check_integrality(and_fixture.sample, and_fixture.norm_bounds,
                                                       unit, result, {});
                            },
                            {[](IntegerWeights& result) { result.threshold = -1; },
                             [](IntegerWeights& result) { result.steps->delta *= 2; },
                             [](IntegerWeights& result) { result.steps->multiplier *= 2; },
                             [](IntegerWeights& result) { result.steps.reset(); }});

  IntegerWeights minimal_weights = least_weights(TruthTable(2, {8}), {Minimize::max});
  const auto run_muroga_check = [&](const IntegerWeights& result) {
    return check_muroga(and_fixture.sample, result, {});
  };
  check_detects_corruptions(minimal_weights, run_muroga_check,
                            {[](IntegerWeights& result) { result.threshold = 0; },
                             [](IntegerWeights& result) { result.lower_bound = 2; },
                             [](IntegerWeights& result) {
                               result.weights = {2, 2}, result.threshold = 3,
                               result.lower_bound = 2;
                             }});
  minimal_weights.weights = {2, 2};
  minimal_weights.threshold = 3;
  CHECK(run_muroga_check(minimal_weights).status == TheoremStatus::undecided);
  const std::vector<Integer> bounds{1, 1, 1, 2, 3, 6, 14, 32, 76};
  for (std::size_t n = 0; n < bounds.size(); ++n) CHECK(compute_muroga_bound(n) == bounds[n]);
}

TEST_CASE("the two-layer and least-squares checks detect corrupted results") {
  const TheoremFixture xor_fixture("xor.csv");
  check_detects_corruptions(build_two_layer(xor_fixture.data).to_network(),
                            [&](const Network& result) {
                              return check_two_layers(
                                  xor_fixture.sample, result, 0,
                                  evaluate(result, xor_fixture.data.features)[0]);
                            },
                            {[](Network& result) { result.layers[1][0].weights[2] = -1; },
                             [](Network& result) { result.layers[0][0].weights[0] = 2; },
                             [](Network& result) { result.layers.push_back({{{1}, 0}}); }});

  const TheoremFixture decimal_fixture("decimals.csv");
  check_detects_corruptions(
      adaline(decimal_fixture.data).results.at(0).optimum.value(),
      [&](const LinearFit& result) {
        return check_least_squares(decimal_fixture.sample, result, {});
      },
      {[](LinearFit& result) { result.unit.threshold += parse_number("1e-40"); },
       [](LinearFit& result) { result.unit.weights[0] += parse_number("1e-40"); },
       [](LinearFit& result) { result.squared_error /= 2; },
       [](LinearFit& result) { ++*result.error_count; }});
  // The residuals sum to 0 and the reported error is correct, but it is not minimal.
  const TheoremFixture and_fixture("and.csv");
  CHECK(check_least_squares(and_fixture.sample, {{{0, 0}, Rational(1, 2)}, Rational(3, 2), 1}, {})
            .status == TheoremStatus::fails);
}

TEST_CASE("a report has the most severe status of its checks") {
  const auto aggregate_statuses = [](TheoremStatus first_status, TheoremStatus second_status) {
    return TheoremReport{{}, {{"", "", "", {{first_status}, {second_status}}}}, {}, {}}
        .get_status();
  };
  CHECK(aggregate_statuses(TheoremStatus::fails, TheoremStatus::undecided) == TheoremStatus::fails);
  CHECK(aggregate_statuses(TheoremStatus::holds, TheoremStatus::undecided) ==
        TheoremStatus::undecided);
  CHECK(aggregate_statuses(TheoremStatus::holds, TheoremStatus::not_applicable) ==
        TheoremStatus::holds);
}
