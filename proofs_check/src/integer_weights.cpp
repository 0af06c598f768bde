// Integer weights that preserve every decision, and the branching tree that proves them minimal.
#include <algorithm>

#include "kinds.hpp"

namespace percert_check {
namespace {

bool preserves_decisions(const Unit& unit, const LabeledSample& sample) {
  if (sample.table != nullptr && sample.table->game)
    return sample.table->game->is_equivalent_to(unit);
  return find_first_violation(unit, sample, is_correctly_classified) == 0;
}

Unit read_equivalent_unit(JsonObject object, const LabeledSample& sample) {
  Unit unit(object, sample.get_feature_count(), LiteralSyntax::integer);
  require(preserves_decisions(unit, sample), "keeps-decisions",
          "the unit does not fire in exactly the rows labelled 1");
  return unit;
}

// Accumulates `value` into an L1 norm or a maximum norm.
void accumulate_norm(Integer& norm, const Integer& value, bool is_l1_norm) {
  norm = is_l1_norm ? norm + abs(value) : std::max(norm, abs(value));
}

// coefficients . (weights, threshold) >= bound
struct Inequality {
  std::vector<Integer> coefficients;
  Integer bound = 0;

  void add_multiple(const Inequality& other, const Integer& factor) {
    poll_cancellation();
    for (std::size_t j = 0; j < coefficients.size(); ++j) {
      if (!other.coefficients[j].is_zero()) coefficients[j] += factor * other.coefficients[j];
    }
    bound += factor * other.bound;
  }
};

// Suppose that integer weights and an integer threshold preserve the decisions. They satisfy the
// inequality of every row, they can be sorted within each type, and they take one branch of each
// split. So they satisfy every inequality of some leaf, and that leaf's sum c . w >= r.
class BranchingProof {
 public:
  BranchingProof(JsonObject result, const LabeledSample& sample, const Unit& unit)
      : sample_(sample), unit_(unit), preserve_types_(result.read_boolean("preserve_types")) {
    std::size_t type_number = 0;
    for (JsonObject entry : result.read_objects("types")) read_type(entry, ++type_number);
  }

  std::string describe_condition() const {
    return preserve_types_ ? " of equal magnitude within each listed type" : "";
  }

  // `path_` holds the branches that lead to the next node, and whether each is a second branch.
  void require_bound(const std::vector<JsonObject>& nodes, const Integer& bound, bool is_l1_norm) {
    bool is_complete = false;
    for (JsonObject node : nodes) {
      require(!is_complete, "tree-shape", "there are nodes after the tree's end");
      if (node.has_key("form")) {
        Inequality branch{{}, -node.read_integer("at_most")};
        for (const auto text : node.read_strings("form"))
          branch.coefficients.push_back(-parse_integer(text));
        require(branch.coefficients.size() == sample_.get_feature_count() + 1, "split-form",
                "a form has one entry for each feature, and one for the threshold");
        path_.emplace_back(std::move(branch), false);
      } else {
        require_leaf(node, bound, is_l1_norm);
        while (!path_.empty() && path_.back().second) path_.pop_back();
        is_complete = path_.empty();
        if (!is_complete) {
          Inequality opposite_branch{std::vector<Integer>(sample_.get_feature_count() + 1), 1};
          opposite_branch.add_multiple(path_.back().first, -1);
          path_.back() = {std::move(opposite_branch), true};
        }
      }
    }
    require(is_complete, "tree-shape", "a branch is missing");
  }

 private:
  int get_sign(std::size_t input_index) const {
    return unit_.weights[input_index].sign() < 0 ? -1 : 1;
  }

  // The unit computes the function. If it still does with two inputs swapped, both negated if their
  // weights differ in sign, then so does any unit, with the same weight magnitudes.
  void read_type(JsonObject entry, std::size_t type_number) {
    require(sample_.table != nullptr && sample_.table->care_set.empty(), "types",
            "only a function without don't-cares has types");
    const std::vector<std::uint64_t> input_numbers = entry.read_counts("inputs");
    for (std::size_t index = 0; index < input_numbers.size(); ++index) {
      const std::uint64_t b = input_numbers[index] - 1;
      require(b < sample_.get_feature_count() &&
                  type_positions_.emplace(b, std::pair(type_number, index)).second,
              "types", "their inputs must be distinct, and within 1..d");
      const std::uint64_t a = input_numbers[index == 0 ? 0 : index - 1] - 1;
      const Integer &weight_a = unit_.weights[a], &weight_b = unit_.weights[b];
      if (abs(weight_a) == abs(weight_b)) continue;
      require(!preserve_types_, "preserve-types", "two weights of one type differ in magnitude");
      Unit swapped_unit = unit_;
      swapped_unit.weights[a] = get_sign(a) * abs(weight_b);
      swapped_unit.weights[b] = get_sign(b) * abs(weight_a);
      if (get_sign(a) != get_sign(b)) swapped_unit.threshold -= weight_a + weight_b;
      require(preserves_decisions(swapped_unit, sample_), "interchangeable",
              "two inputs of one type are not interchangeable");
    }
  }

  // With the row scaled to integers, a score above the threshold exceeds it by at least 1.
  const Inequality& get_row_inequality(std::uint64_t row_number) {
    const auto [position, is_new] = row_inequalities_.try_emplace(row_number);
    if (!is_new) return position->second;
    const SparseRow& row = sample_.find_row(row_number);
    std::vector<Fraction> values(sample_.get_feature_count());
    values.push_back({-1});
    for (const Cell& cell : row.cells) {
      const auto [value_numerator, value_denominator] = cell.to_fraction();
      const Integer divisor = compute_gcd(abs(value_numerator), value_denominator);
      values[cell.column] = {value_numerator / divisor, value_denominator / divisor};
    }
    position->second.coefficients = ScaledVector(values).values;
    for (Integer& value : position->second.coefficients) value *= sample_.get_label(row);
    position->second.bound = sample_.get_label(row) > 0 ? 1 : 0;
    return position->second;
  }

  void add_order_inequality(JsonObject term, const Integer& multiplier, Inequality& sum) const {
    const auto larger_entry = type_positions_.find(term.read_count("larger") - 1);
    const auto smaller_entry = type_positions_.find(term.read_count("smaller") - 1);
    require(larger_entry != type_positions_.end() && smaller_entry != type_positions_.end() &&
                larger_entry->second.first == smaller_entry->second.first &&
                (preserve_types_ || larger_entry->second < smaller_entry->second),
            "leaf-order", "the two inputs are not of one type, the larger listed first");
    sum.coefficients[larger_entry->first] += multiplier * get_sign(larger_entry->first);
    sum.coefficients[smaller_entry->first] -= multiplier * get_sign(smaller_entry->first);
  }

  // c . w is at most the objective times the dual norm of c.
  void require_leaf(JsonObject leaf, const Integer& bound, bool is_l1_norm) {
    Inequality sum{std::vector<Integer>(sample_.get_feature_count() + 1)};
    for (JsonObject term : leaf.read_objects("sum")) {
      const Integer multiplier = read_multiplier(term);
      if (term.has_key("row")) {
        sum.add_multiple(get_row_inequality(term.read_count("row")), multiplier);
      } else if (term.has_key("split")) {
        const std::uint64_t depth = term.read_count("split") - 1;
        require(depth < path_.size(), "leaf-split",
                "the split index exceeds the depth of the leaf");
        sum.add_multiple(path_[depth].first, multiplier);
      } else {
        add_order_inequality(term, multiplier, sum);
      }
    }
    require(sum.coefficients.back() == 0, "leaf-threshold",
            "the threshold does not cancel in a leaf");
    Integer norm = 0;
    for (const Integer& factor : sum.coefficients) accumulate_norm(norm, factor, !is_l1_norm);
    require(sum.bound > norm * (bound - 1), "leaf-bound", "a leaf does not reach the lower bound");
  }

  const LabeledSample& sample_;
  const Unit& unit_;
  bool preserve_types_;
  // For each input that has a type: that type, and the input's index in it.
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> type_positions_;
  std::map<std::uint64_t, Inequality> row_inequalities_;
  std::vector<std::pair<Inequality, bool>> path_;
};

Integer compute_objective(const Unit& unit, bool is_l1_norm) {
  Integer objective = 0;
  for (const Integer& weight : unit.weights) accumulate_norm(objective, weight, is_l1_norm);
  return objective;
}

// Returns 2^(bits - 1), the minimum magnitude that does not fit.
Integer read_magnitude_limit(JsonObject result) {
  const std::uint64_t bit_width = result.read_count("bits");
  require(bit_width >= 1 && bit_width <= 4096, "bits", "it must be from 1 to 4096");
  return Integer(1) << (bit_width - 1);
}

}  // namespace

std::string check_integer_weights(JsonObject result, const LabeledSample& sample) {
  result.require_string("verdict", "found");
  const Unit unit = read_equivalent_unit(result, sample);
  require(!result.has_key("quota") || result.read_integer("quota") == unit.threshold + 1, "quota",
          "it must be the threshold plus 1");
  require(!result.has_key("bits") || compute_objective(unit, false) < read_magnitude_limit(result),
          "bits", "a weight exceeds the bit width");
  const std::string_view objective_name = result.read_string("minimize");
  require(objective_name == "sum" || objective_name == "max", "objective",
          R"(minimize is "sum" or "max")");
  const Integer objective = compute_objective(unit, objective_name == "sum");
  require(result.read_integer("objective") == objective, "objective",
          "it is not the objective value of the weights");
  std::string claim = "Integer weights: the given unit fires in exactly the rows labelled 1. The " +
                      std::string(objective_name == "sum" ? "sum" : "maximum") +
                      " of its absolute weights is " + quote_text(objective.str()) + ".";
  Integer bound = 0;
  if (result.has_key("tree")) {
    BranchingProof tree(result, sample, unit);
    bound = result.read_integer("lower_bound");
    require(bound > 0, "leaf-bound", "the lower bound must be positive");
    tree.require_bound(result.read_objects("tree"), bound, objective_name == "sum");
    claim += " With an integer threshold, no integer weights" + tree.describe_condition() +
             " do so with an objective below " + quote_text(bound.str()) + ".";
  }
  require(result.read_boolean("optimal") == (bound == objective), "optimal",
          "it must say whether the proven lower bound is the objective");
  return claim + (bound == objective ? " The weights are minimal." : "");
}

std::string check_too_few_bits(JsonObject result, const LabeledSample& sample) {
  result.require_string("verdict", "too-few-bits");
  const Unit unit = read_equivalent_unit(result.read_object("wider"), sample);
  const Integer magnitude_limit = read_magnitude_limit(result);
  BranchingProof tree(result, sample, unit);
  tree.require_bound(result.read_objects("tree"), magnitude_limit, false);
  return "Too few bits: with an integer threshold, no integer weights" + tree.describe_condition() +
         " fire in exactly the rows labelled 1 and have magnitudes below " +
         quote_text(magnitude_limit.str()) + ". The given wider weights do.";
}

}  // namespace percert_check
