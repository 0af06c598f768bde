// Two-layer synthesis from a binary table, which may omit or repeat inputs.
#include "features/two_layer/moebius_transform.hpp"
#include "features/two_layer/synthesis.hpp"
#include "matrix/storage.hpp"
#include "model/binary_matrix.hpp"
#include "model/labeled_matrix_view.hpp"

namespace percert::inline two_layer_module {
namespace {

ProductTerms pack_rows_as_minterms(const Matrix& features, const Control& control) {
  ProductTerms products(features.columns());
  products.reserve(features.rows());
  const std::size_t word_count = products.get_mask_word_count();
  std::vector<std::uint64_t> term_words(2 * word_count);
  for (std::size_t row = 0; row < features.rows(); ++row) {
    control.throw_if_stopped([] { return "packing the rows"; });
    std::ranges::fill(term_words, 0);
    features.get_storage().for_each_word(row, [&](std::size_t column, std::int64_t word) {
      term_words[column / 64] |= static_cast<std::uint64_t>(word) << column % 64;
    });
    for (std::size_t i = 0; i < word_count; ++i) term_words[word_count + i] = ~term_words[i];
    term_words.back() &= (std::uint64_t{1} << features.columns() % 64) - 1;
    products.push_back(term_words);
  }
  return products;
}

struct DistinctMinterms {
  /// The first row with each distinct input, sorted by input.
  std::vector<std::size_t> positives;
  std::vector<std::size_t> negatives;
  /// The first row that contradicts an earlier row, preceded by that earlier row.
  Conflict contradiction;
};

DistinctMinterms deduplicate_minterms(const ProductTerms& rows,
                                      const std::vector<std::size_t>& sorted_indices,
                                      const LabeledMatrixView& sample) {
  DistinctMinterms minterms;
  std::optional<std::size_t> first_row;
  for (const std::size_t row : sorted_indices) {
    if (!first_row || is_term_less(rows[*first_row], rows[row])) {
      first_row = row;
      (sample.get_label_sign(row) > 0 ? minterms.positives : minterms.negatives).push_back(row);
    } else if (sample.get_label_sign(row) != sample.get_label_sign(*first_row) &&
               (minterms.contradiction.empty() || row < minterms.contradiction[1].row)) {
      minterms.contradiction = {{*first_row, 1}, {row, 1}};
    }
  }
  return minterms;
}

TruthTable tabulate_minterms(const ProductTerms& rows, const std::vector<std::size_t>& indices) {
  TruthTable table(rows.get_input_count());
  for (const std::size_t row : indices) table.set_bit(rows[row][0]);
  return table;
}

/// The greedy cover is usually smaller, but its time is quadratic in `row_count`.
bool should_cover_truth_table(std::size_t input_count, std::size_t row_count) {
  constexpr std::size_t max_input_count = 26;
  constexpr std::size_t max_greedy_rows = 30'000;
  return input_count <= max_input_count &&
         (row_count > max_greedy_rows || row_count >> input_count != 0);
}

void add_sparse_output(TwoLayerNetwork& network, const ProductTerms& rows,
                       DistinctMinterms minterms, const Control& control) {
  ProductTerms products = select_terms(rows, minterms.positives);
  if (network.form == TwoLayerForm::cover) {
    products = cover_rows(products, select_terms(rows, minterms.negatives), control);
    products = select_terms(products, argsort_terms(products));
  }
  TwoLayerOutput output{.minterm_count = minterms.positives.size()};
  minterms.positives.resize(std::min(output.minterm_count, TwoLayerOutput::max_displayed_terms));
  output.leading_minterms = select_terms(rows, minterms.positives);
  add_two_layer_output(network, std::move(output), std::move(products));
}

}  // namespace

TwoLayerNetwork build_two_layer(const Dataset& data, TwoLayerForm form, const Control& control) {
  require_binary_inputs(data);
  const ProductTerms rows = pack_rows_as_minterms(data.features, control);
  const std::vector<std::size_t> sorted_indices = argsort_terms(rows);
  TwoLayerNetwork network{form, ProductTerms(rows.get_input_count()), {}};
  for (const Target& target : data.targets) {
    control.throw_if_stopped();
    DistinctMinterms minterms =
        deduplicate_minterms(rows, sorted_indices, LabeledMatrixView(data.features, target.labels));
    const std::size_t distinct_count = minterms.positives.size() + minterms.negatives.size();
    if (!minterms.contradiction.empty()) {
      network.outputs.push_back({.contradiction = std::move(minterms.contradiction)});
    } else if (form == TwoLayerForm::polynomial) {
      check_coefficient_memory_limit(rows.get_input_count());
      add_tabulated_output(network, tabulate_minterms(rows, minterms.positives), {}, control);
    } else if (form == TwoLayerForm::cover &&
               should_cover_truth_table(rows.get_input_count(), distinct_count)) {
      add_tabulated_output(network, tabulate_minterms(rows, minterms.positives),
                           tabulate_minterms(rows, sorted_indices), control);
    } else {
      add_sparse_output(network, rows, std::move(minterms), control);
    }
  }
  return network;
}

}  // namespace percert::inline two_layer_module
