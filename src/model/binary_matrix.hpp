// Matrices whose entries are 0 or 1.
#pragma once

#include <cstddef>
#include <vector>

#include "percert/model/dataset.hpp"

namespace percert::inline model_module {

/// Returns whether every entry is 0 or 1. The stored words then equal the values.
bool has_binary_inputs(const Matrix& features);

/// Returns the location and value of the first non-binary entry of `column`, if any.
std::optional<std::string> describe_non_binary_cell(const Dataset& data, std::size_t column);

/// Throws InputError, naming an entry, unless all features, or those in `columns`, are binary.
void require_binary_inputs(const Dataset& data);
void require_binary_inputs(const Dataset& data, const std::vector<std::size_t>& columns);

/// Returns the matrix with one column per label vector.
Matrix make_binary_matrix(const std::vector<Labels>& columns, std::size_t row_count);

}  // namespace percert::inline model_module
