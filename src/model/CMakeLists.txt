percert_add_module(
  LINKS matrix
  HEADERS model/dataset.hpp model/truth_table.hpp model/unit.hpp model/network.hpp
    model/expression.hpp model/boolean_function.hpp model/model.hpp
    model/table_options.hpp families.hpp)
