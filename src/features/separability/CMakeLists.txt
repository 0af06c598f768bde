percert_add_module(
  LINKS certificate solver
  HEADERS core/sparse_vector.hpp separability.hpp report/separability.hpp)
