/// @file
/// Feature matrices with labels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "percert/core/matrix.hpp"

namespace percert::inline model_module {

/// Binary labels: 1 for each row of the positive class and 0 for every other row.
using Labels = std::vector<std::uint8_t>;

/// One binary classification or regression target.
struct Target {
  std::string column;    ///< The name of the label column.
  std::string positive;  ///< Positive class name: "R", "1,3", ">0"; may be empty without rows.
  std::string negative;  ///< The display name of the negative class.
  Labels labels;         ///< One label per row.
  bool is_positive_class_arbitrary = false;  ///< Chosen by alphabetical order only.
  /// For regression, the target value of each row, as one column. `labels` is then empty.
  std::optional<Matrix> numeric_values = {};
};

/// A categorical column, one-hot encoded as features named "column=value".
struct TextColumn {
  std::string name;                      ///< The column name.
  std::vector<std::string> values = {};  ///< The levels. The first is the reference level.
};

/// A feature matrix with its targets and metadata.
struct Dataset {
  Matrix features;  ///< One row per sample.
  /// Unique names. Without a header, each is "x" followed by the column number in the file.
  std::vector<std::string> feature_names;
  bool has_header = false;               ///< Whether `feature_names` come from the file.
  std::vector<TextColumn> text_columns;  ///< The categorical columns that were encoded.
  std::vector<Target> targets;  ///< Per label column: one for two classes, else one-vs-rest each.
  /// The 1-based number of each row among the file's data rows. Empty if no row was dropped.
  std::vector<std::size_t> row_numbers;
  std::vector<std::string> notes;  ///< One sentence per reader encoding, omission or anomaly.
  /// The subset of `notes` that reports omissions, inferred settings and anomalies.
  std::vector<std::string> warnings = {};

  /// Returns the 1-based number in the file of the row at `index`.
  std::size_t row_number(std::size_t index) const {
    return row_numbers.empty() ? index + 1 : row_numbers[index];
  }
};

}  // namespace percert::inline model_module
