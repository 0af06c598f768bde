// Fuzzes the table readers. An input is a file with an optional options line. An accepted table
// must be well formed, match the reference parser, and be independent of encoding and transport.
#include <algorithm>
#include <set>

#include "formats/decompress.hpp"
#include "formats/table_options_json.hpp"
#include "percert/export.hpp"
#include "percert/report/answer.hpp"
#include "percert/report/separability.hpp"
#include "percert/verify.hpp"
#include "support/limits.hpp"
#include "support/utf8.hpp"
#include "targets/input_variants.hpp"
#include "targets/support.hpp"
#include "targets/targets.hpp"

namespace percert::fuzz {
namespace {

using Values = std::vector<Rational>;

std::optional<Dataset> try_read_table(std::string text, const TableOptions& options,
                                      unsigned thread_count = 1) {
  const InputSource input = InputSource::from_text("table", std::move(text));
  return try_call([&] { return read_table(input, options, {.threads = thread_count}); });
}

void check_dataset(const Dataset& data) {
  const std::size_t row_count = data.features.rows();
  const std::set<std::string> names(data.feature_names.begin(), data.feature_names.end());
  expect_true(row_count > 0, "a row");
  expect_true(names.size() == data.features.columns() && names.size() == data.feature_names.size(),
              "a distinct name for each feature");
  expect_true(data.row_numbers.empty() || data.row_numbers.size() == row_count,
              "a number for each row");
  expect_true(std::ranges::is_sorted(data.row_numbers), "ascending row numbers");
  for (const Target& target : data.targets) {
    expect_true(
        (target.numeric_values ? target.numeric_values->rows() : target.labels.size()) == row_count,
        "a label for each row");
  }
  for (const std::string& note : data.notes) expect_printable(note);
  for (const std::string& warning : data.warnings) {
    expect_true(std::ranges::contains(data.notes, warning), "a note for each warning");
  }
}

void expect_same_dataset(const std::optional<Dataset>& left, const std::optional<Dataset>& right,
                         const std::string& variant_name) {
  expect_true(left.has_value() == right.has_value(), "the same verdict " + variant_name);
  if (!left) return;
  const auto has_same_labels = [](const Target& left_target, const Target& right_target) {
    return left_target.labels == right_target.labels &&
           left_target.positive == right_target.positive;
  };
  expect_true(left->feature_names == right->feature_names &&
                  left->row_numbers == right->row_numbers &&
                  left->features.rows() == right->features.rows() &&
                  std::ranges::equal(left->targets, right->targets, has_same_labels),
              "the same names, rows and labels " + variant_name);
  for (std::size_t row = 0; row < left->features.rows(); ++row) {
    expect_true(left->features.get_row(row) == right->features.get_row(row),
                "the same values " + variant_name);
  }
}

/// Returns the features of a line of `feature_count` numbers followed by a numeric label.
std::optional<Values> parse_reference_dense_row(std::string_view line, std::size_t feature_count) {
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    const auto cells = split_text(line, separator);
    Values values;
    for (const std::string_view cell : cells) {
      if (const auto value = parse_reference_number(cell)) values.push_back(*value);
    }
    if (cells.size() != feature_count + 1 || values.size() != cells.size()) continue;
    values.pop_back();
    return values;
  }
  return std::nullopt;
}

/// Returns the nonzero values of a line "label index:value ...".
std::optional<Values> parse_reference_sparse_row(std::string_view line) {
  const auto cells = split_text(line, ' ');
  if (cells.size() < 2 || !parse_reference_number(cells[0])) return std::nullopt;
  Values values;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    const auto fields = split_text(cells[i], ':');
    const auto value = parse_reference_number(fields.back());
    if (fields.size() != 2 || !parse_reference_number(fields[0]) || !value) return std::nullopt;
    if (*value != 0) values.push_back(*value);
  }
  return values;
}

/// The trailing lines that the reference parser accepts must equal the trailing rows of `data`.
void expect_reference_values(std::string_view text, const Dataset& data) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::vector<std::string_view> lines = split_text(text, '\n');
  for (std::size_t row = data.features.rows(); row-- > 0 && !lines.empty(); lines.pop_back()) {
    Values actual = data.features.get_row(row);
    std::optional<Values> expected = parse_reference_dense_row(lines.back(), actual.size());
    if (!expected && !data.has_header && data.targets.at(0).column == "label") {
      expected = parse_reference_sparse_row(lines.back());
      std::erase(actual, 0);
    }
    if (!expected) return;
    expect_true(actual == *expected, "the values of the reference parser");
  }
}

/// Unusual names and values must round-trip through a certificate, the checker and `verify`.
void expect_valid_certificate(const std::string& text, const TableOptions& options,
                              const Dataset& data) {
  const Answer answer(data, decide_separability(data, {}, make_timeout_control()),
                      {"table", options});
  expect_true(!answer.to_json().empty(), "an answer");
  if (!answer.has_certificate()) return;
  const std::string certificate =
      capture_output([&](OutputFile& file) { answer.write_certificate(file); });
  const Verification verification = verify_certificate(InputSource::from_text("proof", certificate),
                                                       InputSource::from_text("table", text));
  expect_true(verification.is_accepted, "a certificate that verifies: " + verification.message);
}

void fuzz_table(std::string_view bytes, std::string_view required_substring) {
  std::string_view remainder = bytes;
  const TableOptions options = consume_options_line(remainder);
  const std::string text(remainder);
  if (text.find(required_substring) == text.npos ||
      contains_integer_in_range(text, "", 300, limits::columns, ":"))
    return;
  const std::optional<Dataset> data = try_read_table(text, options);
  const bool is_text = options.encoding.empty() && !is_compressed(text);
  if (is_text && is_selected_by_hash(199, bytes)) expect_same_from_pipe(text, options, data);
  // Reader version 1, which stored certificates use, must be equally safe on any input.
  if (is_selected_by_hash(5, bytes)) {
    const InputSource version_1_input =
        InputSource::from_text("table", text).with_reader_version(1);
    const auto version_1_data =
        try_call([&] { return read_table(version_1_input, options, {.threads = 1}); });
    if (version_1_data) check_dataset(*version_1_data);
  }
  if (!data) return;

  check_dataset(*data);
  // A declaration can move the label or make a number a date, and a row index is not a feature.
  const bool has_simple_layout = data->warnings.empty() && !text.contains("-C") &&
                                 !fold_case(text).contains("put") &&
                                 !fold_case(text).contains("date");
  if (list_table_options(options).empty() && data->text_columns.empty() && has_simple_layout)
    expect_reference_values(text, *data);
  if (is_selected_by_hash(11, bytes) && !data->targets.empty() && data->targets.size() < 4 &&
      !options.regression) {
    expect_valid_certificate(text, options, *data);
  }
  if (!is_text) return;
  if (is_selected_by_hash(31, bytes))
    expect_same_dataset(data, try_read_table(compress_gzip(text), options), "when gzipped");
  // A quoted newline is part of a value, and only the start of a file is scanned for NUL bytes.
  const bool lines_are_rows = text.find_first_of(std::string_view("\"'\r\0", 4)) == text.npos;
  if (lines_are_rows && is_selected_by_hash(7, bytes)) {
    expect_same_dataset(data, try_read_table(convert_to_crlf(text), options), "with CR LF");
  }
  if (is_selected_by_hash(61, bytes)) {
    const std::string padded_text = split_across_chunks(text);
    const std::optional<Dataset> multithreaded_data = try_read_table(padded_text, options, 2);
    expect_same_dataset(multithreaded_data, try_read_table(padded_text, options), "on two threads");
    if (lines_are_rows && multithreaded_data)
      expect_same_dataset(data, multithreaded_data, "in two chunks");
  }
}

}  // namespace

// The reader detects the format from the content; the substring only focuses each target on its
// format.
void fuzz_delimited(std::string_view bytes) {
  fuzz_table(bytes, "");
}

void fuzz_arff(std::string_view bytes) {
  fuzz_table(bytes, "@data");
}

void fuzz_libsvm(std::string_view bytes) {
  fuzz_table(bytes, " 1:");
}

}  // namespace percert::fuzz
