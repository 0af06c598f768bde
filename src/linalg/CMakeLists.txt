percert_add_module(
  LINKS matrix)
