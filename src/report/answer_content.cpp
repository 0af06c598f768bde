#include "report/answer_content.hpp"

#include "formats/model/write_model.hpp"
#include "model/binary_matrix.hpp"
#include "model/boolean_function.hpp"
#include "support/utf8.hpp"

namespace percert::inline report_module {

Json serialize_run(const AnswerContent& content) {
  const Dataset& data = content.data;
  const RunRecord& record = content.record;
  Json input{{"path", escape_unprintable(record.input.get_name())},
             {"options", to_json(record.options)},
             {"reader_version", record.input.get_reader_version()}};
  if (!content.frozen_layers.is_null()) input["fixed_layers"] = content.frozen_layers;
  return {{"header", data.has_header},
          {"text_columns", to_json(data.text_columns)},
          {"binary_inputs", has_binary_inputs(data.features)},
          {"notes", data.notes},
          {"input", std::move(input)},
          {"seconds", {{"read", record.read_seconds}, {"solve", record.solve_seconds}}}};
}

std::string format_undecided_read_json(std::string_view verdict_key, StopReason reason,
                                       double read_seconds) {
  return format_json({{verdict_key, "undecided"},
                      {"stopped", to_string(reason)},
                      {"evidence", "computation"},
                      {"seconds", {{"read", read_seconds}, {"solve", 0}}}});
}

AnswerContent make_function_answer_content(const BooleanFunction& function, RunRecord record) {
  const auto schema = std::make_shared<const Dataset>(make_schema_dataset(function));
  return {.data = *schema,
          .record = std::move(record),
          .claims = {},
          .function = &function,
          .function_schema = schema};
}

std::size_t AnswerContent::get_row_count() const {
  return function != nullptr ? std::size_t{1} << function->get_input_count() : data.features.rows();
}

std::size_t AnswerContent::get_row_count(std::size_t target_index) const {
  return function ? function->outputs.at(target_index).get_row_count() : data.features.rows();
}

Json serialize_truth_table_problem(const BooleanFunction& function) {
  Json outputs = Json::array();
  for (const FunctionOutput& output : function.outputs) {
    outputs.push_back(
        {{"label", output.name}, {"positive", "1"}, {"ones", output.on_set.value().hex()}});
    if (output.care_set) outputs.back()["cares"] = output.care_set->hex();
  }
  return {{"feature_names", function.input_names}, {"outputs", std::move(outputs)}};
}

Json serialize_unit(const Unit& unit) {
  return {{"weights", to_json_strings(unit.weights)}, {"threshold", to_string(unit.threshold)}};
}

Json serialize_layers(const Network& network) {
  Json layers = Json::array();
  for (const Layer& layer : network.layers) {
    layers.push_back(Json::array());
    for (const Unit& unit : layer) layers.back().push_back(serialize_unit(unit));
  }
  return layers;
}

Json serialize_network(const Network& network, const Dataset& data) {
  Json json{{"format", network_format},
            {"version", network_version},
            {"inputs", network.input_count},
            {"activation", to_string(network.activation)}};
  for (const Target& target : data.targets) json["outputs"].push_back(serialize_target(target));
  json["layers"] = serialize_layers(network);
  return json;
}

}  // namespace percert::inline report_module
