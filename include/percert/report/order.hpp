/// @file
/// Reports and diagrams of orders.
#pragma once

#include <string>

#include "percert/io/model_file.hpp"
#include "percert/order.hpp"
#include "percert/report/answer.hpp"

namespace percert::inline order_module {

/// Formats `results`, one per target of `data`, as text.
std::string explain(const Dataset& data, const std::vector<OrderResult>& results);
/// Formats `results`, one per output of `function`, as text.
std::string explain(const BooleanFunction& function, const std::vector<OrderResult>& results);

/// Returns the content of an Answer about `data`.
SharedAnswerContent make_answer_content(const Dataset& data,
                                        const std::vector<OrderResult>& results, RunRecord record);
/// Returns the content of an Answer about `function`.
SharedAnswerContent make_answer_content(const BooleanFunction& function,
                                        const std::vector<OrderResult>& results, RunRecord record);

/// Draws the polynomials of `orders` as a two-layer network in SVG, with the names in `metadata`.
std::string plot_network(const std::vector<OrderResult>& orders, const Model& metadata);

}  // namespace percert::inline order_module
