// One reader for each format of a Boolean function.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "formats/source_text.hpp"
#include "formats/words.hpp"
#include "percert/function.hpp"
#include "support/expression_scanner.hpp"

namespace percert::inline formats_module {

/// `scanner` is positioned after a prefix such as "hex:".
BooleanFunction read_hex_tables(const ExpressionScanner& scanner,
                                std::optional<std::uint64_t> input_count);
BooleanFunction read_boolean_expression(const ExpressionScanner& scanner);
BooleanFunction read_voting_games(const ExpressionScanner& scanner);

/// Reads one truth table from each line. `digit_bits` is 1 or 4.
BooleanFunction read_truth_lines(const SourceText& source, std::size_t digit_bits,
                                 std::optional<std::uint64_t> input_count, const Control& control);
/// Builds only the output that `output_index` selects, if it is set.
BooleanFunction read_pla(const SourceText& source, std::optional<std::uint64_t> output_index,
                         const Control& control);

/// Returns `output_index` - 1. Throws InputError if it is out of range.
std::size_t resolve_output_index(std::uint64_t output_index, std::size_t output_count);

}  // namespace percert::inline formats_module
