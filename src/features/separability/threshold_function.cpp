// Decides whether a Boolean function is a threshold function.
//
// A function that is not unate has a conflict of four rows. Otherwise, the mean of a separator's
// images under the symmetries is also a separator, so one weight per symmetry class suffices, and
// rows are generated lazily. Symmetry is not used for hyperplanes through the origin.
#include <algorithm>

#include "features/separability/search.hpp"
#include "features/separability/truth_table_rows.hpp"
#include "model/boolean_function.hpp"
#include "model/word_sums.hpp"
#include "support/parallel.hpp"
#include "support/stop.hpp"

namespace percert::inline separability_module {
namespace {

/// Appends, for each range of `input_set`, its input of minimum weighted sum below `sum_limit`.
template <class Number>
void append_min_sum_inputs(const TruthTable& input_set, const std::vector<Integer>& weights,
                           const Integer& sum_limit, RowIndices& rows, const Control& control) {
  const TruthTableWordSums<Number> sums(weights);
  const std::span<const std::uint64_t> words = input_set.get_words();
  const std::size_t range_size = std::max<std::size_t>(words.size() / 32, 1);
  for (std::size_t range_begin = 0; range_begin < words.size(); range_begin += range_size) {
    Number min_sum(sum_limit);
    std::optional<std::size_t> min_input;
    for (std::size_t index = range_begin; index < range_begin + range_size; ++index) {
      if (index % 16384 == 0) control.throw_if_stopped();
      if (words[index] == 0) continue;
      const Number sum_bound = min_sum - sums.get_base_sum(index);
      if (sum_bound <= sums.get_min_offset()) continue;
      const auto [bit_index, offset] = sums.find_min_row(words[index]);
      if (offset >= sum_bound) continue;
      min_sum += offset - sum_bound;
      min_input = 64 * index + bit_index;
    }
    if (min_input) rows.push_back(*min_input);
  }
}

/// One feature per symmetry class: the number of its inputs that are 1.
class SymmetryClassCounts final : public BooleanFeatureMap {
 public:
  SymmetryClassCounts(const OnOffSets& sets, const InputSymmetry& symmetry)
      : on_off_sets_(sets), classes_(symmetry.get_classes()) {}

  std::size_t get_feature_count() const override { return classes_.size(); }

  void compute_features(std::size_t input, std::int64_t* values) const override {
    for (const std::size_t class_mask : classes_)
      *values++ = static_cast<std::int64_t>(count_ones(input & class_mask));
  }

  RowIndices find_violated_inputs(const Separability& separator, const Integer& min_margin,
                                  const Control& control) const override {
    RowIndices rows;
    for (const int sign : {-1, 1}) {
      std::vector<Integer> weights = expand_class_weights(separator.weights);
      for (Integer& weight : weights) weight *= sign;
      const bool allows_ties =
          sign < 0 && separator.constraint == HyperplaneConstraint::ties_negative;
      const Integer sum_limit = allows_ties ? 0 : separator.threshold * sign + min_margin;
      auto append_inputs = append_min_sum_inputs<Integer>;
      if (can_sums_fit_int64(weights, sum_limit))
        append_inputs = append_min_sum_inputs<std::int64_t>;
      append_inputs(on_off_sets_[sign > 0 ? 1 : 0], weights, sum_limit, rows, control);
    }
    return rows;
  }

  std::vector<Integer> expand_class_weights(const std::vector<Integer>& class_weights) const {
    std::vector<Integer> weights(on_off_sets_[0].get_input_count());
    for (std::size_t j = 0; j < weights.size(); ++j) {
      for (std::size_t c = 0; c < classes_.size(); ++c) {
        if (((classes_[c] >> j) & 1U) != 0) weights[j] = class_weights[c];
      }
    }
    return weights;
  }

 private:
  const OnOffSets& on_off_sets_;
  const std::vector<std::size_t>& classes_;
};

/// The two true rows have the same sum as the two false rows.
RowIndices get_binate_conflict_rows(const BinateWitness& witness) {
  const std::size_t input_mask = std::size_t{1} << witness.input_index;
  std::vector rows{witness.increasing_assignment, witness.increasing_assignment | input_mask,
                   witness.decreasing_assignment, witness.decreasing_assignment | input_mask};
  std::ranges::sort(rows);
  return rows;
}

Separability decide_with_symmetry(const OnOffSets& sets, const InputSymmetry& symmetry,
                                  RowIndices working_rows, const SeparabilityOptions& options,
                                  const Control& control) {
  const SymmetryClassCounts feature_map(sets, symmetry);
  auto result = decide_by_lazy_rows(sets, symmetry, feature_map, working_rows, options, control);
  if (result.verdict == Verdict::separable) {
    result.weights = feature_map.expand_class_weights(result.weights);
  } else if (symmetry.has_symmetric_inputs()) {
    return decide_with_symmetry(sets, symmetry.split_into_singletons(), working_rows, options,
                                control);
  }
  return result;
}

}  // namespace

Separability decide_output_separability(const OnOffSets& sets, const SeparabilityOptions& options,
                                        const Control& control) {
  const InputSymmetry no_symmetry(sets[0].get_input_count());
  if (const auto witness = find_binate_input(sets, control)) {
    // The selected backend still decides on these rows, so the verdict is verified as usual.
    Separability result = decide_with_symmetry(
        sets, no_symmetry, get_binate_conflict_rows(*witness), options, control);
    if (options.backend == Backend::native) result.method = SeparabilityMethod::unateness;
    return result;
  }
  const bool uses_symmetry = options.constraint == HyperplaneConstraint::unconstrained;
  const InputSymmetry symmetry = uses_symmetry ? InputSymmetry(sets, control) : no_symmetry;
  Separability result = decide_with_symmetry(
      sets, symmetry, {}, {.backend = options.backend, .constraint = options.constraint}, control);
  if (!options.max_margin || result.verdict != Verdict::separable) return result;
  // Class counts do not preserve distances.
  result.stopped = run_until_stopped(
      [&] { result = decide_with_symmetry(sets, no_symmetry, {}, options, control); });
  return result;
}

std::vector<Separability> decide_separability(const BooleanFunction& function,
                                              const SeparabilityOptions& options,
                                              const Control& control) {
  require_truth_tables(function);
  validate_separability_options(options);
  std::vector<Separability> results(function.outputs.size());
  parallel_for(control, results.size(), [&](std::size_t k) {
    const auto stop_reason = run_until_stopped([&] {
      control.throw_if_stopped();
      results[k] =
          decide_output_separability(compute_on_off_sets(function.outputs[k]), options, control);
    });
    if (!stop_reason) return;
    results[k].constraint = options.constraint;
    results[k].stopped = stop_reason;
  });
  return results;
}

}  // namespace percert::inline separability_module
