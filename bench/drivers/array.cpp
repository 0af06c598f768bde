// Times the library on an array, as a C++ program would call it.
// Usage: percert-bench-array CELLS BYTES COLUMNS LABELS RUNS. CELLS is a row-major file of signed
// integers of BYTES bytes, and LABELS a file of booleans. Prints one line for each run: the
// verdict, the total seconds on one thread, and the seconds of the solve alone.
#include <chrono>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "percert/memory_table.hpp"
#include "percert/separability.hpp"
#include "percert/table.hpp"
#include "support/buffer.hpp"

namespace {

percert::UninitializedVector<char> read_bytes(const char* path) {
  percert::UninitializedVector<char> bytes(std::filesystem::file_size(path));
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

double get_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace percert;
  if (argc != 6) {
    throw std::runtime_error("usage: percert-bench-array CELLS BYTES COLUMNS LABELS RUNS");
  }
  const UninitializedVector<char> cells = read_bytes(argv[1]);
  const UninitializedVector<char> labels = read_bytes(argv[4]);
  const std::ptrdiff_t cell_bytes = std::stol(argv[2]);
  const std::ptrdiff_t column_count = std::stol(argv[3]);
  if (std::ssize(cells) != std::ssize(labels) * column_count * cell_bytes) {
    throw std::runtime_error("the files do not have this shape");
  }
  const auto table = std::make_shared<MemoryTable>();
  table->blocks.push_back({labels.size(),
                           static_cast<std::size_t>(column_count),
                           {cells.data(), get_integer_cell_type(cell_bytes, true),
                            column_count * cell_bytes, cell_bytes}});
  table->labels.push_back({labels.size(), 1, {labels.data(), CellType::boolean, 1, 1}});
  Control control;
  control.threads = 1;
  for (int remaining_runs = std::stoi(argv[5]); remaining_runs > 0; --remaining_runs) {
    double total_seconds = -get_seconds();
    double solve_seconds = 0;
    Verdict verdict{};
    {
      const Dataset data = read_table(InputSource::of_table("data", table), {}, control);
      solve_seconds -= get_seconds();
      verdict = decide_separability(data, {}, control).at(0).verdict;
      solve_seconds += get_seconds();
    }
    total_seconds += get_seconds();
    std::printf("%s %.9f %.9f\n", std::string(to_string(verdict)).c_str(), total_seconds,
                solve_seconds);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
