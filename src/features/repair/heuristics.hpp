// The heuristics of a repair: a hyperplane with few misclassified rows, and a local search.
#pragma once

#include "features/incremental/incremental_search.hpp"

namespace percert::inline repair_module {

/// `unit` gives a positive margin to every row outside `removed_rows`.
struct PartialFit {
  IntegerUnit unit;
  RowIndices removed_rows;  ///< In ascending distance from the hyperplane.
};

/// At a limit, returns the best fit so far at the cost of a few scans.
PartialFit find_initial_repair(const LabeledMatrixView& sample, bool through_origin,
                               const Control& control);

/// `retained_search` holds all rows except `fit.removed_rows`. Updates both until `lower_bound`
/// rows are removed or a work budget is spent. Throws Stopped at a limit; `fit` then remains valid.
void improve_repair_by_swaps(const LabeledMatrixView& sample, IncrementalSearch& retained_search,
                             PartialFit& fit, std::size_t lower_bound, const Control& control);

}  // namespace percert::inline repair_module
