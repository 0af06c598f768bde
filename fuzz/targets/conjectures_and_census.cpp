// Fuzzes conjectures and census files.
#include <nlohmann/json.hpp>

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "percert/report/census.hpp"
#include "percert/report/conjecture.hpp"
#include "targets/support.hpp"
#include "targets/targets.hpp"

namespace percert::fuzz {
namespace {

/// Parses a census and ignores its checksum, which a fuzzer cannot satisfy.
std::optional<Census> parse_unchecked_census(std::string_view bytes) {
  try {
    const auto json = nlohmann::json::parse(bytes);
    const auto& counts = json.contains("so_far") ? json["so_far"] : json;
    const auto get_count = [&](const char* key) {
      return numerator(parse_reference_number(counts.value(key, "0")).value_or(0));
    };
    for (const char* key : {"inputs", "shard", "shards", "parts", "parts_done"}) {
      if (!json.at(key).is_number_unsigned()) return std::nullopt;
    }
    Census census;
    census.input_count = json.at("inputs");
    census.shard = {json.at("shard"), json.at("shards")};
    census.subtree_count = json.at("parts");
    census.completed_subtree_count = json.at("parts_done");
    census.partition_digest = json.at("plan");
    census.counts = {get_count("functions"),
                     get_count("classes"),
                     get_count("self_dual_classes"),
                     get_count("cuts"),
                     0,
                     ""};
    if (json.contains("minimize")) {
      census.minimize = json["minimize"] == "max" ? Minimize::max : Minimize::sum;
      census.counts.max_objective_table = counts.value("largest_at", "");
      if (!census.counts.max_objective_table.empty()) {
        census.counts.max_objective = get_count("largest_objective");
      }
    }
    return census;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

std::optional<Census> try_merge_shard(std::size_t input_count, std::string text) {
  const InputSource shard_input = InputSource::from_text("shard", std::move(text));
  return try_call([&] { return merge_census(input_count, {shard_input}); });
}

void check_resume(const Census& census) {
  const auto path =
      std::filesystem::temp_directory_path() / ("percert-fuzz-" + std::to_string(getpid()));
  std::ofstream(path) << format_answer_json(census, 0);
  const auto resumed_census = try_call([&] {
    return take_census(census.input_count, {census.shard, census.minimize, path},
                       make_timeout_control());
  });
  std::filesystem::remove(path);
  if (!resumed_census) return;
  expect_true(resumed_census->stopped ||
                  resumed_census->completed_subtree_count == resumed_census->subtree_count,
              "a finished census");
  expect_printable(explain(*resumed_census));
}

}  // namespace

/// The parser infers which functions the search may skip. An exhaustive search must agree.
void fuzz_conjecture(std::string_view bytes) {
  const auto parsed_conjecture = try_call([&] { return parse_conjecture(bytes); });
  if (!parsed_conjecture) return;
  const RefuteOptions options{.inputs = is_selected_by_hash(16, bytes) ? 3U : 2U,
                              .max_epochs = 100};
  const auto run_search = [&](const Conjecture& conjecture) {
    return try_call([&] { return refute(conjecture, options, make_timeout_control()); });
  };
  const auto pruned_result = run_search(*parsed_conjecture);
  if (!pruned_result) return;
  expect_true(!(explain(*pruned_result) + format_answer_json(*pruned_result, 0)).empty(),
              "an answer");
  const auto reference_result = run_search({parsed_conjecture->text, parsed_conjecture->holds});
  if (!reference_result || reference_result->verdict == SearchVerdict::undecided ||
      pruned_result->stopped)
    return;
  expect_true(pruned_result->verdict == reference_result->verdict,
              "the verdict of a search of all functions");
  expect_true(!reference_result->counterexample ||
                  pruned_result->counterexample->table.get_input_count() ==
                      reference_result->counterexample->table.get_input_count(),
              "a counterexample with the fewest inputs");
}

void fuzz_census(std::string_view bytes) {
  const std::optional<Census> census = parse_unchecked_census(bytes);
  const std::size_t input_count = census ? census->input_count : 4;
  if (const auto merged_census = try_merge_shard(input_count, std::string(bytes)))
    expect_printable(explain(*merged_census));
  if (!census) return;
  if (const auto merged_census = try_merge_shard(input_count, format_answer_json(*census, 0))) {
    expect_true(merged_census->counts.function_count == census->counts.function_count &&
                    merged_census->counts.class_count == census->counts.class_count &&
                    census->shard == Shard{} &&
                    census->completed_subtree_count == census->subtree_count,
                "a merge only of a whole census, with its counts");
    expect_printable(explain(*merged_census));
  }
  if (input_count <= 5 && is_selected_by_hash(4, bytes)) check_resume(*census);
}

}  // namespace percert::fuzz
