/// @file
/// Network diagrams.
#pragma once

#include <string>

#include "percert/model/model.hpp"

namespace percert::inline report_module {

/// Draws as SVG the first units of each layer. Throws InputError for an invalid network.
std::string plot_network(const Model& model);

}  // namespace percert::inline report_module
