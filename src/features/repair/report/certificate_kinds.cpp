#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "certificate/smtlib/smt_script.hpp"
#include "support/format_count.hpp"

namespace percert::inline repair_module {
namespace {

void build_smt_repair(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const auto constraints = parse_hyperplane_constraints(result);
  const std::set<std::size_t> removed_rows = result.at("removed_rows");
  claim.add_comment("Removed rows: {}", fmt::join(removed_rows, " "));
  const SmtUnit unit = define_hyperplane(result, constraints, claim);
  rows.for_each_row([&](const ExportRow& row) {
    if (!removed_rows.contains(row.number))
      claim.add_conjunct(unit.format_correct_classification(row, constraints), row.number);
  });
  claim.add_statement("Without the {} listed, a hyperplane{} separates the remaining rows.",
                      format_count(removed_rows.size(), "row"), constraints.format_qualifier());
  for (const Json& removal_proof : result.at("reasons")) {
    require_known_keys(removal_proof, "row conflict");
    claim.add_comment("Row {} conflicts with the remaining rows.", removal_proof.at("row").dump());
    require_conflict(removal_proof, rows, constraints, claim);
  }
  for (const Json& disjoint_conflict : result.at("disjoint_conflicts")) {
    require_known_keys(disjoint_conflict, "conflict");
    claim.add_comment("One of the disjoint infeasible subsets.");
    require_conflict(disjoint_conflict, rows, constraints, claim);
  }
  if (result.at("irredundant") == true) claim.add_statement("No removed row can be restored.");
  claim.add_statement("Lower bound: {}, the number of disjoint infeasible subsets.",
                      result["disjoint_conflicts"].size());
}

}  // namespace

CertificateKinds list_certificate_kinds() {
  static constexpr CertificateKind kinds[]{
      {.name = "repair",
       .keys = "verdict removed_rows weights threshold reasons "
               "disjoint_conflicts lower_bound least irredundant bias ties",
       .build_smt_claim = build_smt_repair,
       .contains_model = true}};
  return kinds;
}

}  // namespace percert::inline repair_module
