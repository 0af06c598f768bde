// Integer weights for one unit or one linear machine, by any method.
#pragma once

#include "features/integerize/real_unit.hpp"

namespace percert::inline integerize_module {

using LayerWeights = std::vector<IntegerWeights>;

/// `options.method` must be set. `source_unit` is null or the starting point; if irrational, it
/// must produce `labels`. At a limit the result is undecided or not proven minimal.
IntegerWeights integerize_on_rows(const Matrix& rows, const Labels& labels,
                                  const RealUnit* source_unit, const IntegerizeOptions& options,
                                  const Control& control);

/// The same for a truth table or a compound game. The index of a row is its binary value.
IntegerWeights integerize_on_cube(const FunctionOutput& output, const RealUnit* source_unit,
                                  const IntegerizeOptions& options, const Control& control);

/// Returns the largest absolute weight that `options.bits` allows.
std::optional<Integer> get_max_weight(const IntegerizeOptions& options);

/// Returns one result per class, by the method `proof` or `compact`. `class_labels` holds the
/// indicator of each class. The results are undecided at a limit, if no rounding has the requested
/// width, or if `has_rounded_rows` and no thresholds classify those rows.
LayerWeights integerize_linear_machine(const RealLayer& machine, const Matrix& rows,
                                       const LayerOutputs& class_labels, bool has_rounded_rows,
                                       const IntegerizeOptions& options, const Control& control);

}  // namespace percert::inline integerize_module
