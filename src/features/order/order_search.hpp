// Both searches try the degrees 0, 1, 2, ... in `order`, so it is a lower bound if they throw.
#pragma once

#include "model/function_structure.hpp"
#include "percert/order.hpp"

namespace percert::inline order_module {

void search_order(const OnOffSets& sets, OrderResult& order, const Control& control);

/// Each row lists its nonzero features in ascending order. Equal rows must have equal labels.
void search_order(const std::vector<std::vector<std::size_t>>& rows, const Labels& labels,
                  OrderResult& order, const Control& control);

/// Expands a conflict in symmetrized features to one in all monomials of the same degree, by
/// dividing each representative's multiplier evenly over its orbit. Inputs that are constant over
/// the conflict stay fixed, which keeps orbits small. Returns nothing above `max_row_count` rows.
std::optional<Conflict> expand_orbits(const Conflict& conflict, const InputSymmetry& symmetry,
                                      std::size_t max_row_count, const Control& control);

/// Returns whether the rows of `conflict` are in the care set, their multipliers are positive, and
/// the signed multipliers cancel in each monomial of degree at most `order`.
bool is_monomial_conflict(const OnOffSets& sets, const Conflict& conflict, std::size_t order,
                          const Control& control);

/// A Walsh-transform heuristic for a completely specified function. `monomials` holds input masks
/// in the -1/+1 encoding. Returns exactly verified weights, a conflict over all rows, or nothing
/// after a small fraction of the cost of the separability solver.
std::optional<Separability> decide_by_spectrum(const OnOffSets& sets,
                                               const std::vector<std::size_t>& monomials,
                                               const Control& control);

}  // namespace percert::inline order_module
