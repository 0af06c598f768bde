// Integer polynomials in 0/1 features, and their values on either form of problem.
#pragma once

#include "problem.hpp"

namespace percert_check {

// Inputs are 0-based. A monomial without inputs is a constant.
struct Monomial {
  std::vector<std::size_t> inputs;
  Integer coefficient;
  std::vector<std::size_t> negated_inputs = {};
};
using Polynomial = std::vector<Monomial>;

// Reads the key "terms". If `allows_negation`, each term also has the key "negated".
Polynomial read_polynomial(JsonObject result, const LabeledSample& sample,
                           bool allows_negation = false);

// Returns the columns in which `row` is 1, and rejects any value other than 0 or 1.
std::u32string get_binary_support(const SparseRow& row);

// Calls visit(term, word, bits) to report that a term is true at the row indices 64 * word + bit.
void for_each_true_mask(
    const Polynomial& terms, const LabeledSample& sample,
    const std::function<void(std::size_t, std::uint64_t, std::uint64_t)>& visit);

// Returns the values at a block of row indices from `first_row`. No input may be negated.
template <class Word>
std::vector<Word> evaluate_block(std::uint64_t first_row, const Polynomial& terms,
                                 const LabeledSample& sample);

// Returns the number of the first row for which is_satisfied(label, value) is false, or 0. The
// values are 64-bit words if all partial sums fit, and otherwise Integers.
template <class IsSatisfied>
std::uint64_t find_first_violation(const Polynomial& terms, const LabeledSample& sample,
                                   IsSatisfied is_satisfied) {
  const auto scan_rows = [&]<class Word>(const Word&) -> std::uint64_t {
    for (std::uint64_t index = 0; index < sample.get_row_count();) {
      for (const Word& value : evaluate_block<Word>(index, terms, sample)) {
        const int label = sample.get_label_at(index++);
        if (label != 0 && !is_satisfied(label, value)) return sample.get_row_number(index - 1);
      }
    }
    return 0;
  };
  Integer magnitude_bound = 0;
  for (const Monomial& term : terms) magnitude_bound += abs(term.coefficient);
  return magnitude_bound < INT64_MAX ? scan_rows(std::int64_t{}) : scan_rows(Integer());
}

// The same for a unit's scores. For explicit rows, `is_satisfied` receives only their signs.
template <class IsSatisfied>
std::uint64_t find_first_violation(const Unit& unit, const LabeledSample& sample,
                                   IsSatisfied is_satisfied) {
  for (const SparseRow& row : sample.rows) {
    if (!is_satisfied(sample.get_label(row), unit.compute_score(row).sign())) return row.number;
  }
  if (sample.table == nullptr) return 0;
  Polynomial score{{{}, -unit.threshold}};
  for (std::size_t j = 0; j < unit.weights.size(); ++j) score.push_back({{j}, unit.weights[j]});
  return find_first_violation(score, sample, is_satisfied);
}

inline constexpr auto is_correctly_classified = [](int label, const auto& value) {
  return (value > 0) == (label > 0);
};

// Rejects unless `row_number` is 0.
inline void require_no_violation(std::uint64_t row_number, const char* rule, const char* cause) {
  if (row_number != 0) throw Rejected(rule, "row " + std::to_string(row_number) + " " + cause);
}

}  // namespace percert_check
