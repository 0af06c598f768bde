#include "percert/regression.hpp"

#include <algorithm>

#include "linalg/integer_scaled_rows.hpp"
#include "support/format_count.hpp"
#include "support/message.hpp"

namespace percert::inline prediction_module {
namespace {

/// Returns each output's labels, matched by name if all names exist, otherwise by position.
std::vector<Matrix> match_numeric_targets(const Model& model, const Dataset& data) {
  const auto is_numeric = [](const Target& target) { return target.numeric_values.has_value(); };
  if (data.targets.empty()) return {};
  if (!std::ranges::all_of(data.targets, is_numeric)) {
    throw_input_error(
        ErrorCode::input_mismatch,
        "the model is a regression, but the labels are classes; use {} to ignore them",
        OptionReference{"no_label", "true"});
  }
  std::vector<Matrix> columns;
  for (const OutputClasses& output : model.outputs) {
    const auto named_target = std::ranges::find(data.targets, output.label, &Target::column);
    if (named_target != data.targets.end()) columns.push_back(named_target->numeric_values.value());
  }
  if (columns.size() == model.network.get_output_count()) return columns;
  if (data.targets.size() != model.network.get_output_count()) {
    throw_input_error(ErrorCode::input_mismatch, "the model has {}, but the table has {}",
                      format_count(model.network.get_output_count(), "output"),
                      format_count(data.targets.size(), "label column"));
  }
  columns.clear();
  for (const Target& target : data.targets) columns.push_back(target.numeric_values.value());
  return columns;
}

}  // namespace

ValuePrediction predict_values(const Model& model, const Dataset& data, const Control& control) {
  ValuePrediction prediction;
  const Network network = percert::bind_to_features(model, data, prediction.notes);
  if (network.layers.size() != 1)
    throw_input_error(ErrorCode::unsupported, "a regression model must have one layer");
  const std::vector<Matrix> labels = match_numeric_targets(model, data);
  const IntegerScaledRows rows(data.features, /*with_bias=*/true, control);
  const FractionVector zero_targets{std::vector<Integer>(rows.get_row_count())};
  Rational sum_of_squares;
  for (const Unit& unit : network.layers[0]) {
    std::vector<Rational> augmented_weights = unit.weights;
    augmented_weights.push_back(unit.threshold);
    const std::size_t output_index = prediction.outputs.size();
    std::vector<Rational>& values = prediction.outputs.emplace_back();
    const Integer residual_denominator = rows.for_each_residual(
        zero_targets, to_fraction_vector(augmented_weights), control,
        [&](const Integer& negated_score) { values.emplace_back(-negated_score); });
    for (std::size_t row = 0; row < values.size(); ++row) {
      control.throw_if_stopped();
      values[row] /= residual_denominator;
      if (labels.empty()) continue;
      const Rational residual = values[row] - labels[output_index].get_row(row).at(0);
      sum_of_squares += residual * residual;
    }
  }
  if (!labels.empty()) prediction.squared_error = sum_of_squares / 2;
  return prediction;
}

}  // namespace percert::inline prediction_module
