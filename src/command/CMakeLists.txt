percert_add_module(
  LINKS certificate)
