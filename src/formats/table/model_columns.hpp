// Matches a saved model's columns in a new table.
#pragma once

#include "formats/table/table_layout.hpp"
#include "percert/io/model_file.hpp"

namespace percert::inline formats_module {

/// Returns the distinct names of the model's label columns.
std::vector<std::string> get_label_names(const Model& model);

/// Call before assign_column_roles. Ignores the columns that `model` does not use, and marks its
/// categorical and label columns. Then `options` selects only a user's label or the default one.
void select_model_columns(const Model& model, TableOptions& options, TableLayout& layout);

/// read_table_for, for an input that is a table.
Dataset read_model_table(const Model& model, const InputSource& input, TableOptions options,
                         const Control& control);

}  // namespace percert::inline formats_module
