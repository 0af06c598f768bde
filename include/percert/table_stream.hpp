/// @file
/// Incremental reading of a table from standard input or a pipe.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "percert/table.hpp"

namespace percert::inline formats_module {

/// Returns whether `input` is a table on standard input or in a pipe.
bool is_table_stream(const InputSource& input, const TableOptions& options);

/// Reads a table in chunks with bounded memory. Input that needs a full pass (compression, an
/// `encoding` or a categorical feature) is returned as a single chunk, with a note.
class TableStream {
 public:
  /// Throws InputError if `path` cannot be opened.
  TableStream(const std::string& path, const TableOptions& options);
  TableStream(const TableStream&) = delete;
  TableStream& operator=(const TableStream&) = delete;
  ~TableStream();

  /// Blocks until more rows arrive; returns std::nullopt at the end of input. Every chunk has one
  /// target with the same positive class. Throws as read_table does, and InputError for a third
  /// class or if later rows contradict the format inferred from earlier ones.
  std::optional<Dataset> read_chunk(const Control& control = {});

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace percert::inline formats_module
