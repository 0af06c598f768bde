// Each batch is appended to the stream's first lines, which determine the layout, and read by the
// table reader. A layout that differs from that of earlier batches is an error.
#include "percert/table_stream.hpp"

#include <filesystem>

#include "formats/decompress.hpp"
#include "formats/table/inference.hpp"
#include "formats/table/row_readers.hpp"
#include "formats/table/targets.hpp"
#include "percert/function.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

constexpr std::size_t layout_line_count = 64;  ///< More lines than layout inference samples.

struct FullInputRequired {
  std::string cause;
};

std::size_t count_lines(std::string_view text) {
  return std::ranges::count(text, '\n');
}

/// In LIBSVM the label counts as the last column, so its number grows with the rows.
bool has_column_options(const TableOptions& options) {
  return options.has_feature_selection() || !options.categorical.empty() ||
         !(options.label.empty() || options.label == std::vector<ColumnSelector>{"label"});
}

/// Encodes all that determines a row's meaning, except the decimal mark. LIBSVM may gain columns.
std::string make_layout_signature(const TableLayout& layout) {
  std::string text =
      fmt::format("{} {} {} {} {}", static_cast<int>(layout.format), layout.dialect.delimiter,
                  layout.first_index, layout.dialect.allows_single_quotes,
                  layout.body_start - layout.source.begin());
  if (layout.is_libsvm()) return text;
  for (const TableColumn& column : layout.columns) text += static_cast<char>(column.role);
  return text;
}

/// Such as ">0", but not a label such as ">50K".
bool is_comparison_option(const std::vector<std::string>& positive) {
  const std::string_view text = positive.size() == 1 ? std::string_view(positive[0]) : "";
  const std::size_t bound = text.find_first_not_of("<>=! ");
  return bound != 0 && bound != text.npos && CategoryValue(text.substr(bound), {}).number;
}

}  // namespace

/// The two classes of a label column whose values arrive incrementally.
class StreamLabels {
 public:
  explicit StreamLabels(const TableOptions& options) : options_(options) {}

  /// If the options name no class, the first rows determine both.
  Target make_target(const TableLayout& layout, CodedColumn column) {
    const bool is_comparison = is_comparison_option(options_.positive);
    const CellStyle style = layout.get_style(column.column_index);
    named_values_ = parse_category_values(options_.classes, style);
    if (!is_comparison) named_values_.append_range(parse_category_values(options_.positive, style));
    if (!is_comparison || !named_values_.empty()) record_values(layout, column);
    if (options_.positive.empty() && named_values_.size() != 2)
      return make_default_target(layout, column);
    if (!is_comparison) check_class_count(layout, column);
    // A named label may be absent from this batch.
    for (const CategoryValue& value : named_values_) {
      const auto is_variant = [&](auto& other) {
        return other != value && other.equals_ignoring_case(value);
      };
      if (std::ranges::any_of(named_values_, is_variant)
              ? std::ranges::contains(column.values, value)
              : contains_ignoring_case(column.values, value))
        continue;
      column.values.push_back(value);
      column.positions.push_back(layout.body_start);
    }
    return make_targets(layout, options_, {column}).at(0);
  }

  /// Throws if the options name a label that no row had.
  void require_named_labels(const SourceText& source) const {
    for (const CategoryValue& value : named_values_) {
      if (contains_ignoring_case(seen_values_, value)) continue;
      source.throw_error(ErrorCode::unknown_name, "no row had the label {}; see {} and {}",
                         quote_text(value.name), OptionReference{"positive"},
                         OptionReference{"classes"});
    }
  }

 private:
  void check_class_count(const TableLayout& layout, const CodedColumn& column) {
    for (const CategoryValue& value : column.values) {
      if (first_values_.size() > max_default_classes) break;
      if (!std::ranges::contains(first_values_, value)) first_values_.push_back(value);
    }
    check_default_label(layout, options_, column.column_index,
                        std::max(first_values_.size(), column.values.size()));
  }

  /// Labels that differ only in case must both be named in the options, even in different batches.
  void record_values(const TableLayout& layout, const CodedColumn& column) {
    const auto is_named = [&](auto& value) { return std::ranges::contains(named_values_, value); };
    for (const auto& [index, value] : std::views::enumerate(column.values)) {
      if (named_values_.empty() ? seen_values_.size() > 2
                                : !contains_ignoring_case(named_values_, value))
        continue;
      if (std::ranges::contains(seen_values_, value)) continue;
      for (const CategoryValue& seen : seen_values_) {
        if (!seen.equals_ignoring_case(value) || (is_named(seen) && is_named(value))) continue;
        throw_case_variant_error(column.locate_value(layout, index), seen, value);
      }
      seen_values_.push_back(value);
    }
  }

  Target make_default_target(const TableLayout& layout, const CodedColumn& column) {
    Target target{layout.columns[column.column_index].name, "", "", {}};
    if (!class_values_[0] && !class_values_[1] && column.values.size() <= 2) {
      const Target default_target = make_targets(layout, options_, {column}).at(0);
      class_values_.at(default_target.labels.at(0)) = column.values[column.codes[0]];
    }
    Labels labels_by_code;
    for (const CategoryValue& value : column.values) {
      auto* class_value = std::ranges::find(class_values_, std::optional(value));
      if (class_value == class_values_.end())
        class_value = std::ranges::find(class_values_, std::optional<CategoryValue>());
      if (class_value == class_values_.end()) {
        column.locate_value(layout, labels_by_code.size())
            .throw_error(ErrorCode::unsupported,
                         "{} is a third class, but a stream supports two; see {}, {} and {}",
                         quote_text(value.name), OptionReference{"positive"},
                         OptionReference{"classes"}, OptionReference{"label"});
      }
      *class_value = value;
      labels_by_code.push_back(class_value == class_values_.begin() ? 0 : 1);
    }
    for (const std::uint32_t code : column.codes) target.labels.push_back(labels_by_code[code]);
    if (class_values_[0]) target.negative = class_values_[0]->name;
    if (class_values_[1]) target.positive = class_values_[1]->name;
    return target;
  }

  const TableOptions& options_;
  CategoryValues named_values_;  ///< The labels that the options name.
  CategoryValues seen_values_;   ///< The named labels that have occurred; all if none is named.
  CategoryValues first_values_;  ///< The first max_default_classes + 1 distinct labels at most.
  std::array<std::optional<CategoryValue>, 2> class_values_;
};

class TableStream::Reader {
 public:
  Reader(const std::string& path, const TableOptions& options)
      : path_(path), options_(options), labels_(options_) {
    if (options.regression)
      throw_input_error(ErrorCode::invalid_option, "{} does not apply to a stream",
                        OptionReference{"regression", "true"});
    run_with_context([&] { input_.emplace(path); });
  }

  std::optional<Dataset> read_next_batch(const Control& control) {
    while (!input_->has_ended()) {
      run_with_context([&] { input_->wait_for_lines(control); });
      const std::string_view lines = input_->get_lines();
      const bool may_lack_layout = row_count_ == 0 && count_lines(lines) < layout_line_count;
      try {
        if (row_count_ == 0 && input_->has_ended()) return read_full_input("", control);
        if (!options_.encoding.empty()) return read_full_input("it is re-encoded", control);
        if (row_count_ == 0 && is_compressed(lines))
          return read_full_input("it is compressed", control);
        Dataset data = read_lines(lines, control);
        if (data.features.rows() != 0) return data;
      } catch (const FullInputRequired& requirement) {
        if (!may_lack_layout) return read_full_input(requirement.cause, control);
      } catch (const InputError&) {
        // Too few lines may not determine the layout, and the last one may end inside quotes.
        const bool in_quotes = std::ranges::count(lines, '"') % 2 == 1 && ++quote_retry_count_ < 64;
        if (input_->has_ended() || !(may_lack_layout || in_quotes)) throw;
      }
    }
    if (row_count_ == 0) return std::nullopt;
    const auto source = make_source(prefix_, control);
    labels_.require_named_labels(source);
    if (row_count_ == dropped_count_)
      source.throw_error(ErrorCode::missing_value, "every row was dropped; see {} and {}",
                         OptionReference{"missing"}, OptionReference{"classes"});
    return std::nullopt;
  }

 private:
  SourceText make_source(std::string text, const Control& control) const {
    return {InputSource::from_text(path_, std::move(text)), "", control};
  }

  void run_with_context(const auto& action) const {
    call_with_location([this] { return locate_input(path_); }, action);
  }

  Dataset read_full_input(const std::string& cause, const Control& control) {
    while (!input_->has_ended()) run_with_context([&] { input_->wait_for_lines(control); });
    const auto text = InputSource::from_text(path_, std::string(input_->get_lines()));
    const SourceText source(text, options_.encoding, control);
    Dataset data = read_table_batch({source}, options_, control);
    if (cause.empty()) return data;
    data.notes.push_back(fmt::format("The stream was read to its end first, since {}.", cause));
    return data;
  }

  Dataset read_lines(std::string_view lines, const Control& control) {
    auto source = make_source(prefix_ + std::string(lines), control);
    const char* const start = source.begin() + prefix_.size();
    source.record_skipped_lines(start, line_count_ - count_lines(prefix_));
    const auto read_rows = [&](TableLayout& layout, const RowFilter& filter) {
      const std::string signature = make_layout_signature(layout);
      if (row_count_ != 0 && signature != layout_signature_) {
        source.locate(start).throw_error(ErrorCode::ambiguous_input,
                                         "the inferred layout changes here; set {} and {}",
                                         OptionReference{"format"}, OptionReference{"header"});
      }
      layout_signature_ = signature;
      const char* const body = layout.body_start;
      layout.body_start = std::max(body, start);
      const std::size_t previous_row_count = row_count_;
      Dataset data = read_batch_rows(layout, filter, control);
      if (row_count_ == 0) return data;
      const char decimal_mark = layout.style.decimal_mark;
      if (std::find(layout.body_start, source.end(), decimal_mark) != source.end())
        decimal_mark_ = decimal_mark;
      if (previous_row_count < layout_line_count) store_prefix(source, body);
      line_count_ += count_lines(lines);
      quote_retry_count_ = 0;
      input_->discard_lines();
      return data;
    };
    return read_table_batch({source, read_rows, decimal_mark_}, options_, control);
  }

  void store_prefix(const SourceText& source, const char* position) {
    for (std::size_t i = 0; i < layout_line_count && position != source.end(); ++i) {
      position = source.find_content_line(position, "#%");
      if (position != source.end()) position = std::find(position, source.end(), '\n') + 1;
    }
    prefix_.assign(source.begin(), position);
  }

  Dataset read_batch_rows(TableLayout& layout, const RowFilter& filter, const Control& control) {
    if (layout.is_libsvm() && has_column_options(options_))
      throw FullInputRequired{"the column selection depends on the final column count"};
    for (const auto& [index, column] : std::views::enumerate(layout.columns)) {
      if (!column.is_categorical()) continue;
      throw FullInputRequired{layout.describe_column(index) + " is categorical"};
    }
    RowChunks chunks = read_text_rows(layout, filter, control);
    const auto coded_columns = gather_coded_columns(layout, chunks, control);
    if (coded_columns.size() != 1)
      layout.source.throw_error(ErrorCode::unsupported, "a stream needs one label column; see {}",
                                OptionReference{"label"});
    Dataset data;
    data.has_header = layout.has_header;
    data.notes = layout.notes;
    if (layout.style.decimal_mark == ',' && !layout.style.allows_grouping)
      data.notes.emplace_back(decimal_comma_note);
    data.row_numbers = get_retained_row_numbers(chunks, row_count_);
    std::size_t row_count = row_count_;
    for (const RowChunk& chunk : chunks) row_count += chunk.row_count;
    if (!data.row_numbers.empty()) {
      data.targets.push_back(labels_.make_target(layout, coded_columns[0]));
      build_features(layout, options_, chunks, coded_columns, data, control);
      if (row_count_ == 0) check_identifiers(layout, data);
    }
    dropped_count_ += row_count - row_count_ - data.row_numbers.size();
    row_count_ = row_count;
    if (dropped_count_ != 0) {
      data.notes.push_back(
          fmt::format("Dropped {} of the first {} rows.", dropped_count_, row_count_));
    }
    return data;
  }

  std::string path_;
  TableOptions options_;
  std::optional<PipeLineReader> input_;
  StreamLabels labels_;
  std::string prefix_;  ///< Empty until there has been a row.
  std::string layout_signature_;
  /// Unset while all numbers are integers. Afterwards a number with the other mark is an error.
  std::optional<char> decimal_mark_;
  std::size_t line_count_ = 0;  ///< What has been read so far.
  std::size_t row_count_ = 0;
  std::size_t dropped_count_ = 0;
  std::size_t quote_retry_count_ = 0;
};

bool is_table_stream(const InputSource& input, const TableOptions& options) {
  std::error_code error;
  return (input.is_standard_input() || std::filesystem::is_fifo(input.get_path(), error)) &&
         !is_function_input(input, options) && !is_model_input(input, options);
}

TableStream::TableStream(const std::string& path, const TableOptions& options)
    : reader_(std::make_unique<Reader>(path, options)) {}

TableStream::~TableStream() = default;

std::optional<Dataset> TableStream::read_chunk(const Control& control) {
  return reader_->read_next_batch(control);
}

}  // namespace percert::inline formats_module
