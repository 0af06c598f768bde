
#include "percert/report/epoch_curve.hpp"

namespace percert::inline report_module {

void EpochCurve::add_value(std::uint64_t epoch, const Rational& value) {
  constexpr std::uint64_t max_bucket_count = 256;
  last_.epoch = epoch;
  last_.value = value;
  if (buckets_.empty()) first_ = last_;
  while (epoch / bucket_width_ >= max_bucket_count) double_bucket_width();
  if (buckets_.empty() || buckets_.back().min.epoch / bucket_width_ != epoch / bucket_width_) {
    buckets_.push_back({last_, last_});
  } else if (value < buckets_.back().min.value) {
    buckets_.back().min = last_;
  } else if (value > buckets_.back().max.value) {
    buckets_.back().max = last_;
  }
}

void EpochCurve::double_bucket_width() {
  bucket_width_ *= 2;
  std::vector<Bucket> merged_buckets;
  for (Bucket& bucket : buckets_) {
    if (merged_buckets.empty() ||
        merged_buckets.back().min.epoch / bucket_width_ != bucket.min.epoch / bucket_width_) {
      merged_buckets.push_back(std::move(bucket));
      continue;
    }
    if (bucket.min.value < merged_buckets.back().min.value) merged_buckets.back().min = bucket.min;
    if (bucket.max.value > merged_buckets.back().max.value) merged_buckets.back().max = bucket.max;
  }
  buckets_ = std::move(merged_buckets);
}

std::vector<EpochCurve::EpochValue> EpochCurve::get_values() const {
  if (buckets_.empty()) return {};
  std::vector<EpochValue> values{first_};
  const auto append_value = [&](const EpochValue& point) {
    if (point.epoch > values.back().epoch) values.push_back(point);
  };
  for (const Bucket& bucket : buckets_) {
    const bool is_increasing = bucket.min.epoch < bucket.max.epoch;
    append_value(is_increasing ? bucket.min : bucket.max);
    append_value(is_increasing ? bucket.max : bucket.min);
  }
  append_value(last_);
  return values;
}

}  // namespace percert::inline report_module
