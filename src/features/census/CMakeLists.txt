percert_add_module(
  LINKS command integerize solver
  HEADERS census.hpp report/census.hpp)
