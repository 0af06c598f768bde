percert_add_module(
  LINKS command multiclass repair)
