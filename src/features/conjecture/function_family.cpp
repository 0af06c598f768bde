#include "features/conjecture/function_space.hpp"

#include <algorithm>
#include <bit>

#include "features/conjecture/structural_properties.hpp"
#include "numeric/subset_sums.hpp"
#include "percert/census.hpp"
#include "support/limits.hpp"

namespace percert::inline conjecture_module {
namespace {

/// Families that are parameterized by independent bits.
struct AllTables {
  static std::size_t count_free_bits(std::size_t input_count) { return 1UZ << input_count; }
  static bool get_value(const std::vector<bool>& free_bits, std::size_t x) { return free_bits[x]; }
};
struct SymmetricTables {
  static std::size_t count_free_bits(std::size_t input_count) { return input_count + 1; }
  static bool get_value(const std::vector<bool>& free_bits, std::size_t x) {
    return free_bits[static_cast<std::size_t>(std::popcount(x))];
  }
};
struct SelfDualTables {
  static std::size_t count_free_bits(std::size_t input_count) { return 1UZ << (input_count - 1); }
  static bool get_value(const std::vector<bool>& free_bits, std::size_t x) {
    return get_self_dual_value(free_bits, x);
  }
};

template <class Tables>
TruthTable make_table(std::size_t input_count, const std::vector<bool>& free_bits) {
  return make_table_from_predicate(input_count,
                                   [&](std::size_t x) { return Tables::get_value(free_bits, x); });
}

template <class Tables>
void enumerate_free_bits(std::size_t input_count, const FunctionSink& sink, const Control&) {
  std::vector<bool> free_bits(Tables::count_free_bits(input_count));
  for (std::uint64_t bit_pattern = 0; bit_pattern >> free_bits.size() == 0; ++bit_pattern) {
    for (std::size_t i = 0; i < free_bits.size(); ++i) free_bits[i] = (bit_pattern >> i & 1U) != 0;
    sink({make_table<Tables>(input_count, free_bits)});
  }
}

// Half of the samples are balanced; the others are biased toward 0 or 1 by a random amount.
template <class Tables>
EnumeratedFunction sample_free_bits(std::size_t input_count, SplitMix& random) {
  std::vector<bool> free_bits(Tables::count_free_bits(input_count));
  const std::size_t inverse_density = 2 << (random.draw_below(2) * random.draw_below(input_count));
  const bool rare_value = random.draw_below(2) == 0;
  for (auto&& bit : free_bits) bit = (random.draw_below(inverse_density) == 0) == rare_value;
  return {make_table<Tables>(input_count, free_bits)};
}

/// Returns whether an immediate predecessor of row `x` is true: `x` with one bit cleared or, with
/// `IncludeShifts`, moved one position down. Predecessors have smaller indices than `x`.
template <bool IncludeShifts>
bool is_implied_true(const TruthTable& table, std::size_t x) {
  for (std::size_t remaining_bits = x; remaining_bits != 0; remaining_bits &= remaining_bits - 1) {
    const std::size_t bit = remaining_bits & ~(remaining_bits - 1);
    if (table[(x ^ bit) | (IncludeShifts ? bit / 2 : 0)]) return true;
  }
  return false;
}

// Lexicographic successor: set the last false row, and minimize all later rows.
template <bool IncludeShifts>
void enumerate_upsets(std::size_t input_count, const FunctionSink& sink, const Control&) {
  for (TruthTable table(input_count);;) {
    sink({table});
    std::size_t x = table.size();
    while (x > 0 && table[x - 1]) --x;
    if (x == 0) return;
    for (table.set_bit(x - 1); x < table.size(); ++x)
      table.set_bit(x, is_implied_true<IncludeShifts>(table, x));
  }
}

void enumerate_threshold_classes(std::size_t input_count, const FunctionSink& sink,
                                 const Control& control) {
  const auto emit_class = [&](const auto& representative) { sink({representative.table, true}); };
  require_complete(take_census(input_count, {.visitor = emit_class}, control));
}

// The weights have equal or varying magnitudes, and the threshold is usually near the median score.
EnumeratedFunction sample_threshold_function(std::size_t input_count, SplitMix& random) {
  const std::size_t max_bit_width = 1 + random.draw_below(input_count + 4);
  const std::size_t bit_width_range = 1 + random.draw_below(max_bit_width);
  std::vector<std::size_t> weights(input_count);
  for (auto& weight : weights)
    weight = random.draw_below(2UZ << (max_bit_width - random.draw_below(bit_width_range)));
  std::ranges::sort(weights);
  std::vector<std::size_t> sums;
  fill_subset_sums<std::size_t>(weights, sums);
  const std::size_t quota = sums[random.draw_below(sums.size())] + random.draw_below(2);
  return {make_table_from_predicate(input_count, [&](auto x) { return sums[x] >= quota; }), true};
}

// The upward closure of a few random rows, united with a threshold function in half of the samples.
template <bool IncludeShifts>
EnumeratedFunction sample_upset(std::size_t input_count, SplitMix& random) {
  TruthTable table(input_count);
  if (random.draw_below(2) == 0) table = sample_threshold_function(input_count, random).table;
  const auto seed_row_count = 1 + random.draw_below(1ULL << random.draw_below(input_count));
  for (std::size_t i = 0; i < seed_row_count; ++i) table.set_bit(random.draw_below(table.size()));
  for (std::size_t x = 0; x < table.size(); ++x)
    table.set_bit(x, table[x] || is_implied_true<IncludeShifts>(table, x));
  return {std::move(table)};
}

template <EnumeratedFunction (*Sampler)(std::size_t, SplitMix&)>
void sample_repeatedly(std::size_t input_count, std::uint64_t sample_count, SplitMix& random,
                       const FunctionSink& sink, const Control&) {
  for (; sample_count > 0; --sample_count) sink(Sampler(input_count, random));
}

void sample_regular_or_asummable(std::size_t input_count, std::uint64_t sample_count,
                                 SplitMix& random, const FunctionSink& sink,
                                 const Control& control) {
  const bool is_searchable = input_count <= limits::census_inputs;
  const auto sampler = is_searchable ? sample_two_asummable : sample_repeatedly<sample_upset<true>>;
  sampler(input_count, sample_count, random, sink, control);
}

// clang-format off
constexpr auto function_families = std::to_array<FunctionFamily>({
  {Trait::symmetric, false, false, {4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192},
   enumerate_free_bits<SymmetricTables>, sample_repeatedly<sample_free_bits<SymmetricTables>>},
  {Trait::threshold, true, true, {3, 5, 10, 30, 120, 1200, 3e4, 3e6, 1e9, 1e13},
   enumerate_threshold_classes, sample_repeatedly<sample_threshold_function>},
  {Trait::two_asummable, true, true, {3, 5, 10, 30, 120, 1200, 3e4, 3e6, 2e9},
   enumerate_two_asummable, sample_regular_or_asummable},
  {Trait::regular, true, true, {3, 5, 10, 30, 120, 1200, 5e4, 2e7, 3e11},
   enumerate_upsets<true>, sample_repeatedly<sample_upset<true>>},
  {Trait::unate, true, false, {3, 6, 20, 200, 8000, 8e6, 3e12},
   enumerate_upsets<false>, sample_repeatedly<sample_upset<false>>},
  {Trait::self_dual, false, false, {2, 4, 16, 256, 65536, 0x1p32},
   enumerate_free_bits<SelfDualTables>, sample_repeatedly<sample_free_bits<SelfDualTables>>},
  {std::nullopt, false, false, {4, 16, 256, 65536, 0x1p32},
   enumerate_free_bits<AllTables>, sample_repeatedly<sample_free_bits<AllTables>>},
});
// clang-format on

}  // namespace

const FunctionFamily& select_function_family(TraitSet traits) {
  return *std::ranges::find_if(function_families, [&](const FunctionFamily& family) {
    return !family.trait || (add_implied_traits(traits) & to_trait_set(*family.trait)) != 0;
  });
}

}  // namespace percert::inline conjecture_module
