// The parallel loop through which the library uses threads.
#pragma once

#include <cstddef>
#include <functional>

#include "percert/core/control.hpp"

namespace percert::inline support_module {

/// Runs task(0), ..., task(task_count - 1) on up to `control.threads` threads; a nested call runs
/// on the calling thread. If tasks throw, the exception with the lowest index is rethrown, as in a
/// sequential loop. Tasks must poll `control` themselves.
void parallel_for(const Control& control, std::size_t task_count,
                  const std::function<void(std::size_t)>& task);

}  // namespace percert::inline support_module
