#include <fmt/format.h>

#include "features/separability/report/json.hpp"
#include "percert/core/error.hpp"
#include "percert/report/changing.hpp"
#include "percert/table_stream.hpp"
#include "report/text_format.hpp"
#include "support/stop.hpp"
#include "support/utf8.hpp"

namespace percert::inline incremental_module {
namespace {

Claim make_prefix_claim(const Dataset& data, const SeparablePrefix& prefix) {
  Claim claim = make_separability_claim(data, prefix.full_result);
  claim.unchecked.erase("method");
  claim.unchecked.erase("separated_rows");
  if (prefix.first_breaking_row) {
    claim.kind = "prefix";
    claim.required_rows.reset();
    claim.checked["first_breaking_row"] = data.row_number(*prefix.first_breaking_row);
    claim.checked["weights"] = to_json_strings(prefix.prefix_result.weights);
    claim.checked["threshold"] = to_string(prefix.prefix_result.threshold);
  } else if (prefix.stopped) {
    claim.unchecked["stopped"] = to_string(*prefix.stopped);
  } else {
    claim.unchecked["first_breaking_row"] = nullptr;
  }
  claim.unchecked["separable_rows"] = prefix.separable_row_count;
  return claim;
}

Json encode_window_change(const WindowChange& change, bool include_conflict) {
  Json json{{"row", change.row}, {"verdict", to_string(change.verdict)}};
  if (include_conflict && !change.conflict_rows.empty())
    json["conflict_rows"] = change.conflict_rows;
  return json;
}

Claim make_window_claim(const Dataset& data, const WindowReport& report) {
  Claim claim;
  if (!report.segments.empty()) claim.kind = "window";
  claim.checked = {{"verdict", to_string(report.verdict)}, {"window", report.options.window_size}};
  claim.checked.update(encode_hyperplane_constraint(report.options.separability.constraint));
  claim.checked["changes"] = claim.unchecked["changes"] = Json::array();
  for (const WindowChange& change : report.changes) {
    claim.checked["changes"].push_back(encode_window_change(change, /*include_conflict=*/false));
    claim.unchecked["changes"].push_back(encode_window_change(change, /*include_conflict=*/true));
  }
  for (const auto& [last_row, proof] : report.segments) {
    Json& json = claim.checked["stretches"].emplace_back();
    json["last_row"] = data.row_number(last_row);
    if (proof.verdict == Verdict::separable) {
      json["weights"] = to_json_strings(proof.weights);
      json["threshold"] = to_string(proof.threshold);
    } else {
      json["conflict"] = to_json(data, proof.conflict);
    }
  }
  claim.unchecked["followed_rows"] = report.row_count;
  if (report.stopped) claim.unchecked["stopped"] = to_string(*report.stopped);
  return claim;
}

Json summarize_stream(const Dataset& chunk, const WindowReport& report, const RunRecord& record) {
  const Claim claim = make_window_claim(chunk, report);
  Json json = claim.checked;
  json.update(claim.unchecked);
  json.update({{"evidence", "computation"},
               {"rows", report.row_count},
               {"features", chunk.feature_names.size()},
               {"feature_names", chunk.feature_names}});
  if (!chunk.targets.empty()) json.update(serialize_target(chunk.targets[0]));
  json.update(serialize_run({chunk, record, {}}));
  json.erase("changes");
  json.erase("binary_inputs");  // The value would describe only the last chunk.
  return json;
}

std::string format_stream_notes(const Dataset& chunk) {
  std::string text;
  if (!chunk.targets.empty() && !chunk.targets[0].positive.empty())
    text = "Positive: " + format_class_name(chunk.targets[0], true) + ".\n";
  for (const std::string& note : chunk.notes) text += "Note: " + escape_unprintable(note) + "\n";
  return text;
}

}  // namespace

SharedAnswerContent make_answer_content(const Dataset& data, const WindowReport& report,
                                        RunRecord record) {
  AnswerContent content{data, std::move(record), {make_window_claim(data, report)}};
  return std::make_shared<AnswerContent>(std::move(content));
}

// The JSON object starts with "changes", so that it can be printed incrementally.
WindowReport print_window_changes(const RunRecord& record, const WindowOptions& options,
                                  bool use_json,
                                  const std::function<void(std::string_view)>& write_output,
                                  const Control& control) {
  bool has_printed_change = false;
  SlidingWindow window(options, [&](const WindowChange& change) {
    if (!use_json) return write_output(explain(change));
    const char* const prefix = has_printed_change ? "   ," : "{\n  \"changes\": [\n    ";
    has_printed_change = true;
    write_output(prefix + encode_window_change(change, /*include_conflict=*/true).dump() + "\n");
  });
  const auto close_json_object = [&](const Json& fields) {
    const char* const prefix = has_printed_change ? "  ]," : "{\n  \"changes\": [],";
    write_output(prefix + format_json(fields).substr(1));
  };
  RunRecord run_record = record;
  Dataset last_chunk;
  const auto process_chunk = [&](TableStream& stream) {
    using Seconds = std::chrono::duration<double>;
    const auto read_start = Control::Clock::now();
    std::optional<Dataset> chunk = stream.read_chunk(control);
    const auto read_end = Control::Clock::now();
    run_record.read_seconds += Seconds(read_end - read_start).count();
    if (!chunk) return false;
    if (!use_json && last_chunk.targets.empty() && chunk->targets.size() == 1) {
      write_output(fmt::format("{}: streaming {}, label {}.\n\n",
                               escape_unprintable(run_record.input.get_name()),
                               format_count(chunk->features.columns(), "feature"),
                               escape_unprintable(chunk->targets[0].column)));
    }
    if (chunk->feature_names.size() < last_chunk.feature_names.size()) {
      chunk->feature_names = last_chunk.feature_names;
    }
    last_chunk = std::move(*chunk);
    window.add_rows(last_chunk, control);
    run_record.solve_seconds += Seconds(Control::Clock::now() - read_end).count();
    return true;
  };
  std::optional<StopReason> stop_reason;
  try {
    stop_reason = run_until_stopped([&] {
      TableStream stream(run_record.input.get_name(), run_record.options);
      while (!window.get_report().stopped && process_chunk(stream)) continue;
    });
  } catch (const InputError& error) {
    if (has_printed_change) close_json_object({{"error", error.what()}});
    throw;
  }
  WindowReport report = window.get_report();
  if (stop_reason) {
    report.stopped = stop_reason;
    report.verdict = Verdict::undecided;
  }
  use_json ? close_json_object(summarize_stream(last_chunk, report, run_record))
           : write_output(explain(last_chunk, report) + format_stream_notes(last_chunk));
  return report;
}

SharedAnswerContent make_answer_content(const Dataset& data,
                                        const std::vector<SeparablePrefix>& results,
                                        RunRecord record) {
  return add_verdict_claims({data, std::move(record), {}}, results, make_prefix_claim);
}

}  // namespace percert::inline incremental_module
