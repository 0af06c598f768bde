#include "targets/targets.hpp"

#include <array>
#include <stdexcept>
#include <string>

namespace percert::fuzz {

const FuzzTarget& find_target(std::string_view name) {
  static constexpr std::array<FuzzTarget, 9> targets{{{"delimited", fuzz_delimited},
                                                      {"arff", fuzz_arff},
                                                      {"libsvm", fuzz_libsvm},
                                                      {"function-file", fuzz_function_file},
                                                      {"function-literal", fuzz_literal},
                                                      {"model", fuzz_model, true},
                                                      {"conjecture", fuzz_conjecture},
                                                      {"census", fuzz_census, true},
                                                      {"certificate", fuzz_certificate, true}}};
  std::string names;
  for (const FuzzTarget& target : targets) {
    if (target.name == name) return target;
    names.append(" ").append(target.name);
  }
  throw std::invalid_argument("the targets are" + names);
}

}  // namespace percert::fuzz
