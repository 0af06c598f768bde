// The perceptron rule for one unit, with adaptive selection of the cheapest kernel.
//
// A run starts with the narrowest primal kernel, and replaces one without update capacity even
// within an epoch. After epochs 8, 16, 32, ... it reselects from the update counts since the last
// selection. Gram rows are computed once their saving would have covered their cost (ski rental).
#include <algorithm>
#include <bit>

#include "features/perceptron/gram_kernel.hpp"
#include "features/perceptron/train_unit.hpp"

namespace percert::inline perceptron_module {
namespace {

class UnitLearner final : public Learner {
 public:
  UnitLearner(const SignedRows& rows, const KernelOptions& options,
              DeadlineGracePeriod& grace_period)
      : rows_(rows),
        options_(options),
        grace_period_(grace_period),
        gram_cache_(rows, options.gram_cache_bytes),
        use_gram_kernel_(options.use_gram_kernel.value_or(false)),
        updated_rows_(rows.get_row_count()),
        was_recently_updated_(rows.get_row_count()) {
    select_kernel(WeightState(rows.get_column_count()));
  }

  std::span<const std::size_t> run_epoch(const std::size_t* order) override {
    if (epoch_count_ >= 8 && std::has_single_bit(epoch_count_)) reselect_kernel();
    ++epoch_count_;
    RowPass pass{.order = order, .misclassified = updated_rows_.data()};
    while (pass.position < rows_.get_row_count()) {
      if (pass.position != 0) grace_period_.check_limits();
      pass.end = std::min(rows_.get_row_count(), pass.position + rows_per_check_);
      while (pass.position < pass.end) {
        if (update_capacity_ == 0) refresh_capacity();
        pass.remaining_updates = update_capacity_;
        get_kernel().run_pass(pass);
        update_capacity_ = pass.remaining_updates;
      }
    }
    const std::span<const std::size_t> updated_rows(updated_rows_.data(), pass.misclassified);
    std::uint64_t fingerprint_delta = 0;
    std::uint8_t* const updated_flags = was_recently_updated_.data();
    for (const std::size_t row : updated_rows) {
      fingerprint_delta += rows_.get_fingerprint(row);
      updated_flags[row] = 1;
    }
    fingerprint_ += fingerprint_delta;
    recent_update_count_ += updated_rows.size();
    return updated_rows;
  }

  std::size_t count_errors(std::size_t max_count) override {
    misclassified_rows_.resize(rows_.get_row_count());
    RowPass pass{.end = rows_.get_row_count(),
                 .misclassified = misclassified_rows_.data(),
                 .remaining_updates = max_count,
                 .learn = false};
    get_kernel().run_pass(pass);
    return max_count - pass.remaining_updates;
  }

  std::uint64_t get_fingerprint() const override { return fingerprint_; }
  WeightState get_state() override { return get_kernel().get_state(); }
  void restore_state(const WeightState& state) override {
    fingerprint_ = rows_.get_fingerprint(state);
    select_kernel(state);
  }

 private:
  EpochKernel& get_kernel() { return override_kernel_ ? *override_kernel_ : *primal_kernel_; }
  void select_kernel(WeightState state) {
    const std::uint64_t expected_epochs = std::max<std::uint64_t>(epoch_count_, 16);
    PrimalKernelPlan plan;
    if (!options_.force_truncated_precision)
      plan = plan_primal_kernel(rows_, state, plan_, expected_epochs, options_.layout);
    if (plan.factory != nullptr || (override_kernel_ && !override_kernel_->try_set_state(state)))
      override_kernel_.reset();
    if (plan.factory != plan_.factory) primal_kernel_.reset();
    plan_ = plan;
    if (plan.factory == nullptr) {
      if (!override_kernel_)
        override_kernel_ = make_truncated_kernel(rows_, std::move(state), grace_period_);
      update_capacity_ = override_kernel_->compute_update_capacity();
      return;
    }
    if (!primal_kernel_) primal_kernel_ = plan.factory(rows_);
    primal_kernel_->load_state(state);
    if (use_gram_kernel_) {
      override_kernel_ =
          make_gram_kernel(rows_, std::move(state), *primal_kernel_, gram_cache_, grace_period_);
      update_capacity_ = override_kernel_->compute_update_capacity();
      if (update_capacity_ != 0) return;
      override_kernel_.reset();
      gram_cache_.clear();
      use_gram_kernel_ = false;
    }
    update_capacity_ = primal_kernel_->compute_update_capacity();
  }

  void refresh_capacity() {
    update_capacity_ = get_kernel().compute_update_capacity();
    if (update_capacity_ == 0) select_kernel(get_state());
  }

  void reselect_kernel() {
    std::size_t distinct_row_count = 0;
    std::size_t uncached_row_count = 0;
    for (std::size_t row = 0; row < rows_.get_row_count(); ++row) {
      distinct_row_count += was_recently_updated_[row];
      if (was_recently_updated_[row] != 0 && !gram_cache_.has_row(row)) ++uncached_row_count;
    }
    const auto update_count = static_cast<double>(std::exchange(recent_update_count_, 0));
    std::ranges::fill(was_recently_updated_, 0);
    if (!rows_.fits_in_words()) return;

    const KernelCosts gram_costs = gram_cache_.estimate_costs(distinct_row_count);
    const double cost_reduction =
        static_cast<double>(epoch_count_) * (plan_.costs.pass_cost - gram_costs.pass_cost) +
        2 * update_count * (plan_.costs.update - gram_costs.update);
    const double row_cost =
        plan_.costs.gram_row_cost + static_cast<double>(gram_cache_.get_row_bytes());
    // `cost_reduction` assumes as many epochs again; the 2 is because runs usually last longer.
    use_gram_kernel_ = options_.use_gram_kernel.value_or(
        uncached_row_count <= gram_cache_.get_free_row_count() / 2 &&
        2 * cost_reduction > row_cost * static_cast<double>(uncached_row_count));
    select_kernel(get_state());
  }

  const SignedRows& rows_;
  KernelOptions options_;
  DeadlineGracePeriod& grace_period_;
  /// The number of rows between two checks of the limits.
  std::size_t rows_per_check_ =
      (rows_.get_row_count() << 22) / (rows_.get_nonzero_count() + rows_.get_row_count() + 1) + 1;

  PrimalKernelPlan plan_;
  std::unique_ptr<PrimalKernel> primal_kernel_;
  GramRowCache gram_cache_;
  bool use_gram_kernel_;
  std::unique_ptr<EpochKernel> override_kernel_;  ///< The Gram or truncated kernel, if in use.
  std::uint64_t update_capacity_ = 0;

  std::uint64_t fingerprint_ = 0;
  UninitializedVector<std::size_t> updated_rows_;
  UninitializedVector<std::size_t> misclassified_rows_;

  std::uint64_t epoch_count_ = 0;
  /// Since the last `reselect_kernel` call.
  std::uint64_t recent_update_count_ = 0;
  std::vector<std::uint8_t> was_recently_updated_;
};

}  // namespace

std::unique_ptr<Learner> make_unit_learner(const SignedRows& rows, const KernelOptions& options,
                                           DeadlineGracePeriod& grace_period) {
  return std::make_unique<UnitLearner>(rows, options, grace_period);
}

}  // namespace percert::inline perceptron_module
