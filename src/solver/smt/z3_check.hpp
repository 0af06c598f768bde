// Runs Z3 with the timeout, cancellation and progress reports of a Control.
#pragma once

#include <z3++.h>

#include <future>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>

#include "percert/core/control.hpp"

namespace percert::inline solver_module {

/// Owns a z3::context. Z3 returns a null handle when memory is exhausted, which the constructor of
/// z3::context would dereference; this class throws std::bad_alloc instead.
class Z3Context {
  static Z3_context create_handle() {
    if (Z3_context handle = Z3_mk_context_rc(z3::config())) return handle;
    throw std::bad_alloc();
  }

  std::unique_ptr<_Z3_context, decltype(&Z3_del_context)> handle_{create_handle(), Z3_del_context};
  z3::scoped_context scoped_context_{handle_.get()};

 public:
  z3::context& context = scoped_context_();
};

/// Returns nothing if Z3 gives up and `allows_unknown`. Throws Stopped on timeout or cancellation.
inline std::optional<bool> run_z3_check(z3::solver& solver, const z3::expr_vector& assumptions,
                                        const std::string& progress_message, const Control& control,
                                        bool allows_unknown = false) {
  control.throw_if_stopped();
  const auto run_check = [&]() -> std::optional<bool> {
    const z3::check_result result = solver.check(assumptions);
    if (result != z3::unknown) return result == z3::sat;
    if (allows_unknown) return std::nullopt;
    throw std::runtime_error("Z3 gave no answer: " + solver.reason_unknown());
  };
  if (!control.deadline && control.cancel == nullptr && !control.progress) return run_check();
  // Z3 has no polling callback, so it runs on a separate thread while this thread polls `control`.
  auto future_result = std::async(std::launch::async, run_check);
  const auto is_still_running = [&] {
    return future_result.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready;
  };
  try {
    while (is_still_running()) control.throw_if_stopped([&] { return progress_message; });
  } catch (...) {
    do {
      solver.ctx().interrupt();
    } while (is_still_running());
    throw;
  }
  return future_result.get();
}

}  // namespace percert::inline solver_module
