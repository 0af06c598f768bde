file(GLOB features CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/features
  ${PROJECT_SOURCE_DIR}/src/features/*/CMakeLists.txt)
list(TRANSFORM features REPLACE "/.*" "")
percert_add_module(
  LINKS command ${features}
  HEADERS plot.hpp)
