#include "certificate/smtlib/smt_script.hpp"
#include "support/format_count.hpp"

namespace percert::inline incremental_module {
namespace {

/// Requires that the unit in `result` separates the rows in [begin_index, end_index).
void require_separated_range(std::size_t begin_index, std::size_t end_index, const Json& result,
                             const ExportRows& rows, HyperplaneConstraints constraints,
                             SmtClaim& claim) {
  const SmtUnit unit = define_hyperplane(result, constraints, claim);
  for (std::size_t index = begin_index; index < end_index; ++index) {
    const ExportRow row = rows.get_row(rows.problem.rows[index].number);
    claim.add_conjunct(unit.format_correct_classification(row, constraints), row.number);
  }
}

void build_smt_prefix(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const auto constraints = parse_hyperplane_constraints(result);
  const std::size_t breaking_row = result.at("first_breaking_row");
  require_separated_range(0, rows.get_row_index(breaking_row), result, rows, constraints, claim);
  require_conflict(result, rows, constraints, claim);
  claim.add_statement("A hyperplane{} separates the rows before row {}, but none with that row.",
                      constraints.format_qualifier(), breaking_row);
}

void build_smt_window(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const auto constraints = parse_hyperplane_constraints(result);
  const std::size_t window_size = result.at("window");
  std::size_t processed_count = 0;
  for (const Json& segment : result.at("stretches")) {
    require_known_keys(segment, "last_row weights threshold conflict");
    const std::size_t last_row = segment.at("last_row");
    const std::size_t end_index = rows.get_row_index(last_row) + 1;
    const bool is_separable = !segment.contains("conflict");
    const std::size_t first_row = rows.problem.rows[processed_count].number;
    claim.add_comment("The windows that end at rows {} to {} are {}separable.", first_row, last_row,
                      is_separable ? "" : "not ");
    if (is_separable) {
      require_separated_range(processed_count < window_size ? 0 : processed_count + 1 - window_size,
                              end_index, segment, rows, constraints, claim);
    } else {
      require_conflict(segment, rows, constraints, claim);
    }
    processed_count = end_index;
  }
  claim.add_statement(
      "Over the first {}, a hyperplane{} separates each window of {} that the comments "
      "list as separable.",
      format_count(processed_count, "row"), constraints.format_qualifier(),
      format_count(window_size, "row"));
  claim.add_statement("Every other window contains an infeasible subset.");
}

}  // namespace

CertificateKinds list_certificate_kinds() {
  static constexpr CertificateKind kinds[]{
      {.name = "prefix",
       .keys = "verdict first_breaking_row weights threshold conflict bias ties",
       .build_smt_claim = build_smt_prefix,
       .contains_model = true},
      {.name = "window",
       .keys = "verdict window changes stretches bias ties",
       .build_smt_claim = build_smt_window}};
  return kinds;
}

}  // namespace percert::inline incremental_module
