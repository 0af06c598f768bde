percert_add_module(
  LINKS command linalg separability
  HEADERS prediction.hpp hardening.hpp regression.hpp report/hardening.hpp
    report/prediction.hpp report/regression.hpp)
