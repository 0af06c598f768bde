// Separating hyperplanes, infeasibility (Farkas) certificates and maximum margins.
#include <set>

#include "kinds.hpp"

namespace percert_check {

Integer read_multiplier(JsonObject term) {
  Integer multiplier = term.read_integer("multiplier");
  require(multiplier > 0, "positive-multiplier", "a multiplier is not positive");
  return multiplier;
}

std::vector<WeightedRow> read_weighted_rows(JsonObject result, const char* key,
                                            const LabeledSample& sample) {
  std::vector<WeightedRow> terms;
  std::set<const SparseRow*> seen_rows;
  for (JsonObject entry : result.read_objects(key)) {
    const SparseRow* row = &sample.find_row(entry.read_count("row"));
    terms.push_back({row, read_multiplier(entry)});
    require(seen_rows.insert(row).second, "distinct-rows", "a row is listed twice");
  }
  return terms;
}

namespace {

Integer sum_class_multipliers(const std::vector<WeightedRow>& terms, const LabeledSample& sample,
                              int label) {
  Integer multiplier_sum = 0;
  for (const WeightedRow& term : terms) {
    if (sample.get_label(*term.row) == label) multiplier_sum += term.multiplier;
  }
  return multiplier_sum;
}

// Returns the sum of multiplier * label * x, indexed by 1-based feature.
SparseVector compute_signed_sum(const std::vector<WeightedRow>& terms,
                                const LabeledSample& sample) {
  VectorAccumulator sums;
  for (const auto& [row, factor] : terms)
    sums.add_scaled_row(factor * sample.get_label(*row), *row, false);
  return sums.extract_vector();
}

Fraction find_min_absolute_score(const Unit& unit, const LabeledSample& sample) {
  std::optional<Fraction> min_score;
  const auto update_minimum = [&](Fraction score) {
    score.numerator = abs(score.numerator);
    if (!min_score || compare_fractions(score, *min_score) < 0) min_score = std::move(score);
    return true;
  };
  for (const SparseRow& row : sample.rows) update_minimum(unit.compute_score(row));
  if (sample.table != nullptr)
    find_first_violation(unit, sample,
                         [&](int, const auto& score) { return update_minimum({score}); });
  return min_score.value();
}

}  // namespace

HyperplaneClass::HyperplaneClass(JsonObject result)
    : through_origin(result.has_key("bias") && !result.read_boolean("bias")) {
  ties_negative = result.has_key("ties");
  require(!ties_negative || (through_origin && result.read_string("ties") == "negative"), "planes",
          R"("ties" can only be "negative", and only where "bias" is false)");
}

std::string HyperplaneClass::describe_restrictions() const {
  return std::string(through_origin ? " through the origin" : "") +
         (ties_negative ? " with negative rows allowed on the hyperplane" : "");
}

Unit verify_separator(JsonObject result, const LabeledSample& sample, HyperplaneClass hyperplanes) {
  Unit unit(result, sample.get_feature_count(), LiteralSyntax::integer);
  require(!hyperplanes.through_origin || unit.threshold == 0, "origin", "the threshold is not 0");
  const auto is_strictly_correct = [&](int label, const auto& score) {
    return is_correctly_classified(label, score) && (score != 0 || hyperplanes.ties_negative);
  };
  require_no_violation(find_first_violation(unit, sample, is_strictly_correct), "separates",
                       "is not strictly on its side");
  return unit;
}

std::string check_separator(JsonObject result, const LabeledSample& sample) {
  result.require_string("verdict", "separable");
  const HyperplaneClass hyperplanes(result);
  verify_separator(result, sample, hyperplanes);
  return "Separable" + hyperplanes.describe_restrictions() +
         ": the given weights and threshold put every row " +
         (hyperplanes.ties_negative ? "" : "strictly ") + "on its side.";
}

// A unit that classifies every row has label * score >= 0 on each, and > 0 on the positive ones.
// But the sum of multiplier * label * score is (weights, threshold) . 0 for every unit.
std::vector<WeightedRow> verify_farkas(JsonObject result, const LabeledSample& sample,
                                       HyperplaneClass hyperplanes) {
  std::vector<WeightedRow> terms = read_weighted_rows(result, "conflict", sample);
  require(!terms.empty() && terms.size() <= sample.get_feature_count() + 2, "conflict-size",
          "a conflict has at least one row, and at most two more than there are features");
  const Integer positive_total = sum_class_multipliers(terms, sample, 1);
  require(hyperplanes.through_origin || positive_total == sum_class_multipliers(terms, sample, -1),
          "conflict-balance", "the two classes' multipliers have different sums");
  require(!hyperplanes.ties_negative || positive_total > 0, "conflict-strict",
          "all its rows may lie on the hyperplane");
  if (const SparseVector sum = compute_signed_sum(terms, sample); !sum.empty()) {
    throw Rejected("conflict-sum", "the two convex combinations differ in feature " +
                                       std::to_string(sum.begin()->first));
  }
  Integer divisor = 0;
  for (const WeightedRow& term : terms) divisor = compute_gcd(term.multiplier, divisor);
  require(divisor == 1, "conflict-coprime", "the multipliers have a common factor");
  return terms;
}

std::string verify_not_separable(JsonObject result, const LabeledSample& sample) {
  return "Not separable: among " + format_count(verify_farkas(result, sample, {}).size(), "row") +
         ", the convex hulls of the two classes intersect, so no unit"
         " classifies a sample that contains them.";
}

std::string check_farkas(JsonObject result, const LabeledSample& sample) {
  result.require_string("verdict", "not-separable");
  const HyperplaneClass hyperplanes(result);
  if (!hyperplanes.through_origin) return verify_not_separable(result, sample);
  return "Not separable" + hyperplanes.describe_restrictions() + ": among " +
         format_count(verify_farkas(result, sample, hyperplanes).size(), "row") +
         ", a positive combination of the signed rows is zero.";
}

// The unit attains the margin. A hyperplane with margin m keeps any convex combination p of
// positive rows at least 2m from any convex combination q of negative rows, so |p - q| = 2 * margin
// proves optimality. A hyperplane through the origin keeps any convex combination of the rows label
// * x at least m from the origin.
std::string check_max_margin(JsonObject result, const LabeledSample& sample) {
  result.require_string("verdict", "separable");
  const HyperplaneClass hyperplanes(result);
  require(!hyperplanes.ties_negative, "planes", "a row on the hyperplane has no margin");
  const Unit unit = verify_separator(result, sample, hyperplanes);
  const std::string_view margin_literal = result.read_string("margin_squared");
  const Fraction margin_squared =
      NumberLiteral(margin_literal, LiteralSyntax::fraction).to_fraction();
  std::vector<WeightedRow> support = read_weighted_rows(result, "support", sample);
  const Integer positive_total = sum_class_multipliers(support, sample, 1);
  const Integer negative_total = sum_class_multipliers(support, sample, -1);
  require(hyperplanes.through_origin ? !support.empty() : positive_total > 0 && negative_total > 0,
          "support-classes", "the support needs a row of each class");

  const Fraction min_score = find_min_absolute_score(unit, sample);
  Fraction squared_norm;
  for (const Integer& weight : unit.weights) squared_norm += {weight * weight};
  require(compare_fractions(min_score * min_score, margin_squared * squared_norm) == 0,
          "margin-attained", R"("margin_squared" is not the squared margin of the given unit)");

  // With these multipliers the classes have equal totals. The signed sum must be `scale` margins.
  Integer scale = positive_total + negative_total;
  if (!hyperplanes.through_origin) {
    scale = 2 * positive_total * negative_total;
    for (WeightedRow& term : support) {
      term.multiplier *= sample.get_label(*term.row) > 0 ? negative_total : positive_total;
    }
  }
  Fraction squared_distance;
  for (const auto& [column, difference] : compute_signed_sum(support, sample))
    squared_distance += difference * difference;
  require(compare_fractions(squared_distance, margin_squared * Fraction{scale * scale}) == 0,
          "margin-widest",
          "the distance between the support's class means is not twice the margin");
  return "Maximum margin" + hyperplanes.describe_restrictions() +
         ": the given weights and threshold put every row strictly on its side, with"
         " squared geometric margin " +
         quote_text(margin_literal) + ", and no hyperplane" + hyperplanes.describe_restrictions() +
         " has a larger margin.";
}

}  // namespace percert_check
