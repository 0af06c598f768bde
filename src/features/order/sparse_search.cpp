// The order of a sparse table. Only monomials that are 1 on some row matter and become columns.
#include <algorithm>
#include <map>
#include <utility>

#include "features/order/order_search.hpp"
#include "matrix/build_matrix.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline order_module {
namespace {

using RowSupports = std::vector<std::vector<std::size_t>>;

class SparseMonomials {
 public:
  explicit SparseMonomials(const RowSupports& rows)
      : rows_(rows), row_monomials_(rows.size(), std::vector<std::uint32_t>{0}) {}

  /// Multiplies each monomial of the top degree by each higher input of its row.
  void increase_degree(const Control& control) {
    const std::size_t top_degree_begin = std::exchange(top_degree_begin_, monomials_.size());
    check_cell_limit(top_degree_begin);
    std::map<std::pair<std::size_t, std::size_t>, std::uint32_t> indices;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      control.throw_if_stopped([] { return "listing monomials"; });
      std::vector<std::uint32_t>& row_terms = row_monomials_[row];
      for (const std::size_t parent_index :
           std::vector(std::ranges::lower_bound(row_terms, top_degree_begin), row_terms.end())) {
        for (const std::size_t input : get_extension_inputs(row, parent_index)) {
          const auto [entry, is_new] =
              indices.emplace(std::pair(parent_index, input), monomials_.size());
          if (is_new) add_monomial(parent_index, input);
          row_terms.push_back(entry->second);
        }
      }
      std::ranges::sort(row_terms);
    }
  }

  /// Returns the feature matrix, without the constant monomial.
  Matrix to_matrix(const Control& control) const {
    RowWriter writer(/*is_sparse=*/true);
    for (const std::vector<std::uint32_t>& row_terms : row_monomials_) {
      control.throw_if_stopped();
      for (std::size_t i = 1; i < row_terms.size(); ++i)
        writer.add_cell(row_terms[i] - 1, ParsedNumber{.significand = 1});
      writer.end_row();
    }
    return build_matrix(writer.finish_blocks(), monomials_.size() - 1, control);
  }

  const std::vector<std::size_t>& get_monomial_inputs(std::size_t column) const {
    return monomials_[column + 1];
  }

 private:
  std::span<const std::size_t> get_extension_inputs(std::size_t row, std::size_t term_index) const {
    const std::vector<std::size_t>& support = rows_[row];
    if (term_index == 0) return support;
    return {std::ranges::upper_bound(support, monomials_[term_index].back()), support.end()};
  }

  void add_monomial(std::size_t parent_index, std::size_t input) {
    if (monomials_.size() > limits::order_terms) {
      throw_input_error(ErrorCode::limit_exceeded, "the search exceeds the limit of {} monomials",
                        fmt::group_digits(limits::order_terms));
    }
    monomials_.push_back(monomials_[parent_index]);
    monomials_.back().push_back(input);
  }

  void check_cell_limit(std::size_t top_degree_begin) const {
    std::size_t cell_count = 0;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (const std::size_t term_index : row_monomials_[row]) {
        if (term_index >= top_degree_begin)
          cell_count += get_extension_inputs(row, term_index).size();
      }
      cell_count += row_monomials_[row].size();
    }
    if (cell_count <= limits::working_cells) return;
    throw_input_error(ErrorCode::limit_exceeded, "the search needs {} entries; the limit is {}",
                      fmt::group_digits(cell_count), fmt::group_digits(limits::working_cells));
  }

  const RowSupports& rows_;
  RowSupports monomials_ = RowSupports(1);  ///< By degree, starting with the constant monomial.
  std::size_t top_degree_begin_ = 0;
  /// The ascending indices of the monomials that are 1 in each row.
  std::vector<std::vector<std::uint32_t>> row_monomials_;
};

}  // namespace

void search_order(const RowSupports& rows, const Labels& labels, OrderResult& order,
                  const Control& control) {
  SparseMonomials monomials(rows);
  for (;; ++order.order) {
    if (order.order > 0) monomials.increase_degree(control);
    Separability result = decide_separability(monomials.to_matrix(control), labels, {}, control);
    if (result.stopped) throw Stopped(*result.stopped);
    if (result.verdict == Verdict::not_separable) {
      order.conflict = std::move(result.conflict);
      continue;
    }
    for (std::size_t column = 0; column < result.weights.size(); ++column)
      order.terms.push_back({monomials.get_monomial_inputs(column), result.weights[column]});
    order.threshold = result.threshold;
    return;
  }
}

}  // namespace percert::inline order_module
