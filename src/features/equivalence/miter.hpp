// A miter (Brand 1993): two operands on shared inputs, with gates that fire where they differ.
#pragma once

#include <string>
#include <vector>

#include "model/bit_sliced_circuit.hpp"
#include "percert/equivalence.hpp"

namespace percert::inline equivalence_module {

/// The operands must outlive this object.
struct Miter {
  /// Throws InputError if the inputs or outputs of the operands cannot be paired.
  Miter(const Operand& first_operand, const Operand& second_operand, const Control& control);

  struct Output {
    std::size_t first_signal;
    std::size_t second_signal;
    std::size_t difference_signal;
  };

  /// A truth table is represented by a pseudo-input, numbered after the primary inputs.
  struct Table {
    const TruthTable* truth_table;
    SignalIndices input_signals;  ///< The primary input of each table input.
  };

  std::vector<std::string> input_names;
  std::vector<Table> tables;
  ThresholdCircuit gates;
  std::vector<Output> outputs;
  std::size_t operand_signal_count = 0;  ///< Inputs plus operand gates; comparison logic follows.
  std::size_t miter_output = 0;
  std::vector<std::string> notes;

  std::size_t get_input_count() const { return input_names.size(); }
};

/// Returns the output of `second_operand` paired with each output of `first_operand`, and records
/// don't-cares in `notes`. Throws InputError on a mismatch.
std::vector<std::size_t> pair_operand_outputs(const Operand& first_operand,
                                              const Operand& second_operand,
                                              std::vector<std::string>& notes);

/// The result of a search for an input on which two operands differ.
struct MiterOutcome {
  bool is_decided = true;  ///< False if the search reached its resource limit.
  std::optional<SignalIndices> true_signals = {};  ///< The ones of a counterexample, if any.
};

/// Treats the signals as independent. Undecided if it needs over about `max_bytes` of memory.
MiterOutcome compare_gates(const ThresholdGate& first_gate, const ThresholdGate& second_gate,
                           std::size_t max_bytes, const Control& control);

}  // namespace percert::inline equivalence_module
