/// @file
/// Reports, model files and diagrams of two-layer networks.
#pragma once

#include <string>

#include "percert/io/model_file.hpp"
#include "percert/report/answer.hpp"
#include "percert/two_layer.hpp"

namespace percert::inline two_layer_module {

/// Throws InputError if `network` is contradictory or its file would exceed the size limit.
void require_writable(const TwoLayerNetwork& network);
/// Streams `network` to `file` in the format of write_model(), with the names in `metadata`.
void write_two_layer(const TwoLayerNetwork& network, Model metadata, OutputFile& file,
                     const Control& control = {});

/// Formats `network` as text, with long lists truncated.
std::string explain(const Dataset& data, const TwoLayerNetwork& network);
/// Formats `network` as text, with the names of `function`.
std::string explain(const BooleanFunction& function, const TwoLayerNetwork& network);
/// Formats the derivation of `network` step by step.
std::string explain_steps(const Dataset& data, const TwoLayerNetwork& network);
/// Formats the derivation of `network` step by step, with the names of `function`.
std::string explain_steps(const BooleanFunction& function, const TwoLayerNetwork& network);

/// Returns the content of an Answer. Throws InputError if there are too many terms to list.
SharedAnswerContent make_answer_content(const Dataset& data, const TwoLayerNetwork& network,
                                        RunRecord record);
/// Returns the content of an Answer about `function`.
SharedAnswerContent make_answer_content(const BooleanFunction& function,
                                        const TwoLayerNetwork& network, RunRecord record);

/// Draws `network` as SVG without materializing all weights, with the names in `metadata`.
std::string plot_network(const TwoLayerNetwork& network, const Model& metadata);

}  // namespace percert::inline two_layer_module
