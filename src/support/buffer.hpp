// Large buffers: their size limit, and a vector that leaves each first page touch to its writer.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace percert::inline support_module {

/// Advises the kernel to back a large block with huge pages, which avoids most of its page faults.
void advise_huge_pages(void* address, std::size_t byte_count);

template <class T>
struct UninitializedAllocator : std::allocator<T> {
  UninitializedAllocator() = default;
  template <class Other>
  explicit UninitializedAllocator(const UninitializedAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    T* const address = std::allocator<T>::allocate(count);
    advise_huge_pages(address, count * sizeof(T));
    return address;
  }

  template <class Element>
  void construct(Element* address) {
    ::new (static_cast<void*>(address)) Element;
  }
};

/// The size constructor and `resize(n)` do not initialize elements unless they are given a value.
template <class T>
using UninitializedVector = std::vector<T, UninitializedAllocator<T>>;

std::size_t get_max_stream_bytes();  ///< Limits piped, decompressed or transcoded input.

}  // namespace percert::inline support_module
