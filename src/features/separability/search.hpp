// Row generation: turns the proposals of an engine into verified results.
#pragma once

#include <span>

#include "matrix/scorer.hpp"
#include "model/labeled_matrix_view.hpp"
#include "percert/core/message.hpp"
#include "percert/separability.hpp"
#include "support/parallel.hpp"

namespace percert::inline separability_module {

/// Tries `methods` in order until a proposal passes exact verification, as those of the simplex and
/// Z3 always do. Throws std::logic_error if the last method fails.
Separability search_separator(const LabeledMatrixView& sample,
                              std::span<const SeparabilityMethod> methods, const Control& control);

/// Runs decide_separability on the ascending `rows`. Row indices in the result refer to `features`.
Separability decide_row_subset(const Matrix& features, const Labels& labels, const RowIndices& rows,
                               const SeparabilityOptions& options, const Control& control);

/// Calls `solve_target` on the features and labels of each target of `data`, in parallel.
template <class Result>
std::vector<Result> solve_each_target(Result (*solve_target)(const Matrix&, const Labels&,
                                                             const SeparabilityOptions&,
                                                             const Control&),
                                      const Dataset& data, const SeparabilityOptions& options,
                                      const Control& control) {
  std::vector<Result> results(data.targets.size());
  parallel_for(control, results.size(), [&](std::size_t i) {
    results[i] = solve_target(data.features, data.targets[i].labels, options, control);
  });
  return results;
}

/// Replaces each row index i in `result` by rows[i].
void remap_result_rows(Separability& result, const RowIndices& rows);

/// Throws InputError if `options` are incompatible with each other.
void validate_separability_options(const SeparabilityOptions& options);

/// These throw InputError for an option that the mode `mode_name` does not support.
void reject_option_if(bool is_set, const OptionReference& option, const Message& mode_name);
void reject_max_margin(const SeparabilityOptions& options, const Message& mode_name);
void reject_ties(const SeparabilityOptions& options, const Message& mode_name);

}  // namespace percert::inline separability_module
