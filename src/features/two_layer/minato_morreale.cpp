// The irredundant sum-of-products recursion of Morreale (1970) and Minato (1992), on the last input
// x. It covers the minterms that need the literal x or NOT x, then the rest without x, within the
// intersection of the upper set's cofactors. Each call returns the set that its terms cover.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "features/two_layer/synthesis.hpp"

namespace percert::inline two_layer_module {
namespace {

class MinatoMorrealeCover {
 public:
  MinatoMorrealeCover(std::size_t input_count, const Control& control)
      : products_(input_count), control_(control) {
    for (std::size_t level = 0; level + 6 < input_count; ++level)
      scratch_.emplace_back(std::size_t{3} << level);
  }

  ProductTerms compute_cover(const TruthTable& on_set, const TruthTable& upper_set) && {
    if (on_set.get_input_count() < 6) {
      cover_word(replicate_table(on_set), replicate_table(upper_set), on_set.get_input_count(), {});
    } else {
      std::vector<Word> cover_bits(on_set.get_words().size());
      cover_words(on_set.get_words().data(), upper_set.get_words().data(), cover_bits.data(),
                  on_set.get_input_count(), {});
    }
    return std::move(products_);
  }

 private:
  using Word = std::uint64_t;
  using LiteralMasks = std::array<Word, 2>;  ///< The positive and negative literals on the path.

  static LiteralMasks add_literal(LiteralMasks literals, std::size_t input, bool value) {
    literals[value ? 0 : 1] |= Word{1} << input;
    return literals;
  }

  static Word replicate_table(const TruthTable& table) {
    Word word = table.get_words()[0];
    for (std::size_t bit_count = table.size(); bit_count < 64; bit_count *= 2)
      word |= word << bit_count;
    return word;
  }

  /// `on_set` and `upper_set` depend only on the first `input_count` inputs.
  Word cover_word(Word on_set, Word upper_set, std::size_t input_count, LiteralMasks literals) {
    if (on_set == 0) return 0;
    if (~upper_set == 0) {
      products_.push_back(literals);
      return upper_set;
    }
    const std::size_t input = input_count - 1;
    const Word mask = TruthTable::get_input_word(input, 0);
    const std::size_t shift = 1UZ << input;
    const auto restrict_to_0 = [&](Word word) { return (word & ~mask) | (word & ~mask) << shift; };
    const auto restrict_to_1 = [&](Word word) { return (word & mask) | (word & mask) >> shift; };
    const Word upper_set_0 = restrict_to_0(upper_set);
    const Word upper_set_1 = restrict_to_1(upper_set);
    const Word cover_0 = cover_word(restrict_to_0(on_set) & ~upper_set_1, upper_set_0, input,
                                    add_literal(literals, input, false));
    const Word cover_1 = cover_word(restrict_to_1(on_set) & ~upper_set_0, upper_set_1, input,
                                    add_literal(literals, input, true));
    const Word cover_bits = (cover_0 & ~mask) | (cover_1 & mask);
    const Word residual = restrict_to_0(on_set & ~cover_bits) | restrict_to_1(on_set & ~cover_bits);
    return cover_bits | cover_word(residual, upper_set_0 & upper_set_1, input, literals);
  }

  void cover_words(const Word* on_set, const Word* upper_set, Word* cover_bits,
                   std::size_t input_count, LiteralMasks literals) {
    constexpr std::size_t min_inputs_for_limit_check = 12;
    if (input_count == 6) {
      *cover_bits = cover_word(*on_set, *upper_set, input_count, literals);
      return;
    }
    const std::size_t word_count = 1UZ << (input_count - 7);
    const bool is_empty =
        std::all_of(on_set, on_set + 2 * word_count, [](Word word) { return word == 0; });
    if (is_empty ||
        std::all_of(upper_set, upper_set + 2 * word_count, [](Word word) { return ~word == 0; })) {
      if (!is_empty) products_.push_back(literals);
      std::fill_n(cover_bits, 2 * word_count, is_empty ? 0 : ~Word{0});
      return;
    }
    if (input_count >= min_inputs_for_limit_check)
      control_.throw_if_stopped([&] { return fmt::format("cover: {} terms", products_.size()); });
    Word* const remainder = scratch_[input_count - 7].data();
    Word* const common_upper_set = remainder + word_count;
    Word* const common_cover = common_upper_set + word_count;
    for (const std::size_t offset : {std::size_t{0}, word_count}) {
      for (std::size_t i = 0; i < word_count; ++i)
        remainder[i] = on_set[offset + i] & ~upper_set[word_count - offset + i];
      cover_words(remainder, upper_set + offset, cover_bits + offset, input_count - 1,
                  add_literal(literals, input_count - 1, offset != 0));
    }
    for (std::size_t i = 0; i < word_count; ++i) {
      remainder[i] =
          (on_set[i] & ~cover_bits[i]) | (on_set[word_count + i] & ~cover_bits[word_count + i]);
      common_upper_set[i] = upper_set[i] & upper_set[word_count + i];
    }
    cover_words(remainder, common_upper_set, common_cover, input_count - 1, literals);
    for (std::size_t i = 0; i < word_count; ++i) {
      cover_bits[i] |= common_cover[i];
      cover_bits[word_count + i] |= common_cover[i];
    }
  }

  ProductTerms products_;
  const Control& control_;
  std::vector<std::vector<Word>> scratch_;
};

}  // namespace

ProductTerms cover_truth_table(const TruthTable& on_set, const TruthTable& upper_set,
                               const Control& control) {
  return MinatoMorrealeCover(on_set.get_input_count(), control).compute_cover(on_set, upper_set);
}

}  // namespace percert::inline two_layer_module
