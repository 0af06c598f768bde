percert_add_module(
  LINKS separability
  HEADERS changing.hpp report/changing.hpp)
