// Combines the numeric and one-hot encoded columns into a Dataset's features.
#include <unordered_set>

#include "formats/table/coded_column.hpp"
#include "matrix/build_matrix.hpp"
#include "support/limits.hpp"
#include "support/parallel.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

struct FeatureMapping {
  std::vector<std::size_t> numeric_features;  ///< By slot.
  struct OneHotColumn {
    const CodedColumn* column;
    std::size_t first_feature;
    std::vector<std::uint32_t> feature_numbers;  ///< By code; one-based, 0 for the reference level.
  };
  std::vector<OneHotColumn> one_hot_columns;
};

/// Returns the requested reference level of each column.
std::map<std::size_t, std::string> resolve_references(const TableLayout& layout,
                                                      const std::vector<ReferenceLevel>& levels) {
  std::map<std::size_t, std::string> references;
  for (const auto& [selector, level] : levels) {
    for (const std::size_t index : select_columns(layout, {"reference"}, {selector})) {
      if (!layout.columns[index].is_categorical()) {
        layout.source.throw_error(ErrorCode::invalid_option, "{}: {} is not categorical; see {}",
                                  OptionReference{"reference"}, layout.describe_column(index),
                                  OptionReference{"categorical"});
      }
      if (!references.emplace(index, level).second) {
        layout.source.throw_error(ErrorCode::invalid_option, "{} lists {} twice",
                                  OptionReference{"reference"}, layout.describe_column(index));
      }
    }
  }
  return references;
}

/// The column's codes: that of `reference`, then those of the declared levels, then the others.
std::vector<std::uint32_t> order_levels(const TableLayout& layout, const CodedColumn& column,
                                        const std::string* reference) {
  const TableColumn& schema = layout.columns[column.column_index];
  const CellStyle style = layout.get_style(column.column_index);
  std::vector<std::uint32_t> order(std::from_range, std::views::iota(0UZ, column.values.size()));
  if (schema.is_declared_text && !schema.declared_levels.empty()) {
    std::unordered_map<std::string, std::size_t> ranks;
    for (const std::string& level : schema.declared_levels)
      ranks.emplace(CategoryValue(level, style).name, ranks.size());
    std::ranges::stable_sort(order, {}, [&](std::uint32_t code) {
      return ranks.emplace(column.values[code].name, ranks.size()).first->second;
    });
  }
  if (reference == nullptr) return order;
  const auto match = std::ranges::find(order, column.find_value(CategoryValue(*reference, style)));
  if (match == order.end()) {
    layout.source.throw_error(ErrorCode::unknown_name, "{}: {} has no level {}",
                              OptionReference{"reference"},
                              layout.describe_column(column.column_index), quote_text(*reference));
  }
  std::rotate(order.begin(), match, match + 1);
  return order;
}

/// Appends a dot and the feature number to each duplicate name.
void make_names_distinct(Dataset& data) {
  std::unordered_set<std::string_view> used_names(data.feature_names.size());
  std::vector<std::size_t> duplicate_indices;
  for (std::size_t index = 0; index < data.feature_names.size(); ++index) {
    if (!used_names.insert(data.feature_names[index]).second) duplicate_indices.push_back(index);
  }
  std::vector<std::string> new_names;
  for (const std::size_t index : duplicate_indices) {
    std::string& name = data.feature_names[index];
    while (!used_names.insert(name).second) name += fmt::format(".{}", index + 1);
    new_names.push_back(name);
  }
  if (new_names.empty()) return;
  data.notes.push_back(fmt::format("Repeated names became {}.", format_name_list(new_names)));
}

/// Rewrites `block` as sparse rows, with an indicator for the level of each categorical column.
std::vector<RowBlock> encode_one_hot_block(const RowBlock& block, std::size_t first_row,
                                           const FeatureMapping& mapping) {
  RowWriter writer(/*is_sparse=*/true);
  UninitializedVector<std::int64_t> unpacked_words;
  block.unpack_words(unpacked_words);
  for (std::size_t row = 0; row < block.row_count; ++row) {
    auto one_hot = mapping.one_hot_columns.begin(), end = mapping.one_hot_columns.end();
    const auto add_indicators_before = [&](std::size_t feature) {
      for (; one_hot != end && one_hot->first_feature < feature; ++one_hot) {
        const auto number = one_hot->feature_numbers[one_hot->column->codes[first_row + row]];
        if (number != 0) writer.add_cell(number - 1, ParsedNumber{1});
      }
    };
    block.for_each_cell(row, mapping.numeric_features.size(), [&](auto slot, auto index) {
      const std::size_t feature = mapping.numeric_features[slot];
      add_indicators_before(feature);
      const ParsedNumber value = block.get_number(index, unpacked_words[index]);
      value.is_big ? writer.add_cell(feature, block.big_values[value.significand])
                   : writer.add_cell(feature, value);
    });
    add_indicators_before(limits::columns);
    writer.end_row();
  }
  return writer.finish_blocks();
}

std::vector<RowBlock> encode_one_hot_blocks(std::vector<RowBlock> blocks,
                                            const FeatureMapping& mapping, const Control& control) {
  std::vector<std::size_t> first_rows{0};
  for (const RowBlock& block : blocks) first_rows.push_back(first_rows.back() + block.row_count);
  std::vector<std::vector<RowBlock>> encoded_blocks(blocks.size());
  parallel_for(control, blocks.size(), [&](std::size_t index) {
    control.throw_if_stopped([] { return "encoding the text columns"; });
    encoded_blocks[index] =
        encode_one_hot_block(std::exchange(blocks[index], {}), first_rows[index], mapping);
  });
  return encoded_blocks | std::views::join | std::views::as_rvalue | std::ranges::to<std::vector>();
}

}  // namespace

void build_features(TableLayout& layout, const TableOptions& options, RowChunks& chunks,
                    const CodedColumns& coded_columns, Dataset& data, const Control& control) {
  const auto references = resolve_references(layout, options.reference);
  FeatureMapping mapping;
  std::vector<std::string>& names = data.feature_names;
  names.reserve(layout.columns.size());
  for (auto [index, column] : std::views::enumerate(layout.columns)) {
    column.first_feature = static_cast<std::uint32_t>(names.size());
    if (column.is_number()) {
      mapping.numeric_features.push_back(names.size());
      names.push_back(column.name);
    } else if (column.is_categorical()) {
      const CodedColumn& coded_column = coded_columns[column.slot];
      auto& one_hot = mapping.one_hot_columns.emplace_back(
          &coded_column, names.size(), std::vector<std::uint32_t>(coded_column.values.size()));
      std::vector<std::string>& levels = data.text_columns.emplace_back(column.name).values;
      const auto* reference = references.contains(index) ? &references.at(index) : nullptr;
      for (const std::uint32_t code : order_levels(layout, coded_column, reference)) {
        levels.push_back(coded_column.values[code].name);
        if (options.reference_coding && levels.size() == 1) continue;
        names.push_back(column.name + "=" + levels.back());
        one_hot.feature_numbers[code] = static_cast<std::uint32_t>(names.size());
      }
    }
    if (names.size() > limits::columns) {
      layout.source.throw_error(ErrorCode::limit_exceeded,
                                "one-hot encoding exceeds the limit of {} features; see {}",
                                limits::columns, OptionReference{"ignore"});
    }
  }
  if (layout.has_header) make_names_distinct(data);
  std::vector<RowBlock> numeric_blocks;
  for (RowChunk& chunk : chunks) numeric_blocks.append_range(chunk.blocks | std::views::as_rvalue);
  chunks.clear();
  if (!mapping.one_hot_columns.empty())
    numeric_blocks = encode_one_hot_blocks(std::move(numeric_blocks), mapping, control);
  data.features = build_matrix(std::move(numeric_blocks), names.size(), control);
}

}  // namespace percert::inline formats_module
