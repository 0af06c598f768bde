#include "simd/perceptron.hpp"

#include "simd/kernels/integer_products.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {
namespace {

/// Advances `row` to the next mistake and returns true, or until fewer than four rows remain.
template <class Word, class Weight, class Sum>
HWY_INLINE bool find_mistake_in_row_groups(const PrimalRows<Word, Sum>& table,
                                           const Weight* weights, size_t& row, size_t end) {
  const typename FourScores<Sum>::Tag d;
  const size_t stride = table.rows.stride;
  for (; row + 4 <= end; row += 4) {
    const Word* const first = table.rows.words + row * stride;
    const FourScores<Sum> group_scores = score_four_rows<Sum>(
        {first, first + stride, first + 2 * stride, first + 3 * stride}, weights, table.rows.width);
    uint64_t mistakes = 0;
    PERCERT_UNROLL(2)
    for (size_t r = 0; r < 4; r += group_scores.step) {
      auto scores = group_scores.vectors[r / group_scores.step];
      if constexpr (std::is_unsigned_v<Word>) {
        scores = apply_sign(scores, LoadU(d, table.sign_masks + row + r));
      }
      mistakes |= get_sign_bits(scores + LoadU(d, table.offsets + row + r)) << r;
    }
    if (mistakes != 0) {
      row += std::countr_zero(mistakes);
      return true;
    }
  }
  return false;
}

template <class Word, class Weight, class Sum>
void run_primal_pass(const PrimalRows<Word, Sum>& shared_table, Weight* weights,
                     RowPass& shared_pass) {
  const ScalableTag<Weight> d;
  constexpr size_t step = lane_count<Weight>;
  // Local copies cannot alias the weights, so they stay in registers.
  const PrimalRows<Word, Sum> table = shared_table;
  RowPass pass = shared_pass;
  const auto [words, stride, width] = table.rows;
  const size_t last_vector = (width - 1) / step * step;
  const auto last_mask = VecFromMask(d, FirstN(d, width - last_vector));
  const bool use_row_groups = pass.order == nullptr;

  while (!pass.is_finished()) {
    const bool is_mistake_found =
        use_row_groups && find_mistake_in_row_groups(table, weights, pass.position, pass.end);
    if (pass.position == pass.end) break;
    const size_t row = pass.get_row();
    const Word* const entries = words + row * stride;
    const Sum sign_mask = std::is_unsigned_v<Word> ? table.sign_masks[row] : 0;
    if (!is_mistake_found &&
        (score_row<Sum>(entries, weights, width) ^ sign_mask) - sign_mask + table.offsets[row] >=
            0) {
      ++pass.position;
      continue;
    }
    if (pass.learn) {
      const auto add_update = [=](size_t j, Vector<Weight> values) HWY_ATTR {
        const auto change = apply_sign(values, Set(d, static_cast<Weight>(sign_mask)));
        StoreU(LoadU(d, weights + j) + change, d, weights + j);
      };
      for (size_t j = 0; j < last_vector; j += step) add_update(j, load_widened(d, entries + j));
      add_update(last_vector, And(load_widened(d, entries + last_vector), last_mask));
    }
    pass.record_mistake(row);
  }
  shared_pass = pass;
}

/// Four vectors of scores, which stay in registers while Gram rows are added to them.
template <class Score>
struct ScoreBlock {
  using Tag = ScalableTag<Score>;
  static constexpr size_t step = lane_count<Score>;
  static constexpr size_t size = 4 * step;
  static_assert(gram_group_size % size == 0);

  Vector<Score> vectors[4];

  HWY_INLINE static ScoreBlock load(const Score* scores) {
    return {{LoadU(Tag(), scores), LoadU(Tag(), scores + step), LoadU(Tag(), scores + 2 * step),
             LoadU(Tag(), scores + 3 * step)}};
  }
  HWY_INLINE void store(Score* scores) const {
    PERCERT_UNROLL(4)
    for (size_t v = 0; v < 4; ++v) StoreU(vectors[v], Tag(), scores + v * step);
  }
  template <class Entry>
  HWY_INLINE void add_gram_row(const Entry* products) {
    PERCERT_UNROLL(4)
    for (size_t v = 0; v < 4; ++v) vectors[v] += load_widened(Tag(), products + v * step);
  }
  HWY_INLINE uint64_t find_negative_scores() const {
    return (get_sign_bits(vectors[0]) | get_sign_bits(vectors[1]) << step) |
           (get_sign_bits(vectors[2]) | get_sign_bits(vectors[3]) << step) << 2 * step;
  }
};

/// Adds gram_rows[k] for each k in [first_update, update_count) to the block at row `first`.
template <class Score, class Entry>
HWY_INLINE void apply_gram_rows(const Entry* const* gram_rows, size_t first_update,
                                size_t update_count, Score* scores, size_t first) {
  auto block = ScoreBlock<Score>::load(scores + first);
  for (size_t k = first_update; k < update_count; ++k) block.add_gram_row(gram_rows[k] + first);
  block.store(scores + first);
}

template <class Score, class Entry>
void run_shuffled_gram_pass(const Entry* const* gram_rows, Score* scores, size_t count,
                            RowPass& pass) {
  while (!pass.is_finished()) {
    size_t position = pass.position;
    while (position < pass.end && scores[pass.order[position]] >= 0) ++position;
    pass.position = position;
    if (position == pass.end) return;
    const size_t row = pass.order[position];
    if (pass.learn) {
      const Entry* const products = gram_rows[row];
      if (products == nullptr) return;
      for (size_t first = 0; first < count; first += ScoreBlock<Score>::size) {
        apply_gram_rows(&products, 0, 1, scores, first);
      }
    }
    pass.record_mistake(row);
  }
}

// Updates are deferred in batches, so that a score is loaded and stored twice for each batch, not
// once for each update. A block receives the batch's earlier updates when the scan reaches it, its
// own as they are found, and the later ones when the batch ends.
template <class Score, class Entry>
void run_gram_pass(const Entry* const* gram_rows, Score* scores, size_t count,
                   RowPass& shared_pass) {
  if (shared_pass.order) return run_shuffled_gram_pass(gram_rows, scores, count, shared_pass);
  using Block = ScoreBlock<Score>;
  constexpr size_t max_batch_size = 64;
  // Long Gram rows come from main memory, and the processor prefetches only a few at a time.
  const size_t batch_size = count * sizeof(Entry) <= 8192 ? max_batch_size : 8;
  RowPass pass = shared_pass;
  bool lacks_gram_row = false;
  while (!pass.is_finished() && !lacks_gram_row) {
    const Entry* batch[max_batch_size];
    size_t update_count = 0;
    const size_t* const updated_rows = pass.misclassified;
    const size_t scan_start = pass.position - pass.position % Block::size;
    size_t scan_end = scan_start;
    uint64_t unvisited = ~uint64_t{0} << (pass.position - scan_start);
    for (bool is_stopped = false; !is_stopped; unvisited = ~uint64_t{0}) {
      const size_t first = scan_end;
      scan_end += Block::size;
      Block block = Block::load(scores + first);
      for (size_t k = 0; k < update_count; ++k) block.add_gram_row(batch[k] + first);
      while (!is_stopped) {
        const uint64_t mistakes = block.find_negative_scores() & unvisited;
        const size_t row = first + std::countr_zero(mistakes);
        if (mistakes == 0 || row >= pass.end) {
          pass.position = pass.end;
          is_stopped = scan_end >= pass.end;
          break;
        }
        pass.position = row;
        if (pass.learn) {
          is_stopped = lacks_gram_row = gram_rows[row] == nullptr;
          if (lacks_gram_row) break;
          block.add_gram_row((batch[update_count++] = gram_rows[row]) + first);
        }
        unvisited = mistakes ^ (0 - mistakes);
        pass.record_mistake(row);
        is_stopped = update_count == batch_size || pass.remaining_updates == 0;
      }
      block.store(scores + first);
    }
    size_t applied_count = 0;
    for (size_t first = 0; update_count != 0 && first < count; first += Block::size) {
      while (applied_count < update_count && updated_rows[applied_count] < first + Block::size) {
        ++applied_count;
      }
      const size_t first_update = first < scan_end ? applied_count : 0;
      if (first_update < update_count)
        apply_gram_rows(batch, first_update, update_count, scores, first);
    }
  }
  shared_pass = pass;
}

/// The filter scores of one vector of rows. Even and odd rows have a vector of 64-bit sums each.
HWY_INLINE Vector<int32_t> compute_filter_scores(const FilteredRows& rows, size_t first,
                                                 const int64_t* short_weights) {
  const ScalableTag<int32_t> d;
  const ScalableTag<int64_t> d64;
  const size_t offset = first % filter_group_size;
  const int32_t* entries = rows.short_entries + (first - offset) * rows.width + offset;
  auto even = Zero(d64);
  auto odd = Zero(d64);
  PERCERT_UNROLL(2)
  for (size_t j = 0; j < rows.width; ++j, entries += filter_group_size) {
    const auto weight = BitCast(d, Set(d64, short_weights[j]));
    const auto column = LoadU(d, entries);
    even += MulEven(column, weight);
    odd += MulEven(shift_odd_lanes_down(column), weight);
  }
  return OddEven(BitCast(d, odd), shift_odd_lanes_down(BitCast(d, even))) +
         LoadU(d, rows.short_offsets + first);
}

void run_filtered_pass(const FilteredRows& shared_rows, int64_t* weights, int64_t* short_weights,
                       RowPass& shared_pass) {
  const ScalableTag<int32_t> d;
  const ScalableTag<int64_t> d64;
  const FilteredRows rows = shared_rows;
  RowPass pass = shared_pass;
  for (size_t j = 0; j < rows.width; j += lane_count<int64_t>) {
    StoreU(ShiftRightSame(LoadU(d64, weights + j), rows.weight_shift), d64, short_weights + j);
  }
  while (!pass.is_finished()) {
    const size_t skipped = pass.position % lane_count<int32_t>;
    const size_t first = pass.position - skipped;
    const auto scores = compute_filter_scores(rows, first, short_weights);
    const uint64_t candidates = get_mask_bits(d, scores < Set(d, rows.error_bound)) >> skipped;
    if (candidates == 0) {
      pass.position = HWY_MIN(first + lane_count<int32_t>, pass.end);
      continue;
    }
    const size_t row = pass.position + std::countr_zero(candidates);
    pass.position = HWY_MIN(row, pass.end);
    const uint64_t mistakes = get_mask_bits(d, scores < Set(d, -rows.error_bound));
    if (row >= pass.end || (mistakes >> (row - first) & 1) == 0) break;
    const int64_t* const entries = rows.entries + row * rows.stride;
    for (size_t j = 0; pass.learn && j < rows.width; j += lane_count<int64_t>) {
      const auto sum = LoadU(d64, weights + j) + LoadU(d64, entries + j);
      StoreU(sum, d64, weights + j);
      StoreU(ShiftRightSame(sum, rows.weight_shift), d64, short_weights + j);
    }
    pass.record_mistake(row);
  }
  shared_pass = pass;
}

template <class Value>
Value find_max_magnitude(const Value* values, size_t count) {
  const ScalableTag<Value> d;
  auto maximum = Zero(d);
  for (size_t i = 0; i < count; i += lane_count<Value>) {
    const auto vector = LoadU(d, values + i);
    maximum = Max(maximum, Xor(vector, BroadcastSignBit(vector)));
  }
  return GetLane(MaxOfLanes(d, maximum));
}

template <class Value>
int64_t sum_squares(const Value* values, size_t count) {
  const ScalableTag<int64_t> d64;
  auto sums = Zero(d64);
  for (size_t i = 0; i < count; i += lane_count<Value>) {
    const auto vector = LoadU(ScalableTag<Value>(), values + i);
    if constexpr (sizeof(Value) == 2) {
      const auto pairs = BitCast(d64, multiply_lanes<int32_t, int16_t>(vector, vector));
      sums += And(pairs, Set(d64, 0xffff'ffff)) + shift_odd_lanes_down(pairs);
    } else {
      sums += multiply_lanes<int64_t, int32_t>(vector, vector);
    }
  }
  return sum_lanes(sums);
}

template <class Word, class Weight, class Sum>
constexpr PrimalKernels<Word, Weight, Sum> primal_kernels{run_primal_pass<Word, Weight, Sum>};
template <class Score, class Entry>
constexpr GramKernels<Score, Entry> gram_kernels{run_gram_pass<Score, Entry>};
constexpr FilterKernels filter_kernels{run_filtered_pass};
template <class Value>
constexpr NormKernels<Value> norm_kernels{find_max_magnitude<Value>, sum_squares<Value>};
constexpr NormKernels<int64_t> wide_norm_kernels{find_max_magnitude<int64_t>, nullptr};

}  // namespace
}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

PERCERT_EXPORT_KERNELS(primal_kernels<int8_t, int16_t, int32_t>)
PERCERT_EXPORT_KERNELS(primal_kernels<uint8_t, int16_t, int32_t>)
PERCERT_EXPORT_KERNELS(primal_kernels<int16_t, int16_t, int32_t>)
PERCERT_EXPORT_KERNELS(primal_kernels<int16_t, int32_t, int32_t>)
PERCERT_EXPORT_KERNELS(primal_kernels<int32_t, int32_t, int64_t>)
PERCERT_EXPORT_KERNELS(primal_kernels<int32_t, int64_t, int64_t>)
PERCERT_EXPORT_KERNELS(gram_kernels<int32_t, int32_t>)
PERCERT_EXPORT_KERNELS(gram_kernels<int64_t, int32_t>)
PERCERT_EXPORT_KERNELS(gram_kernels<int64_t, int64_t>)
PERCERT_EXPORT_KERNELS(filter_kernels)
PERCERT_EXPORT_KERNELS(norm_kernels<int16_t>)
PERCERT_EXPORT_KERNELS(norm_kernels<int32_t>)
PERCERT_EXPORT_KERNELS(wide_norm_kernels)
