#include "features/verification/certificate_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "certificate/row_serializer.hpp"
#include "features/integerize/report/serialization.hpp"
#include "model/boolean_function.hpp"
#include "support/format_count.hpp"
#include "support/utf8.hpp"

namespace percert::inline verification_module {
namespace {

using percert_check::Report;

MismatchReason compare_columns(const Report& report, const Dataset& data, bool is_label_selected) {
  if (report.feature_names.size() != data.feature_names.size()) {
    return fmt::format("the certificate has {} features, but the input has {}",
                       report.feature_names.size(), data.feature_names.size());
  }
  const auto [certificate_name, input_name] =
      std::ranges::mismatch(report.feature_names, data.feature_names);
  if (certificate_name != report.feature_names.end()) {
    return fmt::format("the certificate's feature {} is named {} in the input",
                       quote_text(*certificate_name), quote_text(*input_name));
  }
  if (report.outputs.size() != data.targets.size()) {
    return fmt::format("the certificate has {}, but the input has {}",
                       format_count(report.outputs.size(), "output"), data.targets.size());
  }
  for (std::size_t i = 0; i < data.targets.size(); ++i) {
    const auto& [label, positive, ones, cares, game] = report.outputs[i];
    const Target& target = data.targets[i];
    // Without a header the name is generated, and differs between an array and its file.
    const bool is_name_generated = !data.has_header && !is_label_selected;
    if ((label == target.column || is_name_generated) && positive == target.positive) continue;
    return fmt::format(
        "the certificate's positive class is {} of column {}, but the input's is {} of column {}",
        quote_text(positive), quote_text(label), quote_text(target.positive),
        quote_text(target.column));
  }
  return {};
}

class CertificateRowMatcher {
 public:
  CertificateRowMatcher(const Report& report, const Dataset& data, const Control& control)
      : report_(report), data_(data), control_(control), row_serializer_(data.features) {}

  MismatchReason compare_all_rows() const {
    if (report_.rows.size() != data_.features.rows()) {
      return fmt::format("the certificate has {} rows, but the input has {}", report_.rows.size(),
                         data_.features.rows());
    }
    for (std::size_t index = 0; index < report_.rows.size(); ++index) {
      control_.throw_if_stopped();
      const percert_check::Row& row = report_.rows[index];
      if (row.number != data_.row_number(index) || !is_same_row(row, index)) {
        return fmt::format("the certificate's row {} differs from the input's row {}", row.number,
                           data_.row_number(index));
      }
    }
    return {};
  }

  /// Allows reordered rows, and then describes one of them in `reordering_note`.
  MismatchReason compare_row_subset(std::string& reordering_note) const {
    for (const percert_check::Row& row : report_.rows) {
      control_.throw_if_stopped();
      const std::size_t expected_index = find_row_index(row.number);
      if (expected_index < data_.features.rows() && is_same_row(row, expected_index)) continue;
      const auto matching_index = find_row_by_hash(row);
      if (!matching_index) return fmt::format("row {} is not in the input", row.number);
      reordering_note = fmt::format(" The row order differs: row {} is now row {}.", row.number,
                                    data_.row_number(*matching_index));
    }
    return {};
  }

 private:
  std::size_t find_row_index(std::size_t row_number) const {
    if (data_.row_numbers.empty()) return row_number - 1;
    const auto found = std::ranges::lower_bound(data_.row_numbers, row_number);
    if (found == data_.row_numbers.end() || *found != row_number) return data_.features.rows();
    return static_cast<std::size_t>(found - data_.row_numbers.begin());
  }

  bool is_same_row(const percert_check::Row& row, std::size_t index) const {
    row_buffer_.clear();
    row_serializer_.append_row(index, row_buffer_);
    return row.y == format_row_labels(data_, index) &&
           (row.x == row_buffer_ || parse_values(row) == data_.features.get_row(index));
  }

  std::vector<Rational> parse_values(const percert_check::Row& row) const {
    return parse_row_text(row.x, data_.features.columns());
  }

  std::optional<std::size_t> find_row_by_hash(const percert_check::Row& row) const {
    if (row_indices_by_hash_.empty()) {
      for (std::size_t index = 0; index < data_.features.rows(); ++index) {
        control_.throw_if_stopped();
        row_indices_by_hash_.emplace(
            hash_row(format_row_labels(data_, index), data_.features.get_row(index)), index);
      }
    }
    const auto [first, last] = row_indices_by_hash_.equal_range(hash_row(row.y, parse_values(row)));
    const auto match =
        std::find_if(first, last, [&](auto entry) { return is_same_row(row, entry.second); });
    return match == last ? std::nullopt : std::optional(match->second);
  }

  static std::size_t hash_row(const std::string& labels, const std::vector<Rational>& values) {
    std::size_t hash = std::hash<std::string>()(labels);
    for (const Rational& value : values) hash = hash * 1000003 + std::hash<Rational>()(value);
    return hash;
  }

  const Report& report_;
  const Dataset& data_;
  const Control& control_;
  RowSerializer row_serializer_;
  mutable std::string row_buffer_;
  mutable std::unordered_multimap<std::size_t, std::size_t> row_indices_by_hash_;
};

/// Returns all rows of `function`, or only those at the assignments that the certificate lists.
Dataset build_comparable_rows(const Report& report, const BooleanFunction& function,
                              const Control& control) {
  if (report.needs_all_rows) return to_dataset(function, control);
  std::set<std::size_t> assignments;
  for (const percert_check::Row& row : report.rows) {
    const std::vector<Rational> values = parse_row_text(row.x, function.get_input_count());
    std::size_t x = 0;
    for (std::size_t j = 0; j < values.size(); ++j) x |= std::size_t{values[j] == 1} << j;
    if (is_care_for_all_outputs(function, x)) assignments.insert(x);
  }
  return make_assignment_dataset(function, std::ranges::to<std::vector>(assignments), control);
}

MismatchReason compare_truth_tables(const Report& report, const BooleanFunction& function) {
  for (std::size_t k = 0; k < report.outputs.size(); ++k) {
    const FunctionOutput& output = function.outputs[k];
    if (report.outputs[k].ones != (output.on_set ? output.on_set->hex() : "") ||
        report.outputs[k].game != format_compound_game(output) ||
        report.outputs[k].cares != (output.care_set ? output.care_set->hex() : "")) {
      return fmt::format("the truth table of {} differs from the input's", quote_text(output.name));
    }
  }
  return {};
}

}  // namespace

MismatchReason compare_input(const Report& report, const DatasetOrFunction& input,
                             bool is_label_selected, std::string& reordering_note,
                             const Control& control) {
  const auto* const function = std::get_if<BooleanFunction>(&input);
  const bool is_truth_table = !report.outputs.at(0).ones.empty() || !report.outputs[0].game.empty();
  Dataset function_rows = function != nullptr ? make_schema_dataset(*function) : Dataset();
  const Dataset& data = function != nullptr ? function_rows : std::get<Dataset>(input);
  MismatchReason column_mismatch = compare_columns(report, data, is_label_selected);
  if (!column_mismatch.empty()) return column_mismatch;
  if (is_truth_table && function != nullptr) return compare_truth_tables(report, *function);
  if (is_truth_table)
    return "the certificate is about a Boolean function, but the input is a table";
  if (function != nullptr) function_rows = build_comparable_rows(report, *function, control);
  const CertificateRowMatcher matcher(report, data, control);
  return report.needs_all_rows ? matcher.compare_all_rows()
                               : matcher.compare_row_subset(reordering_note);
}

}  // namespace percert::inline verification_module
