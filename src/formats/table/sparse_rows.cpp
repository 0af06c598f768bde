// The sparse row formats: sparse ARFF and LIBSVM.
#include <set>

#include "formats/table/row_readers.hpp"
#include "support/limits.hpp"
#include "support/parse_unsigned.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

/// Consumes a digit sequence. The result saturates at limits::columns + 1.
std::optional<std::size_t> consume_index(const char*& position) {
  if (!is_digit(*position)) return std::nullopt;
  std::size_t index = 0;
  for (; is_digit(*position); ++position)
    index = std::min(10 * index + static_cast<std::size_t>(*position - '0'), limits::columns + 1);
  return index;
}

/// The next word of a LIBSVM line; empty at its end or its comment.
std::string_view consume_libsvm_word(const char*& position) {
  const char* const start = position = skip_spaces(position);
  while (*position != ' ' && *position != '\t' && *position != '#' && !is_line_end(*position))
    ++position;
  return {start, position};
}

struct LibsvmEntry {
  std::size_t index;
  std::string_view value;
};

std::optional<LibsvmEntry> parse_libsvm_entry(std::string_view word) {
  const char* position = word.data();
  const std::optional<std::size_t> index = consume_index(position);
  if (!index || *position != ':') return std::nullopt;
  return LibsvmEntry{*index, {position + 1, word.data() + word.size()}};
}

/// Visits the remaining entries of a line, and returns the first word that is not an entry.
std::string_view for_each_libsvm_entry(const char*& position, const auto& visitor) {
  while (true) {
    const std::string_view word = consume_libsvm_word(position);
    if (const std::optional<LibsvmEntry> entry = parse_libsvm_entry(word)) {
      visitor(*entry);
    } else if (!word.starts_with("qid:")) {
      return word;
    }
  }
}

/// The labels of a multilabel row, such as "1,3". A row without any starts with its first entry.
std::set<std::size_t> consume_multilabels(const SourceText& source, const char*& position) {
  const char* const start = position;
  const std::string_view word = consume_libsvm_word(position);
  if (word.contains(':')) position = start;
  std::set<std::size_t> labels;
  for (const auto item : std::views::split(word.contains(':') ? "" : word, ',')) {
    const auto label = parse_unsigned(std::string_view(item));
    if (!label)
      source.locate(position).throw_syntax_error("expected a list of labels such as 1,3, found {}",
                                                 quote_text(word));
    labels.insert(*label);
  }
  return labels;
}

}  // namespace

bool has_libsvm_syntax(const SourceText& source) {
  constexpr int max_sampled_lines = 1000;  // A row of zeros is only a label, which is inconclusive.
  const char* position = source.find_content_line(source.begin(), "#");
  for (int line = 0; line < max_sampled_lines && position != source.end(); ++line) {
    const std::string_view label = consume_libsvm_word(position);
    bool has_entry = false;
    const auto record_entry = [&](const LibsvmEntry& entry) {
      has_entry = entry.value.find_first_of(",;") == label.npos;
    };
    if (!for_each_libsvm_entry(position, record_entry).empty()) return false;
    // A delimited row that ends in a time of day has more than a list of labels before it.
    if (label.find_first_of(",;|") != label.npos)
      return has_entry && label.find_first_not_of("0123456789,") == label.npos;
    if (has_entry) return true;
    position = source.find_content_line(find_line_end(position) + 1, "#");
  }
  return false;
}

void set_libsvm_columns(std::size_t feature_count, TableLayout& layout) {
  layout.columns.assign(feature_count, {.name = "", .role = ColumnRole::number});
  for (const std::size_t label : layout.multilabels) {
    layout.columns.push_back({fmt::format("label_{}", label), ColumnRole::number});
    layout.columns.back().is_declared_label = true;
  }
  if (layout.multilabels.empty()) layout.columns.push_back({"label", ColumnRole::number});
}

void read_libsvm_layout(std::optional<std::uint64_t> index_base, TableLayout& layout,
                        const Control& control) {
  const SourceText& source = layout.source;
  layout.is_sparse = true;
  layout.body_start = source.begin();
  // scikit-learn states the base in a leading comment.
  const std::string_view comments(source.begin(), source.find_content_line(source.begin(), "#"));
  if (!index_base && !source.is_version_1()) {
    if (comments.contains("indices are zero-based")) index_base = 0;
    if (comments.contains("indices are one-based")) index_base = 1;
  }
  layout.is_index_base_declared = index_base.has_value();
  layout.first_index = index_base.value_or(1);
  const auto for_each_line = [&](const auto& visitor) {
    std::size_t line_count = 0;
    for (const char* position = comments.end(); position != source.end();
         position = source.find_content_line(find_line_end(position) + 1, "#")) {
      if (++line_count % 1024 == 0) control.throw_if_stopped([] { return "counting the columns"; });
      visitor(position);
    }
  };
  std::size_t max_index = 0;
  bool is_multilabel = false;
  for_each_line([&](const char*& position) {
    const char* const start = position;
    const std::string_view label = consume_libsvm_word(position);
    is_multilabel |= label.contains(',');
    if (label.contains(':')) position = start;
    for_each_libsvm_entry(position, [&](const LibsvmEntry& entry) {
      layout.first_index = std::min(layout.first_index, entry.index);
      max_index = std::max(max_index, entry.index);
    });
    if (layout.first_index < index_base)
      source.locate(position).throw_error(ErrorCode::invalid_value, "index 0 needs {}",
                                          OptionReference{"index_base", "0"});
    check_column_count(source, position, max_index);
  });
  std::set<std::size_t> labels;
  if (is_multilabel)
    for_each_line([&](auto& position) { labels.merge(consume_multilabels(source, position)); });
  if (labels.size() > limits::classes) source.throw_limit_error(limits::classes, "labels");
  layout.multilabels.assign_range(labels);
  set_libsvm_columns(max_index + 1 - layout.first_index, layout);
}

void read_libsvm_row(const char*& position, RowCollector& collector) {
  const TableLayout& layout = collector.get_layout();
  const bool is_multilabel = !layout.multilabels.empty();
  std::set<std::size_t> labels;
  if (is_multilabel) labels = consume_multilabels(layout.source, position);
  const std::string_view label = is_multilabel ? "" : consume_libsvm_word(position);
  if (label.contains(':'))
    layout.source.locate(position).throw_syntax_error("no label before {}", quote_text(label));
  const auto invalid_word = for_each_libsvm_entry(position, [&](const LibsvmEntry& entry) {
    collector.add_sparse_cell(entry.index - layout.first_index, entry.value, position);
  });
  if (!invalid_word.empty())
    layout.source.locate(position).throw_syntax_error("expected index:value, found {}",
                                                      quote_text(invalid_word));
  std::size_t column = layout.columns.size() - layout.multilabels.size();
  for (const std::size_t label_number : layout.multilabels)
    collector.add_sparse_cell(column++, labels.contains(label_number) ? "1" : "0", position);
  if (!is_multilabel) collector.add_sparse_cell(column - 1, label, position);
  collector.end_sparse_row(position);
}

void read_sparse_arff_row(const char*& position, FieldReader& reader, RowCollector& collector) {
  const SourceText& source = collector.get_layout().source;
  const std::size_t width = collector.get_layout().columns.size();
  position = skip_spaces(skip_spaces(position) + 1);
  for (bool has_more = *position != '}'; has_more; has_more = reader.skip_delimiter(position)) {
    const char* const start = position = skip_spaces(position);
    const std::optional<std::size_t> index = consume_index(position);
    if (!index || skip_spaces(position) == position) {
      source.locate(position).throw_syntax_error("expected an index and a value, found {}",
                                                 quote_text(get_line_remainder(start)));
    }
    if (*index >= width) {
      source.locate(position).throw_error(ErrorCode::invalid_value,
                                          "index {} exceeds the last attribute index, {}",
                                          quote_text(std::string_view(start, position)), width - 1);
    }
    const ParsedField field = reader.read_field(position);
    if (field.is_malformed) throw_quote_error(collector.get_layout().locate_cell(position, *index));
    collector.add_sparse_cell(*index, field.text, position);
  }
  if (*position != '}') source.locate(position).throw_syntax_error("the row has no closing }}");
  position = skip_spaces(position + 1);
  collector.end_sparse_row(position);
}

}  // namespace percert::inline formats_module
