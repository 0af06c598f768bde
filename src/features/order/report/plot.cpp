#include <map>

#include "percert/report/order.hpp"
#include "report/svg/network_diagram.hpp"

namespace percert::inline order_module {

std::string plot_network(const std::vector<OrderResult>& orders, const Model& metadata) {
  std::map<std::vector<std::size_t>, std::size_t> monomial_indices;
  std::vector<OrderResult> truncated_orders;
  for (const OrderResult& order : orders) {
    truncated_orders.push_back({order.verdict, order.order, {}, order.threshold, {}, {}});
    for (const OrderTerm& term : order.terms) {
      const auto entry = monomial_indices.emplace(term.inputs, monomial_indices.size()).first;
      if (entry->second < max_diagram_nodes) truncated_orders.back().terms.push_back(term);
    }
  }
  const Network network = make_order_network(truncated_orders, metadata.network.input_count);
  return render_network_diagram(
      network, {network.input_count, monomial_indices.size(), orders.size()}, metadata);
}

}  // namespace percert::inline order_module
