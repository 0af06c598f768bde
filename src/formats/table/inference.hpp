// All heuristics of the table reader. A declaration in the file or an option overrides them, and an
// ambiguity that could change a verdict throws an InputError that names the option to use.
#pragma once

#include <span>

#include "formats/table/coded_column.hpp"

namespace percert::inline formats_module {

struct SampledRecord {
  const char* begin;  ///< The start of its line, and of the next.
  const char* end;
  std::vector<std::string> cells;  ///< A line with malformed quotes is one cell.
  bool is_malformed = false;

  /// The number of cells up to the last one that is not empty.
  std::size_t count_used_cells() const {
    return cells.rend() - std::find_if_not(cells.rbegin(), cells.rend(), std::ranges::empty);
  }
  std::size_t count_nonempty_cells() const { return cells.size() - std::ranges::count(cells, ""); }
  bool matches_width(std::size_t width) const {
    return count_used_cells() <= width && width <= cells.size();
  }
};
using SampledRecords = std::span<const SampledRecord>;

/// The first records of a delimited file, without blank lines and comments. Never empty.
struct RecordSample {
  FieldDialect dialect;
  std::vector<SampledRecord> records = {};
  std::size_t width = 0;  ///< The record length that accounts for the most cells.
};

// infer_dialect.cpp: how the text is encoded and split.

LayoutFormat infer_format(const SourceText& source);
RecordSample sample_records(const SourceText& source, std::optional<char> delimiter);
char infer_decimal_mark(const TableLayout& layout, SampledRecords rows, const Control& control);
/// Whether the line at `position` of a delimited file is a comment: it starts with "# ", "##" or a
/// Markdown fence, or with "#" and does not have `width` cells. So "#N/A,1,2" is a row.
bool is_comment_line(const char* position, FieldReader& reader, std::size_t width);
/// Throws if the comment at `position` is also a valid row.
void reject_ambiguous_comment(const TableLayout& layout, const char* position, FieldReader& reader);

// infer_header.cpp: where the rows start.

void infer_delimited_layout(std::optional<char> delimiter, const TableOptions& options,
                            TableLayout& layout, const Control& control);

// infer_columns.cpp: what each column is.

/// Marks the columns that an exporter named as its row index.
void mark_row_indices(TableLayout& layout);
/// Makes each undecided column numeric or text, by its first cell that is not missing.
void infer_column_types(TableLayout& layout, const Control& control);
/// For a label column with `class_count` distinct values. Throws if no option confirms it.
void check_default_label(const TableLayout& layout, const TableOptions& options, std::size_t column,
                         std::size_t class_count);
inline constexpr std::size_t max_default_classes = 20;
/// Throws if the first column is a likelier label than the last, or text is not categorical.
void check_coded_columns(const TableLayout& layout, const TableOptions& options,
                         const CodedColumns& coded_columns, Dataset& data);
/// Throws if a numeric feature only identifies the rows, and adds a note if it may.
void check_identifiers(const TableLayout& layout, Dataset& data);

}  // namespace percert::inline formats_module
