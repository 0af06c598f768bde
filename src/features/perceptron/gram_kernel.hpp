// The Gram (dual) kernel, which maintains every row's score instead of the weights.
//
// An update with row i adds the Gram row a_i . a_r to the scores, and a sign-bit scan finds the
// next mistake. It is faster if updates are few or rows are wide, and the updated rows repeat.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <variant>
#include <vector>

#include "features/perceptron/epoch_kernel.hpp"
#include "matrix/aligned_vector.hpp"

namespace percert::inline perceptron_module {

/// Gram rows computed on demand, within a memory limit. The rows must fit in machine words.
class GramRowCache {
 public:
  template <class Entry>
  struct Table {
    std::vector<AlignedVector<Entry>> storage;
    std::vector<const Entry*> rows;  ///< Null for a row that has not been computed.
  };

  /// Scores and Gram rows are padded with zeros to a multiple of this.
  static constexpr std::size_t group_size = simd::gram_group_size;

  GramRowCache(const SignedRows& rows, std::size_t max_bytes) : rows_(rows), max_bytes_(max_bytes) {
    // With 64-bit scores, a 64-bit table that fits in the CPU cache saves the widening.
    constexpr std::int64_t max_entry = std::numeric_limits<std::int32_t>::max();
    const std::int64_t squared_norm = rows.get_max_squared_norm();
    const bool needs_int64_scores =
        squared_norm > max_entry / std::int64_t{2 * min_update_capacity};
    if (squared_norm > max_entry || (needs_int64_scores && rows.get_row_count() <= 512))
      table_.emplace<1>();
  }

  /// Returns whether the entries have 32 bits rather than 64.
  bool uses_int32() const { return table_.index() == 0; }
  std::size_t get_row_bytes() const {
    return round_up(std::max(rows_.get_row_count(), 1UZ), group_size) * (uses_int32() ? 4 : 8);
  }

  /// Returns how many more rows fit; unlimited if the full matrix fits.
  std::uint64_t get_free_row_count() const {
    const std::size_t max_rows = max_bytes_ / get_row_bytes();
    return max_rows >= rows_.get_row_count() ? std::numeric_limits<std::uint64_t>::max()
                                             : max_rows - cached_row_count_;
  }

  bool has_row(std::size_t row) const {
    return cached_row_count_ != 0 &&
           std::visit([=](const auto& table) { return table.rows[row] != nullptr; }, table_);
  }

  /// Valid until clear().
  template <class Entry>
  const Entry* const* get_row_pointers() {
    auto& table = std::get<Table<Entry>>(table_);
    table.rows.resize(rows_.get_row_count());
    return table.rows.data();
  }

  /// Overwrites the weights of `primal_kernel`.
  void compute_row(std::size_t row, PrimalKernel& primal_kernel) {
    rows_.unpack_row(row, unpacked_row_);
    products_.resize(round_up(rows_.get_row_count(), group_size));
    primal_kernel.compute_gram_row(unpacked_row_, products_.data());
    const auto store_row = [&](auto& table) {
      table.rows[row] = table.storage.emplace_back(products_.begin(), products_.end()).data();
    };
    std::visit(store_row, table_);
    ++cached_row_count_;
  }

  void clear() {
    std::visit([](auto& table) { table = {}; }, table_);
    cached_row_count_ = 0;
  }

  /// Returns the costs of the Gram kernel on a run that needs `distinct_row_count` Gram rows.
  KernelCosts estimate_costs(std::size_t distinct_row_count) const {
    const double cache_lines = static_cast<double>(get_row_bytes()) / 64;
    const double cached_lines = cache_lines * static_cast<double>(distinct_row_count);
    const double line_cost = cached_lines < 1 << 14 ? 1.5 : cached_lines < 1 << 18 ? 3 : 5;
    return {static_cast<double>(rows_.get_row_count()) / 8, 30 + cache_lines * line_cost};
  }

 private:
  const SignedRows& rows_;
  std::size_t max_bytes_;
  std::size_t cached_row_count_ = 0;
  std::variant<Table<std::int32_t>, Table<std::int64_t>> table_;
  WordRow unpacked_row_;
  std::vector<std::int64_t> products_;
};

/// `primal_kernel` must hold `state`; afterwards it only computes Gram rows.
std::unique_ptr<EpochKernel> make_gram_kernel(const SignedRows& rows, WeightState state,
                                              PrimalKernel& primal_kernel, GramRowCache& cache,
                                              DeadlineGracePeriod& grace_period);

}  // namespace percert::inline perceptron_module
