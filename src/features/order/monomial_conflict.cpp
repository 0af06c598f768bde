#include "features/order/order_search.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "features/order/monomial_features.hpp"
#include "numeric/integers.hpp"

namespace percert::inline order_module {
namespace {

/// Appends to `rows` the union of `fixed_bits` with each `bit_count`-subset of `candidate_mask`.
void append_combinations(std::size_t fixed_bits, std::size_t candidate_mask, std::size_t bit_count,
                         std::vector<std::size_t>& rows) {
  if (bit_count == 0) return rows.push_back(fixed_bits);
  for (; count_ones(candidate_mask) >= bit_count; candidate_mask &= candidate_mask - 1) {
    append_combinations(fixed_bits | (candidate_mask & -candidate_mask),
                        candidate_mask & (candidate_mask - 1), bit_count - 1, rows);
  }
}

/// `rows` is ascending, with signed multipliers. Monomials with the highest input depend only on
/// the rows where it is 1. For the others that input is projected out, and equal rows are merged.
bool is_zero_in_all_monomials(Conflict rows, std::size_t order, const Control& control) {
  while (!rows.empty()) {
    if (rows.size() > 256) control.throw_if_stopped();
    const std::size_t bit = std::bit_floor(rows.back().row);
    if (order == 0 || bit == 0) break;
    const auto upper_begin = std::ranges::lower_bound(rows, bit, {}, &ConflictRow::row);
    for (auto entry = upper_begin; entry != rows.end(); ++entry) entry->row -= bit;
    if (!is_zero_in_all_monomials({upper_begin, rows.end()}, order - 1, control)) return false;
    std::ranges::inplace_merge(rows, upper_begin, {}, &ConflictRow::row);
    for (std::size_t i = 1; i < rows.size(); ++i) {
      if (rows[i - 1].row == rows[i].row)
        rows[i].multiplier += std::exchange(rows[i - 1].multiplier, 0);
    }
    std::erase_if(rows, [](const ConflictRow& entry) { return entry.multiplier == 0; });
  }
  Integer sum;
  for (const ConflictRow& entry : rows) sum += entry.multiplier;
  return sum == 0;
}

}  // namespace

std::optional<Conflict> expand_orbits(const Conflict& conflict, const InputSymmetry& symmetry,
                                      std::size_t max_row_count, const Control& control) {
  std::size_t varying_mask = 0;
  for (const ConflictRow& entry : conflict) varying_mask |= entry.row ^ conflict[0].row;
  std::vector<std::size_t> masks;
  for (const std::size_t mask : symmetry.get_classes()) masks.push_back(mask & varying_mask);
  std::size_t row_count = 0;
  std::vector<Rational> fractions;
  for (const auto& [x, multiplier] : conflict) {
    std::size_t orbit_size = 1;
    for (const std::size_t mask : masks)
      orbit_size *= get_binomial_coefficient(count_ones(mask), count_ones(x & mask));
    row_count += orbit_size;
    fractions.emplace_back(multiplier, Integer(orbit_size));
  }
  if (row_count > max_row_count) return std::nullopt;
  auto multipliers = scale_to_integers(fractions, compute_common_denominator(fractions));
  make_coprime(multipliers);
  std::vector<std::pair<std::size_t, std::size_t>> rows_with_orbit;
  for (std::size_t i = 0; i < conflict.size(); ++i) {
    control.throw_if_stopped();
    std::vector<std::size_t> orbit{conflict[i].row};
    for (const std::size_t mask : masks) {
      for (const std::size_t x : std::exchange(orbit, {}))
        append_combinations(x & ~mask, mask, count_ones(x & mask), orbit);
    }
    for (const std::size_t x : orbit) rows_with_orbit.emplace_back(x, i);
  }
  std::ranges::sort(rows_with_orbit);
  Conflict expanded_conflict;
  expanded_conflict.reserve(rows_with_orbit.size());
  for (const auto& [x, orbit_index] : rows_with_orbit) {
    if (expanded_conflict.size() % 4096 == 0) control.throw_if_stopped();
    expanded_conflict.push_back({x, multipliers[orbit_index]});
  }
  return expanded_conflict;
}

bool is_monomial_conflict(const OnOffSets& sets, const Conflict& conflict, std::size_t order,
                          const Control& control) {
  Conflict rows;
  for (const auto& [x, multiplier] : conflict) {
    if (rows.size() % 4096 == 0) control.throw_if_stopped();
    if (!rows.empty() && x <= rows.back().row) return false;
    if (multiplier <= 0 || x >= sets[0].size() || sets[0][x] == sets[1][x]) return false;
    rows.push_back({x, sets[1][x] ? multiplier : -multiplier});
  }
  return !rows.empty() && is_zero_in_all_monomials(std::move(rows), order, control);
}

}  // namespace percert::inline order_module
