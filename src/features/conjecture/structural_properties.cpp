#include "features/conjecture/structural_properties.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "numeric/integers.hpp"
#include "numeric/subset_sums.hpp"
#include "percert/conjecture.hpp"
#include "support/limits.hpp"

namespace percert::inline conjecture_module {
namespace {

std::uint64_t get_negated_word(const TruthTable& table, std::size_t word_index,
                               std::size_t input_mask) {
  std::uint64_t word = table.get_words()[word_index ^ (input_mask / 64)];
  for (std::size_t low_mask = input_mask % 64; low_mask != 0; low_mask &= low_mask - 1) {
    const int input_index = std::countr_zero(low_mask);
    const std::uint64_t row_mask =
        TruthTable::get_input_word(static_cast<std::size_t>(input_index), 0);
    word = (word & row_mask) >> (1 << input_index) | (word & ~row_mask) << (1 << input_index);
  }
  return word;
}

/// Returns the output changes from negating `input_mask` at the rows that `get_row_mask` selects.
template <class RowMask>
OutputChange get_change_on_negation(const TruthTable& table, std::size_t input_mask,
                                    const RowMask& get_row_mask) {
  OutputChange change;
  for (std::size_t i = 0; i < table.get_words().size(); ++i) {
    const std::uint64_t old_outputs = table.get_words()[i] & get_row_mask(i);
    const std::uint64_t new_outputs = get_negated_word(table, i, input_mask) & get_row_mask(i);
    change.can_increase |= (new_outputs & ~old_outputs) != 0;
    change.can_decrease |= (old_outputs & ~new_outputs) != 0;
  }
  return change;
}

}  // namespace

TruthTable negate_inputs(const TruthTable& table, std::size_t input_mask) {
  std::vector<std::uint64_t> words(table.get_words().size());
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = get_negated_word(table, i, input_mask);
  return {table.get_input_count(), std::move(words)};
}

TruthTable permute_inputs(const TruthTable& table, const std::vector<std::size_t>& permutation) {
  return make_table_from_predicate(table.get_input_count(), [&](std::size_t x) {
    std::size_t y = 0;
    for (std::size_t i = 0; i < permutation.size(); ++i) y |= (x >> permutation[i] & 1U) << i;
    return table[y];
  });
}

TruthTable compute_dual(const TruthTable& table) {
  return ~negate_inputs(table, table.size() - 1);
}

OutputChange get_change_on_set(const TruthTable& table, std::size_t input_index) {
  return get_change_on_negation(table, std::size_t{1} << input_index, [&](std::size_t word_index) {
    return ~TruthTable::get_input_word(input_index, word_index);
  });
}

OutputChange get_change_on_move(const TruthTable& table, std::size_t source_index,
                                std::size_t target_index) {
  const auto get_row_mask = [&](std::size_t word_index) {
    return TruthTable::get_input_word(source_index, word_index) &
           ~TruthTable::get_input_word(target_index, word_index);
  };
  return get_change_on_negation(table, (1U << source_index) | (1U << target_index), get_row_mask);
}

bool is_unate(const TruthTable& table) {
  for (std::size_t i = 0; i < table.get_input_count(); ++i) {
    const OutputChange change = get_change_on_set(table, i);
    if (change.can_increase && change.can_decrease) return false;
  }
  return true;
}

bool is_monotone(const TruthTable& table) {
  for (std::size_t i = 0; i < table.get_input_count(); ++i) {
    if (get_change_on_set(table, i).can_decrease) return false;
  }
  return true;
}

// The desirability relation is transitive, so it is a total order if all pairs are comparable.
bool is_regular(const TruthTable& table) {
  for (std::size_t i = 0; i < table.get_input_count(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const OutputChange change = get_change_on_move(table, i, j);
      if (change.can_increase && change.can_decrease) return false;
    }
  }
  return is_monotone(table);
}

bool is_symmetric(const TruthTable& table) {
  for (std::size_t i = 1; i < table.get_input_count(); ++i) {
    const OutputChange change = get_change_on_move(table, i, i - 1);
    if (change.can_increase || change.can_decrease) return false;
  }
  return true;
}

// In base `trade_size` + 1 points add without carries, so a big integer holds a set of sums.
bool has_trade(const TruthTable& table, std::size_t trade_size, const Control& control) {
  std::vector<std::size_t> digit_weights;
  for (std::size_t i = 0, weight = 1; i < table.get_input_count(); ++i, weight *= trade_size + 1) {
    if (weight * (trade_size + 1) > limits::asummable_sums) {
      throw UndecidedProperty(fmt::format("too many sums of {} points", trade_size));
    }
    digit_weights.push_back(weight);
  }
  std::vector<std::size_t> point_codes;
  fill_subset_sums<std::size_t>(digit_weights, point_codes);
  std::array<Integer, 2> sums{1, 1};
  Integer shifted_sums;
  for (std::size_t term_count = 0; term_count < trade_size; ++term_count) {
    std::array<Integer, 2> extended_sums;
    for (std::size_t x = 0; x < table.size(); ++x) {
      control.throw_if_stopped();
      const std::size_t output = table[x] ? 1 : 0;
      mpz_mul_2exp(get_mpz(shifted_sums), get_mpz(sums[output]), point_codes[x]);
      extended_sums[output] |= shifted_sums;
    }
    sums = std::move(extended_sums);
  }
  return (sums[0] & sums[1]) != 0;
}

}  // namespace percert::inline conjecture_module
