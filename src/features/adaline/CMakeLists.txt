percert_add_module(
  LINKS command linalg perceptron separability
  HEADERS adaline.hpp report/adaline.hpp)
