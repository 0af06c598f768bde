#include "model/function_structure.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace percert::inline model_module {
namespace {

std::size_t find_lowest_set_bit(std::size_t mask) {
  return static_cast<std::size_t>(std::countr_zero(mask));
}

/// Returns word `index` of the table whose value at x is table[x ^ flip_mask].
std::uint64_t get_flipped_word(const TruthTable& table, std::size_t index, std::size_t flip_mask) {
  std::uint64_t word = table.get_words()[index ^ (flip_mask / 64)];
  for (std::size_t low_flips = flip_mask % 64; low_flips != 0; low_flips &= low_flips - 1) {
    const std::uint64_t input_mask = TruthTable::get_input_word(find_lowest_set_bit(low_flips), 0);
    const std::size_t shift = low_flips & -low_flips;
    word = (word & input_mask) >> shift | (word & ~input_mask) << shift;
  }
  return word;
}

/// Returns the first x in `source_set` that setting its clear bit `input` maps to `target_set`.
std::optional<std::size_t> find_cube_edge(const TruthTable& source_set,
                                          const TruthTable& target_set, std::size_t input) {
  for (std::size_t index = 0; index < source_set.get_words().size(); ++index) {
    const auto edge_mask = source_set.get_words()[index] &
                           ~TruthTable::get_input_word(input, index) &
                           get_flipped_word(target_set, index, std::size_t{1} << input);
    if (edge_mask != 0) return 64 * index + find_lowest_set_bit(edge_mask);
  }
  return std::nullopt;
}

/// Tests swapping `first_input` and `second_input`, or flipping the input if they are equal.
bool is_invariant_under_swap(const OnOffSets& on_off_sets, std::size_t first_input,
                             std::size_t second_input) {
  const std::size_t flip_mask = std::size_t{1} << first_input | std::size_t{1} << second_input;
  for (const TruthTable& table : on_off_sets) {
    const std::span<const std::uint64_t> words = table.get_words();
    for (std::size_t index = 0; index < words.size(); ++index) {
      // Most words of a structured function are constant and equal to their counterparts.
      const std::uint64_t word = words[index];
      if (((word ^ words[index ^ (flip_mask / 64)]) | (word + 1) >> 1U) == 0) continue;
      std::uint64_t swap_mask = TruthTable::get_input_word(first_input, index);
      if (second_input != first_input)
        swap_mask &= ~TruthTable::get_input_word(second_input, index);
      if (swap_mask != 0 && ((word ^ get_flipped_word(table, index, flip_mask)) & swap_mask) != 0)
        return false;
    }
  }
  return true;
}

}  // namespace

OnOffSets compute_on_off_sets(const FunctionOutput& output) {
  return {output.get_off_set(),
          output.care_set ? output.on_set.value() & *output.care_set : output.on_set.value()};
}

std::optional<BinateWitness> find_binate_input(const OnOffSets& sets, const Control& control) {
  for (std::size_t input = 0; input < sets[0].get_input_count(); ++input) {
    control.throw_if_stopped([] { return "testing unateness"; });
    const auto falling_edge = find_cube_edge(sets[1], sets[0], input);
    const auto rising_edge = falling_edge ? find_cube_edge(sets[0], sets[1], input) : std::nullopt;
    if (rising_edge) return BinateWitness{input, *rising_edge, *falling_edge};
  }
  return std::nullopt;
}

// Interchangeability is an equivalence relation, so one member of each class is tested.
InputSymmetry::InputSymmetry(const OnOffSets& on_off_sets, const Control& control) {
  for (std::size_t input = 0; input < on_off_sets[0].get_input_count(); ++input) {
    if (is_invariant_under_swap(on_off_sets, input, input)) continue;
    const auto input_class = std::ranges::find_if(classes_, [&](std::size_t class_mask) {
      control.throw_if_stopped([] { return "looking for symmetries"; });
      return is_invariant_under_swap(on_off_sets, input, find_lowest_set_bit(class_mask));
    });
    (input_class == classes_.end() ? classes_.emplace_back() : *input_class) |= 1uz << input;
  }
}

InputSymmetry::InputSymmetry(std::size_t input_count) {
  for (std::size_t input = 0; input < input_count; ++input) classes_.push_back(1uz << input);
}

InputSymmetry InputSymmetry::split_into_singletons() const {
  InputSymmetry singletons(0);
  std::size_t input_mask = std::reduce(classes_.begin(), classes_.end());
  for (; input_mask != 0; input_mask &= input_mask - 1)
    singletons.classes_.push_back(input_mask & -input_mask);
  return singletons;
}

bool InputSymmetry::has_symmetric_inputs() const {
  return std::ranges::any_of(classes_,
                             [](std::size_t class_mask) { return count_ones(class_mask) > 1; });
}

std::size_t InputSymmetry::get_representative(std::size_t x) const {
  std::size_t result = 0;
  for (const auto mask : classes_) result |= keep_lowest_set_bits(mask, count_ones(x & mask));
  return result;
}

TruthTable InputSymmetry::compute_representatives(const OnOffSets& on_off_sets) const {
  const std::size_t input_count = on_off_sets[0].get_input_count();
  std::vector<std::uint64_t> words(on_off_sets[0].get_words().size(), ~std::uint64_t{0});
  for (std::size_t input = 0; input < input_count; ++input) {
    const std::size_t input_mask = std::size_t{1} << input;
    const auto input_class =
        std::ranges::find_if(classes_, [&](auto mask) { return mask & input_mask; });
    const std::size_t predecessors =
        input_class == classes_.end() ? 0 : *input_class & (input_mask - 1);
    if (input_class != classes_.end() && predecessors == 0) continue;
    // The input may be 1 only where the previous input of its class is 1.
    const std::size_t previous_input = predecessors == 0 ? 0 : std::bit_width(predecessors) - 1;
    for (std::size_t index = 0; index < words.size(); ++index) {
      words[index] &= ~TruthTable::get_input_word(input, index) |
                      (predecessors == 0 ? 0 : TruthTable::get_input_word(previous_input, index));
    }
  }
  return TruthTable(input_count, std::move(words)) & (on_off_sets[0] | on_off_sets[1]);
}

std::vector<std::size_t> InputSymmetry::list_low_weight_representatives(
    std::size_t max_weight) const {
  std::vector<std::size_t> masks{0};
  for (const std::size_t class_mask : classes_) {
    const std::size_t previous_count = masks.size();
    for (std::size_t i = 0; i < previous_count; ++i) {
      const auto max_count = std::min(max_weight - count_ones(masks[i]), count_ones(class_mask));
      for (std::size_t bit_count = 1; bit_count <= max_count; ++bit_count) {
        masks.push_back(masks[i] | keep_lowest_set_bits(class_mask, bit_count));
      }
    }
  }
  masks.erase(masks.begin());
  return masks;
}

std::size_t InputSymmetry::count_low_weight_representatives(std::size_t max_weight) const {
  std::vector<std::size_t> count_by_weight(max_weight + 1);
  count_by_weight[0] = 1;
  for (const std::size_t class_mask : classes_) {
    for (std::size_t weight = max_weight; weight > 0; --weight) {
      for (std::size_t bit_count = 1; bit_count <= std::min(weight, count_ones(class_mask));
           ++bit_count) {
        count_by_weight[weight] += count_by_weight[weight - bit_count];
      }
    }
  }
  return std::reduce(count_by_weight.begin() + 1, count_by_weight.end());
}

std::size_t count_ones(std::size_t mask) {
  return static_cast<std::size_t>(std::popcount(mask));
}

std::size_t keep_lowest_set_bits(std::size_t mask, std::size_t bit_count) {
  std::size_t remaining_bits = mask;
  for (; bit_count > 0; --bit_count) remaining_bits &= remaining_bits - 1;
  return mask ^ remaining_bits;
}

}  // namespace percert::inline model_module
