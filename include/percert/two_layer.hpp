/// @file
/// Synthesis of a two-layer perceptron that computes a Boolean function.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "percert/function.hpp"
#include "percert/io/model_file.hpp"
#include "percert/separability.hpp"

namespace percert::inline two_layer_module {

/// The representation from which the hidden units are derived.
enum class TwoLayerForm : std::uint8_t {
  polynomial,   ///< One unit per monomial of the multilinear polynomial.
  perfect_dnf,  ///< One unit per minterm.
  cover,        ///< One unit per prime implicant of an irredundant cover.
};

/// Returns the JSON value of `form`.
std::string_view to_string(TwoLayerForm form);

/// A bit-packed list of product terms (conjunctions of literals).
class ProductTerms {
 public:
  /// One term: the mask of positive literals, then the word-aligned mask of negative literals.
  using Bits = std::span<const std::uint64_t>;

  /// Constructs an empty list of terms over `input_count` inputs.
  explicit ProductTerms(std::size_t input_count = 0) : input_count_(input_count) {}

  /// Returns the number of inputs.
  std::size_t get_input_count() const { return input_count_; }
  /// Returns the number of words in each of the two masks of a term.
  std::size_t get_mask_word_count() const { return input_count_ / 64 + 1; }
  /// Returns the number of terms.
  std::size_t size() const { return words_.size() / (2 * get_mask_word_count()); }
  /// Returns the term at `index`.
  Bits operator[](std::size_t index) const {
    return Bits(words_).subspan(2 * get_mask_word_count() * index, 2 * get_mask_word_count());
  }

  /// Returns the ascending zero-based inputs that occur uncomplemented in term `index`.
  std::vector<std::size_t> get_positive_literals(std::size_t index) const;
  /// Returns the ascending zero-based inputs that occur complemented in term `index`.
  std::vector<std::size_t> get_negative_literals(std::size_t index) const;

  /// Reserves `count` terms. Throws InputError, before allocating, if that exceeds the size limit.
  void reserve(std::size_t count);
  /// Appends `product`. Throws as reserve() does.
  void push_back(Bits product);

 private:
  std::size_t input_count_;
  std::vector<std::uint64_t> words_;
};

/// An output unit, which fires if `constant` plus its weighted hidden units is positive.
struct TwoLayerOutput {
  static constexpr std::size_t max_displayed_terms = 32;  ///< The term limit of a text report.

  std::vector<std::uint32_t> unit_indices = {};  ///< Hidden units with nonzero coefficient, sorted.
  std::vector<std::int32_t> coefficients = {};   ///< The coefficients of those units.
  std::int32_t constant = 0;                     ///< The bias.

  std::size_t minterm_count = 0;  ///< The number of minterms.
  /// The first `max_displayed_terms` minterms.
  ProductTerms leading_minterms = ProductTerms();

  /// Two equal rows with different labels, if any. The other members are then unset.
  Conflict contradiction = {};
};

/// A unit with 32-bit parameters, for networks with millions of units.
struct CompactUnit {
  std::vector<std::int32_t> weights;  ///< One weight per input.
  std::int32_t threshold = 0;         ///< The unit fires above this score.
};

/// A two-layer perceptron in sparse form.
struct TwoLayerNetwork {
  TwoLayerForm form = TwoLayerForm::polynomial;  ///< The representation used.
  ProductTerms hidden_terms;  ///< One distinct term per hidden unit, shared by all outputs.
  std::vector<TwoLayerOutput> outputs;  ///< The output units.

  /// Returns whether any output has a contradiction.
  bool is_contradictory() const;
  /// Throws InputError if is_contradictory().
  void throw_if_contradictory() const;
  /// Returns the number of weights in both layers, including zeros.
  std::size_t get_weight_count() const {
    return hidden_terms.size() * (hidden_terms.get_input_count() + outputs.size());
  }
  /// Returns hidden unit `index` with dense weights.
  CompactUnit get_hidden_unit(std::size_t index) const;
  /// Returns output unit `index` with dense weights.
  CompactUnit get_output_unit(std::size_t index) const;
  /// Returns the dense network. Throws InputError on a contradiction or too many weights.
  Network to_network() const;
};

/// Builds the network of `function`. Don't-cares are free in a cover and 0 in the other forms.
/// Throws InputError, before allocating, past the size limit, and Stopped at a limit.
TwoLayerNetwork build_two_layer(const BooleanFunction& function,
                                TwoLayerForm form = TwoLayerForm::polynomial,
                                const Control& control = {});
/// Builds the network of `data`, whose features must be binary. Unlisted inputs are don't-cares.
TwoLayerNetwork build_two_layer(const Dataset& data, TwoLayerForm form = TwoLayerForm::polynomial,
                                const Control& control = {});
/// Builds the two-layer equivalent of `network` on binary inputs.
TwoLayerNetwork build_two_layer(const Network& network,
                                TwoLayerForm form = TwoLayerForm::polynomial,
                                const Control& control = {});

}  // namespace percert::inline two_layer_module
