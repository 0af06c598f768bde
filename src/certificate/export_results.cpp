#include "certificate/export_results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include "support/message.hpp"

namespace percert::inline certificate_module {
namespace {

void require_known_problem_keys(const Json& problem) {
  require_known_keys(problem, "feature_names outputs rows source");
  for (const Json& output : problem.at("outputs")) {
    require_known_keys(output, "label positive ones cares");
  }
  if (!problem.contains("rows")) return;
  for (const Json& row : problem["rows"]) require_known_keys(row, "row y x");
}

/// Removes the keys that the checker has already compared with the problem.
void erase_envelope_keys(Json& result) {
  for (const char* key : {"format", "version", "problem", "evidence", "rows", "features",
                          "feature_names", "unchecked", "label", "positive", "negative"}) {
    result.erase(key);
  }
}

const CertificateKind* find_exportable_kind(const Json& result, CertificateKinds kinds,
                                            bool (*is_supported)(const CertificateKind&)) {
  const std::string name = result.at("kind");
  if (name == "undecided") return nullptr;
  std::vector<std::string_view> supported_names;
  for (const CertificateKind& kind : kinds) {
    if (!is_supported(kind)) continue;
    supported_names.push_back(kind.name);
    if (kind.name != name) continue;
    require_known_keys(result, fmt::format("kind {}", kind.keys));
    return &kind;
  }
  throw_input_error(ErrorCode::unsupported,
                    "the certificate kind {:?} is not supported; supported kinds: {}", name,
                    fmt::to_string(fmt::join(supported_names, ", ")));
}

}  // namespace

void for_each_result(ExportRequest request, bool (*is_supported)(const CertificateKind&),
                     const ExportVisitor& visit) {
  const ExportProblem& problem = request.problem;
  const auto visit_result = [&](Json& result, const ExportRows& rows, std::size_t result_number) {
    erase_envelope_keys(result);
    visit(find_exportable_kind(result, request.kinds, is_supported), result, rows, result_number);
  };
  Json& certificate = request.certificate;
  require_known_problem_keys(certificate.at("problem"));
  const std::string kind = certificate.at("kind");
  if (kind != "several" && kind != "pairs") {
    const std::string title = problem.outputs.size() == 1 ? format_output_title(problem, 0)
                                                          : "All classes or outputs together.";
    return visit_result(certificate, {problem, 0, request.control, title}, 0);
  }
  erase_envelope_keys(certificate);
  require_known_keys(certificate, kind == "pairs" ? "kind results multiclass" : "kind results");
  for (std::size_t i = 0; i < certificate["results"].size(); ++i) {
    Json& result = certificate["results"][i];
    if (kind == "several") {
      visit_result(result, {problem, i, request.control, format_output_title(problem, i)}, i + 1);
      continue;
    }
    const std::string negative_name = result.at("negative"), positive_name = result.at("positive");
    const std::size_t negative_index = find_class_index(problem, negative_name);
    const std::size_t positive_index = find_class_index(problem, positive_name);
    ExportProblem pair_problem;
    pair_problem.feature_names = problem.feature_names;
    pair_problem.outputs = problem.outputs;
    std::ranges::copy_if(problem.rows, std::back_inserter(pair_problem.rows), [&](const auto& row) {
      return row.y[negative_index] == '1' || row.y[positive_index] == '1';
    });
    const std::string title = fmt::format("Label {:?}, only {:?} (negative) and {:?} (positive).",
                                          problem.outputs[0].label, negative_name, positive_name);
    visit_result(result, {pair_problem, positive_index, request.control, title}, i + 1);
  }
}

void require_known_keys(const Json& object, std::string_view keys) {
  const std::string delimited_keys = fmt::format(" {} ", keys);
  for (const auto& item : object.items()) {
    if (delimited_keys.contains(" " + item.key() + " ")) continue;
    throw_input_error(ErrorCode::unsupported, "the key {:?} is not supported", item.key());
  }
}

std::string HyperplaneConstraints::format_qualifier() const {
  return std::string(is_through_origin ? " through the origin" : "") +
         (allows_negative_ties ? " (negative rows may lie on it)" : "");
}

HyperplaneConstraints parse_hyperplane_constraints(const Json& result) {
  return {!result.value("bias", true), result.value("ties", "") == "negative"};
}

Rational parse_json_number(const Json& text) {
  return parse_number(text.get_ref<const std::string&>());
}

Unit parse_json_unit(const Json& object) {
  Unit unit{{}, parse_json_number(object.at("threshold"))};
  for (const Json& weight : object.at("weights")) unit.weights.push_back(parse_json_number(weight));
  return unit;
}

}  // namespace percert::inline certificate_module
