#include "simd/words.hpp"

#include "simd/kernels/integer_products.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {
namespace {

template <class Word>
void narrow_words(const int64_t* values, size_t count, Word* words) {
  for_each_vector<int64_t>(count, [=](auto d, size_t i) HWY_ATTR {
    store_truncated(LoadU(d, values + i), d, words + i);
  });
}

template <class Word>
void copy_signed_rows(const Word* words, size_t width, const size_t* indices, size_t count,
                      const uint8_t* labels, Word* copies, Word* minima, Word* maxima) {
  for (size_t i = 0; i < count; ++i, copies += width) {
    const Word* const row = words + indices[i] * width;
    const Word sign_mask = labels != nullptr && labels[indices[i]] == 0 ? -1 : 0;
    const auto copy = [=](auto d, size_t j) HWY_ATTR {
      const auto values = apply_sign(LoadU(d, row + j), Set(d, sign_mask));
      StoreU(values, d, copies + j);
      StoreU(Min(values, LoadU(d, minima + j)), d, minima + j);
      StoreU(Max(values, LoadU(d, maxima + j)), d, maxima + j);
    };
    // A word may be copied twice, so the last vector overlaps the previous one.
    constexpr size_t step = lane_count<Word>;
    if (width < step) {
      for (size_t j = 0; j < width; ++j) copy(CappedTag<Word, 1>(), j);
    } else {
      for (size_t j = 0; j + step < width; j += step) copy(ScalableTag<Word>(), j);
      copy(ScalableTag<Word>(), width - step);
    }
  }
}

/// words - centres, rounded to doubles.
template <class D, class Word>
HWY_INLINE Vec<D> load_centred(D d, const Word* words, const int64_t* centres) {
  const RebindToSigned<D> d64;
  const auto differences = load_widened(d64, words) - LoadU(d64, centres);
  if constexpr (sizeof(Word) == 8) {
    return ConvertTo(d, differences);
  } else {
    const auto constant = Set(d, rounding_constant);
    return BitCast(d, differences + BitCast(d64, constant)) - constant;
  }
}

template <class Word>
void accumulate_moments(const Word* words, size_t width, const size_t* indices, size_t count,
                        const int64_t* centres, double* sums, double* squares) {
  for (size_t i = 0; i < count; ++i) {
    const Word* const row = words + indices[i] * width;
    for_each_vector<double>(width, [=](auto d, size_t j) HWY_ATTR {
      const auto values = load_centred(d, row + j, centres + j);
      StoreU(LoadU(d, sums + j) + values, d, sums + j);
      StoreU(LoadU(d, squares + j) + values * values, d, squares + j);
    });
  }
}

template <class Word>
void standardize_row(const Word* words, size_t width, const int64_t* centres, const double* factors,
                     double* values) {
  for_each_vector<double>(width, [=](auto d, size_t j) HWY_ATTR {
    StoreU(load_centred(d, words + j, centres + j) * LoadU(d, factors + j), d, values + j);
  });
}

template <class Word>
void scale_row(const Word* words, size_t width, const int32_t* factors, int32_t sign,
               int32_t* values) {
  if constexpr (sizeof(Word) == 8) {
    narrow_words(words, width, values);
    scale_row(values, width, factors, sign, values);
  } else {
    for_each_vector<int32_t>(width, [=](auto d, size_t j) HWY_ATTR {
      const auto products = load_widened(d, words + j) * LoadU(d, factors + j);
      StoreU(apply_sign(products, Set(d, sign >> 1)), d, values + j);
    });
  }
}

template <class Word>
void narrow_row(const int32_t* values, size_t width, int32_t sign, Word* words) {
  using Lane = std::conditional_t<sizeof(Word) == 8, int64_t, int32_t>;
  for_each_vector<Lane>(width, [=](auto d, size_t j) HWY_ATTR {
    store_truncated(apply_sign(load_widened(d, values + j), Set(d, sign >> 1)), d, words + j);
  });
}

MagnitudeSummary summarize_words(const int64_t* values, size_t count) {
  const ScalableTag<int64_t> d;
  auto bits = Zero(d);
  auto zero_counts = Zero(d);
  size_t i = 0;
  for (; i + lane_count<int64_t> <= count; i += lane_count<int64_t>) {
    const auto vector = LoadU(d, values + i);
    bits = Or(bits, apply_sign(vector, BroadcastSignBit(vector)));
    zero_counts -= VecFromMask(d, vector == Zero(d));
  }
  MagnitudeSummary summary{or_lanes(bits), i - static_cast<size_t>(sum_lanes(zero_counts))};
  for (; i < count; ++i) {
    const auto value = static_cast<uint64_t>(values[i]);
    summary.magnitude_bits |= values[i] < 0 ? 0 - value : value;
    summary.nonzero_count += value != 0 ? 1 : 0;
  }
  return summary;
}

RowSummary summarize_row(const int32_t* values, const int32_t* keys, size_t width) {
  const ScalableTag<int32_t> d;
  const ScalableTag<uint64_t> d64;
  auto fingerprints = Zero(d64);
  auto squares = Zero(ScalableTag<int64_t>());
  size_t zero_count = 0;
  size_t j = 0;
  for (; j + lane_count<int32_t> <= width; j += lane_count<int32_t>) {
    const auto vector = LoadU(d, values + j);
    fingerprints += BitCast(d64, multiply_lanes<int64_t, int32_t>(vector, LoadU(d, keys + j)));
    squares += multiply_lanes<int64_t, int32_t>(vector, vector);
    zero_count += CountTrue(d, vector == Zero(d));
  }
  RowSummary summary{sum_lanes(fingerprints), sum_lanes(squares), j - zero_count};
  for (; j < width; ++j) {
    summary.fingerprint += static_cast<uint64_t>(int64_t{values[j]} * keys[j]);
    summary.squared_norm += int64_t{values[j]} * values[j];
    summary.nonzero_count += values[j] != 0 ? 1 : 0;
  }
  return summary;
}

void add_scaled_row(const int32_t* values, size_t width, int32_t factor, int64_t* sums) {
  for_each_vector<int64_t>(width, [=](auto d, size_t j) HWY_ATTR {
    StoreU(LoadU(d, sums + j) + multiply_low_halves(load_widened(d, values + j), Set(d, factor)), d,
           sums + j);
  });
}

template <class Word>
constexpr WordKernels<Word> word_kernels{narrow_words<Word>,       copy_signed_rows<Word>,
                                         accumulate_moments<Word>, standardize_row<Word>,
                                         scale_row<Word>,          narrow_row<Word>};
constexpr SummaryKernels summary_kernels{summarize_words, summarize_row, add_scaled_row};

}  // namespace
}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

PERCERT_EXPORT_KERNELS(word_kernels<int8_t>)
PERCERT_EXPORT_KERNELS(word_kernels<int16_t>)
PERCERT_EXPORT_KERNELS(word_kernels<int32_t>)
PERCERT_EXPORT_KERNELS(word_kernels<int64_t>)
PERCERT_EXPORT_KERNELS(summary_kernels)
