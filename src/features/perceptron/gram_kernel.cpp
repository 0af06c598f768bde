#include "features/perceptron/gram_kernel.hpp"

namespace percert::inline perceptron_module {
namespace {

/// An update changes a score by at most the maximum |a_i|^2.
template <class Score, class Value>
std::uint64_t count_safe_score_updates(const SignedRows& rows, std::span<const Value> scores) {
  const auto& kernels = simd::get_kernels<simd::NormKernels<Value>>();
  const Value max_score = kernels.find_max_magnitude(scores.data(), scores.size());
  const std::int64_t headroom = std::int64_t{std::numeric_limits<Score>::max()} - max_score;
  return static_cast<std::uint64_t>(std::max<std::int64_t>(headroom, 0) /
                                    std::max<std::int64_t>(rows.get_max_squared_norm(), 1));
}

template <class Score, class Entry>
class GramKernel final : public EpochKernel {
 public:
  GramKernel(const SignedRows& rows, WeightState state, const std::vector<std::int64_t>& scores,
             PrimalKernel& primal_kernel, GramRowCache& cache, DeadlineGracePeriod& grace_period)
      : rows_(rows),
        primal_kernel_(primal_kernel),
        cache_(cache),
        grace_period_(grace_period),
        gram_rows_(cache.get_row_pointers<Entry>()),
        scores_(scores.begin(), scores.end()),
        state_(std::move(state)),
        pending_updates_(rows.get_row_count()) {}

  std::uint64_t compute_update_capacity() override {
    constexpr std::uint64_t max_capacity = 1 << 16;
    constexpr std::uint64_t flush_interval = 1 << 14;
    if (++check_count_ % flush_interval == 0) rows_.apply_pending_updates(pending_updates_, state_);
    const std::uint64_t capacity = std::min({count_safe_score_updates<Score, Score>(rows_, scores_),
                                             cache_.get_free_row_count(), max_capacity});
    return capacity < min_update_capacity ? 0 : capacity;
  }

  void run_pass(RowPass& pass) override {
    const std::size_t* const first_mistake = pass.misclassified;
    while (true) {
      kernels_.run_pass(gram_rows_, scores_.data(), rows_.get_row_count(), pass);
      if (pass.is_finished()) break;
      grace_period_.check_limits();
      cache_.compute_row(pass.get_row(), primal_kernel_);
    }
    if (pass.learn) pending_updates_.add_rows(first_mistake, pass.misclassified);
  }

  WeightState get_state() override {
    rows_.apply_pending_updates(pending_updates_, state_);
    return state_;
  }

 private:
  using Kernels = simd::GramKernels<Score, Entry>;
  const Kernels& kernels_ = simd::get_kernels<Kernels>();
  const SignedRows& rows_;
  PrimalKernel& primal_kernel_;
  GramRowCache& cache_;
  DeadlineGracePeriod& grace_period_;
  const Entry* const* gram_rows_;
  AlignedVector<Score> scores_;  ///< With the offsets: negative if and only if misclassified.
  WeightState state_;            ///< Excludes the updates in `pending_updates_`.
  PendingUpdates pending_updates_;
  std::uint64_t check_count_ = 0;
};

}  // namespace

std::unique_ptr<EpochKernel> make_gram_kernel(const SignedRows& rows, WeightState state,
                                              PrimalKernel& primal_kernel, GramRowCache& cache,
                                              DeadlineGracePeriod& grace_period) {
  std::vector<std::int64_t> scores(round_up(rows.get_row_count(), GramRowCache::group_size));
  primal_kernel.compute_products(scores.data());
  primal_kernel.add_offsets(scores.data());
  const auto make_kernel = [&]<class Score, class Entry>(Score, Entry) {
    return std::make_unique<GramKernel<Score, Entry>>(rows, std::move(state), scores, primal_kernel,
                                                      cache, grace_period);
  };
  if (!cache.uses_int32()) return make_kernel(std::int64_t{}, std::int64_t{});
  const std::uint64_t capacity = count_safe_score_updates<std::int32_t, std::int64_t>(rows, scores);
  if (capacity < 2 * min_update_capacity) return make_kernel(std::int64_t{}, std::int32_t{});
  return make_kernel(std::int32_t{}, std::int32_t{});
}

}  // namespace percert::inline perceptron_module
