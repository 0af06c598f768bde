// Runs library code without the global interpreter lock (GIL).
#pragma once

#include <functional>

#include "percert/core/control.hpp"

namespace percert::python {

/// Call once, when the module is imported.
void record_main_thread();

/// Runs `action`, which may wait for the GIL and must not throw.
void run_shutdown_safe(const std::function<void()>& action);

/// Runs `task` without the GIL and with a sufficient stack. On the main thread, SIGINT cancels the
/// control, and an exception from the Python signal handler takes precedence over any other
/// outcome.
void run_without_gil(const std::function<void(const Control&)>& task);

}  // namespace percert::python
