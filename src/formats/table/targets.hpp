// Converts label columns to the targets that the options or a model's outputs define.
#pragma once

#include "formats/table/coded_column.hpp"
#include "percert/io/model_file.hpp"

namespace percert::inline formats_module {

[[noreturn]] void throw_case_variant_error(const ErrorLocation& location,
                                           const CategoryValue& first_label,
                                           const CategoryValue& second_label);

/// Only an item with a comma is parsed with the file's decimal mark.
CategoryValues parse_category_values(const std::vector<std::string>& items, CellStyle style);

/// Throws, listing the labels that occur, unless each class of `filter` has a row.
void require_classes(const TableLayout& layout, const RowFilter& filter, const RowChunks& chunks);

/// The targets of those columns that are labels.
std::vector<Target> make_targets(const TableLayout& layout, const TableOptions& options,
                                 const CodedColumns& columns);
/// The same for response columns, whose blocks it moves out of `chunks`.
std::vector<Target> make_regression_targets(const TableLayout& layout, RowChunks& chunks,
                                            const Control& control);
/// One target for each of the model's outputs, if there are label columns. A class may lack rows.
std::vector<Target> make_model_targets(const TableLayout& layout, const Model& model,
                                       const CodedColumns& columns);

}  // namespace percert::inline formats_module
