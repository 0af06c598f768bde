// The conclusion of each theorem, as a function of the input and of the solver results. A check
// recomputes every verdict and count that it can derive from the rows. The caller must have
// established the hypothesis. All functions throw Stopped at a limit.
#pragma once

#include "features/theorems/score_statistics.hpp"
#include "percert/theorems.hpp"

namespace percert::inline theorems_module {

TheoremCheck check_alternative(const LabeledMatrixView& sample, const Separability& result,
                               const Control& control);
TheoremCheck check_z3_agreement(const LabeledMatrixView& sample, Verdict native_verdict,
                                const Separability& z3_result, const Control& control);

/// For the next three checks, `run` starts from zero, with rate 1 and a trained threshold.
TheoremCheck check_convergence(const LabeledMatrixView& sample, TieRule tie_rule,
                               const Training& run, const Control& control);
TheoremCheck check_novikoff(const LabeledMatrixView& sample, const RowNormBounds& norm_bounds,
                            const Unit& separator, const Training& run, const Control& control);
/// `replay_run` continues from the end of `run` for one period.
TheoremCheck check_cycling(const LabeledMatrixView& sample, const Training& run,
                           const Training& replay_run);
/// Both runs start from zero and have the same epoch limit.
TheoremCheck check_rate(const Training& run, const Rational& rate, const Training& scaled_run);

/// `outputs` are those of `unit` multiplied by `factor`.
TheoremCheck check_scaling(const LabeledMatrixView& sample, const Unit& unit,
                           const Rational& factor, const Labels& outputs, const Control& control);
/// `result` is the output of the constructive integrality proof for `unit`.
TheoremCheck check_integrality(const LabeledMatrixView& sample, const RowNormBounds& norm_bounds,
                               const Unit& unit, const IntegerWeights& result,
                               const Control& control);
/// A lower bound in `result` refers to the maximum absolute weight.
TheoremCheck check_muroga(const LabeledMatrixView& sample, const IntegerWeights& result,
                          const Control& control);
/// `outputs` are those of the network's output `target_index` on the rows.
TheoremCheck check_two_layers(const LabeledMatrixView& sample, const Network& network,
                              std::size_t target_index, const Labels& outputs);
TheoremCheck check_least_squares(const LabeledMatrixView& sample, const LinearFit& optimum,
                                 const Control& control);

/// Returns floor((n + 1)^((n + 1) / 2) / 2^n) for n = `input_count`.
Integer compute_muroga_bound(std::size_t input_count);

}  // namespace percert::inline theorems_module
