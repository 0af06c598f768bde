// Builds and validates the layout of an in-memory table.
#include "formats/table/memory_cells.hpp"
#include "formats/table/table_layout.hpp"
#include "formats/table_options_json.hpp"
#include "support/format_count.hpp"
#include "support/limits.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

void check_column_block(const SourceText& source, const ColumnBlock& block) {
  const bool has_cells = block.is_sparse() ? block.entry_count != 0 : block.column_count != 0;
  if (has_cells && block.cells.data == nullptr)
    source.throw_error(ErrorCode::invalid_value, "a block has no data");
  if (!block.texts.empty() && block.cells.type > CellType::int64)
    source.throw_error(ErrorCode::invalid_value, "the codes of texts must be signed integers");
  if (block.missing_mask.data != nullptr && block.missing_mask.type != CellType::boolean)
    source.throw_error(ErrorCode::invalid_value, "missing_mask must hold booleans");
  if (block.is_sparse() &&
      !(is_integer_cell_type(block.row_starts.type) && is_integer_cell_type(block.indices.type) &&
        (!has_cells || block.indices.data != nullptr))) {
    source.throw_error(ErrorCode::invalid_value,
                       "the indices and row starts of a sparse block must be integers");
  }
}

auto make_table_columns(const SourceText& source, const std::vector<ColumnBlock>& blocks,
                        const std::vector<std::string>& names) {
  std::vector<TableColumn> columns;
  for (const ColumnBlock& block : blocks) {
    if (block.row_count != source.get_row_count()) {
      source.throw_error(ErrorCode::input_mismatch, "the first column has {} rows, but {} {}",
                         source.get_row_count(),
                         &blocks == &source.get_table()->labels ? "the labels have" : "another has",
                         block.row_count);
    }
    if (block.column_count > limits::columns - columns.size())
      source.throw_limit_error(limits::columns, "columns");
    check_column_block(source, block);
    const ColumnRole role =
        block.texts.empty() || block.is_sparse() ? ColumnRole::number : ColumnRole::undecided;
    TableColumn column{"", block.is_categorical ? ColumnRole::category : role};
    column.is_declared_text =
        block.texts_are_levels && !block.is_sparse() && !source.is_version_1();
    if (column.is_declared_text) column.declared_levels = block.texts;
    columns.insert(columns.end(), block.column_count, column);
  }
  if (!names.empty() && names.size() != columns.size()) {
    source.throw_error(ErrorCode::input_mismatch, "found {} for {}",
                       format_count(names.size(), "name"), format_count(columns.size(), "column"));
  }
  for (std::size_t index = 0; index < names.size(); ++index)
    columns[index].name = escape_unprintable(names[index]);
  return columns;
}

}  // namespace

std::vector<IndexedBlock> index_blocks(const MemoryTable& table) {
  std::vector<IndexedBlock> indexed_blocks;
  indexed_blocks.reserve(table.blocks.size() + table.labels.size());
  std::size_t first_column = 0;
  for (const std::vector<ColumnBlock>* blocks : {&table.blocks, &table.labels}) {
    for (const ColumnBlock& block : *blocks) {
      indexed_blocks.push_back({&block, first_column});
      first_column += block.column_count;
    }
  }
  return indexed_blocks;
}

void read_memory_layout(const TableOptions& options, TableLayout& layout) {
  const SourceText& source = layout.source;
  const MemoryTable& table = *source.get_table();
  for (const OptionReference& option : list_table_options(options)) {
    if (!is_one_of(option.name, {"format", "encoding", "decimal", "header"})) continue;
    source.throw_error(ErrorCode::invalid_option, "{} applies only to a file", option);
  }
  if (!table.labels.empty() && (!options.label.empty() || options.no_label)) {
    source.throw_error(
        ErrorCode::invalid_option, "{} cannot be combined with separate labels",
        options.no_label ? OptionReference{"no_label", "true"} : OptionReference{"label"});
  }
  if (!table.blocks.empty() && source.get_row_count() == 0)
    source.throw_error(ErrorCode::missing_value, "the table has no rows");
  layout.has_header = !table.column_names.empty();
  layout.body_start = source.begin();
  layout.columns = make_table_columns(source, table.blocks, table.column_names);
  if (layout.columns.empty()) source.throw_error(ErrorCode::missing_value, "there are no columns");
  layout.separate_labels = make_table_columns(source, table.labels, table.label_names);
  for (auto [index, label] : std::views::enumerate(layout.separate_labels)) {
    if (label.name.empty())
      label.name = layout.separate_labels.size() == 1 ? "y" : fmt::format("y{}", index + 1);
    label.role = ColumnRole::label;
    label.is_separate_label = true;
  }
  for (const auto [block, offset] : index_blocks(table)) layout.is_sparse |= block->is_sparse();
}

}  // namespace percert::inline formats_module
