// The rows (x, -1) as integers with a common denominator, and the exact sums for least squares.
// With a bias, the last element of a weight vector is the threshold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "linalg/number_conversion.hpp"
#include "matrix/storage.hpp"

namespace percert::inline linalg_module {

/// A nonzero entry. Value is std::int64_t or Integer.
template <class Value>
struct ScaledRowEntry {
  std::uint32_t index = 0;
  Value value = 0;
};

using IntegerVisitor = std::function<void(const Integer&)>;

/// Checks a Control once per 100,000 units of work.
class LimitPoller {
 public:
  explicit LimitPoller(const Control& control) : control_(control) {}

  void record_work(std::size_t cost) {
    work_since_check_ += cost + 8;
    if (work_since_check_ < 100'000) return;
    work_since_check_ = 0;
    control_.throw_if_stopped();
  }

 private:
  const Control& control_;
  std::size_t work_since_check_ = 0;
};

/// The maximum and the sum of the squared norms of the integer rows.
struct SquaredRowNorms {
  Integer max;
  Integer sum;
};

class IntegerScaledRows {
 public:
  /// Throws InputError if the common denominator exceeds the digit limit.
  IntegerScaledRows(Matrix matrix, bool with_bias, const Control& control);

  std::size_t get_row_count() const { return matrix_.rows(); }
  std::size_t get_column_count() const { return column_scales_.size() + (has_bias_ ? 1 : 0); }
  bool has_bias() const { return has_bias_; }
  bool is_sparse() const { return matrix_.get_storage().is_sparse(); }
  std::size_t get_stored_entry_count() const;  ///< Dense storage counts every entry.
  const Integer& get_denominator() const { return denominator_; }

  /// Calls visit(index, entries) for each row, with a span of ScaledRowEntry in ascending column
  /// order. `cost_per_entry` is the approximate number of limbs that `visit` processes per entry.
  template <class Visit>
  void for_each_row(const Control& control, std::size_t cost_per_entry, const Visit& visit) const {
    const auto visit_rows = [&]<class Value>(std::vector<ScaledRowEntry<Value>> entries) {
      LimitPoller poller(control);
      for (std::size_t i = 0; i < get_row_count(); ++i) {
        const std::size_t entry_count = load_row(i, entries.data());
        visit(i, std::span<const ScaledRowEntry<Value>>(entries.data(), entry_count));
        poller.record_work((entry_count + 1) * cost_per_entry * limbs_per_entry_);
      }
    };
    const std::size_t capacity = get_column_count() + 1;
    if (is_narrow_) return visit_rows(std::vector<ScaledRowEntry<std::int64_t>>(capacity));
    visit_rows(std::vector<ScaledRowEntry<Integer>>(capacity));
  }

  /// For the matrix X of numerators: each |row|^2, X^T X, X X^T, and X^T multipliers.
  void for_each_squared_norm(const Control& control, const IntegerVisitor& visit) const;
  SquaredRowNorms compute_squared_norms(const Control& control) const;
  IntegerRows compute_column_gram(const Control& control) const;
  IntegerRows compute_row_gram(const Control& control) const;
  std::vector<Integer> multiply_transposed(const std::vector<Integer>& multipliers,
                                           const Control& control) const;

  /// Visits the numerator of each target - row . weights, and returns their common denominator.
  Integer for_each_residual(const FractionVector& targets, const FractionVector& weights,
                            const Control& control, const IntegerVisitor& visit) const;

 private:
  std::size_t load_row(std::size_t row, ScaledRowEntry<std::int64_t>* entries) const;
  std::size_t load_row(std::size_t row, ScaledRowEntry<Integer>* entries) const;

  Matrix matrix_;
  bool has_bias_;
  Integer denominator_;
  /// The multiplier of each column's words, and of a rounded cell's significand by exponent.
  std::vector<Integer> column_scales_;
  std::map<int, Integer> exponent_scales_;
  /// Whether all sums of products of two entries fit 128 bits; the column scales then fit 64.
  bool is_narrow_ = false;
  std::vector<std::int64_t> narrow_column_scales_;
  std::size_t limbs_per_entry_ = 1;
};

}  // namespace percert::inline linalg_module
