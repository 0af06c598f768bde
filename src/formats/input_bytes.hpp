// Loads a file's bytes, at once or line by line. Errors are InputError, without the file name.
#pragma once

#include "percert/core/control.hpp"
#include "percert/io/input_source.hpp"
#include "support/error_location.hpp"

namespace percert::inline formats_module {

/// A buffer followed by `padding` readable and writable bytes.
struct PaddedBytes {
  static constexpr std::size_t padding = 128;

  std::shared_ptr<char> data;
  std::size_t size = 0;

  std::string_view get_view() const { return {data.get(), size}; }
};

ErrorLocation locate_input(const InputSource& input);

/// Maps a regular file, copies in-memory text, and reads anything else to its end.
PaddedBytes load_bytes(const InputSource& input, const Control& control);
PaddedBytes load_decompressed(const InputSource& input, const Control& control);
PaddedBytes decode_to_utf8(std::string_view text, const std::string& encoding,
                           const Control& control);

/// Reads a pipe incrementally, by complete lines.
class PipeLineReader {
 public:
  explicit PipeLineReader(const std::string& path);  ///< "-" is standard input.
  PipeLineReader(const PipeLineReader&) = delete;
  PipeLineReader& operator=(const PipeLineReader&) = delete;
  ~PipeLineReader();

  /// Waits for a complete line or the end of input, then collects for one more poll interval.
  void wait_for_lines(const Control& control);
  bool has_ended() const { return has_ended_; }

  /// Returns the complete lines that have not been discarded; at the end of input, all bytes.
  std::string_view get_lines() const { return std::string_view(text_).substr(0, complete_size_); }
  void discard_lines() { text_.erase(0, std::exchange(complete_size_, 0)); }

 private:
  int descriptor_;
  std::string text_;
  std::size_t complete_size_ = 0;
  bool has_ended_ = false;
};

}  // namespace percert::inline formats_module
