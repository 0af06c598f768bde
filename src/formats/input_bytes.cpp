#include "formats/input_bytes.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "formats/decompress.hpp"
#include "formats/regular_file.hpp"
#include "support/buffer.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

void check_buffered_size(std::size_t size) {
  if (size <= get_max_stream_bytes()) return;
  throw_input_error(ErrorCode::limit_exceeded,
                    "piped, compressed or re-encoded input exceeds the limit of {} MiB; save it as "
                    "an uncompressed UTF-8 file",
                    get_max_stream_bytes() >> 20);
}

/// A buffer for input of unknown size. realloc moves large blocks without copying them.
class GrowingByteBuffer {
 public:
  static constexpr std::size_t chunk_size = std::size_t{1} << 20;

  explicit GrowingByteBuffer(const Control& control) : control_(control) {}

  /// Returns space for up to `chunk_size` more bytes.
  char* reserve_chunk() {
    control_.throw_if_stopped(
        [&] { return fmt::format("loading, {} MB read", size_ / 1'000'000); });
    if (size_ + chunk_size > capacity_) {
      capacity_ = 2 * size_ + chunk_size;
      char* old_data = data_.release();
      void* new_data = std::realloc(old_data, capacity_ + PaddedBytes::padding);
      data_.reset(new_data != nullptr ? static_cast<char*>(new_data) : old_data);
      if (new_data == nullptr) throw std::bad_alloc();
    }
    return data_.get() + size_;
  }

  void commit_bytes(std::size_t count) { check_buffered_size(size_ += count); }
  std::string_view get_view() const { return {data_.get(), size_}; }

  PaddedBytes release_bytes() {
    std::fill_n(reserve_chunk(), PaddedBytes::padding, '\0');
    return {std::move(data_), size_};
  }

 private:
  const Control& control_;
  std::unique_ptr<char, void (*)(void*)> data_{nullptr, std::free};
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

PaddedBytes copy_text(std::string_view text) {
  const auto owner = std::make_shared<std::string>();
  owner->reserve(text.size() + PaddedBytes::padding);
  owner->append(text).append(PaddedBytes::padding, '\0');
  return {{owner, owner->data()}, text.size()};
}

constexpr std::chrono::milliseconds poll_interval(10);

/// Returns the byte count, 0 at the end of input, or nullopt after an idle `poll_interval`.
std::optional<std::size_t> read_available_bytes(int descriptor, char* buffer, std::size_t size) {
  pollfd request{descriptor, POLLIN, 0};
  if (poll(&request, 1, poll_interval.count()) <= 0) return std::nullopt;
  const ssize_t count = read(descriptor, buffer, size);
  if (count < 0 && errno != EINTR && errno != EAGAIN) throw_read_error();
  return count < 0 ? std::nullopt : std::optional<std::size_t>(count);
}

PaddedBytes read_until_eof(int descriptor, const Control& control) {
  GrowingByteBuffer buffer(control);
  while (true) {
    const auto count = read_available_bytes(descriptor, buffer.reserve_chunk(), buffer.chunk_size);
    if (count == 0U) return buffer.release_bytes();
    buffer.commit_bytes(count.value_or(0));
  }
}

}  // namespace

ErrorLocation locate_input(const InputSource& input) {
  return {input.get_name() == "-" ? "standard input" : escape_unprintable(input.get_name())};
}

PaddedBytes load_bytes(const InputSource& input, const Control& control) {
  if (input.get_table() != nullptr)
    throw_input_error(ErrorCode::unsupported, "expected a file, found an in-memory table");
  if (input.get_text() != nullptr) return copy_text(*input.get_text());
  if (input.is_standard_input()) return read_until_eof(STDIN_FILENO, control);
  const std::string& path = input.get_name();
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) throw_read_error();
  const std::unique_ptr<const int, void (*)(const int*)> descriptor_guard(
      &descriptor, [](const int* open_descriptor) { close(*open_descriptor); });
  struct stat status{};
  if (fstat(descriptor, &status) != 0) throw_read_error();
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return read_until_eof(descriptor, control);
  const auto size = static_cast<std::size_t>(status.st_size);
  return {load_regular_file(descriptor, size, PaddedBytes::padding, path, control), size};
}

PaddedBytes load_decompressed(const InputSource& input, const Control& control) {
  PaddedBytes bytes = load_bytes(input, control);
  if (!is_compressed(bytes.get_view())) return bytes;
  GrowingByteBuffer buffer(control);
  decompress_bytes(bytes.get_view(), [&](std::string_view block) {
    do {
      const std::size_t count = block.copy(buffer.reserve_chunk(), GrowingByteBuffer::chunk_size);
      buffer.commit_bytes(count);
      block.remove_prefix(count);
    } while (!block.empty());
    return buffer.get_view();
  });
  return buffer.release_bytes();
}

PaddedBytes decode_to_utf8(std::string_view text, const std::string& encoding,
                           const Control& control) {
  iconv_t decoder = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(decoder) == -1) {
    throw_input_error(ErrorCode::invalid_option, "{}: unknown encoding {}; see `iconv -l`",
                      OptionReference{"encoding"}, quote_text(encoding));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> decoder_guard(decoder, iconv_close);
  GrowingByteBuffer buffer(control);
  char* input_position = const_cast<char*>(text.data());
  std::size_t input_size = text.size();
  for (bool is_flushed = false; !is_flushed;) {
    char* output_position = buffer.reserve_chunk();
    std::size_t output_capacity = GrowingByteBuffer::chunk_size;
    is_flushed = input_size == 0;  // A final call without input flushes the decoder's state.
    const std::size_t result = iconv(decoder, is_flushed ? nullptr : &input_position, &input_size,
                                     &output_position, &output_capacity);
    const bool is_invalid = result == static_cast<std::size_t>(-1) && errno != E2BIG;
    buffer.commit_bytes(GrowingByteBuffer::chunk_size - output_capacity);
    if (is_invalid) {
      throw_input_error(ErrorCode::syntax_error, "line {} is not valid {}; check {}",
                        std::ranges::count(buffer.release_bytes().get_view(), '\n') + 1,
                        escape_unprintable(encoding), OptionReference{"encoding"});
    }
  }
  return buffer.release_bytes();
}

PipeLineReader::PipeLineReader(const std::string& path)
    : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_NONBLOCK)) {
  if (descriptor_ < 0) throw_read_error();
}

PipeLineReader::~PipeLineReader() {
  close(descriptor_);
}

// Each batch has a fixed cost, so the lines of a fast writer are gathered for one interval.
void PipeLineReader::wait_for_lines(const Control& control) {
  constexpr std::size_t max_batch_bytes = std::size_t{2} << 20;
  const std::size_t previous_size = complete_size_;
  auto deadline = Control::Clock::now();
  std::array<char, std::size_t{1} << 16> block{};
  while (!has_ended_ &&
         (complete_size_ == previous_size ||
          (Control::Clock::now() < deadline && complete_size_ < previous_size + max_batch_bytes))) {
    control.throw_if_stopped();
    const auto count = read_available_bytes(descriptor_, block.data(), block.size());
    if (!count) continue;
    if (complete_size_ == previous_size) deadline = Control::Clock::now() + poll_interval;
    const std::size_t last_newline = std::string_view(block.data(), *count).rfind('\n');
    if (last_newline != std::string::npos) complete_size_ = text_.size() + last_newline + 1;
    check_buffered_size(text_.append(block.data(), *count).size());
    has_ended_ = *count == 0;
  }
  if (has_ended_) complete_size_ = text_.size();
}

}  // namespace percert::inline formats_module
