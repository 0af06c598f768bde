#include "model/bit_sliced_circuit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "numeric/integers.hpp"
#include "support/parallel.hpp"

namespace percert::inline model_module {

BitSlicedCircuit::BitSlicedCircuit(const ThresholdCircuit& gates, const Control& control)
    : input_count_(gates.input_count) {
  for (const ThresholdGate& gate : gates.gates) {
    control.throw_if_stopped();
    add_gate(gate);
  }
}

void BitSlicedCircuit::add_gate(const ThresholdGate& gate) {
  constexpr std::uint32_t constant_one_addend = 1;
  Integer magnitude_sum;
  Integer threshold = gate.threshold;
  for (const auto& [signal, weight] : gate.terms) {
    if (weight < 0) threshold -= weight;
    add_product(magnitude_sum, weight, weight.sign());
  }
  std::vector<std::vector<std::uint32_t>> columns(get_bit_length(magnitude_sum) + 1);
  const auto add_addend = [&](const Integer& magnitude, std::size_t addend) {
    for (auto bit_index = mpz_scan1(get_mpz(magnitude), 0); bit_index < columns.size();
         bit_index = mpz_scan1(get_mpz(magnitude), bit_index + 1)) {
      columns[bit_index].push_back(static_cast<std::uint32_t>(addend));
    }
  };
  for (const auto& [signal, weight] : gate.terms) {
    add_addend(abs(weight), 2 * (signal + 1) + (weight < 0 ? 1 : 0));
  }
  add_addend((Integer(1) << get_bit_length(magnitude_sum)) -
                 std::clamp(threshold, Integer(-1), magnitude_sum) - 1,
             constant_one_addend);

  std::size_t height = 0;
  for (const std::vector<std::uint32_t>& column : columns) {
    addends_.insert(addends_.end(), column.begin(), column.end());
    column_sizes_.push_back(static_cast<std::uint32_t>(column.size()));
    height = height / 2 + column.size();
    max_column_height_ = std::max(max_column_height_, height);
  }
  gate_column_counts_.push_back(columns.size());
}

BitSlicedCircuit::Evaluator::Evaluator(const BitSlicedCircuit& circuit)
    : circuit_(circuit),
      signals_(1 + circuit.input_count_ + circuit.gate_column_counts_.size()),
      column_(circuit.max_column_height_ + 1) {}

void BitSlicedCircuit::for_each_block(std::size_t input_count,
                                      const std::function<bool(std::size_t, Evaluator&)>& visit,
                                      const Control& control) const {
  constexpr std::size_t steps_between_checks = 1uz << 18, max_task_count = 256;
  const std::size_t block_count = std::max((1uz << input_count) / BitSlice::row_count, 1uz);
  const std::size_t blocks_per_check =
      std::min(std::bit_ceil(steps_between_checks / get_cost_per_block() + 1), block_count);
  const std::size_t task_count = std::min(block_count / blocks_per_check, max_task_count);
  parallel_for(control, task_count, [&](std::size_t task_index) {
    Evaluator evaluator(*this);
    const std::size_t first_block = block_count / task_count * task_index;
    for (std::size_t block_index = first_block;
         block_index < first_block + block_count / task_count; ++block_index) {
      if (block_index % blocks_per_check == 0) {
        control.throw_if_stopped([&] {
          return fmt::format("all 2^{} inputs, {}%", input_count, 100 * block_index / block_count);
        });
      }
      // Only the low-order inputs change between consecutive blocks.
      const std::size_t change_mask = block_index == first_block
                                          ? ~std::size_t{0}
                                          : (block_index ^ (block_index - 1)) * BitSlice::row_count;
      for (std::size_t j = 0; j < input_count; ++j) {
        if ((change_mask >> j & 1) == 0) continue;
        for (std::size_t word_index = 0; word_index < BitSlice::word_count; ++word_index) {
          evaluator.get_inputs()[j].words[word_index] =
              TruthTable::get_input_word(j, block_index * BitSlice::word_count + word_index);
        }
      }
      if (!visit(block_index, evaluator)) return;
    }
  });
}

void BitSlicedCircuit::Evaluator::evaluate_gates() {
  simd::get_kernels<simd::BitSetKernels>().evaluate_adder_trees(
      {circuit_.addends_.data(), circuit_.column_sizes_.data(), circuit_.gate_column_counts_.data(),
       circuit_.gate_column_counts_.size()},
      signals_.data(), 1 + circuit_.input_count_, column_.data());
}

}  // namespace percert::inline model_module
