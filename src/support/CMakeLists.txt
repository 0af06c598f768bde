percert_add_module(
  HEADERS core/control.hpp core/error.hpp core/message.hpp memory.hpp)
