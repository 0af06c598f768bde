#include "features/separability/truth_table_rows.hpp"

#include <algorithm>
#include <stdexcept>

#include "features/separability/row_generation.hpp"
#include "features/separability/search.hpp"
#include "model/boolean_function.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline separability_module {
namespace {

/// Returns all representatives if they are few, else a stratified sample of the on-set and off-set.
RowIndices select_initial_inputs(const OnOffSets& sets, const InputSymmetry& symmetry,
                                 std::size_t column_count) {
  const TruthTable representatives = symmetry.compute_representatives(sets);
  const std::size_t representative_count = representatives.count();
  if (representative_count <= 64 * (column_count + 1) &&
      representative_count * column_count <= limits::working_cells)
    return list_set_bits(representatives);
  RowIndices rows;
  const std::size_t stride = representatives.size() / (2 * column_count + 2) + 1;
  for (const TruthTable& input_set : sets) {
    for (std::size_t begin_index = 0; begin_index < input_set.size(); begin_index += stride) {
      constexpr std::size_t hash_multiplier = 0x9e3779b97f4a7c15;
      const auto input =
          input_set.find_next_one(begin_index + (begin_index * hash_multiplier >> 32) % stride);
      if (input == input_set.size()) break;
      rows.push_back(symmetry.get_representative(input));
      begin_index = input - input % stride;
    }
  }
  return rows;
}

/// Returns the functional margin of the support vectors, or 1 without a maximum margin.
Integer compute_required_margin(const Separability& separator, const Matrix& rows) {
  if (!separator.margin) return 1;
  const std::vector<Rational> values = rows.get_row(separator.margin->support.at(0).row);
  Rational score = -separator.threshold;
  for (std::size_t j = 0; j < values.size(); ++j) score += values[j] * separator.weights[j];
  return abs(numerator(score));
}

void sort_unique_rows(RowIndices& rows) {
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
}

}  // namespace

Separability decide_by_lazy_rows(const OnOffSets& sets, const InputSymmetry& symmetry,
                                 const BooleanFeatureMap& features, RowIndices& working_rows,
                                 const SeparabilityOptions& options, const Control& control) {
  const std::size_t feature_count = features.get_feature_count();
  if (working_rows.empty()) working_rows = select_initial_inputs(sets, symmetry, feature_count);
  sort_unique_rows(working_rows);
  const auto solve_relaxation = [&]() -> RelaxationResult<Separability> {
    control.throw_if_stopped(
        [&] { return fmt::format("{} rows of the truth table in use", working_rows.size()); });
    if (working_rows.size() * feature_count > limits::working_cells) {
      throw_input_error(ErrorCode::limit_exceeded,
                        "{} rows of {} features exceed the limit of {} cells",
                        fmt::group_digits(working_rows.size()), fmt::group_digits(feature_count),
                        fmt::group_digits(limits::working_cells));
    }
    const auto fill_row = [&](auto input, auto* row) { features.compute_features(input, row); };
    const Matrix rows = make_assignment_matrix(working_rows, feature_count, fill_row, control);
    Labels labels;
    for (const std::size_t input : working_rows) labels.push_back(sets[1][input] ? 1 : 0);
    Separability result = decide_separability(rows, labels, options, control);
    if (result.stopped) throw Stopped(*result.stopped);
    if (result.verdict == Verdict::separable) {
      auto violated_inputs =
          features.find_violated_inputs(result, compute_required_margin(result, rows), control);
      if (!violated_inputs.empty()) return std::unexpected(std::move(violated_inputs));
    }
    remap_result_rows(result, working_rows);
    return result;
  };
  const auto add_rows = [&](const RowIndices& inputs) {
    const std::size_t previous_size = working_rows.size();
    for (const auto input : inputs) working_rows.push_back(symmetry.get_representative(input));
    sort_unique_rows(working_rows);
    return working_rows.size() > previous_size;
  };
  if (auto result = generate_rows(solve_relaxation, add_rows)) return std::move(*result);
  throw std::logic_error("a violated input has a satisfied symmetry representative");
}

}  // namespace percert::inline separability_module
