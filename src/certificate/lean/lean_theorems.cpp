// Lean theorems about units and infeasibility certificates. Each proof applies a library lemma to a
// check that the kernel evaluates.
#include <fmt/format.h>

#include "certificate/lean/lean_section.hpp"
#include "numeric/integers.hpp"

namespace percert::inline certificate_module {
namespace {

constexpr std::string_view lean_ordered_field_binder = "(K : Type) [OrderedField K]";

/// Returns tactics that apply `lemma` to `conflict`. The check multiplies the numerators of each
/// row, so each multiplier is divided by the row's denominator.
std::string make_conflict_tactic(std::string_view lemma, const Json& conflict,
                                 const ExportRows& rows, const LeanRows& lean_rows) {
  std::vector<Rational> quotients;
  for (const Json& entry : conflict) {
    require_known_keys(entry, "row multiplier");
    quotients.push_back(parse_json_number(entry.at("multiplier")) /
                        compute_row_denominator(rows.get_row(entry.at("row"))));
  }
  const auto multipliers = scale_to_integers(quotients, compute_common_denominator(quotients));
  std::vector<std::string> entries;
  for (std::size_t i = 0; i < multipliers.size(); ++i) {
    const auto [block_index, offset] = lean_rows.locate_row(conflict[i].at("row"));
    entries.push_back(fmt::format("({}, {}, {})", to_string(multipliers[i]), block_index, offset));
  }
  return fmt::format("by\n  {}\n  exact {}\n    {}\n    (by decide +kernel)",
                     lean_rows.get_unfold_tactic(), lemma,
                     format_typed_lean_list(entries, "(Nat × Nat × Nat)"));
}

}  // namespace

LeanRows write_lean_rows(const ExportRows& rows, LeanSection& section) {
  const LeanRows lean_rows(rows, rows.get_feature_count(), false);
  lean_rows.write_definition(section.text);
  return lean_rows;
}

void define_lean_unit(std::string_view name, const Unit& unit, LeanSection& section) {
  section.text << fmt::format("\ndef {} : ThresholdUnit Rat :=\n  {}\n", name,
                              format_lean_unit(unit, "Rat"));
}

std::string make_error_count_tactic(Unit unit, const std::vector<Rational>& block_error_counts,
                                    const LeanRows& lean_rows, LeanSection& section) {
  section.modules.insert(section.modules.end(), {"Classify", "CheckUnit"});
  const Integer scale = lcm(compute_common_denominator(unit.weights), denominator(unit.threshold));
  for (Rational& weight : unit.weights) weight *= scale;
  unit.threshold *= scale;
  return fmt::format(
      "{}\n  refine errors_of_check ({} : Rat)\n    {}\n    {} (by decide +kernel) ?_\n  {}",
      lean_rows.get_unfold_tactic(), to_string(scale), format_lean_unit(unit, "Int"),
      format_lean_numbers(block_error_counts), lean_rows.get_evaluation_tactic());
}

void write_lean_not_separable(const Json& result, const ExportRows& rows, const LeanRows& lean_rows,
                              LeanSection& section) {
  section.modules.insert(section.modules.end(), {"Classify", "CheckConflict"});
  section.add_theorem("not_separable", "No hyperplane separates the rows, over any ordered field.",
                      fmt::format("{} : ¬ Separable (rows K) := {}", lean_ordered_field_binder,
                                  make_conflict_tactic("not_separable_of_check",
                                                       result.at("conflict"), rows, lean_rows)));
}

std::string format_lean_unit(const Unit& unit, std::string_view type) {
  const std::vector<std::string> weights = to_json_strings(unit.weights);
  return fmt::format("⟨{}, {}⟩", format_typed_lean_list(weights, type), to_string(unit.threshold));
}

std::string make_zero_errors_tactic(const Unit& unit, const LeanRows& rows, LeanSection& section) {
  return make_error_count_tactic(unit, std::vector<Rational>(rows.get_block_count()), rows,
                                 section);
}

void write_lean_classifies(const Unit& unit, const LeanRows& lean_rows, LeanSection& section) {
  section.add_theorem(
      "classifies", "The unit fires on exactly the positive rows.",
      ": unit.Classifies (rows Rat) := classifies_of_errors (ties := false) <| by\n  " +
          make_zero_errors_tactic(unit, lean_rows, section));
}

void write_lean_conflict(const Json& result, const ExportRows& rows, LeanSection& section) {
  const LeanRows lean_rows = write_lean_rows(rows, section);
  const auto [is_through_origin, allows_negative_ties] = parse_hyperplane_constraints(result);
  if (is_through_origin) {
    section.modules.emplace_back("CheckOrigin");
    section.add_theorem(
        "not_through_origin",
        fmt::format("No unit with threshold 0 {} the rows, over any ordered field.",
                    allows_negative_ties ? "classifies" : "separates"),
        fmt::format("{} :\n    ¬ ∃ w : List K, ThresholdUnit.{} ⟨w, 0⟩ (rows K) := {}",
                    lean_ordered_field_binder, allows_negative_ties ? "Classifies" : "Separates",
                    make_conflict_tactic(allows_negative_ties ? "not_classified_through_origin"
                                                              : "not_separated_through_origin",
                                         result.at("conflict"), rows, lean_rows)));
    return;
  }
  write_lean_not_separable(result, rows, lean_rows, section);
  section.add_theorem(
      "no_unit_classifies", "No unit classifies a sample that contains them.",
      fmt::format("{} (s : Sample K) (contains : rows K ⊆ s) :\n"
                  "    ¬ ∃ u : ThresholdUnit K, u.Classifies s := fun ⟨u, classifies⟩ =>\n"
                  "  not_separable K (ThresholdUnit.Classifies.separable (u := u)\n"
                  "    fun r row => classifies r (contains row))",
                  lean_ordered_field_binder));
}

}  // namespace percert::inline certificate_module
