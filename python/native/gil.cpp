#include "native/gil.hpp"

#include <pthread.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

#include <csignal>
#include <exception>
#include <thread>

namespace percert::python {
namespace {

/// Python runs signal handlers only between bytecode instructions. For the duration of a call, this
/// guard installs a handler that chains to Python's and sets the cancellation flag, so no polling
/// thread is needed.
class SigintGuard {
 public:
  static inline std::atomic<unsigned long> main_thread_id = 0;

  SigintGuard() {
    if (PyThread_get_thread_ident() != main_thread_id) return;
    struct sigaction action{};
    sigaction(SIGINT, nullptr, &action);
    if (action.sa_handler == SIG_IGN || action.sa_handler == SIG_DFL) return;
    is_active_ = true;
    if (action.sa_sigaction == handle_signal) return;  // A nested call, from a predicate.
    python_action = action;
    is_interrupted = false;
    action.sa_sigaction = handle_signal;
    action.sa_flags |= SA_SIGINFO;
    is_installed_ = sigaction(SIGINT, &action, nullptr) == 0;
  }
  SigintGuard(const SigintGuard&) = delete;
  SigintGuard& operator=(const SigintGuard&) = delete;
  ~SigintGuard() {
    if (is_installed_) restore_handler();
  }

  const std::atomic<bool>* get_cancel_flag() const {
    return is_active_ ? &is_interrupted : nullptr;
  }

  /// Keeps a handler that a predicate has installed in the meantime.
  static void restore_handler() {
    struct sigaction action{};
    sigaction(SIGINT, nullptr, &action);
    if (action.sa_sigaction == handle_signal) sigaction(SIGINT, &python_action, nullptr);
  }

 private:
  static void handle_signal(int signal, siginfo_t* info, void* context) {
    if ((python_action.sa_flags & SA_SIGINFO) != 0) {
      python_action.sa_sigaction(signal, info, context);
    } else {
      python_action.sa_handler(signal);
    }
    is_interrupted = true;
  }

  static inline struct sigaction python_action{};
  static inline std::atomic<bool> is_interrupted = false;
  bool is_active_ = false;
  bool is_installed_ = false;
};

/// threading.stack_size can make the stack far smaller than the nesting limits assume.
bool has_small_stack() {
#ifdef __linux__
  thread_local const bool is_small_stack = [] {
    constexpr std::size_t min_stack_size = std::size_t{2} << 20;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return false;
    std::size_t stack_size = min_stack_size;
    pthread_attr_getstacksize(&attributes, &stack_size);
    pthread_attr_destroy(&attributes);
    return stack_size < min_stack_size;
  }();
  return is_small_stack;
#else
  return false;
#endif
}

void raise_pending_signals() {
  if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
}

}  // namespace

void record_main_thread() {
  SigintGuard::main_thread_id = pybind11::module_::import("threading")
                                    .attr("main_thread")()
                                    .attr("ident")
                                    .cast<unsigned long>();
  pthread_atfork(nullptr, nullptr, [] {
    SigintGuard::main_thread_id = PyThread_get_thread_ident();
    SigintGuard::restore_handler();
  });
}

// During interpreter shutdown, Python terminates a daemon thread that requests the GIL by unwinding
// its stack, which would free Python objects without the GIL. Such a thread blocks forever instead.
void run_shutdown_safe(const std::function<void()>& action) {
  struct SleepIfUnwound {
    bool is_unwinding = true;
    ~SleepIfUnwound() {
      while (is_unwinding) pause();
    }
  } guard;
  action();
  guard.is_unwinding = false;
}

void run_without_gil(const std::function<void(const Control&)>& task) {
  // As in parallel_for, allocate the thread's exception state before memory can run out.
  static_cast<void>(std::current_exception());
  std::exception_ptr caught_exception;
  {
    const SigintGuard sigint_guard;
    raise_pending_signals();
    Control control;
    control.cancel = sigint_guard.get_cancel_flag();
    const auto capture_exception = [&](const auto& action) {
      try {
        action();
      } catch (...) {
        caught_exception = std::current_exception();
      }
    };
    const auto run_task = [&] { capture_exception([&] { task(control); }); };
    PyThreadState* const thread_state = PyEval_SaveThread();
    has_small_stack() ? capture_exception([&] { std::thread(run_task).join(); }) : run_task();
    run_shutdown_safe([&] { PyEval_RestoreThread(thread_state); });
  }
  raise_pending_signals();
  if (caught_exception) std::rethrow_exception(caught_exception);
}

}  // namespace percert::python
