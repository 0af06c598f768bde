#include "percert/report/theorems.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "features/theorems/report/shared_format.hpp"
#include "percert/report/adaline.hpp"
#include "percert/report/integerize.hpp"
#include "percert/report/separability.hpp"
#include "percert/report/training.hpp"
#include "percert/report/two_layer.hpp"
#include "report/text_format.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline theorems_module {
namespace {

std::string get_certificate_path(const TheoremReport& report, const TheoremCheck& check) {
  if (report.output_directory.empty() || check.certificate_name.empty()) return {};
  return escape_unprintable(
      (std::filesystem::path(report.output_directory) / check.certificate_name).string());
}

Json serialize_theorem(const Theorem& theorem, TheoremStatus status) {
  return {{"name", theorem.name},
          {"status", to_string(status)},
          {"hypothesis", theorem.hypothesis},
          {"conclusion", theorem.conclusion}};
}

Claim serialize_theorem_checks(const TheoremReport& report, std::size_t target_index) {
  Json entries = Json::array();
  TheoremStatus max_status = TheoremStatus::not_applicable;
  for (const Theorem& theorem : report.theorems) {
    const TheoremCheck& check = theorem.checks.at(target_index);
    max_status = std::max(max_status, check.status);
    Json json = serialize_theorem(theorem, check.status);
    json["finding"] = check.description;
    json["numbers"] = serialize_named_numbers(check.numbers);
    json["evidence"] = check.evidence;
    if (auto path = get_certificate_path(report, check); !path.empty()) json["certificate"] = path;
    if (!check.stopped.empty()) json["stopped"] = check.stopped;
    entries.push_back(std::move(json));
  }
  Claim claim;
  claim.unchecked = {{"status", to_string(max_status)},
                     {"theorems", std::move(entries)},
                     {"ties", to_string(report.options.ties)}};
  return claim;
}

std::string format_check_description(const TheoremCheck& check) {
  if (check.stopped.empty() || check.stopped == "refused") return check.description;
  return fmt::format("{} Stopped: {}.", check.description, check.stopped);
}

/// Describes the first `max_target_count` targets and every failed one, unless all are identical.
std::string format_theorem_results(const Dataset& data, const Theorem& theorem,
                                   std::size_t max_target_count) {
  const auto descriptions = theorem.checks | std::views::transform(format_check_description);
  if (std::ranges::count(descriptions, descriptions[0]) == std::ssize(descriptions)) {
    return format_labeled_paragraph("Result", descriptions[0]);
  }
  std::string text;
  std::size_t omitted_count = 0;
  for (std::size_t i = 0; i < theorem.checks.size(); ++i) {
    const TheoremStatus status = theorem.checks[i].status;
    if (i >= max_target_count && status != TheoremStatus::fails) {
      ++omitted_count;
      continue;
    }
    text += format_labeled_paragraph(
        i == 0 ? "Result" : "",
        fmt::format("{}: {}. {}", format_target_name(data.targets[i]), to_string(status),
                    descriptions[static_cast<std::ptrdiff_t>(i)]));
  }
  return omitted_count == 0 ? text : text + format_omitted_count(omitted_count, "more target");
}

std::string format_theorem_evidence(const TheoremReport& report, const Theorem& theorem) {
  std::vector<std::string> items;
  for (const TheoremCheck& check : theorem.checks) {
    if (check.status == TheoremStatus::undecided) continue;
    const std::string path = get_certificate_path(report, check);
    const std::string item = check.evidence + (path.empty() ? "" : ": " + path);
    if (!std::ranges::contains(items, item)) items.push_back(item);
  }
  return items.empty() ? "" : fmt::format(" ({})", fmt::join(items, ", "));
}

}  // namespace

void save_certificates(const Dataset& data, TheoremReport& report,
                       const std::string& output_directory, const RunRecord& record,
                       const Control& control) {
  const std::filesystem::path directory(output_directory);
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error)
    throw_input_error(ErrorCode::io_error, "{}: {}", escape_unprintable(output_directory),
                      error.message());
  for (const auto& [name, result] : report.certificates) {
    if (!std::filesystem::equivalent(directory / name, record.input.get_path(), error)) continue;
    throw_input_error(ErrorCode::file_conflict, "{}: a certificate would overwrite the input",
                      escape_unprintable(record.input.get_name()));
  }
  for (const TheoremCertificate& certificate : report.certificates) {
    OutputFile file(directory / certificate.name, control);
    const auto write_result = [&]<class Result>(const std::shared_ptr<const Result>& result) {
      if constexpr (std::same_as<Result, Integerization>) {
        const DecisionSource source{record.input, {}, record.options};
        Decisions decisions = decisions_of(data);
        decisions.source.model.binary_inputs_only = is_function_input(record.input, record.options);
        write_certificate(decisions, *result, {source, record.read_seconds, record.solve_seconds},
                          file);
      } else {
        Answer(data, *result, record).write_certificate(file);
      }
    };
    std::visit(write_result, certificate.result);
  }
  report.output_directory = output_directory;
}

std::string format_labeled_paragraph(std::string_view heading, std::string_view text) {
  constexpr std::size_t max_width = 86;
  std::string lines;
  do {
    std::size_t line_end = text.size() <= max_width ? text.size() : text.rfind(' ', max_width);
    if (line_end == std::string_view::npos) line_end = std::min(text.find(' '), text.size());
    lines += fmt::format("  {:<12}{}\n", std::exchange(heading, ""), text.substr(0, line_end));
    text.remove_prefix(std::min(line_end + 1, text.size()));
  } while (!text.empty());
  return lines;
}

Json serialize_named_numbers(const std::vector<NamedNumber>& numbers) {
  Json json = Json::object();
  for (const auto& [name, value] : numbers) {
    const auto* const rational = std::get_if<Rational>(&value);
    json[name] = rational != nullptr ? Json(to_string(*rational)) : Json(std::get<0>(value));
  }
  return json;
}

SharedAnswerContent make_answer_content(const Dataset& data, const TheoremReport& report,
                                        RunRecord record) {
  AnswerContent content{data, std::move(record), {}};
  for (std::size_t target_index = 0; target_index < data.targets.size(); ++target_index) {
    content.claims.push_back(serialize_theorem_checks(report, target_index));
  }
  content.summary["status"] = to_string(report.get_status());
  for (const Theorem& theorem : report.theorems) {
    content.summary["theorems"].push_back(serialize_theorem(theorem, theorem.get_status()));
  }
  return std::make_shared<AnswerContent>(std::move(content));
}

std::string explain(const Dataset& data, const TheoremReport& report) {
  using enum TheoremStatus;
  const auto count_status = [&](TheoremStatus status) {
    return std::ranges::count(report.theorems, status, &Theorem::get_status);
  };
  std::string text = fmt::format("Theorems: {} hold, {} not applicable, {} undecided, {} failed.\n",
                                 count_status(holds), count_status(not_applicable),
                                 count_status(undecided), count_status(fails));
  if (report.get_status() == fails) text += "A failure is a bug in percert. Please report it.\n";
  // The statements are omitted, and fewer targets listed, if many theorems are selected.
  const bool is_detailed = report.theorems.size() <= 3;
  for (const Theorem& theorem : report.theorems) {
    text += fmt::format("{}: {}{}\n", theorem.name, to_string(theorem.get_status()),
                        format_theorem_evidence(report, theorem));
    if (is_detailed) {
      text += format_labeled_paragraph("Hypothesis", theorem.hypothesis) +
              format_labeled_paragraph("Conclusion", theorem.conclusion);
    }
    text += format_theorem_results(data, theorem, is_detailed ? 12 : 3);
  }
  return text;
}

}  // namespace percert::inline theorems_module
