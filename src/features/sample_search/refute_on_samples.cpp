// Counterexample search over samples: enumeration in size order, then random sampling.
#include <algorithm>

#include "features/sample_search/sample_space.hpp"
#include "support/splitmix.hpp"
#include "support/stop.hpp"

namespace percert::inline sample_search_module {
namespace {

/// Enumerates the samples of one shape whose most complex cell has the grid index `max_index`. It
/// is a mixed-radix counter whose digits are each row's label followed by its cells.
class SampleEnumerator {
 public:
  SampleEnumerator(std::size_t row_count, std::size_t column_count, std::size_t max_index,
                   bool has_sorted_rows)
      : row_width_(column_count + 1),
        max_index_(max_index),
        has_sorted_rows_(has_sorted_rows),
        digits_(row_count * row_width_) {
    digits_.back() = max_index;
  }

  bool has_both_classes() const {
    for (std::size_t index = row_width_; index < digits_.size(); index += row_width_) {
      if (digits_[index] != digits_[0]) return true;
    }
    return false;
  }

  void write_sample(const std::vector<Rational>& values, SmallSample& sample) const {
    auto digit = digits_.begin();
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      sample.labels[i] = static_cast<std::uint8_t>(*digit++);
      for (Rational& cell : sample.rows[i]) cell = values[*digit++];
    }
  }

  bool advance_digits() {
    std::size_t end_index = digits_.size();
    while (end_index != 0 && digits_[end_index - 1] == (is_label(end_index - 1) ? 1 : max_index_))
      digits_[--end_index] = 0;
    if (end_index == 0) return false;
    ++digits_[end_index - 1];
    if (has_sorted_rows_) {
      const std::size_t next_row = (end_index + row_width_ - 1) / row_width_ * row_width_;
      for (std::size_t index = next_row; index < digits_.size(); ++index)
        digits_[index] = digits_[index - row_width_];
    }
    // If no cell equals `max_index_`, the next sample with one differs only in the last cell.
    for (std::size_t index = 0; index < digits_.size(); ++index) {
      if (!is_label(index) && digits_[index] == max_index_) return true;
    }
    digits_.back() = max_index_;
    return true;
  }

 private:
  bool is_label(std::size_t index) const { return index % row_width_ == 0; }

  std::size_t row_width_;
  std::size_t max_index_;
  bool has_sorted_rows_;
  std::vector<std::size_t> digits_;
};

SmallSample make_zero_sample(std::size_t row_count, std::size_t column_count) {
  return {{row_count, std::vector<Rational>(column_count)}, Labels(row_count)};
}

struct SampleSearch {
  const SampleConjecture& conjecture;
  const SampleSpace space;
  const SampleSearchOptions& options;
  const Control& control;
  SampleRefutation result = {};

  SampleRefutation run_search() {
    const auto stop_reason = run_until_stopped([&] {
      control.throw_if_stopped();
      if (enumerate_space()) {
        if (result.undecided_samples == 0) result.verdict = SearchVerdict::holds;
      } else if (result.verdict == SearchVerdict::refuted) {
        result.smallest = result.undecided_samples == 0;
      } else {
        search_random_samples();
      }
    });
    if (stop_reason) result.stopped = stop_reason;
    return std::move(result);
  }

  /// Returns whether the enumeration reached the end of the space.
  bool enumerate_space() {
    for (auto row_count = space.min_rows; row_count <= space.max_rows; ++row_count) {
      for (auto width = space.min_columns; width <= space.max_columns; ++width) {
        if (!enumerate_shape(row_count, width)) return false;
      }
    }
    return true;
  }

  bool enumerate_shape(std::size_t row_count, std::size_t column_count) {
    SmallSample sample = make_zero_sample(row_count, column_count);
    for (std::size_t max_index = 0; max_index < space.values.size(); ++max_index) {
      SampleEnumerator enumerator(row_count, column_count, max_index, !options.row_order_matters);
      do {
        if (space.both_classes && !enumerator.has_both_classes()) {
          control.throw_if_stopped();
          continue;
        }
        if (result.sample_count == options.samples_in_order) return false;
        enumerator.write_sample(space.values, sample);
        if (record_sample_evaluation(conjecture, sample, result, control)) return false;
      } while (enumerator.advance_digits());
    }
    return true;
  }

  // Half of the samples use only a prefix of the grid, which makes duplicate cells and ties likely.
  SmallSample generate_sample(SplitMix& generator) const {
    const auto draw_integer = [&](std::size_t min_value, std::size_t max_value) {
      return min_value + generator.draw_below(max_value - min_value + 1);
    };
    const std::size_t row_count = draw_integer(space.min_rows, space.max_rows);
    auto sample = make_zero_sample(row_count, draw_integer(space.min_columns, space.max_columns));
    std::size_t value_count = space.values.size();
    if (value_count > 2 && generator.draw_below(2) == 0)
      value_count = draw_integer(2, draw_integer(2, value_count));
    for (std::size_t i = 0; i < row_count; ++i) {
      sample.labels[i] = static_cast<std::uint8_t>(generator.draw_below(2));
      for (Rational& cell : sample.rows[i]) cell = space.values[generator.draw_below(value_count)];
    }
    if (space.both_classes && std::ranges::min(sample.labels) == std::ranges::max(sample.labels)) {
      sample.labels[generator.draw_below(row_count)] ^= 1U;
    }
    return sample;
  }

  void search_random_samples() {
    SplitMix generator{options.seed};
    for (std::uint64_t draw_count = 0; draw_count < options.random_samples; ++draw_count) {
      if (!record_sample_evaluation(conjecture, generate_sample(generator), result, control))
        continue;
      auto shrink_result = shrink_within_space(result.counterexample, conjecture, &space, control);
      result.counterexample = std::move(shrink_result.sample);
      result.stopped = shrink_result.stopped;
      return;
    }
  }
};

}  // namespace

SampleRefutation refute_on_samples(const SampleConjecture& conjecture, const SampleSpace& space,
                                   const SampleSearchOptions& options, const Control& control) {
  return SampleSearch{conjecture, normalize_sample_space(space), options, control}.run_search();
}

}  // namespace percert::inline sample_search_module
