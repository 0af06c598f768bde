/// @file
/// Output files that are replaced atomically.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "percert/core/control.hpp"

namespace percert::inline formats_module {

/// Writes a temporary file in the target directory and renames it on commit(), keeping the mode of
/// the file that it replaces. Without commit(), an existing file is unchanged. A FIFO, a device or
/// standard output is written directly. Failures throw InputError.
class OutputFile {
 public:
  /// Opens `path`. `control` limits only the wait for a FIFO's reader, here and in each write: a
  /// call that is blocked at the limit throws Stopped.
  explicit OutputFile(std::string path, Control control = {});
  /// Creates a file that buffers its contents, and moves them to `text` on commit().
  static OutputFile create_in_memory(std::string& text) { return OutputFile(&text); }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Appends `text`.
  void write(std::string_view text);
  /// Flushes the contents and moves the file to its path.
  void commit();

  /// Returns whether commit() would replace an existing regular file.
  bool replaces_file() const { return replaces_file_; }

 private:
  explicit OutputFile(std::string* text) : text_(text) {}

  void open_special_file(bool is_fifo);
  void flush_buffer();
  [[noreturn]] void throw_write_error() const;

  std::string path_;
  /// The path with symbolic links resolved, and its temporary sibling; empty for a direct write.
  std::string destination_path_;
  std::string temporary_path_;
  int descriptor_ = -1;
  bool replaces_file_ = false;
  Control control_;
  std::string* text_ = nullptr;
  std::string buffer_;
  /// The part of `buffer_` that has been written, if Stopped interrupted flush().
  std::size_t flushed_size_ = 0;
};

}  // namespace percert::inline formats_module
