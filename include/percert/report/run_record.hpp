/// @file
/// The run metadata that JSON answers contain.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "percert/table.hpp"

namespace percert::inline report_module {

/// The input, reader options and timings of a run. `verify` rereads the input with these options.
struct RunRecord {
  InputSource input;         ///< The data source.
  TableOptions options;      ///< The reader options.
  double read_seconds = 0;   ///< Wall-clock time spent reading the input.
  double solve_seconds = 0;  ///< Wall-clock time spent solving.
};

struct AnswerContent;
/// Shared ownership of the immutable content of an Answer.
using SharedAnswerContent = std::shared_ptr<const AnswerContent>;

/// Returns the JSON answer, with `verdict_key` "undecided", for a limit reached reading the input.
std::string format_undecided_read_json(std::string_view verdict_key, StopReason reason,
                                       double read_seconds);

}  // namespace percert::inline report_module
