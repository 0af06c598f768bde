/// @file
/// The options of the readers; docs/reference/tables.md describes their defaults.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace percert::inline model_module {

/// The version of the table-reading rules. Version 1 is that of percert 0.1.0.
inline constexpr unsigned current_reader_version = 2;

/// The syntax of an input file.
enum class InputFormat : std::uint8_t {
  csv,        ///< Delimited by commas.
  semicolon,  ///< Delimited by semicolons.
  tsv,        ///< Delimited by tabs.
  pipe,       ///< Delimited by vertical bars.
  space,      ///< Delimited by sequences of spaces and tabs.
  arff,       ///< Weka's ARFF, dense or sparse.
  libsvm,     ///< LIBSVM's sparse format.
  pla,        ///< A Boolean function in Espresso's format.
  truth,      ///< One truth table on each line, in binary digits.
  hex,        ///< One truth table on each line, in hexadecimal digits.
  json        ///< A model or a certificate.
};

/// What the reader does with a missing value.
enum class MissingPolicy : std::uint8_t {
  refuse,     ///< Throws InputError.
  drop_rows,  ///< Drops the row.
  category    ///< Reads it as the level "?" of a categorical or label column.
};

/// The decimal separator. The other character may then separate thousands.
enum class DecimalMark : std::uint8_t {
  point,  ///< 1,234.5
  comma   ///< 1.234,5
};

/// Selects a column by name, or a range of columns by number.
struct ColumnSelector {
  std::optional<std::string> name;  ///< Matches case-insensitively if it has no exact match.
  std::uint64_t first_number = 0;   ///< Without `name`: the first column, counted from 1.
  std::uint64_t last_number = 0;    ///< Without `name`: the last column, inclusive.

  /// Selects the column `column_name`.
  ColumnSelector(std::string column_name) : name(std::move(column_name)) {}
  /// @overload
  ColumnSelector(const char* column_name) : name(column_name) {}
  /// Selects the columns `first` to `last`, counted from 1.
  ColumnSelector(std::uint64_t first, std::uint64_t last)
      : first_number(first), last_number(last) {}

  /// Compares all members.
  bool operator==(const ColumnSelector&) const = default;
};

/// The level that comes first in categorical columns.
struct ReferenceLevel {
  ColumnSelector columns;  ///< The categorical columns.
  std::string level;       ///< The reference level.
};

/// How to read a table or a Boolean function. An empty member selects the default.
struct TableOptions {
  std::optional<InputFormat> format = {};     ///< By default inferred from the input.
  std::vector<ColumnSelector> label = {};     ///< The label columns; by default the last column.
  bool no_label = false;                      ///< Whether every column is a feature.
  std::vector<std::string> positive = {};     ///< Positive labels, or one comparison such as ">0".
  std::vector<std::string> classes = {};      ///< The classes kept. Of two, the second is positive.
  std::vector<ColumnSelector> features = {};  ///< The only columns to use as features.
  std::vector<ColumnSelector> ignore = {};    ///< The columns to exclude.
  std::vector<ColumnSelector> categorical = {};  ///< The columns whose cells compare as text.
  std::optional<bool> header = {};               ///< Whether the first row names the columns.
  std::optional<MissingPolicy> missing = {};     ///< By default that of the model, or `refuse`.
  std::string encoding = {};                     ///< A name that iconv accepts; by default UTF-8.
  std::optional<DecimalMark> decimal = {};       ///< By default inferred from the input.
  bool regression = false;        ///< Whether each label is a numeric response and not a class.
  bool reference_coding = false;  ///< Whether each reference level gets no feature.
  std::optional<std::uint64_t> input_count = {};   ///< The input count of a one-digit hex table.
  std::optional<std::uint64_t> output_index = {};  ///< A function's output, counted from 1.
  std::vector<std::string> na_values = {};         ///< Additional markers of a missing value.
  std::vector<ReferenceLevel> reference = {};      ///< By default each column's first level.
  std::optional<std::uint64_t> index_base = {};    ///< The first index of a LIBSVM file: 0 or 1.

  /// Returns whether `positive` or `classes` is set.
  bool has_class_selection() const { return !positive.empty() || !classes.empty(); }
  /// Returns whether `features` or `ignore` is set.
  bool has_feature_selection() const { return !features.empty() || !ignore.empty(); }
};

}  // namespace percert::inline model_module
