percert_add_module(
  LINKS incremental
  HEADERS repair.hpp report/repair.hpp)
