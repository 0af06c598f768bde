// Writes an SMT-LIB file: one script per result or target, separated by (reset).
#include <fmt/format.h>

#include <utility>

#include "certificate/smtlib/smt_script.hpp"

namespace percert::inline certificate_module {
namespace {

void write_smt_header(const ExportProblem& problem, std::string_view summary, ExportBuffer& text) {
  text.append_comment(";", summary);
  text.append_comment(";", "A unit fires when w1 x1 + w2 x2 + ... > theta. The features are:");
  for (std::size_t j = 0; j < problem.feature_names.size(); ++j) {
    text << fmt::format(";   x{} {:?}\n", j + 1, problem.feature_names[j]);
  }
}

}  // namespace

ExportedFile write_smt_claims(ExportRequest request) {
  const ExportProblem& problem = request.problem;
  std::string message = "Each script negates a claim, so unsat confirms it.\n";
  ExportBuffer text;
  write_smt_header(problem, message, text);
  std::string_view separator;
  const auto write_script = [&](const CertificateKind* kind, const Json& result,
                                const ExportRows& rows, std::size_t) {
    if (kind == nullptr) {
      const std::string note = rows.title + " Undecided: it has no script.\n";
      text << "\n; " << note;
      message += note;
      return;
    }
    SmtClaim claim;
    kind->build_smt_claim(result, rows, claim);
    text << std::exchange(separator, "(reset)\n") << "\n; " << rows.title << "\n";
    claim.write_script(text);
    message += rows.title + "\n" + claim.get_statement();
  };
  const auto is_supported = [](auto& kind) { return kind.build_smt_claim != nullptr; };
  for_each_result(std::move(request), is_supported, write_script);
  return {text.release_text(), message};
}

ExportedFile write_smt_question(const ExportProblem& problem, bool has_bias,
                                const Control& control) {
  std::string message = fmt::format("sat means that a hyperplane{} separates the rows.\n",
                                    HyperplaneConstraints{!has_bias}.format_qualifier());
  ExportBuffer text;
  write_smt_header(problem, message, text);
  const SmtUnit unit{"w", "theta"};
  for (std::size_t output_index = 0; output_index < problem.outputs.size(); ++output_index) {
    const ExportRows rows{problem, output_index, control,
                          format_output_title(problem, output_index)};
    message += rows.title + "\n";
    text << (output_index == 0 ? "" : "(reset)\n") << "\n; " << rows.title
         << "\n(set-logic QF_LRA)\n";
    for (std::size_t j = 0; j < rows.get_feature_count(); ++j) {
      text << fmt::format("(declare-const w{} Real)\n", j + 1);
    }
    text << (has_bias ? "(declare-const theta Real)\n" : "(define-fun theta () Real 0.0)\n");
    rows.for_each_row([&](const ExportRow& row) {
      text << "(assert " << unit.format_correct_classification(row)
           << fmt::format(") ; row {}\n", row.number);
    });
    text << "(check-sat)\n";
  }
  return {text.release_text(), message};
}

}  // namespace percert::inline certificate_module
