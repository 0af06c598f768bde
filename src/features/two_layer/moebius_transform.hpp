#pragma once

#include <cstdint>

#include "percert/core/control.hpp"
#include "percert/model/truth_table.hpp"
#include "support/buffer.hpp"

namespace percert::inline two_layer_module {

/// Throws InputError if 2^`input_count` coefficients exceed the memory limit.
void check_coefficient_memory_limit(std::size_t input_count);

/// Returns the coefficients, indexed by input mask. Throws as above, and Stopped.
UninitializedVector<std::int32_t> compute_moebius_transform(const TruthTable& table,
                                                            const Control& control);

}  // namespace percert::inline two_layer_module
