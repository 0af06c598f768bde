// Two-layer networks, whose hidden units are products, and tables that no network fits.
#include <algorithm>

#include "kinds.hpp"

namespace percert_check {
namespace {

void require_irredundant_cover(const Polynomial& terms, const LabeledSample& sample) {
  // The rows at which some term is true, and those at which no single term is necessary.
  std::vector<std::uint64_t> covered_rows((sample.get_row_count() + 63) / 64),
      redundant_rows = covered_rows;
  for_each_true_mask(terms, sample,
                     [&](std::size_t, std::uint64_t word_index, std::uint64_t row_mask) {
                       redundant_rows[word_index] |= covered_rows[word_index] & row_mask;
                       covered_rows[word_index] |= row_mask;
                     });
  for (std::uint64_t index = 0; index < sample.get_row_count(); ++index) {
    if (index % 65536 == 0) poll_cancellation();
    const int label = sample.get_label_at(index);
    if (label == 0) redundant_rows[index / 64] |= std::uint64_t{1} << index % 64;
    if (label == 1 - 2 * static_cast<int>(covered_rows[index / 64] >> index % 64 & 1)) {
      require_no_violation(sample.get_row_number(index), "two-layer-computes", "is misclassified");
    }
  }
  std::vector<bool> is_essential(terms.size());
  for_each_true_mask(terms, sample,
                     [&](std::size_t term_index, std::uint64_t word_index, std::uint64_t row_mask) {
                       if ((row_mask & ~redundant_rows[word_index]) != 0)
                         is_essential[term_index] = true;
                     });
  require(std::find(is_essential.begin(), is_essential.end(), false) == is_essential.end(),
          "irredundant", "a term is redundant");
}

}  // namespace

std::string check_two_layer(JsonObject result, const LabeledSample& sample) {
  const std::string_view form = result.read_string("form");
  require(form == "polynomial" || form == "perfect-dnf" || form == "cover", "form",
          "it is unknown");
  Polynomial terms = read_polynomial(result, sample, form != "polynomial");
  const Integer threshold = result.read_integer("threshold");
  require(result.read_count("hidden_units") == terms.size(), "hidden-units",
          "it must count the terms");
  const std::string claim = "Two layers: a unit over " + format_count(terms.size(), "product");
  if (form == "polynomial") {
    terms.push_back({{}, -threshold});
    const auto equals_label = [](int label, const auto& value) { return value == (label + 1) / 2; };
    require_no_violation(find_first_violation(terms, sample, equals_label), "two-layer-computes",
                         "is misclassified");
    return claim + " classifies every row, and their sum minus the threshold equals the label.";
  }
  require(threshold == 0, "disjunction", "the threshold must be 0");
  for (const Monomial& term : terms) {
    require(term.coefficient == 1, "disjunction", "each coefficient must be 1");
    require(form == "cover" ||
                term.inputs.size() + term.negated_inputs.size() == sample.get_feature_count(),
            "perfect-terms", "a term lacks a feature");
  }
  require_irredundant_cover(terms, sample);
  return claim + ", their OR, classifies every row, and no term is redundant.";
}

std::string check_contradiction(JsonObject result, const LabeledSample& sample) {
  result.require_string("verdict", "contradictory");
  const std::vector<WeightedRow> row_pair = read_weighted_rows(result, "conflict", sample);
  require(row_pair.size() == 2 && row_pair[0].multiplier * row_pair[1].multiplier == 1 &&
              sample.get_label(*row_pair[0].row) != sample.get_label(*row_pair[1].row) &&
              get_binary_support(*row_pair[0].row) == get_binary_support(*row_pair[1].row),
          "contradiction", "it must be two rows, once each, with one input and different labels");
  return "Contradictory: rows " + std::to_string(row_pair[0].row->number) + " and " +
         std::to_string(row_pair[1].row->number) +
         " give one input both labels, so no network classifies both.";
}

}  // namespace percert_check
