// An irrational unit is bracketed by two rational units whose thresholds are shifted by the
// approximation error bound. Only rows on which those two disagree are evaluated symbolically.
#include "features/integerize/real_unit.hpp"

#include <algorithm>

#include "matrix/storage.hpp"
#include "model/binary_matrix.hpp"
#include "model/boolean_function.hpp"
#include "numeric/integers.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline integerize_module {

UndecidedTie::UndecidedTie(std::size_t row_number)
    : std::runtime_error(fmt::format("the score of row {} cannot be distinguished from the "
                                     "threshold with {} bits of precision",
                                     row_number, fmt::group_digits(limits::real_bits))),
      row_number_(row_number) {}

namespace {

constexpr long initial_precision_bits = 128;

/// Returns a unit that implies `unit`, and a unit that `unit` implies.
Layer bracket_unit(const RealUnit& unit, const Rational& max_norm, const Control& control) {
  const long precision_bits =
      initial_precision_bits + static_cast<long>(get_bit_length(compute_floor(max_norm)));
  Layer bounding_units(2, unit.approximate_unit(precision_bits, control));
  const Rational error_bound = (max_norm + 2) / (Integer(1) << precision_bits);
  bounding_units[0].threshold += error_bound;
  bounding_units[1].threshold -= error_bound;
  return bounding_units;
}

bool evaluate_row_symbolically(RealUnit& unit, const std::vector<Rational>& row,
                               std::size_t row_index, const Control& control) {
  control.throw_if_stopped();
  RealNumber margin;
  margin.add_scaled(unit.parameters.back(), -1);
  for (std::size_t j = 0; j < row.size(); ++j) margin.add_scaled(unit.parameters[j], row[j]);
  const std::optional<int> sign = margin.compute_sign(control);
  if (!sign) throw UndecidedTie(row_index + 1);
  unit.has_tie |= *sign == 0;
  return *sign > 0;
}

Labels evaluate_real_unit(RealUnit& unit, const Matrix& rows, const Rational& max_norm,
                          const Control& control) {
  LayerOutputs outputs = evaluate(
      {rows.columns(), Activation::step, {bracket_unit(unit, max_norm, control)}}, rows, control);
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    if (outputs[0][row] == outputs[1][row]) continue;
    outputs[0][row] = evaluate_row_symbolically(unit, rows.get_row(row), row, control) ? 1 : 0;
  }
  return std::move(outputs[0]);
}

/// Returns nothing if a unit of `layer` is irrational.
std::optional<LayerOutputs> evaluate_if_rational(const RealLayer& layer, Activation activation,
                                                 const Matrix& rows, const Control& control) {
  if (layer.empty()) return LayerOutputs();
  if (!std::ranges::all_of(layer, &RealUnit::is_rational)) return std::nullopt;
  Network network{layer[0].parameters.size() - 1, activation, {{}}};
  for (const RealUnit& unit : layer) network.layers[0].push_back(unit.approximate_unit(0, control));
  return evaluate(network, rows, control);
}

}  // namespace

bool RealUnit::is_rational() const {
  return std::ranges::all_of(parameters, &RealNumber::get_if_rational);
}

Unit RealUnit::approximate_unit(long precision_bits, const Control& control) const {
  Unit unit;
  unit.weights.reserve(parameters.size());
  for (const RealNumber& parameter : parameters)
    unit.weights.push_back(parameter.approximate_rational(precision_bits, control));
  unit.threshold = std::move(unit.weights.back());
  unit.weights.pop_back();
  return unit;
}

RealUnit to_real_unit(const Unit& unit) {
  RealUnit real_unit{{unit.weights.begin(), unit.weights.end()}};
  real_unit.parameters.emplace_back(unit.threshold);
  return real_unit;
}

std::vector<RealLayer> parse_real_layers(const RealModel& model, const Control& control) {
  std::vector<RealLayer> layers;
  for (const Layer& layer : model.model.network.layers) {
    layers.emplace_back();
    for (const Unit& unit : layer) layers.back().push_back(to_real_unit(unit));
  }
  for (const auto& [layer_index, unit_index, index, expression] : model.irrational_weights) {
    if (layer_index >= layers.size() || unit_index >= layers[layer_index].size() ||
        index >= layers[layer_index][unit_index].parameters.size()) {
      throw_input_error(ErrorCode::input_mismatch,
                        "the index of the weight {} is outside the network", expression);
    }
    layers[layer_index][unit_index].parameters[index] =
        RealNumber::parse_expression(expression, control);
  }
  return layers;
}

Rational compute_max_input_norm(const Matrix& rows, const Control& control) {
  if (has_binary_inputs(rows)) return rows.columns();
  const MatrixStorage& storage = rows.get_storage();
  Rational max_norm;
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    if (row % 256 == 0) control.throw_if_stopped();
    Integer integer_sum;
    Rational sum;
    storage.for_each_cell(
        row,
        [&](std::size_t j, std::int64_t word) {
          add_product(integer_sum, storage.columns[j].step, std::abs(word));
        },
        [&](const RoundedCell& cell) { sum += abs(storage.get_exact_value(cell)); });
    max_norm = std::max(max_norm, sum + Rational(integer_sum, storage.denominator));
  }
  return max_norm;
}

LayerOutputs evaluate_step_layer(RealLayer& layer, const Matrix& rows, const Control& control) {
  if (auto outputs = evaluate_if_rational(layer, Activation::step, rows, control)) return *outputs;
  const Rational max_norm = compute_max_input_norm(rows, control);
  LayerOutputs outputs;
  for (RealUnit& unit : layer) outputs.push_back(evaluate_real_unit(unit, rows, max_norm, control));
  return outputs;
}

LayerOutputs evaluate_argmax_layer(const RealLayer& layer, const Matrix& rows,
                                   const Control& control) {
  if (auto labels = evaluate_if_rational(layer, Activation::argmax, rows, control)) return *labels;
  const Rational max_norm = compute_max_input_norm(rows, control);
  LayerOutputs class_labels(layer.size(), Labels(rows.rows()));
  std::ranges::fill(class_labels[0], 1);
  for (std::size_t class_index = 1; class_index < layer.size(); ++class_index) {
    for (std::size_t other_index = 0; other_index < class_index; ++other_index) {
      RealUnit difference = layer[class_index];
      for (std::size_t j = 0; j < difference.parameters.size(); ++j)
        difference.parameters[j].add_scaled(layer[other_index].parameters[j], -1);
      const Labels is_score_higher = evaluate_real_unit(difference, rows, max_norm, control);
      for (std::size_t row = 0; row < rows.rows(); ++row) {
        if (is_score_higher[row] && class_labels[other_index][row])
          std::swap(class_labels[other_index][row], class_labels[class_index][row]);
      }
    }
  }
  return class_labels;
}

Expression to_voting_game(const Unit& unit) {
  const Integer scale = compute_common_denominator(unit.weights);
  WeightedVotingGame game{unit.weights, compute_floor(unit.threshold * scale) + 1};
  for (Rational& weight : game.weights) weight *= scale;
  Expression expression;
  expression.add_game(std::move(game));
  return expression;
}

FunctionOutput evaluate_on_cube(RealUnit& unit, const Control& control) {
  if (unit.is_rational()) return {"", {}, {}, to_voting_game(unit.approximate_unit(0, control))};
  const std::size_t input_count = unit.parameters.size() - 1;
  const Layer bounding_units = bracket_unit(unit, input_count, control);
  TruthTable on_set = compute_truth_table(to_voting_game(bounding_units[0]), input_count, control);
  const TruthTable uncertain_inputs =
      on_set ^ compute_truth_table(to_voting_game(bounding_units[1]), input_count, control);
  std::vector<Rational> row(input_count);
  for (std::size_t x = uncertain_inputs.find_next_one(); x < uncertain_inputs.size();
       x = uncertain_inputs.find_next_one(x + 1)) {
    for (std::size_t j = 0; j < input_count; ++j) row[j] = (x >> j) & 1U;
    on_set.set_bit(x, evaluate_row_symbolically(unit, row, x, control));
  }
  return {"", std::move(on_set), {}, {}};
}

ClassScoreBounds compute_score_bounds(SeparationOracle& oracle, std::span<const Rational> weights) {
  const Integer scale = compute_common_denominator(weights);
  ClassScoreBounds bounds = oracle.find_extreme_scores(scale_to_integers(weights, scale));
  for (std::optional<Rational>& score : bounds.scores) {
    if (score) *score /= scale;
  }
  return bounds;
}

Unit approximate_separator(const RealUnit& unit, SeparationOracle& oracle, const Control& control) {
  for (long precision_bits = initial_precision_bits;; precision_bits *= 2) {
    Unit approximation = unit.approximate_unit(precision_bits, control);
    if (unit.is_rational() || compute_score_bounds(oracle, approximation.weights).has_gap())
      return approximation;
  }
}

}  // namespace percert::inline integerize_module
