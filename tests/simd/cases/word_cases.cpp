#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "simd/cases/kernel_case.hpp"
#include "simd/table_cells.hpp"
#include "simd/words.hpp"

namespace percert::testing {
namespace {

using namespace simd;

template <class Word>
constexpr int64_t max_test_word =
    std::min<int64_t>(std::numeric_limits<Word>::max(), (1L << 62) - 1);

template <class Word>
Word* make_words(Workload& workload, size_t count) {
  return workload.make_integers<Word>(count, -max_test_word<Word>, max_test_word<Word>);
}

template <class Word>
void prepare_narrow_words(Workload& workload) {
  const size_t count = workload.size;
  const auto* const values =
      workload.make_integers<int64_t>(count, -max_test_word<Word>, max_test_word<Word>);
  auto* const words = workload.make_zeros<Word>(count);
  workload.run_kernel =
      std::bind_front(get_kernels<WordKernels<Word>>().narrow_words, values, count, words);
  workload.run_reference = [=] {
    for (size_t i = 0; i < count; ++i) words[i] = static_cast<Word>(values[i]);
  };
}

template <class Word>
void prepare_copy_signed_rows(Workload& workload) {
  const size_t width = workload.size;
  constexpr size_t count = 5;
  const Word* const words = make_words<Word>(workload, count * width);
  const auto* const indices = workload.make_integers<size_t>(count, 0, count - 1);
  const uint8_t* const labels =
      width % 3 == 0 ? nullptr : workload.make_integers<uint8_t>(count, 0, 1);
  auto* const copies = workload.make_zeros<Word>(count * width);
  Word* const minima = make_words<Word>(workload, width);
  Word* const maxima = make_words<Word>(workload, width);
  workload.run_kernel = std::bind_front(get_kernels<WordKernels<Word>>().copy_signed_rows, words,
                                        width, indices, count, labels, copies, minima, maxima);
  workload.run_reference = [=] {
    for (size_t i = 0; i < count; ++i) {
      const int sign = labels != nullptr && labels[indices[i]] == 0 ? -1 : 1;
      const Word* const row = words + indices[i] * width;
      for (size_t j = 0; j < width; ++j) {
        const Word word = copies[i * width + j] = static_cast<Word>(sign * row[j]);
        minima[j] = std::min(minima[j], word);
        maxima[j] = std::max(maxima[j], word);
      }
    }
  };
}

template <class Word>
void prepare_moments(Workload& workload) {
  const size_t width = workload.size;
  constexpr size_t count = 5;
  const Word* const words = make_words<Word>(workload, count * width);
  const auto* const indices = workload.make_integers<size_t>(count, 0, count - 1);
  const auto* const centres =
      workload.make_integers<int64_t>(width, -max_test_word<Word>, max_test_word<Word>);
  double* const sums = workload.make_reals(width);
  double* const squares = workload.make_reals(width);
  workload.run_kernel = std::bind_front(get_kernels<WordKernels<Word>>().accumulate_moments, words,
                                        width, indices, count, centres, sums, squares);
  workload.run_reference = [=] {
    for (size_t i = 0; i < count; ++i) {
      for (size_t j = 0; j < width; ++j) {
        const auto value = static_cast<double>(words[indices[i] * width + j] - centres[j]);
        sums[j] += value;
        squares[j] += value * value;
      }
    }
  };
}

template <class Word>
void prepare_standardize_row(Workload& workload) {
  const size_t width = workload.size;
  const Word* const words = make_words<Word>(workload, width);
  const auto* const centres =
      workload.make_integers<int64_t>(width, -max_test_word<Word>, max_test_word<Word>);
  const double* const factors = workload.make_reals(width);
  auto* const values = workload.make_zeros<double>(width);
  workload.run_kernel = std::bind_front(get_kernels<WordKernels<Word>>().standardize_row, words,
                                        width, centres, factors, values);
  workload.run_reference = [=] {
    for (size_t j = 0; j < width; ++j)
      values[j] = static_cast<double>(words[j] - centres[j]) * factors[j];
  };
}

template <class Word>
void prepare_scale_row(Workload& workload) {
  const size_t width = workload.size;
  constexpr int64_t max = std::min<int64_t>(max_test_word<Word>, 1 << 20);
  const auto* const words = workload.make_integers<Word>(width, -max, max);
  const auto* const factors = workload.make_integers<int32_t>(width, 0, INT32_MAX / max);
  const int32_t sign = workload.draw_integer(0, 1) == 0 ? -1 : 1;
  auto* const values = workload.make_zeros<int32_t>(width);
  workload.run_kernel = std::bind_front(get_kernels<WordKernels<Word>>().scale_row, words, width,
                                        factors, sign, values);
  workload.run_reference = [=] {
    for (size_t j = 0; j < width; ++j)
      values[j] = static_cast<int32_t>(words[j] * factors[j] * sign);
  };
}

template <class Word>
void prepare_narrow_row(Workload& workload) {
  const size_t width = workload.size;
  const int32_t* const values = make_words<int32_t>(workload, width);
  const int32_t sign = workload.draw_integer(0, 1) == 0 ? -1 : 1;
  auto* const words = workload.make_zeros<Word>(width);
  workload.run_kernel =
      std::bind_front(get_kernels<WordKernels<Word>>().narrow_row, values, width, sign, words);
  workload.run_reference = [=] {
    for (size_t j = 0; j < width; ++j) words[j] = static_cast<Word>(int64_t{values[j]} * sign);
  };
}

void prepare_summarize_words(Workload& workload) {
  const size_t count = workload.size;
  auto* const values = workload.make_integers<int64_t>(count, -1, 1);
  values[count / 2] = workload.draw_integer(-INT64_MAX, INT64_MAX);
  auto* const result = workload.make_zeros<MagnitudeSummary>(1);
  const auto kernel = get_kernels<SummaryKernels>().summarize_words;
  workload.run_kernel = [=] { *result = kernel(values, count); };
  workload.run_reference = [=] {
    MagnitudeSummary summary{};
    for (size_t i = 0; i < count; ++i) {
      summary.magnitude_bits |= static_cast<uint64_t>(std::abs(values[i]));
      summary.nonzero_count += values[i] != 0 ? 1 : 0;
    }
    *result = summary;
  };
}

void prepare_summarize_row(Workload& workload) {
  const size_t width = workload.size;
  auto* const values = workload.make_integers<int32_t>(width, -2, 2);
  values[width / 2] = static_cast<int32_t>(workload.draw_integer(-INT32_MAX, INT32_MAX));
  const auto* const keys = workload.make_integers<int32_t>(width, INT32_MIN, INT32_MAX);
  auto* const result = workload.make_zeros<RowSummary>(1);
  const auto kernel = get_kernels<SummaryKernels>().summarize_row;
  workload.run_kernel = [=] { *result = kernel(values, keys, width); };
  workload.run_reference = [=] {
    RowSummary summary{};
    for (size_t j = 0; j < width; ++j) {
      summary.fingerprint += static_cast<uint64_t>(int64_t{values[j]} * keys[j]);
      summary.squared_norm += int64_t{values[j]} * values[j];
      summary.nonzero_count += values[j] != 0 ? 1 : 0;
    }
    *result = summary;
  };
}

void prepare_add_scaled_row(Workload& workload) {
  const size_t width = workload.size;
  const int32_t* const values = make_words<int32_t>(workload, width);
  const auto factor = static_cast<int32_t>(workload.draw_integer(1, INT32_MAX));
  int64_t* const sums = make_words<int64_t>(workload, width);
  workload.run_kernel =
      std::bind_front(get_kernels<SummaryKernels>().add_scaled_row, values, width, factor, sums);
  workload.run_reference = [=] {
    for (size_t j = 0; j < width; ++j) sums[j] += int64_t{values[j]} * factor;
  };
}

/// A copy of the cells at an odd address.
template <class Cell>
const char* misalign_cells(Workload& workload, const Cell* cells) {
  char* const bytes = workload.make_zeros<char>(workload.size * sizeof(Cell) + 1) + 1;
  std::memcpy(bytes, cells, workload.size * sizeof(Cell));
  return bytes;
}

template <class Cell>
void prepare_load_integers(Workload& workload) {
  const size_t count = workload.size;
  auto* const cells = workload.make_integers<Cell>(count, -1000, 1000);
  cells[count / 2] = static_cast<Cell>(workload.draw_integer(INT64_MIN, INT64_MAX));
  const char* const bytes = misalign_cells(workload, cells);
  auto* const words = workload.make_zeros<int64_t>(count);
  auto* const result = workload.make_zeros<uint64_t>(1);
  const auto kernel = get_kernels<IntegerCellKernels<Cell>>().load_integers;
  workload.run_kernel = [=] { *result = kernel(bytes, count, words); };
  workload.run_reference = [=] {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; ++i) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): the cells are numbers, not characters.
      const int64_t word = words[i] = static_cast<int64_t>(cells[i]);
      if (sizeof(Cell) == 8)
        bits |= static_cast<uint64_t>(std::is_signed_v<Cell> && word < 0 ? ~word : word);
    }
    *result = bits;
  };
}

void prepare_load_booleans(Workload& workload) {
  const size_t count = workload.size;
  const char* const cells = misalign_cells(workload, workload.make_integers<int8_t>(count, -1, 2));
  auto* const words = workload.make_zeros<int64_t>(count);
  workload.run_kernel =
      std::bind_front(get_kernels<TableCellKernels>().load_booleans, cells, count, words);
  workload.run_reference = [=] {
    for (size_t i = 0; i < count; ++i) words[i] = cells[i] != 0 ? 1 : 0;
  };
}

template <class Float>
void prepare_load_integral(Workload& workload) {
  const size_t count = workload.size;
  constexpr int64_t bound = 1L << (std::is_same_v<Float, float> ? 24 : 51);
  auto* const cells = workload.make_integers<Float>(count, 1 - bound, bound - 1);
  const Float exceptions[] = {0.5, bound, -bound, NAN, INFINITY};
  const bool has_exception = count % 3 == 0;
  if (has_exception)
    cells[workload.draw_integer(0, static_cast<int64_t>(count) - 1)] = exceptions[count % 5];
  const char* const bytes = misalign_cells(workload, cells);
  auto* const words =
      has_exception ? workload.make_scratch<int64_t>(count) : workload.make_zeros<int64_t>(count);
  auto* const result = workload.make_zeros<bool>(1);
  const auto& kernels = get_kernels<TableCellKernels>();
  const auto kernel =
      sizeof(Float) == 4 ? kernels.load_integral_floats : kernels.load_integral_doubles;
  workload.run_kernel = [=] { *result = kernel(bytes, count, words); };
  workload.run_reference = [=] {
    bool all_integral = true;
    for (size_t i = 0; i < count; ++i) {
      words[i] = std::abs(cells[i]) < bound ? static_cast<int64_t>(cells[i]) : 0;
      all_integral &= static_cast<Float>(words[i]) == cells[i];
    }
    *result = all_integral;
  };
}

void prepare_load_short_decimals(Workload& workload) {
  const size_t count = workload.size;
  auto* const cells = workload.make_integers<double>(count, -999'999'999, 999'999'999);
  for (size_t i = 0; i < count; ++i) cells[i] /= std::pow(10.0, workload.draw_integer(0, 9));
  using Limits = std::numeric_limits<double>;
  const double exceptions[] = {
      0, 1e8, 99999999.9999999, Limits::quiet_NaN(), -Limits::infinity(), 1e300, 5e-324};
  cells[count / 2] = exceptions[count % 7];
  auto* const words = workload.make_zeros<int64_t>(count);
  auto* const decimal_places = workload.make_zeros<uint8_t>(count);
  workload.run_kernel =
      std::bind_front(get_kernels<TableCellKernels>().load_short_decimals,
                      misalign_cells(workload, cells), count, words, decimal_places);
  workload.run_reference = [=] {
    for (size_t i = 0; i < count; ++i) {
      const double digits = std::rint(cells[i] * 1e7);
      const bool is_short = std::abs(digits) < 1e15 && digits / 1e7 == cells[i];
      int64_t word = is_short ? static_cast<int64_t>(digits) : 0;
      uint8_t place_count = is_short ? 7 : unconverted_cell;
      for (; is_short && place_count > 0 && word % 10 == 0; --place_count) word /= 10;
      words[i] = word;
      decimal_places[i] = place_count;
    }
  };
}

void prepare_find_character(Workload& workload) {
  const size_t count = workload.size;
  const auto* const text = workload.make_integers<char>(count + text_window_bytes - 1, -2, 2);
  const auto character = static_cast<char>(workload.draw_integer(-2, 2));
  auto* const matches = workload.make_zeros<uint64_t>(count);
  const auto kernel = get_kernels<TableCellKernels>().find_character;
  workload.run_kernel = [=] {
    for (size_t i = 0; i < count; ++i) matches[i] = kernel(text + i, character);
  };
  workload.run_reference = [=] {
    for (size_t i = 0; i < count; ++i) {
      uint64_t bits = 0;
      for (size_t j = 0; j < text_window_bytes; ++j)
        bits |= uint64_t{text[i + j] == character} << j;
      matches[i] = bits;
    }
  };
}

}  // namespace

KernelCases get_word_cases() {
  return {
      {"narrow_words-i8", prepare_narrow_words<int8_t>},
      {"narrow_words-i16", prepare_narrow_words<int16_t>},
      {"narrow_words-i32", prepare_narrow_words<int32_t>},
      {"narrow_words-i64", prepare_narrow_words<int64_t>},
      {"copy_signed_rows-i8", prepare_copy_signed_rows<int8_t>},
      {"copy_signed_rows-i16", prepare_copy_signed_rows<int16_t>},
      {"copy_signed_rows-i32", prepare_copy_signed_rows<int32_t>},
      {"copy_signed_rows-i64", prepare_copy_signed_rows<int64_t>},
      {"accumulate_moments-i8", prepare_moments<int8_t>},
      {"accumulate_moments-i16", prepare_moments<int16_t>},
      {"accumulate_moments-i32", prepare_moments<int32_t>},
      {"accumulate_moments-i64", prepare_moments<int64_t>},
      {"standardize_row-i8", prepare_standardize_row<int8_t>},
      {"standardize_row-i16", prepare_standardize_row<int16_t>},
      {"standardize_row-i32", prepare_standardize_row<int32_t>},
      {"standardize_row-i64", prepare_standardize_row<int64_t>},
      {"scale_row-i8", prepare_scale_row<int8_t>},
      {"scale_row-i16", prepare_scale_row<int16_t>},
      {"scale_row-i32", prepare_scale_row<int32_t>},
      {"scale_row-i64", prepare_scale_row<int64_t>},
      {"narrow_row-i8", prepare_narrow_row<int8_t>},
      {"narrow_row-i16", prepare_narrow_row<int16_t>},
      {"narrow_row-i32", prepare_narrow_row<int32_t>},
      {"narrow_row-i64", prepare_narrow_row<int64_t>},
      {"load_integers-i8", prepare_load_integers<int8_t>},
      {"load_integers-i16", prepare_load_integers<int16_t>},
      {"load_integers-i32", prepare_load_integers<int32_t>},
      {"load_integers-i64", prepare_load_integers<int64_t>},
      {"load_integers-u8", prepare_load_integers<uint8_t>},
      {"load_integers-u16", prepare_load_integers<uint16_t>},
      {"load_integers-u32", prepare_load_integers<uint32_t>},
      {"load_integers-u64", prepare_load_integers<uint64_t>},
      {"summarize_words", prepare_summarize_words},
      {"summarize_row", prepare_summarize_row},
      {"add_scaled_row", prepare_add_scaled_row},
      {"load_booleans", prepare_load_booleans},
      {"load_short_decimals", prepare_load_short_decimals},
      {"find_character", prepare_find_character},
      {"load_integral_floats", prepare_load_integral<float>},
      {"load_integral_doubles", prepare_load_integral<double>},
  };
}

}  // namespace percert::testing
