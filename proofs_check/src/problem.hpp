// The rows or the truth tables that a claim is about.
#pragma once

#include <span>

#include "compound_game.hpp"
#include "percert_check/check.hpp"

namespace percert_check {

// One output of a Boolean function: 64 inputs a word, or a game. Without `care_set` all inputs
// count.
struct TruthTable {
  std::vector<std::uint64_t> on_set, care_set;
  std::optional<CompoundGame> game;
};

// Rows or a truth table, labelled by one output. An index is a row's position or an input's binary
// value.
struct LabeledSample {
  std::span<const SparseRow> rows;
  const std::vector<std::string>& feature_names;
  std::size_t output_index;
  const TruthTable* table = nullptr;
  // The truth table rows that a proof has referenced.
  mutable std::map<std::uint64_t, SparseRow> referenced_rows = {};

  std::size_t get_feature_count() const { return feature_names.size(); }
  LabeledSample with_rows(std::span<const SparseRow> other_rows) const {
    return {other_rows, feature_names, output_index};
  }
  int get_label(const SparseRow& row) const { return row.y[output_index] == '1' ? 1 : -1; }
  const SparseRow& find_row(std::uint64_t row_number) const;

  std::uint64_t get_row_count() const {
    return table != nullptr ? 1ULL << get_feature_count() : rows.size();
  }
  std::uint64_t get_row_number(std::uint64_t index) const {
    return table != nullptr ? index + 1 : rows[index].number;
  }
  // Returns 1 or -1, or 0 for a don't-care.
  int get_label_at(std::uint64_t index) const {
    const auto get_bit = [&](const auto& words) {
      return static_cast<int>(words[index / 64] >> index % 64 & 1);
    };
    if (table == nullptr) return get_label(rows[index]);
    if (table->game) return table->game->is_winning(index) ? 1 : -1;
    return (2 * get_bit(table->on_set) - 1) *
           (table->care_set.empty() ? 1 : get_bit(table->care_set));
  }
};

struct Problem {
  explicit Problem(JsonObject object);
  LabeledSample get_sample(std::size_t output_index = 0) const {
    return {rows, feature_names, output_index, tables.empty() ? nullptr : &tables[output_index]};
  }

  std::vector<std::string> feature_names;
  std::vector<Output> outputs;
  std::optional<Source> source;
  // Either rows, or a table for each output.
  std::vector<SparseRow> rows;
  std::vector<TruthTable> tables;
};

// Numeric labels use the sparse syntax output:value. An omitted value is 0.
inline bool is_numeric(std::string_view y) {
  return y.find(':') != std::string_view::npos;
}
inline bool has_classes(std::span<const SparseRow> rows) {
  return rows.empty() || !is_numeric(rows[0].y);
}

}  // namespace percert_check
