// Greedy cover of a sparse table. For each uncovered positive row, add its literals until no
// negative row is covered, each time the literal that maximizes (negative rows excluded) *
// (uncovered positive rows retained). Then remove redundant literals, and finally terms.
#include <fmt/format.h>

#include "features/two_layer/synthesis.hpp"
#include "simd/bit_sets.hpp"

namespace percert::inline two_layer_module {
namespace {

using RowBitSet = std::vector<std::uint64_t>;  ///< One bit for each row of a list.

bool is_bit_set(std::span<const std::uint64_t> words, std::size_t index) {
  return (words[index / 64] >> index % 64 & 1) != 0;
}

struct CoverLiteral {
  std::size_t input_index;
  bool value;

  std::uint64_t get_match_mask(std::uint64_t column) const { return value ? column : ~column; }
};

class TransposedRows {
 public:
  explicit TransposedRows(const ProductTerms& rows)
      : all_rows_(rows.size() / 64 + 1, ~std::uint64_t{0}),
        columns_(rows.get_input_count(), RowBitSet(all_rows_.size())) {
    all_rows_.back() = (std::uint64_t{1} << rows.size() % 64) - 1;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (const std::size_t input : rows.get_positive_literals(row))
        columns_[input][row / 64] |= std::uint64_t{1} << row % 64;
    }
  }

  const RowBitSet& get_all_rows() const { return all_rows_; }

  std::size_t count_matches(const RowBitSet& rows, CoverLiteral literal) const {
    const RowBitSet& column = columns_[literal.input_index];
    return simd::get_kernels<simd::BitSetKernels>().count_common_bits(
        rows.data(), column.data(), literal.get_match_mask(0), rows.size());
  }

  RowBitSet filter_rows(RowBitSet rows, std::span<const CoverLiteral> literals) const {
    for (const CoverLiteral literal : literals) {
      const RowBitSet& column = columns_[literal.input_index];
      for (std::size_t i = 0; i < rows.size(); ++i) rows[i] &= literal.get_match_mask(column[i]);
    }
    return rows;
  }

 private:
  RowBitSet all_rows_;
  std::vector<RowBitSet> columns_;
};

bool is_empty_row_set(const RowBitSet& rows) {
  return std::ranges::all_of(rows, [](std::uint64_t word) { return word == 0; });
}

std::vector<CoverLiteral> grow_implicant(ProductTerms::Bits row, std::size_t input_count,
                                         RowBitSet positive_set, const TransposedRows& positives,
                                         const TransposedRows& negatives, const Control& control) {
  std::vector<CoverLiteral> literals;
  for (RowBitSet negative_set = negatives.get_all_rows(); !is_empty_row_set(negative_set);) {
    control.throw_if_stopped();
    CoverLiteral best_literal{};
    std::size_t best_gain = 0;
    for (std::size_t input = 0; input < input_count; ++input) {
      const CoverLiteral literal{input, is_bit_set(row, input)};
      const std::size_t gain = negatives.count_matches(negative_set, {input, !literal.value}) *
                               positives.count_matches(positive_set, literal);
      if (gain <= best_gain) continue;
      best_literal = literal;
      best_gain = gain;
    }
    literals.push_back(best_literal);
    positive_set = positives.filter_rows(std::move(positive_set), {&best_literal, 1});
    negative_set = negatives.filter_rows(std::move(negative_set), {&best_literal, 1});
  }
  for (std::size_t index = literals.size(); index-- > 0;) {
    std::vector<CoverLiteral> subset = literals;
    subset.erase(subset.begin() + static_cast<std::ptrdiff_t>(index));
    if (is_empty_row_set(negatives.filter_rows(negatives.get_all_rows(), subset)))
      literals = std::move(subset);
  }
  return literals;
}

}  // namespace

ProductTerms cover_rows(const ProductTerms& positive_rows, const ProductTerms& negative_rows,
                        const Control& control) {
  const TransposedRows positives(positive_rows);
  const TransposedRows negatives(negative_rows);
  const auto get_covered_rows = [&](const std::vector<CoverLiteral>& literals) {
    return list_set_bits(positives.filter_rows(positives.get_all_rows(), literals));
  };
  std::vector<std::vector<CoverLiteral>> implicants;
  std::vector<std::size_t> cover_counts(positive_rows.size());
  RowBitSet uncovered_rows = positives.get_all_rows();
  for (std::size_t row = 0; row < positive_rows.size(); ++row) {
    if (cover_counts[row] != 0) continue;
    control.throw_if_stopped(
        [&] { return fmt::format("covering row {} of {}", row + 1, positive_rows.size()); });
    implicants.push_back(grow_implicant(positive_rows[row], positive_rows.get_input_count(),
                                        uncovered_rows, positives, negatives, control));
    for (const std::size_t covered_row : get_covered_rows(implicants.back())) {
      ++cover_counts[covered_row];
      uncovered_rows[covered_row / 64] &= ~(std::uint64_t{1} << covered_row % 64);
    }
  }

  ProductTerms products(positive_rows.get_input_count());
  for (const std::vector<CoverLiteral>& literals : implicants) {
    control.throw_if_stopped();
    const std::vector<std::size_t> rows = get_covered_rows(literals);
    if (std::ranges::all_of(rows, [&](std::size_t row) { return cover_counts[row] > 1; })) {
      for (const std::size_t row : rows) --cover_counts[row];
      continue;
    }
    std::vector<std::uint64_t> term_words(2 * products.get_mask_word_count());
    for (const auto [input, value] : literals)
      term_words[input / 64 + (value ? 0 : products.get_mask_word_count())] |= 1ULL << input % 64;
    products.push_back(term_words);
  }
  return products;
}

}  // namespace percert::inline two_layer_module
