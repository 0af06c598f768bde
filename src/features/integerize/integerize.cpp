// Units are converted independently: a network keeps its outputs if each unit does on its inputs.
#include "percert/integerize.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "features/integerize/decisions.hpp"
#include "features/integerize/integerize_unit.hpp"
#include "features/integerize/row_oracle.hpp"
#include "model/binary_matrix.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"
#include "support/stop.hpp"

namespace percert::inline integerize_module {
namespace {

IntegerizeOptions resolve_method_options(IntegerizeOptions options, const Decisions& decisions) {
  const bool is_minimal_default = options.minimize || (is_voting_game(decisions) && !options.bits);
  using enum IntegerMethod;
  const auto method = options.method.value_or(is_minimal_default ? minimal : compact);
  options.method = method;
  const auto require_option = [](bool is_valid, const OptionReference& option,
                                 const Message& requirement) {
    if (!is_valid)
      throw_input_error(ErrorCode::invalid_option, "{} requires {}", option, requirement);
  };
  require_option(!options.minimize || method == minimal, {"minimize"},
                 OptionReference{"method", "minimal"});
  require_option(
      !options.bits || method == compact, {"bits"},
      format_message("{}; {} finds the minimum width", OptionReference{"method", "compact"},
                     OptionReference{"minimize", "max"}));
  require_option(!options.bits || (*options.bits >= 1 && *options.bits <= limits::weight_bits),
                 {"bits"}, fmt::format("a value from 1 to {}", limits::weight_bits));
  require_option(
      method != minimal || decisions.source.model.network.activation != Activation::argmax,
      {"method", "minimal"}, "step units, not a linear machine");
  const auto* const function = std::get_if<BooleanFunction>(&decisions.kept);
  const auto is_total = [](const FunctionOutput& output) { return !output.care_set; };
  require_option(!options.preserve_types || (function != nullptr && is_single_layer(decisions) &&
                                             std::ranges::all_of(function->outputs, is_total)),
                 {"preserve_types"},
                 "a game, a function or a single layer on all binary inputs, without don't-cares");
  return options;
}

struct NetworkIntegerizer {
  const Decisions& decisions;
  const IntegerizeOptions& options;
  const Control& control;
  const Dataset* table = std::get_if<Dataset>(&decisions.kept);

  LayerWeights integerize_units(std::size_t unit_count, const auto& integerize_unit) const {
    LayerWeights results(unit_count);
    parallel_for(control, unit_count, [&](std::size_t k) { results[k] = integerize_unit(k); });
    return results;
  }

  LayerWeights integerize_labels() const {
    if (table) {
      return integerize_units(table->targets.size(), [&](std::size_t k) {
        return integerize_on_rows(table->features, table->targets[k].labels, nullptr, options,
                                  control);
      });
    }
    const auto& outputs = std::get<BooleanFunction>(decisions.kept).outputs;
    return integerize_units(outputs.size(), [&](std::size_t k) {
      return integerize_on_cube(outputs[k], nullptr, options, control);
    });
  }

  /// Adapts a first-layer `unit` to the scaled rows.
  RealUnit scale_threshold(RealUnit unit) const {
    const RealNumber threshold = std::exchange(unit.parameters.back(), {});
    unit.parameters.back().add_scaled(threshold, decisions.threshold_scale);
    return unit;
  }

  /// `labels` are the outputs of `unit` on the source rows.
  IntegerWeights integerize_first_layer_unit(RealUnit& unit, Labels labels) const {
    if (!table) return integerize_on_cube(evaluate_on_cube(unit, control), &unit, options, control);
    if (decisions.rounded_row_offset != 0) {
      RowOracle source_oracle(decisions.source_rows, labels, control);
      unit = to_real_unit(approximate_separator(unit, source_oracle, control));
      labels.append_range(auto(labels));
    }
    unit = scale_threshold(std::move(unit));
    return integerize_on_rows(table->features, labels, &unit, options, control);
  }

  void integerize_layers(std::vector<RealLayer>& layers, std::vector<LayerWeights>& results) const {
    Matrix rows = decisions.source_rows;
    for (std::size_t layer_index = 0; layer_index < layers.size(); ++layer_index) {
      RealLayer& layer = layers[layer_index];
      const auto outputs = table || layers.size() > 1 ? evaluate_step_layer(layer, rows, control)
                                                      : LayerOutputs(layer.size());
      results[layer_index] = integerize_units(layer.size(), [&](std::size_t k) {
        return layer_index == 0 ? integerize_first_layer_unit(layer[k], outputs[k])
                                : integerize_on_rows(rows, outputs[k], &layer[k], options, control);
      });
      rows = make_binary_matrix(outputs, rows.rows());
    }
  }

  LayerWeights integerize_argmax_layer(RealLayer layer) const {
    LayerOutputs labels;
    if (!table) {
      labels = evaluate_argmax_layer(layer, decisions.source_rows, control);
    } else {
      for (const Target& target : table->targets) labels.push_back(target.labels);
      for (RealUnit& unit : layer) unit = scale_threshold(std::move(unit));
    }
    return integerize_linear_machine(layer, table ? table->features : decisions.source_rows, labels,
                                     decisions.rounded_row_offset != 0, options, control);
  }

  void integerize_network(std::vector<LayerWeights>& results) const {
    const Network& network = decisions.source.model.network;
    for (const Layer& layer : network.layers) results.emplace_back(layer.size());
    std::vector<RealLayer> layers = parse_real_layers(decisions.source, control);
    if (layers.empty()) {
      results.push_back(integerize_labels());
    } else if (network.activation == Activation::argmax) {
      results[0] = integerize_argmax_layer(std::move(layers[0]));
    } else {
      integerize_layers(layers, results);
    }
  }
};

/// An infeasible unit of a network does not rule out other networks, so it gives `undecided`.
void aggregate_unit_verdicts(const Decisions& decisions, Integerization& result) {
  using enum IntegerVerdict;
  auto units = result.units | std::views::join;
  for (const auto& unit : units)
    if (unit.stopped) result.stopped = unit.stopped;
  result.verdict = found;
  for (const IntegerVerdict verdict : {undecided, too_few_bits, not_separable}) {
    if (!std::ranges::contains(units, verdict, &IntegerWeights::verdict)) continue;
    result.verdict = is_single_layer(decisions) ? verdict : undecided;
  }
}

Model build_integer_model(const Decisions& decisions, const std::vector<LayerWeights>& units) {
  Model model = decisions.source.model;
  model.network.layers.clear();
  for (const LayerWeights& layer : units) {
    Layer& integer_layer = model.network.layers.emplace_back();
    for (const IntegerWeights& unit : layer)
      integer_layer.push_back({{unit.weights.begin(), unit.weights.end()}, unit.threshold});
  }
  for (Unit& unit : model.network.layers.at(0)) unit.threshold /= decisions.threshold_scale;
  return model;
}

}  // namespace

std::string_view to_string(IntegerMethod method) {
  constexpr std::array names{"proof", "compact", "minimal"};
  return names.at(static_cast<std::size_t>(method));
}

Integerization integerize(const Decisions& decisions, const IntegerizeOptions& options,
                          const Control& control) {
  Integerization result{resolve_method_options(options, decisions)};
  const NetworkIntegerizer integerizer{decisions, result.options, control};
  result.stopped = run_until_stopped([&] { integerizer.integerize_network(result.units); });
  aggregate_unit_verdicts(decisions, result);
  if (result.verdict != IntegerVerdict::found) return result;
  result.model = build_integer_model(decisions, result.units);
  if (const auto& quantization = decisions.quantization)
    result.accumulator_bits = compute_accumulator_bits(result.model->network, *quantization);
  return result;
}

}  // namespace percert::inline integerize_module
