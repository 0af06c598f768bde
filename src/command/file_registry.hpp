// The files that one run reads and writes. No output may be an input or another output.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/file_identity.hpp"
#include "percert/core/message.hpp"

namespace percert::inline command_module {

class Command;

/// Compares files by identity, so links, redirections and equivalent paths are all detected.
/// Each check throws InputError, naming both files.
class FileRegistry {
 public:
  /// Registers every input and output option that the command declares and that has a value.
  void add_command_files(Command& command);
  /// For an output that no option names directly, such as a file in an output directory.
  void add_output(std::string_view option, const std::string& path);

  /// The option and path of each output at which a regular file exists.
  std::vector<Message> describe_existing_outputs() const;
  /// The path of `option`, if it still names the regular file that was there when it was added.
  std::optional<std::string> find_unreplaced_output(std::string_view option) const;

  void require_not_input(const std::string& path) const;
  /// For `>> INPUT`, which would append the answer to the input.
  void require_stdout_not_input() const;

 private:
  struct Entry {
    std::string option;                              ///< In snake case; empty for an input.
    std::string path;                                ///< As given, for messages.
    std::filesystem::path absolute_path;             ///< Empty for standard input.
    std::optional<FileIdentity> replaced_file = {};  ///< The regular file at an output's path.

    Message describe_file() const;
  };

  static void require_distinct(const Message& description,
                               const std::optional<FileIdentity>& identity,
                               const std::vector<Entry>& entries);

  std::vector<Entry> inputs_, outputs_;
};

}  // namespace percert::inline command_module
