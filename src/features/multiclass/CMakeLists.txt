percert_add_module(
  LINKS separability
  HEADERS multiclass.hpp report/multiclass.hpp)
