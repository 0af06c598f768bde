#include "features/separability/conflict.hpp"

#include <algorithm>
#include <bit>

#include "linalg/dixon_solver.hpp"
#include "matrix/storage.hpp"
#include "numeric/integers.hpp"

namespace percert::inline separability_module {
namespace {

constexpr std::uint64_t fibonacci_hash_multiplier = 0x9E3779B97F4A7C15;

/// The linear equations for the multipliers of `rows`: one for the threshold, then one per non-zero
/// column. A column's scale does not affect them, so the stored words are used directly.
struct MultiplierEquations {
  MultiplierEquations(const LabeledMatrixView& sample, const RowIndices& rows) {
    const MatrixStorage& storage = sample.get_features().get_storage();
    std::size_t equation_count = 1;
    column_equations.resize(sample.get_column_count());
    for (const std::size_t row : rows) {
      storage.for_each_word(row, [&](std::size_t j, std::int64_t word) {
        if (word != 0) column_equations[j] = 1;
      });
      for (const auto& cell : storage.get_rounded_cells(row)) column_equations[cell.column] = 1;
    }
    for (std::size_t& equation_index : column_equations)
      equation_index = equation_index != 0 ? equation_count++ : 0;
    words.resize(equation_count * rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const int sign = sample.get_label_sign(rows[i]);
      words[i] = sign;
      storage.for_each_word(rows[i], [&](std::size_t j, std::int64_t word) {
        if (word != 0) words[column_equations[j] * rows.size() + i] = sign * word;
      });
    }
  }

  std::vector<std::size_t> column_equations;
  std::vector<std::int64_t> words;
};

/// Corrections for rounded cells: exact equation i is scales[i] times its words plus `corrections`.
struct RoundingCorrections {
  RoundingCorrections(const LabeledMatrixView& sample, const RowIndices& rows,
                      const MultiplierEquations& equations)
      : scales(equations.words.size() / rows.size(), 1) {
    const MatrixStorage& storage = sample.get_features().get_storage();
    std::vector<Rational> residuals;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (const RoundedCell& cell : storage.get_rounded_cells(rows[i])) {
        const std::size_t equation_index = equations.column_equations[cell.column];
        entry_indices.push_back(equation_index * rows.size() + i);
        residuals.push_back(get_scaled_cell_value(storage, cell) * sample.get_label_sign(rows[i]) -
                            equations.words[entry_indices.back()]);
        scales[equation_index] = lcm(scales[equation_index], denominator(residuals.back()));
      }
    }
    for (std::size_t k = 0; k < residuals.size(); ++k) {
      corrections.push_back(numerator(residuals[k] * scales[entry_indices[k] / rows.size()]));
    }
  }

  /// `Factor` must hold every scale, and therefore every correction.
  template <class Entry, class Factor>
  std::vector<Entry> apply_corrections(const std::vector<std::int64_t>& words) const {
    std::vector<Entry> entries(words.begin(), words.end());
    const std::size_t column_count = words.size() / scales.size();
    for (std::size_t i = 0; i < scales.size(); ++i) {
      const auto scale = static_cast<Factor>(scales[i]);
      for (std::size_t k = i * column_count; k < (i + 1) * column_count; ++k) entries[k] *= scale;
    }
    for (std::size_t k = 0; k < entry_indices.size(); ++k) {
      entries[entry_indices[k]] += static_cast<Factor>(corrections[k]);
    }
    return entries;
  }

  std::vector<Integer> scales;
  std::vector<std::size_t> entry_indices;
  std::vector<Integer> corrections;
};

std::optional<std::vector<Integer>> find_row_dependence(const LabeledMatrixView& sample,
                                                        const RowIndices& rows,
                                                        const Control& control) {
  const MultiplierEquations equations(sample, rows);
  const MatrixStorage& storage = sample.get_features().get_storage();
  if (std::ranges::all_of(rows, [&](auto i) { return storage.get_rounded_cells(i).empty(); })) {
    return find_null_vector(equations.words, rows.size(), control);
  }
  const RoundingCorrections corrections(sample, rows, equations);
  const std::size_t scale_bits = get_bit_length(std::ranges::max(corrections.scales));
  if (scale_bits < 64) {
    return find_null_vector(corrections.apply_corrections<Int128, std::int64_t>(equations.words),
                            rows.size(), control);
  }
  // Dixon lifting is quadratic in the entry length, so the simplex wins on few very long entries.
  if (scale_bits > 256 * rows.size() * rows.size()) return std::nullopt;
  return find_null_vector(corrections.apply_corrections<Integer, Integer>(equations.words),
                          rows.size(), control);
}

}  // namespace

std::optional<Conflict> solve_conflict_multipliers(const LabeledMatrixView& sample, RowIndices rows,
                                                   const Control& control) {
  if (rows.empty()) return std::nullopt;
  std::ranges::sort(rows);
  auto multipliers = find_row_dependence(sample, rows, control);
  if (!multipliers) return std::nullopt;
  Conflict conflict;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if ((*multipliers)[i] != 0) conflict.push_back({rows[i], std::move((*multipliers)[i])});
  }
  return conflict;
}

// A hash is the row's score under pseudo-random weights.
std::vector<std::int64_t> hash_points(const LabeledMatrixView& sample, const Control& control) {
  std::vector<Integer> weights;
  for (std::uint64_t state = 1; weights.size() < sample.get_column_count();) {
    state = (state ^ (state >> 29)) * fibonacci_hash_multiplier;
    weights.emplace_back(state >> 40);
  }
  std::vector<std::int64_t> hashes;
  Scorer(sample.get_features(), weights).estimate_all_scores(hashes, control);
  return hashes;
}

std::optional<Conflict> find_duplicate_conflict(const LabeledMatrixView& sample,
                                                const Control& control) {
  const std::vector<std::int64_t> hashes = hash_points(sample, control);
  const Labels& labels = sample.get_labels();
  const std::size_t empty_slot = labels.size();
  const int table_bits = static_cast<int>(std::bit_width(sample.get_row_count())) + 1;
  RowIndices hash_table(std::size_t{1} << table_bits, empty_slot);
  for (std::size_t row = 0; row < sample.get_row_count(); ++row) {
    std::size_t slot_index =
        (static_cast<std::uint64_t>(hashes[row]) * fibonacci_hash_multiplier) >> (64 - table_bits);
    while (hash_table[slot_index] != empty_slot && hashes[hash_table[slot_index]] != hashes[row]) {
      slot_index = (slot_index + 1) & (hash_table.size() - 1);
    }
    std::size_t& first_row = hash_table[slot_index];
    if (first_row == empty_slot) first_row = row;
    if (labels[first_row] != labels[row]) return Conflict{{first_row, 1}, {row, 1}};
  }
  return std::nullopt;
}

std::vector<Rational> compute_signed_sum(const LabeledMatrixView& sample, const Conflict& rows) {
  const MatrixStorage& storage = sample.get_features().get_storage();
  std::vector<Integer> word_sums(sample.get_column_count());
  std::vector<Rational> sums(sample.get_column_count());
  for (const auto& [row, multiplier] : rows) {
    const Integer factor = multiplier * sample.get_label_sign(row);
    storage.for_each_cell(
        row, [&](std::size_t j, std::int64_t word) { add_product(word_sums[j], factor, word); },
        [&](const auto& cell) { sums[cell.column] += storage.get_exact_value(cell) * factor; });
  }
  for (std::size_t j = 0; j < sums.size(); ++j) {
    if (word_sums[j] == 0) continue;
    sums[j] += Rational(word_sums[j] * storage.columns[j].step, storage.denominator);
  }
  return sums;
}

bool is_conflict(const LabeledMatrixView& sample, const Conflict& conflict) {
  Integer signed_sum;
  for (const ConflictRow& entry : conflict) {
    if (entry.multiplier <= 0) return false;
    add_product(signed_sum, entry.multiplier, sample.get_label_sign(entry.row));
  }
  return !conflict.empty() && signed_sum == 0 &&
         std::ranges::all_of(compute_signed_sum(sample, conflict), &Rational::is_zero);
}

}  // namespace percert::inline separability_module
