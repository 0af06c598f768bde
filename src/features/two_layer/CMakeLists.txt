percert_add_module(
  LINKS command separability
  HEADERS two_layer.hpp report/two_layer.hpp)
