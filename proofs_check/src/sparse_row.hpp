// Sparse rows, and exact accumulation of their multiples.
#pragma once

#include <map>

#include "document.hpp"

namespace percert_check {

// A nonzero value. Most are significand / 10^decimal_places. The others reference the `length`
// characters of their literal, and are parsed on use.
struct Cell {
  union {
    std::int64_t significand;
    const char* literal;
  };
  std::uint32_t column;  // 0-based.
  std::uint32_t decimal_places : 8, length : 24;

  Fraction to_fraction() const;
};
static_assert(limits::number_characters < 1 << 24);

constexpr Cell make_unit_cell(std::size_t column) {
  return {{1}, static_cast<std::uint32_t>(column), 0, 0};
}

// Parses dense or sparse lists of values. All lists share one budget of exponents.
class CellReader {
 public:
  std::vector<Cell> read_cells(std::string_view text, std::size_t column_count);

 private:
  std::vector<Cell> cells_;
  std::uint64_t squared_exponents_ = 0;
};

// A row of the problem, with the values of its "x".
struct SparseRow {
  std::uint64_t number = 0;
  std::string y;
  std::string_view x;
  std::vector<Cell> cells;
};

// Returns the row whose values are the bits of `x`.
SparseRow make_binary_row(std::uint64_t x, std::string y);

// A sum of integers times cells. Terms with the same number of decimal places are added as
// integers, in 128 bits while they fit.
class Accumulator {
 public:
  void add_product(const Integer& factor, const Cell& cell);
  // Returns the sum and resets it to 0.
  Fraction extract_sum();

 private:
  struct PartialSum {
    __int128_t word_sum = 0;
    Integer big_sum;
  };
  std::vector<PartialSum> sums_by_decimal_places_;
  Fraction fraction_sum_;
};

// The nonzero entries of a vector.
using SparseVector = std::map<std::size_t, Fraction>;

// An accumulator for each index in use.
struct VectorAccumulator : std::map<std::size_t, Accumulator> {
  // Adds factor * (1, x) if `has_bias`, else factor * (0, x).
  void add_scaled_row(const Integer& factor, const SparseRow& row, bool has_bias);
  SparseVector extract_vector();
};

// Rational weights and a threshold, each times `scale`.
struct Unit {
  Unit() = default;
  // Reads the keys "weights" and "threshold".
  Unit(JsonObject object, std::size_t feature_count, LiteralSyntax syntax);
  // weights . x - threshold
  Fraction compute_score(const SparseRow& row) const;

  std::vector<Integer> weights;
  Integer threshold, scale = 1;

 private:
  mutable Accumulator accumulator_;  // Reused to avoid allocations.
};

}  // namespace percert_check
