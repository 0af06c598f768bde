#include "certificate/export_problem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "certificate/row_serializer.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline certificate_module {
namespace {

bool get_hex_bit(const std::string& hex, std::size_t x) {
  const char digit = hex[hex.size() - 1 - x / 4];
  return (((digit <= '9' ? digit - '0' : digit - 'a' + 10) >> (x % 4)) & 1) != 0;
}

bool is_care_assignment(const percert_check::Output& output, std::size_t x) {
  return output.cares.empty() || get_hex_bit(output.cares, x);
}

ExportRow parse_export_row(const percert_check::Row& encoded_row, std::size_t output_index) {
  const bool has_numeric_label = encoded_row.y.contains(':');
  return {encoded_row.number, !has_numeric_label && encoded_row.y[output_index] == '1',
          parse_nonzero_cells(encoded_row.x)};
}

}  // namespace

std::vector<ExportCell> parse_nonzero_cells(std::string_view text) {
  std::vector<ExportCell> cells;
  for_each_cell_text(text, [&](std::size_t column, std::string_view cell) {
    if (cell == "0") return;
    Rational value = parse_number(cell);
    if (!value.is_zero()) cells.push_back({column, std::move(value)});
  });
  return cells;
}

void ExportRows::require_max_input_count(std::size_t max_input_count) const {
  if (!is_truth_table() || get_feature_count() <= max_input_count) return;
  throw_input_error(ErrorCode::limit_exceeded, "the truth table has {} inputs; the limit is {}",
                    get_feature_count(), max_input_count);
}

void ExportRows::for_each_row(const std::function<void(const ExportRow&)>& visit) const {
  if (!is_truth_table()) {
    for (const percert_check::Row& encoded_row : problem.rows) {
      control.throw_if_stopped();
      visit(parse_export_row(encoded_row, output_index));
    }
    return;
  }
  require_max_input_count(limits::smt_inputs);
  for (std::size_t x = 0; x >> get_feature_count() == 0; ++x) {
    if (is_care_assignment(problem.outputs[output_index], x)) visit(get_row(x + 1));
  }
}

ExportRow ExportRows::get_row(std::size_t row_number) const {
  control.throw_if_stopped();
  if (!is_truth_table())
    return parse_export_row(problem.rows.at(get_row_index(row_number)), output_index);
  ExportRow row{row_number, get_hex_bit(problem.outputs[output_index].ones, row_number - 1), {}};
  for (std::size_t column = 0; column < get_feature_count(); ++column) {
    if ((((row_number - 1) >> column) & 1) != 0) row.cells.push_back({column, 1});
  }
  return row;
}

std::size_t ExportRows::get_row_index(std::size_t row_number) const {
  if (!is_truth_table()) {
    const auto row =
        std::ranges::lower_bound(problem.rows, row_number, {}, &percert_check::Row::number);
    return static_cast<std::size_t>(row - problem.rows.begin());
  }
  std::size_t index = 0;
  for (std::size_t x = 0; x + 1 < row_number; ++x)
    index += is_care_assignment(problem.outputs[output_index], x);
  return index;
}

bool ExportRows::get_label(std::size_t other_output_index, std::size_t row_number) const {
  return is_truth_table() ? get_hex_bit(problem.outputs[other_output_index].ones, row_number - 1)
                          : problem.rows[get_row_index(row_number)].y[other_output_index] == '1';
}

Rational ExportRows::get_target_value(const ExportRow& row) const {
  if (is_truth_table() || !problem.rows[get_row_index(row.number)].y.contains(':'))
    return row.is_positive ? 1 : -1;
  const auto targets = parse_nonzero_cells(problem.rows[get_row_index(row.number)].y);
  const auto target_cell = std::ranges::find(targets, output_index, &ExportCell::column);
  return target_cell == targets.end() ? Rational(0) : target_cell->value;
}

std::string format_output_title(const ExportProblem& problem, std::size_t output_index) {
  const percert_check::Output& output = problem.outputs[output_index];
  if (output.positive.empty()) return fmt::format("Label {:?}.", output.label);
  return fmt::format("Label {:?}, positive {:?}.", output.label, output.positive);
}

std::size_t find_class_index(const ExportProblem& problem, const std::string& name) {
  const auto position = std::ranges::find(problem.outputs, name, &percert_check::Output::positive);
  return static_cast<std::size_t>(position - problem.outputs.begin());
}

ExportBuffer& ExportBuffer::operator<<(std::string_view chunk) {
  if (text_.size() + chunk.size() > limits::export_bytes) {
    throw_input_error(ErrorCode::limit_exceeded, "the file exceeds the size limit of {} MiB",
                      limits::export_bytes >> 20);
  }
  text_ += chunk;
  return *this;
}

void ExportBuffer::append_comment(std::string_view comment_prefix, std::string_view lines) {
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    *this << comment_prefix << (line.empty() ? "" : " ") << line << "\n";
  }
}

}  // namespace percert::inline certificate_module
