// Bit-sliced evaluation of threshold gates on 512 rows at once.
//
// A gate becomes a tree of full adders over bit slices (Wallace, 1964). Negating the inputs with
// negative weights makes all weights positive. Each input is added to the columns where its weight
// has a set bit, and so is the constant 2^k - threshold - 1, where 2^k exceeds the sum of the
// weights. The gate fires exactly when the sum carries into column k. The cost is one adder per set
// bit, so weights of any magnitude are exact.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/threshold_circuit.hpp"
#include "simd/bit_sets.hpp"

namespace percert::inline model_module {

using simd::BitSlice;

class BitSlicedCircuit {
 public:
  BitSlicedCircuit(const ThresholdCircuit& gates, const Control& control);

  /// Returns the number of operations per block of 512 rows.
  std::size_t get_cost_per_block() const {
    return input_count_ + addends_.size() + column_sizes_.size() + 1;
  }

  /// The per-thread evaluation state. The circuit must outlive it.
  class Evaluator {
   public:
    explicit Evaluator(const BitSlicedCircuit& circuit);

    std::span<BitSlice> get_inputs() { return {signals_.data() + 1, circuit_.input_count_}; }
    void evaluate_gates();
    const BitSlice& operator[](std::size_t signal) const { return signals_[signal + 1]; }

   private:
    const BitSlicedCircuit& circuit_;
    std::vector<BitSlice> signals_;  ///< The constant 0, the inputs, then each gate's output.
    std::vector<BitSlice> column_;
  };

  /// Calls visit(block, evaluator) with the first `input_count` inputs set to the 512 assignments
  /// from 512 * block. A thread abandons its current range of blocks when `visit` returns false.
  void for_each_block(std::size_t input_count,
                      const std::function<bool(std::size_t, Evaluator&)>& visit,
                      const Control& control) const;

 private:
  void add_gate(const ThresholdGate& gate);

  std::size_t input_count_;
  /// 2 * signal index, plus 1 if negated; ordered by gate, then by column.
  std::vector<std::uint32_t> addends_;
  std::vector<std::uint32_t> column_sizes_;
  std::vector<std::size_t> gate_column_counts_;
  std::size_t max_column_height_ = 1;
};

}  // namespace percert::inline model_module
