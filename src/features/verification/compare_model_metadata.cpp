#include "features/verification/certificate_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>

#include "formats/model/model_metadata.hpp"
#include "formats/table/table_layout.hpp"

namespace percert::inline verification_module {
namespace {

/// The order of classes and levels depends on the file format and does not affect decisions.
std::set<std::string> split_classes(const std::string& class_list) {
  return class_list | std::views::split(',') | std::ranges::to<std::set<std::string>>();
}

std::map<std::string, std::set<std::string>> index_text_columns(const Json& columns) {
  std::map<std::string, std::set<std::string>> values;
  for (const Json& column : columns) {
    values[column.at("name").get<std::string>()].merge(
        column.at("values").get<std::set<std::string>>());
  }
  return values;
}

/// Returns the JSON pointer of the first differing table metadata key, or an empty string.
std::string find_data_difference(const percert_check::Report& report, const Json& unchecked,
                                 const Model& expected) {
  const bool is_network = report.kinds[0] == "integer-network";
  // An absent key has its default value, unless the certificate has no metadata at all.
  const bool has_metadata =
      std::ranges::any_of(std::array{"input", "header", "negative", "results", "outputs",
                                     "text_columns", "binary_inputs", "notes"},
                          [&](const char* key) { return unchecked.contains(key); });
  // The outputs of a linear machine have no negative class.
  const bool requires_negative =
      has_metadata && (is_network || report.kinds.size() == report.outputs.size());
  for (std::size_t k = 0; k < expected.outputs.size(); ++k) {
    std::string pointer = locate_negative_class(is_network, report.outputs.size() > 1, k);
    const std::string& negative = expected.outputs[k].negative;
    const Json::json_pointer json_pointer(pointer);
    if ((requires_negative || unchecked.contains(json_pointer)) &&
        split_classes(unchecked.value(json_pointer, "")) != split_classes(negative)) {
      return pointer;
    }
  }
  if (has_metadata && index_text_columns(unchecked.value("text_columns", Json::array())) !=
                          index_text_columns(to_json(expected.text_columns))) {
    return "/text_columns";
  }
  if (unchecked.contains("binary_inputs")
          ? unchecked["binary_inputs"].get<bool>() != expected.binary_inputs
          : has_metadata && expected.binary_inputs == false) {
    return "/binary_inputs";
  }
  // `false` lets generated feature names bind by position; the default is only stricter.
  if (expected.has_header && !unchecked.value("header", true)) return "/header";
  // This note shifts the column indices of a LIBSVM file.
  const bool is_libsvm =
      !expected.has_header && !expected.outputs.empty() && expected.outputs[0].label == "label";
  const auto notes = unchecked.value("notes", std::vector<std::string>());
  if (is_libsvm && std::ranges::contains(notes, zero_based_note) !=
                       std::ranges::contains(expected.notes, zero_based_note)) {
    return "/notes";
  }
  return {};
}

/// Like find_data_difference, for the keys that only `integerize` writes.
std::string find_device_difference(const percert_check::Report& report, const Json& unchecked,
                                   const Model& expected, const DeviceMetadata& device) {
  const auto is_different = [&](const char* key, const Json& value) {
    return unchecked.contains(key) && unchecked[key] != value;
  };
  const std::string scale = to_string(device.threshold_scale);
  if (report.source ? is_different("threshold_scale", scale)
                    : unchecked.value("threshold_scale", "1") != scale) {
    return "/threshold_scale";
  }
  const auto& inputs = device.inputs;
  if (is_different("input_scale", inputs ? Json(to_string(inputs->scale)) : Json()))
    return "/input_scale";
  Json range;
  if (inputs) range = to_json_strings(std::vector{inputs->min_value, inputs->max_value});
  const bool is_range_declared = report.source && report.source->input_range;
  if (is_different("input_range", range) ||
      unchecked.contains("input_range") != (is_range_declared || unchecked.contains("input_scale")))
    return "/input_range";
  if (is_range_declared &&
      (!inputs || !unchecked.contains("input_scale") ||
       parse_number(report.source->input_range->scale) * device.threshold_scale != inputs->scale))
    return "/input_scale";
  if (is_different("binary_inputs_only", expected.binary_inputs_only)) return "/binary_inputs_only";
  if (!unchecked.contains("input")) return {};
  if (unchecked.contains("feature_names") == expected.feature_names.empty() &&
      !report.feature_names.empty()) {
    return "/feature_names";
  }
  if (report.kinds[0] == "integer-network" &&
      unchecked.contains("outputs") == expected.outputs.empty()) {
    return "/outputs";
  }
  const auto options = parse_table_options(unchecked["input"].value("options", Json::object()));
  return to_json(options) != to_json(expected.options) ? "/input/options" : "";
}

}  // namespace

MismatchReason compare_model_metadata(const percert_check::Report& report, const Json& unchecked,
                                      const CertificateInput& input) {
  if (count_kinds_with(report, &CertificateKind::contains_model) < report.kinds.size()) return {};
  std::string pointer = find_data_difference(report, unchecked, input.model);
  if (pointer.empty() && input.device)
    pointer = find_device_difference(report, unchecked, input.model, *input.device);
  if (pointer.empty()) return {};
  std::ranges::replace(pointer, '/', '.');
  return fmt::format("unchecked{} differs from the input, which changes the model", pointer);
}

}  // namespace percert::inline verification_module
