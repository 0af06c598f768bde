// The outputs that expand the units to dense weights: the model file and the diagram.
#include <ranges>

#include "formats/model/write_model.hpp"
#include "percert/report/two_layer.hpp"
#include "report/svg/network_diagram.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline two_layer_module {

void require_writable(const TwoLayerNetwork& network) {
  constexpr std::size_t min_bytes_per_weight = 4;
  network.throw_if_contradictory();
  if (network.get_weight_count() <= limits::result_bytes / min_bytes_per_weight) return;
  throw_input_error(ErrorCode::limit_exceeded, "{} weights need over {} MiB; the limit is {} MiB",
                    fmt::group_digits(network.get_weight_count()),
                    network.get_weight_count() * min_bytes_per_weight >> 20,
                    limits::result_bytes >> 20);
}

void write_two_layer(const TwoLayerNetwork& network, Model metadata, OutputFile& file,
                     const Control& control) {
  require_writable(network);
  metadata.network = {network.hidden_terms.get_input_count(), Activation::step, {}};
  metadata.binary_inputs_only = true;
  NetworkWriter writer(metadata, file, control);
  const auto add_unit = [&](const auto& unit) { writer.add_unit(unit.weights, unit.threshold); };
  writer.begin_layer();
  for (auto k = 0UZ; k < network.hidden_terms.size(); ++k) add_unit(network.get_hidden_unit(k));
  writer.begin_layer();
  for (auto k = 0UZ; k < network.outputs.size(); ++k) add_unit(network.get_output_unit(k));
  writer.commit_file();
}

std::string plot_network(const TwoLayerNetwork& network, const Model& metadata) {
  network.throw_if_contradictory();
  const std::size_t input_count = network.hidden_terms.get_input_count();
  const std::size_t hidden_count = network.hidden_terms.size();
  const std::size_t output_count = network.outputs.size();
  Network subnetwork{input_count, Activation::step, std::vector<Layer>(2)};
  const auto add_unit = [&](std::size_t layer_index, const CompactUnit& unit) {
    auto weights = unit.weights | std::views::take(max_diagram_nodes);
    subnetwork.layers[layer_index].push_back(Unit{{std::from_range, weights}, unit.threshold});
  };
  for (std::size_t k = 0; k < max_diagram_nodes; ++k) {
    if (k < hidden_count) add_unit(0, network.get_hidden_unit(k));
    if (k < output_count) add_unit(1, network.get_output_unit(k));
  }
  return render_network_diagram(subnetwork, {input_count, hidden_count, output_count}, metadata);
}

}  // namespace percert::inline two_layer_module
