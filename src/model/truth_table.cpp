#include "percert/model/truth_table.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline model_module {
namespace {

template <class Operation>
void combine_words(std::vector<std::uint64_t>& words, std::size_t input_count,
                   const TruthTable& other, Operation operation) {
  if (input_count != other.get_input_count()) {
    throw_input_error(ErrorCode::input_mismatch, "the truth tables have {} and {} inputs",
                      input_count, other.get_input_count());
  }
  std::ranges::transform(words, other.get_words(), words.begin(), operation);
}

}  // namespace

std::size_t TruthTable::compute_word_count(std::size_t input_count) {
  if (input_count > limits::table_inputs) {
    throw_input_error(ErrorCode::limit_exceeded,
                      "a truth table of {0} inputs has 2^{0} rows; the limit is 2^{1}", input_count,
                      limits::table_inputs);
  }
  return input_count <= 6 ? 1 : std::size_t{1} << (input_count - 6);
}

TruthTable::TruthTable(std::size_t input_count)
    : input_count_(input_count), words_(compute_word_count(input_count)) {}

TruthTable::TruthTable(std::size_t input_count, std::vector<std::uint64_t> words)
    : input_count_(input_count), words_(std::move(words)) {
  if (words_.size() != compute_word_count(input_count)) {
    throw_input_error(ErrorCode::invalid_value, "{} inputs require {} words, got {}", input_count,
                      compute_word_count(input_count), words_.size());
  }
  if (input_count < 6) words_[0] &= (std::uint64_t{1} << size()) - 1;
}

std::size_t TruthTable::count() const {
  std::size_t bit_count = 0;
  for (const std::uint64_t word : words_) bit_count += std::popcount(word);
  return bit_count;
}

std::size_t TruthTable::find_next_one(std::size_t start_index) const {
  for (; start_index < size(); start_index = (start_index | 63U) + 1) {
    const std::uint64_t remaining_bits = words_[start_index / 64] >> (start_index % 64);
    if (remaining_bits != 0) return start_index + std::countr_zero(remaining_bits);
  }
  return size();
}

std::string TruthTable::hex() const {
  std::string text(std::max<std::size_t>(size() / 4, 1), '0');
  for (std::size_t i = 0; i < text.size(); ++i) {
    text[text.size() - 1 - i] = "0123456789abcdef"[(words_[i / 16] >> (i % 16 * 4)) & 15U];
  }
  return text;
}

TruthTable& TruthTable::operator&=(const TruthTable& other) {
  combine_words(words_, input_count_, other, std::bit_and<>());
  return *this;
}

TruthTable& TruthTable::operator|=(const TruthTable& other) {
  combine_words(words_, input_count_, other, std::bit_or<>());
  return *this;
}

TruthTable& TruthTable::operator^=(const TruthTable& other) {
  combine_words(words_, input_count_, other, std::bit_xor<>());
  return *this;
}

TruthTable TruthTable::operator~() const {
  std::vector<std::uint64_t> complement(words_.size());
  std::ranges::transform(words_, complement.begin(), std::bit_not<>());
  return {input_count_, std::move(complement)};
}

}  // namespace percert::inline model_module
