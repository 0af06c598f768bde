file(GLOB features CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/features
  ${PROJECT_SOURCE_DIR}/src/features/*/report/certificate_kinds.cpp)
list(TRANSFORM features REPLACE "/.*" "")
percert_add_module(LINKS certificate ${features})
