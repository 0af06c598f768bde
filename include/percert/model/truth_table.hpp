/// @file
/// Bit-packed truth tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace percert::inline model_module {

/// The values of a Boolean function. Bit x is the value at the assignment with binary encoding x,
/// where the first input is the least significant bit. It is stored as bit x % 64 of word x / 64.
/// With fewer than six inputs, the unused bits are 0.
class TruthTable {
 public:
  /// Constructs the constant 0. Throws InputError if `input_count` exceeds the truth table limit.
  explicit TruthTable(std::size_t input_count = 0);
  /// Throws InputError unless there are compute_word_count() `words`. Clears unused bits.
  TruthTable(std::size_t input_count, std::vector<std::uint64_t> words);

  /// Returns the number of 64-bit words. Throws InputError if `input_count` exceeds the limit.
  static std::size_t compute_word_count(std::size_t input_count);
  /// Returns word `word_index` of the projection onto the 0-based input `input_index`.
  static constexpr std::uint64_t get_input_word(std::size_t input_index, std::size_t word_index) {
    if (input_index >= 6)
      return ((word_index >> (input_index - 6)) & 1U) != 0 ? ~std::uint64_t{0} : 0;
    return ~(~std::uint64_t{0} / ((std::uint64_t{1} << (1U << input_index)) + 1));
  }

  /// Returns the number of inputs.
  std::size_t get_input_count() const { return input_count_; }
  /// Returns the number of bits, 2^get_input_count().
  std::size_t size() const { return std::size_t{1} << input_count_; }
  /// Returns the packed bits.
  std::span<const std::uint64_t> get_words() const { return words_; }

  /// Returns bit `x`.
  bool operator[](std::size_t x) const { return ((words_[x / 64] >> (x % 64)) & 1U) != 0; }
  /// Sets bit `x` to `value`.
  void set_bit(std::size_t x, bool value = true) {
    const std::uint64_t bit = std::uint64_t{1} << (x % 64);
    words_[x / 64] = value ? words_[x / 64] | bit : words_[x / 64] & ~bit;
  }

  /// Returns the number of set bits.
  std::size_t count() const;
  /// Returns the smallest index of a set bit that is at least `start_index`, or size().
  std::size_t find_next_one(std::size_t start_index = 0) const;
  /// Returns the digits of the "hex:" format: at least one, with the all-ones assignment first.
  std::string hex() const;

  /// Bitwise AND. Throws InputError if the input counts differ.
  TruthTable& operator&=(const TruthTable& other);
  /// Bitwise OR. Throws InputError if the input counts differ.
  TruthTable& operator|=(const TruthTable& other);
  /// Bitwise XOR. Throws InputError if the input counts differ.
  TruthTable& operator^=(const TruthTable& other);
  /// Returns `a &= b`.
  friend TruthTable operator&(TruthTable a, const TruthTable& b) { return std::move(a &= b); }
  /// Returns `a |= b`.
  friend TruthTable operator|(TruthTable a, const TruthTable& b) { return std::move(a |= b); }
  /// Returns `a ^= b`.
  friend TruthTable operator^(TruthTable a, const TruthTable& b) { return std::move(a ^= b); }
  /// Returns the complement.
  TruthTable operator~() const;

  /// Compares the input counts and all bits.
  bool operator==(const TruthTable&) const = default;

 private:
  std::size_t input_count_;
  std::vector<std::uint64_t> words_;
};

}  // namespace percert::inline model_module
