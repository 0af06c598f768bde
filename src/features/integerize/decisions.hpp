#pragma once

#include "percert/integerize.hpp"

namespace percert::inline integerize_module {

/// Returns whether each decision is the output of one step unit. True if no weights are given.
bool is_single_layer(const Decisions& decisions);

/// Whether the decisions are those of voting games on all coalitions.
bool is_voting_game(const Decisions& decisions);

/// Sets `decisions.quantization`. If `options.scale` is set, multiplies the rows by it and appends
/// the rounded rows if any differs. `decisions.kept` must hold a Dataset. Throws InputError for an
/// invalid scale or range, or a value outside the range.
void quantize_inputs(Decisions& decisions, const DeviceOptions& options, const Control& control);

}  // namespace percert::inline integerize_module
