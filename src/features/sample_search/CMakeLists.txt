percert_add_module(
  LINKS perceptron separability solver
  HEADERS sample_search.hpp search_verdict.hpp)
