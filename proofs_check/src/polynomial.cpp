#include "polynomial.hpp"

#include <algorithm>
#include <bit>

namespace percert_check {
namespace {

std::uint64_t to_bit_mask(const std::vector<std::size_t>& inputs) {
  std::uint64_t mask = 0;
  for (const std::size_t input_index : inputs) mask |= std::uint64_t{1} << input_index;
  return mask;
}

}  // namespace

Polynomial read_polynomial(JsonObject result, const LabeledSample& sample, bool allows_negation) {
  Polynomial polynomial;
  for (JsonObject term : result.read_objects("terms")) {
    Monomial monomial{{}, term.read_integer("coefficient")};
    const auto read_inputs = [&](const char* key, std::vector<std::size_t>& inputs) {
      std::uint64_t previous_input = 0;
      for (const std::uint64_t input_number : term.read_counts(key)) {
        require(input_number > previous_input && input_number <= sample.get_feature_count() &&
                    !std::ranges::binary_search(monomial.inputs, input_number - 1),
                "term-inputs", "a term's inputs must be distinct, ascending, and within 1..d");
        inputs.push_back((previous_input = input_number) - 1);
      }
    };
    read_inputs("inputs", monomial.inputs);
    if (allows_negation) read_inputs("negated", monomial.negated_inputs);
    polynomial.push_back(std::move(monomial));
  }
  return polynomial;
}

std::u32string get_binary_support(const SparseRow& row) {
  std::u32string support;
  for (const Cell& cell : row.cells) {
    const bool is_literal_one =
        cell.length == 0 && cell.decimal_places == 0 && cell.significand == 1;
    require(is_literal_one || compare_fractions(cell.to_fraction(), {1}) == 0, "binary-rows",
            "a value is neither 0 nor 1");
    support.push_back(cell.column);
  }
  return support;
}

// Processes 64 rows at once, with one word for each feature. In a truth table, the words of the
// first six features are constant, and those of the others are all 0 or all 1.
void for_each_true_mask(
    const Polynomial& terms, const LabeledSample& sample,
    const std::function<void(std::size_t, std::uint64_t, std::uint64_t)>& visit) {
  std::vector<std::uint64_t> columns(sample.get_feature_count());
  const auto compute_true_mask = [&](const Monomial& term, std::uint64_t row_count,
                                     std::size_t feature_count) {
    std::uint64_t row_mask = row_count < 64 ? (std::uint64_t{1} << row_count) - 1 : UINT64_MAX;
    for (const std::size_t j : term.inputs) row_mask &= j < feature_count ? columns[j] : row_mask;
    for (const std::size_t j : term.negated_inputs)
      row_mask &= j < feature_count ? ~columns[j] : row_mask;
    return row_mask;
  };
  for (std::size_t first_row = 0; first_row < sample.rows.size(); first_row += 64) {
    poll_cancellation();
    const auto rows =
        sample.rows.subspan(first_row, std::min<std::size_t>(64, sample.rows.size() - first_row));
    for (std::size_t index = 0; index < rows.size(); ++index) {
      for (const char32_t j : get_binary_support(rows[index]))
        columns[j] |= std::uint64_t{1} << index;
    }
    for (std::size_t term_index = 0; term_index < terms.size(); ++term_index) {
      visit(term_index, first_row / 64,
            compute_true_mask(terms[term_index], rows.size(), columns.size()));
    }
    for (const SparseRow& row : rows) {
      for (const Cell& cell : row.cells) columns[cell.column] = 0;
    }
  }
  if (sample.table == nullptr) return;
  columns = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
             0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
  std::uint64_t step_count = 0;
  for (std::size_t term_index = 0; term_index < terms.size(); ++term_index) {
    poll_cancellation();
    const std::uint64_t row_mask = compute_true_mask(terms[term_index], sample.get_row_count(), 6),
                        input_mask = to_bit_mask(terms[term_index].inputs);
    const std::uint64_t free_mask = ((sample.get_row_count() - 1) & ~input_mask &
                                     ~to_bit_mask(terms[term_index].negated_inputs)) /
                                    64;
    require_within_limit(step_count += 1ULL << std::popcount(free_mask), limits::product_steps,
                         "steps for a cover");
    for (std::uint64_t subset = free_mask; subset != 0; subset = (subset - 1) & free_mask) {
      visit(term_index, input_mask / 64 | subset, row_mask);
    }
    visit(term_index, input_mask / 64, row_mask);
  }
}

// A truth table is processed in blocks that share their high inputs. Each monomial that those
// inputs do not falsify is added at the index of its low inputs, and the zeta transform gives all
// values of the block.
template <class Word>
std::vector<Word> evaluate_block(std::uint64_t first_row, const Polynomial& terms,
                                 const LabeledSample& sample) {
  if (sample.table == nullptr) {
    std::vector<Word> values(sample.rows.size());
    for_each_true_mask(
        terms, sample,
        [&](std::size_t term_index, std::uint64_t word_index, std::uint64_t row_mask) {
          const auto coefficient = static_cast<Word>(terms[term_index].coefficient);
          for (; row_mask != 0; row_mask &= row_mask - 1)
            values[64 * word_index + std::countr_zero(row_mask)] += coefficient;
        });
    return values;
  }
  const std::uint64_t block_size =
      std::min<std::uint64_t>(sample.get_row_count(), std::bit_ceil(8 * terms.size() + 2048));
  std::vector<Word> values(block_size);
  for (const Monomial& term : terms) {
    const std::uint64_t mask = to_bit_mask(term.inputs);
    if ((mask & ~first_row) < block_size)
      values[mask % block_size] += static_cast<Word>(term.coefficient);
  }
  for (std::size_t half_size = 1; half_size < block_size; half_size *= 2) {
    poll_cancellation();
    for (Word* lower_half = values.data(); lower_half != values.data() + block_size;
         lower_half += 2 * half_size) {
      for (std::size_t x = 0; x < half_size; ++x) lower_half[half_size + x] += lower_half[x];
    }
  }
  return values;
}
template std::vector<std::int64_t> evaluate_block(std::uint64_t, const Polynomial&,
                                                  const LabeledSample&);
template std::vector<Integer> evaluate_block(std::uint64_t, const Polynomial&,
                                             const LabeledSample&);

}  // namespace percert_check
