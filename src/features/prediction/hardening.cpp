// Rows with the same hidden activation pattern get the same prediction, so an optimal output unit
// predicts each pattern's majority label. The separability solver searches for one. Each infeasible
// subset has a pattern that the current unit misclassifies, and only such patterns are removed. So
// the remaining patterns become separable, and the new unit is never worse than the current one.
#include "features/prediction/hardening.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <unordered_map>

#include "model/binary_matrix.hpp"
#include "percert/separability.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace percert::inline prediction_module {
namespace {

/// The distinct outputs of the last hidden layer.
struct HiddenPatterns {
  std::vector<Labels> outputs;  ///< For each hidden unit, its output on each row.
  std::vector<std::size_t> row_patterns, first_rows;  ///< Pattern by row; first row by pattern.

  HiddenPatterns(std::vector<Labels> hidden_outputs, const Control& control)
      : outputs(std::move(hidden_outputs)) {
    std::unordered_map<std::string, std::size_t> index_by_key;
    std::string key(outputs.size(), 0);
    for (std::size_t row = 0; row < outputs[0].size(); ++row) {
      control.throw_if_stopped();
      for (std::size_t j = 0; j < key.size(); ++j) key[j] = static_cast<char>(outputs[j][row]);
      row_patterns.push_back(index_by_key.try_emplace(key, index_by_key.size()).first->second);
      if (index_by_key.size() > first_rows.size()) first_rows.push_back(row);
    }
  }

  Matrix make_pattern_matrix(const std::vector<std::size_t>& patterns) const {
    std::vector<Labels> columns(outputs.size(), Labels(patterns.size()));
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (std::size_t k = 0; k < patterns.size(); ++k) {
        columns[j][k] = outputs[j][first_rows[patterns[k]]];
      }
    }
    return make_binary_matrix(columns, patterns.size());
  }
};

/// Searches for a unit that fixes some patterns of `current_outputs` and keeps the correct ones.
std::optional<Unit> refit_output_unit(const HiddenPatterns& hidden_patterns,
                                      const Labels& current_outputs, const Labels& targets,
                                      const Control& control) {
  // Early rounds remove only a conflict's misclassified pattern of least weight; later ones, all.
  constexpr std::size_t single_removal_rounds = 16, max_rounds = 48;
  std::vector<std::ptrdiff_t> label_sums(hidden_patterns.first_rows.size());
  for (std::size_t row = 0; row < targets.size(); ++row) {
    if (targets[row] != Prediction::undecided_output)
      label_sums[hidden_patterns.row_patterns[row]] += targets[row] != 0 ? 1 : -1;
  }
  const auto is_misclassified = [&](std::size_t pattern) {
    return (label_sums[pattern] > 0) != (current_outputs[hidden_patterns.first_rows[pattern]] != 0);
  };
  for (std::size_t iteration = 0; iteration < max_rounds; ++iteration) {
    std::vector<std::size_t> patterns;
    Labels majority_labels;
    for (std::size_t pattern = 0; pattern < label_sums.size(); ++pattern) {
      if (label_sums[pattern] == 0) continue;
      patterns.push_back(pattern);
      majority_labels.push_back(label_sums[pattern] > 0 ? 1 : 0);
    }
    if (std::ranges::none_of(patterns, is_misclassified)) break;
    const Separability solution = decide_separability(hidden_patterns.make_pattern_matrix(patterns),
                                                      majority_labels, {}, control);
    if (solution.stopped) throw Stopped(*solution.stopped);
    if (solution.verdict == Verdict::separable) {
      return Unit{{solution.weights.begin(), solution.weights.end()}, solution.threshold};
    }
    std::vector<std::size_t> removed_patterns;
    for (const ConflictRow& entry : solution.conflict) {
      if (is_misclassified(patterns[entry.row])) removed_patterns.push_back(patterns[entry.row]);
    }
    if (iteration < single_removal_rounds) {
      removed_patterns = {std::ranges::min(removed_patterns, {}, [&](std::size_t candidate) {
        return std::abs(label_sums[candidate]);
      })};
    }
    for (const std::size_t pattern : removed_patterns) label_sums[pattern] = 0;
  }
  return std::nullopt;
}

/// Returns the rows on which some output is the complement of its target.
std::vector<std::size_t> find_mismatched_rows(const std::vector<Labels>& outputs,
                                              const std::vector<Labels>& targets) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < outputs[0].size(); ++row) {
    bool is_mismatch = false;
    for (std::size_t unit = 0; unit < outputs.size(); ++unit) {
      is_mismatch |= targets[unit][row] == 1 - outputs[unit][row];
    }
    if (is_mismatch) rows.push_back(row);
  }
  return rows;
}

void refit_output_layer(Hardening& result, const Matrix& rows, const std::vector<Labels>& labels,
                        const std::vector<Labels>& targets, const Control& control) {
  Network network = result.network;
  Layer output_layer = std::move(network.layers.back());
  network.layers.pop_back();
  if (network.get_output_count() == 0) return;
  const HiddenPatterns hidden_patterns(evaluate(network, rows, control), control);
  std::vector<std::optional<Unit>> units(output_layer.size());
  parallel_for(control, output_layer.size(), [&](std::size_t unit_index) {
    units[unit_index] = refit_output_unit(
        hidden_patterns, result.step_prediction.outputs[unit_index], targets[unit_index], control);
  });
  std::vector<std::size_t> refitted_outputs;
  for (std::size_t unit = 0; unit < output_layer.size(); ++unit) {
    if (!units[unit]) continue;
    output_layer[unit] = std::move(*units[unit]);
    refitted_outputs.push_back(unit);
  }
  if (refitted_outputs.empty()) return;
  Prediction step_prediction =
      predict(Network{network.get_output_count(), Activation::step, {output_layer}},
              make_binary_matrix(hidden_patterns.outputs, rows.rows()), labels, control);
  if (find_mismatched_rows(step_prediction.outputs, targets).size() >= result.errors_before_refit)
    return;
  result.network.layers.back() = std::move(output_layer);
  result.step_prediction = std::move(step_prediction);
  result.refitted_outputs = std::move(refitted_outputs);
}

}  // namespace

Hardening harden_with_prediction(const Network& network, const Matrix& rows,
                                 const std::vector<Labels>& labels, Prediction sigmoid_prediction,
                                 const Control& control) {
  Hardening result;
  result.network = {network.input_count, Activation::step, network.layers};
  result.sigmoid_prediction = std::move(sigmoid_prediction);
  result.step_prediction = predict(result.network, rows, labels, control);
  const std::vector<Labels>& targets = labels.empty() ? result.sigmoid_prediction.outputs : labels;
  result.errors_before_refit = find_mismatched_rows(result.step_prediction.outputs, targets).size();
  if (result.errors_before_refit > 0) refit_output_layer(result, rows, labels, targets, control);
  result.changed_rows =
      find_mismatched_rows(result.step_prediction.outputs, result.sigmoid_prediction.outputs);
  return result;
}

Hardening harden(const Network& network, const Matrix& rows, const std::vector<Labels>& labels,
                 const Control& control) {
  if (network.activation != Activation::sigmoid) {
    throw_input_error(ErrorCode::unsupported,
                      "hardening requires a sigmoid network, but the network has {} units",
                      to_string(network.activation));
  }
  return harden_with_prediction(network, rows, labels, predict(network, rows, labels, control),
                                control);
}

Hardening harden(const Model& model, const Dataset& data, const Control& control) {
  std::vector<std::string> notes;
  const Network bound_network = percert::bind_to_features(model, data, notes);
  auto result = harden(bound_network, data.features, match_labels(model, data, notes), control);
  // Input binding changes only the first layer, which hardening does not modify.
  result.network.input_count = model.network.input_count;
  result.network.layers.front() = model.network.layers.front();
  result.step_prediction.notes = std::move(notes);
  return result;
}

}  // namespace percert::inline prediction_module
