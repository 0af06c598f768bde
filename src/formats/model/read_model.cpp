#include <array>

#include "formats/input_bytes.hpp"
#include "formats/model/model_metadata.hpp"
#include "formats/model/write_model.hpp"
#include "numeric/real_number.hpp"
#include "percert/io/real_model.hpp"
#include "support/format_count.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

constexpr std::string_view unit_hint =
    "a unit outputs 1 if weights . x > threshold, so an intercept b is the threshold -b";

/// The format extensions that the caller accepts. A null pointer rejects its extension.
struct ModelExtensions {
  bool allows_frozen_layers = false;
  std::vector<IrrationalWeight>* irrational_weights = nullptr;
  std::optional<DeviceInputs>* device_inputs = nullptr;
};

class ModelReader {
 public:
  ModelReader(const Json& json, const ModelExtensions& extensions, const Control& control)
      : root_{{}, json}, accepted_(extensions), control_(control) {}

  Model read_document() {
    const std::string format = root_.has_key("format") ? root_["format"].get_text() : "";
    if (!format.empty() && format != network_format && format != "percert-certificate") {
      root_["format"].throw_error(ErrorCode::unsupported, "expected \"{}\", found {}",
                                  network_format, quote_text(format));
    }
    if (!format.empty() && root_["version"].get_count() != network_version) {
      root_["version"].throw_error(ErrorCode::unsupported, "expected {}", network_version);
    }
    if (format.empty() && root_.has_key("layers")) {
      root_.throw_error(ErrorCode::missing_value, "expected \"format\": \"{}\"", network_format);
    }
    is_certificate_ = format == "percert-certificate";
    format == network_format || root_.has_key("layers") ? read_layers() : read_single_layer();
    if (root_.has_key("activation")) read_activation(root_["activation"]);
    validate_network(model_.network);
    apply_device(is_certificate_ ? read_certificate_metadata(root_, model_) : read_metadata());
    const std::size_t output_count = model_.network.get_output_count();
    if (!model_.outputs.empty() && model_.outputs.size() != output_count) {
      root_.throw_error(ErrorCode::invalid_value, "the network has {}, but `outputs` lists {}",
                        format_count(output_count, "output"), model_.outputs.size());
    }
    if (!is_certificate_) model_.warnings = describe_ignored_keys(root_.json);
    return std::move(model_);
  }

 private:
  Unit read_unit(const JsonNode& node) {
    const JsonNode weights = node["weights"];
    if (!node.has_key("threshold"))
      node.throw_error(ErrorCode::missing_value, "missing key \"threshold\"; {}", unit_hint);
    const JsonNode threshold = node["threshold"];
    weight_count_ += weights.get_array().size();
    if (weight_count_ > limits::weights) node.throw_limit_error(limits::weights, "weights");
    Unit unit;
    unit.weights.reserve(weights.json.size());
    try {
      for (const Json& weight : weights.json) {
        unit.weights.push_back(read_number(weight, unit.weights.size()));
      }
      unit.threshold = read_number(threshold.json, unit.weights.size());
    } catch (const InputError& error) {
      if (unit.weights.size() == weights.json.size()) threshold.rethrow_error(error);
      node.make_child(weights.json, fmt::format("weight {}", unit.weights.size() + 1))
          .rethrow_error(error);
    }
    return unit;
  }

  /// An irrational number is recorded as entry `index` of the next unit, and replaced by 0.
  Rational parse_weight(const std::string& text, std::size_t index) {
    if (text.find_first_of("*(") == std::string::npos) {
      try {
        return parse_number(text);
      } catch (const InputError&) {
        if (accepted_.irrational_weights == nullptr && text != "pi" && text != "e") throw;
      }
    }
    const RealNumber number = RealNumber::parse_expression(text, control_);
    if (const Rational* const value = number.get_if_rational()) return *value;
    if (accepted_.irrational_weights == nullptr) {
      throw_input_error(ErrorCode::unsupported,
                        "{} is irrational; only integerize accepts such a model", quote_text(text));
    }
    const std::vector<Layer>& layers = model_.network.layers;
    accepted_.irrational_weights->push_back({layers.size() - 1, layers.back().size(), index, text});
    return 0;
  }

  Rational read_number(const Json& json, std::size_t index) {
    constexpr std::size_t check_interval = 256;
    if (++number_count_ % check_interval == 0)
      control_.throw_if_stopped([] { return "reading the weights"; });
    Rational number = parse_weight(JsonNode{{}, json}.get_text(), index);
    const mpq_srcptr mpq = number.backend().data();
    number_bytes_ += sizeof(mp_limb_t) * (mpz_size(mpq_numref(mpq)) + mpz_size(mpq_denref(mpq)));
    if (number_bytes_ <= limits::result_bytes) return number;
    throw_input_error(ErrorCode::limit_exceeded, "the numbers exceed the limit of {} bytes",
                      limits::result_bytes);
  }

  /// `structure_keys` are the keys from which the weights were read.
  void check_root_keys(std::array<std::string_view, 2> structure_keys) const {
    reject_unapplied_keys(root_, {structure_keys[0], structure_keys[1], "activation",
                                  "feature_names", is_certificate_ ? "" : "threshold_scale"});
  }

  /// A unit inside `layers` or `results` may repeat the model's activation and feature names.
  void check_unit_keys(const JsonNode& unit) const {
    const auto allow_if_repeated = [&](const char* key, const Json& default_value) {
      return unit.has_key(key) && unit.json[key] == root_.json.value(key, default_value) ? key : "";
    };
    reject_unapplied_keys(unit, {"weights", "threshold", allow_if_repeated("activation", "step"),
                                 allow_if_repeated("feature_names", Json())});
  }

  void read_layers() {
    check_root_keys({"layers"});
    // A certificate counts features, and wraps each layer in an object.
    model_.network.input_count = root_[is_certificate_ ? "features" : "inputs"].get_count();
    for (const JsonNode& layer : root_["layers"].get_items("layer", root_)) {
      Layer& units = model_.network.layers.emplace_back();
      for (const auto& unit : (is_certificate_ ? layer["units"] : layer).get_items("unit", layer)) {
        check_unit_keys(unit);
        units.push_back(read_unit(unit));
      }
    }
  }

  void read_single_layer() {
    if (root_.has_key("multiclass") && root_["multiclass"].get_text() == "pairs") {
      root_.throw_error(ErrorCode::unsupported, "a pairwise result is no model; use {} or {}",
                        OptionReference{"multiclass", "joint"},
                        OptionReference{"multiclass", "rest"});
    }
    const bool has_results = !root_.has_key("weights") && root_.has_key("results");
    const std::vector<JsonNode> results =
        has_results ? root_["results"].get_items("result", root_) : std::vector{root_};
    Layer& units = model_.network.layers.emplace_back();
    for (const JsonNode& result : results) {
      // A least-squares certificate proves its optimum, not the weights that the run reached.
      const auto unit = is_certificate_ && result.has_key("optimum") ? result["optimum"] : result;
      if (!unit.has_key("weights")) {
        result.throw_error(
            ErrorCode::missing_value, "no weights: {}",
            result.has_key("verdict")
                ? "the verdict is " + quote_text(result["verdict"].get_text())
                : R"(a model needs "weights" and "threshold", the negated intercept)");
      }
      has_results ? check_unit_keys(result) : check_root_keys({"weights", "threshold"});
      units.push_back(read_unit(unit));
      if (!is_certificate_ && result.has_key("label"))
        model_.outputs.push_back(read_classes(result));
    }
    if (has_results) check_root_keys({"results"});
    if (!units.empty()) model_.network.input_count = units.front().weights.size();
  }

  static OutputClasses read_classes(const JsonNode& output) {
    return {output["label"].get_text(), output["positive"].get_text(),
            output.has_key("negative") ? output["negative"].get_text() : ""};
  }

  void read_activation(const JsonNode& name) {
    for (const auto activation : {Activation::step, Activation::sigmoid, Activation::argmax}) {
      model_.network.activation = activation;
      if (name.get_text() == to_string(activation)) return;
    }
    name.throw_error(ErrorCode::invalid_value, "expected step, sigmoid or argmax, found {}",
                     quote_text(name.get_text()));
  }

  DeviceMetadata read_metadata() {
    if (model_.outputs.empty() && root_.has_key("outputs")) {
      for (const JsonNode& output : root_["outputs"].get_items("output", root_)) {
        model_.outputs.push_back(read_classes(output));
      }
    }
    if (root_.has_key("feature_names")) read_feature_names(root_["feature_names"], model_);
    read_data_metadata(root_, model_);
    DeviceMetadata device = read_device_metadata(root_);
    model_.binary_inputs_only = root_.has_key("binary_inputs_only")
                                    ? root_["binary_inputs_only"].get_bool()
                                    : device.inputs && device.inputs->is_binary() &&
                                          model_.binary_inputs == true &&
                                          root_.json.value("keeps", Json()) != "rows";
    return device;
  }

  /// The output of integerize can have its first-layer thresholds in a device's units.
  void apply_device(const DeviceMetadata& device) {
    if (accepted_.device_inputs != nullptr) *accepted_.device_inputs = device.inputs;
    if (device.threshold_scale == 1) return;
    if (accepted_.irrational_weights != nullptr && !accepted_.irrational_weights->empty()) {
      root_.throw_error(ErrorCode::unsupported, "threshold_scale requires rational numbers");
    }
    for (Unit& unit : model_.network.layers.at(0)) unit.threshold /= device.threshold_scale;
  }

  const JsonNode root_;
  const ModelExtensions accepted_;
  const Control& control_;
  Model model_;
  bool is_certificate_ = false;
  std::size_t weight_count_ = 0;
  std::size_t number_count_ = 0;
  std::size_t number_bytes_ = 0;
};

void reject_frozen_layers(const Json& json) {
  for (const char* const pointer : {"/input/fixed_layers", "/unchecked/input/fixed_layers"}) {
    if (!json.contains(Json::json_pointer(pointer))) continue;
    throw_input_error(ErrorCode::unsupported,
                      "the frozen layers are absent; save them with {}, or use {} with the same {}",
                      OptionReference{"output"}, OptionReference{"init"},
                      OptionReference{"frozen"});
  }
}

Model read_model_file(const InputSource& input, const ModelExtensions& extensions,
                      const Control& control) {
  const auto read_document = [&] {
    const PaddedBytes bytes = load_decompressed(input, control);
    const Json json = parse_exact_json(bytes.get_view(), "/problem/rows", control);
    if (!extensions.allows_frozen_layers) reject_frozen_layers(json);
    return ModelReader(json, extensions, control).read_document();
  };
  return call_with_location([&] { return locate_input(input); }, read_document);
}

}  // namespace

Model read_model(const InputSource& input, const Control& control) {
  return read_model_file(input, {}, control);
}

Model read_model_after_frozen_layers(const InputSource& input, const Control& control) {
  return read_model_file(input, {.allows_frozen_layers = true}, control);
}

RealModel read_real_model(const InputSource& input, const Control& control) {
  RealModel real;
  real.model = read_model_file(input, {.irrational_weights = &real.irrational_weights}, control);
  return real;
}

DeviceModel read_device_model(const InputSource& input, const Control& control) {
  DeviceModel device_model;
  device_model.model = read_model_file(input, {.device_inputs = &device_model.inputs}, control);
  return device_model;
}

}  // namespace percert::inline formats_module
