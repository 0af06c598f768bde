// The row layouts of the primal kernel, each with a pass, a product and a cost estimate.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "features/perceptron/epoch_kernel.hpp"
#include "matrix/aligned_vector.hpp"
#include "simd/scoring.hpp"
#include "simd/words.hpp"

namespace percert::inline perceptron_module {

/// A column-major copy of 8-bit rows. Gram row i is the sum of the columns j times a_ij; columns
/// with a_ij = 0 are not read, so the cost is the density of row i times that of a pass.
template <class Word>
class ColumnTiles {
 public:
  ColumnTiles(const simd::IntegerRows<Word>& rows, std::size_t row_count)
      : width_(rows.width), padded_row_count_(round_up(row_count, tile_rows)) {
    words_.reserve(padded_row_count_ * width_);
    advise_huge_pages(words_.data(), words_.capacity());
    words_.resize(padded_row_count_ * width_);
    for (std::size_t first_row = 0; first_row < row_count; first_row += tile_rows) {
      const std::size_t entry_count = std::min(tile_rows, row_count - first_row);
      for (std::size_t j = 0; j < rows.width; ++j) {
        const Word* const source = rows.words + first_row * rows.stride + j;
        Word* const packed_row = &words_[first_row * rows.width + j * tile_rows];
        for (std::size_t i = 0; i < entry_count; ++i) packed_row[i] = source[i * rows.stride];
      }
    }
  }

  /// products[i] = stored row i . row, for every i up to a multiple of `simd::column_tile_rows`.
  void multiply_row(const WordRow& row, std::int64_t* products) {
    columns_.resize(width_ + 1);
    factors_.resize(width_ + 1);
    std::size_t entry_count = 0;
    row.for_each_entry([&](std::size_t j, std::int32_t entry) {
      columns_[entry_count] = static_cast<std::uint32_t>(j);
      factors_[entry_count] = static_cast<std::int16_t>(entry);
      entry_count += entry != 0 ? 1 : 0;
    });
    factors_[entry_count] = 0;
    columns_[entry_count] = 0;
    simd::get_kernels<simd::ColumnKernels<Word>>().combine_columns(
        words_.data(), width_, padded_row_count_, columns_.data(), factors_.data(),
        round_up(entry_count, 2), products);
  }

 private:
  static constexpr std::size_t tile_rows = simd::column_tile_rows;

  std::size_t width_;
  std::size_t padded_row_count_;
  AlignedVector<Word> words_;
  std::vector<std::uint32_t> columns_;
  std::vector<std::int16_t> factors_;
};

/// With unsigned words the sign is stored per row, so that a pixel takes one byte.
template <class WordType, class WeightType, class SumType>
struct DensePackedRows {
  using Word = WordType;
  using Weight = WeightType;
  using Sum = SumType;
  /// The type of the full state, if the weights hold only its difference from a base vector.
  using FullWeight = std::conditional_t<sizeof(Word) == 1, Sum, Weight>;
  static constexpr bool is_dense = true;
  static constexpr bool has_separate_signs = std::is_unsigned_v<Word>;

  /// Rows are aligned to 32 bytes of weights, unless that adds more than a quarter to their size.
  static std::size_t get_stride(std::size_t width) {
    const std::size_t aligned_width = round_up(width, 32 / sizeof(Weight));
    return 4 * aligned_width <= 5 * width ? aligned_width : width;
  }
  static std::size_t get_weight_count(std::size_t width) {
    return round_up(width, max_vector_bytes / sizeof(Weight));
  }

  static double get_density(const SignedRows& rows) {
    const std::size_t cell_count = std::max(rows.get_row_count() * rows.get_column_count(), 1UZ);
    return static_cast<double>(rows.get_nonzero_count()) / static_cast<double>(cell_count);
  }
  /// Whether Gram rows are computed from a column-major copy, which skips the zeros of a row.
  static bool uses_column_tiles(const SignedRows& rows) {
    return sizeof(Word) == 1 && get_density(rows) < 0.6;
  }

  static KernelCosts estimate_costs(const SignedRows& rows) {
    const std::size_t column_count = rows.get_column_count();
    const auto vector_count = static_cast<double>(round_up(column_count * sizeof(Weight), 32)) / 32;
    const double multiply_count = vector_count * (sizeof(Sum) == 8 ? 2 : 1);
    const double cache_line_count =
        static_cast<double>(get_stride(column_count) * sizeof(Word)) / 64;
    const auto row_count = static_cast<double>(rows.get_row_count());
    const double memory_cost = row_count * cache_line_count > 1 << 13 ? 2.5 * cache_line_count : 0;
    const double pass_cost = row_count * (2 + std::max(multiply_count, memory_cost));
    return {pass_cost, 50 + 2 * multiply_count, row_count * (100 + cache_line_count * 64),
            uses_column_tiles(rows) ? pass_cost * get_density(rows) + row_count : pass_cost};
  }

  explicit DensePackedRows(const SignedRows& rows)
      : row_count(rows.get_row_count()), width(rows.get_column_count()), stride(get_stride(width)) {
    words.reserve(row_count * stride + max_vector_bytes);
    advise_huge_pages(words.data(), words.capacity() * sizeof(Word));
    words.resize(row_count * stride + max_vector_bytes);
    using SignedWord = std::make_signed_t<Word>;
    const auto& kernels = simd::get_kernels<simd::WordKernels<SignedWord>>();
    WordRow row;
    for (std::size_t i = 0; i < row_count; ++i) {
      rows.unpack_row(i, row);
      Word* const packed_row = &words[i * stride];
      const std::int32_t sign = has_separate_signs ? rows.get_sign(i) : 1;
      if (has_separate_signs) sign_masks.push_back(sign >> 1);
      if (row.columns.empty()) {
        kernels.narrow_row(row.values.data(), width, sign,
                           reinterpret_cast<SignedWord*>(packed_row));
      } else {
        row.for_each_entry(
            [=](auto j, auto entry) { packed_row[j] = static_cast<Word>(entry * sign); });
      }
    }
  }

  void run_pass(const Sum* offsets, Weight* weights, RowPass& pass) const {
    simd::get_kernels<simd::PrimalKernels<Word, Weight, Sum>>().run_pass(
        {{words.data(), stride, width}, offsets, sign_masks.data()}, weights, pass);
  }

  /// products[i] = a_i . weights
  template <class Factor>
  void compute_products(const Factor* weights, std::int64_t* products) const {
    simd::get_kernels<simd::ScoringKernels<Word, Factor, Sum>>().score_rows(
        {words.data(), stride, width}, nullptr, row_count, weights, products);
    apply_signs(products);
  }

  /// products[i] = a_i . row, for words of one byte. The first call makes the column-major copy.
  void multiply_by_columns(const WordRow& row, std::int64_t* products) {
    if (!tiles) tiles.emplace(simd::IntegerRows<Word>{words.data(), stride, width}, row_count);
    tiles->multiply_row(row, products);
    apply_signs(products);
  }

  void apply_signs(std::int64_t* products) const {
    for (std::size_t i = 0; i < sign_masks.size(); ++i)
      products[i] = (products[i] ^ sign_masks[i]) - sign_masks[i];
  }

  std::size_t row_count;
  std::size_t width;
  std::size_t stride;
  AlignedVector<Word> words;
  std::vector<Sum> sign_masks;
  std::optional<ColumnTiles<Word>> tiles;
};

/// Rows are zero-padded to full blocks, which reduces branch mispredictions at the end of a row.
struct SparsePackedRows {
  using Word = std::int32_t;
  using Weight = std::int64_t;
  using Sum = std::int64_t;
  using FullWeight = Weight;
  static constexpr bool is_dense = false;
  static constexpr std::size_t block_size = 4;
  static std::size_t get_weight_count(std::size_t width) { return width; }

  static KernelCosts estimate_costs(const SignedRows& rows) {
    const auto row_count = static_cast<double>(rows.get_row_count());
    const auto nonzero_count = static_cast<double>(rows.get_nonzero_count());
    return {8 * row_count + nonzero_count, 50 + 1.5 * nonzero_count / std::max(row_count, 1.0),
            row_count * 100 + nonzero_count * sizeof(Entry), 8 * row_count + nonzero_count};
  }

  struct Entry {
    std::uint32_t column;
    Word value;
  };

  explicit SparsePackedRows(const SignedRows& rows)
      : row_starts_(rows.get_row_count() + 1),
        entries_(rows.get_nonzero_count() + rows.get_row_count() * block_size) {
    std::size_t entry_count = 0;
    WordRow row;
    for (std::size_t i = 0; i < rows.get_row_count(); ++i) {
      rows.unpack_row(i, row);
      row.for_each_entry([&](std::size_t j, std::int32_t entry) {
        entries_[entry_count] = {static_cast<std::uint32_t>(j), entry};
        entry_count += entry != 0 ? 1 : 0;
      });
      while (entry_count % block_size != 0) entries_[entry_count++] = {};
      row_starts_[i + 1] = entry_count;
    }
  }

  void run_pass(const Sum* offsets, Weight* weights, RowPass& pass) const {
    run_scalar_pass(
        pass, [=, this](std::size_t row) { return score_row(row, weights) + offsets[row] < 0; },
        [=, this](std::size_t row) {
          for_each_entry(row, [=](const Entry& entry) { weights[entry.column] += entry.value; });
        });
  }

  void compute_products(const Weight* weights, std::int64_t* products) const {
    for (std::size_t i = 0; i + 1 < row_starts_.size(); ++i) products[i] = score_row(i, weights);
  }

 private:
  template <class Visit>
  [[gnu::always_inline]] void for_each_entry(std::size_t row, const Visit& visit) const {
    const Entry* const end = entries_.data() + row_starts_[row + 1];
    for (const Entry* block = entries_.data() + row_starts_[row]; block != end;
         block += block_size) {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < block_size; ++k) visit(block[k]);
    }
  }
  [[gnu::always_inline]] Sum score_row(std::size_t row, const Weight* weights) const {
    Sum sum = 0;
    for_each_entry(row, [&](const Entry& entry) { sum += weights[entry.column] * entry.value; });
    return sum;
  }

  std::vector<std::size_t> row_starts_;
  UninitializedVector<Entry> entries_;
};

}  // namespace percert::inline perceptron_module
