// The fast path for small truth tables, which enumerations call millions of times.
#include <algorithm>

#include "features/integerize/branch_and_bound.hpp"
#include "features/integerize/integerize_unit.hpp"
#include "numeric/subset_sums.hpp"
#include "support/stop.hpp"

namespace percert::inline integerize_module {
namespace {

/// Scores every row of a small table.
class SmallTableOracle final : public SeparationOracle {
 public:
  static constexpr std::size_t max_input_count = 10;

  explicit SmallTableOracle(const TruthTable& table) : input_count_(table.get_input_count()) {
    rows_.resize(table.size());
    std::size_t on_set_begin = rows_.size();
    for (std::size_t x = 0; x < table.size(); ++x) {
      const bool is_true = table[x];
      on_set_begin -= is_true ? 1 : 0;
      rows_[is_true ? on_set_begin : off_set_size_] = static_cast<std::uint16_t>(x);
      off_set_size_ += is_true ? 0 : 1;
    }
  }

  std::size_t get_input_count() const override { return input_count_; }

  ExtremeRowIndices find_extreme_rows(std::span<const std::int64_t> weights) override {
    return search_extreme_rows(weights, sums_);
  }

  ClassScoreBounds find_extreme_scores(std::span<const Integer> weights) override {
    std::vector<Integer> sums;
    return score_extreme_rows(weights, search_extreme_rows(weights, sums));
  }

 private:
  template <class Number>
  ExtremeRowIndices search_extreme_rows(std::span<const Number> weights,
                                        std::vector<Number>& sums) const {
    fill_subset_sums(weights, sums);
    const auto get_score = [&](std::uint16_t x) -> const Number& { return sums[x]; };
    const std::span all_rows(rows_);
    return {std::ranges::max(all_rows.first(off_set_size_), {}, get_score),
            std::ranges::min(all_rows.subspan(off_set_size_), {}, get_score)};
  }

  std::size_t input_count_;
  std::vector<std::uint16_t> rows_;  ///< The off-set, followed by the on-set.
  std::size_t off_set_size_ = 0;
  std::vector<std::int64_t> sums_;
};

}  // namespace

IntegerWeights least_weights(const TruthTable& function, const MinimalWeightsOptions& options,
                             const Control& control) {
  const std::size_t on_set_size = function.count();
  if (options.record_proof || function.get_input_count() > SmallTableOracle::max_input_count ||
      on_set_size == 0 || on_set_size == function.size()) {
    IntegerizeOptions search_options{IntegerMethod::minimal, options.minimize,
                                     options.preserve_types};
    return integerize_on_cube({"", function, {}, {}}, nullptr, search_options, control);
  }
  SmallTableOracle oracle(function);
  const DesirabilityOrder ranking = rank_by_chow_parameters(function);
  IntegerWeights result;
  result.stopped = run_until_stopped(
      [&] { minimize_integer_weights(oracle, &ranking, {options}, result, control); });
  if (result.verdict == IntegerVerdict::found)
    record_types_and_dummies(ranking, function.get_input_count(), result);
  return result;
}

bool IntegerWeights::preserves_types() const {
  const auto has_equal_magnitudes = [&](const std::vector<std::size_t>& group) {
    return std::ranges::all_of(
        group, [&](std::size_t j) { return abs(weights.at(j)) == abs(weights.at(group[0])); });
  };
  return has_equal_magnitudes(dummies) && std::ranges::all_of(types, has_equal_magnitudes);
}

std::string_view to_string(Minimize objective) {
  return objective == Minimize::sum ? "sum" : "max";
}

std::string_view to_string(IntegerVerdict verdict) {
  constexpr std::array names{"found", "not-separable", "too-few-bits", "undecided"};
  return names.at(static_cast<std::size_t>(verdict));
}

}  // namespace percert::inline integerize_module
