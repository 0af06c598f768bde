// SVG diagrams of networks that are too large to materialize.
#pragma once

#include <string>
#include <vector>

#include "percert/io/model_file.hpp"

namespace percert::inline report_module {

inline constexpr std::size_t max_diagram_nodes = 16;  ///< The maximum number drawn per layer.

/// `layer_sizes` has the input count, then each layer's unit count. `network` may be truncated to
/// the drawn nodes. Only the names in `metadata` are used.
std::string render_network_diagram(const Network& network, std::vector<std::size_t> layer_sizes,
                                   const Model& metadata);

}  // namespace percert::inline report_module
