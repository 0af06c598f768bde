// Separability of a truth table, materializing only the rows that row generation selects.
#pragma once

#include "matrix/scorer.hpp"
#include "model/function_structure.hpp"
#include "percert/separability.hpp"

namespace percert::inline separability_module {

/// Integer features of a binary input, equal for all inputs with the same symmetry representative.
class BooleanFeatureMap {
 public:
  virtual ~BooleanFeatureMap() = default;

  virtual std::size_t get_feature_count() const = 0;
  virtual void compute_features(std::size_t input, std::int64_t* values) const = 0;
  /// Scores every row exactly. Returns some of the most violated rows whose functional margin under
  /// `separator` is below `min_margin`; empty only if there is none.
  virtual RowIndices find_violated_inputs(const Separability& separator, const Integer& min_margin,
                                          const Control& control) const = 0;
};

/// `working_rows` holds the initial rows (chosen here if empty) and receives all rows used. A
/// conflict consists of representatives, in the space of `features`. Throws Stopped at a limit.
Separability decide_by_lazy_rows(const OnOffSets& sets, const InputSymmetry& symmetry,
                                 const BooleanFeatureMap& features, RowIndices& working_rows,
                                 const SeparabilityOptions& options, const Control& control);

/// Decides one output on its raw inputs. Throws Stopped at a limit.
Separability decide_output_separability(const OnOffSets& sets, const SeparabilityOptions& options,
                                        const Control& control);

}  // namespace percert::inline separability_module
