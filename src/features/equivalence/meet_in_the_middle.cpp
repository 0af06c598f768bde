// One gate fires and the other does not where u.x >= a and v.x <= b: a knapsack problem. Split the
// inputs into halves (Horowitz and Sahni 1974) and compute each one's Pareto front of (u.x, v.x)
// (Nemhauser and Ullmann 1969). A front ascends in both sums, so adding an input is a merge, and
// one sweep over both decides. A front has at most 2^(n/2) points and one per reachable sum, so
// small weights allow many inputs. Recursing into each half's point recovers the counterexample.
#include "features/equivalence/miter.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <type_traits>

#include "numeric/integers.hpp"
#include "numeric/pareto_front.hpp"

namespace percert::inline equivalence_module {
namespace {

template <class Number>
struct KnapsackPoint {
  Number profit;
  Number cost;
};

struct ParetoFrontOverflow {};

template <class Number>
class SplitKnapsack {
 public:
  using Point = KnapsackPoint<Number>;

  SplitKnapsack(const std::vector<KnapsackPoint<Integer>>& items, std::size_t max_front_size,
                const Control& control)
      : max_front_size_(max_front_size), control_(control) {
    items_.reserve(items.size());
    for (const KnapsackPoint<Integer>& item : items) items_.push_back(convert_number(item));
  }

  /// Returns items with at least the profit and at most the cost of `target`.
  std::optional<SignalIndices> find_subset(const KnapsackPoint<Integer>& target) const {
    SignalIndices subset;
    if (!select_items(0, items_.size(), convert_number(target), subset)) return std::nullopt;
    return subset;
  }

 private:
  static Number convert_number(const Integer& value) {
    if constexpr (std::is_same_v<Number, Int128>) {
      const Integer high_limb = value / (Integer(1) << 62);
      return Int128{mpz_get_si(get_mpz(high_limb))} * (Int128{1} << 62) +
             mpz_get_si(get_mpz(value - high_limb * (Integer(1) << 62)));
    } else {
      return static_cast<Number>(value);
    }
  }

  static Point convert_number(const KnapsackPoint<Integer>& point) {
    return {convert_number(point.profit), convert_number(point.cost)};
  }

  std::vector<Point> compute_pareto_front(std::size_t begin, std::size_t end) const {
    std::vector<Point> front{Point{0, 0}};
    std::vector<Point> new_front;
    for (std::size_t index = begin; index < end; ++index) {
      if (front.size() > max_front_size_ / 2) throw ParetoFrontOverflow();
      new_front.clear();
      new_front.reserve(std::bit_ceil(2 * front.size()));
      const Point& item = items_[index];
      std::size_t point_count = 0;
      extend_pareto_front(front, new_front, [&](const Point& point) {
        if (point_count++ % limit_check_interval == 0) {
          control_.throw_if_stopped(
              [&] { return fmt::format("Pareto front: {} points", front.size()); });
        }
        return Point{point.profit + item.profit, point.cost + item.cost};
      });
      front.swap(new_front);
    }
    return front;
  }

  /// Returns one point from each half such that their sum satisfies `target`.
  std::optional<std::pair<Point, Point>> match_halves(std::size_t begin, std::size_t middle,
                                                      std::size_t end, const Point& target) const {
    const auto left_front = compute_pareto_front(begin, middle);
    const auto right_front = compute_pareto_front(middle, end);
    auto right_point = right_front.rbegin();
    for (const Point& point : left_front) {
      while (right_point != right_front.rend() && point.cost + right_point->cost > target.cost)
        ++right_point;
      if (right_point == right_front.rend()) break;
      if (point.profit + right_point->profit >= target.profit)
        return std::pair(point, *right_point);
    }
    return std::nullopt;
  }

  bool select_items(std::size_t begin, std::size_t end, const Point& target,
                    SignalIndices& subset) const {
    if (target.profit <= 0 && target.cost >= 0) return true;
    if (begin == end) return false;
    if (begin + 1 == end) {
      subset.push_back(begin);
      return items_[begin].profit >= target.profit && items_[begin].cost <= target.cost;
    }
    const std::size_t middle = begin + (end - begin) / 2;
    const auto half_targets = match_halves(begin, middle, end, target);
    return half_targets && select_items(begin, middle, half_targets->first, subset) &&
           select_items(middle, end, half_targets->second, subset);
  }

  static constexpr std::size_t limit_check_interval = 1 << 16;

  std::vector<Point> items_;
  std::size_t max_front_size_;
  const Control& control_;
};

/// Returns the true signals of an input on which `active_gate` fires and `inactive_gate` does not.
std::optional<SignalIndices> find_gate_difference(const ThresholdGate& active_gate,
                                                  const ThresholdGate& inactive_gate,
                                                  std::size_t max_bytes, const Control& control) {
  std::map<std::size_t, KnapsackPoint<Integer>> items_by_signal;
  for (const auto& [signal, weight] : active_gate.terms) items_by_signal[signal].profit = weight;
  for (const auto& [signal, weight] : inactive_gate.terms) items_by_signal[signal].cost = weight;
  const KnapsackPoint<Integer> target{active_gate.threshold + 1, inactive_gate.threshold};
  SignalIndices signals;
  std::vector<KnapsackPoint<Integer>> items;
  Integer magnitude_bound = abs(target.profit) + abs(target.cost);
  for (const auto& [signal, item] : items_by_signal) {
    signals.push_back(signal);
    items.push_back(item);
    magnitude_bound += abs(item.profit) + abs(item.cost);
  }
  const auto solve_knapsack = [&]<class Number>(const Number&, std::size_t number_bytes) {
    constexpr std::size_t front_count = 3;
    return SplitKnapsack<Number>(items, max_bytes / (front_count * 2 * number_bytes), control)
        .find_subset(target);
  };
  constexpr std::size_t integer_overhead = 48;
  const std::size_t bit_length = get_bit_length(magnitude_bound);
  auto subset = bit_length < 64    ? solve_knapsack(std::int64_t{}, sizeof(std::int64_t))
                : bit_length < 124 ? solve_knapsack(Int128{}, sizeof(Int128))
                                   : solve_knapsack(Integer(), integer_overhead + bit_length / 8);
  if (!subset) return std::nullopt;
  for (std::size_t& item_index : *subset) item_index = signals[item_index];
  return subset;
}

}  // namespace

MiterOutcome compare_gates(const ThresholdGate& first_gate, const ThresholdGate& second_gate,
                           std::size_t max_bytes, const Control& control) {
  if (first_gate == second_gate) return {};
  try {
    auto true_signals = find_gate_difference(first_gate, second_gate, max_bytes, control);
    if (!true_signals)
      true_signals = find_gate_difference(second_gate, first_gate, max_bytes, control);
    return {.true_signals = std::move(true_signals)};
  } catch (const ParetoFrontOverflow&) {
    return {.is_decided = false};
  }
}

}  // namespace percert::inline equivalence_module
