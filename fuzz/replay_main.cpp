// percert-replay DIRECTORY: runs each file DIRECTORY/TARGET/NAME through its fuzz target once. It
// needs neither clang nor libFuzzer.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "targets/targets.hpp"

int main(int argument_count, char** arguments) {
  std::filesystem::path path;
  try {
    if (argument_count != 2) throw std::invalid_argument("usage: percert-replay DIRECTORY");
    std::size_t file_count = 0;
    for (const auto& directory : std::filesystem::directory_iterator(arguments[1])) {
      const auto& target = percert::fuzz::find_target(directory.path().filename().string());
      for (const auto& file : std::filesystem::directory_iterator(directory)) {
        path = file;
        std::ostringstream contents;
        contents << std::ifstream(path).rdbuf();
        target.run(contents.str());
        ++file_count;
      }
    }
    std::cout << "Replayed " << file_count << " inputs.\n";
    return file_count > 0 ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << path << ": " << error.what() << '\n';
    return 1;
  }
}
