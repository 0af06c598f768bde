// The first pass collects each column's scale constraints, and the second quantizes the cells.
#include "matrix/build_matrix.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>
#include <numeric>
#include <optional>

#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace percert::inline matrix_module {
namespace {

/// The constraints that a column's cells impose on its scale, independent of their order.
class ScaleConstraints {
 public:
  void add_value(ParsedNumber number, const std::vector<Rational>& big_values) {
    if (number.is_big || number.divisor != 1) return add_fraction(number, big_values);
    add_value(number.significand, number.exponent);
  }
  /// Adds the value significand * 10^exponent.
  void add_value(std::uint64_t significand, int exponent) {
    exact_exponent_ = std::min(exact_exponent_, exponent);
    ensure_representable(significand, exponent);
  }
  void merge(const ScaleConstraints& other);

 private:
  friend class ColumnQuantizer;

  /// Entry k + 1 is the maximum significand s for which s * 10^k fits a word, for k in [-1, 19].
  static constexpr std::array<std::uint64_t, 21> max_significands = [] {
    std::array<std::uint64_t, 21> maxima{std::numeric_limits<std::uint64_t>::max()};
    for (std::size_t k = 0; k < 20; ++k) maxima[k + 1] = max_word / powers_of_ten[k];
    return maxima;
  }();

  void ensure_representable(std::uint64_t significand, int exponent) {
    while (significand > max_significands[std::clamp(exponent - min_exponent_, -1, 19) + 1]) {
      min_exponent_ = std::max(min_exponent_ + 1, exponent - 18);
    }
  }
  void add_fraction(ParsedNumber number, const std::vector<Rational>& big_values);

  int exact_exponent_ = 0;  ///< Every decimal is an integer multiple of 10^exact_exponent_.
  /// Every cell fits a word at the scale 10^min_exponent_.
  int min_exponent_ = std::numeric_limits<int>::min() / 2;
  std::uint64_t divisor_ = 1;  ///< The lcm of the fractions' denominators; 0 on word overflow.
  bool has_fractions_ = false;
};

/// Quantizes to multiples of a scale, which is 10^exponent or 1 / divisor.
class ColumnQuantizer {
 public:
  /// Selects the largest scale up to 1 at which every cell is exactly a word; otherwise the
  /// smallest power of ten at which none overflows. Only `allow_divisor` permits other scales.
  ColumnQuantizer(const ScaleConstraints& constraints, bool allow_divisor);

  int get_exponent() const { return exponent_; }
  std::uint64_t get_divisor() const { return divisor_; }

  /// The factor from word / 10^decimal_places to this scale, or 0 if quantize_value() is needed.
  std::int64_t get_multiplier(int decimal_places) const {
    const auto shift = static_cast<unsigned>(-decimal_places - exponent_);
    return shift <= 18 && divisor_ == 1 ? static_cast<std::int64_t>(powers_of_ten[shift]) : 0;
  }

  /// A cell divided by the scale and rounded toward zero.
  struct ScaledWord {
    std::int64_t value;
    bool is_exact;
  };
  ScaledWord quantize_value(ParsedNumber number, const std::vector<Rational>& big_values) const {
    if (number.is_big || number.divisor != 1 || divisor_ != 1) {
      return quantize_fraction(number, big_values);
    }
    const int shift = number.exponent - exponent_;
    std::uint64_t magnitude = 0;
    bool is_exact = true;
    if (shift >= 0) {
      magnitude = number.significand * powers_of_ten[std::min(shift, 19)];  // Only 0 shifts more.
    } else if (shift >= -19) {
      magnitude = number.significand / powers_of_ten[-shift];
      is_exact = number.significand % powers_of_ten[-shift] == 0;
    } else {
      is_exact = number.significand == 0;
    }
    return {apply_sign_flag(magnitude, number.is_negative), is_exact};
  }

 private:
  ScaledWord quantize_fraction(ParsedNumber number, const std::vector<Rational>& big_values) const;

  int exponent_ = 0;
  std::uint64_t divisor_ = 1;
  std::optional<Integer> power_;  ///< 10^|exponent_|, kept only for a column with fractions.
};

/// Once the common denominator has this many bits, further columns of fractions are rounded.
/// Otherwise the steps would need memory quadratic in the number of columns.
constexpr unsigned max_denominator_bits = 4096;

/// Returns the lcm; 0 represents any value that overflows a word.
std::uint64_t compute_lcm(std::uint64_t left, std::uint64_t right) {
  if (left == 0 || right == 0) return 0;
  if (left % right == 0) return left;
  std::uint64_t result = 0;
  const bool has_overflow = __builtin_mul_overflow(left / std::gcd(left, right), right, &result);
  return has_overflow || result > max_word ? 0 : result;
}

int count_decimal_digits(const Integer& value) {
  return static_cast<int>(mpz_sizeinbase(value.backend().data(), 10));
}

// A fraction constrains the scale like a decimal that is slightly larger.
void ScaleConstraints::add_fraction(ParsedNumber number, const std::vector<Rational>& big_values) {
  has_fractions_ = true;
  if (!number.is_big) {
    divisor_ = compute_lcm(divisor_, number.divisor);
    std::uint64_t significand = number.significand;
    int exponent = 0;
    for (; significand != 0 && significand < powers_of_ten[18]; significand *= 10) --exponent;
    ensure_representable(significand / number.divisor + 1, exponent);
    return;
  }
  const Integer dividend = abs(numerator(big_values[number.significand]));
  const Integer divisor = denominator(big_values[number.significand]);
  divisor_ = compute_lcm(divisor_, divisor <= max_word ? divisor.convert_to<std::uint64_t>() : 0);
  const int exponent = count_decimal_digits(dividend) - count_decimal_digits(divisor) - 15;
  const Integer power = compute_power_of_ten(static_cast<unsigned>(std::abs(exponent)));
  const auto significand = exponent < 0 ? dividend * power / divisor : dividend / (divisor * power);
  ensure_representable(significand.convert_to<std::uint64_t>() + 1, exponent);
}

void ScaleConstraints::merge(const ScaleConstraints& other) {
  exact_exponent_ = std::min(exact_exponent_, other.exact_exponent_);
  min_exponent_ = std::max(min_exponent_, other.min_exponent_);
  divisor_ = compute_lcm(divisor_, other.divisor_);
  has_fractions_ = has_fractions_ || other.has_fractions_;
}

ColumnQuantizer::ColumnQuantizer(const ScaleConstraints& constraints, bool allow_divisor) {
  if (!constraints.has_fractions_) {
    exponent_ = std::max(constraints.min_exponent_, constraints.exact_exponent_);
    return;
  }
  const int decimal_places = -constraints.exact_exponent_;
  const int max_decimal_places = std::min(-constraints.min_exponent_, 19);
  const std::uint64_t common_divisor =
      decimal_places < 19 ? compute_lcm(constraints.divisor_, powers_of_ten[decimal_places]) : 0;
  if (allow_divisor && common_divisor != 0 && max_decimal_places >= 0 &&
      common_divisor <= powers_of_ten[max_decimal_places]) {
    divisor_ = common_divisor;
  } else {
    exponent_ = constraints.min_exponent_;
  }
  power_ = compute_power_of_ten(static_cast<unsigned>(std::abs(exponent_)));
}

ColumnQuantizer::ScaledWord ColumnQuantizer::quantize_fraction(
    ParsedNumber number, const std::vector<Rational>& big_values) const {
  if (divisor_ != 1 && !number.is_big) {
    const std::uint64_t power = powers_of_ten[std::abs(number.exponent)];
    const auto factor = number.exponent < 0 ? divisor_ / power : divisor_ / number.divisor * power;
    return {apply_sign_flag(number.significand * factor, number.is_negative), true};
  }
  const Rational value = to_rational(number, big_values);
  Integer dividend = numerator(value) * divisor_;
  Integer divisor = denominator(value);
  (exponent_ < 0 ? dividend : divisor) *= power_.value();
  Integer quotient;
  Integer remainder;
  divide_qr(dividend, divisor, quotient, remainder);
  return {quotient.convert_to<std::int64_t>(), remainder == 0};
}

/// Returns each column's quantizer, and sets the denominator and column steps of `storage`.
std::vector<ColumnQuantizer> choose_column_quantizers(
    const std::vector<ScaleConstraints>& constraints, MatrixStorage& storage) {
  std::vector<ColumnQuantizer> quantizers;
  quantizers.reserve(constraints.size());
  Integer divisor_lcm = 1;
  int min_exponent = 0;
  int max_exponent = 0;
  for (const ScaleConstraints& column : constraints) {
    auto& quantizer = quantizers.emplace_back(column, msb(divisor_lcm) < max_denominator_bits);
    if (quantizer.get_divisor() != 1) divisor_lcm = lcm(divisor_lcm, quantizer.get_divisor());
    min_exponent = std::min(min_exponent, quantizer.get_exponent());
    max_exponent = std::max(max_exponent, quantizer.get_exponent());
    if ((max_exponent - min_exponent) * constraints.size() > limits::unit_digits) {
      throw_input_error(
          ErrorCode::limit_exceeded,
          "the values span {} orders of magnitude in {} columns; the limit on that product is {}",
          max_exponent - min_exponent, constraints.size(), limits::unit_digits);
    }
  }
  storage.denominator = lcm(divisor_lcm, compute_power_of_ten(unsigned(-min_exponent)));

  std::map<int, Integer> steps;
  for (std::size_t column = 0; column < quantizers.size(); ++column) {
    const int exponent = quantizers[column].get_exponent();
    const auto [entry, is_new] = steps.try_emplace(exponent);
    if (is_new)
      entry->second = numerator(compute_rational_power_of_ten(exponent) * storage.denominator);
    storage.columns[column].step = entry->second / quantizers[column].get_divisor();
  }
  return quantizers;
}

struct RoundedCellBatch {
  /// One chunk for each block, so that chunks reuse the memory that quantized blocks release.
  std::vector<std::vector<RoundedCell>> chunks;
  std::vector<Rational> big_values;
};

auto collect_scale_constraints(const RowBlockBatch& batch, std::size_t column_count,
                               const Control& control) {
  std::vector<ScaleConstraints> constraints(column_count);
  UninitializedVector<std::int64_t> wide_words;
  for (const RowBlock& block : batch.blocks) {
    control.throw_if_stopped([] { return "choosing the column scales"; });
    block.unpack_words(wide_words);
    for (std::size_t row = 0; row < block.row_count; ++row) {
      block.for_each_cell(row, column_count, [&](std::size_t column, std::size_t index) {
        const DecimalPlaces decimal_places = block.get_decimal_places(index);
        const std::int64_t word = wide_words[index];
        if (decimal_places == DecimalPlaces::out_of_line)
          return constraints[column].add_value(block.get_number(index, word), block.big_values);
        constraints[column].add_value(get_magnitude(word), -static_cast<int>(decimal_places));
      });
    }
  }
  return constraints;
}

/// Writes the number of rounded cells in each row of `batch` to `rounded_counts`.
auto quantize_batch(const RowBlockBatch& batch, const std::vector<ColumnQuantizer>& quantizers,
                    std::size_t* rounded_counts, const Control& control) {
  RoundedCellBatch exact_values;
  UninitializedVector<std::int64_t> wide_words;
  std::vector<RoundedCell> rounded_cells;
  for (RowBlock& block : batch.blocks) {
    control.throw_if_stopped([] { return "scaling the rows"; });
    block.unpack_words(wide_words);
    const auto quantize_cell = [&](std::size_t column, std::size_t index) {
      const ParsedNumber number = block.get_number(index, wide_words[index]);
      const auto word = quantizers[column].quantize_value(number, block.big_values);
      wide_words[index] = word.value;
      if (word.is_exact) return;
      RoundedCell& cell = rounded_cells.emplace_back();
      cell.column = static_cast<std::uint32_t>(column);
      cell.is_big = number.is_big || number.divisor != 1;
      cell.significand = cell.is_big ? exact_values.big_values.size() : number.significand;
      cell.exponent = number.exponent;
      cell.is_negative = number.is_negative;
      if (cell.is_big) exact_values.big_values.push_back(to_rational(number, block.big_values));
    };
    for (std::size_t row = 0; row < block.row_count; ++row) {
      const std::size_t previous_count = rounded_cells.size();
      block.for_each_cell(row, quantizers.size(), [&](std::size_t column, std::size_t index) {
        const DecimalPlaces decimal_places = block.get_decimal_places(index);
        const auto factor = quantizers[column].get_multiplier(static_cast<int>(decimal_places));
        if (factor == 0 || decimal_places == DecimalPlaces::out_of_line)
          return quantize_cell(column, index);
        wide_words[index] *= factor;
      });
      *rounded_counts++ = rounded_cells.size() - previous_count;
    }
    block.decimal_places = UninitializedVector<DecimalPlaces>();
    block.out_of_line_values = std::vector<ParsedNumber>();
    block.big_values = std::vector<Rational>();
    block.pack_words(wide_words);
    exact_values.chunks.push_back(rounded_cells);
    rounded_cells.clear();
  }
  return exact_values;
}

/// On entry, `storage.rounded_starts` holds each row's count of rounded cells.
void merge_rounded_cells(std::vector<RoundedCellBatch>& batches, MatrixStorage& storage) {
  std::vector<std::size_t>& row_offsets = storage.rounded_starts;
  std::vector<RoundedCell>& cells = storage.rounded_cells;
  for (std::size_t row = 0; row < storage.row_count; ++row)
    row_offsets[row + 1] += row_offsets[row];
  cells.reserve(row_offsets.back());
  advise_huge_pages(cells.data(), row_offsets.back() * sizeof(RoundedCell));
  if (row_offsets.back() == 0) row_offsets = std::vector<std::size_t>();
  for (RoundedCellBatch& batch : batches) {
    for (std::vector<RoundedCell>& chunk : batch.chunks) {
      for (RoundedCell& cell : chunk) {
        if (cell.is_big) cell.significand += storage.big_values.size();
        storage.columns[cell.column].is_rounded = true;
      }
      cells.insert(cells.end(), chunk.begin(), chunk.end());
    }
    std::ranges::move(batch.big_values, std::back_inserter(storage.big_values));
    batch = {};
  }
}

}  // namespace

void quantize_blocks(std::span<const RowBlockBatch> batches, MatrixStorage& storage,
                     const Control& control) {
  std::vector<ScaleConstraints> constraints(storage.columns.size());
  std::mutex constraints_mutex;
  parallel_for(control, batches.size(), [&](std::size_t index) {
    const auto batch_constraints =
        collect_scale_constraints(batches[index], constraints.size(), control);
    const std::lock_guard lock(constraints_mutex);
    for (std::size_t j = 0; j < constraints.size(); ++j) constraints[j].merge(batch_constraints[j]);
  });
  const std::vector<ColumnQuantizer> quantizers = choose_column_quantizers(constraints, storage);

  storage.rounded_starts.assign(storage.row_count + 1, 0);
  std::vector<RoundedCellBatch> exact_values(batches.size());
  parallel_for(control, batches.size(), [&](std::size_t index) {
    std::size_t* const rounded_counts = &storage.rounded_starts[batches[index].first_row + 1];
    exact_values[index] = quantize_batch(batches[index], quantizers, rounded_counts, control);
  });
  merge_rounded_cells(exact_values, storage);
}

}  // namespace percert::inline matrix_module
