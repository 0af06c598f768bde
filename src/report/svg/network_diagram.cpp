// A network diagram: one column of nodes per layer and one edge per nonzero weight.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "percert/report/network_plot.hpp"
#include "report/svg/network_diagram.hpp"
#include "report/svg/scatter_plot.hpp"
#include "support/format_count.hpp"

namespace percert::inline report_module {
namespace {

constexpr std::size_t max_diagram_layers = 8;

class NetworkDiagram {
 public:
  NetworkDiagram(const Network& network, std::vector<std::size_t> layer_sizes,
                 const Model& metadata)
      : network_(network),
        layer_sizes_(std::move(layer_sizes)),
        metadata_(metadata),
        layer_count_(std::min(network.layers.size(), max_diagram_layers)) {
    for (std::size_t column = 0; column <= layer_count_; ++column) {
      max_node_count_ = std::max(max_node_count_, get_node_count(column));
    }
    panel_.width = std::max(panel_width, 2 * label_width + 190 * static_cast<double>(layer_count_));
    node_spacing_ = max_node_count_ <= 4 ? 84 : 46;
    panel_.height = top_margin + node_spacing_ * static_cast<double>(max_node_count_) + 24;
  }

  std::string render_svg() {
    bool has_all_labels = true;
    for (auto layer_index = 0uz; layer_index < layer_count_; ++layer_index)
      has_all_labels &= draw_weights(layer_index);
    for (std::size_t column = 0; column <= layer_count_; ++column) draw_nodes(column);
    const std::string_view activation =
        metadata_.options.regression ? "linear" : to_string(network_.activation);
    panel_.draw_heading(
        fmt::format("Network {}, {} units", fmt::join(layer_sizes_, "\u2013"), activation));
    draw_legend();
    panel_.draw_paragraph(
        std::string("Each node shows its unit's threshold. Zero weights have no edge") +
        (has_all_labels ? "." : ", and edge width shows relative magnitude."));
    if (*std::ranges::max_element(layer_sizes_) > max_diagram_nodes) {
      panel_.draw_paragraph("Edges of omitted units and inputs are not drawn.");
    }
    if (layer_count_ < network_.layers.size()) {
      panel_.draw_paragraph(fmt::format("Only the first {} layers are drawn.", layer_count_));
    }
    return render_svg_document({panel_});
  }

 private:
  static constexpr double top_margin = 66, label_width = 150, node_radius = 20;
  static constexpr TextStyle caption_style{TextAnchor::middle, 12, muted_color};

  std::size_t get_node_count(std::size_t column) const {
    return std::min(layer_sizes_[column], max_diagram_nodes);
  }

  PlotPoint get_node_center(std::size_t column, std::size_t node_index) const {
    const double spacing = (panel_.width - 2 * label_width) / static_cast<double>(layer_count_);
    const double node_offset = static_cast<double>(max_node_count_ - get_node_count(column)) / 2;
    return {label_width + spacing * static_cast<double>(column),
            top_margin + node_spacing_ * (node_offset + static_cast<double>(node_index) + 0.5)};
  }

  static StrokeStyle get_weight_stroke(bool is_positive, double width) {
    const StrokeStyle stroke = get_stroke_style(is_positive ? 0 : 1);
    return {stroke.color, width, stroke.dash_array};
  }

  struct Edge {
    PlotPoint source, destination;
    Rational weight;

    PlotPoint interpolate_point(double fraction) const {
      return {source.x + fraction * (destination.x - source.x),
              source.y + fraction * (destination.y - source.y)};
    }
  };

  /// Edges end at the node boundaries, so that none passes behind a neighboring node.
  std::vector<Edge> collect_edges(std::size_t layer_index) const {
    std::vector<Edge> edges;
    for (std::size_t unit_index = 0; unit_index < get_node_count(layer_index + 1); ++unit_index) {
      for (std::size_t input_index = 0; input_index < get_node_count(layer_index); ++input_index) {
        Edge edge{get_node_center(layer_index, input_index),
                  get_node_center(layer_index + 1, unit_index),
                  network_.layers[layer_index][unit_index].weights[input_index]};
        edge.source.x += layer_index == 0 ? 0 : node_radius;
        edge.destination.x -= node_radius;
        if (edge.weight != 0) edges.push_back(std::move(edge));
      }
    }
    return edges;
  }

  /// Puts each label at the point of its edge that is farthest from other edges and labels.
  void draw_weight_labels(const std::vector<Edge>& edges) {
    PlotPoints label_positions;
    for (const Edge& edge : edges) {
      PlotPoint best_position;
      double max_clearance = -1;
      for (const double fraction : {0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8}) {
        const PlotPoint position = edge.interpolate_point(fraction);
        double clearance = 24;
        for (const Edge& other_edge : edges) {
          const double distance = std::abs(other_edge.interpolate_point(fraction).y - position.y);
          if (&other_edge != &edge) clearance = std::min(clearance, distance);
        }
        for (const PlotPoint& label_position : label_positions) {
          const double distance =
              std::hypot((label_position.x - position.x) / 3, label_position.y - position.y);
          clearance = std::min(clearance, distance / 2);
        }
        if (clearance <= max_clearance) continue;
        max_clearance = clearance;
        best_position = position;
      }
      label_positions.push_back(best_position);
      panel_.draw_text({best_position.x, best_position.y + 4}, format_plot_number(edge.weight),
                       {.anchor = TextAnchor::middle, .font_size = 11, .has_background = true});
    }
  }

  /// Returns whether the weights are labeled, rather than shown by line width only.
  bool draw_weights(std::size_t layer_index) {
    constexpr std::size_t max_labeled_edges = 16;
    const std::vector<Edge> edges = collect_edges(layer_index);
    Rational max_magnitude;
    for (auto& edge : edges) max_magnitude = std::max<Rational>(max_magnitude, abs(edge.weight));
    const bool are_all_weights_one =
        edges.size() > 4 && std::ranges::all_of(edges, [](auto& edge) { return edge.weight == 1; });
    const bool has_labels = are_all_weights_one || edges.size() <= max_labeled_edges;
    for (const Edge& edge : edges) {
      const double width =
          has_labels ? 1.3 : 0.5 + 1.7 * to_clamped_double(abs(edge.weight) / max_magnitude);
      panel_.draw_line({edge.source, edge.destination}, get_weight_stroke(edge.weight > 0, width));
    }
    if (are_all_weights_one) {
      panel_.draw_text({edges[0].interpolate_point(0.5).x, panel_.height - 12}, "each weight is 1",
                       caption_style);
    } else if (has_labels) {
      draw_weight_labels(edges);
    }
    return has_labels;
  }

  std::string get_input_name(std::size_t node_index) const {
    const std::vector<std::string>& names = metadata_.feature_names;
    return node_index < names.size() ? names[node_index] : "x" + std::to_string(node_index + 1);
  }

  std::string get_output_name(std::size_t node_index) const {
    if (node_index >= metadata_.outputs.size()) return "y" + std::to_string(node_index + 1);
    const OutputClasses& output = metadata_.outputs[node_index];
    if (output.positive == "1" && output.negative == "0") return output.label;
    const std::string full_name = output.label + " = " + output.positive;
    return estimate_text_width(full_name) <= label_width - 32 ? full_name : output.positive;
  }

  void draw_nodes(std::size_t column) {
    const bool is_output = column == network_.layers.size();
    const double x = get_node_center(column, 0).x;
    const char* const noun = column == 0 ? "input" : is_output ? "output" : "hidden unit";
    panel_.draw_text({x, top_margin - 10}, format_count(layer_sizes_[column], noun), caption_style);
    for (std::size_t node_index = 0; node_index < get_node_count(column); ++node_index) {
      const PlotPoint position = get_node_center(column, node_index);
      if (column == 0) {
        panel_.draw_circle(position, 5, foreground_color);
        const std::string name = truncate_to_width(get_input_name(node_index), label_width - 20);
        panel_.draw_text({x - 12, position.y + 4}, name, {TextAnchor::end});
        continue;
      }
      panel_.draw_circle(position, node_radius, "white");
      const std::string threshold_text =
          format_plot_number(network_.layers[column - 1][node_index].threshold);
      const double font_size = std::min(
          12.0, std::floor((2 * node_radius - 3) / estimate_text_width(threshold_text, 1)));
      panel_.draw_text({x, position.y + font_size / 3}, threshold_text,
                       {TextAnchor::middle, font_size});
      if (!is_output) continue;
      panel_.draw_text({x + node_radius + 6, position.y + 4},
                       truncate_to_width(get_output_name(node_index), label_width - 32));
    }
    const std::size_t omitted_count = layer_sizes_[column] - get_node_count(column);
    if (omitted_count == 0) return;
    const std::string caption = fmt::format("and {} more", fmt::group_digits(omitted_count));
    panel_.draw_text({x, panel_.height - 12}, caption, caption_style);
  }

  void draw_legend() {
    const double y = panel_.height + 8;
    for (const bool is_positive : {true, false}) {
      const double x = is_positive ? 16 : 156;
      panel_.draw_line({{x, y}, {x + 26, y}}, get_weight_stroke(is_positive, 2));
      panel_.draw_text({x + 32, y + 4}, is_positive ? "positive weight" : "negative weight");
    }
    panel_.height += 18;
  }

  const Network& network_;
  std::vector<std::size_t> layer_sizes_;
  const Model& metadata_;
  std::size_t layer_count_;
  std::size_t max_node_count_ = 1;
  double node_spacing_ = 0;
  SvgPanel panel_;
};

}  // namespace

std::string plot_network(const Model& model) {
  validate_network(model.network);
  require_matching_results(!model.network.layers.empty());
  std::vector<std::size_t> layer_sizes{model.network.input_count};
  for (const Layer& layer : model.network.layers) layer_sizes.push_back(layer.size());
  return render_network_diagram(model.network, std::move(layer_sizes), model);
}

std::string render_network_diagram(const Network& network, std::vector<std::size_t> layer_sizes,
                                   const Model& metadata) {
  return NetworkDiagram(network, std::move(layer_sizes), metadata).render_svg();
}

}  // namespace percert::inline report_module
