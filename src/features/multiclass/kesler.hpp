// Kesler's construction: reduces a linear machine to a single hyperplane through the origin.
#pragma once

#include "percert/multiclass.hpp"

namespace percert::inline multiclass_module {

/// Returns a conflict, or else a machine whose last unit is 0. Throws Stopped at a limit.
JointSeparability decide_by_kesler(const ClassPartition& classes,
                                   const SeparabilityOptions& options, const Control& control);

}  // namespace percert::inline multiclass_module
