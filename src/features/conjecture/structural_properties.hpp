// Structural properties of a truth table: unateness, monotonicity, regularity, symmetry and trades.
#pragma once

#include <vector>

#include "percert/core/control.hpp"
#include "percert/model/truth_table.hpp"

namespace percert::inline conjecture_module {

/// Returns the table of x -> table[x ^ input_mask].
TruthTable negate_inputs(const TruthTable& table, std::size_t input_mask);

/// Returns the table of x -> table[y], where input i of y is input `permutation[i]` of x.
TruthTable permute_inputs(const TruthTable& table, const std::vector<std::size_t>& permutation);

struct OutputChange {
  bool can_increase = false;
  bool can_decrease = false;
};

/// Possible output changes when an input is set, or a 1 moves from the source to the target input.
OutputChange get_change_on_set(const TruthTable& table, std::size_t input_index);
OutputChange get_change_on_move(const TruthTable& table, std::size_t source_index,
                                std::size_t target_index);

bool is_unate(const TruthTable& table);
bool is_monotone(const TruthTable& table);
bool is_regular(const TruthTable& table);
bool is_symmetric(const TruthTable& table);

/// Returns the table of x -> NOT table[NOT x].
TruthTable compute_dual(const TruthTable& table);

/// Returns whether some `trade_size` true points and `trade_size` false points, with repetition,
/// have equal vector sums. Throws UndecidedProperty if the sums exceed the memory limit.
bool has_trade(const TruthTable& table, std::size_t trade_size, const Control& control);

template <class Predicate>
TruthTable make_table_from_predicate(std::size_t input_count, const Predicate& is_true) {
  TruthTable table(input_count);
  for (std::size_t x = 0; x < table.size(); ++x) table.set_bit(x, is_true(x));
  return table;
}

/// Returns the value at row `x` of the self-dual function whose first half is `low_cofactor`.
bool get_self_dual_value(const auto& low_cofactor, std::size_t x) {
  const std::size_t cofactor_size = low_cofactor.size();
  return x < cofactor_size ? low_cofactor[x] : !low_cofactor[2 * cofactor_size - 1 - x];
}

}  // namespace percert::inline conjecture_module
