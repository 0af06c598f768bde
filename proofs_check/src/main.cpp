#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "percert_check/check.hpp"

namespace {

using percert_check::Status;

constexpr const char* usage = R"(Usage: percert-check FILE...
Verifies percert certificates and prints the claims that they prove. FILE may be - for stdin.
  --help, --version
Exit code: 0 all verified; 1 one is rejected; 2 bad usage, not a readable certificate, or limit exceeded.)";

percert_check::Report check_file(const std::string& path) try {
  std::ifstream file(path);
  std::istream& input = path == "-" ? std::cin : file;
  std::string text;
  if (std::filesystem::is_regular_file(path)) text.reserve(std::filesystem::file_size(path));
  // JSON contains no zero byte, so reading can stop at one.
  for (std::array<char, 65536> buffer{}; input && !text.ends_with('\0');) {
    text.append(buffer.data(), input.read(buffer.data(), buffer.size()).gcount());
  }
  if (input || input.eof()) return percert_check::check_certificate(text);
  throw std::system_error(errno, std::generic_category(), "cannot be read");
} catch (const std::system_error& error) {
  return {Status::unreadable, error.what(), {}, {}, {}};
} catch (const std::bad_alloc&) {
  return {Status::unreadable, "out of memory", {}, {}, {}};
}

}  // namespace

int main(int argc, char** argv) {
  const std::string first_argument = argc > 1 ? argv[1] : "";
  if (first_argument == "--help" || first_argument == "-h" || first_argument == "--version") {
    const char* version = "percert-check " PERCERT_CHECK_VERSION " (certificate format 1)";
    return std::cout << (first_argument == "--version" ? version : usage) << '\n'
                     << std::flush
               ? 0
               : 2;
  }
  if (first_argument.empty() || (first_argument[0] == '-' && first_argument != "-")) {
    std::cerr << usage << '\n';
    return 2;
  }
  int exit_code = 0;
  for (int index = 1; index < argc; ++index) {
    const percert_check::Report report = check_file(argv[index]);
    const bool is_rejected = report.status == Status::rejected;
    const bool is_accepted = report.status == Status::accepted;
    std::ostream& stream = is_accepted ? std::cout : std::cerr << "percert-check: ";
    if (argc > 2 || report.status == Status::unreadable) stream << argv[index] << ": ";
    stream << (is_rejected ? "rejected: " : "") << report.message << '\n' << std::flush;
    if (!is_accepted && exit_code != 1) exit_code = is_rejected ? 1 : 2;
  }
  return std::cout ? exit_code : 2;
}
