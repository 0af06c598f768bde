// Bit-parallel simulation of a miter, 512 input vectors at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "features/equivalence/miter.hpp"

namespace percert::inline equivalence_module {

/// A hash of the sampled values of a signal. `hash` is invariant under complement.
struct SimulationSignature {
  std::uint64_t hash = 0;
  bool first_value = false;
};

class MiterSimulation {
 public:
  /// `miter` must outlive this object.
  MiterSimulation(const Miter& miter, const Control& control)
      : miter_(miter), circuit_(miter.gates, control), control_(control) {}

  /// Returns the binary logarithm of the step count of enumerate_inputs(), rounded up.
  std::size_t get_log2_step_count() const;

  /// Finds the counterexample with the smallest binary value. Requires fewer than 64 inputs.
  MiterOutcome enumerate_inputs() const;

  /// Simulates fixed pseudo-random inputs; undecided if none is a counterexample. Signals with
  /// different `signatures` are then inequivalent. The miter must have no truth tables.
  MiterOutcome sample_inputs(std::vector<SimulationSignature>& signatures) const;

  /// Stores the counterexample and its first differing output, or throws std::logic_error.
  void record_counterexample(const SignalIndices& true_signals, EquivalenceResult& result) const;

 private:
  void load_table_inputs(std::size_t block_index, BitSlicedCircuit::Evaluator& evaluator) const;

  const Miter& miter_;
  BitSlicedCircuit circuit_;
  const Control& control_;
};

/// Replaces each gate of `miter` by the earliest one proven equivalent or complementary, trying an
/// identical gate and the first with the same signature. Returns whether the outputs then coincide.
bool merge_equivalent_gates(Miter& miter, const std::vector<SimulationSignature>& signatures,
                            const Control& control);

}  // namespace percert::inline equivalence_module
