/// @file
/// Named families of Boolean functions.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "percert/model/boolean_function.hpp"

namespace percert::inline model_module {

/// Returns the symbolic function `name`: "parity", "majority", "and", "or", "ladder",
/// "odd-max-bit", "comparison" or "gabelman". Throws InputError if `name` is unknown or
/// `input_count` is invalid for the family.
BooleanFunction family(std::string_view name, std::optional<std::size_t> input_count = {});

}  // namespace percert::inline model_module
