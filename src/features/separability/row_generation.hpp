// Row generation (lazy constraints): solve a relaxation on a working set of rows, test its solution
// on all rows, and add the most violated ones. A conflict of the working set is a conflict of the
// full problem. Each iteration adds a row, so the loop terminates.
#pragma once

#include <algorithm>
#include <cmath>
#include <expected>
#include <optional>

#include "matrix/scorer.hpp"

namespace percert::inline separability_module {

/// The final result of row generation, or the rows that violate the current solution.
template <class Result, class Rows = RowIndices>
using RelaxationResult = std::expected<Result, Rows>;

/// `solve_relaxation()` returns a RelaxationResult. `add_rows(violated_rows)` extends the working
/// set and returns whether it grew; if not, this returns std::nullopt.
template <class Solve, class AddRows>
auto generate_rows(const Solve& solve_relaxation, const AddRows& add_rows)
    -> std::optional<typename decltype(solve_relaxation())::value_type> {
  for (;;) {
    auto result = solve_relaxation();
    if (result) return std::move(*result);
    if (!add_rows(result.error())) return std::nullopt;
  }
}

/// Returns the number of rows to add per iteration in double precision.
inline std::size_t compute_row_batch_size(std::size_t row_count, std::size_t column_count) {
  return 2 * std::max(column_count + 1, static_cast<std::size_t>(std::sqrt(row_count)));
}

/// Splits `rows` into at most `max_count` ranges and returns the row of minimum margin in each.
/// This needs no sort, and duplicates of one row cannot fill the result.
template <class GetMargin>
RowIndices select_most_violated_rows(RowIndices rows, std::size_t max_count,
                                     const GetMargin& get_margin) {
  if (rows.size() <= max_count) return rows;
  RowIndices selected_rows(max_count);
  for (std::size_t i = 0; i < max_count; ++i) {
    selected_rows[i] =
        *std::ranges::min_element(rows.data() + rows.size() * i / max_count,
                                  rows.data() + rows.size() * (i + 1) / max_count, {}, get_margin);
  }
  return selected_rows;
}

}  // namespace percert::inline separability_module
