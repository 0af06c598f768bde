// Evaluates a network on matrix rows or on all binary inputs.
#include "model/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <limits>

#include "model/binary_matrix.hpp"
#include "model/bit_sliced_circuit.hpp"
#include "model/boolean_function.hpp"
#include "support/format_count.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline model_module {
namespace {

/// The estimates order the rows to within the error bound. A row needs its exact score only if it
/// is neither provably above a firing row nor provably below an inactive one.
Labels evaluate_unit(const Unit& unit, const Matrix& rows, const Control& control) {
  const UnitScorer unit_scorer(unit, rows);
  const Scorer& scorer = unit_scorer.scorer;
  const Rational threshold = unit.threshold * unit_scorer.weight_scale;
  std::vector<std::int64_t> estimates;
  scorer.estimate_all_scores(estimates, control);
  std::int64_t min_active = std::numeric_limits<std::int64_t>::max();
  std::int64_t max_inactive = std::numeric_limits<std::int64_t>::min();
  Labels labels(estimates.size());
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const std::int64_t estimate = estimates[row];
    if (estimate > max_inactive && estimate < min_active) {
      control.throw_if_stopped();
      if (scorer.compute_score(row) > threshold) {
        labels[row] = 1;
        min_active = std::min(min_active, estimate + 2 * scorer.get_error_bound());
      } else {
        max_inactive = std::max(max_inactive, estimate - 2 * scorer.get_error_bound());
      }
    } else {
      labels[row] = estimate >= min_active ? 1 : 0;
    }
  }
  return labels;
}

std::vector<Labels> evaluate_real_layer(const Layer& layer, const Matrix& rows,
                                        const Control& control) {
  std::vector<Labels> outputs = allocate_outputs(layer.size(), rows.rows());
  for (std::size_t unit_index = 0; unit_index < layer.size(); ++unit_index) {
    control.throw_if_stopped(
        [&] { return fmt::format("unit {} of {}", unit_index + 1, layer.size()); });
    outputs[unit_index] = evaluate_unit(layer[unit_index], rows, control);
  }
  return outputs;
}

std::vector<Labels> evaluate_binary_layers(std::span<const Layer> layers, const Matrix& rows,
                                           const Control& control) {
  ThresholdCircuit gates{rows.columns()};
  const SignalIndices signals = gates.add_layers(layers, gates.get_input_signals(), control);
  const BitSlicedCircuit circuit(gates, control);
  std::vector<Labels> outputs = allocate_outputs(signals.size(), rows.rows());
  BitSlicedCircuit::Evaluator evaluator(circuit);
  const std::span<BitSlice> inputs = evaluator.get_inputs();
  for (std::size_t first_row = 0; first_row < rows.rows(); first_row += BitSlice::row_count) {
    control.throw_if_stopped(
        [&] { return fmt::format("evaluating row {} of {}", first_row + 1, rows.rows()); });
    const std::size_t lane_count = std::min(BitSlice::row_count, rows.rows() - first_row);
    std::ranges::fill(inputs, BitSlice{});
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      rows.get_storage().for_each_word(first_row + lane, [&](std::size_t input, std::int64_t word) {
        inputs[input].words[lane / 64] |= static_cast<std::uint64_t>(word) << lane % 64;
      });
    }
    evaluator.evaluate_gates();
    for (std::size_t unit_index = 0; unit_index < signals.size(); ++unit_index) {
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        outputs[unit_index][first_row + lane] = evaluator[signals[unit_index]].at(lane) ? 1 : 0;
      }
    }
  }
  return outputs;
}

/// Encloses weights . row - threshold.
struct ScoreInterval {
  std::int64_t low = 0, high = 0;
};

struct ArgmaxUnitScorer : UnitScorer {
  using UnitScorer::UnitScorer;

  Rational get_magnitude_bound() const {
    return estimate_scale * scorer.get_max_magnitude() + abs(unit.threshold);
  }

  /// Encloses each score times `scale`. Requires scale * get_magnitude_bound() <= 2^60.
  std::vector<ScoreInterval> enclose_scores(const Rational& scale, const Control& control) const {
    const auto scale_to_word = [&](const Rational& value) {
      return compute_floor(value * scale).convert_to<std::int64_t>();
    };
    const std::size_t shift = get_bit_length(Integer(scorer.get_max_magnitude()));
    const Int128 factor = scale_to_word(estimate_scale * (std::int64_t{1} << shift));
    const std::int64_t threshold = scale_to_word(unit.threshold);
    // The three conversions and the shift each have an error below 1.
    const std::int64_t error_bound = scale_to_word(estimate_scale * scorer.get_error_bound()) + 4;
    std::vector<std::int64_t> estimates;
    scorer.estimate_all_scores(estimates, control);
    std::vector<ScoreInterval> intervals(estimates.size());
    for (std::size_t row = 0; row < intervals.size(); ++row) {
      const auto center = static_cast<std::int64_t>((factor * estimates[row]) >> shift) - threshold;
      intervals[row] = {center - error_bound, center + error_bound};
    }
    return intervals;
  }

  /// The score that corresponds to an estimate of 1.
  const Rational estimate_scale = scorer.get_scale() / weight_scale;
};

/// Outputs 1, in each row, for the first unit with the maximum score. Estimates on a common scale
/// give an integer interval for each score; exact scores decide only where the intervals overlap.
std::vector<Labels> evaluate_argmax(const Layer& layer, const Matrix& rows,
                                    const Control& control) {
  std::vector<Labels> outputs = allocate_outputs(layer.size(), rows.rows());
  std::deque<ArgmaxUnitScorer> scorers;
  Rational max_magnitude;
  for (const Unit& unit : layer) {
    control.throw_if_stopped();
    max_magnitude = std::max(max_magnitude, scorers.emplace_back(unit, rows).get_magnitude_bound());
  }
  const Rational scale = Rational(std::int64_t{1} << 60) / max_magnitude;

  std::vector<std::size_t> argmax_indices(rows.rows());
  std::vector<ScoreInterval> best_intervals = scorers[0].enclose_scores(scale, control);
  for (std::size_t unit_index = 1; unit_index < layer.size(); ++unit_index) {
    control.throw_if_stopped(
        [&] { return fmt::format("class {} of {}", unit_index + 1, layer.size()); });
    const std::vector<ScoreInterval> intervals = scorers[unit_index].enclose_scores(scale, control);
    for (std::size_t row = 0; row < intervals.size(); ++row) {
      if (intervals[row].high <= best_intervals[row].low) continue;
      if (intervals[row].low <= best_intervals[row].high) {
        control.throw_if_stopped();
        const Rational score = scorers[unit_index].compute_exact_score(row);
        if (score <= scorers[argmax_indices[row]].compute_exact_score(row)) continue;
      }
      argmax_indices[row] = unit_index;
      best_intervals[row] = intervals[row];
    }
  }
  for (std::size_t row = 0; row < argmax_indices.size(); ++row)
    outputs[argmax_indices[row]][row] = 1;
  return outputs;
}

}  // namespace

std::vector<Labels> allocate_outputs(std::size_t unit_count, std::size_t row_count) {
  if (row_count != 0 && unit_count > limits::labels / row_count) {
    throw_input_error(ErrorCode::limit_exceeded, "{} units on {} rows exceed {} outputs",
                      unit_count, row_count, limits::labels);
  }
  return {unit_count, Labels(row_count)};
}

void require_matching_inputs(const Network& network, const Matrix& rows) {
  validate_network(network);
  if (rows.rows() == 0 || rows.columns() == network.input_count) return;
  throw_input_error(ErrorCode::input_mismatch, "the network has {}, but the rows have {}",
                    format_count(network.input_count, "input"),
                    format_count(rows.columns(), "column"));
}

void require_labels(const std::vector<Labels>& labels, std::size_t unit_count,
                    std::size_t row_count) {
  const auto is_valid = [&](const Labels& column) {
    return column.size() == row_count && (row_count == 0 || std::ranges::max(column) <= 1);
  };
  if (labels.size() == unit_count && std::ranges::all_of(labels, is_valid)) return;
  throw_input_error(ErrorCode::input_mismatch, "expected binary labels for {} and {}",
                    format_count(unit_count, "output"), format_count(row_count, "row"));
}

std::vector<Labels> evaluate(const Network& network, const Matrix& rows, const Control& control) {
  require_exact_activation(network);
  if (rows.rows() == 0) return allocate_outputs(network.get_output_count(), 0);
  require_matching_inputs(network, rows);
  const std::span<const Layer> layers = network.layers;
  if (network.activation == Activation::argmax) return evaluate_argmax(layers[0], rows, control);
  if (has_binary_inputs(rows)) return evaluate_binary_layers(layers, rows, control);
  if (layers.size() == 1) return evaluate_real_layer(layers[0], rows, control);
  const Matrix hidden_outputs =
      make_binary_matrix(evaluate_real_layer(layers[0], rows, control), rows.rows());
  return evaluate_binary_layers(layers.subspan(1), hidden_outputs, control);
}

Matrix transform_rows(const Network& network, const Matrix& rows, const Control& control) {
  return make_binary_matrix(evaluate(network, rows, control), rows.rows());
}

std::vector<TruthTable> compute_truth_tables(const Network& network, const Control& control) {
  const std::size_t word_count = TruthTable::compute_word_count(network.input_count);
  require_truth_table_capacity(network.input_count, network.get_output_count());
  ThresholdCircuit gates{network.input_count};
  const SignalIndices outputs = gates.add_network(network, gates.get_input_signals(), control);
  const BitSlicedCircuit circuit(gates, control);
  std::vector table_words(outputs.size(), std::vector<std::uint64_t>(word_count));
  const auto store_block = [&](std::size_t block_index, BitSlicedCircuit::Evaluator& evaluator) {
    evaluator.evaluate_gates();
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      std::copy_n(evaluator[outputs[k]].words.begin(), std::min(word_count, BitSlice::word_count),
                  table_words[k].data() + block_index * BitSlice::word_count);
    }
    return true;
  };
  circuit.for_each_block(network.input_count, store_block, control);
  std::vector<TruthTable> tables;
  tables.reserve(table_words.size());
  for (auto& words : table_words) tables.emplace_back(network.input_count, std::move(words));
  return tables;
}

}  // namespace percert::inline model_module
