percert_add_module(
  LINKS command separability
  HEADERS training.hpp network_training.hpp report/training.hpp)
