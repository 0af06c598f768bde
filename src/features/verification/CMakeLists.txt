percert_add_module(
  LINKS integerize kind_registry perceptron prediction
  HEADERS verify.hpp export.hpp)
