#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "simd/cases/kernel_case.hpp"
#include "simd/perceptron.hpp"

namespace percert::testing {
namespace {

using namespace simd;

template <class Sum, class Word, class Weight>
Sum compute_reference_score(const Word* row, const Weight* weights, size_t width) {
  Sum sum = 0;
  for (size_t j = 0; j < width; ++j) sum += static_cast<Sum>(row[j]) * weights[j];
  return sum;
}

/// Rows with no gap between them, and weights, as large as `update_count` updates allow.
template <class Word, class Weight, class Sum>
struct IntegerProblem {
  IntegerProblem(Workload& workload, size_t update_count) {
    const size_t width = 1 + workload.size * 7 % 139;
    const auto count = static_cast<int64_t>(update_count);
    const int64_t max_product = std::numeric_limits<Sum>::max() / 2 / static_cast<int64_t>(width);
    const int64_t max_word = std::min<int64_t>(
        {std::numeric_limits<Word>::max(), std::numeric_limits<Weight>::max() / (count + 1),
         static_cast<int64_t>(std::sqrt(max_product / (count + 1))) / 2});
    const int64_t max_weight =
        std::min<int64_t>(std::numeric_limits<Weight>::max(), max_product / max_word) -
        count * max_word;
    rows = {workload.make_integers<Word>(workload.size * width + max_vector_bytes,
                                         std::is_signed_v<Word> ? -max_word : 0, max_word),
            width, width};
    weights = workload.make_integers<Weight>(width, -max_weight, max_weight,
                                             max_vector_bytes / sizeof(Weight));
  }

  IntegerRows<Word> rows;
  Weight* weights;
};

template <class Word, class Weight, class Sum>
void prepare_score_rows(Workload& workload) {
  const size_t count = workload.size;
  const auto [rows, weights] = IntegerProblem<Word, Weight, Sum>(workload, 0);
  const size_t* const indices =
      count % 3 != 0 ? nullptr
                     : workload.make_integers<size_t>(count, 0, static_cast<int64_t>(count) - 1);
  auto* const scores = workload.make_zeros<int64_t>(count);
  workload.run_kernel = std::bind_front(get_kernels<ScoringKernels<Word, Weight, Sum>>().score_rows,
                                        rows, indices, count, weights, scores);
  workload.run_reference = [=] {
    for (size_t i = 0; i < count; ++i) {
      const size_t row = indices != nullptr ? indices[i] : i;
      scores[i] = compute_reference_score<Sum>(rows.words + row * rows.stride, weights, rows.width);
    }
  };
}

template <class Word>
void prepare_combine_columns(Workload& workload) {
  using Limits = std::numeric_limits<Word>;
  constexpr size_t width = 101;
  const size_t row_count = round_up(workload.size, column_tile_rows);
  const size_t term_count = 2 * (workload.size % 7 + 12);
  const auto* const tiles =
      workload.make_integers<Word>(row_count * width, Limits::min(), Limits::max());
  const auto* const columns = workload.make_integers<uint32_t>(term_count, 0, width - 1);
  const auto* const factors = workload.make_integers<int16_t>(term_count, -255, 255);
  auto* const sums = workload.make_zeros<int64_t>(row_count);
  workload.run_kernel = std::bind_front(get_kernels<ColumnKernels<Word>>().combine_columns, tiles,
                                        width, row_count, columns, factors, term_count, sums);
  workload.run_reference = [=] {
    for (size_t i = 0; i < row_count; ++i) {
      const size_t offset = i % column_tile_rows;
      const Word* const cells = tiles + (i - offset) * width + offset;
      int64_t sum = 0;
      for (size_t k = 0; k < term_count; ++k) {
        sum += int64_t{factors[k]} * cells[columns[k] * column_tile_rows];
      }
      sums[i] = sum;
    }
  };
}

void prepare_class_bounds(Workload& workload) {
  const size_t count = workload.size;
  const auto* const scores = workload.make_integers<int64_t>(count, -(1L << 61), 1L << 61);
  const auto* const labels = workload.make_integers<uint8_t>(count, 0, 1);
  auto* const result = workload.make_zeros<std::array<int64_t, 2>>(1);
  const auto kernel = get_kernels<ClassScoreKernels>().find_class_bounds;
  workload.run_kernel = [=] { *result = kernel(scores, labels, count); };
  workload.run_reference = [=] {
    std::array bounds{-(1L << 62), 1L << 62};
    for (size_t i = 0; i < count; ++i) {
      if (labels[i] == 0) bounds[0] = std::max(bounds[0], scores[i]);
      if (labels[i] == 1) bounds[1] = std::min(bounds[1], scores[i]);
    }
    *result = bounds;
  };
}

void prepare_margin_count(Workload& workload) {
  const size_t count = workload.size;
  const auto* const scores = workload.make_integers<int64_t>(count, -(1L << 61), 1L << 61);
  const auto* const labels = workload.make_integers<uint8_t>(count, 0, 1);
  const int64_t threshold = workload.draw_integer(-(1L << 61), 1L << 61);
  const int64_t margin = workload.draw_integer(0, 1L << 60);
  auto* const result = workload.make_zeros<size_t>(1);
  const auto kernel = get_kernels<ClassScoreKernels>().count_beyond_margin;
  workload.run_kernel = [=] { *result = kernel(scores, labels, count, threshold, margin); };
  workload.run_reference = [=] {
    size_t total = 0;
    for (size_t i = 0; i < count; ++i)
      total += (scores[i] - threshold) * (2 * labels[i] - 1) > margin ? 1 : 0;
    *result = total;
  };
}

/// A random part of an epoch, and where its progress goes.
struct PassRecorder {
  PassRecorder(Workload& workload, bool may_shuffle) : progress(workload.make_zeros<size_t>(3)) {
    const size_t count = workload.size;
    const auto last = static_cast<int64_t>(count) - 1;
    if (may_shuffle && count % 3 == 0) start.order = workload.make_integers<size_t>(count, 0, last);
    start.position = static_cast<size_t>(workload.draw_integer(0, last / 8));
    start.end = count - static_cast<size_t>(workload.draw_integer(0, last / 8));
    start.misclassified = workload.make_zeros<size_t>(count);
    start.remaining_updates = 1 + count / 8;
    start.learn = count % 7 != 0;
  }

  template <class Run>
  std::function<void()> record(Run run) const {
    return [*this, run] {
      RowPass pass = start;
      run(pass);
      progress[0] = pass.position;
      progress[1] = pass.remaining_updates;
      progress[2] = static_cast<size_t>(pass.misclassified - start.misclassified);
    };
  }

  RowPass start;
  size_t* progress;
};

template <class Word, class Weight, class Sum>
void prepare_primal_pass(Workload& workload) {
  const size_t count = workload.size;
  const PassRecorder recorder(workload, true);
  const auto [rows, weights] =
      IntegerProblem<Word, Weight, Sum>(workload, recorder.start.remaining_updates);
  const auto* const sign_masks =
      workload.make_integers<Sum>(count, std::is_signed_v<Word> ? 0 : -1, 0);
  // One row in eight starts at a score of -1 or 0. The others are far from the hyperplane.
  auto* const offsets = workload.make_zeros<Sum>(count);
  for (size_t i = 0; i < count; ++i) {
    const Sum score =
        compute_reference_score<Sum>(rows.words + i * rows.stride, weights, rows.width);
    offsets[i] = workload.draw_integer(0, 7) == 3
                     ? static_cast<Sum>(-score * (sign_masks[i] | 1) - workload.draw_integer(0, 1))
                     : std::numeric_limits<Sum>::max() / 2;
  }
  workload.run_kernel =
      recorder.record(std::bind_front(get_kernels<PrimalKernels<Word, Weight, Sum>>().run_pass,
                                      PrimalRows<Word, Sum>{rows, offsets, sign_masks}, weights));
  workload.run_reference = recorder.record([=](RowPass& pass) {
    while (!pass.is_finished()) {
      const size_t row = pass.get_row();
      const Word* const entries = rows.words + row * rows.stride;
      const Sum sign = sign_masks[row] | 1;
      if (sign * compute_reference_score<Sum>(entries, weights, rows.width) + offsets[row] >= 0) {
        ++pass.position;
        continue;
      }
      for (size_t j = 0; pass.learn && j < rows.width; ++j)
        weights[j] = static_cast<Weight>(weights[j] + sign * entries[j]);
      pass.record_mistake(row);
    }
  });
}

template <class Score, class Entry>
void prepare_gram_pass(Workload& workload) {
  const size_t count = workload.size;
  const PassRecorder recorder(workload, true);
  constexpr int64_t max_score = std::numeric_limits<Score>::max() / 2;
  const int64_t max_entry =
      std::min<int64_t>(max_score / static_cast<int64_t>(count), std::numeric_limits<Entry>::max());
  auto* const scores =
      workload.make_integers<Score>(count, -max_score / 16, max_score, gram_group_size);
  auto* const gram_rows = workload.make_scratch<const Entry*>(count);
  for (size_t i = 0; i < count; ++i) {
    gram_rows[i] =
        i >= 8 ? gram_rows[i - 8]
               : workload.make_integers<Entry>(count, -max_entry, max_entry, gram_group_size);
  }
  std::fill(gram_rows + count * 7 / 8 + 1, gram_rows + count, nullptr);
  workload.run_kernel = recorder.record(
      std::bind_front(get_kernels<GramKernels<Score, Entry>>().run_pass, gram_rows, scores, count));
  workload.run_reference = recorder.record([=](RowPass& pass) {
    while (!pass.is_finished()) {
      const size_t row = pass.get_row();
      if (scores[row] >= 0) {
        ++pass.position;
        continue;
      }
      if (pass.learn) {
        if (gram_rows[row] == nullptr) return;
        for (size_t i = 0; i < count; ++i) scores[i] += gram_rows[row][i];
      }
      pass.record_mistake(row);
    }
  });
}

void prepare_filtered_pass(Workload& workload) {
  const size_t count = workload.size;
  const size_t width = 1 + count * 7 % 41;
  const size_t stride = round_up(width, pack_size);
  const PassRecorder recorder(workload, false);
  const auto shift = static_cast<int>(workload.draw_integer(0, 34));
  auto* const entries = workload.make_zeros<int64_t>(count * stride);
  const int64_t max_entry = (1L << (26 + shift)) / static_cast<int64_t>(count);
  for (size_t i = 0; i < count * width; ++i)
    entries[i / width * stride + i % width] = workload.draw_integer(-max_entry, max_entry);
  const FilteredRows rows{entries,
                          stride,
                          width,
                          workload.make_integers<int32_t>(
                              round_up(count, filter_group_size) * width, -(1 << 27), 1 << 27),
                          workload.make_integers<int32_t>(count, 0, 1 << 23, filter_group_size),
                          shift,
                          count % 2 == 0 ? 2 : 1 << 16};
  auto* const weights =
      workload.make_integers<int64_t>(width, -(1L << (26 + shift)), 1L << (26 + shift), pack_size);
  workload.run_kernel =
      recorder.record(std::bind_front(get_kernels<FilterKernels>().run_pass, rows, weights,
                                      workload.make_scratch<int64_t>(stride)));
  workload.run_reference = recorder.record([=](RowPass& pass) {
    while (!pass.is_finished()) {
      const size_t row = pass.position;
      const size_t lane = row % filter_group_size;
      const int32_t* const short_entries = rows.short_entries + (row - lane) * width + lane;
      int64_t sum = 0;
      for (size_t j = 0; j < width; ++j)
        sum += short_entries[j * filter_group_size] * (weights[j] >> shift);
      const int64_t score = (sum >> 32) + rows.short_offsets[row];
      if (score >= rows.error_bound) {
        ++pass.position;
        continue;
      }
      if (score >= -rows.error_bound) return;
      for (size_t j = 0; pass.learn && j < width; ++j) weights[j] += entries[row * stride + j];
      pass.record_mistake(row);
    }
  });
}

template <class Value>
void prepare_max_magnitude(Workload& workload) {
  const size_t count = workload.size;
  const auto* const values = workload.make_integers<Value>(count, std::numeric_limits<Value>::min(),
                                                           std::numeric_limits<Value>::max() / 2,
                                                           max_vector_bytes / sizeof(Value));
  auto* const result = workload.make_zeros<Value>(1);
  const auto kernel = get_kernels<NormKernels<Value>>().find_max_magnitude;
  workload.run_kernel = [=] { *result = kernel(values, count); };
  workload.run_reference = [=] {
    Value maximum = 0;
    for (size_t i = 0; i < count; ++i)
      maximum = std::max(maximum, static_cast<Value>(values[i] < 0 ? ~values[i] : values[i]));
    *result = maximum;
  };
}

template <class Value>
void prepare_sum_squares(Workload& workload) {
  const size_t count = workload.size;
  const int64_t max =
      std::numeric_limits<Value>::max() >> (sizeof(Value) == 2 ? 0 : std::bit_width(count) / 2);
  const auto* const values =
      workload.make_integers<Value>(count, -max, max, max_vector_bytes / sizeof(Value));
  auto* const result = workload.make_zeros<int64_t>(1);
  const auto kernel = get_kernels<NormKernels<Value>>().sum_squares;
  workload.run_kernel = [=] { *result = kernel(values, count); };
  workload.run_reference = [=] {
    *result = compute_reference_score<int64_t>(values, values, count);
  };
}

}  // namespace

KernelCases get_perceptron_cases() {
  return {
      {"score_rows-i8-i16-i32", prepare_score_rows<int8_t, int16_t, int32_t>},
      {"score_rows-u8-i16-i32", prepare_score_rows<uint8_t, int16_t, int32_t>},
      {"score_rows-i16-i16-i32", prepare_score_rows<int16_t, int16_t, int32_t>},
      {"score_rows-i8-i32-i32", prepare_score_rows<int8_t, int32_t, int32_t>},
      {"score_rows-u8-i32-i32", prepare_score_rows<uint8_t, int32_t, int32_t>},
      {"score_rows-i16-i32-i32", prepare_score_rows<int16_t, int32_t, int32_t>},
      {"score_rows-i32-i32-i32", prepare_score_rows<int32_t, int32_t, int32_t>},
      {"score_rows-i32-i32-i64", prepare_score_rows<int32_t, int32_t, int64_t>},
      {"score_rows-i8-i64-i64", prepare_score_rows<int8_t, int64_t, int64_t>},
      {"score_rows-i16-i64-i64", prepare_score_rows<int16_t, int64_t, int64_t>},
      {"score_rows-i32-i64-i64", prepare_score_rows<int32_t, int64_t, int64_t>},
      {"combine_columns-i8", prepare_combine_columns<int8_t>},
      {"combine_columns-u8", prepare_combine_columns<uint8_t>},
      {"find_class_bounds", prepare_class_bounds},
      {"count_beyond_margin", prepare_margin_count},
      {"primal_pass-i8-i16-i32", prepare_primal_pass<int8_t, int16_t, int32_t>},
      {"primal_pass-u8-i16-i32", prepare_primal_pass<uint8_t, int16_t, int32_t>},
      {"primal_pass-i16-i16-i32", prepare_primal_pass<int16_t, int16_t, int32_t>},
      {"primal_pass-i16-i32-i32", prepare_primal_pass<int16_t, int32_t, int32_t>},
      {"primal_pass-i32-i32-i64", prepare_primal_pass<int32_t, int32_t, int64_t>},
      {"primal_pass-i32-i64-i64", prepare_primal_pass<int32_t, int64_t, int64_t>},
      {"gram_pass-i32-i32", prepare_gram_pass<int32_t, int32_t>},
      {"gram_pass-i64-i32", prepare_gram_pass<int64_t, int32_t>},
      {"gram_pass-i64-i64", prepare_gram_pass<int64_t, int64_t>},
      {"filtered_pass", prepare_filtered_pass},
      {"find_max_magnitude-i16", prepare_max_magnitude<int16_t>},
      {"find_max_magnitude-i32", prepare_max_magnitude<int32_t>},
      {"find_max_magnitude-i64", prepare_max_magnitude<int64_t>},
      {"sum_squares-i16", prepare_sum_squares<int16_t>},
      {"sum_squares-i32", prepare_sum_squares<int32_t>},
  };
}

}  // namespace percert::testing
