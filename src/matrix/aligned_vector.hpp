// A vector whose elements start at a cache line, so that no aligned load of a kernel spans two.
#pragma once

#include <vector>

#include <boost/align/aligned_allocator.hpp>

#include "simd/layout.hpp"

namespace percert::inline matrix_module {

template <class Value>
using AlignedVector =
    std::vector<Value, boost::alignment::aligned_allocator<Value, max_vector_bytes>>;

}  // namespace percert::inline matrix_module
