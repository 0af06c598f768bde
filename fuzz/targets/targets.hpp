// The fuzz targets. Each accepts arbitrary bytes, and throws only if it has found a bug.
#pragma once

#include <string_view>

namespace percert::fuzz {

void fuzz_delimited(std::string_view bytes);
void fuzz_arff(std::string_view bytes);
void fuzz_libsvm(std::string_view bytes);
void fuzz_function_file(std::string_view bytes);
void fuzz_literal(std::string_view bytes);
void fuzz_model(std::string_view bytes);
void fuzz_conjecture(std::string_view bytes);
void fuzz_census(std::string_view bytes);
void fuzz_certificate(std::string_view bytes);

struct FuzzTarget {
  std::string_view name;
  void (*run)(std::string_view bytes);
  bool takes_json = false;
};

/// Throws std::invalid_argument, listing the valid names, if no target is named `name`.
const FuzzTarget& find_target(std::string_view name);

}  // namespace percert::fuzz
