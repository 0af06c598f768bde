#include "features/census/checkpoint.hpp"

#include <map>

#include "formats/input_bytes.hpp"
#include "percert/io/output_file.hpp"
#include "support/format_count.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/parse_unsigned.hpp"
#include "support/utf8.hpp"

namespace percert::inline census_module {
namespace {

constexpr std::string_view census_format = "percert-census";
constexpr std::size_t census_version = 1;

constexpr std::array<std::pair<const char*, Integer CensusCounts::*>, 4> census_counters{
    {{"functions", &CensusCounts::function_count},
     {"classes", &CensusCounts::class_count},
     {"self_dual_classes", &CensusCounts::self_dual_class_count},
     {"cuts", &CensusCounts::pruned_branch_count}}};

std::string compute_census_checksum(const Census& census) {
  std::string text =
      fmt::format("{} {} {} {} {} {}", census.input_count, census.shard.index, census.shard.count,
                  census.subtree_count, census.completed_subtree_count, census.partition_digest);
  for (const auto& [key, member] : census_counters) text += " " + to_string(census.counts.*member);
  if (census.minimize) {
    text += fmt::format(" {} {} {}", to_string(*census.minimize),
                        to_string(census.counts.max_objective), census.counts.max_objective_table);
  }
  Fnv1aDigest digest;
  for (const char character : text) digest.add_value(static_cast<unsigned char>(character));
  return digest.to_hex();
}

}  // namespace

// Partial counts are nested under "so_far", so that scripts cannot mistake them for final counts.
Json serialize_census(const Census& census) {
  const bool is_complete = is_census_complete(census);
  Json json = {{"format", census_format},
               {"version", census_version},
               {"verdict", is_complete ? "complete" : "undecided"},
               {"inputs", census.input_count}};
  if (census.minimize) json["minimize"] = to_string(*census.minimize);
  Json& counts = is_complete ? json : json["so_far"];
  for (const auto& [key, member] : census_counters) counts[key] = to_string(census.counts.*member);
  if (!census.counts.max_objective_table.empty()) {
    counts["largest_objective"] = to_string(census.counts.max_objective);
    counts["largest_at"] = "hex:" + census.counts.max_objective_table;
  }
  json.update({{"evidence", "computation"},
               {"shard", census.shard.index},
               {"shards", census.shard.count},
               {"parts", census.subtree_count},
               {"parts_done", census.completed_subtree_count},
               {"plan", census.partition_digest},
               {"checksum", compute_census_checksum(census)}});
  if (census.stopped) json["stopped"] = to_string(*census.stopped);
  return json;
}

static Census deserialize_census(const Json& json) {
  using enum ErrorCode;
  const auto get_string = [](const Json& object, const char* key) {
    if (!object.contains(key) || !object[key].is_string()) {
      throw_input_error(syntax_error, "not a census file: \"{}\" is missing", key);
    }
    return object[key].get<std::string>();
  };
  const auto get_digits = [&](const Json& object, const char* key) {
    std::string value = get_string(object, key);
    if (!parse_count(value)) throw_input_error(syntax_error, "{} is not a count", key);
    return value;
  };
  const auto get_count = [&](auto key) { return parse_count(get_digits(json, key)).value_or(0); };
  if (get_string(json, "format") != census_format)
    throw_input_error(syntax_error, "not a census file");
  if (const auto version = get_count("version"); version != census_version) {
    throw_input_error(unsupported, "census file version {}; expected {}", version, census_version);
  }
  Census census;
  census.input_count = get_count("inputs");
  census.shard = {get_count("shard"), get_count("shards")};
  census.subtree_count = get_count("parts");
  census.completed_subtree_count = get_count("parts_done");
  census.partition_digest = get_string(json, "plan");
  for (const Minimize objective : {Minimize::sum, Minimize::max}) {
    if (json.contains("minimize") && get_string(json, "minimize") == to_string(objective)) {
      census.minimize = objective;
    }
  }
  const Json& counts = json.contains("so_far") ? json["so_far"] : json;
  CensusCounts& totals = census.counts;
  for (const auto& [key, member] : census_counters)
    totals.*member = numerator(parse_number(get_digits(counts, key)));
  if (census.minimize && counts.contains("largest_at")) {
    totals.max_objective = numerator(parse_number(get_digits(counts, "largest_objective")));
    totals.max_objective_table = get_string(counts, "largest_at").erase(0, std::size("hex:") - 1);
    if (totals.max_objective_table.find_first_not_of("0123456789abcdef") != std::string::npos) {
      throw_input_error(syntax_error, R"("largest_at" is not a hex truth table)");
    }
  }
  if (get_string(json, "checksum") != compute_census_checksum(census) ||
      census.completed_subtree_count > census.subtree_count ||
      census.shard.index - 1 >= census.shard.count) {
    throw_input_error(invalid_value, "checksum mismatch: the file was modified");
  }
  // Compare the keys that the checksum covers only indirectly.
  const Json expected_json = serialize_census(census);
  for (const char* key : {"verdict", "minimize", "largest_objective", "largest_at"}) {
    if (json.contains(key) != expected_json.contains(key) ||
        (json.contains(key) && json[key] != expected_json[key])) {
      throw_input_error(invalid_value, "\"{}\" was modified", key);
    }
  }
  if (census.partition_digest.empty()) {
    throw_input_error(missing_value, "the census was stopped before it began counting");
  }
  return census;
}

void write_census(const Census& census, const std::string& path) {
  OutputFile file(path);
  file.write(format_json(serialize_census(census)));
  file.commit();
}

Census read_census(std::size_t input_count, const InputSource& file, const Control& control) {
  try {
    const PaddedBytes bytes = load_bytes(file, control);
    if (bytes.size > limits::census_file_bytes)
      throw_input_error(ErrorCode::limit_exceeded, "too large for a census file");
    Census census = deserialize_census(parse_exact_json(bytes.get_view(), "/seconds", {}));
    if (census.input_count != input_count) {
      throw_input_error(ErrorCode::input_mismatch, "the census has {}; expected {}",
                        format_count(census.input_count, "input"), input_count);
    }
    return census;
  } catch (const InputError& error) {
    throw error.with_context(escape_unprintable(file.get_name()));
  }
}

Census merge_census(std::size_t input_count, const std::vector<InputSource>& shard_files,
                    const Control& control) {
  using enum ErrorCode;
  if (shard_files.empty()) throw_input_error(missing_value, "no shards to merge");
  const std::string first_path = escape_unprintable(shard_files[0].get_name());
  Census merged_census;
  merged_census.input_count = input_count;
  std::uint64_t shard_count = 0;
  std::map<std::uint64_t, std::string> paths_by_index;
  for (const InputSource& file : shard_files) {
    const std::string path = escape_unprintable(file.get_name());
    const Census shard_result = read_census(input_count, file, control);
    const auto require_match = [&](bool is_equal, const Message& field) {
      if (is_equal) return;
      throw_input_error(input_mismatch, "{} and {} differ in {}", first_path, path, field);
    };
    if (paths_by_index.empty()) {
      shard_count = shard_result.shard.count;
      merged_census.partition_digest = shard_result.partition_digest;
      merged_census.minimize = shard_result.minimize;
    }
    require_match(shard_result.shard.count == shard_count, "the number of shards");
    require_match(shard_result.partition_digest == merged_census.partition_digest,
                  "the search partition");
    require_match(shard_result.minimize == merged_census.minimize, OptionReference{"minimize"});
    if (!is_census_complete(shard_result)) {
      throw_input_error(missing_value, "{}: the shard is incomplete, at {} of {}", path,
                        shard_result.completed_subtree_count,
                        format_count(shard_result.subtree_count, "subtree"));
    }
    const auto [entry, is_new] = paths_by_index.emplace(shard_result.shard.index, path);
    if (!is_new) {
      throw_input_error(input_mismatch, "{}: shard {}/{} is also in {}", path, entry->first,
                        shard_count, entry->second);
    }
    merged_census.counts += shard_result.counts;
    merged_census.completed_subtree_count = merged_census.subtree_count +=
        shard_result.subtree_count;
  }
  if (paths_by_index.size() == shard_count) return merged_census;
  std::uint64_t missing_index = 1;
  while (paths_by_index.contains(missing_index)) ++missing_index;
  throw_input_error(missing_value, "shard {}/{} is missing ({} missing in total)", missing_index,
                    shard_count, shard_count - paths_by_index.size());
}

}  // namespace percert::inline census_module
