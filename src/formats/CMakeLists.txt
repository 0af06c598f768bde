percert_add_module(
  LINKS model
  HEADERS function.hpp table.hpp table_stream.hpp memory_table.hpp
    io/input_source.hpp io/output_file.hpp
    io/model_file.hpp io/device_model.hpp io/real_model.hpp)
