#include "features/adaline/problem.hpp"

#include "features/perceptron/train_unit.hpp"
#include "model/labeled_matrix_view.hpp"
#include "percert/model/network.hpp"
#include "support/message.hpp"

namespace percert::inline adaline_module {
namespace {

FractionVector to_target_values(const Matrix& column, std::size_t row_count,
                                const Control& control) {
  if (column.rows() != row_count || (row_count != 0 && column.columns() != 1)) {
    throw_input_error(ErrorCode::input_mismatch, "there are {} rows, but {} target values",
                      row_count, column.rows() * column.columns());
  }
  const IntegerScaledRows scaled_column(column, /*with_bias=*/false, control);
  FractionVector values{std::vector<Integer>(row_count), scaled_column.get_denominator()};
  scaled_column.for_each_row(control, 1, [&](std::size_t i, auto entries) {
    if (!entries.empty()) values.numerators[i] = entries[0].value;
  });
  return values;
}

FractionVector to_weight_fractions(const Unit& unit, bool has_bias) {
  if (!has_bias && unit.threshold != 0) {
    throw_input_error(ErrorCode::invalid_option, "{} requires an initial threshold of 0",
                      OptionReference{"no_bias", "true"});
  }
  std::vector<Rational> values = unit.weights;
  if (has_bias) values.push_back(unit.threshold);
  return to_fraction_vector(values);
}

}  // namespace

AdalineProblem::AdalineProblem(const Dataset& data, const AdalineOptions& options,
                               const Control& control)
    : data_(data),
      rows_(data.features, options.bias, control),
      numeric_targets_(get_target_count()) {
  if (rows_.get_row_count() == 0 || get_target_count() == 0)
    throw_input_error(ErrorCode::missing_value, "ADALINE requires at least one row and one target");
  validate_initial_units(options.initial_units, get_target_count(), data.features.columns());
  for (const Unit& unit : options.initial_units)
    initial_weights_.push_back(to_weight_fractions(unit, options.bias));
  if (initial_weights_.empty())
    initial_weights_.push_back({std::vector<Integer>(rows_.get_column_count())});
  for (std::size_t t = 0; t < get_target_count(); ++t) {
    if (const auto& column = data.targets[t].numeric_values) {
      numeric_targets_[t] = to_target_values(*column, rows_.get_row_count(), control);
    } else {
      const LabeledMatrixView validated_view(data.features, data.targets[t].labels);
    }
  }
  row_norms_ = rows_.compute_squared_norms(control);
}

FractionVector AdalineProblem::get_target_values(std::size_t target_index) const {
  FractionVector values = numeric_targets_[target_index];
  if (!values.numerators.empty()) return values;
  values.numerators.reserve(rows_.get_row_count());
  for (const int label : data_.targets[target_index].labels)
    values.numerators.emplace_back(2 * label - 1);
  return values;
}

const LeastSquares& AdalineProblem::prepare_least_squares(const Control& control) {
  const LeastSquares& least_squares = least_squares_.emplace(rows_, control);
  for (std::size_t t = 0; t < get_target_count(); ++t)
    moments_.push_back(least_squares.compute_moments(get_target_values(t), control));
  return least_squares;
}

Unit AdalineProblem::to_unit(const FractionVector& weights, const Control& control) const {
  Unit unit;
  for (const Integer& weight : weights.numerators) {
    control.throw_if_stopped();
    unit.weights.emplace_back(weight, weights.denominator);
  }
  if (unit.weights.size() > data_.features.columns()) {
    unit.threshold = unit.weights.back();
    unit.weights.pop_back();
  }
  return unit;
}

LinearFit AdalineProblem::evaluate_fit(std::size_t target_index, const FractionVector& weights,
                                       const Control& control) const {
  LinearFit fit{to_unit(weights, control), {}, {}};
  fit.squared_error =
      least_squares_ && target_index < moments_.size()
          ? least_squares_->compute_squared_error(moments_[target_index], weights, control)
          : sum_half_squared_residuals(rows_, get_target_values(target_index), weights, control);
  if (data_.targets[target_index].numeric_values) return fit;
  // Integer weights avoid the computation of a common denominator in the evaluation.
  Unit integer_unit{{weights.numerators.begin(), weights.numerators.end()}, 0};
  if (integer_unit.weights.size() > data_.features.columns())
    integer_unit.threshold = integer_unit.weights.back();
  integer_unit.weights.resize(data_.features.columns());
  const auto outputs = evaluate(network_of(std::move(integer_unit)), data_.features, control).at(0);
  const Labels& labels = data_.targets[target_index].labels;
  std::size_t& error_count = fit.error_count.emplace(0);
  for (std::size_t i = 0; i < labels.size(); ++i) error_count += outputs[i] != labels[i] ? 1 : 0;
  return fit;
}

}  // namespace percert::inline adaline_module
