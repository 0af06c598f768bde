#include "percert/training.hpp"

#include "features/perceptron/reference_run.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

RationalRows make_hypercube_rows(unsigned input_count) {
  RationalRows rows(1U << input_count);
  for (unsigned row = 0; row < rows.size(); ++row) {
    for (unsigned j = 0; j < input_count; ++j) rows[row].emplace_back((row >> j) & 1);
  }
  return rows;
}

ReferenceSample make_noisy_sample(Random& random, std::size_t row_count, std::size_t column_count,
                                  std::int64_t max_magnitude) {
  return {random.draw_rows(row_count, column_count, max_magnitude),
          random.draw_random_labels(row_count)};
}

TrainingOptions make_epoch_limited_options(std::uint64_t max_epochs) {
  TrainingOptions options;
  options.max_epochs = max_epochs;
  return options;
}

}  // namespace

TEST_CASE("training converges on the threshold functions of four inputs and cycles on all others") {
  TrainingOptions options = make_epoch_limited_options(10'000);
  options.ties = GENERATE(TieRule::negative, TieRule::mistake);
  const Matrix hypercube(make_hypercube_rows(4));
  Labels labels(16);
  std::size_t converged_count = 0;
  std::size_t cycled_count = 0;
  for (unsigned table_bits = 0; table_bits < 1U << 16; ++table_bits) {
    for (unsigned row = 0; row < 16; ++row) labels[row] = (table_bits >> row) & 1;
    const Training result = train(hypercube, labels, options);
    converged_count += result.outcome == Outcome::converged && result.errors == 0 ? 1 : 0;
    cycled_count += result.outcome == Outcome::cycled && !result.conflict.empty() ? 1 : 0;
  }
  CHECK(converged_count == 1882);
  CHECK(cycled_count == 65536 - 1882);
}

TEST_CASE(
    "a long cycle has the exact first epoch and minimal period, and observers stop at the "
    "repetition") {
  Random random(5);
  std::uint64_t max_start_epoch = 0;
  std::uint64_t max_period = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const ReferenceSample sample = make_noisy_sample(random, 7, 2, 9);
    TrainingOptions options = make_epoch_limited_options(trial % 5 == 0 ? 70 : 3000);
    options.shuffle = trial % 10 == 0;
    ReferenceRun observed_run;
    options.observer.on_update = [&](const TrainingStep& step, std::size_t row) {
      observed_run.update_history.emplace_back(row, step.unit);
    };
    options.observer.on_epoch = [&](const TrainingStep& step, std::size_t error_count) {
      observed_run.epoch_errors.push_back(error_count);
      observed_run.unit = step.unit;
      observed_run.updates += step.epoch_mistakes;
    };
    const Training result = train(Matrix(sample.rows), sample.labels, options);
    require_reference_run(sample, options, result);
    const ReferenceRun expected = run_reference_perceptron(sample, options, result.initial_unit);
    if (expected.outcome != result.outcome) continue;
    REQUIRE((observed_run.update_history == expected.update_history));
    REQUIRE(observed_run.epoch_errors == expected.epoch_errors);
    REQUIRE(observed_run.unit == result.unit);
    REQUIRE(observed_run.updates == result.updates);
    if (!result.cycle) continue;
    max_start_epoch = std::max(max_start_epoch, result.cycle->start_epoch);
    max_period = std::max(max_period, result.cycle->period);
  }
  CHECK(max_start_epoch > 64);
  CHECK(max_period > 64);
}

TEST_CASE("a run that reaches a time limit returns a completed epoch of the unlimited run") {
  Random random(6);
  const ReferenceSample sample = make_noisy_sample(random, 60, 10, 1000);
  const Matrix matrix(sample.rows);
  TrainingOptions options;
  std::uint64_t observed_epoch_count = 0;
  const bool has_observer = GENERATE(false, true);
  if (has_observer)
    options.observer.on_epoch = [&](const auto&, std::size_t) { ++observed_epoch_count; };
  const bool uses_default_limit = GENERATE(false, true);
  options.default_seconds = 0.02;
  const Training interrupted_run = train(matrix, sample.labels, options,
                                         uses_default_limit ? Control{} : Control{}.within(0.02));
  REQUIRE(interrupted_run.exhausted_limit ==
          (uses_default_limit ? TrainingLimit::default_time : TrainingLimit::time_limit));
  CHECK(observed_epoch_count == (has_observer ? interrupted_run.epochs : 0));
  const Training epoch_limited_run =
      train(matrix, sample.labels, make_epoch_limited_options(interrupted_run.epochs));
  CHECK(epoch_limited_run.unit == interrupted_run.unit);
  CHECK(epoch_limited_run.updates == interrupted_run.updates);
  CHECK(epoch_limited_run.errors == interrupted_run.errors);
  REQUIRE(epoch_limited_run.forecast.has_value());
  require_valid_conflict(sample, epoch_limited_run.forecast->conflict);
}

TEST_CASE("cancellation ends a run after the last observed epoch") {
  Random random(7);
  const ReferenceSample sample = make_noisy_sample(random, 30, 5, 1000);
  std::atomic<bool> is_cancelled = false;
  Control control;
  control.cancel = &is_cancelled;
  TrainingOptions options;
  options.observer.on_epoch = [&](const TrainingStep& step, std::size_t) {
    is_cancelled = step.epoch == 100;
  };
  const Training result = train(Matrix(sample.rows), sample.labels, options, control);
  CHECK(result.exhausted_limit == TrainingLimit::cancelled);
  require_reference_run(sample, make_epoch_limited_options(100), result);
}

TEST_CASE("Novikoff's bound holds from any start, rate and bias input") {
  Random random(8);
  for (int trial = 0; trial < 60; ++trial) {
    const RationalRows rows = random.draw_rows(1 + random.draw_below(10), 3, 6);
    TrainingOptions options;
    options.bound = true;
    options.ties = trial % 2 == 0 ? TieRule::mistake : TieRule::negative;
    options.rate = Rational(random.draw_between(1, 20), 10);
    options.bias_input = Rational(random.draw_between(1, 9), 3);
    if (trial % 3 != 0)
      options.initial_units = {{random.draw_rows(1, 3, 200)[0], random.draw_between(-200, 200)}};
    const Training result = train(Matrix(rows), random.draw_separable_labels(rows), options);
    REQUIRE(result.outcome == Outcome::converged);
    const UpdateBound bound = result.forecast.value().bound.value();
    CHECK(bound.is_max_margin);
    CHECK(result.updates <= bound.updates);
  }
}

TEST_CASE("Novikoff's bound is tight for orthogonal rows") {
  TrainingOptions options;
  options.ties = TieRule::mistake;
  options.bound = true;
  const Training result = train(Matrix(RationalRows{{1}, {-1}}), {1, 0}, options);
  CHECK(result.updates == 2);
  CHECK(result.forecast.value().bound.value().updates == 2);
}

TEST_CASE("without a trained threshold there is no conflict and no forecast") {
  const Matrix rows(RationalRows{{2}, {4}});
  TrainingOptions options = make_epoch_limited_options(GENERATE(0, 100));
  options.initial_units = {{{0}, Rational(1, 2)}};
  if (GENERATE(true, false)) {
    options.fixed_threshold = Rational(1, 2);
  } else {
    options.bias_input = 0;
  }
  const Training result = train(rows, {0, 1}, options);
  CHECK(result.outcome == (options.max_epochs == 0 ? Outcome::undecided : Outcome::cycled));
  CHECK(result.conflict.empty());
  CHECK_FALSE(result.forecast.has_value());
  options.bound = true;
  CHECK(get_error_code([&] { train(rows, {0, 1}, options); }) == "invalid_option");
}

TEST_CASE("enumeration finds a unit of minimal L1 norm, and is skipped for inseparable rows") {
  TrainingOptions options;
  options.race = true;
  const Matrix hypercube(make_hypercube_rows(3));
  const Labels ladder_labels{0, 0, 0, 1, 1, 1, 1, 1};
  const SolverComparison comparison = train(hypercube, ladder_labels, options).comparison.value();
  CHECK(comparison.min_norm_unit == Unit{{1, 1, 2}, 1});
  // There are 129 vectors of four integers with L1 norm up to 3, 321 up to 4, and 681 up to 5.
  CHECK((comparison.vectors_tried > 321 && comparison.vectors_tried <= 681));
  CHECK(comparison.separability.verdict == Verdict::separable);

  const SolverComparison inseparable_comparison =
      train(hypercube, {0, 1, 1, 0, 1, 0, 0, 1}, options).comparison.value();
  CHECK(inseparable_comparison.separability.verdict == Verdict::not_separable);
  CHECK(inseparable_comparison.vectors_tried == 0);
}

TEST_CASE("a seed gives the same initial weights on every platform") {
  TrainingOptions options = make_epoch_limited_options(0);
  options.random_start = true;
  options.seed = ~std::uint64_t{0};
  // SplitMix64 from 0 begins 0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4.
  CHECK(train(Matrix(RationalRows{{1}}), {1}, options).unit ==
        Unit{{Rational(767, 1000)}, Rational(-137, 1000)});
}

TEST_CASE("training accepts samples without rows or features") {
  CHECK(train(Matrix(), {}).outcome == Outcome::converged);
  CHECK(train(Matrix(RationalRows(2)), {1, 1}).outcome == Outcome::converged);
  CHECK(train(Matrix(RationalRows(2)), {1, 0}).outcome == Outcome::cycled);
}

TEST_CASE("the time limit is enforced when every update needs multiprecision arithmetic") {
  Random random(11);
  ReferenceSample sample = make_noisy_sample(random, 300, 10, 1'000'000);
  for (auto& row : sample.rows) {
    for (Rational& value : row) value /= random.draw_between(1, 1'000'000'000'000);
  }
  TrainingOptions options;
  options.bias_input = 0;
  const Training result = train(Matrix(sample.rows), sample.labels, options, Control{}.within(0.2));
  CHECK(result.exhausted_limit == TrainingLimit::time_limit);
  // Without the grace period's checks, the clock is read only about once per 300 epochs of this
  // size.
  CHECK(result.epochs < 250);
}

TEST_CASE("training rejects a common denominator above the digit limit") {
  RationalRows rows;
  for (int row = 1; row <= 4; ++row) rows.push_back({Rational(1, pow(Integer(10), 50'000) + row)});
  CHECK(get_error_code([&] { train(Matrix(rows), Labels(4, 1)); }) == "limit_exceeded");
}
