#include "certificate/certificate_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "certificate/row_serializer.hpp"
#include "matrix/select_rows.hpp"
#include "model/boolean_function.hpp"

namespace percert::inline certificate_module {
namespace {

constexpr int certificate_format_version = 1;

/// Returns the indices of the rows that the claims refer to, or nothing if all rows are required.
std::optional<std::vector<std::size_t>> collect_required_rows(const AnswerContent& content) {
  std::set<std::size_t> rows;
  for (const Claim& claim : content.claims) {
    if (claim.required_rows) {
      rows.insert(claim.required_rows->begin(), claim.required_rows->end());
    } else if (!claim.kind.empty()) {
      return std::nullopt;
    }
  }
  return std::vector(rows.begin(), rows.end());
}

/// Returns the certificate without its `problem` key.
Json serialize_claims(const AnswerContent& content, bool has_all_rows) {
  const Dataset& data = content.data;
  Json checked_claims = Json::array(), unchecked_claims = Json::array();
  for (std::size_t i = 0; i < content.claims.size(); ++i) {
    const Claim& claim = content.claims[i];
    const Target& target = data.targets.at(i);
    checked_claims.push_back({{"kind", claim.kind.empty() ? "undecided" : claim.kind}});
    checked_claims.back().update(claim.checked);
    unchecked_claims.push_back(claim.unchecked);
    if (content.claims.size() != data.targets.size()) continue;
    checked_claims.back().update({{"label", target.column}, {"positive", target.positive}});
    unchecked_claims.back()["negative"] = target.negative;
  }

  const bool has_multiple_claims = checked_claims.size() > 1;
  Json json{{"format", "percert-certificate"}, {"version", certificate_format_version}};
  json.update(has_multiple_claims ? Json{{"kind", "several"}, {"results", checked_claims}}
                                  : checked_claims[0]);
  Json unchecked_keys = has_multiple_claims ? content.summary : unchecked_claims[0];
  if (has_multiple_claims) unchecked_keys["results"] = unchecked_claims;
  json["evidence"] = "certificate";
  (has_all_rows ? json : unchecked_keys)["rows"] =
      has_multiple_claims ? content.get_row_count() : content.get_row_count(0);
  json["features"] = data.feature_names.size();
  json["feature_names"] = data.feature_names;
  unchecked_keys.update(serialize_run(content));
  json["unchecked"] = std::move(unchecked_keys);
  return json;
}

/// Returns the keys that describe the input of a JSON answer, and whether it has a certificate.
Json serialize_evidence(const Dataset& data, std::size_t row_count, bool has_certificate) {
  return {{"evidence", has_certificate ? "certificate" : "computation"},
          {"rows", row_count},
          {"features", data.feature_names.size()},
          {"feature_names", data.feature_names}};
}

Json serialize_claim(const AnswerContent& content, std::size_t claim_index) {
  const Dataset& data = content.data;
  const Claim& claim = content.claims[claim_index];
  Json json = claim.checked;
  json.update(claim.unchecked);
  json.update(serialize_evidence(data, content.get_row_count(claim_index), !claim.kind.empty()));
  // A single claim for several targets covers all of them.
  if (content.claims.size() == data.targets.size()) {
    json.update(serialize_target(data.targets[claim_index]));
  }
  return json;
}

}  // namespace

// The rows are streamed one per line, because they can be much larger than the rest of the JSON.
void write_certificate_with_rows(Json certificate, const Dataset& data,
                                 const std::vector<std::size_t>& rows, OutputFile& file) {
  Json outputs = Json::array();
  for (const Target& target : data.targets) {
    outputs.push_back({{"label", target.column}, {"positive", target.positive}});
  }
  certificate["problem"].update(
      {{"feature_names", data.feature_names}, {"outputs", outputs}, {"rows", Json::array()}});

  const std::string text = format_json(certificate);
  const std::size_t rows_end_offset = text.rfind(']');
  file.write(std::string_view(text).substr(0, rows_end_offset));
  const RowSerializer row_serializer(data.features);
  std::string line;
  for (const std::size_t row : rows) {
    line.assign(row == rows.front() ? "" : ",").append("\n      {\"row\":");
    line.append(fmt::format_int(data.row_number(row)).c_str()).append(R"(,"y":")");
    row_serializer.append_row(row, line.append(format_row_labels(data, row)).append(R"(","x":")"));
    file.write(line.append("\"}"));
  }
  file.write("\n    " + text.substr(rows_end_offset));
}

bool Answer::has_certificate() const {
  return std::ranges::any_of(content_->claims, [](auto& claim) { return !claim.kind.empty(); });
}

void Answer::write_certificate(OutputFile& file) const {
  if (!has_certificate()) throw std::logic_error("an undecided answer has no certificate");
  const AnswerContent& content = *content_;
  const auto rows = collect_required_rows(content);
  const auto is_care_row = [&](auto x) { return is_care_for_all_outputs(*content.function, x); };
  const auto write_listed_rows = [&](const Dataset& data, const auto& row_indices) {
    const bool has_all_rows = row_indices.size() == content.get_row_count();
    write_certificate_with_rows(serialize_claims(content, has_all_rows), data, row_indices, file);
  };
  if (content.function == nullptr) {
    write_listed_rows(content.data, rows ? *rows : make_row_range(content.data.features.rows()));
  } else if (rows && std::ranges::all_of(*rows, is_care_row)) {
    const Dataset listed_data = make_assignment_dataset(*content.function, *rows);
    write_listed_rows(listed_data, make_row_range(listed_data.features.rows()));
  } else {
    Json json = serialize_claims(
        content, content.claims.size() > 1 || content.get_row_count(0) == content.get_row_count());
    json["problem"] = serialize_truth_table_problem(*content.function);
    file.write(format_json(json));
  }
  file.commit();
}

std::string Answer::to_json() const {
  Json results = Json::array();
  for (std::size_t i = 0; i < content_->claims.size(); ++i) {
    results.push_back(serialize_claim(*content_, i));
  }
  Json json = content_->summary;
  if (results.size() == 1) {
    json = std::move(results[0]);
  } else {
    json.update(serialize_evidence(content_->data, content_->get_row_count(), has_certificate()));
    if (!results.empty()) json["results"] = std::move(results);
  }
  json.update(serialize_run(*content_));
  return format_json(json);
}

}  // namespace percert::inline certificate_module
