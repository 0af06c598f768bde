// One-vs-one and joint separability. In a linear machine, a class that is separable one-vs-rest
// uses a multiple of its separator as its unit, so only the inseparable classes remain. A conflict
// between two of them rules out every machine; otherwise Kesler's construction decides their rows.

#include <algorithm>
#include <iterator>

#include "features/multiclass/kesler.hpp"
#include "features/separability/search.hpp"
#include "matrix/scorer.hpp"
#include "matrix/select_rows.hpp"
#include "numeric/integers.hpp"
#include "percert/multiclass.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"
#include "support/stop.hpp"

namespace percert::inline multiclass_module {
namespace {

void decide_class_pairs(const ClassPartition& classes, std::vector<ClassPair>& pairs,
                        const SeparabilityOptions& options, const Control& control) {
  parallel_for(control, pairs.size(), [&](std::size_t i) {
    auto& [negative_class, positive_class, result] = pairs[i];
    RowIndices rows;
    std::ranges::merge(classes.class_rows[negative_class], classes.class_rows[positive_class],
                       std::back_inserter(rows));
    const Labels& labels = classes.data.targets[positive_class].labels;
    result = decide_row_subset(classes.data.features, labels, rows, options, control);
  });
}

using ClassIndices = std::vector<std::size_t>;

/// Returns the conflict of the first non-separable pair in `class_indices`, if any.
std::vector<ClassConstraint> find_pairwise_conflict(const ClassPartition& classes,
                                                    const ClassIndices& class_indices,
                                                    const SeparabilityOptions& options,
                                                    const Control& control) {
  std::vector<ClassConstraint> conflict;
  for (std::size_t k = 1; k < class_indices.size() && conflict.empty(); ++k) {
    std::vector<ClassPair> pairs(k);
    for (std::size_t i = 0; i < k; ++i) pairs[i] = {class_indices[i], class_indices[k], {}};
    decide_class_pairs(classes, pairs, options, control);
    for (const auto& [negative_class, positive_class, result] : pairs) {
      if (result.stopped) throw Stopped(*result.stopped);
      for (const auto& [row, multiplier] : result.conflict) {
        conflict.push_back(
            {row, negative_class + positive_class - classes.row_classes[row], multiplier});
      }
      if (!conflict.empty()) break;
    }
  }
  return conflict;
}

/// Sets `conflict`, or else the entries of `units` at `class_indices`.
void decide_class_subset(const ClassPartition& classes, const ClassIndices& class_indices,
                         const SeparabilityOptions& options, const Control& control, Layer& units,
                         std::vector<ClassConstraint>& conflict) {
  RowIndices rows;
  for (const std::size_t k : class_indices) rows.append_range(classes.class_rows[k]);
  std::ranges::sort(rows);
  Dataset subset;
  subset.features = select_rows(classes.data.features, rows);
  for (const std::size_t k : class_indices) {
    Labels& labels = subset.targets.emplace_back().labels;
    for (const std::size_t row : rows) labels.push_back(classes.row_classes[row] == k ? 1 : 0);
  }
  JointSeparability subset_result = decide_by_kesler(ClassPartition(subset), options, control);
  for (const auto& [row, competing_class, multiplier] : subset_result.conflict) {
    conflict.push_back({rows[row], class_indices[competing_class], multiplier});
  }
  for (std::size_t i = 0; i < class_indices.size() && conflict.empty(); ++i) {
    units[class_indices[i]] = std::move(subset_result.linear_machine.layers[0][i]);
  }
}

/// On the rows of an inseparable class, it scores at least 0 and every separable class below 0. It
/// remains to scale each separable class's unit until it scores highest on its own rows.
void scale_separable_units(const ClassPartition& classes, const ClassIndices& joint_classes,
                           Layer& units, const Control& control) {
  const auto compute_scores = [&](std::size_t k, const RowIndices& rows) {
    const std::vector<Integer> weights = scale_to_integers(units[k].weights, 1);
    const Scorer scorer(classes.data.features, weights);
    std::vector<Rational> values;
    for (const std::size_t row : rows) {
      control.throw_if_stopped();
      values.push_back(scorer.compute_score(row) - units[k].threshold);
    }
    return values;
  };
  parallel_for(control, units.size(), [&](std::size_t k) {
    if (std::ranges::binary_search(joint_classes, k)) return;
    const auto class_scores = compute_scores(k, classes.class_rows[k]);
    Integer factor = 1;
    for (const std::size_t competing_class : joint_classes) {
      const auto competing_scores = compute_scores(competing_class, classes.class_rows[k]);
      for (std::size_t i = 0; i < class_scores.size(); ++i) {
        if (competing_scores[i] >= class_scores[i] * factor)
          factor = compute_floor(competing_scores[i] / class_scores[i]) + 1;
      }
    }
    for (Rational& weight : units[k].weights) weight *= factor;
    units[k].threshold *= factor;
  });
}

}  // namespace

ClassPartition::ClassPartition(const Dataset& dataset)
    : data(dataset),
      row_classes(dataset.features.rows(), dataset.targets.size()),
      class_rows(dataset.targets.size()) {
  bool is_partition = class_rows.size() > 1;
  for (std::size_t k = 0; k < class_rows.size() && is_partition; ++k) {
    const Labels& labels = data.targets[k].labels;
    is_partition =
        data.targets[k].column == data.targets[0].column && labels.size() == row_classes.size();
    for (std::size_t row = 0; row < labels.size() && is_partition; ++row) {
      if (labels[row] == 0) continue;
      is_partition = std::exchange(row_classes[row], k) == class_rows.size();
      class_rows[k].push_back(row);
    }
  }
  if (!is_partition || std::ranges::count(row_classes, class_rows.size()) != 0) {
    throw_input_error(ErrorCode::unsupported,
                      "{} and {} need the classes of a single label column; see {}",
                      OptionReference{"multiclass", "pairs"},
                      OptionReference{"multiclass", "joint"}, OptionReference{"label"});
  }
}

std::vector<ClassPair> decide_pairs(const ClassPartition& classes,
                                    const SeparabilityOptions& options, const Control& control) {
  const std::size_t class_count = classes.class_rows.size();
  const auto weight_count = class_count * (class_count - 1) / 2 * classes.data.features.columns();
  if (weight_count > limits::pair_weights) {
    throw_input_error(ErrorCode::limit_exceeded, "{} needs {} weights; the limit is {}",
                      OptionReference{"multiclass", "pairs"}, fmt::group_digits(weight_count),
                      fmt::group_digits(limits::pair_weights));
  }
  std::vector<ClassPair> pairs;
  for (std::size_t i = 0; i < class_count; ++i) {
    for (std::size_t j = i + 1; j < class_count; ++j) pairs.push_back({i, j, {}});
  }
  decide_class_pairs(classes, pairs, options, control);
  return pairs;
}

JointSeparability decide_jointly(const ClassPartition& classes, const SeparabilityOptions& options,
                                 const Control& control) {
  const OptionReference mode_name{"multiclass", "joint"};
  reject_max_margin(options, mode_name);
  reject_ties(options, mode_name);
  JointSeparability result;
  result.constraint = options.constraint;
  result.stopped = run_until_stopped([&] {
    const std::size_t column_count = classes.data.features.columns();
    Layer units;
    ClassIndices joint_classes;
    for (const Separability& class_result : decide_separability(classes.data, options, control)) {
      if (class_result.stopped) throw Stopped(*class_result.stopped);
      if (class_result.verdict == Verdict::not_separable) joint_classes.push_back(units.size());
      units.push_back({{std::from_range, class_result.weights}, class_result.threshold});
      units.back().weights.resize(column_count);
    }
    std::vector<ClassConstraint>& conflict = result.conflict;
    if (joint_classes.size() > 1) {
      conflict = find_pairwise_conflict(classes, joint_classes, options, control);
      if (conflict.empty())
        decide_class_subset(classes, joint_classes, options, control, units, conflict);
      if (conflict.empty()) scale_separable_units(classes, joint_classes, units, control);
    }
    if (conflict.empty())
      result.linear_machine = {column_count, Activation::argmax, {std::move(units)}};
    result.verdict = result.conflict.empty() ? Verdict::separable : Verdict::not_separable;
  });
  return result;
}

}  // namespace percert::inline multiclass_module
