// Validation of a single-layer learner's initial weights, and their extraction from a model.
#include "features/perceptron/train_unit.hpp"
#include "model/name_matching.hpp"
#include "percert/training.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline perceptron_module {

void validate_initial_units(const std::vector<Unit>& units, std::size_t target_count,
                            std::size_t feature_count) {
  if (units.size() > 1 && units.size() != target_count) {
    throw_input_error(ErrorCode::input_mismatch, "there are {} initial units, but {} outputs",
                      units.size(), target_count);
  }
  for (const Unit& unit : units) {
    if (unit.weights.size() == feature_count) continue;
    throw_input_error(ErrorCode::input_mismatch,
                      "an initial unit has {} weights, but the data has {} features",
                      unit.weights.size(), feature_count);
  }
}

std::vector<std::size_t> match_model_outputs(const Model& model, const Dataset& data,
                                             std::vector<std::string>& notes) {
  std::vector<std::size_t> output_indices =
      match_outputs(get_output_list(data), get_output_list(model, "the initial model"),
                    /*allow_extra_outputs=*/true, notes);
  if (model.outputs.empty()) return output_indices;
  for (std::size_t k = 0; k < output_indices.size(); ++k) {
    const Target& target = data.targets[k];
    const OutputClasses& output = model.outputs[output_indices[k]];
    if (output.positive == target.positive) continue;
    if (output.negative == target.positive) {
      throw_input_error(ErrorCode::input_mismatch, "no initial unit for class {} of column {}",
                        quote_text(target.positive), quote_text(target.column));
    }
    notes.push_back(fmt::format("The initial model's unit for class {} is used for class {}.",
                                quote_text(output.positive), quote_text(target.positive)));
  }
  return output_indices;
}

std::vector<Unit> make_initial_units(const Model& model, const Dataset& data,
                                     std::vector<std::string>& notes) {
  if (model.network.layers.size() != 1) {
    throw_input_error(ErrorCode::unsupported, "the initial model has {} layers; use {} or {}",
                      model.network.layers.size(), OptionReference{"frozen"},
                      OptionReference{"all_layers"});
  }
  // Unlike prediction, this accepts any input values, since the weights are trained further.
  const InputColumns columns = match_input_columns(model, "the model", data, notes);
  Layer units =
      std::move(map_network_inputs(model.network, columns, data.features.columns()).layers.front());
  if (model.outputs.empty()) return units;
  Layer matched_units;
  for (const auto k : match_model_outputs(model, data, notes)) matched_units.push_back(units.at(k));
  return matched_units;
}

}  // namespace percert::inline perceptron_module
