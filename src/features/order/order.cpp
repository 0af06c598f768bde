#include "percert/order.hpp"

#include <algorithm>
#include <map>

#include "features/order/order_search.hpp"
#include "matrix/storage.hpp"
#include "model/binary_matrix.hpp"
#include "model/boolean_function.hpp"
#include "model/labeled_matrix_view.hpp"
#include "numeric/integers.hpp"
#include "support/error_location.hpp"
#include "support/limits.hpp"
#include "support/parallel.hpp"
#include "support/stop.hpp"
#include "support/utf8.hpp"

namespace percert::inline order_module {
namespace {

bool is_monomial_less(const std::vector<std::size_t>& a, const std::vector<std::size_t>& b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

/// Sorts the terms and divides by their GCD. Scores are integers, so the threshold is floored.
void normalize_terms(OrderResult& order, const Control& control) {
  std::erase_if(order.terms, [](const OrderTerm& term) { return term.coefficient == 0; });
  std::size_t comparison_count = 0;
  std::ranges::sort(order.terms, [&](const OrderTerm& a, const OrderTerm& b) {
    if (++comparison_count % 65536 == 0) control.throw_if_stopped();
    return is_monomial_less(a.inputs, b.inputs);
  });
  Integer common_divisor;
  for (const OrderTerm& term : order.terms) common_divisor = gcd(common_divisor, term.coefficient);
  if (common_divisor == 0) return;
  for (OrderTerm& term : order.terms) term.coefficient /= common_divisor;
  order.threshold = compute_floor(Rational(order.threshold, common_divisor));
}

OrderResult run_order_search(const std::string& name, const Control& control,
                             const auto& run_search) {
  OrderResult order;
  const auto locate_error = [&] {
    return ErrorLocation{
        fmt::format("the order of {} is at least {}", quote_text(name), order.order)};
  };
  const auto stop_reason = run_until_stopped([&] {
    call_with_location(locate_error, [&] { run_search(order); });
    normalize_terms(order, control);
  });
  if (stop_reason) return {Verdict::undecided, order.order, {}, 0, {}, stop_reason};
  if (order.verdict == Verdict::undecided) order.verdict = Verdict::separable;
  return order;
}

/// Returns the indices of the nonzero features of each row.
std::vector<std::vector<std::size_t>> list_row_supports(const Matrix& features) {
  std::vector<std::vector<std::size_t>> supports(features.rows());
  for (std::size_t row = 0; row < supports.size(); ++row) {
    features.get_storage().for_each_word(row, [&](std::size_t column, std::int64_t word) {
      if (word != 0) supports[row].push_back(column);
    });
  }
  return supports;
}

void search_table_order(const Matrix& features, const Labels& labels, OrderResult& order,
                        const Control& control) {
  const auto supports = list_row_supports(features);
  std::map<std::vector<std::size_t>, std::size_t> first_rows;
  for (std::size_t row = 0; row < supports.size(); ++row) {
    if (row % 1024 == 0) control.throw_if_stopped();
    const std::size_t first_equal_row = first_rows.emplace(supports[row], row).first->second;
    if (labels[first_equal_row] == labels[row]) continue;
    order.verdict = Verdict::not_separable;
    order.conflict = {{first_equal_row, 1}, {row, 1}};
    return;
  }
  const std::size_t input_count = features.columns();
  const bool is_dense_table =
      input_count <= limits::table_inputs && 4 * first_rows.size() >> input_count != 0;
  if (!is_dense_table) return search_order(supports, labels, order, control);

  OnOffSets sets{TruthTable(input_count), TruthTable(input_count)};
  std::vector<std::size_t> row_by_input(sets[0].size());
  for (const auto& [support, row] : first_rows) {
    std::size_t x = 0;
    for (const std::size_t input : support) x |= 1UZ << input;
    sets.at(labels[row]).set_bit(x);
    row_by_input[x] = row;
  }
  search_order(sets, order, control);
  for (ConflictRow& entry : order.conflict) entry.row = row_by_input[entry.row];
  std::ranges::sort(order.conflict, {}, &ConflictRow::row);
}

}  // namespace

std::vector<OrderResult> find_order(const BooleanFunction& function, const Control& control) {
  require_truth_tables(function);
  std::vector<OrderResult> orders(function.outputs.size());
  parallel_for(control, orders.size(), [&](std::size_t k) {
    const FunctionOutput& output = function.outputs[k];
    orders[k] = run_order_search(output.name, control, [&](OrderResult& order) {
      control.throw_if_stopped();
      search_order(compute_on_off_sets(output), order, control);
    });
  });
  return orders;
}

std::vector<OrderResult> find_order(const Dataset& data, const Control& control) {
  require_binary_inputs(data);
  std::vector<OrderResult> orders(data.targets.size());
  parallel_for(control, orders.size(), [&](std::size_t k) {
    const LabeledMatrixView sample(data.features, data.targets[k].labels);
    orders[k] = run_order_search(data.targets[k].column, control, [&](OrderResult& order) {
      search_table_order(sample.get_features(), sample.get_labels(), order, control);
    });
  });
  return orders;
}

Network make_order_network(const std::vector<OrderResult>& orders, std::size_t input_count) {
  std::map<std::vector<std::size_t>, std::size_t, decltype(&is_monomial_less)> hidden_indices(
      is_monomial_less);
  for (const OrderResult& order : orders) {
    if (order.verdict != Verdict::separable)
      throw_input_error(ErrorCode::unsupported, "the order of an output is unknown");
    for (const OrderTerm& term : order.terms) hidden_indices.emplace(term.inputs, 0);
  }
  if (const std::size_t weight_count = hidden_indices.size() * (input_count + orders.size());
      weight_count > limits::weights) {
    throw_input_error(ErrorCode::limit_exceeded, "the network has {} weights; the limit is {}",
                      fmt::group_digits(weight_count), fmt::group_digits(limits::weights));
  }
  Network network{input_count, Activation::step, std::vector<Layer>(2)};
  Layer& hidden_layer = network.layers[0];
  for (auto& [product, hidden_index] : hidden_indices) {
    hidden_index = hidden_layer.size();
    hidden_layer.push_back({std::vector<Rational>(input_count), Rational(product.size()) - 1});
    for (const std::size_t input : product) hidden_layer.back().weights.at(input) = 1;
  }
  Layer& output_layer = network.layers[1];
  for (const OrderResult& order : orders) {
    output_layer.push_back({std::vector<Rational>(hidden_layer.size()), order.threshold});
    for (const OrderTerm& term : order.terms)
      output_layer.back().weights[hidden_indices[term.inputs]] = term.coefficient;
  }
  return network;
}

}  // namespace percert::inline order_module
