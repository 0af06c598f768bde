// A network or a linear machine in integers, evaluated on every row.
#include "kinds.hpp"

namespace percert_check {
namespace {

using Layer = std::vector<Unit>;

// Returns a row with a 1 in the column of each unit that fires.
SparseRow evaluate_layer(const Layer& units, const SparseRow& row, bool is_argmax) {
  SparseRow outputs;
  Fraction max_score;
  for (std::size_t k = 0; k < units.size(); ++k) {
    Fraction score = units[k].compute_score(row);
    if (!is_argmax && score.sign() > 0) outputs.cells.push_back(make_unit_cell(k));
    if (!is_argmax || (k != 0 && compare_fractions(score, max_score) <= 0)) continue;
    max_score = std::move(score);
    outputs.cells = {make_unit_cell(k)};
  }
  return outputs;
}

}  // namespace

std::string check_integer_network(JsonObject root, const Problem& problem) {
  root.require_string("verdict", "found");
  const std::string_view activation = root.read_string("activation");
  std::vector<Layer> layers;
  std::size_t layer_width = problem.feature_names.size();
  for (JsonObject layer : root.read_objects("layers")) {
    layers.emplace_back();
    for (JsonObject unit : layer.read_objects("units")) {
      layers.back().emplace_back(unit, layer_width, LiteralSyntax::integer);
    }
    layer_width = layers.back().size();
  }
  const bool is_argmax = activation == "argmax" && layers.size() == 1;
  require((is_argmax || activation == "step") && !layers.empty() &&
              layer_width == problem.outputs.size(),
          "layers", "they are step layers or one argmax layer, and end in a unit for each output");

  const auto require_decisions_preserved = [&](const SparseRow& row) {
    SparseRow outputs = evaluate_layer(layers[0], row, is_argmax);
    for (std::size_t layer_index = 1; layer_index < layers.size(); ++layer_index) {
      outputs = evaluate_layer(layers[layer_index], outputs, false);
    }
    std::string y(layer_width, '0');
    for (const Cell& cell : outputs.cells) y[cell.column] = '1';
    require_no_violation(y == row.y ? 0 : row.number, "keeps-decisions", "is misclassified");
  };
  for (const SparseRow& row : problem.rows) require_decisions_preserved(row);
  for (std::uint64_t x = 0; !problem.tables.empty() && x < problem.get_sample().get_row_count();
       ++x) {
    std::string y;
    for (std::size_t k = 0; k < layer_width; ++k) {
      require(!problem.tables[k].game, "game", "this kind needs a truth table");
      const int label = problem.get_sample(k).get_label_at(x);
      require_no_violation(label != 0 ? 0 : x + 1, "known-row", "is a don't-care");
      y += label > 0 ? '1' : '0';
    }
    require_decisions_preserved(make_binary_row(x, y));
  }
  return "\nInteger network: the given " + std::string(is_argmax ? "linear machine" : "network") +
         " has every row's labels as its outputs.";
}

}  // namespace percert_check
