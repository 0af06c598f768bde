// The steps of two-layer synthesis. Covers are prime and irredundant.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "numeric/set_bits.hpp"
#include "percert/two_layer.hpp"

namespace percert::inline two_layer_module {

inline bool is_term_less(ProductTerms::Bits left, ProductTerms::Bits right) {
  return std::ranges::lexicographical_compare(left, right);
}

/// Returns the indices of `products`, stably sorted by is_term_less().
std::vector<std::size_t> argsort_terms(const ProductTerms& products);

ProductTerms select_terms(const ProductTerms& products, const std::vector<std::size_t>& indices);

/// Returns terms whose disjunction is 1 on `on_set` and 0 outside its superset `upper_set`.
ProductTerms cover_truth_table(const TruthTable& on_set, const TruthTable& upper_set,
                               const Control& control);

/// Returns terms whose disjunction is 1 on `positive_rows` and 0 on the disjoint `negative_rows`.
ProductTerms cover_rows(const ProductTerms& positive_rows, const ProductTerms& negative_rows,
                        const Control& control);

/// Appends `output` with the distinct ascending terms `products`, and merges those into the hidden
/// layer. Missing coefficients are 1.
void add_two_layer_output(TwoLayerNetwork& network, TwoLayerOutput output, ProductTerms products);

/// Appends an output that is 1 on `on_set` and 0 elsewhere. A cover may be 1 outside `care_set`.
void add_tabulated_output(TwoLayerNetwork& network, const TruthTable& on_set,
                          const std::optional<TruthTable>& care_set, const Control& control);

}  // namespace percert::inline two_layer_module
