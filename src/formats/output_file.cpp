#include "percert/io/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include "formats/file_identity.hpp"
#include "formats/unbuffered_output.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

struct TemporaryFiles {
  std::mutex mutex;
  std::set<const std::string*> paths;
};

TemporaryFiles& get_temporary_files() {
  static TemporaryFiles files;
  return files;
}

/// Unlike open(), fchmod() ignores the umask. Only root can keep the owner, and only a member can
/// keep the group; a file system without owners or modes rejects these calls.
void copy_permissions(const struct stat& source, int descriptor) {
  if (fchown(descriptor, source.st_uid, source.st_gid) != 0) [[maybe_unused]]
    const int result = fchown(descriptor, static_cast<uid_t>(-1), source.st_gid);
  fchmod(descriptor, source.st_mode & 07777);
}

}  // namespace

// Standard output is shared with other processes, so it cannot be made non-blocking. Instead, each
// write follows a poll() and is at most PIPE_BUF bytes, which a writable pipe accepts at once.
bool write_to_descriptor(int descriptor, std::string_view text, std::size_t& written_size,
                         const Control& control) {
  constexpr int stall_timeout_milliseconds = 250;
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return false;
  const bool can_block = !S_ISREG(status.st_mode);
  while (written_size < text.size()) {
    pollfd request{descriptor, POLLOUT, 0};
    const int ready_count = can_block ? poll(&request, 1, stall_timeout_milliseconds) : 1;
    if (ready_count == 0) {
      control.throw_if_stopped();
      continue;
    }
    const std::string_view chunk = text.substr(written_size, can_block ? PIPE_BUF : text.size());
    const ssize_t size = ready_count < 0 ? -1 : ::write(descriptor, chunk.data(), chunk.size());
    if (size >= 0) written_size += static_cast<std::size_t>(size);
    if (size < 0 && errno != EINTR && errno != EAGAIN) return false;
  }
  return true;
}

void exit_without_unwinding(int exit_code, std::string_view message) {
  const std::lock_guard lock(get_temporary_files().mutex);
  for (const std::string* path : get_temporary_files().paths) unlink(path->c_str());
  [[maybe_unused]] const auto written_size = ::write(STDERR_FILENO, message.data(), message.size());
  std::_Exit(exit_code);
}

OutputFile::OutputFile(std::string path, Control control)
    : path_(std::move(path)), control_(std::move(control)) {
  struct stat existing_status{};
  const bool exists = stat(path_.c_str(), &existing_status) == 0;
  // Replacing the target of /dev/stdout would lose the other output to that stream.
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat stream_status{};
    if (exists && fstat(stream, &stream_status) == 0 &&
        stream_status.st_dev == existing_status.st_dev &&
        stream_status.st_ino == existing_status.st_ino) {
      descriptor_ = fcntl(stream, F_DUPFD_CLOEXEC, 0);
      if (descriptor_ < 0) throw_write_error();
      return;
    }
  }
  if (path_.empty() || (exists && !S_ISREG(existing_status.st_mode))) {
    open_special_file(S_ISFIFO(existing_status.st_mode));
    return;
  }
  if (exists && access(path_.c_str(), W_OK) != 0) throw_write_error();
  const std::filesystem::path destination = resolve_symlinks(path_);
  replaces_file_ = exists;
  destination_path_ = destination;
  static std::atomic<unsigned> serial = 0;
  do {
    temporary_path_ =
        destination.parent_path() / fmt::format(".percert-{}-{}.tmp", getpid(), serial++);
    const mode_t mode = exists ? 0600 : 0666;
    descriptor_ = open(temporary_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0) throw_write_error();
  if (exists) copy_permissions(existing_status, descriptor_);
  try {
    const std::lock_guard lock(get_temporary_files().mutex);
    get_temporary_files().paths.insert(&temporary_path_);
  } catch (const std::bad_alloc&) {
    close(descriptor_);
    unlink(temporary_path_.c_str());
    throw;
  }
}

// Without a reader, a non-blocking open() of a FIFO fails with ENXIO, and there is nothing to poll.
void OutputFile::open_special_file(bool is_fifo) {
  constexpr std::chrono::milliseconds retry_interval(10);
  const int flags = O_WRONLY | O_CLOEXEC | (is_fifo ? O_NONBLOCK : 0);
  while ((descriptor_ = open(path_.c_str(), flags)) < 0) {
    if (!is_fifo || errno != ENXIO) throw_write_error();
    control_.throw_if_stopped(
        [&] { return "waiting for a reader of " + escape_unprintable(path_); });
    std::this_thread::sleep_for(retry_interval);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
  const std::lock_guard lock(get_temporary_files().mutex);
  get_temporary_files().paths.erase(&temporary_path_);
}

void OutputFile::write(std::string_view text) {
  constexpr std::size_t buffer_size = std::size_t{1} << 16;
  buffer_ += text;
  if (text_ == nullptr && buffer_.size() >= buffer_size) flush_buffer();
}

void OutputFile::flush_buffer() {
  if (!write_to_descriptor(descriptor_, buffer_, flushed_size_, control_)) throw_write_error();
  buffer_.clear();
  flushed_size_ = 0;
}

void OutputFile::commit() {
  if (text_ != nullptr) {
    *text_ = std::move(buffer_);
    return;
  }
  flush_buffer();
  if (!temporary_path_.empty() && fsync(descriptor_) != 0) throw_write_error();
  if (close(std::exchange(descriptor_, -1)) != 0) throw_write_error();
  if (!temporary_path_.empty() && rename(temporary_path_.c_str(), destination_path_.c_str()) != 0)
    throw_write_error();
  temporary_path_.clear();
}

void OutputFile::throw_write_error() const {
  const std::string cause = std::generic_category().message(errno);
  throw_input_error(ErrorCode::io_error, "{}: cannot write: {}", escape_unprintable(path_), cause);
}

}  // namespace percert::inline formats_module
