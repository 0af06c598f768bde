#include "formats/model/model_metadata.hpp"

#include <algorithm>

#include "formats/table_options_json.hpp"
#include "numeric/integers.hpp"
#include "support/format_count.hpp"

namespace percert::inline formats_module {
namespace {

/// Whether `name` is `prefix`, an optional number, and an optional "=level".
bool is_generated_name(std::string_view name, char prefix) {
  const std::string_view column = name.substr(0, name.find('='));
  return column.starts_with(prefix) && column.find_first_not_of("0123456789", 1) == column.npos;
}

void read_certificate_outputs(const JsonNode& certificate, const JsonNode& unchecked,
                              Model& model) {
  const bool is_network = certificate.has_key("layers");
  const bool has_results = certificate.has_key("results");
  const JsonNode problem = certificate["problem"];
  bool has_names = is_network ? unchecked.has_key("outputs")
                              : certificate.json.contains(Json::json_pointer(
                                    has_results ? "/results/0/label" : "/label"));
  for (const JsonNode& output : problem["outputs"].get_items("output", problem)) {
    const Json::json_pointer pointer(
        locate_negative_class(is_network, has_results, model.outputs.size()));
    std::string negative;
    if (unchecked.json.contains(pointer))
      negative = unchecked.make_child(unchecked.json[pointer], "negative").get_text();
    model.outputs.push_back({output["label"].get_text(), output["positive"].get_text(), negative});
    has_names |=
        !is_generated_name(model.outputs.back().label, 'y') || model.outputs.back().positive != "1";
  }
  if (!has_names) model.outputs.clear();
}

}  // namespace

Rational read_scale(const JsonNode& node) {
  Rational scale = node.get_number();
  if (scale <= 0) node.throw_error(ErrorCode::invalid_value, "expected a positive number");
  return scale;
}

DeviceMetadata read_device_metadata(const JsonNode& metadata) {
  DeviceMetadata device;
  if (metadata.has_key("threshold_scale"))
    device.threshold_scale = read_scale(metadata["threshold_scale"]);
  if (!metadata.has_key("input_scale") && !metadata.has_key("input_range")) return device;
  const Rational scale = read_scale(metadata["input_scale"]);
  const JsonNode range = metadata["input_range"];
  std::vector<Rational> bounds;
  for (const JsonNode& bound : range.get_items("end", range)) bounds.push_back(bound.get_number());
  if (bounds.size() != 2 || bounds[0] > bounds[1] || compute_common_denominator(bounds) != 1) {
    range.throw_error(ErrorCode::invalid_value, "expected two integers in ascending order");
  }
  device.inputs = DeviceInputs{scale, numerator(bounds[0]), numerator(bounds[1])};
  return device;
}

void read_feature_names(const JsonNode& names, Model& model) {
  model.feature_names = names.get_distinct_texts();
  if (model.feature_names.size() == model.network.input_count) return;
  names.throw_error(ErrorCode::invalid_value, "found {} for {}",
                    format_count(model.feature_names.size(), "name"),
                    format_count(model.network.input_count, "input"));
}

void read_data_metadata(const JsonNode& metadata, Model& model) {
  const bool has_header = !metadata.has_key("header") || metadata["header"].get_bool();
  model.has_header = has_header && !model.feature_names.empty();
  if (metadata.has_key("binary_inputs")) model.binary_inputs = metadata["binary_inputs"].get_bool();
  if (metadata.has_key("text_columns")) {
    for (const JsonNode& column : metadata["text_columns"].get_items("text column", metadata)) {
      model.text_columns.push_back(
          {column["name"].get_text(), column["values"].get_distinct_texts()});
    }
  }
  if (metadata.has_key("notes")) {
    for (const JsonNode& note : metadata["notes"].get_items("note", metadata)) {
      model.notes.push_back(note.get_text());
    }
  }
  try {
    model.reader_version = get_recorded_reader_version(metadata.json);
    if (metadata.has_key("input") && metadata["input"].has_key("options"))
      model.options = parse_table_options(metadata["input"]["options"].json);
  } catch (const Json::exception& error) {
    metadata["input"].throw_error(ErrorCode::invalid_value, "{}", error.what());
  }
}

unsigned get_recorded_reader_version(const Json& metadata) {
  const Json::json_pointer pointer("/input/reader_version");
  if (!metadata.contains(pointer)) {
    const bool is_first_version =
        metadata.contains(Json::json_pointer("/input/path")) ||
        (metadata.contains("header") && metadata.contains("binary_inputs"));
    return is_first_version ? 1 : current_reader_version;
  }
  // The model parser stores numbers as strings.
  for (unsigned version = 1; version <= current_reader_version; ++version) {
    if (metadata[pointer] == version || metadata[pointer] == std::to_string(version))
      return version;
  }
  throw Json::other_error::create(
      501, fmt::format("reader_version must be from 1 to {}", current_reader_version), nullptr);
}

std::string locate_negative_class(bool is_network, bool has_results, std::size_t output_index) {
  if (!is_network && !has_results) return "/negative";
  return fmt::format("/{}/{}/negative", is_network ? "outputs" : "results", output_index);
}

DeviceMetadata read_certificate_metadata(const JsonNode& certificate, Model& model) {
  const Json empty_object = Json::object();
  const JsonNode unchecked = certificate.has_key("unchecked")
                                 ? certificate["unchecked"]
                                 : certificate.make_child(empty_object, "unchecked");
  const JsonNode problem = certificate["problem"];
  const std::vector<JsonNode> results =
      certificate.has_key("results") ? certificate["results"].get_items("result", certificate)
                                     : std::vector{certificate};
  // The results of a linear machine have no kind.
  const auto has_kind = [](const JsonNode& result, const char* kind) {
    return result.has_key("kind") && result["kind"].get_text() == kind;
  };

  // `integerize` generates names for a model without any, and such a model binds by position.
  const JsonNode names = problem["feature_names"];
  const bool has_generated_names = std::ranges::all_of(
      names.get_distinct_texts(), [](const auto& name) { return is_generated_name(name, 'x'); });
  const bool is_integerized = std::ranges::any_of(results, [&](const JsonNode& result) {
    return has_kind(result, "integer-weights") || has_kind(result, "integer-network");
  });
  if (!is_integerized || !has_generated_names || unchecked.has_key("feature_names")) {
    read_feature_names(names, model);
  }
  read_data_metadata(unchecked, model);
  model.has_header |= !has_generated_names;
  read_certificate_outputs(certificate, unchecked, model);
  model.options.regression = std::ranges::any_of(results, [&](const JsonNode& result) {
    return has_kind(result, "least-squares") && !result["optimum"].has_key("errors");
  });
  if (!is_integerized) return {};

  if (!problem.has_key("rows")) {
    model.binary_inputs = model.binary_inputs_only = true;
    return {DeviceInputs()};
  }
  model.binary_inputs_only =
      unchecked.has_key("binary_inputs_only") && unchecked["binary_inputs_only"].get_bool();
  DeviceMetadata device = read_device_metadata(unchecked);
  if (problem.has_key("source")) {
    const JsonNode source = problem["source"];
    device.threshold_scale = source.has_key("input_scale") ? read_scale(source["input_scale"]) : 1;
  }
  const Rational& scale = device.threshold_scale;
  if (scale == 1 || (device.inputs && device.inputs->scale == scale)) return device;
  unchecked.throw_error(ErrorCode::invalid_value, "input_scale must be {}", to_string(scale));
}

}  // namespace percert::inline formats_module
