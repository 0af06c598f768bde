#include "features/order/monomial_features.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "model/word_sums.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace percert::inline order_module {
namespace {

std::vector<std::size_t> list_monomial_orbits(std::size_t order, const InputSymmetry& symmetry) {
  const std::size_t orbit_count = symmetry.count_low_weight_representatives(order);
  if (orbit_count <= limits::order_terms) return symmetry.list_low_weight_representatives(order);
  throw_input_error(ErrorCode::limit_exceeded, "the search needs {} monomials; the limit is {}",
                    fmt::group_digits(orbit_count), fmt::group_digits(limits::order_terms));
}

/// Returns the elementary symmetric polynomial of `sign_count` signs, `positive_count` of them +1.
std::int64_t evaluate_krawtchouk(std::size_t sign_count, std::size_t positive_count,
                                 std::size_t degree) {
  std::int64_t sum = 0;
  for (std::size_t k = 0; k <= degree; ++k) {
    sum += get_binomial_coefficient(positive_count, degree - k) *
           get_binomial_coefficient(sign_count - positive_count, k) * (k % 2 == 0 ? 1 : -1);
  }
  return sum;
}

/// Evaluates the polynomial on the rows from `first_row` on, which share their high inputs. Each
/// monomial that those do not zero is added at its low inputs; a zeta transform sums over subsets.
template <class Number>
void evaluate_block(const std::vector<std::pair<std::size_t, Number>>& terms, std::size_t first_row,
                    std::vector<Number>& values) {
  const std::size_t block_size = values.size();
  std::ranges::fill(values, 0);
  for (const auto& [input_mask, coefficient] : terms) {
    if ((input_mask & ~first_row) < block_size)
      values[input_mask & (block_size - 1)] += coefficient;
  }
  for (std::size_t stride = 1; stride < block_size; stride *= 2) {
    for (std::size_t offset = 0; offset < block_size; offset += 2 * stride) {
      for (std::size_t x = offset; x < offset + stride; ++x) values[x + stride] += values[x];
    }
  }
}

/// Returns the row of minimum margin in each `range_size` rows, if that is below `min_margin`.
template <class Number>
std::vector<std::size_t> find_min_margin_rows(const OnOffSets& sets,
                                              const MultilinearPolynomial& polynomial,
                                              const Integer& min_margin, std::size_t range_size,
                                              const Control& control) {
  std::vector<std::pair<std::size_t, Number>> terms;
  for (const auto& term : polynomial) terms.emplace_back(term.input_mask, Number(term.coefficient));
  const std::size_t row_count = sets[0].size();
  const std::size_t block_size = std::min<std::size_t>(row_count, 4096);
  const std::size_t rows_per_task = std::max(block_size, range_size);
  std::vector<std::size_t> rows(row_count / range_size, row_count);
  std::vector<Number> min_margins(rows.size(), Number(min_margin));
  const int shift = std::countr_zero(range_size);
  parallel_for(control, row_count / rows_per_task, [&](std::size_t task_index) {
    std::vector<Number> values(block_size);
    for (std::size_t first_row = task_index * rows_per_task;
         first_row < (task_index + 1) * rows_per_task; first_row += block_size) {
      control.throw_if_stopped();
      evaluate_block(terms, first_row, values);
      for (std::size_t x = first_row; x < first_row + block_size; ++x) {
        const int sign = static_cast<int>(sets[1][x]) - static_cast<int>(sets[0][x]);
        Number& value = values[x - first_row];
        value *= sign;
        if (value >= min_margins[x >> shift] || sign == 0) continue;
        min_margins[x >> shift] = value;
        rows[x >> shift] = x;
      }
    }
  });
  std::erase(rows, row_count);
  return rows;
}

}  // namespace

std::int64_t get_binomial_coefficient(std::size_t n, std::size_t k) {
  static constexpr auto pascal_triangle = [] {
    std::array<std::array<std::int32_t, limits::table_inputs + 1>, limits::table_inputs + 1> rows{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i][0] = 1;
      for (std::size_t j = 1; j <= i; ++j) rows[i][j] = rows[i - 1][j - 1] + rows[i - 1][j];
    }
    return rows;
  }();
  return k > n ? 0 : pascal_triangle.at(n)[k];
}

MonomialFeatures::MonomialFeatures(const OnOffSets& sets, const InputSymmetry& symmetry,
                                   std::size_t order)
    : sets_(sets),
      symmetry_(symmetry),
      order_(order),
      representatives_(list_monomial_orbits(order, symmetry)) {
  for (const std::size_t class_mask : symmetry.get_classes())
    (count_ones(class_mask) == 1 ? singleton_mask_ : class_masks_.emplace_back()) |= class_mask;
}

void MonomialFeatures::compute_features(std::size_t input, std::int64_t* values) const {
  const std::size_t negative_mask = singleton_mask_ & ~input;
  for (std::size_t i = 0; i < representatives_.size(); ++i)
    values[i] = 1 - 2 * __builtin_parityll(representatives_[i] & negative_mask);
  std::vector<std::int64_t> sums_by_degree(order_ + 1);
  for (const std::size_t class_mask : class_masks_) {
    for (std::size_t degree = 0; degree <= order_; ++degree) {
      sums_by_degree[degree] =
          evaluate_krawtchouk(count_ones(class_mask), count_ones(input & class_mask), degree);
    }
    for (std::size_t i = 0; i < representatives_.size(); ++i)
      values[i] *= sums_by_degree[count_ones(representatives_[i] & class_mask)];
  }
}

// Substitutes 2x - 1 for each sign, one symmetry class at a time. A monomial of e inputs arises
// from each product of d signs that contains it, with the factor 2^e (-1)^(d - e).
MultilinearPolynomial MonomialFeatures::expand_polynomial(const Separability& separator,
                                                          const Control& control) const {
  const auto monomials = list_monomial_orbits(order_, symmetry_.split_into_singletons());
  std::map<std::size_t, Integer> coefficients{{0, -separator.threshold}};
  for (std::size_t i = 0; i < representatives_.size(); ++i)
    coefficients[representatives_[i]] = separator.weights[i];
  for (const std::size_t class_mask : symmetry_.get_classes()) {
    control.throw_if_stopped();
    // A representative contributes only to smaller ones, which are already scaled.
    for (auto& [representative, coefficient] : coefficients) {
      const std::size_t d = count_ones(representative & class_mask);
      for (std::size_t e = 0; e < d; ++e) {
        const std::int64_t subset_count =
            get_binomial_coefficient(count_ones(class_mask) - e, d - e);
        coefficients.at((representative & ~class_mask) | keep_lowest_set_bits(class_mask, e)) +=
            coefficient * (Integer(1) << e) * ((d - e) % 2 == 0 ? subset_count : -subset_count);
      }
      coefficient *= Integer(1) << d;
    }
  }
  MultilinearPolynomial polynomial{{0, coefficients[0]}};
  polynomial.reserve(monomials.size() + 1);
  for (std::size_t i = 0; i < monomials.size(); ++i) {
    if (i % 4096 == 0) control.throw_if_stopped();
    const std::size_t input_mask = monomials[i];
    const Integer& coefficient = coefficients.at(symmetry_.get_representative(input_mask));
    if (coefficient != 0) polynomial.push_back({input_mask, coefficient});
  }
  return polynomial;
}

std::vector<std::size_t> MonomialFeatures::find_violated_inputs(const Separability& separator,
                                                                const Integer& min_margin,
                                                                const Control& control) const {
  const MultilinearPolynomial polynomial = expand_polynomial(separator, control);
  Integer norm;
  for (const MonomialTerm& term : polynomial) norm += abs(term.coefficient);
  const auto range_count = std::bit_ceil(std::max(2 * get_feature_count(), 256UZ));
  const std::size_t range_size = std::max<std::size_t>(sets_[0].size() / range_count, 1);
  const auto find_violators = can_sums_fit_int64({&norm, 1}, min_margin)
                                  ? find_min_margin_rows<std::int64_t>
                                  : find_min_margin_rows<Integer>;
  return find_violators(sets_, polynomial, min_margin, range_size, control);
}

}  // namespace percert::inline order_module
