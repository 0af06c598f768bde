/// @file
/// Multi-output Boolean functions.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "percert/model/dataset.hpp"
#include "percert/model/expression.hpp"
#include "percert/model/truth_table.hpp"

namespace percert::inline model_module {

/// One output of a Boolean function, as a truth table, an expression or both.
struct FunctionOutput {
  std::string name;  ///< The output's name.

  std::optional<TruthTable> on_set;  ///< The inputs at which the output is 1, without don't-cares.
  std::optional<TruthTable> care_set;    ///< The specified inputs; absent without don't-cares.
  std::optional<Expression> expression;  ///< The symbolic form, if the source has one.
  /// For a model's output, its label column and classes; `Target::labels` is empty.
  std::optional<Target> label_target = {};

  /// Returns the inputs at which the output is specified as 0. Requires `on_set`.
  TruthTable get_off_set() const;
  /// Returns the size of the care set. Requires `on_set`.
  std::size_t get_row_count() const;
};

/// A multi-output Boolean function.
struct BooleanFunction {
  std::vector<std::string> input_names;  ///< Distinct names; "x1", "x2", ... by default.
  bool has_input_names = false;          ///< Whether the source names the inputs.
  std::vector<FunctionOutput> outputs;   ///< Default names: "y" if single, else "y1", "y2", ...
  std::vector<std::string> notes;  ///< The reader's assumptions and warnings, one sentence each.
  /// For a model's truth table, the categorical columns that its inputs encode.
  std::vector<TextColumn> text_columns = {};

  /// Returns the number of inputs.
  std::size_t get_input_count() const { return input_names.size(); }

  /// Returns whether every output has a truth table.
  bool has_truth_tables() const;
  /// Computes the missing truth tables. Throws InputError before allocating if they exceed the size
  /// limit, and Stopped at a limit of `control`.
  void build_truth_tables(const Control& control = {});
};

/// Creates a function with default names. All `outputs` must have the same input count.
BooleanFunction function_of(std::vector<TruthTable> outputs);
/// Creates a single-output function of `input_count` inputs with default names.
BooleanFunction function_of(Expression expression, std::size_t input_count);

/// Expands the truth table to a dataset without don't-cares; row r is the input with binary value
/// r - 1. Throws InputError past the row limit, or if the outputs have different care sets.
Dataset to_dataset(BooleanFunction function, const Control& control = {});

}  // namespace percert::inline model_module
