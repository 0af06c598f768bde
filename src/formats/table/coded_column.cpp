#include "formats/table/coded_column.hpp"

#include <set>

#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

using DistinctTexts = std::vector<const DistinctText*>;
constexpr std::uint32_t unassigned_code = std::numeric_limits<std::uint32_t>::max();

/// Gives equal texts of all chunks one code, and returns the first occurrence of each.
DistinctTexts unify_codes(RowChunks& chunks, const Control& control) {
  DistinctTexts texts;
  std::unordered_map<std::string_view, std::uint32_t> codes_by_text;
  for (RowChunk& chunk : chunks) {
    control.throw_if_stopped();
    std::vector<std::uint32_t> unified_codes;
    for (const DistinctText& text : chunk.texts) {
      const auto [entry, is_new] = codes_by_text.try_emplace(text.text, texts.size());
      if (is_new) texts.push_back(&text);
      unified_codes.push_back(entry->second);
    }
    for (std::uint32_t& code : chunk.codes) code = unified_codes[code];
  }
  return texts;
}

/// Sets the column's values from the texts that its codes refer to, and recodes it to match.
void sort_column_values(CodedColumn& column, const DistinctTexts& texts, const TableLayout& layout,
                        const Control& control) {
  CategoryValues values;
  std::vector<std::string> folded_names;
  values.reserve(texts.size());
  for (const DistinctText* text : texts) {
    if (values.size() % 4096 == 0) control.throw_if_stopped();
    const CategoryValue& value = values.emplace_back(text->to_value(layout, column.column_index));
    folded_names.push_back(value.number ? "" : fold_case(value.name));
  }
  std::vector<std::uint32_t> order(std::from_range, std::views::iota(0UZ, texts.size()));
  std::ranges::stable_sort(order, [&](std::uint32_t left, std::uint32_t right) {
    const auto &first = values[left].number, &second = values[right].number;
    if (first && second && *first != *second) return *first < *second;
    return values[left] != values[right] && std::tie(folded_names[left], values[left].name) <
                                                std::tie(folded_names[right], values[right].name);
  });
  std::vector<std::uint32_t> ranks(texts.size());
  column.values.reserve(texts.size());
  for (const std::uint32_t index : order) {
    if (column.values.empty() || values[index] != column.values.back()) {
      column.values.push_back(std::move(values[index]));
      column.positions.push_back(texts[index]->position);
    }
    ranks[index] = static_cast<std::uint32_t>(column.values.size() - 1);
  }
  for (std::uint32_t& code : column.codes) code = ranks[code];
}

void check_levels(const TableLayout& layout, std::size_t column, const DistinctTexts& texts) {
  std::vector<std::string> sorted_levels = layout.columns[column].declared_levels;
  if (sorted_levels.empty() || layout.is_in_memory()) return;
  std::ranges::sort(sorted_levels);
  for (const DistinctText* text : texts) {
    if (text->is_missing_in(layout.columns[column])) continue;
    if (std::ranges::binary_search(sorted_levels, text->text)) continue;
    layout.locate_cell(text->position, column)
        .throw_error(ErrorCode::invalid_value, "{} is not one of the declared levels {}",
                     quote_text(text->text), format_name_list(sorted_levels));
  }
}

/// Declared levels that differ only in type or in padding would become one value.
void reject_merged_levels(const TableLayout& layout, const CodedColumn& column,
                          const DistinctTexts& texts) {
  const TableColumn& schema = layout.columns[column.column_index];
  const auto& levels = schema.declared_levels;
  if (levels.empty() || layout.is_version_1()) return;
  const auto is_level = [&](const DistinctText* text) { return !text->is_missing_in(schema); };
  const bool has_equal_names = std::set(std::from_range, levels).size() != levels.size();
  if (!has_equal_names && std::ssize(column.values) >= std::ranges::count_if(texts, is_level))
    return;
  layout.source.throw_error(ErrorCode::ambiguous_input,
                            "two of the levels {} of {} have the same text; rename one",
                            format_name_list(levels), layout.describe_column(column.column_index));
}

}  // namespace

CodedColumns gather_coded_columns(const TableLayout& layout, RowChunks& chunks,
                                  const Control& control) {
  CodedColumns columns;
  for (std::size_t index = 0; index < layout.columns.size(); ++index) {
    if (layout.columns[index].is_coded()) columns.push_back({index});
  }
  std::size_t row_count = 0;
  for (const RowChunk& chunk : chunks) row_count += chunk.row_count - chunk.dropped_rows.size();

  const DistinctTexts texts = unify_codes(chunks, control);
  std::vector<std::uint32_t> local_codes(texts.size(), unassigned_code);
  for (std::size_t slot = 0; slot < columns.size(); ++slot) {
    CodedColumn& column = columns[slot];
    column.codes.resize(row_count);
    std::uint32_t* output_code = column.codes.data();
    std::vector<std::uint32_t> used_codes;
    for (const RowChunk& chunk : chunks) {
      for (std::size_t offset = slot; offset < chunk.codes.size(); offset += columns.size()) {
        std::uint32_t& local_code = local_codes[chunk.codes[offset]];
        if (local_code == unassigned_code) {
          local_code = static_cast<std::uint32_t>(used_codes.size());
          used_codes.push_back(chunk.codes[offset]);
        }
        *output_code++ = local_code;
      }
    }
    DistinctTexts column_texts;
    for (const std::uint32_t code : used_codes) {
      column_texts.push_back(texts[code]);
      local_codes[code] = unassigned_code;
    }
    check_levels(layout, column.column_index, column_texts);
    sort_column_values(column, column_texts, layout, control);
    reject_merged_levels(layout, column, column_texts);
  }
  for (RowChunk& chunk : chunks) chunk.codes = std::vector<std::uint32_t>();
  return columns;
}

}  // namespace percert::inline formats_module
