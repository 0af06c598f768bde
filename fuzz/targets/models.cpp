// Fuzzes model files. A NUL byte may be followed by a table, to which the model is then applied.
#include "percert/report/integerize.hpp"
#include "percert/report/prediction.hpp"
#include "support/limits.hpp"
#include "targets/support.hpp"
#include "targets/targets.hpp"

namespace percert::fuzz {
namespace {

std::vector<Rational> compute_reference_outputs(const Network& network,
                                                std::vector<Rational> values) {
  for (const Layer& layer : network.layers) {
    std::vector<Rational> activations;
    for (const Unit& unit : layer) {
      Rational sum;
      for (std::size_t j = 0; j < values.size(); ++j) sum += unit.weights.at(j) * values[j];
      activations.emplace_back(sum > unit.threshold ? 1 : 0);
    }
    values = std::move(activations);
  }
  return values;
}

void expect_round_trip(const Model& model) {
  const std::string text = capture_output([&](OutputFile& file) { write_model(model, file); });
  // A product can exceed the digit limit of a number literal.
  if (text.size() > limits::digits) return;
  const Model reloaded_model = read_model(InputSource::from_text("again", text));
  expect_true(reloaded_model.network == model.network &&
                  reloaded_model.feature_names == model.feature_names &&
                  reloaded_model.outputs == model.outputs &&
                  reloaded_model.has_header == model.has_header &&
                  reloaded_model.binary_inputs == model.binary_inputs &&
                  reloaded_model.notes == model.notes &&
                  reloaded_model.binary_inputs_only == model.binary_inputs_only,
              "a round trip of the model");
}

void apply_to_table(const Model& model, std::string_view text) {
  const TableOptions options = consume_options_line(text);
  const InputSource table = InputSource::from_text("table", std::string(text));
  const Dataset data = read_table_for(model, table, options);
  const Prediction prediction = predict(model, data, make_timeout_control());
  expect_true(
      !(explain(model, data, prediction) + format_answer_json(model, data, prediction)).empty(),
      "an answer");
  if (model.network.activation != Activation::step) return;
  std::vector<std::string> notes;
  const Network bound_network = percert::bind_to_features(model, data, notes);
  for (std::size_t row = 0; row < data.features.rows(); ++row) {
    const std::vector<Rational> outputs =
        compute_reference_outputs(bound_network, data.features.get_row(row));
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      expect_true(outputs[k] == prediction.outputs.at(k).at(row),
                  "the outputs of the reference evaluator");
    }
  }
}

bool can_compute_decisions(const RealModel& real_model) {
  try {
    return try_call([&] { return decisions_of(real_model, make_timeout_control()); }).has_value();
  } catch (const UndecidedTie&) {
    return false;
  }
}

}  // namespace

void fuzz_model(std::string_view bytes) {
  const std::size_t separator_offset =
      bytes.starts_with("\x1f\x8b") ? bytes.npos : bytes.find('\0');
  const InputSource input =
      InputSource::from_text("model", std::string(bytes.substr(0, separator_offset)));
  const auto real_model = try_call([&] { return read_real_model(input, make_timeout_control()); });
  if (!real_model || real_model->model.network.input_count > 8) return;
  can_compute_decisions(*real_model);
  const auto model = try_call([&] { return read_model(input, make_timeout_control()); });
  if (!model) return;
  expect_true(real_model->irrational_weights.empty() && real_model->model.network == model->network,
              "the same network from both readers");
  expect_round_trip(*model);
  if (separator_offset == bytes.npos ||
      contains_integer_in_range(bytes.substr(separator_offset), "", 300, limits::columns, ":"))
    return;
  try_call([&] {
    apply_to_table(*model, bytes.substr(separator_offset + 1));
    return true;
  });
}

}  // namespace percert::fuzz
