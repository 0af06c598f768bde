#include "features/equivalence/simulation.hpp"

#include <atomic>
#include <bit>
#include <random>
#include <stdexcept>

#include "numeric/set_bits.hpp"

namespace percert::inline equivalence_module {
namespace {

constexpr std::size_t lane_index_bits = 9;
static_assert(1UZ << lane_index_bits == BitSlice::row_count);

/// Returns the index in `table` of the miter input with binary value `x`.
std::size_t get_table_index(const Miter::Table& table, std::size_t x) {
  std::size_t table_index = 0;
  for (std::size_t j = 0; j < table.input_signals.size(); ++j)
    table_index |= (x >> table.input_signals[j] & 1) << j;
  return table_index;
}

std::optional<std::size_t> find_first_set_lane(const BitSlice& lanes) {
  if (lanes.words == BitSlice().words) return std::nullopt;
  return list_set_bits(lanes.words).front();
}

}  // namespace

std::size_t MiterSimulation::get_log2_step_count() const {
  return std::max(miter_.get_input_count(), lane_index_bits) - lane_index_bits +
         static_cast<std::size_t>(std::bit_width(circuit_.get_cost_per_block()));
}

void MiterSimulation::load_table_inputs(std::size_t block_index,
                                        BitSlicedCircuit::Evaluator& evaluator) const {
  BitSlice* lanes = evaluator.get_inputs().data() + miter_.get_input_count();
  for (const Miter::Table& table : miter_.tables) {
    const SignalIndices& signals = table.input_signals;
    const std::size_t first_index = get_table_index(table, block_index * BitSlice::row_count);
    if (signals.size() >= lane_index_bits && signals[lane_index_bits - 1] == lane_index_bits - 1 &&
        std::is_sorted(signals.begin(), signals.begin() + lane_index_bits)) {
      std::copy_n(table.truth_table->get_words().data() + first_index / 64, BitSlice::word_count,
                  lanes->words.begin());
    } else {
      std::array<std::size_t, BitSlice::row_count> indices{first_index};
      for (std::size_t bit = 1; bit < BitSlice::row_count; bit *= 2) {
        const std::size_t offset = get_table_index(table, bit);
        for (std::size_t lane = 0; lane < bit; ++lane) indices[bit + lane] = indices[lane] | offset;
      }
      *lanes = BitSlice();
      for (std::size_t lane = 0; lane < BitSlice::row_count; ++lane)
        lanes->words[lane / 64] |= std::uint64_t{(*table.truth_table)[indices[lane]]} << lane % 64;
    }
    ++lanes;
  }
}

MiterOutcome MiterSimulation::enumerate_inputs() const {
  constexpr std::size_t no_counterexample = ~std::size_t{0};
  std::atomic<std::size_t> min_input = no_counterexample;
  const auto simulate_block = [&](std::size_t block_index, BitSlicedCircuit::Evaluator& evaluator) {
    if (min_input < block_index * BitSlice::row_count) return false;
    load_table_inputs(block_index, evaluator);
    evaluator.evaluate_gates();
    const std::optional<std::size_t> lane = find_first_set_lane(evaluator[miter_.miter_output]);
    if (!lane) return true;
    const std::size_t x = block_index * BitSlice::row_count + *lane;
    for (std::size_t observed_min = min_input; x < observed_min;)
      min_input.compare_exchange_weak(observed_min, x);
    return false;
  };
  circuit_.for_each_block(miter_.get_input_count(), simulate_block, control_);
  if (min_input == no_counterexample) return {};
  return {.true_signals = list_set_bits(min_input.load())};
}

MiterOutcome MiterSimulation::sample_inputs(std::vector<SimulationSignature>& signatures) const {
  constexpr std::size_t block_count = 96;
  std::mt19937_64 generator;
  signatures.assign(miter_.operand_signal_count, {});
  BitSlicedCircuit::Evaluator evaluator(circuit_);
  for (std::size_t block_index = 0; block_index < block_count; ++block_index) {
    control_.throw_if_stopped([] { return "simulating random inputs"; });
    // Bits are 1 with probability 1/2, 1/4 or 3/4, each in a third of the blocks.
    for (BitSlice& input : evaluator.get_inputs()) {
      for (std::uint64_t& word : input.words) {
        word = generator();
        if (block_index % 3 == 1) word &= generator();
        if (block_index % 3 == 2) word |= generator();
      }
    }
    evaluator.evaluate_gates();
    if (const auto lane = find_first_set_lane(evaluator[miter_.miter_output])) {
      SignalIndices true_signals = miter_.gates.get_input_signals();
      std::erase_if(true_signals,
                    [&](std::size_t input_index) { return !evaluator[input_index].at(*lane); });
      return {.true_signals = std::move(true_signals)};
    }
    for (std::size_t signal_index = 0; signal_index < signatures.size(); ++signal_index) {
      auto& [hash, first_value] = signatures[signal_index];
      if (block_index == 0) first_value = evaluator[signal_index].at(0);
      for (const std::uint64_t word : evaluator[signal_index].words)
        hash = std::rotl(hash * 0x9e3779b97f4a7c15, 29) + (first_value ? ~word : word);
    }
  }
  return {.is_decided = false};
}

void MiterSimulation::record_counterexample(const SignalIndices& true_signals,
                                            EquivalenceResult& result) const {
  BitSlicedCircuit::Evaluator evaluator(circuit_);
  result.counterexample.assign(miter_.get_input_count(), 0);
  for (const std::size_t input_index : true_signals) {
    result.counterexample.at(input_index) = 1;
    evaluator.get_inputs()[input_index].set(0);
  }
  for (std::size_t table_index = 0; table_index < miter_.tables.size(); ++table_index) {
    std::size_t x = 0;
    for (const std::size_t input_index : true_signals) x |= 1UZ << input_index;
    const Miter::Table& table = miter_.tables[table_index];
    if ((*table.truth_table)[get_table_index(table, x)])
      evaluator.get_inputs()[miter_.get_input_count() + table_index].set(0);
  }
  evaluator.evaluate_gates();
  for (std::size_t output_index = 0; output_index < miter_.outputs.size(); ++output_index) {
    const Miter::Output& output = miter_.outputs[output_index];
    result.output_index = output_index;
    result.first_operand_output = evaluator[output.first_signal].at(0);
    if (evaluator[output.difference_signal].at(0)) return;
  }
  throw std::logic_error("the counterexample failed its check");
}

}  // namespace percert::inline equivalence_module
