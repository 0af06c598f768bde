// Columns are centered in exact integer words before conversion to double, so that neither an
// extreme scale nor a large offset, as in timestamps, loses precision.
#include "features/backprop/scaled_rows.hpp"

#include <algorithm>
#include <cmath>

#include "matrix/build_matrix.hpp"
#include "matrix/storage.hpp"
#include "support/message.hpp"

namespace percert::inline backprop_module {
namespace {

constexpr std::size_t scaled_rows_per_check = 256;

/// Maps a column's words to ((word - origin) - mean) * factor.
struct WordScaling {
  std::int64_t origin = 0;
  double mean = 0;
  double factor = 0;
  std::size_t nonzero_count = 0;
  bool is_dense = false;

  double get_deviation(std::int64_t word) const {
    return static_cast<double>(word - origin) - mean;
  }
};

/// For each row, calls visit(column, word) for each nonzero word, and then end_row().
template <class Visit, class EndRow>
void for_each_nonzero_word(const MatrixStorage& storage, const Control& control, const Visit& visit,
                           const EndRow& end_row) {
  // The nonzeros are compacted first, to avoid an unpredictable branch per word.
  std::vector<std::pair<std::size_t, std::int64_t>> words(storage.columns.size() + 1);
  for (std::size_t row = 0; row < storage.row_count; ++row) {
    if (row % scaled_rows_per_check == 0) control.throw_if_stopped([] { return "scaling"; });
    std::size_t word_count = 0;
    storage.for_each_word(row, [&](std::size_t column, std::int64_t word) {
      words[word_count] = {column, word};
      word_count += word != 0 ? 1 : 0;
    });
    for (std::size_t k = 0; k < word_count; ++k) visit(words[k].first, words[k].second);
    end_row();
  }
}

// Sums are relative to the column's minimum word, which is at most sqrt(row_count) standard
// deviations from the mean. This bounds the cancellation error of the variance.
std::vector<WordScaling> compute_scalings(const MatrixStorage& storage, const Control& control) {
  std::vector<WordScaling> scalings(storage.columns.size());
  struct ColumnSums {
    double deviations = 0;
    double squared_deviations = 0;
    double squares = 0;
  };
  std::vector<ColumnSums> sums(scalings.size());
  for (std::size_t j = 0; j < scalings.size(); ++j)
    scalings[j].origin = storage.columns[j].min_value;
  const auto accumulate_word = [&](std::size_t column, std::int64_t word) {
    const double deviation = scalings[column].get_deviation(word);
    ++scalings[column].nonzero_count;
    sums[column].deviations += deviation;
    sums[column].squared_deviations += deviation * deviation;
    sums[column].squares += static_cast<double>(word) * static_cast<double>(word);
  };
  for_each_nonzero_word(storage, control, accumulate_word, [] {});
  const auto row_count = static_cast<double>(storage.row_count);
  for (std::size_t j = 0; j < scalings.size(); ++j) {
    WordScaling& scaling = scalings[j];
    const auto nonzero_count = static_cast<double>(scaling.nonzero_count);
    scaling.is_dense = 2 * nonzero_count >= row_count;
    if (!scaling.is_dense) {
      scaling.origin = 0;
      if (nonzero_count != 0) scaling.factor = 1 / std::sqrt(sums[j].squares / nonzero_count);
      continue;
    }
    const double zero_offset = scaling.get_deviation(0);
    scaling.mean = (sums[j].deviations + (row_count - nonzero_count) * zero_offset) / row_count;
    const double zero_squares = (row_count - nonzero_count) * zero_offset * zero_offset;
    const double mean_square = (sums[j].squared_deviations + zero_squares) / row_count;
    const double variance = mean_square - scaling.mean * scaling.mean;
    if (variance > 0) scaling.factor = 1 / std::sqrt(variance);
  }
  return scalings;
}

void disable_scaling(std::vector<WordScaling>& scalings, const MatrixStorage& storage) {
  constexpr double max_magnitude = 1e100;
  for (std::size_t j = 0; j < scalings.size(); ++j) {
    const ColumnScale& column = storage.columns[j];
    if (column.get_max_magnitude() == 0) continue;
    scalings[j].origin = 0;
    scalings[j].mean = 0;
    scalings[j].factor =
        ExtendedDouble::from_rational(Rational(column.step, storage.denominator)).to_double();
    if (scalings[j].factor * static_cast<double>(column.get_max_magnitude()) <= max_magnitude)
      continue;
    throw_input_error(ErrorCode::limit_exceeded, "feature {} exceeds 1e100, the limit with {}",
                      j + 1, OptionReference{"scale", "false"});
  }
}

/// Returns whether rounding to words lost the variation, as for 10^30 + 1 and 10^30 + 2.
bool has_lost_precision(const ColumnScale& column) {
  constexpr std::int64_t min_word_range = std::int64_t{1} << 32;
  return column.is_rounded && column.max_value - column.min_value < min_word_range;
}

/// Subtracts `offsets`, set to the first row's value in columns that lost precision, otherwise 0.
Matrix shift_columns(const Matrix& features, std::vector<Rational>& offsets,
                     const Control& control) {
  const MatrixStorage& storage = features.get_storage();
  const std::vector<ColumnScale>& columns = storage.columns;
  offsets.resize(columns.size());
  if (std::ranges::none_of(columns, has_lost_precision)) return features;
  const std::vector<Rational> first_row = features.get_row(0);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (has_lost_precision(columns[j])) offsets[j] = first_row[j];
  }
  RowWriter writer(storage.is_sparse());
  for (std::size_t row = 0; row < storage.row_count; ++row) {
    control.throw_if_stopped();
    storage.for_each_cell(
        row,
        [&](std::size_t j, std::int64_t word) {
          writer.add_cell(j, Rational(columns[j].step * word, storage.denominator) - offsets[j]);
        },
        [&](const RoundedCell& cell) {
          writer.add_cell(cell.column, storage.get_exact_value(cell) - offsets[cell.column]);
        });
    writer.end_row();
  }
  return build_matrix(writer.finish_blocks(), columns.size(), control);
}

void fill_cells(BackpropRows& rows, const MatrixStorage& storage,
                const std::vector<WordScaling>& word_scalings, const Control& control) {
  // The dense part of each row is initialized to the scaled values of zero words.
  std::vector<double> default_dense_row;
  std::vector<std::size_t> dense_indices(word_scalings.size());
  std::size_t sparse_cell_count = 0;
  for (std::size_t j = 0; j < word_scalings.size(); ++j) {
    if (word_scalings[j].factor == 0) continue;
    if (!word_scalings[j].is_dense) {
      sparse_cell_count += word_scalings[j].nonzero_count;
      continue;
    }
    dense_indices[j] = default_dense_row.size();
    rows.dense_columns.push_back(static_cast<std::uint32_t>(j));
    default_dense_row.push_back(word_scalings[j].get_deviation(0) * word_scalings[j].factor);
  }
  rows.dense_values.resize(default_dense_row.size() * storage.row_count);
  rows.sparse_columns.reserve(sparse_cell_count);
  rows.sparse_values.reserve(sparse_cell_count);
  double* dense_row = nullptr;
  const auto start_row = [&] {
    rows.row_starts.push_back(rows.sparse_values.size());
    dense_row = rows.dense_values.data() + rows.get_row_count() * default_dense_row.size();
    if (rows.get_row_count() < storage.row_count) std::ranges::copy(default_dense_row, dense_row);
  };
  const auto append_word = [&](std::size_t column, std::int64_t word) {
    const WordScaling& scaling = word_scalings[column];
    if (scaling.factor == 0) return;
    const double value = scaling.get_deviation(word) * scaling.factor;
    if (scaling.is_dense) {
      dense_row[dense_indices[column]] = value;
    } else {
      rows.sparse_columns.push_back(static_cast<std::uint32_t>(column));
      rows.sparse_values.push_back(value);
    }
  };
  start_row();
  for_each_nonzero_word(storage, control, append_word, start_row);
}

}  // namespace

BackpropRows make_backprop_rows(const Matrix& features, bool should_scale, const Control& control) {
  std::vector<Rational> offsets;
  const Matrix shifted_features =
      should_scale ? shift_columns(features, offsets, control) : features;
  const MatrixStorage& storage = shifted_features.get_storage();
  std::vector<WordScaling> word_scalings = compute_scalings(storage, control);
  if (!should_scale) disable_scaling(word_scalings, storage);

  BackpropRows rows;
  rows.scalings.resize(word_scalings.size());
  for (std::size_t j = 0; j < word_scalings.size(); ++j) {
    InputScaling& scaling = rows.scalings[j];
    scaling.is_always_zero = word_scalings[j].factor == 0;
    if (!should_scale) continue;
    const Rational step(storage.columns[j].step, storage.denominator);
    scaling.center =
        offsets[j] + (Rational(word_scalings[j].mean) + word_scalings[j].origin) * step;
    if (!scaling.is_always_zero)
      scaling.factor = ExtendedDouble::from_double(word_scalings[j].factor) /
                       ExtendedDouble::from_rational(step);
  }
  fill_cells(rows, storage, word_scalings, control);
  return rows;
}

}  // namespace percert::inline backprop_module
