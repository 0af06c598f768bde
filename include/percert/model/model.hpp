/// @file
/// Networks with the schema of their training data.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "percert/model/boolean_function.hpp"
#include "percert/model/dataset.hpp"
#include "percert/model/network.hpp"
#include "percert/model/table_options.hpp"

namespace percert::inline model_module {

/// The classes that one output of a model separates, formatted as in Target.
struct OutputClasses {
  std::string label;     ///< The name of the label column.
  std::string positive;  ///< The class for output 1.
  std::string negative;  ///< The class for output 0.

  /// Compares all members.
  bool operator==(const OutputClasses&) const = default;
};

/// A network and the schema of its training data. A list that was not recorded is empty.
struct Model {
  Network network;                              ///< The weights and thresholds.
  std::vector<std::string> feature_names = {};  ///< One name for each input.
  bool has_header = false;                      ///< Whether the data named its columns.
  std::vector<TextColumn> text_columns = {};    ///< The one-hot encoded columns.
  std::vector<OutputClasses> outputs = {};      ///< The classes of each output.
  std::optional<bool> binary_inputs = {};       ///< Whether every training feature was 0 or 1.
  TableOptions options = {};            ///< The options with which the training data was read.
  std::vector<std::string> notes = {};  ///< The reader's notes on the training data.
  /// Whether the weights are valid only for inputs of 0 and 1. Other values are then rejected.
  bool binary_inputs_only = false;
  /// The reader version of the training data, which also applies to new tables.
  unsigned reader_version = current_reader_version;
  std::vector<std::string> warnings = {};  ///< Names the model file's ignored unknown numeric keys.
};

/// Creates a model with the features of `data`, and its targets if they match the outputs.
Model make_model(Network network, const Dataset& data, TableOptions options = {});

/// Creates a model with the inputs and outputs of `function`.
Model make_model(Network network, const BooleanFunction& function);

/// Returns the truth table of `model`, with an explanatory note. Throws InputError if the model
/// records inputs other than 0 and 1, or the table exceeds the size limit.
BooleanFunction function_of(const Model& model, const Control& control = {});

/// Returns the model's network with one input per feature of `data`, matched as described in
/// docs/reference/model-files.md. Unknown features get weight 0; `notes` records a nontrivial
/// matching. Throws InputError if `data` lacks a feature, has an unseen categorical level, or has
/// a value other than 0 and 1 for a model with `binary_inputs_only`.
Network bind_to_features(const Model& model, const Dataset& data, std::vector<std::string>& notes);

/// A model or a Boolean function. The function does not need a truth table.
using Operand = std::variant<Model, BooleanFunction>;

}  // namespace percert::inline model_module
