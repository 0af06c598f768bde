// Detects the keys by which other tools change predictions, and which percert does not apply.

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "formats/model/model_metadata.hpp"
#include "formats/words.hpp"

namespace percert::inline formats_module {
namespace {

constexpr std::array scaling_stems{"mean",  "scal",    "center", "centre",
                                   "shift", "normali", "divisor"};
constexpr const char* input_scaling_keys =
    "mu sigma scale scales scaler scaling mean means center centre std stds stddev normalize "
    "normalise normalization standardize standardise standardization preprocess preprocessing "
    "transform";
constexpr const char* decision_keys =
    "weight weights coef coefs thresh threshold thresholds thresholdscale cutoff decisionthreshold "
    "layers results activation activations activationfunction negate negated invert inverted";

/// Lower case, with only letters and digits: "Intercept_" and "intercept" are one key.
std::string normalize_key(std::string_view key) {
  std::string name = fold_case(key);
  std::erase_if(name, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return name;
}

/// Flags, as in "fit_intercept": true, and prose only describe the model.
bool has_nonzero_number(const Json& value) {
  if (value.is_structured()) return std::ranges::any_of(value, has_nonzero_number);
  if (!value.is_string()) return false;
  const auto& text = value.get_ref<const std::string&>();
  try {
    return !parse_number(text).is_zero();
  } catch (const InputError&) {
    return text == "pi" || text == "e" || text.contains("sqrt(") ||
           text.find_first_of("+-.0123456789") == 0;
  }
}

/// "mean" for "xmean", "featuremean" and "scalermean".
std::string remove_input_prefix(const std::string& name) {
  if (name == "inputscale") return name;  // The device record of integerize.
  for (const std::string_view prefix : {"x", "input", "feature", "column", "scaler", "train"}) {
    if (name.starts_with(prefix) && name != prefix) return name.substr(prefix.size());
  }
  return name;
}

/// Returns why the key cannot be ignored, or "" if it can.
std::string_view find_rejection_cause(const std::string& name, const Json& value) {
  if (value.is_null()) return {};
  const bool is_bias =
      name.contains("bias") || name.contains("intercept") || name.contains("offset") ||
      is_in_word_list(name, "b b0 b1 w0 beta0 theta theta0 const constant rho shift");
  if (is_bias && has_nonzero_number(value)) {
    return "a unit outputs 1 if weights . x > threshold, so subtract the bias from the threshold";
  }
  const auto is_in_name = [&](std::string_view stem) { return name.contains(stem); };
  const bool is_scaling_vector = value.is_array() && has_nonzero_number(value) &&
                                 std::ranges::any_of(scaling_stems, is_in_name);
  if (is_scaling_vector ||
      (value != false && is_in_word_list(remove_input_prefix(name), input_scaling_keys))) {
    return "percert does not transform inputs, so fold the transformation into the weights and the "
           "threshold";
  }
  if (value.is_array() &&
      is_in_word_list(name, "features featurenames featurenamesin columns inputnames inputs")) {
    return "the inputs are named by \"feature_names\" at the top level";
  }
  if (value != false && is_in_word_list(name, decision_keys))
    return "percert does not apply it here";
  if (is_in_word_list(name, "comparison operator") && value != ">") {
    return "a unit outputs 1 if weights . x > threshold";
  }
  if (name == "classes" && value.is_array() && value.size() == 2 && value[0] == "1" &&
      (value[1] == "0" || value[1] == "-1")) {
    return "a unit outputs 1 for the positive class, so negate the weights and the threshold";
  }
  if (value.is_object() && is_in_word_list(name, "params parameters config model statedict")) {
    for (const auto& [key, member] : value.items()) {
      const std::string_view cause = find_rejection_cause(normalize_key(key), member);
      if (!cause.empty()) return cause;
    }
  }
  return {};
}

}  // namespace

std::vector<std::string> describe_ignored_keys(const Json& root) {
  if (root.contains("evidence") || root.contains("verdict")) return {};
  std::set<std::string> keys;
  const auto collect_keys = [&](this const auto& self, const Json& node) -> void {
    if (node.is_array()) std::ranges::for_each(node, self);
    if (!node.is_object()) return;
    for (const auto& [key, value] : node.items()) {
      if (key == "layers" || key == "results") {
        self(value);
      } else if (!is_in_word_list(key,
                                  "version inputs weights threshold feature_names text_columns "
                                  "outputs label positive negative input notes input_scale "
                                  "input_range threshold_scale metadata") &&
                 has_nonzero_number(value)) {
        keys.insert(key);
      }
    }
  };
  collect_keys(root);
  if (keys.empty()) return {};
  return {fmt::format("Unknown keys of the model file were not applied: {}.",
                      format_name_list(std::ranges::to<std::vector>(keys)))};
}

void reject_unapplied_keys(const JsonNode& object,
                           std::initializer_list<std::string_view> applied_keys) {
  if (!object.json.is_object()) return;
  for (const auto& [key, value] : object.json.items()) {
    if (std::ranges::contains(applied_keys, key)) continue;
    const std::string_view cause = find_rejection_cause(normalize_key(key), value);
    if (cause.empty()) continue;
    object.throw_error(ErrorCode::unsupported,
                       "the key {} would change the predictions: {}. If it only describes "
                       "the model, move it under \"metadata\"",
                       quote_text(key), cause);
  }
}

}  // namespace percert::inline formats_module
