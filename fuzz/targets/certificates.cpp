// Fuzzes the checker, and then `export` and `verify` on accepted certificates. An accepted unit or
// infeasibility certificate is re-verified here with GMP rationals.
#include <nlohmann/json.hpp>
#include <percert_check/check.hpp>

#include <algorithm>

#include "percert/export.hpp"
#include "percert/verify.hpp"
#include "targets/support.hpp"
#include "targets/targets.hpp"

namespace percert::fuzz {
namespace {

using percert_check::Report;

struct CertificateRow {
  std::size_t row_number;
  /// 1 or -1.
  int sign;
  std::vector<Rational> values;
};

Rational parse_json_rational(const nlohmann::json& text) {
  return parse_reference_number(text.get<std::string>()).value();
}

/// Returns the rows of `output`, whether listed or packed as a truth table.
std::vector<CertificateRow> extract_rows(const Report& report, std::size_t output_index) {
  const std::size_t feature_count = report.feature_names.size();
  std::vector<CertificateRow> rows;
  for (const percert_check::Row& row : report.rows) {
    rows.push_back(
        {row.number, row.y.at(output_index) == '1' ? 1 : -1, std::vector<Rational>(feature_count)});
    if (row.x.empty()) continue;
    std::size_t column = 0;
    for (const std::string_view cell : split_text(row.x, ' ')) {
      const auto fields = split_text(cell, ':');
      column = fields.size() == 2 ? std::stoul(std::string(fields[0])) : column + 1;
      rows.back().values.at(column - 1) = parse_reference_number(fields.back()).value();
    }
  }
  const percert_check::Output& packed_output = report.outputs[output_index];
  if (packed_output.ones.empty()) return rows;
  const Integer on_set("0x" + packed_output.ones);
  for (unsigned x = 0; x < 1U << feature_count; ++x) {
    if (!packed_output.cares.empty() && !bit_test(Integer("0x" + packed_output.cares), x)) continue;
    rows.push_back({x + 1, bit_test(on_set, x) ? 1 : -1, {}});
    for (std::size_t j = 0; j < feature_count; ++j) rows.back().values.emplace_back((x >> j) & 1U);
  }
  return rows;
}

/// Returns the weighted sum of `values`, or of their products if `result` has terms.
Rational compute_reference_score(const nlohmann::json& result,
                                 const std::vector<Rational>& values) {
  Rational sum;
  if (!result.contains("terms")) {
    for (std::size_t j = 0; j < values.size(); ++j)
      sum += parse_json_rational(result.at("weights").at(j)) * values[j];
    return sum;
  }
  for (const nlohmann::json& term : result["terms"]) {
    Rational product = parse_json_rational(term.at("coefficient"));
    for (const std::size_t input_number : term.at("inputs")) product *= values.at(input_number - 1);
    for (const std::size_t input_number : term.value("negated", nlohmann::json::array())) {
      product *= 1 - values.at(input_number - 1);
    }
    sum += product;
  }
  return sum;
}

void expect_valid_unit(const nlohmann::json& result, const std::vector<CertificateRow>& rows,
                       const std::string& tie_rule) {
  const bool ties_are_negative = result.value("ties", tie_rule) == "negative";
  const auto error_count = std::ranges::count_if(rows, [&](const CertificateRow& row) {
    const Rational score =
        compute_reference_score(result, row.values) - parse_json_rational(result.at("threshold"));
    return (score == 0 && ties_are_negative ? -1 : score.sign()) != row.sign;
  });
  expect_true(error_count == result.value("errors", 0), "the claimed error count");
}

void expect_valid_conflict(const nlohmann::json& result, const std::vector<CertificateRow>& rows) {
  std::vector<Rational> sum(rows.at(0).values.size() + 1);
  bool has_positive_row = false;
  expect_true(!result.at("conflict").empty(), "a conflict with rows");
  for (const nlohmann::json& entry : result["conflict"]) {
    const auto row =
        std::ranges::find(rows, entry.at("row").get<std::size_t>(), &CertificateRow::row_number);
    const Rational multiplier = parse_json_rational(entry.at("multiplier"));
    expect_true(row != rows.end() && multiplier > 0, "a known row with a positive multiplier");
    for (std::size_t j = 0; j + 1 < sum.size(); ++j)
      sum[j] += row->sign * multiplier * row->values[j];
    if (result.value("bias", true)) sum.back() += row->sign * multiplier;
    has_positive_row |= row->sign == 1;
  }
  expect_true(sum == std::vector<Rational>(sum.size()), "a conflict whose weighted sum is zero");
  expect_true(has_positive_row || result.value("ties", "") != "negative",
              "a positive row in the conflict");
}

void expect_valid_claims(const nlohmann::json& certificate, const Report& report) {
  const bool has_multiple_results = certificate["kind"] == "several";
  for (std::size_t output_index = 0; output_index < report.outputs.size(); ++output_index) {
    const nlohmann::json& result =
        has_multiple_results ? certificate["results"].at(output_index) : certificate;
    const std::string kind = result.at("kind");
    if (kind == "separator" || kind == "widest-margin" || kind == "training") {
      expect_valid_unit(result, extract_rows(report, output_index), "mistake");
    }
    if (kind == "order" || kind == "two-layer" || kind == "integer-weights") {
      expect_valid_unit(result, extract_rows(report, output_index), "negative");
    }
    if (kind == "conflict" || (kind == "training" && result.contains("conflict"))) {
      expect_valid_conflict(result, extract_rows(report, output_index));
    }
  }
}

/// Builds an input that `verify` can match with the certificate.
InputSource reconstruct_input(const Report& report) {
  const percert_check::Output& output = report.outputs[0];
  if (!output.ones.empty()) return "hex:" + output.ones;
  if (!output.game.empty()) return "game:" + output.game;
  std::string text;
  for (const std::string& name : report.feature_names) text += name + ",";
  text += output.label + "\n";
  for (const percert_check::Row& row : report.rows) {
    text += row.x + " " + (row.y.starts_with('1') ? output.positive : "0") + "\n";
  }
  std::ranges::replace(text, ' ', ',');
  return InputSource::from_text("table", text);
}

/// The checker's limits allow hours of replay, and exponents that the reference parser rejects.
bool is_expensive(std::string_view text) {
  for (const std::string_view prefix : {"e", "E", "e-", "E-", "e+", "E+"}) {
    if (contains_integer_in_range(text, prefix, 1000, 1'000'000)) return true;
  }
  return contains_integer_in_range(text, "\"epochs\":", 20'000, 1'000'000'000'000);
}

}  // namespace

void fuzz_certificate(std::string_view bytes) {
  if (is_expensive(bytes)) return;
  const Report report = percert_check::check_certificate(bytes);
  expect_printable(report.message);
  // The JSON library treats a NUL byte as the end of input.
  expect_true(!report.message.starts_with("not JSON") || bytes.find('\0') != bytes.npos ||
                  !nlohmann::json::accept(bytes),
              "JSON to be read as such");
  if (report.status != percert_check::Status::accepted) return;
  const auto json = nlohmann::json::parse(bytes);
  if (report.outputs[0].game.empty()) expect_valid_claims(json, report);

  const InputSource certificate_input = InputSource::from_text("proof", std::string(bytes));
  const auto language = is_selected_by_hash(2, bytes) ? ProofLanguage::lean : ProofLanguage::smt2;
  const auto export_result = try_call(
      [&] { return export_certificate(certificate_input, language, make_timeout_control()); });
  expect_true(!export_result || !export_result->is_rejected, "the same verdict from export");
  // With these keys, `verify` opens a file that the certificate names.
  if (json.contains("/unchecked/input/decisions/on"_json_pointer) ||
      json.contains("/problem/source/table"_json_pointer))
    return;
  const auto verification = try_call([&] {
    return verify_certificate(certificate_input, reconstruct_input(report), make_timeout_control());
  });
  if (verification) expect_printable(verification->message);
}

}  // namespace percert::fuzz
