percert_add_module(
  LINKS support
  HEADERS core/numbers.hpp)
