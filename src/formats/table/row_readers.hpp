// Reads the rows of a table, or of a stream's batch, into chunks in parallel.
#pragma once

#include "formats/table/row_collector.hpp"

namespace percert::inline formats_module {

/// The chunks, and the error if there is one, are the same on any number of threads.
RowChunks read_text_rows(const TableLayout& layout, const RowFilter& filter,
                         const Control& control);
RowChunks read_memory_rows(const TableLayout& layout, const RowFilter& filter,
                           const Control& control);

/// These read "{index value, ...}" and "label index:value ...", and leave `position` on that line.
void read_sparse_arff_row(const char*& position, FieldReader& reader, RowCollector& collector);
void read_libsvm_row(const char*& position, RowCollector& collector);

/// The fast path. Writes up to `count` unquoted numbers, each followed by `delimiter`, to a dense
/// `writer`, and returns their count. It stops with `position` on the first other cell. The text
/// ends at `end`, padded like a SourceText.
std::size_t read_numeric_run(const char*& position, const char* end, std::size_t count,
                             char delimiter, char decimal_mark, RowWriter& writer);

inline constexpr char decimal_comma_note[] = "Commas in numbers were read as decimal marks.";

/// A batch of lines from a stream.
struct TableBatch {
  const SourceText& source;
  /// If set, it replaces the rest of the reader once the layout and the column roles are known.
  std::function<Dataset(TableLayout&, const RowFilter&)> read_rows = {};
  std::optional<char> decimal_mark = {};  ///< From earlier batches, if they had one.
};

/// The numbers of the rows that the chunks keep, after `first_row` earlier rows.
std::vector<std::size_t> get_retained_row_numbers(const RowChunks& chunks, std::size_t first_row);

Dataset read_table_batch(const TableBatch& batch, const TableOptions& options,
                         const Control& control);

}  // namespace percert::inline formats_module
