percert_add_module(
  LINKS census command integerize order perceptron sample_search separability two_layer
  HEADERS conjecture.hpp report/conjecture.hpp)
