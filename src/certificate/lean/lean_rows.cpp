// proofs_check/lean/Percert/Data.lean defines the semantics of these encodings.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "certificate/lean/lean_section.hpp"
#include "numeric/integers.hpp"
#include "support/limits.hpp"

namespace percert::inline certificate_module {
namespace {

std::string format_packed_row(const ExportRow& row, std::size_t feature_count) {
  const Integer row_denominator = compute_row_denominator(row);
  std::vector<std::string> magnitudes;
  std::size_t width = 1;
  for (const ExportCell& cell : row.cells) {
    const Integer scaled_value =
        abs(numerator(cell.value)) * (row_denominator / denominator(cell.value));
    width = std::max(width, magnitudes.emplace_back(to_string(scaled_value)).size());
  }
  ExportBuffer digits;
  const std::string zeros(width + 1, '0');
  for (std::size_t j = 0, cell_index = 0; j < feature_count; ++j) {
    if (j > 0) digits << "_";
    if (cell_index == row.cells.size() || row.cells[cell_index].column != j) {
      digits << zeros;
      continue;
    }
    const std::string& magnitude = magnitudes[cell_index];
    digits << (row.cells[cell_index++].value.sign() < 0 ? "1" : "0")
           << std::string_view(zeros).substr(magnitude.size() + 1) << magnitude;
  }
  return fmt::format("⟨{}, {}, {}, {}⟩", width, feature_count == 0 ? "0" : digits.release_text(),
                     to_string(row_denominator), row.is_positive);
}

std::string format_binary_row(const ExportRow& row, std::size_t feature_count) {
  std::string bit_string(std::max<std::size_t>(feature_count, 1), '0');
  for (const ExportCell& cell : row.cells) bit_string[feature_count - 1 - cell.column] = '1';
  return fmt::format("(0b{}, {})", bit_string, row.is_positive);
}

}  // namespace

Integer compute_row_denominator(const ExportRow& row) {
  Integer common_multiple = 1;
  for (const ExportCell& cell : row.cells)
    common_multiple = lcm(common_multiple, denominator(cell.value));
  Integer cofactor;
  const auto two_count =
      mpz_remove(get_mpz(cofactor), get_mpz(common_multiple), get_mpz(Integer(2)));
  const auto five_count = mpz_remove(get_mpz(cofactor), get_mpz(cofactor), get_mpz(Integer(5)));
  return cofactor == 1 ? pow(Integer(10), static_cast<unsigned>(std::max(two_count, five_count)))
                       : common_multiple;
}

std::string format_lean_list(const std::vector<std::string>& items) {
  constexpr std::size_t max_line_length = 80;
  std::string list = "[";
  std::size_t line_start = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const bool is_line_full = i > 0 && list.size() - line_start + items[i].size() > max_line_length;
    if (i > 0) list += is_line_full ? ",\n    " : ", ";
    if (is_line_full) line_start = list.size();
    list += items[i];
  }
  return list + "]";
}

std::string format_typed_lean_list(const std::vector<std::string>& items, std::string_view type) {
  constexpr std::size_t max_unchunked_size = 100, chunk_size = 25;
  if (items.size() <= max_unchunked_size) return format_lean_list(items);
  std::vector<std::string> chunks;
  for (const auto chunk : std::views::chunk(items, chunk_size)) {
    chunks.push_back(
        fmt::format("({} : List {})", format_lean_list({chunk.begin(), chunk.end()}), type));
  }
  return "(List.flatten " + format_lean_list(chunks) + ")";
}

std::string format_lean_numbers(const std::vector<Rational>& values) {
  return format_lean_list(to_json_strings(values).get<std::vector<std::string>>());
}

LeanRows::LeanRows(const ExportRows& rows, std::size_t cost_per_row, bool is_binary)
    : rows_(rows), is_binary_(is_binary || rows.is_truth_table()) {
  constexpr std::size_t block_size = 4096, max_block_rows = 256;
  rows.require_max_input_count(limits::lean_inputs);
  const std::size_t slot_count =
      rows.is_truth_table() ? std::size_t{1} << rows.get_feature_count() : rows.problem.rows.size();
  row_count_ = rows.is_truth_table() ? rows.get_row_index(slot_count + 1) : slot_count;
  rows_per_block_ = std::clamp<std::size_t>(block_size / (cost_per_row + 1), 1, max_block_rows);
  block_count_ = (slot_count + rows_per_block_ - 1) / rows_per_block_;
}

std::pair<std::size_t, std::size_t> LeanRows::locate_row(std::size_t row_number) const {
  const std::size_t index = rows_.get_row_index(row_number);
  if (!rows_.is_truth_table()) return {index / rows_per_block_, index % rows_per_block_};
  const std::size_t block_index = (row_number - 1) / rows_per_block_;
  return {block_index, index - rows_.get_row_index(block_index * rows_per_block_ + 1)};
}

std::string LeanRows::get_evaluation_tactic() const {
  return fmt::format("iterate {} refine next_block (by decide +kernel) ?_\n  rfl", block_count_);
}

void LeanRows::write_listed_rows(ExportBuffer& text) const {
  text << (is_binary_ ? "-- A row is (values with the first feature last, is positive).\n"
                      : "-- A row is ⟨width, values, their denominator, whether it is positive⟩.\n"
                        "-- Each value has a sign, 0 or 1 for minus, and `width` more digits.\n");
  const auto format_row = is_binary_ ? format_binary_row : format_packed_row;
  std::size_t index = 0;
  rows_.for_each_row([&](const ExportRow& row) {
    if (index % rows_per_block_ == 0) {
      text << fmt::format("def block{} : List {} := [\n", index / rows_per_block_,
                          is_binary_ ? "(Nat × Bool)" : "PackedRow");
    }
    const bool is_last_in_block = ++index % rows_per_block_ == 0 || index == row_count_;
    text << "  " << format_row(row, rows_.get_feature_count())
         << fmt::format("{} -- row {}\n", is_last_in_block ? ']' : ',', row.number);
  });
}

void LeanRows::write_truth_table(ExportBuffer& text) const {
  const percert_check::Output& output = rows_.problem.outputs[rows_.output_index];
  const std::size_t table_size = std::size_t{1} << rows_.get_feature_count();
  text << "-- Bit x of each table is for the input with binary value x, the first feature lowest.\n"
       << "def ones : Nat := 0x" << output.ones << "\ndef cares : Nat := "
       << (output.cares.empty() ? fmt::format("1 <<< {} - 1", table_size) : "0x" + output.cares)
       << "\n";
  for (std::size_t first_row = 0; first_row < table_size; first_row += rows_per_block_) {
    text << fmt::format("def block{} := truthTable ones cares {} {}\n", first_row / rows_per_block_,
                        first_row, std::min(rows_per_block_, table_size - first_row));
  }
}

void LeanRows::write_row_preview(ExportBuffer& text) const {
  constexpr std::size_t max_values = 100;
  const auto preview_count = std::min(row_count_, max_values / (rows_.get_feature_count() + 1));
  if (preview_count == 0) return;
  std::vector<std::string> lines;
  rows_.for_each_row([&](const ExportRow& row) {
    if (lines.size() == preview_count) return;
    std::vector<Rational> values(rows_.get_feature_count());
    for (const ExportCell& cell : row.cells) values[cell.column] = cell.value;
    lines.push_back(fmt::format("⟨{}, {}⟩", format_lean_numbers(values), row.is_positive));
  });
  text << fmt::format(
      "\nexample : {} = [\n  {}] := by decide +kernel\n",
      preview_count == row_count_ ? "rows Rat" : fmt::format("(rows Rat).take {}", preview_count),
      fmt::join(lines, ",\n  "));
}

void LeanRows::write_definition(ExportBuffer& text) const {
  rows_.is_truth_table() ? write_truth_table(text) : write_listed_rows(text);
  std::vector<std::string> names;
  names.reserve(block_count_);
  for (std::size_t block_index = 0; block_index < block_count_; ++block_index) {
    names.push_back(fmt::format("block{}", block_index));
  }
  text << fmt::format(
      "\ndef rows (K : Type) [OrderedField K] : Sample K :=\n  sample K ({} {}) {}\n\n"
      "-- To print them: #eval (rows Rat).forM fun r => IO.println (r.x, r.positive)\n",
      is_binary_ ? "binary" : "unpack", rows_.get_feature_count(), format_lean_list(names));
  write_row_preview(text);
}

}  // namespace percert::inline certificate_module
