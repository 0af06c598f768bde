// Families of Boolean functions that can be enumerated and sampled.
#pragma once

#include "features/conjecture/syntax_tree.hpp"
#include "support/splitmix.hpp"

namespace percert::inline conjecture_module {

using FunctionSink = std::function<void(EnumeratedFunction)>;

struct FunctionFamily {
  std::optional<Trait> trait;  ///< The trait of the functions covered; nullopt for all functions.
  bool is_positive;  ///< Whether it has only the monotone member of each input negation class.
  bool is_sorted;    ///< Whether it has only representatives whose inputs ascend in desirability.
  /// Rough size bounds for 1, 2, ... inputs, used only to select sampling; 0 if not enumerable.
  std::array<double, 12> size_bounds;

  /// Emits each member once. Both functions throw Stopped at a limit.
  void (*enumerate_functions)(std::size_t input_count, const FunctionSink& sink, const Control&);
  /// Emits `sample_count` members from an unspecified distribution.
  void (*sample_functions)(std::size_t input_count, std::uint64_t sample_count, SplitMix& random,
                           const FunctionSink& sink, const Control& control);
};

/// Returns the smallest family that covers all functions with `traits`.
const FunctionFamily& select_function_family(TraitSet traits);

/// Emits the regular 2-asummable functions, each flagged as threshold or not.
void enumerate_two_asummable(std::size_t input_count, const FunctionSink& sink, const Control&);
/// Requires `input_count` <= limits::census_inputs.
void sample_two_asummable(std::size_t input_count, std::uint64_t sample_count, SplitMix& random,
                          const FunctionSink& sink, const Control& control);

/// A family, expanded by each input permutation and negation that can change a conjecture's value.
class FunctionSpace {
 public:
  explicit FunctionSpace(const Conjecture& conjecture);

  std::string get_description() const;
  /// Returns whether the space can be enumerated and its size bound is at most `max_size`.
  bool is_enumerable(std::size_t input_count, std::uint64_t max_size) const;

  /// These may emit functions that lack some of the conjecture's traits.
  void enumerate_functions(std::size_t input_count, const FunctionSink& sink, const Control&) const;
  void sample_functions(std::size_t input_count, std::uint64_t sample_count, SplitMix& random,
                        const FunctionSink& sink, const Control& control) const;

 private:
  bool has_trait(Trait trait) const { return add_implied_traits(traits_) & to_trait_set(trait); }

  TraitSet traits_ = 0;
  const FunctionFamily* family_;
  bool expands_permutations_;
  bool expands_negations_;
};

}  // namespace percert::inline conjecture_module
