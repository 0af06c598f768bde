// The order of a function: a polynomial of that degree, and a conflict for the degree below.
#include "kinds.hpp"

namespace percert_check {
namespace {

// The sum of multiplier * label for each support, the set of columns in which a row is 1.
using SignedRowCombination = std::map<std::u32string_view, Integer>;

// Requires that `combination` sums to 0 on every monomial of degree below `order`. Take the first
// column in use. Monomials that contain it see only the rows that have it, and have one degree less
// to choose. The others do not depend on that column, so it is removed, which may merge or cancel
// rows.
void require_zero_moments(SignedRowCombination combination, std::size_t order,
                          std::uint64_t& step_count) {
  Integer sum = 0;
  for (const auto& row : combination) sum += row.second;
  require(sum == 0, "order-conflict",
          "the two convex combinations differ in a monomial of degree below the order");
  for (combination.erase(U""); order > 1 && !combination.empty(); combination.erase(U"")) {
    const char32_t column = combination.begin()->first[0];
    SignedRowCombination rows_with_column;
    for (; !combination.empty() && combination.begin()->first[0] == column;
         combination.erase(combination.begin())) {
      rows_with_column.emplace_hint(rows_with_column.end(), combination.begin()->first.substr(1),
                                    combination.begin()->second);
    }
    poll_cancellation();
    require_within_limit(step_count += rows_with_column.size(), limits::product_steps,
                         "steps for an order's conflict");
    for (const auto& [support, weight] : rows_with_column) {
      const auto position = combination.try_emplace(support).first;
      if ((position->second += weight) == 0) combination.erase(position);
    }
    require_zero_moments(std::move(rows_with_column), order - 1, step_count);
  }
}

}  // namespace

std::string check_order(JsonObject result, const LabeledSample& sample) {
  const std::uint64_t order = result.read_count("order");
  require_within_limit(order, limits::order, "as the order");
  Polynomial polynomial = read_polynomial(result, sample);
  for (const Monomial& monomial : polynomial) {
    require(monomial.inputs.size() <= order, "order-terms",
            "a term has more inputs than the order");
  }
  polynomial.push_back({{}, -result.read_integer("threshold")});
  require_no_violation(find_first_violation(polynomial, sample, is_correctly_classified),
                       "order-computes", "is misclassified");
  if (order == 0) return "Order 0: every row has the same label.";

  std::deque<std::u32string> row_supports;
  SignedRowCombination combination;
  for (const auto& [row, multiplier] : read_weighted_rows(result, "conflict", sample)) {
    combination[row_supports.emplace_back(get_binary_support(*row))] +=
        multiplier * sample.get_label(*row);
  }
  require(!row_supports.empty(), "order-conflict", "it has no rows");
  std::uint64_t step_count = 0;
  require_zero_moments(std::move(combination), order, step_count);
  return "Order " + std::to_string(order) + ": a unit over products of at most " +
         format_count(order, "input") +
         " classifies every row, and none over smaller products does.";
}

}  // namespace percert_check
