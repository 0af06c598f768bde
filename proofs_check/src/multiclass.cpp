// Claims about all outputs together, which are the classes of one label.
#include <algorithm>

#include "kinds.hpp"

namespace percert_check {
namespace {

std::size_t find_class_index(std::string_view name, const Problem& problem) {
  const auto position = std::ranges::find(problem.outputs, name, &Output::positive);
  require(position != problem.outputs.end(), "known-class", "no output has this positive class");
  return static_cast<std::size_t>(position - problem.outputs.begin());
}

// Checks the verdict, and returns the hyperplane class of the claim.
HyperplaneClass read_joint_header(JsonObject root, const char* verdict) {
  root.require_string("verdict", verdict);
  const HyperplaneClass hyperplanes(root);
  require(!hyperplanes.ties_negative, "planes", "a linear machine allows no ties");
  return hyperplanes;
}

std::string check_linear_machine(JsonObject root, const Problem& problem) {
  const HyperplaneClass hyperplanes = read_joint_header(root, "separable");
  require(root.read_string("activation") == "argmax", "machine",
          R"("activation" must be "argmax")");
  std::vector<JsonObject> results = root.read_objects("results");
  require(results.size() == problem.outputs.size(), "machine", "each class needs one unit");
  std::vector<Unit> units;
  for (JsonObject result : results) {
    const Output& output = problem.outputs[units.size()];
    require(result.read_string("label") == output.label &&
                result.read_string("positive") == output.positive,
            "echo", "a unit's class differs from the output's");
    units.emplace_back(result, problem.feature_names.size(), LiteralSyntax::integer);
    require(!hyperplanes.through_origin || units.back().threshold == 0, "origin",
            "a threshold is not 0");
  }
  for (const SparseRow& row : problem.rows) {
    const Fraction true_class_score = units[row.y.find('1')].compute_score(row);
    for (std::size_t k = 0; k < units.size(); ++k) {
      const bool has_higher_score =
          row.y[k] == '1' || compare_fractions(true_class_score, units[k].compute_score(row)) > 0;
      require_no_violation(has_higher_score ? 0 : row.number, "outscores",
                           "has a competing class with an equal or higher score");
    }
  }
  return "Jointly separable" + hyperplanes.describe_restrictions() +
         ": in every row, the unit of its true class has the strictly highest score.";
}

// The sum of multiplier * (true class's score - competing class's score) is 0 for every machine, so
// not all of those margins are positive.
std::string check_joint_farkas(JsonObject root, const Problem& problem) {
  const HyperplaneClass hyperplanes = read_joint_header(root, "not-separable");
  const LabeledSample sample = problem.get_sample();
  std::vector<VectorAccumulator> sums_by_class(problem.outputs.size());
  std::vector<JsonObject> entries = root.read_objects("conflict");
  require(!entries.empty(), "conflict-size", "a conflict has at least one row");
  for (JsonObject entry : entries) {
    const SparseRow& row = sample.find_row(entry.read_count("row"));
    const std::size_t true_class = row.y.find('1'),
                      competing_class = find_class_index(entry.read_string("class"), problem);
    require(true_class != competing_class, "rival", "a row's competing class is its true class");
    const Integer multiplier = read_multiplier(entry);
    sums_by_class[true_class].add_scaled_row(multiplier, row, !hyperplanes.through_origin);
    sums_by_class[competing_class].add_scaled_row(-multiplier, row, !hyperplanes.through_origin);
  }
  for (VectorAccumulator& sums : sums_by_class) {
    require(sums.extract_vector().empty(), "joint-sum", "the rows for and against a class differ");
  }
  return "Not jointly separable" + hyperplanes.describe_restrictions() +
         ": no linear machine gives the true class of each of these rows the strictly highest "
         "score.";
}

std::string check_pairs(JsonObject root, const Problem& problem) {
  std::string description = "Pairs of classes, each on its own rows:";
  bool has_proof = false;
  for (JsonObject result : root.read_objects("results")) {
    const std::string_view kind = result.read_string("kind");
    const std::string_view negative_name = result.read_string("negative"),
                           positive_name = result.read_string("positive");
    const std::size_t negative_index = find_class_index(negative_name, problem);
    const std::size_t positive_index = find_class_index(positive_name, problem);
    require(negative_index != positive_index, "rival", "a pair has one class twice");
    std::vector<SparseRow> rows;
    for (const SparseRow& row : problem.rows) {
      if (row.y[negative_index] == '1' || row.y[positive_index] == '1') rows.push_back(row);
    }
    require(result.read_count("rows") == rows.size(), "echo", R"("rows" differs from the pair's)");
    const bool is_decided = kind != "undecided";
    result.require_string("evidence", is_decided ? "certificate" : "computation");
    const LabeledSample sample{rows, problem.feature_names, positive_index};
    description +=
        "\n" + quote_text(negative_name) + " against " + quote_text(positive_name) + ". ";
    KindChecker* const check_kind = kind == "separator"       ? check_separator
                                    : kind == "conflict"      ? check_farkas
                                    : kind == "widest-margin" ? check_max_margin
                                                              : nullptr;
    require(check_kind != nullptr || (!is_decided && result.read_string("verdict") == kind), "kind",
            "this kind is not allowed for a pair");
    description += is_decided ? check_kind(result, sample) : "Undecided: nothing is claimed.";
    has_proof |= is_decided;
  }
  require(has_proof, "proves-something", "every result is undecided");
  return description;
}

}  // namespace

std::string check_multiclass(std::string_view kind, JsonObject root, const Problem& problem) {
  require(problem.tables.empty(), "listed-rows", "this kind needs \"rows\"");
  for (std::size_t k = 0; k < problem.outputs.size(); ++k) {
    require(problem.outputs[k].label == problem.outputs[0].label &&
                find_class_index(problem.outputs[k].positive, problem) == k,
            "classes", "the outputs must be distinct classes of one label");
  }
  require(has_classes(problem.rows), "row-labels", "this kind needs classes");
  for (const SparseRow& row : problem.rows) {
    require(std::ranges::count(row.y, '1') == 1, "classes", "a row is not in exactly one class");
  }
  const bool is_pairwise = kind == "pairs";
  require(root.read_string("multiclass") == (is_pairwise ? "pairs" : "joint") &&
              (is_pairwise || kind == "linear-machine" || kind == "joint-conflict"),
          "kind", R"(it does not match "multiclass")");
  const auto check_kind = is_pairwise                ? check_pairs
                          : kind == "linear-machine" ? check_linear_machine
                                                     : check_joint_farkas;
  return "\nLabel " + quote_text(problem.outputs[0].label) + ". " + check_kind(root, problem);
}

}  // namespace percert_check
