percert_add_module(
  LINKS command separability
  HEADERS diagnosis.hpp report/diagnosis.hpp)
