// Shared by the sample searches: the size order and the normalization of a space.
#pragma once

#include "percert/sample_search.hpp"

namespace percert::inline sample_search_module {

/// Returns |p| + q for `value` = p/q.
Integer compute_height(const Rational& value);
bool is_simpler(const Rational& left, const Rational& right);

/// Deduplicates the values and sorts them by is_simpler(), and raises `min_rows` to 2 if both
/// classes are required. Throws InputError if `space` is empty or exceeds the limits.
SampleSpace normalize_sample_space(SampleSpace space);

/// Requires a normalized `space`.
bool is_in_sample_space(const SmallSample& sample, const SampleSpace& space);

/// Throws Stopped at a limit, even one reached during the call, whose work may then be incomplete.
std::optional<bool> evaluate_sample_conjecture(const SampleConjecture& conjecture,
                                               const SmallSample& sample, const Control& control);

/// Records the outcome for `sample` in `result`, and returns whether it is a counterexample.
bool record_sample_evaluation(const SampleConjecture& conjecture, const SmallSample& sample,
                              SampleRefutation& result, const Control& control);

/// `space` is a normalized space that constrains the result, or null.
ShrunkSample shrink_within_space(SmallSample counterexample, const SampleConjecture& conjecture,
                                 const SampleSpace* space, const Control& control);

}  // namespace percert::inline sample_search_module
