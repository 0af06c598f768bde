// The solver interface of row generation. The caller verifies each proposal.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "matrix/scorer.hpp"
#include "model/labeled_matrix_view.hpp"
#include "percert/separability.hpp"

namespace percert::inline separability_module {

using WeightVector = std::vector<Integer>;
struct NoProposal {};
using EngineProposal = std::variant<NoProposal, WeightVector, Conflict>;

class SeparabilityEngine {
 public:
  virtual ~SeparabilityEngine() = default;

  /// `rows` have not been added before. The first call includes both classes.
  virtual void add_rows(const RowIndices& rows, const Control& control) = 0;
  virtual EngineProposal propose_solution(const Control& control) = 0;
  /// Returns the rows from which a more precise engine should start if this one fails.
  virtual RowIndices get_active_rows() const { return {}; }
};

/// `precision` is `doubles`, `digits_56` or `digits_300`.
std::unique_ptr<SeparabilityEngine> make_float_engine(const LabeledMatrixView& sample,
                                                      SeparabilityMethod precision);
/// A double-precision engine for nearly dependent columns. Null if `representative_rows` show none.
std::unique_ptr<SeparabilityEngine> make_orthogonalized_engine(
    const LabeledMatrixView& sample, const RowIndices& representative_rows, const Control& control);
std::unique_ptr<SeparabilityEngine> make_simplex_engine(const LabeledMatrixView& sample);
std::unique_ptr<SeparabilityEngine> make_z3_engine(const LabeledMatrixView& sample);

}  // namespace percert::inline separability_module
