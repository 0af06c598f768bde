percert_add_module(
  LINKS command separability
  HEADERS order.hpp report/order.hpp)
