percert_add_module(
  LINKS numeric simd
  HEADERS core/matrix.hpp)
