#include "simd/census.hpp"

#include "simd/kernels/highway.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {
namespace {

constexpr size_t census_step = lane_count<int32_t>;
constexpr size_t vectors_per_tableau_row = census_weight_count / census_step + 1;
/// Adding it rounds a float below 2^22 in magnitude to an integer, which is then in the low bits.
constexpr float float_rounding_constant = 0x1.8p23F;

/// Exact for integers below 2^22 in magnitude, and defined for any float.
HWY_INLINE uint32_t convert_to_word(float value) {
  return std::bit_cast<uint32_t>(value + float_rounding_constant) -
         std::bit_cast<uint32_t>(float_rounding_constant);
}

// Sums wrap around, which they can do only for weights that are then rejected.
HWY_INLINE size_t find_violated_constraint(const CensusConstraints& constraints,
                                           const CensusWeights& weights) {
  const ScalableTag<int32_t> d;
  constexpr int index_bits = 11;
  constexpr int32_t no_violation = 1 << index_bits;
  static_assert(max_census_constraints <= no_violation);
  auto indices = Iota(d, 0);
  auto min_keys = Set(d, no_violation);
  for (size_t first = 0; first < constraints.count; first += census_step) {
    auto scores = LoadU(d, &constraints.columns[census_weight_count][first]);
    PERCERT_UNROLL(16)
    for (size_t i = 0; i < census_weight_count; ++i) {
      scores += LoadU(d, &constraints.columns[i][first]) * Set(d, weights[i]);
    }
    scores = Max(Min(scores, Set(d, 1)), Set(d, -(1 << 19)));
    min_keys = Min(min_keys, ShiftLeft<index_bits>(scores) + indices);
    indices += Set(d, census_step);
  }
  const int32_t key = GetLane(MinOfLanes(d, min_keys));
  return key >= no_violation ? constraints.count : key & (no_violation - 1);
}

/// Whether the constraint is a combination of the tight ones with no positive factor.
bool proves_infeasibility(const CensusConstraints& constraints, const CensusTableau& tableau,
                          size_t violated, const float* pivot_row) {
  const ScalableTag<int32_t> d;
  uint32_t factor_bits = 0;
  auto differences = Zero(d);
  for (size_t first = 0; first < census_weight_count; first += census_step) {
    auto sums = Zero(d);
    for (size_t j = 0; j <= constraints.width; ++j) {
      const bool is_tight = j < constraints.width;
      const uint32_t factor = convert_to_word(is_tight ? -pivot_row[j] : tableau.denominator);
      sums += LoadU(d, &constraints.rows[is_tight ? tableau.tight[j] : violated][first]) *
              Set(d, static_cast<int32_t>(factor));
      factor_bits |= factor;
    }
    differences = differences | sums;
  }
  return factor_bits > 0 && factor_bits < max_census_entry && AllTrue(d, differences == Zero(d));
}

CensusSolveStatus run_dual_simplex(const CensusConstraints& constraints, size_t max_pivots,
                                   const CensusTableau& start, CensusTableau& tableau,
                                   CensusWeights& weights) {
  using enum CensusSolveStatus;
  const ScalableTag<float> d;
  const ScalableTag<int32_t> di;
  constexpr int32_t no_column = 0x7f000000;
  constexpr int32_t column_mask = tableau_width - 1;
  tableau = start;
  for (size_t pivot_count = 0; pivot_count < max_pivots; ++pivot_count) {
    uint32_t weight_bits = 0;
    PERCERT_UNROLL(16)
    for (size_t i = 0; i < census_weight_count; ++i) {
      const uint32_t weight = convert_to_word(tableau.rows[i][census_weight_count]);
      weights[i] = static_cast<int32_t>(weight);
      weight_bits |= weight;
    }
    const size_t violated = find_violated_constraint(constraints, weights);
    if (violated == constraints.count)
      return weight_bits < max_census_entry ? feasible : unconfirmed;

    const auto denominator = Set(d, tableau.denominator);
    const auto subtract_denominator = [=](Vector<float> values, size_t v, int32_t column) HWY_ATTR {
      const auto is_column = Iota(di, static_cast<int32_t>(v * census_step)) == Set(di, column);
      return IfThenElse(RebindMask(d, is_column), values - denominator, values);
    };

    // The constraint's slack in the present terms, and the column that raises it most cheaply.
    float coefficients[tableau_width];
    float entries[tableau_width];
    Vector<float> pivot_row[vectors_per_tableau_row];
    auto min_keys = Set(di, no_column);
    PERCERT_UNROLL(4)
    for (size_t first = 0; first < census_weight_count; first += census_step) {
      StoreU(ConvertTo(d, LoadU(di, &constraints.rows[violated][first])), d, coefficients + first);
    }
    PERCERT_UNROLL(4)
    for (size_t v = 0; v < vectors_per_tableau_row; ++v) {
      const size_t first = v * census_step;
      auto sums = Zero(d);
      PERCERT_UNROLL(16)
      for (size_t i = 0; i < census_weight_count; ++i) {
        // A coefficient is -1, 0 or 1, so fusing the exact product changes no bit.
        sums = MulAdd(Load(d, &tableau.rows[i][first]), Set(d, coefficients[i]), sums);
      }
      pivot_row[v] = sums = subtract_denominator(sums, v, census_weight_count);
      StoreU(sums, d, entries + first);
      const auto ratios = BitCast(di, Load(d, &tableau.costs[first]) / sums);
      const auto keys = (ratios & Set(di, ~column_mask)) | Iota(di, static_cast<int32_t>(first));
      min_keys =
          Min(min_keys, IfThenElse(RebindMask(di, sums > Zero(d)), keys, Set(di, no_column)));
    }
    const int32_t key = GetLane(MinOfLanes(di, min_keys));
    if (key == no_column) {
      return proves_infeasibility(constraints, tableau, violated, entries) ? infeasible
                                                                           : unconfirmed;
    }
    const auto column = static_cast<size_t>(key & column_mask);
    if (column >= constraints.width) break;

    // Lowering the pivot element by the denominator leaves its column as it is.
    const auto pivot = Set(d, entries[column]);
    const auto inverse = Set(d, 1 / tableau.denominator);
    const auto rounder = Set(d, float_rounding_constant);
    PERCERT_UNROLL(4)
    for (size_t v = 0; v < vectors_per_tableau_row; ++v) {
      pivot_row[v] = subtract_denominator(pivot_row[v], v, key & column_mask);
    }
    for (size_t i = 0; i <= census_weight_count; ++i) {
      float* const row = i < census_weight_count ? tableau.rows[i].data() : tableau.costs.data();
      const auto factor = Set(d, row[column]);
      PERCERT_UNROLL(4)
      for (size_t v = 0; v < vectors_per_tableau_row; ++v) {
        const auto values = Load(d, row + v * census_step) * pivot - pivot_row[v] * factor;
        Store((values * inverse + rounder) - rounder, d, row + v * census_step);
      }
    }
    tableau.denominator = entries[column];
    tableau.tight[column] = static_cast<uint16_t>(violated);
  }
  return unconfirmed;
}

void score_points(const CensusWeights& weights, size_t word_count, int32_t* scores,
                  uint64_t* nonnegative) {
  const ScalableTag<int32_t> d;
  auto first_scores = Zero(d);
  PERCERT_UNROLL(16)
  for (size_t i = 0; i < census_weight_count; ++i) {
    const auto lacks_input = (Iota(d, 0) & Set(d, 1 << i)) == Zero(d);
    first_scores += apply_sign(Set(d, weights[i]), VecFromMask(d, lacks_input));
  }
  StoreU(first_scores, d, scores);
  for (size_t size = census_step; size < 64 * word_count; size *= 2) {
    const auto gain = Set(d, 2 * weights[std::countr_zero(size)]);
    for (size_t i = 0; i < size; i += census_step) {
      StoreU(LoadU(d, scores + i) + gain, d, scores + size + i);
    }
  }
  for (size_t word = 0; word < word_count; ++word) {
    uint64_t negative = 0;
    PERCERT_UNROLL(16)
    for (size_t i = 0; i < 64; i += census_step) {
      negative |= get_sign_bits(LoadU(d, scores + 64 * word + i)) << i;
    }
    nonnegative[word] = ~negative;
  }
}

// Every level above `portable` has an instruction for std::popcount.
void count_points_by_input(const uint64_t* points, size_t word_count, CensusWeights& counts) {
  int32_t sums[census_weight_count] = {};
  for (size_t word = 0; word < word_count; ++word) {
    const int size = std::popcount(points[word]);
    PERCERT_UNROLL(6)
    for (size_t i = 0; i < 6; ++i) {
      const uint64_t lacks_input = ~uint64_t{0} / ((uint64_t{1} << (1U << i)) + 1);
      sums[i] += std::popcount(points[word] & ~lacks_input);
    }
    PERCERT_UNROLL(8)
    for (size_t i = 6; i < limits::census_inputs; ++i) {
      sums[i] += size & -static_cast<int>(word >> (i - 6) & 1);
    }
    sums[limits::census_inputs] += size;
  }
  PERCERT_UNROLL(16)
  for (size_t i = 0; i < census_weight_count; ++i) counts[i] = sums[i];
}

constexpr CensusKernels census_kernels{find_violated_constraint, run_dual_simplex, score_points,
                                       count_points_by_input};

}  // namespace
}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

PERCERT_EXPORT_KERNELS(census_kernels)
