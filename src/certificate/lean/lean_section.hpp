// The section of a Lean file for one output: its rows and theorems.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "certificate/export_results.hpp"

namespace percert::inline certificate_module {

/// Rows in Lean syntax, split into blocks that the kernel checks one at a time to bound its memory.
class LeanRows {
 public:
  /// `cost_per_row` counts the values processed per row. `is_binary` requires 0/1 values.
  LeanRows(const ExportRows& rows, std::size_t cost_per_row, bool is_binary);

  /// Defines `rows K`, with an example that lists the first rows in decoded form.
  void write_definition(ExportBuffer& text) const;

  std::size_t get_row_count() const { return row_count_; }
  std::size_t get_block_count() const { return block_count_; }
  /// Returns the 0-based block index and offset of a row.
  std::pair<std::size_t, std::size_t> locate_row(std::size_t row_number) const;
  /// Returns tactics that rewrite `rows K` into a form that the kernel evaluates quickly.
  std::string_view get_unfold_tactic() const {
    return is_binary_ ? "rw [rows]" : "rw [rows, unpack_eq]";
  }
  /// Returns tactics that prove a goal `blocks.map check = results`.
  std::string get_evaluation_tactic() const;

 private:
  void write_listed_rows(ExportBuffer& text) const;
  void write_truth_table(ExportBuffer& text) const;
  void write_row_preview(ExportBuffer& text) const;

  const ExportRows& rows_;
  bool is_binary_;
  std::size_t rows_per_block_, block_count_, row_count_;
};

/// Returns a common denominator of `row`: a power of ten if possible.
Integer compute_row_denominator(const ExportRow& row);

/// Formats `items` as "[1, -7/2]", with line wrapping.
std::string format_lean_list(const std::vector<std::string>& items);
/// Splits a long list into chunks annotated with `type`; otherwise Lean needs quadratic time.
std::string format_typed_lean_list(const std::vector<std::string>& items, std::string_view type);
std::string format_lean_numbers(const std::vector<Rational>& values);

struct LeanSection {
  ExportBuffer text;
  std::vector<std::string_view> modules;  ///< The library modules that the section uses.
  std::vector<std::string> theorems;
  std::string statement;  ///< The theorems in English.

  /// `signature_and_proof` is the Lean text after the theorem name.
  void add_theorem(std::string_view name, std::string_view description,
                   std::string_view signature_and_proof);
};

/// Writes `rows` in packed form, or as a truth table if they are one.
LeanRows write_lean_rows(const ExportRows& rows, LeanSection& section);
void define_lean_unit(std::string_view name, const Unit& unit, LeanSection& section);

std::string format_lean_unit(const Unit& unit, std::string_view type);

std::string make_zero_errors_tactic(const Unit& unit, const LeanRows& rows, LeanSection& section);
/// Returns tactics for the goal `unit.errors ties (rows Rat) = n`.
std::string make_error_count_tactic(Unit unit, const std::vector<Rational>& block_error_counts,
                                    const LeanRows& lean_rows, LeanSection& section);
/// Proves `not_separable` from the key "conflict" of `result`.
void write_lean_not_separable(const Json& result, const ExportRows& rows, const LeanRows& lean_rows,
                              LeanSection& section);

/// Proves that no unit classifies the rows, from the keys "conflict", "bias" and "ties".
void write_lean_conflict(const Json& result, const ExportRows& rows, LeanSection& section);
/// Proves `classifies` for the definition `unit`.
void write_lean_classifies(const Unit& unit, const LeanRows& lean_rows, LeanSection& section);

}  // namespace percert::inline certificate_module
