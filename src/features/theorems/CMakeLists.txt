percert_add_module(
  LINKS adaline command integerize perceptron separability two_layer
  HEADERS theorems.hpp report/theorems.hpp)
