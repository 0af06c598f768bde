// Paths of test inputs, and temporary files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace percert::testing {

/// Returns the path of a fixture under tests/cases.
std::string get_case_path(std::string_view name);

/// Returns the path of a data set under examples/data.
std::string get_example_path(std::string_view name);

/// Returns the path of a public data set in the optional directory ../shared/data.
std::string get_public_data_path(std::string_view name);

/// True if that directory exists. If not, the calling test is reported as skipped and should
/// return.
bool has_public_data();

std::string read_file(const std::string& path);

/// A new directory that the destructor removes.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  std::string get_path(std::string_view name) const;
  /// Writes a file and returns its path.
  std::string write_file(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path directory_;
};

}  // namespace percert::testing
