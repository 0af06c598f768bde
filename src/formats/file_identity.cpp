#include "formats/file_identity.hpp"

#include <sys/stat.h>

#include <system_error>

namespace percert::inline formats_module {
namespace {

std::optional<FileIdentity> identify_inode(const struct stat& status) {
  if (S_ISCHR(status.st_mode) || S_ISSOCK(status.st_mode)) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino, {}};
}

}  // namespace

std::filesystem::path resolve_symlinks(std::filesystem::path path) {
  constexpr int max_links = 40;
  std::error_code link_error;
  for (int link_count = 0; link_count < max_links; ++link_count) {
    const std::filesystem::path target = std::filesystem::read_symlink(path, link_error);
    if (link_error) break;
    path = path.parent_path() / target;
  }
  return path;
}

std::optional<FileIdentity> identify_path(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) return identify_inode(status);
  const std::filesystem::path target = resolve_symlinks(path);
  const std::filesystem::path directory = target.parent_path() / ".";
  if (!target.has_filename() || stat(directory.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino, target.filename().string()};
}

std::optional<FileIdentity> identify_descriptor(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 ? identify_inode(status) : std::nullopt;
}

}  // namespace percert::inline formats_module
