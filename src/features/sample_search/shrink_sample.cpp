// Counterexample shrinking. Rows and columns are removed in chunks of halving size, as in Zeller
// and Hildebrandt's delta debugging. Then entire columns are shifted and scaled, which preserves
// the geometry where a single-cell change would not, and then single cells are simplified. It
// terminates: a step removes data, lowers the total cell height, or keeps it and simplifies a cell.
#include <algorithm>

#include "features/sample_search/sample_space.hpp"
#include "model/labeled_matrix_view.hpp"
#include "numeric/integers.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline sample_search_module {
namespace {

using SampleColumn = std::vector<Rational>;

void erase_index_range(auto& container, std::size_t offset, std::size_t count) {
  const auto begin = container.begin() + static_cast<std::ptrdiff_t>(offset);
  container.erase(begin, begin + static_cast<std::ptrdiff_t>(count));
}

Integer compute_total_height(const SampleColumn& column) {
  Integer total_height;
  for (const Rational& value : column) total_height += compute_height(value);
  return total_height;
}

SampleColumn divide_column_by_gcd(const SampleColumn& column) {
  std::vector<Integer> integers = scale_to_integers(column, compute_common_denominator(column));
  make_coprime(integers);
  return {integers.begin(), integers.end()};
}

/// Returns 0, then about limit / 2, 3 limit / 4, and so on up to limit - 1.
std::vector<Integer> make_bisection_sequence(const Integer& limit) {
  constexpr std::size_t max_halvings = 64;
  std::vector<Integer> steps;
  for (Integer gap = limit; gap != 0 && steps.size() < max_halvings; gap /= 2) {
    steps.push_back(limit - gap);
  }
  return steps;
}

void erase_rows(SmallSample& sample, std::size_t offset, std::size_t row_count) {
  erase_index_range(sample.rows, offset, row_count);
  erase_index_range(sample.labels, offset, row_count);
}

void erase_columns(SmallSample& sample, std::size_t offset, std::size_t column_count) {
  for (std::vector<Rational>& row : sample.rows) erase_index_range(row, offset, column_count);
}

struct SampleShrinker {
  SmallSample& sample;
  const SampleConjecture& conjecture;
  const SampleSpace* space;
  const Control& control;

  void shrink_sample() {
    for (SmallSample previous_sample; previous_sample != sample;) {
      previous_sample = sample;
      remove_chunks(sample.rows.size(), erase_rows);
      remove_chunks(sample.get_column_count(), erase_columns);
      // Removing cells takes priority over simplifying them.
      if (previous_sample != sample) continue;
      for (std::size_t j = 0; j < sample.get_column_count(); ++j) simplify_column(j);
      for (std::size_t i = 0; i < sample.rows.size(); ++i) {
        for (std::size_t j = 0; j < sample.get_column_count(); ++j) simplify_cell(i, j);
      }
    }
  }

  bool try_candidate(SmallSample candidate) {
    control.throw_if_stopped();
    if (space != nullptr && !is_in_sample_space(candidate, *space)) return false;
    if (evaluate_sample_conjecture(conjecture, candidate, control).value_or(true)) return false;
    sample = std::move(candidate);
    return true;
  }

  void remove_chunks(std::size_t item_count, const auto& erase_items) {
    for (std::size_t chunk_size = item_count / 2; chunk_size != 0; chunk_size /= 2) {
      for (std::size_t offset = 0; offset < item_count;) {
        const std::size_t erase_count = std::min(chunk_size, item_count - offset);
        if (erase_count == item_count) break;
        SmallSample candidate = sample;
        erase_items(candidate, offset, erase_count);
        if (try_candidate(std::move(candidate))) {
          item_count -= erase_count;
        } else {
          offset += erase_count;
        }
      }
    }
  }

  bool try_column(std::size_t j, const SampleColumn& column, const Integer& old_height) {
    if (compute_total_height(column) >= old_height) return false;
    SmallSample candidate = sample;
    for (std::size_t i = 0; i < column.size(); ++i) candidate.rows[i][j] = column[i];
    return try_candidate(std::move(candidate));
  }

  void simplify_column(std::size_t j) {
    SampleColumn column;
    for (const std::vector<Rational>& row : sample.rows) column.push_back(row[j]);
    const Integer height = compute_total_height(column);
    SampleColumn sorted_column = column;
    std::ranges::sort(sorted_column);
    for (const Rational& origin :
         {sorted_column[sorted_column.size() / 2], sorted_column.front(), Rational(0)}) {
      SampleColumn shifted_column = column;
      for (Rational& value : shifted_column) value -= origin;
      if (try_column(j, divide_column_by_gcd(shifted_column), height) ||
          try_column(j, shifted_column, height))
        return;
    }
    for (Rational& value : column) value = Rational(compute_floor(value / 2));
    try_column(j, column, height);
  }

  std::vector<Rational> list_replacements(const Rational& value) const {
    std::vector<Rational> replacements;
    if (space != nullptr) {
      const std::vector<Rational>& grid = space->values;
      const auto grid_index = std::ranges::lower_bound(grid, value, is_simpler) - grid.begin();
      for (const Integer& index : make_bisection_sequence(grid_index)) {
        replacements.push_back(grid[index.convert_to<std::size_t>()]);
      }
    }
    const Integer integer_part = compute_floor(abs(value));
    for (const Integer& magnitude : make_bisection_sequence(integer_part))
      replacements.emplace_back(magnitude * value.sign());
    replacements.emplace_back(integer_part * value.sign());
    replacements.emplace_back((integer_part + 1) * value.sign());
    replacements.push_back(abs(value));
    // Truncations to 1, 2, 4, ... fractional bits.
    for (Integer scale = 2; scale < denominator(value); scale *= scale) {
      replacements.emplace_back(compute_floor(value * scale), scale);
    }
    return replacements;
  }

  void simplify_cell(std::size_t i, std::size_t j) {
    const Rational value = sample.rows[i][j];
    for (const Rational& replacement : list_replacements(value)) {
      if (!is_simpler(replacement, value)) continue;
      SmallSample candidate = sample;
      candidate.rows[i][j] = replacement;
      if (try_candidate(std::move(candidate))) return;
    }
  }
};

}  // namespace

ShrunkSample shrink_within_space(SmallSample counterexample, const SampleConjecture& conjecture,
                                 const SampleSpace* space, const Control& control) {
  const auto stop_reason = run_until_stopped(
      [&] { SampleShrinker{counterexample, conjecture, space, control}.shrink_sample(); });
  return {std::move(counterexample), stop_reason};
}

ShrunkSample shrink(SmallSample counterexample, const SampleConjecture& conjecture,
                    const Control& control) {
  const Matrix features = counterexample.features();
  const LabeledMatrixView validated_sample(features, counterexample.labels);
  if (evaluate_sample_conjecture(conjecture, counterexample, control).value_or(true)) {
    throw_input_error(ErrorCode::invalid_value, "the sample is not a counterexample");
  }
  return shrink_within_space(std::move(counterexample), conjecture, nullptr, control);
}

}  // namespace percert::inline sample_search_module
