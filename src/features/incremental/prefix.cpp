// Finds the first row that breaks separability by searching on the prefix length. The length grows
// geometrically until there is a conflict, whose last row is often the answer. The search therefore
// alternates between the prefix before that row and bisection.
#include <algorithm>

#include "features/separability/search.hpp"
#include "matrix/select_rows.hpp"
#include "percert/changing.hpp"

namespace percert::inline incremental_module {

SeparablePrefix find_breaking_row(const Matrix& features, const Labels& labels,
                                  const SeparabilityOptions& options, const Control& control) {
  reject_max_margin(options, OptionReference{"prefix", "true"});
  const LabeledMatrixView sample(features, labels);
  SeparablePrefix prefix;
  prefix.full_result.constraint = options.constraint;
  prefix.prefix_result = decide_row_subset(features, labels, {}, options, {});
  const auto decide_prefix = [&](std::size_t length) {
    auto result = decide_row_subset(features, labels, make_row_range(length), options, control);
    prefix.stopped = result.stopped;
    if (result.verdict == Verdict::not_separable) {
      prefix.full_result = std::move(result);
    } else if (result.verdict == Verdict::separable) {
      prefix.prefix_result = std::move(result);
      prefix.separable_row_count = length;
    }
  };
  for (std::size_t length = 4 * (sample.get_column_count() + 1);
       prefix.full_result.conflict.empty(); length *= 4) {
    decide_prefix(std::min(length, labels.size()));
    if (prefix.separable_row_count == labels.size()) prefix.full_result = prefix.prefix_result;
    if (prefix.stopped || prefix.separable_row_count == labels.size()) return prefix;
  }
  for (bool should_bisect = false; !prefix.stopped; should_bisect = !should_bisect) {
    const std::size_t last_row = prefix.full_result.conflict.back().row;
    if (last_row == prefix.separable_row_count) {
      prefix.first_breaking_row = last_row;
      break;
    }
    decide_prefix(should_bisect ? (prefix.separable_row_count + last_row + 1) / 2 : last_row);
  }
  return prefix;
}

std::vector<SeparablePrefix> find_breaking_row(const Dataset& data,
                                               const SeparabilityOptions& options,
                                               const Control& control) {
  return solve_each_target<SeparablePrefix>(find_breaking_row, data, options, control);
}

}  // namespace percert::inline incremental_module
