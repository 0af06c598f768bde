#include "features/diagnosis/row_projection.hpp"

#include <algorithm>

#include "matrix/storage.hpp"
#include "numeric/integers.hpp"

namespace percert::inline diagnosis_module {

SparseVector convert_to_original_units(const MatrixStorage& storage, SparseVector coefficients) {
  Integer common_step = 1;
  for (const SparseEntry& entry : coefficients) {
    if (entry.index > 0) common_step = lcm(common_step, storage.columns[entry.index - 1].step);
  }
  for (auto& [j, value] : coefficients)
    value *= j == 0 ? common_step : common_step / storage.columns[j - 1].step * storage.denominator;
  divide_sparse_by_gcd(coefficients);
  return coefficients;
}

RowProjection::RowProjection(const MatrixStorage& storage, const SparseBasis& basis)
    : storage_(storage),
      transposed_basis_(transpose_vectors(basis, storage.columns.size() + 1)),
      words_(transposed_basis_.size()),
      sums_(basis.size()) {}

ScaledRow RowProjection::operator()(std::size_t row, int sign) const {
  const auto add_column = [&](std::size_t j, const auto& value) {
    for (const auto& [i, factor] : transposed_basis_[j]) add_product(sums_[i], factor, value);
  };
  ScaledRow result;
  std::vector<std::pair<std::size_t, Rational>> rounded_values;
  words_[0] = {0, sign};
  std::size_t nonzero_count = 1;
  storage_.for_each_cell(
      row,
      [&](std::size_t j, std::int64_t word) {
        // Branch-free, because scattered zeros would cause mispredictions.
        words_[nonzero_count] = {j + 1, sign * word};
        nonzero_count += word != 0 ? 1 : 0;
      },
      [&](const RoundedCell& cell) {
        if (transposed_basis_[cell.column + 1].empty()) return;
        rounded_values.emplace_back(cell.column + 1, get_scaled_cell_value(storage_, cell) * sign);
        result.scale = lcm(result.scale, denominator(rounded_values.back().second));
      });
  for (std::size_t i = 0; i < nonzero_count; ++i) add_column(words_[i].first, words_[i].second);
  if (!rounded_values.empty()) {
    for (Integer& sum : sums_) sum *= result.scale;
  }
  for (const auto& [coefficient_index, value] : rounded_values) {
    add_column(coefficient_index, Integer(result.scale / denominator(value) * numerator(value)));
  }
  result.values.reserve(std::ranges::count_if(sums_, [](auto& sum) { return !sum.is_zero(); }));
  for (std::size_t index = 0; index < sums_.size(); ++index) {
    if (sums_[index].is_zero()) continue;
    result.values.push_back({index, sums_[index]});
    sums_[index] = 0;
  }
  return result;
}

}  // namespace percert::inline diagnosis_module
