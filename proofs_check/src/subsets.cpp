// Claims about subsets of a sample: its prefixes, its windows, and the rows that a repair retains.
#include <algorithm>
#include <set>

#include "kinds.hpp"

namespace percert_check {
namespace {

std::size_t get_row_index(std::uint64_t row_number, const LabeledSample& sample) {
  return static_cast<std::size_t>(&sample.find_row(row_number) - sample.rows.data());
}

void verify_farkas_in_range(std::size_t first_index, std::size_t end_index, JsonObject result,
                            const LabeledSample& sample, HyperplaneClass hyperplanes) {
  for (const WeightedRow& term : verify_farkas(result, sample, hyperplanes)) {
    require(
        term.row >= sample.rows.data() + first_index && term.row < sample.rows.data() + end_index,
        "conflict-rows", "a conflict has a row outside its range");
  }
}

}  // namespace

std::string check_prefix(JsonObject result, const LabeledSample& sample) {
  result.require_string("verdict", "not-separable");
  const HyperplaneClass hyperplanes(result);
  const std::uint64_t row_number = result.read_count("first_breaking_row");
  verify_separator(result, sample.with_rows(sample.rows.first(get_row_index(row_number, sample))),
                   hyperplanes);
  verify_farkas_in_range(0, get_row_index(row_number, sample) + 1, result, sample, hyperplanes);
  return "The rows before row " + std::to_string(row_number) + " are separable" +
         hyperplanes.describe_restrictions() + ", and with it they are not.";
}

// A separator covers the windows contained in its rows, and a conflict covers those that contain
// its rows.
std::string check_window(JsonObject result, const LabeledSample& sample) {
  const HyperplaneClass hyperplanes(result);
  const std::uint64_t window_size = result.read_count("window");
  require(window_size > 0, "window-stretches", "a window has at least one row");
  const auto get_window_start = [&](std::size_t end_index) {
    return end_index > window_size ? end_index - window_size : 0;
  };
  std::vector<JsonObject> changes = result.read_objects("changes");
  std::size_t verified_count = 0, change_count = 0;
  std::string verdict = "separable";
  for (JsonObject segment : result.read_objects("stretches")) {
    const std::size_t end_index = get_row_index(segment.read_count("last_row"), sample) + 1;
    require(end_index > verified_count, "window-stretches",
            "the stretches must be in ascending order");
    const bool is_separable = !segment.has_key("conflict");
    const auto rows = sample.rows.first(end_index).subspan(get_window_start(verified_count + 1));
    if (is_separable) verify_separator(segment, sample.with_rows(rows), hyperplanes);
    if (!is_separable)
      verify_farkas_in_range(get_window_start(end_index), verified_count + 1, segment, sample,
                             hyperplanes);
    if (is_separable != (verdict == "separable")) {
      verdict = is_separable ? "separable" : "not-separable";
      require(change_count < changes.size() &&
                  changes[change_count].read_string("verdict") == verdict &&
                  changes[change_count].read_count("row") == sample.rows[verified_count].number,
              "window-changes", "a change of verdict is not listed");
      ++change_count;
    }
    verified_count = end_index;
  }
  require(change_count == changes.size(), "window-changes", "a listed change does not happen");
  require(result.read_string("verdict") ==
              (verified_count == sample.rows.size() ? verdict : "undecided"),
          "verdict", "it is not that of the last window");
  return "Over the first " + format_count(verified_count, "row") + ", whether the last " +
         format_count(window_size, "row") + " are separable" + hyperplanes.describe_restrictions() +
         " changes at exactly the " + format_count(change_count, "row") + " listed.";
}

std::string check_repair(JsonObject result, const LabeledSample& sample) {
  const HyperplaneClass hyperplanes(result);
  std::set<const SparseRow*> removed_rows, necessary_rows, conflict_rows;
  for (const std::uint64_t row_number : result.read_counts("removed_rows")) {
    require(removed_rows.insert(&sample.find_row(row_number)).second, "distinct-rows",
            "a row is listed twice");
  }
  std::vector<SparseRow> retained_rows;
  for (const SparseRow& row : sample.rows) {
    if (!removed_rows.contains(&row)) retained_rows.push_back(row);
  }
  verify_separator(result, sample.with_rows(retained_rows), hyperplanes);
  for (JsonObject witness : result.read_objects("reasons")) {
    const SparseRow* const row = &sample.find_row(witness.read_count("row"));
    // The retained rows are separable, so this conflict must contain the removed row.
    for (const WeightedRow& term : verify_farkas(witness, sample, hyperplanes)) {
      require(removed_rows.contains(term.row) == (term.row == row), "repair-reasons",
              "a reason must be a conflict of its removed row with retained rows");
    }
    necessary_rows.insert(row);
  }
  std::vector<JsonObject> disjoint_conflicts = result.read_objects("disjoint_conflicts");
  for (JsonObject conflict : disjoint_conflicts) {
    for (const WeightedRow& term : verify_farkas(conflict, sample, hyperplanes)) {
      require(conflict_rows.insert(term.row).second, "repair-disjoint",
              "two conflicts share a row");
    }
  }
  const bool is_minimum = disjoint_conflicts.size() == removed_rows.size(),
             is_irredundant = is_minimum || necessary_rows == removed_rows;
  require(result.read_count("lower_bound") == disjoint_conflicts.size() &&
              result.read_boolean("least") == is_minimum &&
              result.read_boolean("irredundant") == is_irredundant,
          "repair-summary", R"("lower_bound", "least" or "irredundant" is not what is proven)");
  require(result.read_string("verdict") == (removed_rows.empty() ? "separable" : "not-separable") &&
              removed_rows.empty() == disjoint_conflicts.empty(),
          "verdict", "it is not what is proven");
  return "Without the " + format_count(removed_rows.size(), "row") +
         " listed, the remaining rows are separable" + hyperplanes.describe_restrictions() +
         (is_irredundant ? ", and no removed row can be restored" : "") +
         ". Lower bound: " + format_count(disjoint_conflicts.size(), "row") + ".";
}

}  // namespace percert_check
