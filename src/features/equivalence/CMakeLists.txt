percert_add_module(
  LINKS command prediction solver
  HEADERS equivalence.hpp report/equivalence.hpp)
