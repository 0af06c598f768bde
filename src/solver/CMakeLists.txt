percert_add_module(
  LINKS linalg)
