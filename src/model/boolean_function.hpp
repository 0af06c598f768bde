// Operations on Boolean functions that the readers and algorithms share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "percert/model/boolean_function.hpp"

namespace percert::inline model_module {

/// Returns a function with default names and unset outputs.
BooleanFunction make_empty_function(std::size_t input_count, std::size_t output_count);

/// Throws InputError if `table_count` truth tables exceed the memory limit.
void require_truth_table_capacity(std::size_t input_count, std::size_t table_count);

/// Throws InputError unless every output has a truth table over the function's inputs.
void require_truth_tables(const BooleanFunction& function);

/// Returns the names and notes of `function` as a dataset without rows.
Dataset make_schema_dataset(const BooleanFunction& function);

/// Returns one row per assignment. `assignments` must be ascending and contain no don't-cares.
Dataset make_assignment_dataset(const BooleanFunction& function,
                                std::span<const std::size_t> assignments,
                                const Control& control = {});

/// Returns whether `x` is an assignment that is not a don't-care for any output.
bool is_care_for_all_outputs(const BooleanFunction& function, std::size_t x);

/// Returns the indices of the set bits in ascending order.
std::vector<std::size_t> list_set_bits(const TruthTable& table);

/// Returns one row per assignment x; fill_row(x, values) writes its `column_count` integers.
Matrix make_assignment_matrix(std::span<const std::size_t> assignments, std::size_t column_count,
                              const std::function<void(std::size_t, std::int64_t*)>& fill_row,
                              const Control& control);

}  // namespace percert::inline model_module
