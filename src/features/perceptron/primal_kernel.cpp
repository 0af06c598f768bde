// The primal kernel: one dot product per row, in the narrowest integer type that provably cannot
// overflow.
//
// Let R be the maximum row norm. By Cauchy-Schwarz, no partial sum of v . a exceeds |v| R, and an
// update adds at most R to |v| and at most the maximum entry to a weight. The current v thus
// determines a safe number of updates, after which the capacity is recomputed. A run whose weights
// stay small keeps the narrow type, whatever its length.
//
// 8-bit rows keep 16-bit weights even if v exceeds that range: v becomes a base vector whose scores
// are added to the offsets, at the cost of one pass, and the weights hold the difference from it.
#include <algorithm>
#include <cmath>
#include <limits>

#include "features/perceptron/epoch_kernel.hpp"
#include "features/perceptron/packed_rows.hpp"
#include "numeric/integers.hpp"

namespace percert::inline perceptron_module {
namespace {

/// Returns an upper bound on sqrt(value), for `value` up to 2^126.
Int128 get_sqrt_upper_bound(Int128 value) {
  auto root = static_cast<Int128>(std::sqrt(static_cast<double>(value)));
  while (root * root < value) root += 1 + (root >> 40);
  return root;
}

/// The norm of `weights` must be below 2^63, and the offsets must fit in 64 bits.
template <class Weight, class Sum, class Value>
std::uint64_t count_safe_updates(const SignedRows& rows, std::span<const Value> weights) {
  Int128 squared_norm = 0;
  Int128 max_weight = 0;
  if constexpr (sizeof(Value) == 8) {
    for (const Int128 weight : weights) {
      squared_norm += weight * weight;
      max_weight = std::max(max_weight, weight < 0 ? -weight : weight);
    }
  } else {
    const auto& kernels = simd::get_kernels<simd::NormKernels<Value>>();
    max_weight = Int128{kernels.find_max_magnitude(weights.data(), weights.size())} + 1;
    // With 32-bit sums the weights passed this test before, so their squared norm fits in 64 bits.
    const bool fits_word = sizeof(Sum) == 4 || max_weight * max_weight * weights.size() >> 63 == 0;
    if (fits_word) squared_norm = kernels.sum_squares(weights.data(), weights.size());
    for (std::size_t j = 0; !fits_word && j < weights.size(); ++j)
      squared_norm += std::int64_t{weights[j]} * weights[j];
  }
  const auto radius = static_cast<std::int64_t>(get_sqrt_upper_bound(rows.get_max_squared_norm()));
  const std::int64_t max_row_norm = std::max<std::int64_t>(radius, 1);
  const std::int64_t max_entry = std::max(mpz_get_si(get_mpz(rows.get_max_magnitude())), 1L);
  const auto max_sum = std::numeric_limits<Sum>::max() - mpz_get_si(get_mpz(rows.get_max_offset()));
  const Int128 norm_headroom = max_sum / max_row_norm - get_sqrt_upper_bound(squared_norm);
  const auto weight_headroom =
      static_cast<std::int64_t>(std::numeric_limits<Weight>::max() - max_weight);
  if (norm_headroom <= 0 || weight_headroom <= 0) return 0;
  return static_cast<std::uint64_t>(std::min(
      static_cast<std::int64_t>(norm_headroom) / max_row_norm, weight_headroom / max_entry));
}

template <class PackedRows>
class PackedPrimalKernel final : public PrimalKernel {
  using Weight = PackedRows::Weight;
  using Sum = PackedRows::Sum;
  using FullWeight = PackedRows::FullWeight;
  static constexpr bool has_base = !std::is_same_v<FullWeight, Weight>;

 public:
  explicit PackedPrimalKernel(const SignedRows& rows)
      : rows_(rows),
        matrix_(rows),
        weights_(PackedRows::get_weight_count(rows.get_column_count())),
        offsets_(rows.get_row_count()) {
    reset_offsets();
  }

  std::uint64_t compute_update_capacity() override {
    std::uint64_t capacity = count_safe_updates<Weight, Sum, Weight>(rows_, weights_);
    if constexpr (has_base) {
      if (!base_weights_.empty() || capacity < rebase_capacity) {
        AlignedVector<FullWeight> full_weights = get_total_weights();
        const auto total_capacity =
            count_safe_updates<FullWeight, Sum, FullWeight>(rows_, full_weights);
        if (capacity < std::min(total_capacity, rebase_capacity)) {
          rebase_weights(std::move(full_weights));
          capacity = count_safe_updates<Weight, Sum, Weight>(rows_, weights_);
        }
        capacity = std::min(capacity, total_capacity);
      }
    }
    return capacity < min_update_capacity ? 0 : capacity;
  }

  void run_pass(RowPass& pass) override {
    matrix_.run_pass(offsets_.data(), weights_.data(), pass);
  }

  void compute_products(std::int64_t* products) const override {
    matrix_.compute_products(weights_.data(), products);
  }

  void add_offsets(std::int64_t* scores) const override {
    for (std::size_t i = 0; i < offsets_.size(); ++i) scores[i] += offsets_[i];
  }

  WeightState get_state() override {
    const AlignedVector<FullWeight> full_weights = get_total_weights();
    WeightState state(rows_.get_column_count());
    for (std::size_t j = 0; j < state.size(); ++j) {
      if (full_weights[j] != 0) state[j] = full_weights[j];  // A default 0 does not allocate.
    }
    return state;
  }

  void load_state(const WeightState& state) override {
    AlignedVector<FullWeight> full_weights(weights_.size());
    for (std::size_t j = 0; j < state.size(); ++j)
      full_weights[j] = static_cast<FullWeight>(mpz_get_si(get_mpz(state[j])));
    if constexpr (has_base) {
      if (count_safe_updates<Weight, Sum, FullWeight>(rows_, full_weights) < rebase_capacity)
        return rebase_weights(std::move(full_weights));
      if (!base_weights_.empty()) reset_offsets();
    }
    weights_.assign(full_weights.begin(), full_weights.end());
  }

  void compute_gram_row(const WordRow& row, std::int64_t* products) override {
    if constexpr (sizeof(typename PackedRows::Word) == 1) {
      if (PackedRows::uses_column_tiles(rows_)) return matrix_.multiply_by_columns(row, products);
    }
    std::ranges::fill(weights_, 0);
    row.for_each_entry([&](auto j, auto entry) { weights_[j] = static_cast<Weight>(entry); });
    compute_products(products);
  }

 private:
  static constexpr std::uint64_t rebase_capacity = 4 * min_update_capacity;

  AlignedVector<FullWeight> get_total_weights() const {
    AlignedVector<FullWeight> full_weights(weights_.begin(), weights_.end());
    for (std::size_t j = 0; j < base_weights_.size(); ++j) full_weights[j] += base_weights_[j];
    return full_weights;
  }

  void reset_offsets() {
    base_weights_.clear();
    for (std::size_t i = 0; i < offsets_.size(); ++i)
      offsets_[i] = static_cast<Sum>(rows_.get_word_offset(i));
  }

  void rebase_weights(AlignedVector<FullWeight> full_weights) {
    reset_offsets();
    base_weights_ = std::move(full_weights);
    std::ranges::fill(weights_, 0);
    UninitializedVector<std::int64_t> products(offsets_.size());
    matrix_.compute_products(base_weights_.data(), products.data());
    for (std::size_t i = 0; i < offsets_.size(); ++i) offsets_[i] += static_cast<Sum>(products[i]);
  }

  const SignedRows& rows_;
  PackedRows matrix_;
  AlignedVector<Weight> weights_;  ///< The state minus `base_weights_`, which is 0 if empty.
  AlignedVector<FullWeight> base_weights_;
  std::vector<Sum> offsets_;
};

template <class PackedRows>
std::unique_ptr<PrimalKernel> make_packed_kernel(const SignedRows& rows) {
  return std::make_unique<PackedPrimalKernel<PackedRows>>(rows);
}

}  // namespace

PrimalKernelPlan plan_primal_kernel(const SignedRows& rows, const WeightState& state,
                                    const PrimalKernelPlan& current_plan, std::uint64_t epoch_count,
                                    RowLayout layout) {
  if (!rows.fits_in_words() || get_bit_length(rows.get_max_offset()) > 62) return {};
  Integer squared_norm;
  std::vector<std::int64_t> weights;
  weights.reserve(state.size());
  for (const Integer& weight : state) {
    add_product(squared_norm, weight, weight);
    weights.push_back(mpz_get_si(get_mpz(weight)));
  }
  if (get_bit_length(squared_norm) > 124) return {};

  // Twice the minimum, as hysteresis for a state near the limit of an integer type.
  constexpr std::uint64_t required_capacity = 2 * min_update_capacity;
  const auto estimate_total_cost = [=](const KernelCosts& costs) {
    return costs.pass_cost * static_cast<double>(epoch_count) + costs.packing_cost;
  };
  PrimalKernelPlan best_plan;
  const auto try_layout = [&]<class PackedRows>(std::type_identity<PackedRows>) {
    KernelCosts costs = PackedRows::estimate_costs(rows);
    if (make_packed_kernel<PackedRows> == current_plan.factory) costs.packing_cost = 0;
    if (layout == (PackedRows::is_dense ? RowLayout::sparse : RowLayout::dense) ||
        (best_plan.factory != nullptr &&
         estimate_total_cost(best_plan.costs) <= estimate_total_cost(costs)) ||
        rows.get_max_magnitude() > std::numeric_limits<typename PackedRows::Word>::max() ||
        count_safe_updates<typename PackedRows::FullWeight, typename PackedRows::Sum, std::int64_t>(
            rows, weights) < required_capacity) {
      return;
    }
    best_plan = {make_packed_kernel<PackedRows>, costs};
  };
  try_layout(std::type_identity<DensePackedRows<std::int8_t, std::int16_t, std::int32_t>>{});
  if (rows.is_nonnegative())
    try_layout(std::type_identity<DensePackedRows<std::uint8_t, std::int16_t, std::int32_t>>{});
  try_layout(std::type_identity<DensePackedRows<std::int16_t, std::int16_t, std::int32_t>>{});
  try_layout(std::type_identity<DensePackedRows<std::int16_t, std::int32_t, std::int32_t>>{});
  try_layout(std::type_identity<DensePackedRows<std::int32_t, std::int32_t, std::int64_t>>{});
  try_layout(std::type_identity<DensePackedRows<std::int32_t, std::int64_t, std::int64_t>>{});
  try_layout(std::type_identity<SparsePackedRows>{});
  return best_plan;
}

}  // namespace percert::inline perceptron_module
