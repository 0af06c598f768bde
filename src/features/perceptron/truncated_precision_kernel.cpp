// The kernel for numbers of any size: 128-bit sums of the leading bits, with an exact fallback.
//
// Rows and weights are truncated by `shift_` bits and updated in that form. An entry's error is
// below 1 and, after k updates, a weight's is below k + 1, which bounds that of a score. A score
// within that bound of 0 is recomputed exactly. The exact state is updated only then and with the
// capacity. A vectorized LowPrecisionFilter first classifies nearly all dense, unshuffled rows.
#include <algorithm>
#include <optional>
#include <utility>

#include "features/perceptron/epoch_kernel.hpp"
#include "features/perceptron/low_precision_filter.hpp"
#include "numeric/integers.hpp"

namespace percert::inline perceptron_module {
namespace {

class TruncatedKernel final : public EpochKernel {
  // With at most 2^22 columns, a sum of products stays below 2^124.
  static constexpr std::size_t entry_bits = 40;
  static constexpr std::size_t initial_weight_bits = 56;
  static constexpr std::size_t max_weight_bits = 61;
  static constexpr std::size_t offset_bits = 125;
  static constexpr std::uint64_t max_capacity = 1 << 16;

 public:
  TruncatedKernel(const SignedRows& rows, WeightState state, DeadlineGracePeriod& grace_period)
      : rows_(rows),
        grace_period_(grace_period),
        state_(std::move(state)),
        pending_updates_(rows.get_row_count()),
        weights_(round_up(rows.get_column_count(), pack_size)),
        row_starts_(1) {
    const std::size_t magnitude_bits = get_bit_length(rows.get_max_magnitude());
    shift_ = std::max(magnitude_bits, entry_bits) - entry_bits;
    shift_ = std::max(get_max_bits(state_), shift_ + initial_weight_bits) - initial_weight_bits;
    if (4 * rows.get_nonzero_count() >= rows.get_row_count() * rows.get_column_count() &&
        rows.get_column_count() <= LowPrecisionFilter::max_width) {
      const auto bit_count = static_cast<int>(std::max(magnitude_bits, shift_) - shift_);
      filter_.emplace(rows.get_row_count(), rows.get_column_count(), bit_count);
    } else {
      values_.reserve(rows.get_nonzero_count());
      columns_.reserve(rows.get_nonzero_count());
    }
    for (std::size_t row = 0; row < rows.get_row_count(); ++row) {
      grace_period.check_limits();
      std::size_t entry_count = 0;
      rows.for_each_entry(row, [&](std::size_t j, const Integer& entry) {
        ++entry_count;
        if (filter_) return filter_->set_entry(row, j, truncate_value(entry));
        values_.push_back(truncate_value(entry));
        columns_.push_back(static_cast<std::uint32_t>(j));
      });
      max_row_nonzeros_ = std::max(max_row_nonzeros_, entry_count);
      row_starts_.push_back(values_.size());
      offsets_.push_back(truncate_offset(row));
    }
  }

  std::uint64_t compute_update_capacity() override {
    grace_period_.check_limits();
    rows_.apply_pending_updates(pending_updates_, state_);
    if (get_max_bits(state_) > shift_ + max_weight_bits) return 0;
    std::int64_t max_weight = 0;
    for (std::size_t j = 0; j < state_.size(); ++j) {
      weights_[j] = truncate_value(state_[j]);
      max_weight = std::max(max_weight, std::abs(weights_[j]));
    }
    // Large numbers get a smaller capacity, which bounds the time to apply the pending updates.
    const std::uint64_t capacity = std::max(max_capacity / (1 + shift_ / 64), min_update_capacity);
    // `max_growth` bounds both the growth of a weight and its error times an entry.
    const Int128 max_growth = Int128{capacity + 1} << entry_bits;
    error_bound_ = shift_ == 0 ? 0 : (max_weight + 2 * max_growth) * max_row_nonzeros_ + 1;
    if (filter_) filter_->reset_offsets(offsets_, error_bound_);
    return capacity;
  }

  void run_pass(RowPass& pass) override {
    if (!filter_ || pass.order != nullptr) return run_unfiltered_pass(pass);
    while (true) {
      const std::size_t* const first_mistake = pass.misclassified;
      filter_->run_pass(weights_, pass);
      if (pass.learn) pending_updates_.add_rows(first_mistake, pass.misclassified);
      if (pass.is_finished()) return;
      const std::size_t end = std::exchange(pass.end, pass.position + 1);
      run_unfiltered_pass(pass);
      pass.end = end;
    }
  }

  WeightState get_state() override {
    rows_.apply_pending_updates(pending_updates_, state_);
    return state_;
  }

  bool try_set_state(const WeightState& state) override {
    if (get_max_bits(state) > shift_ + max_weight_bits) return false;
    rows_.apply_pending_updates(pending_updates_, state_);
    state_ = state;
    return true;
  }

 private:
  static std::size_t get_max_bits(const WeightState& state) {
    std::size_t bit_count = 0;
    for (const Integer& weight : state) bit_count = std::max(bit_count, get_bit_length(weight));
    return bit_count;
  }

  std::int64_t truncate_value(const Integer& value) {
    mpz_tdiv_q_2exp(get_mpz(scratch_), get_mpz(value), shift_);
    return mpz_get_si(get_mpz(scratch_));
  }

  /// Clamps an offset that exceeds every possible sum, which preserves the sign of the score.
  Int128 truncate_offset(std::size_t row) {
    mpz_tdiv_q_2exp(get_mpz(scratch_), get_mpz(rows_.get_offset(row)), 2 * shift_);
    if (get_bit_length(scratch_) > offset_bits) return scratch_.sign() * (Int128{1} << offset_bits);
    const Int128 high_limb = mpz_getlimbn(get_mpz(scratch_), 1);
    return scratch_.sign() * ((high_limb << 64) + mpz_getlimbn(get_mpz(scratch_), 0));
  }

  void run_unfiltered_pass(RowPass& pass) {
    run_scalar_pass(
        pass, [&](std::size_t row) { return is_misclassified(row); },
        [&](std::size_t row) { apply_update(row); });
  }

  template <class Visit>
  void for_each_entry(std::size_t row, const Visit& visit) const {
    if (filter_) {
      const std::span<const std::int64_t> entries = filter_->get_row(row);
      for (std::size_t j = 0; j < entries.size(); ++j) visit(j, entries[j]);
    } else {
      const std::size_t end = row_starts_[row + 1];
      for (std::size_t i = row_starts_[row]; i < end; ++i) visit(columns_[i], values_[i]);
    }
  }

  void apply_update(std::size_t row) {
    for_each_entry(row, [&](std::size_t j, std::int64_t value) { weights_[j] += value; });
    pending_updates_.add_row(row);
  }

  bool is_misclassified(std::size_t row) {
    Int128 estimate = offsets_[row];
    for_each_entry(row, [&](auto j, auto value) { estimate += Int128{weights_[j]} * value; });
    if (estimate >= error_bound_) return false;
    if (estimate < -error_bound_) return true;

    grace_period_.check_limits();
    rows_.apply_pending_updates(pending_updates_, state_);
    Integer score = rows_.get_offset(row);
    rows_.for_each_entry(row, [&](auto j, auto& entry) { add_product(score, state_[j], entry); });
    return score.sign() < 0;
  }

  const SignedRows& rows_;
  DeadlineGracePeriod& grace_period_;
  WeightState state_;  ///< Excludes the updates in `pending_updates_`.
  PendingUpdates pending_updates_;

  std::size_t shift_ = 0;
  Int128 error_bound_ = 0;
  AlignedVector<std::int64_t> weights_;
  /// The truncated nonzero entries in CSR format, unless the filter stores the rows.
  std::vector<std::size_t> row_starts_;
  std::vector<std::int64_t> values_;
  std::vector<std::uint32_t> columns_;
  std::vector<Int128> offsets_;
  std::size_t max_row_nonzeros_ = 0;
  std::optional<LowPrecisionFilter> filter_;
  Integer scratch_;
};

}  // namespace

std::unique_ptr<EpochKernel> make_truncated_kernel(const SignedRows& rows, WeightState state,
                                                   DeadlineGracePeriod& grace_period) {
  return std::make_unique<TruncatedKernel>(rows, std::move(state), grace_period);
}

}  // namespace percert::inline perceptron_module
