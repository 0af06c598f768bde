/// @file
/// The order of a Boolean function (Minsky and Papert): its minimum polynomial threshold degree.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "percert/function.hpp"
#include "percert/model/network.hpp"
#include "percert/separability.hpp"

namespace percert::inline order_module {

/// A monomial with its coefficient.
struct OrderTerm {
  std::vector<std::size_t> inputs;  ///< The zero-based inputs of the monomial, in ascending order.
  Integer coefficient;              ///< The nonzero coefficient.
};

/// The order of one output, with evidence for both bounds.
struct OrderResult {
  /// `separable` if the order was found; `not_separable` if equal rows have different labels.
  Verdict verdict = Verdict::undecided;
  std::size_t order = 0;  ///< The order, or a lower bound on it if undecided.

  std::vector<OrderTerm> terms;  ///< A polynomial above `threshold` on exactly the positive rows.
  Integer threshold;             ///< The threshold of the polynomial.

  /// Convex combinations of both classes that agree in every monomial of degree below `order`.
  /// Empty for order 0; the two contradictory rows if `not_separable`.
  Conflict conflict;

  std::optional<StopReason> stopped;  ///< The limit reached, if undecided.
};

/// Finds the order of each output of `function`. Throws InputError if it has no truth tables, or,
/// with the known lower bound in the message, if the problem exceeds a size limit.
std::vector<OrderResult> find_order(const BooleanFunction& function, const Control& control = {});
/// Finds the order of each target of `data`.
/// @throws InputError if a feature is not binary, or the problem exceeds a size limit.
std::vector<OrderResult> find_order(const Dataset& data, const Control& control = {});

/// Builds a network with one hidden unit per monomial and one output per element of `orders`.
/// @throws InputError if an order is unknown or the network has too many weights.
Network make_order_network(const std::vector<OrderResult>& orders, std::size_t input_count);

}  // namespace percert::inline order_module
