#include "percert/verify.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "features/verification/certificate_input.hpp"
#include "formats/input_bytes.hpp"
#include "formats/model/model_metadata.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline verification_module {
namespace {

using percert_check::Report;

Verification compare_with_input(const VerifyRequest& request) {
  const Report& report = request.report;
  const CertificateInput input =
      is_integerization_certificate(request) ? reread_decisions(request) : reread_input(request);
  std::string reordering_note;
  MismatchReason mismatch = input.rejection_reason;
  if (mismatch.empty()) {
    mismatch = compare_input(report, input.data, input.is_label_selected, reordering_note,
                             request.control);
  }
  if (mismatch.empty()) mismatch = compare_model_metadata(report, request.unchecked, input);
  if (!mismatch.empty()) {
    return {.message = fmt::format("the certificate is valid, but does not match {}: {}",
                                   input.origin, mismatch),
            .hint = input.hint};
  }
  const auto* const data = std::get_if<Dataset>(&input.data);
  const auto row_description =
      data ? fmt::format("{} rows of", data->features.rows()) : "rows of the truth table of";
  Verification result{true,
                      fmt::format("{}\nIts rows are {} {} {}.{}", report.message,
                                  report.needs_all_rows ? "all the" : "among the", row_description,
                                  input.origin, reordering_note),
                      std::visit([](const auto& dataset) { return dataset.notes; }, input.data)};
  if (data != nullptr) result.warnings = data->warnings;
  for (const auto& note : result.notes) result.message += "\nNote: " + escape_unprintable(note);
  return result;
}

/// Compares `input` as read by `reader_version`, and warns if only the current reader rejects it.
Verification verify_with_reader_version(
    unsigned reader_version, const InputSource& input, const Control& control,
    const std::function<Verification(const InputSource&)>& compare_source) {
  std::error_code ignored_error;
  const auto status = std::filesystem::status(input.get_path(), ignored_error);
  const bool is_pipe = input.is_standard_input() || std::filesystem::is_fifo(status);
  const bool is_inline = !is_pipe && !input.is_in_memory() && !std::filesystem::exists(status);
  if (reader_version == current_reader_version || is_inline || is_model_input(input))
    return compare_source(input);
  const InputSource rereadable_input = is_pipe ? buffer_input(input, control) : input;
  Verification result = compare_source(rereadable_input.with_reader_version(reader_version));
  if (!result.is_accepted) return result;
  Verification current_result;
  try {
    current_result = compare_source(rereadable_input);
  } catch (const InputError& error) {
    current_result.message = error.what();
  }
  if (current_result.is_accepted) return result;
  const std::string note =
      "The claim holds for the input as percert 0.1.0 read it, and may not hold for the input as "
      "it is read now; rerun the command. With the current reader: " +
      escape_unprintable(current_result.message);
  result.message += "\nNote: " + note;
  result.notes.push_back(note);
  result.warnings.push_back(note);
  return result;
}

}  // namespace

Report run_certificate_checker(std::string_view text, const Control& control) {
  Report report = percert_check::check_certificate(
      text, [&] { control.throw_if_stopped([] { return "checking the certificate"; }); });
  if (report.status != percert_check::Status::unreadable) return report;
  throw_input_error(ErrorCode::syntax_error, "{}", report.message);
}

std::string Verification::to_json() const {
  Json json{{"verdict", is_accepted ? "accepted" : "rejected"},
            {is_accepted ? "claim" : "cause", message},
            {"evidence", "certificate"}};
  if (!notes.empty()) json["notes"] = notes;
  return format_json(json);
}

Verification verify_certificate(const InputSource& certificate, const InputSource& input,
                                const Control& control, const InputSource& model,
                                const std::optional<Rational>& input_scale) {
  Report report;
  try {
    report = run_certificate_checker(load_bytes(certificate, control).get_view(), control);
  } catch (const InputError& error) {
    throw error.with_context(escape_unprintable(certificate.get_name()));
  }
  if (report.status != percert_check::Status::accepted) return {false, report.message};
  if (input.empty()) return {true, report.message};
  try {
    const Json unchecked = Json::parse(report.unchecked);
    const unsigned version = get_recorded_reader_version(unchecked);
    return verify_with_reader_version(version, input, control, [&](const InputSource& source) {
      return compare_with_input({report, unchecked, source, model, input_scale, control});
    });
  } catch (const Json::exception& error) {
    throw_input_error(ErrorCode::invalid_value, "{}: unchecked: {}",
                      escape_unprintable(certificate.get_name()), escape_unprintable(error.what()));
  }
}

}  // namespace percert::inline verification_module
