#include "percert/export.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "certificate/export_results.hpp"
#include "certificate/row_serializer.hpp"
#include "features/verification/certificate_input.hpp"
#include "formats/input_bytes.hpp"
#include "model/boolean_function.hpp"
#include "report/text_format.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline verification_module {
namespace {

ExportProblem make_export_problem(const Dataset& data, const Control& control) {
  ExportProblem problem;
  problem.feature_names = data.feature_names;
  for (const Target& target : data.targets) {
    if (target.numeric_values)
      throw_input_error(ErrorCode::unsupported,
                        "separability requires class labels, but the target is numeric");
    problem.outputs.push_back({target.column, target.positive});
  }
  if (problem.outputs.empty()) throw_input_error(ErrorCode::missing_value, "no label column");
  const RowSerializer serialize(data.features);
  for (std::size_t row = 0; row < data.features.rows(); ++row) {
    control.throw_if_stopped();
    problem.rows.push_back({data.row_number(row), format_row_labels(data, row), serialize(row)});
  }
  return problem;
}

ExportProblem make_export_problem(const BooleanFunction& function, const Control& control) {
  require_truth_tables(function);
  ExportProblem problem = make_export_problem(make_schema_dataset(function), control);
  for (std::size_t k = 0; k < function.outputs.size(); ++k) {
    const FunctionOutput& output = function.outputs[k];
    problem.outputs[k].ones = output.on_set.value().hex();
    if (output.care_set) problem.outputs[k].cares = output.care_set->hex();
  }
  return problem;
}

/// Prepends `notes` to the script as comments and appends them to the message.
ExportResult add_reader_notes(const ExportedFile& file, std::string_view comment_prefix,
                              const std::vector<std::string>& notes) {
  std::string comments;
  for (const std::string& note : notes) {
    comments += fmt::format("{} Note: {}\n", comment_prefix, escape_unprintable(note));
  }
  return {false, comments + file.text, file.statement + format_notes(notes)};
}

std::vector<std::string> get_recorded_notes(const ExportProblem& problem) {
  const Json unchecked = Json::parse(problem.unchecked, nullptr, /*allow_exceptions=*/false);
  std::vector<std::string> notes;
  if (!unchecked.contains("notes")) return notes;
  for (const Json& note : unchecked["notes"]) {
    if (note.is_string()) notes.push_back("(unchecked) " + note.get<std::string>());
  }
  return notes;
}

}  // namespace

std::string ExportResult::to_json(const std::string& path) const {
  if (is_rejected) return format_json({{"verdict", "rejected"}, {"cause", message}});
  return format_json(
      {{"verdict", "exported"},
       {"statement", message},
       {path.empty() ? "text" : "path", path.empty() ? text : escape_unprintable(path)}});
}

bool is_certificate(const InputSource& input, const TableOptions& options) {
  std::error_code ignored;
  if (input.is_standard_input() ||
      (!input.get_text() && !std::filesystem::is_regular_file(input.get_path(), ignored))) {
    return options.format == InputFormat::json;
  }
  try {
    const PaddedBytes bytes = load_bytes(input, {});
    const std::string_view text = bytes.get_view();
    const std::size_t token_offset = text.find_first_not_of(" \t\r\n\xef\xbb\xbf");
    return token_offset != std::string_view::npos && text[token_offset] == '{' &&
           text.contains("\"percert-certificate\"");
  } catch (const InputError&) {
    return false;  // The table reader reports the cause.
  }
}

ExportResult export_certificate(const InputSource& input, ProofLanguage language,
                                const Control& control) {
  std::string error_context = escape_unprintable(input.get_name());
  try {
    const PaddedBytes bytes = load_bytes(input, control);
    const ExportProblem problem = run_certificate_checker(bytes.get_view(), control);
    if (problem.status != percert_check::Status::accepted) return {true, {}, problem.message};
    control.throw_if_stopped();
    const bool is_lean = language == ProofLanguage::lean;
    error_context += is_lean ? ": cannot export to Lean" : ": cannot export to SMT-LIB";
    for (const percert_check::Output& output : problem.outputs) {
      if (!output.game.empty())
        throw_input_error(ErrorCode::limit_exceeded, "the game is too large for a truth table");
    }
    const auto write_claims = is_lean ? write_lean_claims : write_smt_claims;
    return add_reader_notes(
        write_claims({problem, Json::parse(bytes.get_view()), get_certificate_kinds(), control}),
        is_lean ? "--" : ";", get_recorded_notes(problem));
  } catch (const InputError& error) {
    throw error.with_context(error_context);
  }
}

ExportResult export_question(const DatasetOrFunction& input, bool has_bias,
                             const Control& control) {
  const auto make_problem = [&](const auto& data) { return make_export_problem(data, control); };
  try {
    return add_reader_notes(write_smt_question(std::visit(make_problem, input), has_bias, control),
                            ";", std::visit([](const auto& data) { return data.notes; }, input));
  } catch (const InputError& error) {
    throw error.with_context("cannot export to SMT-LIB");
  }
}

}  // namespace percert::inline verification_module
