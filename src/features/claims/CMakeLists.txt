percert_add_module(
  LINKS backprop command perceptron sample_search theorems
  HEADERS claims.hpp report/claims.hpp)
