#include <fmt/format.h>

#include <algorithm>

#include "features/separability/report/json.hpp"
#include "percert/report/diagnosis.hpp"

namespace percert::inline diagnosis_module {
namespace {

/// Encodes each vector like a sparse row, with the intercept as column 1.
Json encode_coefficient_vectors(const std::vector<SparseVector>& vectors) {
  Json encoded_vectors = Json::array();
  for (const SparseVector& vector : vectors) {
    std::string text;
    for (const auto& [index, value] : vector)
      text += fmt::format("{}{}:{}", text.empty() ? "" : " ", index + 1, to_string(value));
    encoded_vectors.push_back(std::move(text));
  }
  return encoded_vectors;
}

Json encode_row_numbers(const Dataset& data, std::vector<std::size_t> rows) {
  for (std::size_t& row : rows) row = data.row_number(row);
  return rows;
}

Json encode_diagnosis_proof(const Dataset& data, const DiagnosisProof& proof) {
  Json json{{"aliases", encode_coefficient_vectors(proof.aliases)},
            {"conflicts", Json::array()},
            {"span", encode_coefficient_vectors(proof.span_basis)},
            {"independent_rows", encode_row_numbers(data, proof.independent_rows)},
            {"modulus", proof.modulus},
            {"directions", encode_coefficient_vectors(proof.directions)},
            {"bounds", Json::array()}};
  for (const auto& rows : proof.conflicts)
    json["conflicts"].push_back({{"rows", to_json(data, rows)}});
  for (const SignBound& bound : proof.sign_bounds) {
    json["bounds"].push_back({{"coefficient", bound.coefficient + 1},
                              {"factor", to_string(bound.factor)},
                              {"rows", to_json(data, bound.rows)}});
  }
  return json;
}

Claim make_diagnosis_claim(const Dataset& data, const Diagnosis& result, bool has_references) {
  Claim claim;
  const bool is_decided = result.separation != Separation::undecided;
  Json& fields = is_decided ? claim.checked : claim.unchecked;
  fields["separation"] = to_string(result.separation);
  if (is_decided) fields["separated_rows"] = encode_row_numbers(data, result.separated_rows);
  // The names are distinct, so appending avoids a key lookup per coefficient.
  Json::object_t states;
  states.reserve(result.coefficients.size());
  for (std::size_t j = 0; j < result.coefficients.size(); ++j) {
    states.emplace_back(j == 0 ? intercept_name : std::string_view(data.feature_names[j - 1]),
                        to_string(result.coefficients[j]));
  }
  fields["coefficients"] = std::move(states);
  if (is_decided) {
    claim.kind = "diagnosis";
    fields["proof"] = encode_diagnosis_proof(data, result.proof);
  }
  if (has_references) {
    Json& references = claim.unchecked["references"] = Json::object();
    for (const auto& column : data.text_columns) references[column.name] = column.values.at(0);
  }
  if (result.stopped) claim.unchecked["stopped"] = to_string(*result.stopped);
  return claim;
}

}  // namespace

SharedAnswerContent make_answer_content(const Dataset& data, const std::vector<Diagnosis>& results,
                                        RunRecord record) {
  AnswerContent content{data, std::move(record), {}};
  const bool has_references = content.record.options.reference_coding;
  for (const Diagnosis& result : results)
    content.claims.push_back(make_diagnosis_claim(data, result, has_references));
  using enum Separation;
  for (const Separation separation : {overlap, undecided, quasi_complete, complete}) {
    if (!std::ranges::contains(results, separation, &Diagnosis::separation)) continue;
    content.summary["separation"] = to_string(separation);
  }
  return std::make_shared<AnswerContent>(std::move(content));
}

}  // namespace percert::inline diagnosis_module
