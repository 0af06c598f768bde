#include <fmt/format.h>

#include <set>

#include "certificate/smtlib/smt_script.hpp"
#include "support/format_count.hpp"

namespace percert::inline order_module {
namespace {

/// Visits `name`, extended by each product of up to `max_degree` cells from `begin_index`.
void for_each_monomial_name(const std::vector<ExportCell>& cells, std::size_t begin_index,
                            std::size_t max_degree, const std::string& name,
                            const std::function<void(const std::string&)>& visit) {
  visit(name);
  for (std::size_t i = begin_index; i < cells.size() && max_degree > 0; ++i) {
    for_each_monomial_name(cells, i + 1, max_degree - 1,
                           fmt::format("{}_{}", name, cells[i].column + 1), visit);
  }
}

void build_smt_order(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const std::size_t order = result.at("order");
  require_terms_classify(result, rows, claim);
  claim.add_statement("A unit over products of at most {} classifies every row.",
                      format_count(order, "feature"));
  if (order == 0) return;
  std::set<std::string> declared_names;
  claim.add_comment("c_1_2 stands for any coefficient of x1 x2, and c for any constant.");
  require_cancellation(result.at("conflict"), rows, claim, [&](const Json&, const ExportRow& row) {
    ExportBuffer sum;
    sum << (row.is_positive ? "(+ 0.0" : "(- 0.0");
    for_each_monomial_name(row.cells, 0, order - 1, "c", [&](const std::string& name) {
      rows.control.throw_if_stopped();
      if (declared_names.insert(name).second) claim.declare_constant(name);
      sum << " " << name;
    });
    return (sum << ")").release_text();
  });
  claim.add_statement("No lower degree suffices: a positive combination of margins is 0.");
}

}  // namespace

CertificateKinds list_certificate_kinds() {
  static constexpr CertificateKind kinds[]{{.name = "order",
                                            .keys = "order terms threshold conflict",
                                            .build_smt_claim = build_smt_order}};
  return kinds;
}

}  // namespace percert::inline order_module
