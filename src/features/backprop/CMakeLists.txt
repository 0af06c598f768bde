percert_add_module(
  LINKS command perceptron prediction
  HEADERS backprop.hpp report/backprop.hpp)
