#include "features/conjecture/function_space.hpp"

#include <algorithm>

#include "features/conjecture/structural_properties.hpp"

namespace percert::inline conjecture_module {
namespace {

EnumeratedFunction replace_table(const EnumeratedFunction& function, TruthTable table) {
  return {std::move(table), function.is_threshold, function.is_known_two_asummable};
}

/// Emits each distinct permutation once. Requires a regular function with sorted inputs.
void for_each_permutation(const EnumeratedFunction& function, const FunctionSink& sink) {
  // Symmetric inputs are adjacent, and each is labeled with the first index of its group.
  std::vector<std::size_t> group_ids(function.table.get_input_count());
  for (std::size_t i = 1; i < group_ids.size(); ++i) {
    group_ids[i] = get_change_on_move(function.table, i - 1, i).can_increase ? i : group_ids[i - 1];
  }
  do {
    std::vector<std::size_t> permutation(group_ids.size());
    std::vector<std::size_t> used_counts(group_ids.size());
    for (std::size_t i = 0; i < group_ids.size(); ++i)
      permutation[group_ids[i] + used_counts[group_ids[i]]++] = i;
    sink(replace_table(function, permute_inputs(function.table, permutation)));
  } while (std::next_permutation(group_ids.begin(), group_ids.end()));
}

/// Emits each distinct negation once. Requires a monotone function.
void for_each_negation(const EnumeratedFunction& function, const FunctionSink& sink) {
  std::size_t relevant_mask = 0;
  for (std::size_t i = 0; i < function.table.get_input_count(); ++i) {
    if (get_change_on_set(function.table, i).can_increase) relevant_mask |= std::size_t{1} << i;
  }
  std::size_t negation_mask = 0;
  do {
    sink(replace_table(function, negate_inputs(function.table, negation_mask)));
    negation_mask = (negation_mask - relevant_mask) & relevant_mask;
  } while (negation_mask != 0);
}

/// Adds an input that selects between the AND and the OR of a monotone function and its dual. For a
/// 2-asummable function these are the function and its dual, so its known facts remain valid.
EnumeratedFunction make_self_dual(const EnumeratedFunction& function) {
  const TruthTable& table = function.table;
  const TruthTable low_cofactor = table & compute_dual(table);
  const auto get_value = [&](std::size_t x) { return get_self_dual_value(low_cofactor, x); };
  return replace_table(function, make_table_from_predicate(table.get_input_count() + 1, get_value));
}

}  // namespace

FunctionSpace::FunctionSpace(const Conjecture& conjecture) {
  for (const Trait trait : conjecture.traits) traits_ |= to_trait_set(trait);
  family_ = &select_function_family(traits_);
  expands_permutations_ = family_->is_sorted && conjecture.invariance == Invariance::none;
  expands_negations_ = family_->is_positive && !has_trait(Trait::monotone) &&
                       conjecture.invariance != Invariance::permutation_and_negation;
}

std::string FunctionSpace::get_description() const {
  constexpr std::array adjectives{"symmetric", "self-dual",   "unate",    "monotone",
                                  "regular",   "2-asummable", "threshold"};
  std::string text;
  for (std::size_t trait_index = 0; trait_index < adjectives.size(); ++trait_index) {
    const TraitSet trait_bit = to_trait_set(static_cast<Trait>(trait_index));
    if ((traits_ & trait_bit & ~add_implied_traits(traits_ & ~trait_bit)) != 0) {
      text.append(adjectives[trait_index]).append(" ");
    }
  }
  text += text.empty() ? "Boolean functions" : "functions";
  const bool omits_permutations = family_->is_sorted && !expands_permutations_;
  const bool omits_negations =
      family_->is_positive && !has_trait(Trait::monotone) && !expands_negations_;
  if (omits_permutations && omits_negations) return text + ", up to permuting and negating inputs";
  if (omits_permutations) return text + ", up to permuting inputs";
  return omits_negations ? text + ", up to negating inputs" : text;
}

bool FunctionSpace::is_enumerable(std::size_t input_count, std::uint64_t max_size) const {
  double size_bound = family_->size_bounds.at(input_count - 1);
  const std::size_t negation_factor = expands_negations_ ? 2 : 1;
  for (std::size_t i = 1; i <= input_count; ++i)
    size_bound *= static_cast<double>((expands_permutations_ ? i : 1) * negation_factor);
  return size_bound > 0 && size_bound <= static_cast<double>(max_size);
}

void FunctionSpace::enumerate_functions(std::size_t input_count, const FunctionSink& sink,
                                        const Control& control) const {
  FunctionSink expanding_sink = sink;
  if (expands_negations_) expanding_sink = std::bind_back(for_each_negation, expanding_sink);
  if (expands_permutations_) expanding_sink = std::bind_back(for_each_permutation, expanding_sink);
  family_->enumerate_functions(input_count, expanding_sink, control);
}

// A random function is almost never self-dual, so self-duality is constructed.
void FunctionSpace::sample_functions(std::size_t input_count, std::uint64_t sample_count,
                                     SplitMix& random, const FunctionSink& sink,
                                     const Control& control) const {
  const bool adds_input = has_trait(Trait::self_dual) && family_->is_positive && input_count > 1;
  const auto emit_random_variant = [&](EnumeratedFunction function) {
    if (adds_input) function = make_self_dual(function);
    if (expands_permutations_) {
      std::vector<std::size_t> permutation(input_count);
      random.fill_permutation(permutation);
      function.table = permute_inputs(function.table, permutation);
    }
    if (expands_negations_)
      function.table = negate_inputs(function.table, random.draw_below(function.table.size()));
    sink(std::move(function));
  };
  family_->sample_functions(input_count - (adds_input ? 1 : 0), sample_count, random,
                            emit_random_variant, control);
}

}  // namespace percert::inline conjecture_module
