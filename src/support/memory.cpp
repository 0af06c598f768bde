#include "percert/memory.hpp"

#include <gmp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "support/buffer.hpp"
#include "support/limits.hpp"

namespace percert::inline support_module {
namespace {

void (*gmp_out_of_memory_handler)() noexcept = nullptr;

void* require_allocated(void* block) {
  if (block != nullptr) return block;
  if (gmp_out_of_memory_handler != nullptr) gmp_out_of_memory_handler();
  std::abort();
}

}  // namespace

std::size_t get_max_stream_bytes() {
  static const auto ram_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * getpagesize());
  return std::min(limits::stream_bytes, ram_bytes / 2);
}

void advise_huge_pages([[maybe_unused]] void* address, [[maybe_unused]] std::size_t byte_count) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page_bytes = std::size_t{1} << 21;
  if (std::align(huge_page_bytes, huge_page_bytes, address, byte_count) == nullptr) return;
  madvise(address, byte_count - byte_count % huge_page_bytes, MADV_HUGEPAGE);
#endif
}

void set_gmp_out_of_memory_handler(void (*handler)() noexcept) {
  gmp_out_of_memory_handler = handler;
  const auto allocate_limbs = [](std::size_t byte_count) {
    return require_allocated(std::malloc(byte_count));
  };
  const auto reallocate_limbs = [](void* block, std::size_t /*old_size*/, std::size_t byte_count) {
    return require_allocated(std::realloc(block, byte_count));
  };
  mp_set_memory_functions(allocate_limbs, reallocate_limbs, nullptr);
}

}  // namespace percert::inline support_module
