// The dictionary-encoded label and categorical columns, merged from all chunks.
#pragma once

#include "formats/table/row_collector.hpp"

namespace percert::inline formats_module {

struct CodedColumn {
  std::size_t column_index;    ///< The index in TableLayout::columns.
  CategoryValues values = {};  ///< Distinct: ascending numbers, then texts sorted ignoring case.
  std::vector<const char*> positions = {};  ///< Where each value first occurs.
  std::vector<std::uint32_t> codes = {};    ///< Each row's index in `values`.

  /// Returns the index of `value`, or else of a case variant of it.
  std::optional<std::size_t> find_value(const CategoryValue& value) const {
    auto match = std::ranges::find(values, value);
    if (match == values.end()) match = find_ignoring_case(values, value);
    return match == values.end() ? std::optional<std::size_t>() : match - values.begin();
  }
  ErrorLocation locate_value(const TableLayout& layout, std::size_t index) const {
    return layout.locate_cell(positions[index], column_index);
  }
  /// Locates whichever of values[index - 1] and values[index] first occurs later.
  ErrorLocation locate_later_variant(const TableLayout& layout, std::size_t index) const {
    return locate_value(layout, positions[index - 1] < positions[index] ? index : index - 1);
  }
  /// Whether values[index] differs from the value before it only in case.
  bool is_case_variant(std::size_t index) const {
    return index != 0 && values[index].equals_ignoring_case(values[index - 1]);
  }
};
using CodedColumns = std::vector<CodedColumn>;

/// Returns the columns in slot order. Frees the codes of `chunks`.
CodedColumns gather_coded_columns(const TableLayout& layout, RowChunks& chunks,
                                  const Control& control);

/// Sets `features`, `feature_names` and `text_columns` of `data`, and each
/// TableColumn::first_feature. Frees `chunks`.
void build_features(TableLayout& layout, const TableOptions& options, RowChunks& chunks,
                    const CodedColumns& coded_columns, Dataset& data, const Control& control);

}  // namespace percert::inline formats_module
