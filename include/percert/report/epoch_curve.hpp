/// @file
/// A learning curve in bounded memory.
#pragma once

#include <cstdint>
#include <vector>

#include "percert/core/numbers.hpp"

namespace percert::inline report_module {

/// A per-epoch series in bounded memory. Keeps the first and last values, and the minimum and
/// maximum of each of at most 256 equal-width buckets of epochs.
class EpochCurve {
 public:
  /// One point of the series.
  struct EpochValue {
    std::uint64_t epoch = 0;  ///< The epoch number.
    Rational value;           ///< The value at `epoch`.
  };

  /// Appends a point. `epoch` must increase from call to call.
  void add_value(std::uint64_t epoch, const Rational& value);
  /// Returns the retained points in ascending epoch order.
  std::vector<EpochValue> get_values() const;
  /// Returns the number of epochs per bucket.
  std::uint64_t get_bucket_width() const { return bucket_width_; }

 private:
  struct Bucket {
    EpochValue min;
    EpochValue max;
  };

  void double_bucket_width();

  std::vector<Bucket> buckets_;
  std::uint64_t bucket_width_ = 1;
  EpochValue first_;
  EpochValue last_;
};

}  // namespace percert::inline report_module
