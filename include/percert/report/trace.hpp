/// @file
/// CSV traces of training runs.
#pragma once

#include <cstdint>

#include "percert/io/output_file.hpp"
#include "percert/model/dataset.hpp"
#include "percert/model/unit.hpp"

namespace percert::inline report_module {

/// The event that produces one line of a trace.
enum class TraceGranularity : std::uint8_t {
  epochs,   ///< One line per epoch.
  updates,  ///< One line per weight update.
};

/// Writes the CSV header. `extra_headings` names the columns between the epoch and the weights.
void write_trace_header(OutputFile& file, const Dataset& data, std::string_view extra_headings);
/// Writes one CSV line for the zero-based `target_index`, with the weights and threshold of `unit`.
void write_trace_line(OutputFile& file, const Dataset& data, std::size_t target_index,
                      std::uint64_t epoch, std::string_view extra_fields, const Unit& unit);

}  // namespace percert::inline report_module
