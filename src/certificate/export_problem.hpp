// The input and the output buffer of the Lean and SMT-LIB writers.
#pragma once

#include <percert_check/check.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "report/answer_content.hpp"

namespace percert::inline certificate_module {

/// The names, and the rows or truth tables, in certificate encoding.
using ExportProblem = percert_check::Report;

struct ExportCell {
  std::size_t column;
  Rational value;
};

struct ExportRow {
  std::size_t number;
  bool is_positive;
  std::vector<ExportCell> cells;  ///< The nonzero cells in ascending column order.
};

/// The rows of a problem, labeled by one of its outputs.
struct ExportRows {
  const ExportProblem& problem;
  std::size_t output_index;
  const Control& control;
  std::string title;  ///< One line with the label and its positive class.

  std::size_t get_feature_count() const { return problem.feature_names.size(); }
  bool is_truth_table() const { return !problem.outputs[output_index].ones.empty(); }
  /// Throws InputError for a truth table with more than `max_input_count` inputs.
  void require_max_input_count(std::size_t max_input_count) const;
  void for_each_row(const std::function<void(const ExportRow&)>& visit) const;
  ExportRow get_row(std::size_t row_number) const;  ///< The row must exist.
  /// Returns the number of rows that precede `row_number`.
  std::size_t get_row_index(std::size_t row_number) const;
  bool get_label(std::size_t other_output_index, std::size_t row_number) const;
  /// Returns the numeric label, or the class as -1 or 1.
  Rational get_target_value(const ExportRow& row) const;
};

std::string format_output_title(const ExportProblem& problem, std::size_t output_index);
/// Returns the index of the output whose positive class is `name`, which must exist.
std::size_t find_class_index(const ExportProblem& problem, const std::string& name);

/// Parses a row in certificate encoding.
std::vector<ExportCell> parse_nonzero_cells(std::string_view text);

/// A text buffer that throws InputError past the export size limit. Names from the input must be
/// formatted with {:?}, which quotes them and escapes newlines.
class ExportBuffer {
 public:
  ExportBuffer& operator<<(std::string_view chunk);
  /// Appends `lines`, each preceded by `comment_prefix`.
  void append_comment(std::string_view comment_prefix, std::string_view lines);
  std::string release_text() { return std::move(text_); }

 private:
  std::string text_;
};

}  // namespace percert::inline certificate_module
