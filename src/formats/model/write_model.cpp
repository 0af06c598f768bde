#include "formats/model/write_model.hpp"

#include <fmt/format.h>

#include "formats/table_options_json.hpp"

namespace percert::inline formats_module {

Json make_model_header(const Model& model, const std::optional<DeviceInputs>& device) {
  Json json = Json::object();
  json["format"] = network_format;
  json["version"] = network_version;
  json["inputs"] = model.network.input_count;
  json["activation"] = to_string(model.network.activation);
  if (!model.feature_names.empty()) {
    json["feature_names"] = model.feature_names;
    json["header"] = model.has_header;
  }
  if (!model.text_columns.empty()) json["text_columns"] = to_json(model.text_columns);
  if (model.binary_inputs) json["binary_inputs"] = *model.binary_inputs;
  // Without this key, a device range of 0 to 1 implies it.
  if (model.binary_inputs_only || (device && device->is_binary())) {
    json["binary_inputs_only"] = model.binary_inputs_only;
  }
  if (device) {
    json["input_scale"] = to_string(device->scale);
    json["input_range"] = to_json_strings(std::vector{device->min_value, device->max_value});
  }
  for (const auto& [label, positive, negative] : model.outputs) {
    json["outputs"].push_back(serialize_target({label, positive, negative, {}}));
  }
  if (Json options = to_json(model.options); !options.empty()) {
    json["input"]["options"] = std::move(options);
  }
  if (!model.feature_names.empty()) json["input"]["reader_version"] = model.reader_version;
  if (!model.notes.empty()) json["notes"] = model.notes;
  return json;
}

NetworkWriter::NetworkWriter(const Model& model, OutputFile& file, const Control& control,
                             const std::optional<DeviceInputs>& device)
    : file_(file), control_(control) {
  Json json = make_model_header(model, device);
  json["layers"] = Json::array();
  const std::string text = format_json(json);
  file_.write(std::string_view(text).substr(0, text.rfind(']')));
}

void NetworkWriter::begin_layer() {
  file_.write(layer_count_++ == 0 ? "\n    [" : "\n    ],\n    [");
  unit_count_ = 0;
}

void NetworkWriter::add_unit(std::string_view weights, const Rational& threshold) {
  control_.throw_if_stopped(
      [&] { return fmt::format("writing layer {}, unit {}", layer_count_, unit_count_ + 1); });
  file_.write(fmt::format("{}\n      {{\"weights\":[{}],\"threshold\":\"{}\"}}",
                          unit_count_++ == 0 ? "" : ",", weights, to_string(threshold)));
}

void NetworkWriter::commit_file() {
  file_.write("\n    ]\n  ]\n}\n");
  file_.commit();
}

namespace {

void write_network(const Model& model, const std::optional<DeviceInputs>& device, OutputFile& file,
                   const Control& control) {
  validate_network(model.network);
  NetworkWriter writer(model, file, control, device);
  for (const Layer& layer : model.network.layers) {
    writer.begin_layer();
    for (const Unit& unit : layer) writer.add_unit(unit.weights, unit.threshold);
  }
  writer.commit_file();
}

}  // namespace

void write_model(const Model& model, OutputFile& file, const Control& control) {
  write_network(model, std::nullopt, file, control);
}

void write_model(const DeviceModel& model, OutputFile& file, const Control& control) {
  write_network(model.model, model.inputs, file, control);
}

}  // namespace percert::inline formats_module
