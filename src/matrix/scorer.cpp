#include "matrix/scorer.hpp"

#include <algorithm>

#include "numeric/integers.hpp"
#include "simd/scoring.hpp"
#include "support/parallel.hpp"

namespace percert::inline matrix_module {
namespace {

constexpr std::size_t weight_padding = max_vector_bytes / sizeof(std::int32_t);
static_assert(max_vector_bytes <= word_padding);

std::size_t count_excess_bits(const Integer& value, std::size_t max_bits) {
  return std::max(get_bit_length(value), max_bits) - max_bits;
}

}  // namespace

Scorer::Scorer(const Matrix& matrix, std::span<const Integer> weights)
    : storage_(matrix.get_storage()), weights_(weights), word_weights_(weights) {
  const std::vector<ColumnScale>& columns = storage_.columns;
  if (std::ranges::any_of(columns, [](const ColumnScale& column) { return column.step != 1; })) {
    scaled_weights_.reserve(columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) {
      scaled_weights_.push_back(weights[j] * columns[j].step);
    }
    word_weights_ = scaled_weights_;
  }

  // `sum_bound` bounds all weights and partial sums, `rounding_error` the effect of rounded words.
  Integer sum_bound;
  Integer rounding_error;
  std::size_t weight_bits = 0;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const Integer& weight = word_weights_[j];
    add_product(sum_bound, weight, weight.sign() * (columns[j].get_max_magnitude() + 1));
    if (columns[j].is_rounded) add_product(rounding_error, weight, weight.sign());
    weight_bits = std::max(weight_bits, get_bit_length(weight));
  }
  if (get_bit_length(sum_bound) > 61) accumulator_width_ = AccumulatorWidth::bits_128;
  if (get_bit_length(sum_bound) <= 31) accumulator_width_ = AccumulatorWidth::bits_32;

  weight_shift_ = std::max(std::max(weight_bits, 63UZ) - 63, count_excess_bits(sum_bound, 126));
  truncated_weights_.resize(round_up(columns.size(), weight_padding));
  Integer truncated_weight;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    mpz_tdiv_q_2exp(get_mpz(truncated_weight), get_mpz(word_weights_[j]), weight_shift_);
    truncated_weights_[j] = mpz_get_si(get_mpz(truncated_weight));
  }
  if (accumulator_width_ == AccumulatorWidth::bits_32)
    truncated_weights_32_.assign(truncated_weights_.begin(), truncated_weights_.end());

  mpz_cdiv_q_2exp(get_mpz(rounding_error), get_mpz(rounding_error), weight_shift_);
  if (weight_shift_ > 0) {  // Truncation changes each weight by less than 1.
    for (const ColumnScale& column : columns) rounding_error += column.get_max_magnitude();
  }
  sum_bound >>= weight_shift_;
  sum_shift_ = static_cast<unsigned>(
      std::max(count_excess_bits(sum_bound, 61), count_excess_bits(rounding_error, 59)));
  mpz_cdiv_q_2exp(get_mpz(rounding_error), get_mpz(rounding_error), sum_shift_);
  error_bound_ = rounding_error.convert_to<std::int64_t>() + (sum_shift_ > 0 ? 1 : 0);
  sum_bound >>= sum_shift_;
  max_magnitude_ = std::max(sum_bound.convert_to<std::int64_t>() + 1, error_bound_);
}

Rational Scorer::get_scale() const {
  return Rational(Integer(Integer(1) << (weight_shift_ + sum_shift_)), storage_.denominator);
}

/// Scores rows[0 .. row_count), or the `row_count` rows from `first_row` if `rows` is null.
void Scorer::estimate_rows(const std::size_t* rows, std::size_t first_row, std::size_t row_count,
                           std::int64_t* estimates) const {
  const auto run_kernel = [&]<class Sum, class Word, class Weight>(Sum, const Word* words,
                                                                   const Weight* weights) {
    const unsigned shift = sum_shift_;
    const std::size_t column_count = storage_.columns.size();
    const auto get_row_index = [=](std::size_t i) { return rows ? rows[i] : first_row + i; };
    if (storage_.is_sparse()) {
      for (std::size_t i = 0; i < row_count; ++i) {
        Sum sum = 0;
        const std::size_t row_end = storage_.row_starts[get_row_index(i) + 1];
        for (std::size_t offset = storage_.row_starts[get_row_index(i)]; offset < row_end;
             ++offset) {
          sum += Sum{words[offset]} * weights[storage_.word_columns[offset]];
        }
        estimates[i] = static_cast<std::int64_t>(sum >> shift);
      }
      return;
    }
    if constexpr (sizeof(Word) <= 4 && sizeof(Sum) <= 8) {
      const Word* const first_word = rows != nullptr ? words : words + first_row * column_count;
      simd::get_kernels<simd::ScoringKernels<Word, Weight, Sum>>().score_rows(
          {first_word, column_count, column_count}, rows, row_count, weights, estimates);
      for (std::size_t i = 0; shift != 0 && i < row_count; ++i) estimates[i] >>= shift;
    } else {
      // No vector instruction multiplies 64-bit words faster than scalar code does.
      for (std::size_t i = 0; i < row_count; ++i) {
        const Word* const row = words + get_row_index(i) * column_count;
        Sum sum = 0;
#pragma GCC unroll 4
        for (std::size_t j = 0; j < column_count; ++j) sum += Sum{row[j]} * weights[j];
        estimates[i] = static_cast<std::int64_t>(sum >> shift);
      }
    }
  };
  const auto select_kernel = [&](const auto& words) {
    if (accumulator_width_ == AccumulatorWidth::bits_128)
      return run_kernel(Int128{}, words.data(), truncated_weights_.data());
    if constexpr (sizeof(words[0]) <= 4) {
      if (accumulator_width_ == AccumulatorWidth::bits_32) {
        return run_kernel(std::int32_t{}, words.data(), truncated_weights_32_.data());
      }
    }
    run_kernel(std::int64_t{}, words.data(), truncated_weights_.data());
  };
  std::visit(select_kernel, storage_.words);
}

void Scorer::estimate_scores(const RowIndices& rows, std::vector<std::int64_t>& estimates) const {
  estimates.resize(rows.size());
  estimate_rows(rows.data(), 0, rows.size(), estimates.data());
}

void Scorer::estimate_all_scores(std::vector<std::int64_t>& estimates,
                                 const Control& control) const {
  constexpr std::size_t words_per_task = std::size_t{1} << 21;
  const std::size_t row_count = storage_.row_count;
  estimates.resize(row_count);
  const std::size_t word_count =
      storage_.is_sparse() ? storage_.row_starts.back() : row_count * truncated_weights_.size();
  const std::size_t task_count = word_count / words_per_task + 1;
  parallel_for(control, task_count, [&](std::size_t task_index) {
    control.throw_if_stopped();
    const std::size_t first_row = row_count * task_index / task_count;
    estimate_rows(nullptr, first_row, row_count * (task_index + 1) / task_count - first_row,
                  estimates.data() + first_row);
  });
}

Rational Scorer::compute_score(std::size_t row) const {
  Integer word_sum;
  Rational rounded_cell_sum;
  storage_.for_each_cell(
      row, [&](std::size_t j, std::int64_t word) { add_product(word_sum, word_weights_[j], word); },
      [&](const RoundedCell& cell) {
        rounded_cell_sum += storage_.get_exact_value(cell) * weights_[cell.column];
      });
  return Rational(word_sum, storage_.denominator) + rounded_cell_sum;
}

}  // namespace percert::inline matrix_module
