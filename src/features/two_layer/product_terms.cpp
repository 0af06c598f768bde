#include "features/two_layer/synthesis.hpp"

#include <numeric>

#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline two_layer_module {

std::vector<std::size_t> ProductTerms::get_positive_literals(std::size_t index) const {
  return list_set_bits((*this)[index].first(get_mask_word_count()));
}

std::vector<std::size_t> ProductTerms::get_negative_literals(std::size_t index) const {
  return list_set_bits((*this)[index].last(get_mask_word_count()));
}

void ProductTerms::reserve(std::size_t count) {
  const std::size_t bytes_per_term = 2 * get_mask_word_count() * sizeof(std::uint64_t);
  if (count > limits::result_bytes / 2 / bytes_per_term) {
    throw_input_error(ErrorCode::limit_exceeded,
                      "{} terms in {} inputs need {} MiB; the limit is {} MiB",
                      fmt::group_digits(count), input_count_, (count * bytes_per_term >> 20) + 1,
                      limits::result_bytes / 2 >> 20);
  }
  words_.reserve(2 * get_mask_word_count() * count);
}

void ProductTerms::push_back(Bits product) {
  if (words_.size() == words_.capacity()) {
    const std::size_t max_term_count = limits::result_bytes / 2 / product.size_bytes();
    reserve(std::max(size() + 1, std::min(2 * size(), max_term_count)));
  }
  for (const std::uint64_t word : product) words_.push_back(word);
}

std::vector<std::size_t> argsort_terms(const ProductTerms& products) {
  std::vector<std::size_t> indices(products.size());
  std::ranges::iota(indices, 0);
  std::stable_sort(indices.begin(), indices.end(), [&](std::size_t left, std::size_t right) {
    return is_term_less(products[left], products[right]);
  });
  return indices;
}

ProductTerms select_terms(const ProductTerms& products, const std::vector<std::size_t>& indices) {
  ProductTerms selected_terms(products.get_input_count());
  selected_terms.reserve(indices.size());
  for (const std::size_t index : indices) selected_terms.push_back(products[index]);
  return selected_terms;
}

}  // namespace percert::inline two_layer_module
