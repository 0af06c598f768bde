/// @file
/// Exact prediction with a saved model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "percert/io/model_file.hpp"

namespace percert::inline prediction_module {

/// Reads the features of `model`, and any label columns with its classes. `options` override the
/// recorded options. A Boolean function is read as its truth table. Throws like read_table.
Dataset read_table_for(const Model& model, const InputSource& input,
                       const TableOptions& options = {}, const Control& control = {});

/// Like read_table_for, but `options.output_index` reduces `model` to that output, and a Boolean
/// function to the matching output.
Dataset read_table_and_select_output(Model& model, const InputSource& input, TableOptions options,
                                     const Control& control = {});

/// The outputs of a model on a set of rows.
struct Prediction {
  /// Marks a sigmoid output that interval arithmetic cannot distinguish from 1/2.
  static constexpr std::uint8_t undecided_output = 2;

  /// For each output, whether it fires on each row. A sigmoid unit fires when it exceeds 1/2.
  std::vector<Labels> outputs;
  /// The indices of the rows with a provably incorrect output. Absent without labels.
  std::optional<std::vector<std::size_t>> misclassified_rows;
  std::vector<std::size_t> undecided_rows = {};  ///< Indices of the rows with an undecided output.
  std::vector<std::string> notes = {};  ///< How inputs and outputs were matched, if names differ.

  /// Returns the number of misclassified rows, or nothing without labels or with undecided rows.
  std::optional<std::size_t> get_error_count() const {
    if (!misclassified_rows || !undecided_rows.empty()) return std::nullopt;
    return misclassified_rows->size();
  }
};

/// Evaluates `network`, with any activation, on `rows`. `labels` has one vector per output or is
/// empty. Throws InputError on a dimension mismatch, and Stopped at a limit of `control`.
Prediction predict(const Network& network, const Matrix& rows, const std::vector<Labels>& labels,
                   const Control& control = {});

/// Returns the labels of `data` in the order of the outputs of `model`, or an empty vector without
/// labels. Appends the matching rule to `notes`. Throws InputError if an output has no target.
std::vector<Labels> match_labels(const Model& model, const Dataset& data,
                                 std::vector<std::string>& notes);

/// Binds `model` to the columns of `data`, and evaluates it. Throws InputError on a mismatch.
Prediction predict(const Model& model, const Dataset& data, const Control& control = {});

}  // namespace percert::inline prediction_module
