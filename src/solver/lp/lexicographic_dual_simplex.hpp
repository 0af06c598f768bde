// The dual simplex method for few variables and very many constraints, none of which it stores.
//
// The state is one vertex: each variable as an integer combination, over a common denominator, of
// the slacks of the tight inequalities (Lemke 1954; fraction-free as in simplex_tableau.hpp). So
// branching copies one small matrix. The caller supplies any violated inequality. Every column
// stays lexicographically positive in the order objective, last variable, ..., first variable, so
// the vertex increases in that order and cannot cycle.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "solver/lp/simplex_tableau.hpp"

namespace percert::inline solver_module {

using numeric_module::add_product;

/// Every word is below this in magnitude, so that the magnitudes of 32 words sum to less than 2^61.
inline constexpr std::int64_t simplex_word_limit = std::int64_t{1} << 56;

/// These two functions throw WordOverflow, which invalidates a solver that uses machine words.
inline void add_product(std::int64_t& sum, std::int64_t value, std::int64_t factor) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(value, factor, &product) ||
      __builtin_add_overflow(sum, product, &sum) || sum == INT64_MIN) {
    throw WordOverflow{};
  }
}

template <class Int>
Int narrow_checked(const Integer& value) {
  if constexpr (std::is_same_v<Int, Integer>) {
    return value;
  } else {
    if (abs(value) >= simplex_word_limit) throw WordOverflow{};
    return value.convert_to<Int>();
  }
}

/// The sum of coefficient * variable is at least `bound`. `tag` identifies it to the caller.
template <class Int, class Tag>
struct TaggedInequality {
  std::vector<std::pair<std::size_t, Int>> terms;
  Int bound;
  Tag tag;
};

template <class Int, class Tag>
class LexicographicDualSimplex {
 public:
  using Row = TaggedInequality<Int, Tag>;

  /// All entries are 0. The caller must then set lexicographically positive columns.
  LexicographicDualSimplex(std::size_t variable_count, std::vector<Tag> tight_tags)
      : tight_tags_(std::move(tight_tags)), cells_((variable_count + 1) * get_row_length()) {}

  std::size_t get_column_count() const { return tight_tags_.size(); }
  const Tag& get_tight_tag(std::size_t column) const { return tight_tags_[column]; }
  const Int& get_denominator() const { return denominator_; }

  /// Numerators of the derivative by the slack of `column`, or of the value at get_column_count().
  auto& get_cost(this auto& self, std::size_t column) { return self.cells_[column]; }
  auto& get_coefficient(this auto& self, std::size_t variable_index, std::size_t column) {
    return self.cells_[(variable_index + 1) * self.get_row_length() + column];
  }
  const Int& get_objective() const { return get_cost(get_column_count()); }
  const Int& get_value(std::size_t variable_index) const {
    return get_coefficient(variable_index, get_column_count());
  }

  /// Returns the numerator of the slack of `row`.
  Int compute_slack(const Row& row) const {
    Int sum = 0;
    add_product(sum, -row.bound, denominator_);
    for (const auto& [variable_index, factor] : row.terms)
      add_product(sum, get_value(variable_index), factor);
    return sum;
  }

  /// Writes the slack of `row` to `slack_row`, in the layout of a variable's tableau row.
  void compute_slack_row(const Row& row, std::vector<Int>& slack_row) const {
    slack_row.assign(get_row_length(), 0);
    add_product(slack_row.back(), -row.bound, denominator_);
    for (const auto& [variable_index, factor] : row.terms) {
      const Int* const cells = &get_coefficient(variable_index, 0);
      for (std::size_t j = 0; j < slack_row.size(); ++j)
        add_product(slack_row[j], cells[j], factor);
    }
  }

  /// Makes a violated row tight. Returns false if no column increases its slack: then
  /// the row and the tight rows, times get_denominator() and -slack_row[j], are a Farkas ray.
  bool pivot_on_violated_row(const std::vector<Int>& slack_row, const Tag& tag) {
    std::optional<std::size_t> pivot_column;
    for (std::size_t j = 0; j < get_column_count(); ++j) {
      if (slack_row[j] > 0 && (!pivot_column || has_lower_ratio(j, *pivot_column, slack_row)))
        pivot_column = j;
    }
    if (!pivot_column) return false;
    apply_pivot(slack_row, *pivot_column);
    denominator_ = slack_row[*pivot_column];
    tight_tags_[*pivot_column] = tag;
    return true;
  }

 private:
  static constexpr bool uses_words = !std::is_same_v<Int, Integer>;

  std::size_t get_row_length() const { return tight_tags_.size() + 1; }

  bool has_lower_ratio(std::size_t column, std::size_t other_column,
                       const std::vector<Int>& slack_row) const {
    using Product = std::conditional_t<uses_words, Int128, Integer>;
    const auto compute_ratio_difference = [&](std::size_t row_offset) {
      return Product(cells_[row_offset + column]) * slack_row[other_column] -
             Product(cells_[row_offset + other_column]) * slack_row[column];
    };
    Product difference = compute_ratio_difference(0);
    for (std::size_t row_offset = cells_.size() - get_row_length();
         difference == 0 && row_offset != 0; row_offset -= get_row_length()) {
      difference = compute_ratio_difference(row_offset);
    }
    return difference < 0;
  }

  // In machine words, exact division is a shift and a multiplication by the inverse modulo 2^64
  // (Jebelean 1993). Multiplying back detects overflow.
  void apply_pivot(const std::vector<Int>& slack_row, std::size_t column) {
    const std::size_t row_length = get_row_length();
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a copy cannot alias the cells.
    const Int pivot_element = slack_row[column];
    const Int divisor = denominator_;
    [[maybe_unused]] int shift = 0;
    [[maybe_unused]] std::uint64_t inverse = 0;
    if constexpr (uses_words) {
      shift = std::countr_zero(static_cast<std::uint64_t>(divisor));
      const auto odd_part = static_cast<std::uint64_t>(divisor >> shift);
      inverse = (3 * odd_part) ^ 2U;
      for (int iteration = 0; iteration < 4; ++iteration) inverse *= 2 - odd_part * inverse;
    }
    for (std::size_t row_offset = 0; row_offset < cells_.size(); row_offset += row_length) {
      Int* const cells = &cells_[row_offset];
      Int factor = cells[column];
      if (factor == 0 && pivot_element == divisor) continue;
      for (std::size_t j = 0; j < row_length; ++j) {
        if constexpr (uses_words) {
          const auto minor = Int128{cells[j]} * pivot_element - Int128{factor} * slack_row[j];
          const auto cell = static_cast<Int>(static_cast<std::uint64_t>(minor >> shift) * inverse);
          if (Int128{cell} * divisor != minor) throw WordOverflow{};
          if (cell >= simplex_word_limit || cell <= -simplex_word_limit) throw WordOverflow{};
          cells[j] = cell;
        } else {
          compute_bareiss_entry(cells[j], cells[j], pivot_element, factor, slack_row[j], divisor);
        }
      }
      cells[column] = std::move(factor);
    }
  }

  std::vector<Tag> tight_tags_;
  std::vector<Int> cells_;  ///< The objective's tableau row, then each variable's.
  Int denominator_ = 1;
};

}  // namespace percert::inline solver_module
