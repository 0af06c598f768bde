#include "features/theorems/score_statistics.hpp"

#include <algorithm>

#include "matrix/scorer.hpp"
#include "numeric/integers.hpp"

namespace percert::inline theorems_module {

Rational ScoreStatistics::get_tolerance(const Rational& threshold) const {
  const auto& [low, high] = nearest_scores;
  if (low && high) return std::min(threshold - *low, *high - threshold);
  return low ? threshold - *low : high ? *high - threshold : Rational(1);
}

std::optional<ScoreStatistics> compute_statistics(const LabeledMatrixView& sample, const Unit& unit,
                                                  const Control& control) {
  if (unit.weights.size() != sample.get_column_count()) return std::nullopt;
  const Integer scale = compute_common_denominator(unit.weights);
  const std::vector<Integer> weights = scale_to_integers(unit.weights, scale);
  const Rational threshold = unit.threshold * scale;
  const Scorer scorer(sample.get_features(), weights);
  const auto update_extremum = [](auto& extremum, const Rational& score, bool is_minimum) {
    if (!extremum || (is_minimum ? score < *extremum : score > *extremum)) extremum = score;
  };
  ScoreStatistics statistics;
  std::array<std::optional<Rational>, 2> class_extrema;
  for (std::size_t row = 0; row < sample.get_row_count(); ++row) {
    control.throw_if_stopped([] { return "scoring the rows"; });
    const Rational score = scorer.compute_score(row);
    const std::uint8_t label = sample.get_labels()[row];
    const std::uint8_t output = statistics.outputs.emplace_back(score > threshold ? 1 : 0);
    statistics.error_count += output != label ? 1 : 0;
    statistics.negative_tie_count += label == 0 && score == threshold ? 1 : 0;
    update_extremum(statistics.nearest_scores.at(output), score, output != 0);
    update_extremum(class_extrema.at(label), score, label != 0);
  }
  for (const std::size_t class_index : {0U, 1U}) {
    if (auto& score = statistics.nearest_scores.at(class_index)) *score /= scale;
    if (const auto& score = class_extrema.at(class_index)) {
      const Rational distance = (*score - threshold) / scale;
      update_extremum(statistics.min_margin, class_index == 0 ? -distance : distance, true);
    }
  }
  return statistics;
}

RowNormBounds compute_row_norm_bounds(const Matrix& features, const Control& control) {
  const MatrixStorage& storage = features.get_storage();
  RowNormBounds bounds;
  Integer magnitude;
  for (std::size_t row = 0; row < features.rows(); ++row) {
    control.throw_if_stopped([] { return "computing row norms"; });
    Integer square_sum;
    Integer magnitude_sum;
    RowNormBounds rounded_cell_norms;
    storage.for_each_cell(
        row,
        [&](std::size_t column, std::int64_t word) {
          if (word == 0) return;
          mpz_mul_si(get_mpz(magnitude), get_mpz(storage.columns[column].step), std::abs(word));
          add_product(square_sum, magnitude, magnitude);
          magnitude_sum += magnitude;
        },
        [&](const RoundedCell& cell) {
          const Rational value = storage.get_exact_value(cell);
          rounded_cell_norms.squared_l2 += value * value;
          rounded_cell_norms.l1_norm += abs(value);
        });
    const Integer& scale = storage.denominator;
    const Rational squared_l2 = rounded_cell_norms.squared_l2 + Rational(square_sum, scale * scale);
    const Rational l1_norm = rounded_cell_norms.l1_norm + Rational(magnitude_sum, scale);
    bounds = {std::max(bounds.squared_l2, squared_l2), std::max(bounds.l1_norm, l1_norm)};
  }
  return bounds;
}

Unit multiply_unit(Unit unit, const Rational& factor) {
  for (Rational& weight : unit.weights) weight *= factor;
  unit.threshold *= factor;
  return unit;
}

std::size_t count_differences(const Labels& left, const Labels& right) {
  std::size_t difference_count = 0;
  for (std::size_t i = 0; i < left.size(); ++i) difference_count += left[i] != right.at(i) ? 1 : 0;
  return difference_count;
}

std::string to_finding_argument(const std::vector<Rational>& point) {
  std::string text;
  for (const Rational& value : point) text += (text.empty() ? "" : ", ") + to_string(value);
  return point.size() == 1 ? text : "(" + text + ")";
}

std::string to_finding_argument(const Unit& unit) {
  return format_finding("w = {}, threshold {}", unit.weights, unit.threshold);
}

std::string to_finding_argument(const Rational& number) {
  constexpr std::size_t max_numerator_bits = 40;
  constexpr std::size_t max_denominator_bits = 14;
  if (get_bit_length(numerator(number)) <= max_numerator_bits &&
      get_bit_length(denominator(number)) <= max_denominator_bits) {
    return to_string(number);
  }
  mpf_t value;
  mpf_init2(value, 64);
  mpf_set_q(value, number.backend().data());
  std::array<char, 48> text{};
  gmp_snprintf(text.data(), text.size(), "about %.6Fg", value);
  mpf_clear(value);
  return text.data();
}

}  // namespace percert::inline theorems_module
