#include "features/perceptron/signed_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "numeric/integers.hpp"
#include "simd/words.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/splitmix.hpp"

namespace percert::inline perceptron_module {
namespace {

std::uint64_t reduce_modulo_word(const Integer& value) {
  const std::uint64_t magnitude = mpz_getlimbn(get_mpz(value), 0);
  return value.sign() < 0 ? -magnitude : magnitude;
}

/// `copy_count` numbers of the size of `denominator` must fit in memory.
void check_denominator_size(const Integer& denominator, std::size_t copy_count) {
  const std::size_t digit_count = mpz_sizeinbase(get_mpz(denominator), 10);
  const auto max_digits = std::min(limits::training_digits, limits::unit_digits / copy_count);
  if (digit_count <= max_digits) return;
  throw_input_error(ErrorCode::limit_exceeded,
                    "the features' common denominator exceeds {} digits; round the values",
                    fmt::group_digits(max_digits));
}

}  // namespace

SignedRows::SignedRows(const LabeledMatrixView& data, const TrainingOptions& options,
                       const Unit& initial_unit, DeadlineGracePeriod& grace_period)
    : data_(data),
      storage_(data.get_features().get_storage()),
      initial_unit_(initial_unit),
      tie_rule_(options.ties) {
  const Rational bias_input = options.fixed_threshold ? Rational(0) : options.bias_input;
  scale_columns(bias_input, grace_period);
  weight_step_ = options.rate / denominator_;
  threshold_step_ = weight_step_ * bias_input;
  compute_offsets(options.rate, grace_period);
  compute_row_statistics(grace_period);
}

void SignedRows::scale_columns(const Rational& bias_input, DeadlineGracePeriod& grace_period) {
  const std::size_t copy_count = data_.get_column_count() + 1;
  denominator_ = lcm(storage_.denominator, denominator(bias_input));
  check_denominator_size(denominator_, copy_count);
  for (const RoundedCell& cell : storage_.rounded_cells) {
    grace_period.check_limits();
    const Integer cell_denominator = denominator(storage_.get_exact_value(cell));
    if (mpz_divisible_p(get_mpz(denominator_), get_mpz(cell_denominator)) != 0) continue;
    denominator_ = lcm(denominator_, cell_denominator);
    check_denominator_size(denominator_, copy_count);
  }

  bias_ = numerator(bias_input * denominator_);
  max_magnitude_ = bias_;
  const Integer scale_ratio = denominator_ / storage_.denominator;
  factors_.reserve(data_.get_column_count());
  Integer squared_norm = bias_ * bias_;
  Integer max_entry;
  for (const ColumnScale& column : storage_.columns) {
    const std::int64_t max_magnitude = column.get_max_magnitude() + (column.is_rounded ? 1 : 0);
    max_entry = factors_.emplace_back(max_magnitude == 0 ? Integer(0) : column.step * scale_ratio);
    max_entry *= max_magnitude;
    if (max_entry > max_magnitude_) max_magnitude_ = max_entry;
    is_nonnegative_ = is_nonnegative_ && column.min_value >= 0 && !column.is_rounded;
    if (get_bit_length(squared_norm) <= 62) add_product(squared_norm, max_entry, max_entry);
  }
  fits_in_words_ = storage_.rounded_cells.empty() && get_bit_length(squared_norm) <= 62;
  if (!fits_in_words_) return;
  for (const Integer& factor : factors_) word_factors_.push_back(factor.convert_to<std::int32_t>());
}

// For integer s: s + c < 0 iff s + floor(c) < 0, and s + c <= 0 iff s + ceil(c) - 1 < 0.
void SignedRows::compute_offsets(const Rational& rate, DeadlineGracePeriod& grace_period) {
  if (initial_unit_.threshold.is_zero() &&
      std::ranges::all_of(initial_unit_.weights, &Rational::is_zero))
    return;
  check_denominator_size(denominator_, get_row_count() + get_column_count());

  const Integer weight_denominator = compute_common_denominator(initial_unit_.weights);
  const std::vector<Integer> weights = scale_to_integers(initial_unit_.weights, weight_denominator);
  const Scorer scorer(data_.get_features(), weights);
  const Rational threshold = initial_unit_.threshold * weight_denominator;
  const Rational score_scale = denominator_ * denominator_ / (rate * weight_denominator);
  // Fewer than 2^64 updates change a score by less than `offset_limit`.
  const Integer offset_limit = ((max_magnitude_ * max_magnitude_ * get_column_count()) << 64) + 1;
  offsets_.reserve(get_row_count());
  for (std::size_t row = 0; row < get_row_count(); ++row) {
    grace_period.check_limits();
    const Rational score = (scorer.compute_score(row) - threshold) * score_scale * get_sign(row);
    const bool is_tie_mistake = is_mistake(0, get_sign(row) > 0, tie_rule_);
    const Integer offset = is_tie_mistake ? -compute_floor(-score) - 1 : compute_floor(score);
    offsets_.push_back(abs(offset) < offset_limit ? offset : offset_limit * offset.sign());
    max_offset_ = std::max(max_offset_, abs(offsets_.back()));
  }
}

void SignedRows::compute_row_statistics(DeadlineGracePeriod& grace_period) {
  SplitMix generator;
  column_keys_.resize(get_column_count());
  for (std::int32_t& key : column_keys_) key = static_cast<std::int32_t>(generator.draw_bits() | 1);
  fingerprints_.resize(get_row_count());
  const std::int32_t* const keys = column_keys_.data();
  const auto& kernels = simd::get_kernels<simd::SummaryKernels>();
  WordRow word_row;
  std::vector<std::int32_t> sparse_keys;
  for (std::size_t row = 0; row < get_row_count(); ++row) {
    if (!fits_in_words_) {
      grace_period.check_limits();
      for_each_entry(row, [&](std::size_t j, const Integer& entry) {
        fingerprints_[row] += reduce_modulo_word(entry) * static_cast<std::uint64_t>(keys[j]);
        ++nonzero_count_;
      });
      continue;
    }
    unpack_row(row, word_row);
    sparse_keys.clear();
    for (const std::uint32_t column : word_row.columns) sparse_keys.push_back(keys[column]);
    const std::int32_t* const row_keys = word_row.columns.empty() ? keys : sparse_keys.data();
    const auto summary =
        kernels.summarize_row(word_row.values.data(), row_keys, word_row.values.size());
    fingerprints_[row] = summary.fingerprint;
    max_squared_norm_ = std::max(max_squared_norm_, summary.squared_norm);
    nonzero_count_ += summary.nonzero_count;
  }
}

void SignedRows::unpack_row(std::size_t row, WordRow& destination) const {
  const std::int32_t sign = get_sign(row);
  const std::size_t feature_count = factors_.size();
  const std::int32_t* const factors = word_factors_.data();
  if (storage_.is_sparse()) {
    const std::size_t entry_count = storage_.row_starts[row + 1] - storage_.row_starts[row];
    destination.values.resize(entry_count + 1);
    destination.columns.resize(entry_count + 1);
    std::int32_t* value = destination.values.data();
    std::uint32_t* column = destination.columns.data();
    storage_.for_each_word(row, [&](std::size_t j, std::int64_t word) {
      *value++ = static_cast<std::int32_t>(word) * factors[j] * sign;
      *column++ = static_cast<std::uint32_t>(j);
    });
    *column = static_cast<std::uint32_t>(feature_count);
  } else {
    destination.values.resize(feature_count + 1);
    const auto scale_row = [&]<class Word>(const UninitializedVector<Word>& words) {
      simd::get_kernels<simd::WordKernels<Word>>().scale_row(words.data() + row * feature_count,
                                                             feature_count, factors, sign,
                                                             destination.values.data());
    };
    std::visit(scale_row, storage_.words);
  }
  destination.values.back() = static_cast<std::int32_t>(mpz_get_si(get_mpz(bias_))) * sign;
}

Integer SignedRows::to_entry(const RoundedCell& cell) const {
  const Rational value = storage_.get_exact_value(cell);
  return denominator_ / denominator(value) * numerator(value);
}

void SignedRows::for_each_entry(std::size_t row, const EntryVisitor& visit) const {
  const int sign = get_sign(row);
  Integer entry;
  storage_.for_each_cell(
      row,
      [&](std::size_t j, std::int64_t word) {
        if (word == 0) return;
        mpz_mul_si(get_mpz(entry), get_mpz(factors_[j]), word * sign);
        visit(j, entry);
      },
      [&](const RoundedCell& cell) { visit(cell.column, to_entry(cell) * sign); });
  if (!bias_.is_zero()) visit(factors_.size(), bias_ * sign);
}

Integer SignedRows::get_offset(std::size_t row) const {
  return offsets_.empty() ? Integer(get_word_offset(row)) : offsets_[row];
}

std::int64_t SignedRows::get_word_offset(std::size_t row) const {
  if (!offsets_.empty()) return mpz_get_si(get_mpz(offsets_[row]));
  return is_mistake(0, get_sign(row) > 0, tie_rule_) ? -1 : 0;
}

std::uint64_t SignedRows::get_fingerprint(const WeightState& state) const {
  std::uint64_t sum = 0;
  for (std::size_t j = 0; j < get_column_count(); ++j)
    sum += reduce_modulo_word(state[j]) * static_cast<std::uint64_t>(column_keys_[j]);
  return sum;
}

void SignedRows::apply_pending_updates(PendingUpdates& updates, WeightState& state) const {
  if (updates.updated_rows.empty()) return;
  if (updates.updated_rows.size() * nonzero_count_ <= get_column_count() * get_row_count()) {
    for (const std::size_t row : updates.updated_rows) {
      const std::uint32_t update_count = updates.counts[row];
      for_each_entry(
          row, [&](auto j, const auto& entry) { add_product(state[j], entry, update_count); });
    }
  } else if (fits_in_words_) {
    add_word_updates(updates, state);
  } else {
    add_column_updates(updates, state);
  }
  for (const std::size_t row : updates.updated_rows) updates.counts[row] = 0;
  updates.updated_rows.clear();
}

void SignedRows::add_word_updates(const PendingUpdates& updates, WeightState& state) const {
  std::vector<std::int64_t> sums(get_column_count());
  WordRow word_row;
  for (const std::size_t row : updates.updated_rows) {
    unpack_row(row, word_row);
    const auto factor = static_cast<std::int32_t>(updates.counts[row]);
    if (word_row.columns.empty()) {
      simd::get_kernels<simd::SummaryKernels>().add_scaled_row(
          word_row.values.data(), get_column_count(), factor, sums.data());
    } else {
      word_row.for_each_entry([&](auto j, auto entry) { sums[j] += std::int64_t{entry} * factor; });
    }
  }
  for (std::size_t j = 0; j < get_column_count(); ++j) state[j] += sums[j];
}

void SignedRows::add_column_updates(const PendingUpdates& updates, WeightState& state) const {
  std::vector<Int128> sums(factors_.size());
  for (const std::size_t row : updates.updated_rows) {
    const std::int64_t multiplier = std::int64_t{updates.counts[row]} * get_sign(row);
    storage_.for_each_cell(
        row, [&](std::size_t j, std::int64_t word) { sums[j] += Int128{word} * multiplier; },
        [&](const auto& cell) { add_product(state[cell.column], to_entry(cell), multiplier); });
    add_product(state.back(), bias_, multiplier);
  }
  for (std::size_t j = 0; j < sums.size(); ++j)
    add_product(state[j], factors_[j], int128_to_integer(sums[j]));
}

Unit SignedRows::to_unit(const WeightState& state) const {
  Unit unit = initial_unit_;
  for (std::size_t j = 0; j < unit.weights.size(); ++j) {
    if (!state[j].is_zero()) unit.weights[j] += weight_step_ * state[j];
  }
  unit.threshold -= threshold_step_ * state.back();
  return unit;
}

Rational SignedRows::compute_radius_squared(const Control& control) const {
  Integer max_squared_norm = max_squared_norm_;
  for (std::size_t row = 0; row < get_row_count() && !fits_in_words_; ++row) {
    control.throw_if_stopped();
    Integer squared_norm;
    for_each_entry(row, [&](auto, const auto& entry) { add_product(squared_norm, entry, entry); });
    max_squared_norm = std::max(max_squared_norm, squared_norm);
  }
  return {max_squared_norm, denominator_ * denominator_};
}

}  // namespace percert::inline perceptron_module
