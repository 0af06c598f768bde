// The order of one output of a truth table. Each degree is a separability problem in symmetrized
// features. Only the final conflict is expanded over its orbits.
#include <stdexcept>

#include "features/order/monomial_features.hpp"
#include "features/order/order_search.hpp"
#include "numeric/set_bits.hpp"
#include "support/limits.hpp"

namespace percert::inline order_module {
namespace {

Separability separate_by_monomials(const MonomialFeatures& features, const OnOffSets& sets,
                                   const InputSymmetry& symmetry, const Control& control) {
  const bool is_asymmetric = 1UZ << symmetry.get_classes().size() == sets[0].size();
  if (is_asymmetric) {
    auto result = decide_by_spectrum(sets, features.get_representatives(), control);
    if (result) return *std::move(result);
  }
  std::vector<std::size_t> working_rows;
  return decide_by_lazy_rows(sets, symmetry, features, working_rows, {}, control);
}

/// Converts `conflict` from symmetrized features to all monomials of degree at most `order`. It
/// needs at most monomials + 2 rows, so a far larger expansion is solved again without symmetry.
Conflict expand_conflict(const OnOffSets& sets, const InputSymmetry& symmetry,
                         const Conflict& conflict, std::size_t order, const Control& control) {
  const InputSymmetry trivial_symmetry = symmetry.split_into_singletons();
  const std::size_t max_support = trivial_symmetry.count_low_weight_representatives(order) + 2;
  const std::size_t max_row_count = max_support > 2048  ? limits::order_terms
                                    : max_support > 128 ? limits::order_terms / 8
                                                        : 0;
  auto full_conflict =
      expand_orbits(conflict, symmetry, std::max(max_support, max_row_count), control);
  if (full_conflict) return *std::move(full_conflict);
  const MonomialFeatures features(sets, trivial_symmetry, order);
  return separate_by_monomials(features, sets, trivial_symmetry, control).conflict;
}

void store_polynomial(const MultilinearPolynomial& polynomial, OrderResult& order,
                      const Control& control) {
  for (const auto& [input_mask, coefficient] : polynomial) {
    if (order.terms.size() % 4096 == 0) control.throw_if_stopped();
    if (input_mask == 0) order.threshold = -coefficient;
    if (input_mask != 0) order.terms.push_back({list_set_bits(input_mask), coefficient});
  }
}

/// Also stores in `order` the conflict that refutes the next lower degree.
MultilinearPolynomial find_min_degree_polynomial(const OnOffSets& sets, OrderResult& order,
                                                 const Control& control) {
  const std::size_t false_row = sets[0].find_next_one();
  const std::size_t true_row = sets[1].find_next_one();
  const auto [first_row, last_row] = std::minmax(false_row, true_row);
  if (last_row == sets[0].size()) return {{0, true_row == sets[1].size() ? 0 : 1}};

  order.order = 1;
  order.conflict = {{first_row, 1}, {last_row, 1}};
  const Separability linear_result = decide_output_separability(sets, {}, control);
  if (linear_result.verdict == Verdict::separable) {
    MultilinearPolynomial polynomial{{0, -linear_result.threshold}};
    for (std::size_t j = 0; j < linear_result.weights.size(); ++j)
      polynomial.push_back({1UZ << j, linear_result.weights[j]});
    return polynomial;
  }

  order.conflict = linear_result.conflict;
  order.order = 2;
  const InputSymmetry symmetry(sets, control);
  for (;; ++order.order) {
    const MonomialFeatures features(sets, symmetry, order.order);
    const Separability result = separate_by_monomials(features, sets, symmetry, control);
    if (result.verdict != Verdict::separable) {
      order.conflict = result.conflict;
      continue;
    }
    if (order.order > 2 && symmetry.has_symmetric_inputs())
      order.conflict = expand_conflict(sets, symmetry, order.conflict, order.order - 1, control);
    return features.expand_polynomial(result, control);
  }
}

}  // namespace

void search_order(const OnOffSets& sets, OrderResult& order, const Control& control) {
  store_polynomial(find_min_degree_polynomial(sets, order, control), order, control);
  if (order.order > 0 && !is_monomial_conflict(sets, order.conflict, order.order - 1, control))
    throw std::logic_error("the conflict for the next lower order failed its check");
}

}  // namespace percert::inline order_module
