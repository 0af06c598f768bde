// The steps of reading a table: text, layout, roles, rows, then targets and features.
#include "formats/table/inference.hpp"
#include "formats/table/model_columns.hpp"
#include "formats/table/row_readers.hpp"
#include "formats/table/targets.hpp"
#include "formats/table_options_json.hpp"
#include "support/format_count.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline formats_module {
namespace {

TableLayout detect_table_layout(const SourceText& source, const TableOptions& options,
                                const Control& control) {
  using enum LayoutFormat;
  const std::optional<InputFormat> format = options.format;
  if (format > InputFormat::libsvm) {
    source.throw_error(ErrorCode::invalid_option, "{} is not a table format",
                       OptionReference{"format", to_json(options)["format"]});
  }
  TableLayout layout(source);
  std::optional<char> delimiter;
  if (source.get_table() != nullptr) {
    layout.format = memory;
  } else if (!format) {
    layout.format = infer_format(source);
  } else if (format >= InputFormat::arff) {
    layout.format = format == InputFormat::arff ? arff : libsvm;
  } else {
    delimiter = ",;\t| "[std::to_underlying(*format)];
  }
  layout.style.normalizes_unicode = !source.is_version_1();
  layout.na_values = parse_category_values(options.na_values, {.is_literal = true});
  layout.has_numeric_na_value = !std::ranges::all_of(layout.na_values, &CategoryValue::is_text);
  if (options.index_base && (!layout.is_libsvm() || *options.index_base > 1)) {
    source.throw_error(ErrorCode::invalid_option, "{} must be 0 or 1, for a LIBSVM file",
                       OptionReference{"index_base"});
  }
  if (layout.format == memory) read_memory_layout(options, layout);
  if (layout.format == arff) read_arff_layout(layout);
  if (layout.format == libsvm) read_libsvm_layout(options.index_base, layout, control);
  if (layout.format == delimited) infer_delimited_layout(delimiter, options, layout, control);
  if (layout.is_sparse && layout.is_na_value("0")) {
    source.throw_error(ErrorCode::invalid_option, "{}: 0 cannot be missing in a sparse table",
                       OptionReference{"na_values"});
  }
  mark_row_indices(layout);
  return layout;
}

CategoryValues get_selected_classes(const TableLayout& layout, const TableOptions& options) {
  if (options.classes.empty()) return {};
  if (layout.count_columns(ColumnRole::label) != 1) {
    throw_input_error(ErrorCode::invalid_option, "{} needs a single label column",
                      OptionReference{"classes"});
  }
  const auto label = std::ranges::find(layout.columns, ColumnRole::label, &TableColumn::role);
  const CellStyle style = layout.get_style(label - layout.columns.begin());
  CategoryValues classes = parse_category_values(options.classes, style);
  if (classes.size() >= 2 && classes[0] != classes[1]) return classes;
  throw_input_error(ErrorCode::invalid_option, "{} needs two labels", OptionReference{"classes"});
}

/// Sets `data.row_numbers` and adds notes on the dropped rows. Throws if no row remains.
void record_dropped_rows(const TableLayout& layout, const RowChunks& chunks, Dataset& data) {
  std::size_t row_count = 0, incomplete_count = 0, comment_count = 0, dropped_count = 0;
  for (const RowChunk& chunk : chunks) {
    dropped_count += chunk.dropped_rows.size();
    row_count += chunk.row_count;
    incomplete_count += chunk.incomplete_row_count;
    comment_count += chunk.comment_count;
  }
  if (row_count == 0) {
    const auto hint =
        format_message("; if the header is data, use {}", OptionReference{"header", "false"});
    layout.source.throw_error(ErrorCode::missing_value, "the table has no rows{}",
                              layout.format == LayoutFormat::delimited ? hint : Message());
  }
  if (row_count > limits::rows) layout.source.throw_limit_error(limits::rows, "rows");
  if (row_count == dropped_count) {
    layout.source.throw_error(ErrorCode::missing_value, "every row has a missing value; see {}",
                              OptionReference{"ignore"});
  }
  if (dropped_count != 0) data.row_numbers = get_retained_row_numbers(chunks, 0);
  const auto add_note = [&](std::size_t count, std::string_view noun, std::string_view reason) {
    if (count == 0) return;
    data.notes.push_back(fmt::format("Dropped {} {}.", format_count(count, noun), reason));
  };
  add_note(incomplete_count, "row", "with a missing value");
  add_note(dropped_count - incomplete_count, "row", "of other classes");
  add_note(comment_count, "comment line", "among the rows");
}

void require_features(const TableLayout& layout) {
  const auto is_feature = [](auto& item) { return item.is_number() || item.is_categorical(); };
  if (std::ranges::any_of(layout.columns, is_feature)) return;
  if (layout.columns.size() == 1 && !layout.is_in_memory()) {
    layout.source.throw_error(ErrorCode::missing_value,
                              "the label is the only column; set the delimiter with {}",
                              OptionReference{"format"});
  }
  layout.source.throw_error(ErrorCode::missing_value, "no feature remains; see {}, {} and {}",
                            OptionReference{"label"}, OptionReference{"features"},
                            OptionReference{"ignore"});
}

/// `model`, if not null, selects the columns and, unless `options` does, the classes.
Dataset read_table_with_model(const Model* model, const InputSource& input, TableOptions options,
                              const Control& control, const TableBatch* batch = nullptr) {
  if (options.no_label && (!options.label.empty() || options.has_class_selection())) {
    throw_input_error(ErrorCode::invalid_option, "{} cannot be combined with {}, {} or {}",
                      OptionReference{"no_label", "true"}, OptionReference{"label"},
                      OptionReference{"positive"}, OptionReference{"classes"});
  }

  if (options.input_count || options.output_index) {
    throw_input_error(ErrorCode::invalid_option, "{} applies only to a Boolean function",
                      OptionReference{options.input_count ? "inputs" : "output_index"});
  }

  const SourceText source = batch               ? batch->source
                            : input.get_table() ? SourceText(input)
                                                : SourceText(input, options.encoding, control);
  TableLayout layout = detect_table_layout(source, options, control);
  if (batch != nullptr && batch->decimal_mark) layout.style.decimal_mark = *batch->decimal_mark;
  if (options.decimal) {
    layout.style.decimal_mark = options.decimal == DecimalMark::comma ? ',' : '.';
    layout.style.allows_grouping = true;
  }
  options.regression |= model != nullptr && model->options.regression;
  if (options.regression && options.has_class_selection()) {
    throw_input_error(ErrorCode::invalid_option, "{} cannot be combined with {} or {}",
                      OptionReference{"regression", "true"}, OptionReference{"positive"},
                      OptionReference{"classes"});
  }
  const bool uses_model_classes = model != nullptr && !options.regression &&
                                  !model->outputs.empty() && !options.has_class_selection();
  if (model != nullptr) select_model_columns(*model, options, layout);
  assign_column_roles(options, layout, control);
  require_features(layout);
  if (uses_model_classes && layout.count_columns(ColumnRole::label) == 1)
    options.classes = model->options.classes;
  const RowFilter filter{options.missing.value_or(MissingPolicy::refuse),
                         get_selected_classes(layout, options)};
  if (batch != nullptr && batch->read_rows) return batch->read_rows(layout, filter);
  auto chunks = layout.is_in_memory() ? read_memory_rows(layout, filter, control)
                                      : read_text_rows(layout, filter, control);

  Dataset data;
  data.has_header = layout.has_header;
  data.notes = std::move(layout.notes);
  if (model != nullptr) data.notes.append_range(model->warnings);
  const auto has_rows = [](auto& chunk) { return chunk.row_count > chunk.dropped_rows.size(); };
  if (!uses_model_classes || std::ranges::none_of(chunks, has_rows))
    require_classes(layout, filter, chunks);
  record_dropped_rows(layout, chunks, data);
  const auto coded_columns = gather_coded_columns(layout, chunks, control);
  if (model == nullptr) check_coded_columns(layout, options, coded_columns, data);
  data.targets = options.regression   ? make_regression_targets(layout, chunks, control)
                 : uses_model_classes ? make_model_targets(layout, *model, coded_columns)
                                      : make_targets(layout, options, coded_columns);
  build_features(layout, options, chunks, coded_columns, data, control);
  if (model == nullptr) check_identifiers(layout, data);

  // The notes from here on say how the table was encoded, so they are not warnings.
  data.warnings = data.notes;
  if (!options.decimal && layout.style.decimal_mark == ',')
    data.notes.emplace_back(decimal_comma_note);
  if (layout.is_libsvm() && layout.first_index == 0) data.notes.emplace_back(zero_based_note);
  if (!data.text_columns.empty()) {
    data.notes.push_back(fmt::format(
        "One-hot encoded{}: {}.", options.reference_coding ? ", without the reference level" : "",
        format_name_list(data.text_columns, &TextColumn::name)));
  }
  return data;
}

}  // namespace

std::vector<std::size_t> get_retained_row_numbers(const RowChunks& chunks, std::size_t first_row) {
  std::vector<std::size_t> numbers;
  std::size_t row_number = first_row + 1;
  for (const RowChunk& chunk : chunks) {
    for (std::size_t row = 0; row < chunk.row_count; ++row, ++row_number) {
      if (!std::ranges::binary_search(chunk.dropped_rows, row)) numbers.push_back(row_number);
    }
  }
  return numbers;
}

Dataset read_table(const InputSource& input, const TableOptions& options, const Control& control) {
  return read_table_with_model(nullptr, input, options, control);
}

Dataset read_table_batch(const TableBatch& batch, const TableOptions& options,
                         const Control& control) {
  return read_table_with_model(nullptr, "", options, control, &batch);
}

Dataset read_model_table(const Model& model, const InputSource& input, TableOptions options,
                         const Control& control) {
  if (!options.missing) options.missing = model.options.missing;
  if (options.na_values.empty()) options.na_values = model.options.na_values;
  if (input.get_table() == nullptr) {
    if (!options.header) options.header = model.options.header;
    // A few rows of text do not show whether the first is a header.
    if (!options.header && !model.text_columns.empty()) options.header = model.has_header;
  }
  return read_table_with_model(
      &model, input.with_reader_version(std::min(model.reader_version, input.get_reader_version())),
      std::move(options), control);
}

}  // namespace percert::inline formats_module
