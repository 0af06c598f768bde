#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace percert::inline support_module {

void parallel_for(const Control& control, std::size_t task_count,
                  const std::function<void(std::size_t)>& task) {
  thread_local bool is_inside_task = false;
  std::size_t thread_count = 1;
  if (task_count > 1 && !is_inside_task) {
    thread_count = control.threads != 0 ? control.threads : std::thread::hardware_concurrency();
  }
  if (thread_count <= 1) {
    for (std::size_t index = 0; index < task_count; ++index) task(index);
    return;
  }

  std::atomic<std::size_t> next_index = 0;
  std::mutex failure_mutex;
  std::size_t failed_index = task_count;
  std::exception_ptr first_exception;
  const auto run_tasks = [&] {
    // In a dynamically loaded module, a thread's exception state is allocated on first use, and
    // glibc aborts if that fails. So the first use must not be to throw std::bad_alloc.
    static_cast<void>(std::current_exception());
    is_inside_task = true;
    for (std::size_t index = next_index++; index < task_count; index = next_index++) {
      try {
        task(index);
      } catch (...) {
        next_index = task_count;  // Every lower index has been started and will finish.
        const std::lock_guard lock(failure_mutex);
        if (index < failed_index) first_exception = std::current_exception();
        failed_index = std::min(failed_index, index);
      }
    }
    is_inside_task = false;
  };

  std::vector<std::thread> workers;
  try {
    while (workers.size() + 1 < std::min(thread_count, task_count)) workers.emplace_back(run_tasks);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // Thread creation failed; the running threads process all tasks.
  }
  run_tasks();
  for (auto& worker : workers) worker.join();
  if (first_exception) std::rethrow_exception(first_exception);
}

}  // namespace percert::inline support_module
