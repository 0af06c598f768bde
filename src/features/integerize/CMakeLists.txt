percert_add_module(
  LINKS command prediction separability solver
  HEADERS integerize.hpp integer_weights.hpp device.hpp report/integerize.hpp)
