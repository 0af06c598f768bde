// Reference loops and closed forms verify each smallest witness and its minimality.
#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <tuple>

#include "features/perceptron/reference_run.hpp"
#include "percert/claims.hpp"
#include "test_support/catch.hpp"

namespace percert::testing::witnesses {
namespace {

using Point = std::vector<Rational>;

Rational compute_score(const Unit& unit, const Point& point) {
  Rational sum = -unit.threshold;
  for (std::size_t j = 0; j < point.size(); ++j) sum += unit.weights[j] * point[j];
  return sum;
}

std::size_t count_errors(const Unit& unit, const ReferenceSample& sample) {
  std::size_t error_count = 0;
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    error_count += (compute_score(unit, sample.rows[i]) > 0) != (sample.labels[i] != 0) ? 1 : 0;
  }
  return error_count;
}

Rational compute_tolerance(const Unit& unit, const ReferenceSample& sample) {
  Rational min_distance = abs(compute_score(unit, sample.rows[0]));
  for (const Point& row : sample.rows)
    min_distance = std::min<Rational>(min_distance, abs(compute_score(unit, row)));
  return min_distance;
}

ReferenceRun run_reference_training(const ReferenceSample& sample,
                                    const std::optional<Rational>& fixed_threshold = {},
                                    int initial_weight = 0, int rate = 1) {
  TrainingOptions options;
  options.max_epochs = 200;
  options.fixed_threshold = fixed_threshold;
  options.rate = rate;
  return run_reference_perceptron(
      sample, options, {Point(sample.rows[0].size(), initial_weight), fixed_threshold.value_or(0)});
}

/// Returns the digits of `code` in `base`, least significant first, each offset by `min_value`.
Point decode_point(std::size_t point_index, std::size_t dimension, std::size_t base,
                   int min_value = 0) {
  Point point;
  for (; point.size() < dimension; point_index /= base)
    point.emplace_back(min_value + Rational(point_index % base));
  return point;
}

std::size_t compute_power(std::size_t base, std::size_t exponent) {
  return exponent == 0 ? 1 : base * compute_power(base, exponent - 1);
}

bool changes_under_negation(const ReferenceSample& sample) {
  ReferenceRun run = run_reference_training(sample);
  for (Rational& weight : run.unit.weights) weight = -weight;
  return !run.cycle && count_errors({run.unit.weights, -run.unit.threshold}, sample) > 0;
}

bool has_final_tie(const ReferenceSample& sample) {
  const ReferenceRun run = run_reference_training(sample);
  return !run.cycle && compute_tolerance(run.unit, sample) == 0;
}

bool changes_under_rounding(const ReferenceSample& sample) {
  const std::size_t input_count = sample.rows[0].size();
  for (std::size_t unit_index = 0; unit_index < compute_power(3, input_count + 1); ++unit_index) {
    const Unit unit{decode_point(unit_index / 3, input_count, 3, -1), Rational(unit_index % 3) - 1};
    if (count_errors(unit, sample) > 0) continue;
    const Rational step = compute_tolerance(unit, sample) * 3 / 4 / (input_count + 1);
    for (std::size_t x = 1; x >> input_count == 0; ++x) {
      const Rational score = compute_score(unit, decode_point(x, input_count, 2));
      if (score <= 0 && score + step > 0) return true;
    }
  }
  return false;
}

bool fails_with_same_direction(const ReferenceSample& sample) {
  Unit unit{{0}, 0};
  for (std::size_t step = 0; step < 200; ++step) {
    const std::size_t i = step % sample.rows.size();
    const int error = sample.labels[i] - (compute_score(unit, sample.rows[i]) > 0 ? 1 : 0);
    unit = {{unit.weights[0] + error * sample.rows[i][0]}, unit.threshold + error};
  }
  return count_errors(unit, sample) > 0 && !run_reference_training(sample).cycle;
}

bool needs_threshold(const ReferenceSample& sample) {
  return run_reference_training(sample, Rational(0)).cycle && !run_reference_training(sample).cycle;
}

// If any weight classifies cells up to 4 correctly, then 0, 1 or some 1 / (2 x) does.
bool cycles_despite_solution(const ReferenceSample& sample) {
  const Rational half(1, 2);
  for (int k = 0; k <= 24; ++k) {
    if (count_errors({{Rational(k, 24)}, half}, sample) == 0)
      return run_reference_training(sample, half).cycle.has_value();
  }
  return false;
}

bool depends_on_rate(const ReferenceSample& sample) {
  return run_reference_training(sample, {}, -100).updates !=
         run_reference_training(sample, {}, -100, 10).updates;
}

/// Returns (factor, offset) such that one delta-rule epoch maps w to factor * w + offset.
std::pair<Rational, Rational> compute_delta_epoch_map(const ReferenceSample& sample,
                                                      const Rational& rate) {
  Rational factor = 1;
  Rational offset;
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    const Rational& x = sample.rows[i][0];
    factor *= 1 - rate * x * x;
    offset += rate * x * (2 * sample.labels[i] - 1 - offset * x);
  }
  return {factor, offset};
}

bool has_divergent_delta_rule(const ReferenceSample& sample) {
  const auto [factor, offset] = compute_delta_epoch_map(sample, {3, 4});
  return abs(factor) > 1 && offset != 0;
}

bool has_suboptimal_delta_limit(const ReferenceSample& sample) {
  const auto [factor, offset] = compute_delta_epoch_map(sample, {1, 2});
  if (abs(factor) >= 1) return false;
  Rational gradient;
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    const Rational& x = sample.rows[i][0];
    gradient += x * (offset / (1 - factor) * x - (2 * sample.labels[i] - 1));
  }
  return gradient != 0;
}

// Evaluates the fitted line multiplied by n (n sum(x^2) - sum(x)^2), for n rows.
bool has_regression_error(const ReferenceSample& sample) {
  const int row_count = static_cast<int>(sample.rows.size());
  std::array<std::vector<int>, 2> class_values;
  std::array<int, 4> sums{};
  auto& [x_sum, y_sum, square_sum, product_sum] = sums;
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    const int x = class_values[sample.labels[i]].emplace_back(sample.rows[i][0].convert_to<int>());
    const int y = 2 * sample.labels[i] - 1;
    sums = {x_sum + x, y_sum + y, square_sum + x * x, product_sum + x * y};
  }
  const auto [min_negative, max_negative] = std::ranges::minmax(class_values[0]);
  if (max_negative >= std::ranges::min(class_values[1]) &&
      min_negative <= std::ranges::max(class_values[1]))
    return false;
  for (const std::size_t label : {0U, 1U}) {
    for (const int x : class_values[label]) {
      const int fitted_value = y_sum * (row_count * square_sum - x_sum * x_sum) +
                               (row_count * product_sum - x_sum * y_sum) * (row_count * x - x_sum);
      if (label == 0 ? fitted_value > 0 : fitted_value < 0) return true;
    }
  }
  return false;
}

bool has_period_one_cycle(const ReferenceSample& function) {
  const ReferenceRun run = run_reference_training(function);
  return run.cycle && run.cycle->period == 1;
}

bool has_long_cycle_with_errors(const ReferenceSample& function) {
  const ReferenceRun run = run_reference_training(function);
  return run.cycle && run.cycle->period > 1 && std::ranges::min(run.epoch_errors) > 0;
}

bool has_error_increase(const ReferenceSample& function) {
  const ReferenceRun run = run_reference_training(function);
  std::vector<std::size_t> error_counts = run.epoch_errors;
  error_counts.insert(error_counts.begin(),
                      count_errors({Point(function.rows[0].size()), 0}, function));
  return !run.cycle && !std::ranges::is_sorted(error_counts, std::greater());
}

// Up to two inputs, prime implicants overlap only if three rows are true.
bool has_overlapping_terms(const ReferenceSample& function) {
  return function.rows.size() <= 4 && std::ranges::count(function.labels, 1) == 3;
}

bool has_signed_coefficient(const ReferenceSample& function) {
  for (std::size_t term_mask = 0; term_mask < function.rows.size(); ++term_mask) {
    int true_count = 0;
    int coefficient = 0;
    for (std::size_t x = 0; x <= term_mask; ++x) {
      if ((x & ~term_mask) != 0 || function.labels[x] == 0) continue;
      ++true_count;
      coefficient += std::popcount(term_mask ^ x) % 2 == 0 ? 1 : -1;
    }
    if (coefficient != 0 && coefficient != true_count) return true;
  }
  return false;
}

bool is_inseparable_after_or(const ReferenceSample& function) {
  return !std::equal(function.labels.begin() + 2, function.labels.end(), &function.labels[1]);
}

}  // namespace

TEST_CASE("the claims' smallest samples are witnesses, and no smaller sample is") {
  // Name, predicate, grid minimum and maximum, maximum column count, and whether both classes are
  // required.
  using Entry =
      std::tuple<const char*, bool (*)(const ReferenceSample&), int, int, std::size_t, bool>;
  for (const auto& [name, is_witness, min_value, value_limit, max_columns, needs_both_classes] :
       std::initializer_list<Entry>{
           {"any-scaling", changes_under_negation, 0, 1, 2, true},
           {"positive-tolerance", has_final_tie, 0, 1, 2, true},
           {"rounding", changes_under_rounding, 0, 1, 2, true},
           {"same-direction", fails_with_same_direction, 1, 2, 1, false},
           {"weights-alone", needs_threshold, 0, 1, 2, true},
           {"frozen-cycle", cycles_despite_solution, 0, 4, 1, false},
           {"irrelevant-rate", depends_on_rate, 0, 1, 1, false},
           {"delta-any-rate", has_divergent_delta_rule, 0, 2, 1, false},
           {"delta-least-error", has_suboptimal_delta_limit, 0, 1, 1, false},
           {"adaline-separates", has_regression_error, 0, 10, 1, true}}) {
    INFO(name);
    const SmallSample witness = examine_claim(name).witness.value().sample.value();
    CHECK(is_witness({witness.rows, witness.labels}));
    int max_cell = 0;
    for (const Point& row : witness.rows) {
      max_cell = std::max(max_cell, std::ranges::max(row).convert_to<int>());
    }
    std::size_t smaller_witness_count = 0;
    for (std::size_t row_count = 1; row_count <= witness.rows.size(); ++row_count) {
      const bool has_same_row_count = row_count == witness.rows.size();
      for (std::size_t column_count = 1;
           column_count <= (has_same_row_count ? witness.get_column_count() : max_columns);
           ++column_count) {
        const int max_value = has_same_row_count && column_count == witness.get_column_count()
                                  ? max_cell - 1
                                  : value_limit;
        const auto value_count = static_cast<std::size_t>(1 + max_value - min_value);
        const std::size_t distinct_row_count = 2 * compute_power(value_count, column_count);
        for (std::size_t sample_index = 0;
             sample_index < compute_power(distinct_row_count, row_count); ++sample_index) {
          ReferenceSample sample;
          for (std::size_t remainder = sample_index; sample.rows.size() < row_count;
               remainder /= distinct_row_count) {
            sample.rows.push_back(decode_point(remainder % distinct_row_count / 2, column_count,
                                               value_count, min_value));
            sample.labels.push_back(static_cast<std::uint8_t>(remainder % 2));
          }
          const bool has_both_classes =
              std::ranges::min(sample.labels) != std::ranges::max(sample.labels);
          smaller_witness_count +=
              (has_both_classes || !needs_both_classes) && is_witness(sample) ? 1 : 0;
        }
      }
    }
    CHECK(smaller_witness_count == 0);
  }
}

TEST_CASE("the claims' smallest functions are the first witnesses") {
  using Entry = std::pair<const char*, bool (*)(const ReferenceSample&)>;
  for (const auto& [name, is_witness] : {Entry{"equal-weights", has_period_one_cycle},
                                         {"always-ends", has_long_cycle_with_errors},
                                         {"falling-error", has_error_increase},
                                         {"one-true-term", has_overlapping_terms},
                                         {"counting-coefficients", has_signed_coefficient},
                                         {"last-layer", is_inseparable_after_or}}) {
    INFO(name);
    SmallSample first_witness;
    for (std::size_t input_count = 1; input_count <= 3 && first_witness.rows.empty();
         ++input_count) {
      for (std::size_t table_bits = 0;
           table_bits >> (1U << input_count) == 0 && first_witness.rows.empty(); ++table_bits) {
        ReferenceSample function;
        for (std::size_t x = 0; x >> input_count == 0; ++x) {
          function.rows.push_back(decode_point(x, input_count, 2));
          function.labels.push_back(static_cast<std::uint8_t>(table_bits >> x & 1U));
        }
        if (is_witness(function)) first_witness = {function.rows, function.labels};
      }
    }
    CHECK(examine_claim(name).witness.value().sample.value().csv() == first_witness.csv());
  }
}

}  // namespace percert::testing::witnesses
