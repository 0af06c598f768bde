#include <numeric>

#include "features/two_layer/synthesis.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline two_layer_module {

void add_two_layer_output(TwoLayerNetwork& network, TwoLayerOutput output, ProductTerms products) {
  std::size_t term_count = products.size();
  for (const auto& prior_output : network.outputs) term_count += prior_output.unit_indices.size();
  if (constexpr auto max_term_count = limits::result_bytes / 16; term_count > max_term_count) {
    throw_input_error(ErrorCode::limit_exceeded,
                      "the first {} outputs have {} terms; the limit is {}",
                      network.outputs.size() + 1, fmt::group_digits(term_count),
                      fmt::group_digits(max_term_count));
  }
  output.coefficients.resize(products.size(), 1);
  output.unit_indices.resize(products.size());
  if (network.hidden_terms.size() == 0) {
    std::ranges::iota(output.unit_indices, 0);
    network.hidden_terms = std::move(products);
  } else if (products.size() != 0) {
    const ProductTerms& old_terms = network.hidden_terms;
    ProductTerms merged_terms(old_terms.get_input_count());
    std::vector<std::uint32_t> new_indices(old_terms.size());
    for (std::size_t i = 0, j = 0; i < new_indices.size() || j < output.unit_indices.size();) {
      const bool has_old_term = i < new_indices.size();
      const bool has_new_term = j < output.unit_indices.size();
      const bool is_old_next =
          has_old_term && (!has_new_term || !is_term_less(products[j], old_terms[i]));
      const bool is_new_next =
          has_new_term && (!has_old_term || !is_term_less(old_terms[i], products[j]));
      const auto merged_index = static_cast<std::uint32_t>(merged_terms.size());
      merged_terms.push_back(is_old_next ? old_terms[i] : products[j]);
      if (is_old_next) new_indices[i++] = merged_index;
      if (is_new_next) output.unit_indices[j++] = merged_index;
    }
    for (TwoLayerOutput& prior_output : network.outputs) {
      for (std::uint32_t& unit_index : prior_output.unit_indices)
        unit_index = new_indices[unit_index];
    }
    network.hidden_terms = std::move(merged_terms);
  }
  network.outputs.push_back(std::move(output));
}

std::string_view to_string(TwoLayerForm form) {
  if (form == TwoLayerForm::polynomial) return "polynomial";
  return form == TwoLayerForm::cover ? "cover" : "perfect-dnf";
}

bool TwoLayerNetwork::is_contradictory() const {
  return std::ranges::any_of(outputs, [](auto& output) { return !output.contradiction.empty(); });
}

void TwoLayerNetwork::throw_if_contradictory() const {
  if (is_contradictory()) throw_input_error(ErrorCode::unsupported, "the table is contradictory");
}

CompactUnit TwoLayerNetwork::get_hidden_unit(std::size_t index) const {
  CompactUnit unit{std::vector<std::int32_t>(hidden_terms.get_input_count()), -1};
  for (const auto input : hidden_terms.get_negative_literals(index)) unit.weights[input] = -1;
  for (const std::size_t input : hidden_terms.get_positive_literals(index)) {
    unit.weights[input] = 1;
    ++unit.threshold;
  }
  return unit;
}

CompactUnit TwoLayerNetwork::get_output_unit(std::size_t index) const {
  const TwoLayerOutput& output = outputs.at(index);
  CompactUnit unit{std::vector<std::int32_t>(hidden_terms.size()), -output.constant};
  for (std::size_t term_index = 0; term_index < output.unit_indices.size(); ++term_index)
    unit.weights[output.unit_indices[term_index]] = output.coefficients[term_index];
  return unit;
}

Network TwoLayerNetwork::to_network() const {
  throw_if_contradictory();
  if (get_weight_count() > limits::weights) {
    throw_input_error(ErrorCode::limit_exceeded, "the network has {} weights; the limit is {}",
                      fmt::group_digits(get_weight_count()), fmt::group_digits(limits::weights));
  }
  Network network{hidden_terms.get_input_count(), Activation::step, std::vector<Layer>(2)};
  const auto add_unit = [&](std::size_t layer_index, const CompactUnit& unit) {
    network.layers[layer_index].push_back(
        {{unit.weights.begin(), unit.weights.end()}, unit.threshold});
  };
  for (std::size_t i = 0; i < hidden_terms.size(); ++i) add_unit(0, get_hidden_unit(i));
  for (std::size_t i = 0; i < outputs.size(); ++i) add_unit(1, get_output_unit(i));
  return network;
}

}  // namespace percert::inline two_layer_module
