percert_add_module(
  LINKS report checker
  HEADERS report/answer.hpp)
