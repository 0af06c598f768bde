// The buffer is an anonymous mapping. With file mapping enabled, the file's complete pages are
// mapped over its start; the remainder is always copied, so that truncation cannot zero the end of
// the text, on which the readers rely as a sentinel.
#include "formats/regular_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <optional>
#include <system_error>
#include <utility>

#include "formats/unbuffered_output.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

constexpr const char* truncation_cause = "the file was truncated while it was being read";

std::optional<int> truncation_exit_code;  ///< Set once file mapping is enabled.

class FileBuffer {
 public:
  explicit FileBuffer(std::size_t capacity)
      : data_(mmap(nullptr, capacity, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
        capacity_(capacity) {
    if (data_ == MAP_FAILED) throw_read_error();
  }
  FileBuffer(const FileBuffer&) = delete;
  FileBuffer& operator=(const FileBuffer&) = delete;

  ~FileBuffer() {
    if (slot_ != nullptr) *slot_ = nullptr;
    munmap(data_, capacity_);
    if (descriptor_ < 0) return;
    // Truncation within a page zeroes the rest of that page without raising SIGBUS.
    struct stat status{};
    if (fstat(descriptor_, &status) == 0 && std::cmp_less(status.st_size, mapped_size_))
      exit_on_truncation();
    close(descriptor_);
  }

  char* get_data() const { return static_cast<char*>(data_); }

  /// Maps the complete pages of the file, and returns their size. It is 0 if all slots are in use.
  std::size_t map_pages(int descriptor, std::size_t file_size, const std::string& path) {
    const std::size_t size = file_size - file_size % static_cast<std::size_t>(getpagesize());
    if (size == 0) return 0;
    message_ = fmt::format("percert: error[io_error]: {}: {}\n", escape_unprintable(path),
                           truncation_cause);
    mapped_size_ = size;
    const auto slot = std::ranges::find_if(mapped_buffers, [this](auto& candidate) {
      const FileBuffer* expected = nullptr;
      return candidate.compare_exchange_strong(expected, this);
    });
    if (slot == mapped_buffers.end()) return 0;
    slot_ = &*slot;
    descriptor_ = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (descriptor_ < 0 ||
        mmap(data_, size, protection, MAP_PRIVATE | MAP_FIXED, descriptor, 0) == MAP_FAILED) {
      throw_read_error();
    }
    return size;
  }

  /// A SIGBUS outside the mapped buffers gets the default action.
  static void handle_sigbus(int signal, siginfo_t* info, void* /*context*/) {
    const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
    for (const FileBuffer* const buffer : mapped_buffers) {
      if (buffer != nullptr &&
          address - reinterpret_cast<std::uintptr_t>(buffer->data_) < buffer->mapped_size_) {
        buffer->exit_on_truncation();
      }
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

 private:
  static constexpr int protection = PROT_READ | PROT_WRITE;
  /// Lock-free, since the signal handler reads it.
  static inline std::array<std::atomic<const FileBuffer*>, 8> mapped_buffers{};

  [[noreturn]] void exit_on_truncation() const {
    exit_without_unwinding(truncation_exit_code.value_or(EXIT_FAILURE), message_);
  }

  void* data_;
  std::size_t capacity_;
  std::size_t mapped_size_ = 0;
  int descriptor_ = -1;
  std::string message_;
  std::atomic<const FileBuffer*>* slot_ = nullptr;
};

}  // namespace

void throw_read_error() {
  if (errno == ENOMEM) throw std::bad_alloc();
  throw_input_error(ErrorCode::io_error, "cannot read: {}", std::generic_category().message(errno));
}

void enable_file_mapping(int exit_code) {
  struct sigaction action{};
  action.sa_sigaction = FileBuffer::handle_sigbus;
  action.sa_flags = SA_SIGINFO;
  if (sigaction(SIGBUS, &action, nullptr) == 0) truncation_exit_code = exit_code;
}

std::shared_ptr<char> load_regular_file(int descriptor, std::size_t size, std::size_t padding,
                                        const std::string& path, const Control& control) {
  constexpr std::size_t chunk_size = std::size_t{16} << 20;
  const auto buffer = std::make_shared<FileBuffer>(size + padding);
  std::size_t offset = truncation_exit_code ? buffer->map_pages(descriptor, size, path) : 0;
  while (offset < size) {
    const ssize_t count = pread(descriptor, buffer->get_data() + offset,
                                std::min(size - offset, chunk_size), static_cast<off_t>(offset));
    if (count == 0) throw_input_error(ErrorCode::io_error, "{}", truncation_cause);
    if (count < 0 && errno != EINTR) throw_read_error();
    if (count > 0) offset += static_cast<std::size_t>(count);
    if (offset < size) control.throw_if_stopped();
  }
  return {buffer, buffer->get_data()};
}

}  // namespace percert::inline formats_module
