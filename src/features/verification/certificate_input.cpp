#include "features/verification/certificate_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "certificate/export_results.hpp"
#include "features/integerize/report/serialization.hpp"
#include "formats/input_bytes.hpp"
#include "model/boolean_function.hpp"
#include "percert/export.hpp"
#include "percert/memory_table.hpp"
#include "percert/network_training.hpp"
#include "percert/prediction.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline verification_module {
namespace {

using percert_check::Report;

bool has_kind(const Report& report, std::initializer_list<std::string_view> kinds) {
  return std::ranges::find_first_of(report.kinds, kinds) != report.kinds.end();
}

Json get_unchecked_value(const VerifyRequest& request, const char* pointer) {
  const Json::json_pointer json_pointer(pointer);
  return request.unchecked.contains(json_pointer) ? request.unchecked[json_pointer] : Json();
}

[[noreturn]] void throw_inapplicable_model() {
  throw_input_error(ErrorCode::invalid_option,
                    "{} applies only to a certificate of integerize with {} or of train with {}",
                    OptionReference{"model"}, OptionReference{"on"}, OptionReference{"frozen"});
}

bool has_in_memory_labels(const InputSource& input) {
  return input.get_table() != nullptr && !input.get_table()->labels.empty();
}

bool is_label_explicit(const TableOptions& options, const InputSource& input) {
  return options.output_index || (!has_in_memory_labels(input) &&
                                  (!options.label.empty() || options.has_feature_selection()));
}

std::string describe_origin(const InputSource& input, const TableOptions& options) {
  const Json json = to_json(options);
  const std::string suffix = json.empty() ? "" : ", read with the options " + json.dump();
  return escape_unprintable(input.get_name()) + escape_unprintable(suffix);
}

TableOptions get_recorded_options(const VerifyRequest& request) {
  const Json options = get_unchecked_value(request, "/input/options");
  return parse_table_options(options.is_null() ? Json::object() : options);
}

/// Detects training with frozen layers by the kind and the feature names hidden1, hidden2, ...
bool has_hidden_layer_features(const Report& report) {
  for (std::size_t j = 0; j < report.feature_names.size(); ++j) {
    if (report.feature_names[j] != fmt::format("hidden{}", j + 1)) return false;
  }
  return has_kind(report, {"training"}) && !report.feature_names.empty();
}

/// Replaces `result.data` with the outputs of the frozen layers.
void apply_certificate_frozen_layers(const VerifyRequest& request, CertificateInput& result) {
  if (const auto* const function = std::get_if<BooleanFunction>(&result.data))
    result.data = to_dataset(*function, request.control);
  const Dataset& data = std::get<Dataset>(result.data);
  if (!request.model.empty()) {
    std::vector<std::string> notes;
    const Network network =
        percert::bind_to_features(read_model(request.model, request.control), data, notes);
    result.data = apply_frozen_layers(get_frozen_layers(network), data, request.control);
    result.origin += ", after the frozen layers of " + escape_unprintable(request.model.get_name());
  } else if (data.feature_names == request.report.feature_names) {
    result.rejection_reason =
        "its features are those of the input, but unchecked.input.fixed_layers would replace them";
    result.hint = format_message("If it was trained on frozen layers, pass that network as {}.",
                                 OptionReference{"model"});
  } else {
    try {
      Network network{data.features.columns(), Activation::step, {}};
      for (const Json& units : get_unchecked_value(request, "/input/fixed_layers")) {
        Layer& layer = network.layers.emplace_back();
        for (const Json& unit : units) layer.push_back(parse_json_unit(unit));
      }
      result.data = apply_frozen_layers(network, data, request.control);
    } catch (const InputError& error) {
      throw error.with_context("unchecked.input.fixed_layers");
    }
    result.origin += ", after the recorded frozen layers";
  }
}

/// `problem.source` takes precedence. Certificates of version 0.1.0 have only the unchecked keys.
DecisionSource get_recorded_source(const VerifyRequest& request) {
  const Json decisions = get_unchecked_value(request, "/input/decisions");
  DecisionSource source;
  source.options = decisions.is_null() ? get_recorded_options(request)
                                       : parse_table_options(decisions.at("options"));
  const std::optional<percert_check::Source>& checked_source = request.report.source;
  percert_check::Source stated = checked_source.value_or(percert_check::Source());
  if (!checked_source && !decisions.is_null()) {
    stated = {decisions.at("of").get<std::string>(), decisions.value("on", ""),
              decisions.value("input_scale", "")};
  }
  source.input = stated.model;
  source.table = stated.table;
  if (!stated.input_scale.empty()) source.quantization.scale = parse_number(stated.input_scale);
  if (request.input_scale) source.quantization.scale = request.input_scale;

  // Without a declared range, read_decisions derives it from the rows.
  Json range;
  if (const auto& declared_range = stated.input_range) {
    range = Json::array({declared_range->min_value, declared_range->max_value});
  } else if (!checked_source && get_recorded_reader_version(request.unchecked) == 1 &&
             !request.report.rows.empty() && request.report.needs_all_rows) {
    range = get_unchecked_value(request, "/input_range");
  }
  const auto parse_bound = [&](std::size_t index) {
    return numerator(parse_number(range.at(index).get<std::string>()));
  };
  if (!range.is_null()) source.quantization.range = {parse_bound(0), parse_bound(1)};
  return source;
}

/// Returns whether the table has labels that differ from the certificate's.
bool contradicts_table_labels(const VerifyRequest& request, const DecisionSource& source,
                              const Decisions& decisions) {
  const Dataset& reference = std::get<Dataset>(decisions.kept);
  Model schema = decisions.source.model;
  schema.network = {
      reference.features.columns(), Activation::step, {Layer(request.report.outputs.size())}};
  schema.outputs.clear();
  for (const auto& output : request.report.outputs) {
    schema.outputs.push_back({output.label, output.positive, ""});
  }
  TableOptions options = source.options;
  options.label.clear();
  options.positive.clear();
  options.no_label = options.regression = schema.options.regression = false;
  options.input_count = options.output_index = std::nullopt;
  try {
    const Dataset table = read_table_for(schema, source.table, options, request.control);
    std::vector<std::string> notes;
    const std::vector<Labels> labels = match_labels(schema, table, notes);
    for (std::size_t k = 0; k < std::min(labels.size(), reference.targets.size()); ++k) {
      const std::span decided(reference.targets[k].labels);
      if (!std::ranges::equal(labels[k], decided.first(decisions.source_rows.rows()))) return true;
    }
    return false;
  } catch (const InputError&) {
    return true;
  }
}

}  // namespace

InputSource buffer_input(const InputSource& input, const Control& control) {
  if (input.is_in_memory()) return input;
  try {
    return InputSource::from_text(input.get_name(),
                                  std::string(load_bytes(input, control).get_view()))
        .with_reader_version(input.get_reader_version());
  } catch (const InputError& error) {
    throw error.with_context(escape_unprintable(input.get_name()));
  }
}

std::size_t count_kinds_with(const Report& report, bool CertificateKind::* property) {
  std::size_t count = 0;
  for (const CertificateKind& kind : get_certificate_kinds()) {
    if (kind.*property) count += std::ranges::count(report.kinds, kind.name);
  }
  return count;
}

bool is_integerization_certificate(const VerifyRequest& request) {
  const Report& report = request.report;
  if (count_kinds_with(report, &CertificateKind::is_integerization) > 0) return true;
  const auto is_unsolved = [](auto& kind) { return kind == "conflict" || kind == "undecided"; };
  return std::ranges::all_of(report.kinds, is_unsolved) &&
         (report.source || !get_unchecked_value(request, "/input/decisions").is_null());
}

CertificateInput reread_decisions(const VerifyRequest& request) {
  const InputSource& input = request.input;
  DecisionSource source = get_recorded_source(request);
  const bool has_checked_source = request.report.source.has_value();
  bool is_model_unchecked = false;
  CertificateInput result;
  if (source.table.empty()) {
    if (!request.model.empty()) throw_inapplicable_model();
    source.input = input;
    if (is_model_input(input, source.options) || is_function_input(input, source.options))
      source.quantization.range.reset();
  } else if (!request.model.empty()) {
    source.input = request.model;
    source.table = input;
  } else if (!has_checked_source && is_function_input(input)) {
    result.origin = escape_unprintable(input.get_name());
    result.rejection_reason = "only unchecked.input.decisions relates it to another input";
    result.hint = format_message(
        "If it preserves decisions on a table, pass the table as the input and the function as {}.",
        OptionReference{"model"});
    return result;
  } else if (input != source.table && (is_model_input(input) || is_function_input(input))) {
    source.input = input;
  } else {
    is_model_unchecked = !has_checked_source;
    source.table = has_checked_source ? input : buffer_input(input, request.control);
  }

  Decisions decisions;
  try {
    decisions = read_decisions(source, request.control);
  } catch (const UndecidedTie& tie) {
    throw_input_error(ErrorCode::unsupported, "the decisions of {} cannot be compared: {}",
                      escape_unprintable(source.input.get_name()), tie.what());
  }
  result.origin = describe_origin(source.table.empty() ? input : source.table, source.options);
  const bool overrides_table_labels =
      is_model_unchecked && contradicts_table_labels(request, source, decisions);
  // A stored model may misclassify rows, but a certificate must not supply its own labels through
  // an inline function or by naming a certificate as the model.
  if (overrides_table_labels &&
      (!is_model_input(source.input) || is_certificate(source.input, {}) ||
       has_kind(request.report, {"conflict"}))) {
    result.rejection_reason = "its labels differ from the table's";
    result.hint = format_message("If the labels are the decisions of {}, confirm that with {}.",
                                 quote_text(source.input.get_name()), OptionReference{"model"});
    return result;
  }
  // Rounding or a coarser scale can make a problem infeasible although the original is feasible.
  const Rational& scale = decisions.threshold_scale;
  const bool is_lossy = decisions.rounded_row_offset != 0 || denominator(scale) != 1;
  if (is_lossy && !has_checked_source && !request.input_scale &&
      has_kind(request.report, {"conflict", "too-few-bits"})) {
    result.rejection_reason = "its rows are rounded or rescaled inputs";
    result.hint = format_message("If the scaling is intended, confirm it with {}.",
                                 OptionReference{"input_scale", to_string(scale)});
    return result;
  }
  if (!source.table.empty())
    result.origin += ", labeled by " + escape_unprintable(source.input.get_name());
  if (overrides_table_labels) result.origin += " instead of the table's labels, which differ";
  if (scale != 1) result.origin += ", multiplied by the input scale " + to_string(scale);
  if (decisions.rounded_row_offset != 0) result.origin += ", both exact and rounded";
  if (const auto& range = source.quantization.range; range && !has_checked_source) {
    result.origin += fmt::format(", with the unchecked input range {} to {}",
                                 to_string((*range)[0]), to_string((*range)[1]));
  }
  result.is_label_selected = source.table.empty() ? is_label_explicit(source.options, input)
                                                  : source.options.output_index.has_value();
  result.data = std::move(decisions.kept);
  result.model = std::move(decisions.source.model);
  result.device = DeviceMetadata{decisions.quantization, decisions.threshold_scale};
  return result;
}

CertificateInput reread_input(const VerifyRequest& request) {
  const bool is_frozen = has_hidden_layer_features(request.report) &&
                         !get_unchecked_value(request, "/input/fixed_layers").is_null();
  if (!request.model.empty() && !is_frozen) throw_inapplicable_model();
  if (request.input_scale)
    throw_input_error(ErrorCode::invalid_option, "{} applies only to a certificate of integerize",
                      OptionReference{"input_scale"});
  TableOptions options = get_recorded_options(request);
  if (has_in_memory_labels(request.input)) options.label.clear();
  CertificateInput result{read_input(request.input, options, request.control),
                          describe_origin(request.input, options),
                          is_label_explicit(options, request.input)};
  if (is_frozen) apply_certificate_frozen_layers(request, result);
  const auto* const function = std::get_if<BooleanFunction>(&result.data);
  const Dataset schema = function != nullptr ? make_schema_dataset(*function) : Dataset();
  const Dataset& data = function != nullptr ? schema : std::get<Dataset>(result.data);
  result.model =
      make_model({data.feature_names.size(), Activation::step, {Layer(data.targets.size())}}, data);
  return result;
}

}  // namespace percert::inline verification_module
