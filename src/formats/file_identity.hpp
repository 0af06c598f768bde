// Whether two paths or descriptors refer to the same file.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

namespace percert::inline formats_module {

/// The inode of an existing file, or the directory entry that a new file would get.
struct FileIdentity {
  dev_t device = 0;
  ino_t inode = 0;
  std::string entry_name;  ///< For a new file, its name in the directory `inode`; otherwise empty.

  bool operator==(const FileIdentity&) const = default;
};

/// Follows symbolic links in the last component, also to a target that does not exist.
std::filesystem::path resolve_symlinks(std::filesystem::path path);

/// These return nothing for a character device or a socket, whose input a write cannot replace, and
/// for a file that cannot be located.
std::optional<FileIdentity> identify_path(const std::filesystem::path& path);
std::optional<FileIdentity> identify_descriptor(int descriptor);

}  // namespace percert::inline formats_module
