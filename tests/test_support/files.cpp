#include "test_support/files.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>

namespace percert::testing {

std::string get_case_path(std::string_view name) {
  return PERCERT_SOURCE_DIR "/tests/cases/" + std::string(name);
}

std::string get_example_path(std::string_view name) {
  return PERCERT_SOURCE_DIR "/examples/data/" + std::string(name);
}

std::string get_public_data_path(std::string_view name) {
  return PERCERT_SOURCE_DIR "/../shared/data/" + std::string(name);
}

bool has_public_data() {
  const bool is_present = std::filesystem::is_directory(get_public_data_path(""));
  if (!is_present) std::cout << "skipped: the public data sets are not there\n";
  return is_present;
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

TemporaryDirectory::TemporaryDirectory() {
  std::string path_template = std::filesystem::temp_directory_path() / "percert-XXXXXX";
  if (mkdtemp(path_template.data()) == nullptr)
    throw std::runtime_error("cannot make " + path_template);
  directory_ = path_template;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored_error;
  std::filesystem::remove_all(directory_, ignored_error);
}

std::string TemporaryDirectory::get_path(std::string_view name) const {
  return directory_ / name;
}

std::string TemporaryDirectory::write_file(std::string_view name, std::string_view content) const {
  std::ofstream(get_path(name), std::ios::binary) << content;
  return get_path(name);
}

}  // namespace percert::testing
