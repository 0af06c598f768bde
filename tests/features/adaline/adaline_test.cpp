#include "percert/adaline.hpp"

#include <array>
#include <numeric>

#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

using RationalVector = std::vector<Rational>;

/// A problem with a textbook implementation of the delta rule. The last weight is the threshold.
struct ReferenceAdaline {
  RationalRows features;
  RationalVector targets;
  AdalineOptions options = {};

  RationalRows get_augmented_rows() const {
    RationalRows augmented_values = features;
    for (RationalVector& row : augmented_values)
      row.resize(row.size() + (options.bias ? 1 : 0), -1);
    return augmented_values;
  }
  RationalVector to_weight_vector(const Unit& unit) const {
    RationalVector augmented_values = unit.weights;
    if (options.bias) augmented_values.push_back(unit.threshold);
    return augmented_values;
  }
  RationalVector run_epoch(RationalVector w, const Rational& rate, bool is_batch) const {
    const RationalVector previous_weights = w;
    const RationalRows x = get_augmented_rows();
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Rational residual =
          compute_reference_dot(is_batch ? previous_weights : w, x[i]) - targets[i];
      for (std::size_t j = 0; j < w.size(); ++j) w[j] -= rate * residual * x[i][j];
    }
    return w;
  }
  void require_exact_error(const LinearFit& fit) const {
    Rational error;
    for (std::size_t i = 0; i < features.size(); ++i) {
      const Rational residual =
          compute_reference_dot(fit.unit.weights, features[i]) - fit.unit.threshold - targets[i];
      error += residual * residual / 2;
    }
    REQUIRE(fit.squared_error == error);
  }
  void require_in_row_span(const RationalVector& vector) const {
    RationalRows augmented_values = get_augmented_rows();
    augmented_values.push_back(vector);
    REQUIRE(compute_reference_rank(augmented_values) ==
            compute_reference_rank(get_augmented_rows()));
  }
  AdalineReport train_unit() const { return adaline(Matrix(features), targets, options); }
  std::optional<bool> is_stable_at(const Rational& rate) {
    options.rate = rate;
    options.max_epochs = 0;
    return train_unit().stable;
  }
};

ReferenceAdaline make_random_problem(Random& random, RationalRows features) {
  ReferenceAdaline reference{std::move(features), {}};
  for (std::size_t i = 0; i < reference.features.size(); ++i) {
    reference.targets.emplace_back(random.draw_between(-9, 9), random.draw_between(1, 4));
  }
  reference.options.batch = random.draw_one_in(2);
  reference.options.bias = !random.draw_one_in(3);
  Unit initial_weights{RationalVector(reference.features[0].size()), 0};
  if (random.draw_one_in(2)) {
    for (Rational& weight : initial_weights.weights)
      weight = Rational(random.draw_between(-5, 5), 3);
    if (reference.options.bias) initial_weights.threshold = random.draw_between(-2, 2);
  }
  reference.options.initial_units = {initial_weights};
  return reference;
}

ReferenceAdaline make_unbiased_problem(RationalRows features, RationalVector targets) {
  ReferenceAdaline reference{std::move(features), std::move(targets)};
  reference.options.bias = false;
  return reference;
}

}  // namespace

TEST_CASE("the exact delta rule, its optimum and its limit match the reference implementation") {
  Random random(60);
  std::size_t limit_count = 0;
  for (int trial = 0; trial < 200; ++trial) {
    ReferenceAdaline reference =
        make_random_problem(random, trial % 10 == 0 ? random.draw_rows(12, 30, 3, 12)
                                                    : random.draw_degenerate_sample().rows);
    reference.options.arithmetic = AdalineArithmetic::exact;
    reference.options.max_epochs = 2;
    reference.options.run_only = trial % 7 == 0;
    const AdalineReport report = reference.train_unit();
    const AdalineResult& result = report.results.at(0);
    const auto run_reference_epoch = [&](const RationalVector& w) {
      return reference.run_epoch(w, report.options.rate.value(), reference.options.batch);
    };
    const RationalVector initial_weights =
        reference.to_weight_vector(reference.options.initial_units[0]);
    REQUIRE(reference.to_weight_vector(result.final_fit.unit) ==
            run_reference_epoch(run_reference_epoch(initial_weights)));
    reference.require_exact_error(result.final_fit);
    if (reference.options.run_only) continue;

    REQUIRE(report.stable == true);
    const RationalVector optimum = reference.to_weight_vector(result.optimum.value().unit);
    REQUIRE(reference.run_epoch(optimum, 1, true) == optimum);
    reference.require_in_row_span(optimum);
    reference.require_exact_error(*result.optimum);
    if (!result.limit) continue;
    ++limit_count;
    RationalVector limit = reference.to_weight_vector(result.limit->unit);
    REQUIRE(run_reference_epoch(limit) == limit);
    reference.require_exact_error(*result.limit);
    for (std::size_t j = 0; j < limit.size(); ++j) limit[j] -= initial_weights[j];
    reference.require_in_row_span(limit);
  }
  CHECK(limit_count > 150);
}

TEST_CASE(
    "the floating-point delta rule approximates the exact one, bit-identically on every CPU") {
  Random random(61);
  for (int trial = 0; trial < 24; ++trial) {
    const bool is_sparse = trial % 2 == 0;
    ReferenceAdaline reference = make_random_problem(
        random,
        random.draw_rows(20, is_sparse ? 200 : 1 + random.draw_below(20), 50, is_sparse ? 40 : 1));
    for (RationalVector& row : reference.features) {
      for (Rational& cell : row) cell = trial % 4 == 0 && cell != 0 ? 1 : cell;
    }
    if (trial % 3 == 0) reference.features[1][0] = parse_number("0.1234567890123456789012");
    reference.options.max_epochs = 3;
    reference.options.run_only = true;
    reference.options.arithmetic = AdalineArithmetic::exact;
    const RationalVector exact_weights =
        reference.to_weight_vector(reference.train_unit().results[0].final_fit.unit);
    reference.options.arithmetic = AdalineArithmetic::floating;
    const LinearFit fit = reference.train_unit().results[0].final_fit;
    reference.require_exact_error(fit);
    for (std::size_t j = 0; j < exact_weights.size(); ++j) {
      REQUIRE(abs(reference.to_weight_vector(fit.unit)[j] - exact_weights[j]) < 1e-13);
    }
    for_each_vector_level([&] { REQUIRE(reference.train_unit().results[0].final_fit == fit); });
    reference.options.observer.on_row = [](std::size_t, std::uint64_t, std::size_t, const Unit&) {};
    if (trial < 8) REQUIRE(reference.train_unit().results[0].final_fit == fit);
  }
}

TEST_CASE("the floating-point delta rule is correct on large tables of small integers") {
  Random random(64);
  for (const std::int64_t max_magnitude : {100, 1'000'000}) {
    RationalRows rows = random.draw_rows(1'101, 60, max_magnitude);
    rows[0][0] = Rational(1, 10);
    // Some 8 x 8 tiles, and some entire blocks, are zero.
    for (std::size_t i = 8; i < rows.size(); ++i) std::fill_n(rows[i].begin(), i / 8 % 61, 0);
    ReferenceAdaline reference = make_random_problem(random, rows);
    reference.options.batch = false;
    reference.options.max_epochs = 1;
    reference.options.run_only = true;
    reference.options.arithmetic = AdalineArithmetic::floating;
    const Dataset data{
        Matrix(rows), {}, false, {}, {{"y", "1", "0", random.draw_random_labels(rows.size())}},
        {},           {}};
    const AdalineReport report = adaline(data, reference.options);
    const RationalVector actual_weights =
        reference.to_weight_vector(report.results[0].final_fit.unit);
    const RationalVector initial_weights =
        reference.to_weight_vector(reference.options.initial_units[0]);
    std::vector<double> w(initial_weights.begin(), initial_weights.end());
    std::size_t i = 0;
    for (const RationalVector& row : reference.get_augmented_rows()) {
      const std::vector<double> x(row.begin(), row.end());
      const double residual =
          std::inner_product(w.begin(), w.end(), x.begin(), 1.0 - 2 * data.targets[0].labels[i++]);
      for (std::size_t j = 0; j < w.size(); ++j)
        w[j] -= static_cast<double>(*report.options.rate) * residual * x[j];
    }
    for (std::size_t j = 0; j < w.size(); ++j)
      REQUIRE(abs(actual_weights[j] - w[j]) <= 1e-9 * std::abs(w[j]) + 1e-22);
    for_each_vector_level([&] {
      REQUIRE(adaline(data, reference.options).results[0].final_fit == report.results[0].final_fit);
    });
  }
}

TEST_CASE("the squared error is exact for weights of any bit length") {
  Random random(65);
  for (unsigned bit_count = 1; bit_count < 260; bit_count += 3) {
    ReferenceAdaline reference =
        make_random_problem(random, random.draw_rows(5, 7, std::int64_t{1} << 55));
    for (Rational& weight : reference.options.initial_units[0].weights) {
      weight = ((Integer(1) << bit_count) - random.draw_below(2)) * random.draw_between(-1, 1);
    }
    reference.options.max_epochs = 0;
    reference.options.run_only = true;
    reference.require_exact_error(reference.train_unit().results[0].final_fit);
  }
}

TEST_CASE("run_only does not change the final weights of the delta rule") {
  Random random(66);
  ReferenceAdaline reference = make_random_problem(random, random.draw_rows(9, 3, 20));
  const auto [arithmetic, max_epochs] = GENERATE(table<AdalineArithmetic, std::uint64_t>(
      {{AdalineArithmetic::exact, 13}, {AdalineArithmetic::floating, 10'007}}));
  reference.options.rate = Rational(1, 10'000'000);
  reference.options.arithmetic = arithmetic;
  reference.options.max_epochs = max_epochs;
  const AdalineResult result = reference.train_unit().results[0];
  reference.options.run_only = true;
  CHECK(result.epochs == max_epochs);
  CHECK(result.final_fit == reference.train_unit().results[0].final_fit);
}

TEST_CASE("cancellation preserves the completed epochs and the completed analysis") {
  ReferenceAdaline reference{{{1}, {2}, {4}}, {0, 1, 0}};
  reference.options.max_epochs = 1'000;
  const std::uint64_t cancel_epoch = GENERATE(10, 11);
  std::atomic<bool> is_cancelled = false;
  Control control;
  control.cancel = &is_cancelled;
  reference.options.observer.on_epoch = [&](std::size_t, std::uint64_t epoch, const LinearFit&) {
    is_cancelled = epoch == cancel_epoch;
  };
  const AdalineReport report =
      adaline(Matrix(reference.features), reference.targets, reference.options, control);
  CHECK(report.stopped == StopReason::cancelled);
  CHECK(report.results[0].outcome == AdalineOutcome::stopped);
  CHECK(report.results[0].epochs == cancel_epoch);
  CHECK(report.results[0].optimum.has_value() == (cancel_epoch == 11));
}

TEST_CASE("the delta rule does not converge at every rate") {
  ReferenceAdaline reference = make_unbiased_problem({{2}}, {1});
  reference.options.rate = Rational(3, 4);
  reference.options.max_epochs = 3;
  const AdalineReport report = reference.train_unit();
  CHECK(report.options.arithmetic == AdalineArithmetic::exact);
  CHECK(report.stable == false);
  CHECK(report.batch_bound.value().lower == Rational(1, 2));
  CHECK(report.batch_bound.value().upper == Rational(1, 2));
  CHECK(report.results[0].final_fit.unit.weights[0] == Rational(9, 2));
  CHECK_FALSE(report.results[0].limit);

  reference.options.max_epochs = 1'000'000;
  const AdalineResult overflowed_result = reference.train_unit().results[0];
  CHECK(overflowed_result.outcome == AdalineOutcome::diverged);
  CHECK(abs(overflowed_result.final_fit.unit.weights[0]) > 1e300);
}

TEST_CASE("the online delta rule converges to a limit cycle that differs from the optimum") {
  ReferenceAdaline reference = make_unbiased_problem({{1}, {1}}, {0, 1});
  reference.options.rate = Rational(1, 2);
  reference.options.max_epochs = 5;
  const AdalineResult result = reference.train_unit().results[0];
  CHECK(result.optimum == LinearFit{{{Rational(1, 2)}, 0}, Rational(1, 4), {}});
  CHECK(result.limit == LinearFit{{{Rational(2, 3)}, 0}, Rational(5, 18), {}});

  RationalVector observed_weights;
  reference.options.initial_units = {result.limit.value().unit};
  reference.options.observer.on_row = [&](std::size_t, std::uint64_t, std::size_t,
                                          const Unit& unit) {
    observed_weights.push_back(unit.weights[0]);
  };
  CHECK(reference.train_unit().results[0].outcome == AdalineOutcome::settled);
  CHECK(observed_weights == RationalVector{Rational(1, 3), Rational(2, 3)});
}

TEST_CASE("least squares can misclassify a separable sample") {
  Dataset data;
  data.features = Matrix(RationalRows{{0}, {1}, {2}, {10}});
  data.targets.push_back({"y", "1", "0", {0, 1, 1, 1}});
  const AdalineResult result = adaline(data).results.at(0);
  CHECK(result.optimum ==
        LinearFit{{{Rational(26, 251)}, Rational(-41, 251)}, Rational(292, 251), 1});
  CHECK(result.separable == true);

  AdalineOptions no_bias_options;
  no_bias_options.bias = false;
  data.features = Matrix(RationalRows{{0, 1}, {1, 1}, {2, 1}, {10, 1}});
  CHECK(adaline(data, no_bias_options).results[0].separable == true);
  data.features = Matrix(RationalRows{{1}, {2}, {3}, {4}});
  CHECK(adaline(data, no_bias_options).results[0].separable == false);
}

TEST_CASE("batch stability changes exactly at the bound") {
  const Rational epsilon = parse_number("1e-60");
  // X^T X has the eigenvalues 45 and 5.
  ReferenceAdaline reference = make_unbiased_problem({{6, 3}, {1, -2}}, {1, 2});
  reference.options.batch = true;
  CHECK(reference.is_stable_at(Rational(2, 45) - epsilon) == true);
  CHECK(reference.is_stable_at(Rational(2, 45)) == false);
  CHECK(reference.is_stable_at(Rational(2, 45) + epsilon) == false);

  // Here the largest is (3 + sqrt 5) / 2, and the bound is 3 - sqrt 5.
  reference.features = {{1, 1}, {0, 1}};
  const Rational sqrt5_lower_bound = epsilon * sqrt(numerator(5 / (epsilon * epsilon)));
  CHECK(reference.is_stable_at(3 - sqrt5_lower_bound - epsilon) == true);
  CHECK(reference.is_stable_at(3 - sqrt5_lower_bound) == false);
}

TEST_CASE("the batch bound's interval is tight and contains the bound") {
  Random random(62);
  for (int trial = 0; trial < 30; ++trial) {
    RationalRows rows =
        trial % 2 == 0 ? random.draw_degenerate_sample().rows : random.draw_rows(14, 9, 100);
    if (trial == 1) rows = {{1'000'000, 0, 0}, {0, 1'000'000, 1}, {1, 0, -1'000'000}};
    ReferenceAdaline reference = make_random_problem(random, rows);
    reference.options.batch = true;
    reference.options.max_epochs = 0;
    const std::optional<RateBoundInterval> bound = reference.train_unit().batch_bound;
    const RationalRows x = reference.get_augmented_rows();
    REQUIRE(bound.has_value() == (compute_reference_rank(x) > 0));
    if (!bound) continue;
    REQUIRE(bound->upper - bound->lower <= bound->lower / 1'000'000'000);
    // Tests whether 2 I - rate X X^T is positive definite, by Gaussian elimination.
    const auto is_positive_definite_at = [&](const Rational& rate) {
      RationalRows shifted_gram(x.size());
      for (std::size_t i = 0; i < x.size(); ++i) {
        for (const RationalVector& other_row : x)
          shifted_gram[i].push_back(-rate * compute_reference_dot(x[i], other_row));
        shifted_gram[i][i] += 2;
        for (std::size_t k = 0; k < i; ++k) {
          const Rational factor = shifted_gram[i][k] / shifted_gram[k][k];
          for (std::size_t j = k; j < x.size(); ++j)
            shifted_gram[i][j] -= factor * shifted_gram[k][j];
        }
        if (shifted_gram[i][i] <= 0) return false;
      }
      return true;
    };
    if (x.size() > 16) continue;
    REQUIRE(is_positive_definite_at(bound->lower * (1 - parse_number("1e-30"))));
    REQUIRE_FALSE(is_positive_definite_at(bound->upper));
    const Rational midpoint = (bound->lower + bound->upper) / 2;
    REQUIRE(reference.is_stable_at(midpoint) == is_positive_definite_at(midpoint));
  }
}

TEST_CASE("online stability is decided exactly on both sides of its bound") {
  const Rational epsilon = parse_number("1e-100");
  // The epoch multiplies by (1 - a)(1 - 4a), which is 1 at a = 5/4 and never reaches -1.
  ReferenceAdaline reference = make_unbiased_problem({{1}, {2}}, {1, 0});
  CHECK(reference.is_stable_at(Rational(1, 2)) == true);
  CHECK(reference.is_stable_at(Rational(5, 4) - epsilon) == true);
  CHECK(reference.is_stable_at(Rational(5, 4)) == false);
  CHECK(reference.is_stable_at(Rational(5, 4) + epsilon) == false);
  // The same factor at 25 times the squared norm, plus a stable direction and a null direction.
  reference = make_unbiased_problem({{3, 4, 0}, {6, 8, 0}, {0, 0, 1}}, {1, 0, 1});
  CHECK(reference.is_stable_at(Rational(1, 20) - epsilon) == true);
  CHECK(reference.is_stable_at(Rational(1, 20)) == false);
  CHECK(reference.is_stable_at(Rational(1, 20) + epsilon) == false);
}

TEST_CASE("online stability predicts the convergence of a long run") {
  Random random(63);
  std::array<int, 2> verdict_counts{};
  for (int trial = 0; trial < 150; ++trial) {
    ReferenceAdaline reference =
        make_random_problem(random, random.draw_rows(2 + random.draw_below(6), 3, 4));
    reference.options.batch = false;
    reference.options.rate = Rational(random.draw_between(40, 140), 1009);
    reference.options.max_epochs = 400'000;
    const AdalineReport report = reference.train_unit();
    const AdalineResult& result = report.results[0];
    ++verdict_counts.at(report.stable.value() ? 1 : 0);
    if (!*report.stable) {
      REQUIRE(result.final_fit.squared_error > 1e20);
    } else {
      REQUIRE(abs(result.final_fit.squared_error - result.limit.value().squared_error) <
              1e-6 * (1 + result.final_fit.squared_error));
    }
  }
  CHECK(std::min(verdict_counts[0], verdict_counts[1]) > 30);
}

TEST_CASE("an exact delta rule run stops at the digit limit, after a completed epoch") {
  ReferenceAdaline reference{{{1}, {2}, {4}}, {0, 1, 0}};
  reference.options.rate = parse_number("1e-5000");
  reference.options.run_only = true;
  const AdalineResult size_limited_result = reference.train_unit().results[0];
  CHECK(size_limited_result.outcome == AdalineOutcome::number_size_limit);
  CHECK(size_limited_result.epochs == 3);
  reference.options.max_epochs = 3;
  CHECK(reference.train_unit().results[0].final_fit == size_limited_result.final_fit);
  reference.options.arithmetic = AdalineArithmetic::floating;
  CHECK(get_error_code([&] { reference.train_unit(); }) == "invalid_option");
}

TEST_CASE("a cancelled delta rule run returns its last completed epoch") {
  ReferenceAdaline reference{{{1}, {2}, {4}}, {0, 1, 0}};
  reference.options.arithmetic = AdalineArithmetic::exact;
  reference.options.max_epochs = 2;
  const LinearFit second_epoch_fit = reference.train_unit().results[0].final_fit;
  std::atomic<bool> is_cancelled = false;
  Control control;
  control.cancel = &is_cancelled;
  reference.options.max_epochs = 9;
  reference.options.observer.on_row = [&](std::size_t, std::uint64_t epoch, std::size_t,
                                          const Unit&) { is_cancelled = epoch == 3; };
  const AdalineReport report =
      adaline(Matrix(reference.features), reference.targets, reference.options, control);
  CHECK(report.stopped == StopReason::cancelled);
  CHECK(report.results[0].epochs == 2);
  CHECK(report.results[0].final_fit == second_epoch_fit);
}
