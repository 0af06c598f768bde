#include "percert/separability.hpp"

#include <array>

#include "features/separability/column_compression.hpp"
#include "features/separability/homogeneous.hpp"
#include "features/separability/max_margin.hpp"
#include "features/separability/search.hpp"
#include "matrix/select_rows.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline separability_module {

std::string_view to_string(Verdict verdict) {
  constexpr std::array names{"separable", "not-separable", "undecided"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view to_string(SeparabilityMethod method) {
  constexpr std::array names{"one-class", "doubles", "56-digits", "300-digits",
                             "simplex",   "z3",      "unateness"};
  return names.at(static_cast<std::size_t>(method));
}

void reject_option_if(bool is_set, const OptionReference& option, const Message& mode_name) {
  if (!is_set) return;
  throw_input_error(ErrorCode::invalid_option, "{} cannot be combined with {}", option, mode_name);
}

void reject_max_margin(const SeparabilityOptions& options, const Message& mode_name) {
  reject_option_if(options.max_margin, {"max_margin", "true"}, mode_name);
}

void reject_ties(const SeparabilityOptions& options, const Message& mode_name) {
  const bool allows_ties = options.constraint == HyperplaneConstraint::ties_negative;
  reject_option_if(allows_ties, {"ties", "negative"}, mode_name);
}

void validate_separability_options(const SeparabilityOptions& options) {
  if (options.constraint != HyperplaneConstraint::ties_negative) return;
  reject_max_margin(options, format_message("{}: a row on the hyperplane has no margin",
                                            OptionReference{"ties", "negative"}));
}

void remap_result_rows(Separability& result, const RowIndices& rows) {
  for (ConflictRow& entry : result.conflict) entry.row = rows[entry.row];
  if (!result.margin) return;
  for (ConflictRow& entry : result.margin->support) entry.row = rows[entry.row];
}

Separability decide_row_subset(const Matrix& features, const Labels& labels, const RowIndices& rows,
                               const SeparabilityOptions& options, const Control& control) {
  Separability result;
  result.constraint = options.constraint;
  if ((result.stopped = control.get_stop_reason())) return result;
  Labels subset_labels(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) subset_labels[i] = labels[rows[i]];
  result = decide_separability(select_rows(features, rows), subset_labels, options, control);
  remap_result_rows(result, rows);
  return result;
}

Separability decide_separability(const Matrix& features, const Labels& labels,
                                 const SeparabilityOptions& options, const Control& control) {
  if (const std::optional<CompressedColumns> compression = remove_empty_columns(features)) {
    Separability result = decide_separability(compression->matrix, labels, options, control);
    if (result.weights.empty()) return result;
    std::vector<Integer> weights(features.columns());
    const std::vector<std::uint32_t>& columns = compression->original_indices;
    for (std::size_t j = 0; j < columns.size(); ++j) weights[columns[j]].swap(result.weights[j]);
    result.weights = std::move(weights);
    return result;
  }
  const LabeledMatrixView sample(features, labels);
  if (options.constraint != HyperplaneConstraint::unconstrained) {
    validate_separability_options(options);
    const bool allows_ties = options.constraint == HyperplaneConstraint::ties_negative;
    Separability result = decide_homogeneous(
        sample, allows_ties ? labels : Labels(labels.size(), 1), options, control);
    result.constraint = options.constraint;
    return result;
  }
  using enum SeparabilityMethod;
  constexpr std::array native_methods{doubles, digits_56, digits_300, simplex};
  auto result = options.backend == Backend::z3 ? search_separator(sample, std::array{z3}, control)
                                               : search_separator(sample, native_methods, control);
  if (options.max_margin && result.verdict == Verdict::separable && result.method != one_class)
    result.stopped = run_until_stopped([&] { maximize_margin(sample, result, control); });
  return result;
}

std::vector<Separability> decide_separability(const Dataset& data,
                                              const SeparabilityOptions& options,
                                              const Control& control) {
  return solve_each_target<Separability>(decide_separability, data, options, control);
}

}  // namespace percert::inline separability_module
