// Reads and checks the keys of a model file or certificate other than its weights.
#pragma once

#include "formats/model/json_node.hpp"
#include "percert/io/device_model.hpp"

namespace percert::inline formats_module {

struct DeviceMetadata {
  std::optional<DeviceInputs> inputs;
  Rational threshold_scale = 1;  ///< The factor applied to the first layer's thresholds.
};

/// Reads a positive number.
Rational read_scale(const JsonNode& node);

/// Reads `input_scale`, `input_range` and `threshold_scale`, where present.
DeviceMetadata read_device_metadata(const JsonNode& metadata);

/// `model.network` must already be set.
void read_feature_names(const JsonNode& names, Model& model);

/// Reads the keys that describe how the data was read. Call after read_feature_names.
void read_data_metadata(const JsonNode& metadata, Model& model);

/// Throws InputError, naming the key, if a key outside `applied_keys` would change predictions.
/// Names are compared ignoring case and punctuation. Other unknown keys are accepted as metadata.
void reject_unapplied_keys(const JsonNode& object,
                           std::initializer_list<std::string_view> applied_keys);

/// Warns of unknown keys with nonzero numbers, unless `root` is the result of a command.
std::vector<std::string> describe_ignored_keys(const Json& root);

/// `metadata` is a model, an answer or the `unchecked` object of a certificate. percert 0.1.0
/// recorded no version and is recognized by the keys that it always wrote. Throws Json::exception.
unsigned get_recorded_reader_version(const Json& metadata);

/// Returns the JSON pointer, relative to `unchecked`, of an output's negative class name.
std::string locate_negative_class(bool is_network, bool has_results, std::size_t output_index);

/// Fills every member of `model` except `network`, which must already be set. Checked keys take
/// precedence. compare_model_metadata compares each key taken from `unchecked` with the input.
DeviceMetadata read_certificate_metadata(const JsonNode& certificate, Model& model);

}  // namespace percert::inline formats_module
