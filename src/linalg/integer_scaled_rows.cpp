#include "linalg/integer_scaled_rows.hpp"

#include <algorithm>
#include <bit>

#include "numeric/parsed_number.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline linalg_module {
namespace {

template <class Value>
using ProductSum = std::conditional_t<std::is_same_v<Value, Integer>, Integer, Int128>;

void add_entry_product(Int128& sum, std::int64_t left, std::int64_t right) {
  sum += Int128{left} * right;
}
void add_entry_product(Integer& sum, const Integer& left, const Integer& right) {
  add_product(sum, left, right);
}

/// Dot products of integer rows and integer `weights`, which must outlive this object. Small
/// weights, such as those of a floating-point run, are split into limbs whose dot product with a
/// row of 64-bit entries fits in 128 bits.
class WeightLimbs {
 public:
  explicit WeightLimbs(const std::vector<Integer>& weights) : weights_(weights) {
    constexpr std::size_t max_limb_count = 3;
    if (get_max_limb_count(weights) > max_limb_count) return;
    std::vector<Integer> remainders = weights;
    Integer limb;
    while (std::ranges::any_of(remainders, [](const auto& value) { return value != 0; })) {
      std::vector<std::int64_t>& limbs = *limbs_.emplace(limbs_.begin());
      for (Integer& remainder : remainders) {
        mpz_tdiv_r_2exp(get_mpz(limb), get_mpz(remainder), limb_bits);
        mpz_tdiv_q_2exp(get_mpz(remainder), get_mpz(remainder), limb_bits);
        limbs.push_back(mpz_get_si(get_mpz(limb)));
      }
    }
  }

  template <class Value>
  void compute_score(Integer& sum, std::span<const ScaledRowEntry<Value>> row) const {
    sum = 0;
    if constexpr (std::is_same_v<Value, std::int64_t>) {
      for (const std::vector<std::int64_t>& limbs : limbs_) {
        Int128 partial_sum = 0;
        for (const auto& entry : row) partial_sum += Int128{limbs[entry.index]} * entry.value;
        sum <<= limb_bits;
        add_product(sum, two_to_64_, static_cast<std::int64_t>(partial_sum >> 64));
        mpz_add_ui(get_mpz(sum), get_mpz(sum), static_cast<std::uint64_t>(partial_sum));
      }
      if (!limbs_.empty()) return;
    }
    for (const auto& entry : row) add_product(sum, weights_[entry.index], entry.value);
  }

 private:
  /// Narrow rows have 2 * entry bits + width bits < 126, and a width has at most 32 bits.
  static constexpr std::size_t limb_bits = 47;

  const std::vector<Integer>& weights_;
  /// Most significant limb first. Empty if the weights exceed `max_limb_count`.
  std::vector<std::vector<std::int64_t>> limbs_;
  Integer two_to_64_ = Integer(1) << 64;
};

/// Accumulates the sum of v v^T.
class OuterProductSum {
 public:
  explicit OuterProductSum(std::size_t order) : order_(order) {}

  template <class Value>
  void add_outer_product(std::span<const ScaledRowEntry<Value>> entries) {
    auto& sums = std::get<std::vector<ProductSum<Value>>>(triangles_);
    sums.resize(get_row_offset(order_));
    for (std::size_t a = 0; a < entries.size(); ++a) {
      auto* const triangle_row = &sums[get_row_offset(entries[a].index)];
      for (std::size_t b = 0; b <= a; ++b) {
        add_entry_product(triangle_row[entries[b].index], entries[a].value, entries[b].value);
      }
    }
  }

  IntegerRows to_matrix(const Control& control) const {
    const auto& [narrow_sums, wide_sums] = triangles_;
    IntegerRows result(order_, std::vector<Integer>(order_));
    for (std::size_t i = 0; i < order_; ++i) {
      control.throw_if_stopped();
      for (std::size_t j = 0; j <= i; ++j) {
        const std::size_t index = get_row_offset(i) + j;
        if (!narrow_sums.empty()) result[i][j] = int128_to_integer(narrow_sums[index]);
        if (!wide_sums.empty()) result[i][j] = wide_sums[index];
        result[j][i] = result[i][j];
      }
    }
    return result;
  }

 private:
  static std::size_t get_row_offset(std::size_t row) { return row * (row + 1) / 2; }

  std::size_t order_;
  std::pair<std::vector<Int128>, std::vector<Integer>> triangles_;
};

}  // namespace

IntegerScaledRows::IntegerScaledRows(Matrix matrix, bool with_bias, const Control& control)
    : matrix_(std::move(matrix)),
      has_bias_(with_bias),
      denominator_(matrix_.get_storage().denominator) {
  const MatrixStorage& storage = matrix_.get_storage();
  const auto include_denominator = [&](const Rational& value) {
    control.throw_if_stopped();
    denominator_ = lcm(denominator_, boost::multiprecision::denominator(value));
    const std::size_t digit_count = bound_digits(get_bit_length(denominator_));
    if (digit_count <= limits::training_digits &&
        digit_count * storage.columns.size() <= limits::unit_digits)
      return;
    throw_input_error(ErrorCode::limit_exceeded,
                      "the common denominator of the features has more than {} digits, which "
                      "exceeds the limit; round the values",
                      digit_count - 1);
  };
  for (const RoundedCell& cell : storage.rounded_cells) {
    if (cell.is_big) {
      include_denominator(storage.big_values[cell.significand]);
    } else if (exponent_scales_.try_emplace(cell.exponent).second) {
      include_denominator(compute_rational_power_of_ten(cell.exponent));
    }
  }
  for (auto& [exponent, power] : exponent_scales_) {
    power = numerator(compute_rational_power_of_ten(exponent) * denominator_);
  }

  const Integer denominator_ratio = denominator_ / storage.denominator;
  std::size_t bit_count = get_bit_length(denominator_);
  for (const ColumnScale& column : storage.columns) {
    column_scales_.push_back(column.step * denominator_ratio);
    bit_count = std::max(bit_count,
                         get_bit_length(column_scales_.back() * (column.get_max_magnitude() + 1)));
  }
  const auto size_bits =
      std::bit_width(get_row_count() | 1) + std::bit_width(get_column_count() | 1);
  is_narrow_ = storage.rounded_cells.empty() && 2 * bit_count + size_bits <= 126;
  limbs_per_entry_ = is_narrow_ ? 1 : 8 + bit_count / 64;
  for (std::size_t j = 0; is_narrow_ && j < column_scales_.size(); ++j) {
    narrow_column_scales_.push_back(column_scales_[j].convert_to<std::int64_t>());
  }
}

std::size_t IntegerScaledRows::get_stored_entry_count() const {
  if (!is_sparse()) return get_row_count() * get_column_count();
  return matrix_.get_storage().row_starts.back() + (has_bias_ ? get_row_count() : 0);
}

std::size_t IntegerScaledRows::load_row(std::size_t row,
                                        ScaledRowEntry<std::int64_t>* entries) const {
  ScaledRowEntry<std::int64_t>* next_entry = entries;
  const std::int64_t* const column_scales = narrow_column_scales_.data();
  matrix_.get_storage().for_each_word(row, [&](std::size_t j, std::int64_t word) {
    *next_entry = {static_cast<std::uint32_t>(j), word * column_scales[j]};
    next_entry += word != 0 ? 1 : 0;
  });
  const auto bias_index = static_cast<std::uint32_t>(column_scales_.size());
  if (has_bias_) *next_entry++ = {bias_index, -mpz_get_si(get_mpz(denominator_))};
  return static_cast<std::size_t>(next_entry - entries);
}

std::size_t IntegerScaledRows::load_row(std::size_t row, ScaledRowEntry<Integer>* entries) const {
  const MatrixStorage& storage = matrix_.get_storage();
  std::size_t entry_count = 0;
  const auto append_entry = [&](std::size_t column) -> Integer& {
    entries[entry_count].index = static_cast<std::uint32_t>(column);
    return entries[entry_count++].value;
  };
  storage.for_each_cell(
      row,
      [&](std::size_t j, std::int64_t word) {
        if (word != 0) mpz_mul_si(get_mpz(append_entry(j)), get_mpz(column_scales_[j]), word);
      },
      [&](const RoundedCell& cell) {
        Integer& value = append_entry(cell.column);
        if (cell.is_big) {
          value = numerator(storage.get_exact_value(cell) * denominator_);
        } else {
          mpz_mul_ui(get_mpz(value), get_mpz(exponent_scales_.at(cell.exponent)), cell.significand);
          if (cell.is_negative) value.backend().negate();
        }
      });
  if (has_bias_) mpz_neg(get_mpz(append_entry(column_scales_.size())), get_mpz(denominator_));
  return entry_count;
}

void IntegerScaledRows::for_each_squared_norm(const Control& control,
                                              const IntegerVisitor& visit) const {
  for_each_row(control, 1, [&](std::size_t, auto entries) {
    ProductSum<decltype(entries[0].value)> sum = 0;
    for (const auto& entry : entries) add_entry_product(sum, entry.value, entry.value);
    if constexpr (std::is_same_v<decltype(sum), Integer>) {
      visit(sum);
    } else {
      visit(int128_to_integer(sum));
    }
  });
}

SquaredRowNorms IntegerScaledRows::compute_squared_norms(const Control& control) const {
  SquaredRowNorms norms;
  for_each_squared_norm(control, [&](const Integer& squared_norm) {
    norms.sum += squared_norm;
    if (squared_norm > norms.max) norms.max = squared_norm;
  });
  return norms;
}

IntegerRows IntegerScaledRows::compute_column_gram(const Control& control) const {
  OuterProductSum products(get_column_count());
  for_each_row(control, get_column_count(),
               [&](std::size_t, auto entries) { products.add_outer_product(entries); });
  return products.to_matrix(control);
}

IntegerRows IntegerScaledRows::compute_row_gram(const Control& control) const {
  OuterProductSum products(get_row_count());
  const auto add_columns = [&]<class Value>(std::vector<ScaledRowEntry<Value>> row) {
    std::vector<std::vector<ScaledRowEntry<Value>>> columns(get_column_count());
    for (std::uint32_t i = 0; i < get_row_count(); ++i) {
      control.throw_if_stopped();
      for (auto& entry : std::span(row.data(), load_row(i, row.data()))) {
        columns[entry.index].push_back({i, entry.value});
      }
    }
    LimitPoller poller(control);
    for (const auto& column : columns) {
      products.add_outer_product(std::span(column));
      poller.record_work(column.size() * column.size() * limbs_per_entry_);
    }
  };
  if (is_narrow_) add_columns(std::vector<ScaledRowEntry<std::int64_t>>(get_column_count() + 1));
  if (!is_narrow_) add_columns(std::vector<ScaledRowEntry<Integer>>(get_column_count() + 1));
  return products.to_matrix(control);
}

std::vector<Integer> IntegerScaledRows::multiply_transposed(const std::vector<Integer>& multipliers,
                                                            const Control& control) const {
  std::vector<Integer> sums(get_column_count());
  for_each_row(control, get_max_limb_count(multipliers), [&](std::size_t i, auto entries) {
    for (const auto& entry : entries) add_product(sums[entry.index], multipliers[i], entry.value);
  });
  return sums;
}

Integer IntegerScaledRows::for_each_residual(const FractionVector& targets,
                                             const FractionVector& weights, const Control& control,
                                             const IntegerVisitor& visit) const {
  const Integer scale = denominator_ * weights.denominator;
  const Integer negated_target_denominator = -targets.denominator;
  const WeightLimbs weight_limbs(weights.numerators);
  Integer sum;
  for_each_row(control, get_max_limb_count(weights.numerators), [&](std::size_t i, auto entries) {
    weight_limbs.compute_score(sum, entries);
    sum *= negated_target_denominator;
    add_product(sum, scale, targets.numerators[i]);
    visit(sum);
  });
  return scale * targets.denominator;
}

}  // namespace percert::inline linalg_module
