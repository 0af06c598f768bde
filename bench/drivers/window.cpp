// Times the incremental sliding window against solving each window from scratch, and compares their
// verdicts. Usage: percert-bench-window TABLE SIZE STRIDE. Prints the CPU seconds of the
// incremental run, STRIDE times the CPU seconds of solving every STRIDE-th window from scratch, and
// the number of verdict changes. Extracting a window from the table is not timed.
#include <cstdio>
#include <ctime>
#include <exception>
#include <stdexcept>

#include "matrix/select_rows.hpp"
#include "percert/changing.hpp"

int main(int argc, char** argv) try {
  using namespace percert;
  if (argc != 4) throw std::runtime_error("usage: percert-bench-window TABLE SIZE STRIDE");
  Control control;
  control.threads = 1;
  const Dataset data = read_table(argv[1], {}, control);
  const std::size_t window_size = std::stoul(argv[2]);
  const std::size_t stride = std::stoul(argv[3]);
  const auto get_cpu_seconds = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };

  double incremental_seconds = -get_cpu_seconds();
  SlidingWindow window({window_size});
  window.add_rows(data, control);
  incremental_seconds += get_cpu_seconds();

  const std::vector<WindowChange>& changes = window.get_report().changes;
  const Labels& labels = data.targets.at(0).labels;
  double from_scratch_seconds = 0;
  std::size_t change_count = 0;
  for (std::size_t end = stride; end <= labels.size(); end += stride) {
    std::vector<std::size_t> rows = make_row_range(std::min(end, window_size));
    for (std::size_t& row : rows) row += end - rows.size();
    const Matrix features = select_rows(data.features, rows);
    const Labels window_labels(labels.data() + rows[0], labels.data() + end);
    from_scratch_seconds -= get_cpu_seconds();
    const Verdict verdict = decide_separability(features, window_labels, {}, control).verdict;
    from_scratch_seconds += get_cpu_seconds();
    while (change_count < changes.size() && changes[change_count].row <= end) ++change_count;
    if ((verdict == Verdict::separable) != (change_count % 2 == 0)) {
      throw std::runtime_error("the verdicts differ at row " + std::to_string(end));
    }
  }
  std::printf("%.6f %.6f %zu\n", incremental_seconds,
              from_scratch_seconds * static_cast<double>(stride), changes.size());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
