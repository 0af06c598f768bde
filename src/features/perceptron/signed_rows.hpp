// A training problem in integers.
//
// With common denominator D and bias input B, row i becomes a_i = y_i D (x_i, B). The state v is
// the sum of the rows that caused updates, so the weights are initial weights + v rate / D, and the
// last entry of v is subtracted from the threshold. The initial unit, the rate and the tie rule
// reduce to one integer per row: row i is misclassified if and only if v . a_i + offset_i < 0.
// Entries are computed on demand, so a large D costs memory only in the state and the offsets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "features/perceptron/learner.hpp"
#include "matrix/scorer.hpp"
#include "model/labeled_matrix_view.hpp"
#include "percert/training.hpp"

namespace percert::inline perceptron_module {

/// Returns whether a row with `label` is misclassified if weights . x - threshold has `sign`.
inline bool is_mistake(int sign, bool label, TieRule ties) {
  return sign == 0 ? label || ties == TieRule::mistake : (sign > 0) != label;
}

struct WordRow {
  UninitializedVector<std::int32_t> values;
  UninitializedVector<std::uint32_t> columns;  ///< Empty if the row is dense.

  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    const std::int32_t* const entries = values.data();
    const std::size_t entry_count = values.size();
    if (columns.empty()) {
      for (std::size_t j = 0; j < entry_count; ++j) visit(j, entries[j]);
    } else {
      for (std::size_t k = 0; k < entry_count; ++k) visit(std::size_t{columns[k]}, entries[k]);
    }
  }
};

/// Updates that are not yet applied to a state; there must be fewer than 2^31.
struct PendingUpdates {
  explicit PendingUpdates(std::size_t row_count) : counts(row_count) {}
  void add_row(std::size_t row) {
    if (counts[row]++ == 0) [[unlikely]]
      record_updated_row(row);
  }
  void add_rows(const std::size_t* begin, const std::size_t* end) {
    for (; begin != end; ++begin) add_row(*begin);
  }
  [[gnu::noinline]] void record_updated_row(std::size_t row) { updated_rows.push_back(row); }

  std::vector<std::uint32_t> counts;
  RowIndices updated_rows;
};

class SignedRows {
 public:
  /// `data` and `initial_unit` must outlive this. Throws InputError if D exceeds its limit.
  SignedRows(const LabeledMatrixView& data, const TrainingOptions& options,
             const Unit& initial_unit, DeadlineGracePeriod& grace_period);

  std::size_t get_row_count() const { return data_.get_row_count(); }
  std::size_t get_column_count() const { return factors_.size() + 1; }
  std::size_t get_nonzero_count() const { return nonzero_count_; }
  /// Returns D.
  const Integer& get_denominator() const { return denominator_; }
  /// Returns an upper bound on the magnitude of an entry.
  const Integer& get_max_magnitude() const { return max_magnitude_; }
  /// Returns whether each entry is 0 or has the sign of its row.
  bool is_nonnegative() const { return is_nonnegative_; }
  int get_sign(std::size_t row) const { return data_.get_label_sign(row); }

  /// Returns whether every |a_i|^2 is below 2^62, a precondition of the next two methods.
  bool fits_in_words() const { return fits_in_words_; }
  std::int64_t get_max_squared_norm() const { return max_squared_norm_; }
  void unpack_row(std::size_t row, WordRow& destination) const;

  using EntryVisitor = std::function<void(std::size_t column, const Integer& entry)>;
  void for_each_entry(std::size_t row, const EntryVisitor& visit) const;

  Integer get_offset(std::size_t row) const;
  /// The offset must fit in 64 bits.
  std::int64_t get_word_offset(std::size_t row) const;
  const Integer& get_max_offset() const { return max_offset_; }

  /// Returns a linear hash, modulo 2^64, of a row or a state.
  std::uint64_t get_fingerprint(std::size_t row) const { return fingerprints_[row]; }
  std::uint64_t get_fingerprint(const WeightState& state) const;

  void apply_pending_updates(PendingUpdates& updates, WeightState& state) const;

  Unit to_unit(const WeightState& state) const;
  /// Returns the maximum |(x, B)|^2.
  Rational compute_radius_squared(const Control& control) const;

 private:
  void scale_columns(const Rational& bias_input, DeadlineGracePeriod& grace_period);
  void compute_row_statistics(DeadlineGracePeriod& grace_period);
  void compute_offsets(const Rational& rate, DeadlineGracePeriod& grace_period);
  Integer to_entry(const RoundedCell& cell) const;
  void add_word_updates(const PendingUpdates& updates, WeightState& state) const;
  void add_column_updates(const PendingUpdates& updates, WeightState& state) const;

  const LabeledMatrixView& data_;
  const MatrixStorage& storage_;
  const Unit& initial_unit_;
  TieRule tie_rule_;

  Integer denominator_;
  /// The change of a weight, and of the threshold, per unit of the state.
  Rational weight_step_;
  Rational threshold_step_;
  /// D x is a column's word times its factor. `bias_` is D B.
  std::vector<Integer> factors_;
  std::vector<std::int32_t> word_factors_;
  Integer bias_;

  Integer max_magnitude_;
  bool is_nonnegative_ = true;
  bool fits_in_words_ = false;
  std::int64_t max_squared_norm_ = 0;
  std::size_t nonzero_count_ = 0;

  std::vector<Integer> offsets_;  ///< Empty if the initial unit is zero.
  Integer max_offset_ = 1;

  std::vector<std::int32_t> column_keys_;
  std::vector<std::uint64_t> fingerprints_;
};

}  // namespace percert::inline perceptron_module
