// The text report of integerize: the verdict, the decisions, then each unit or a table of units.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "features/integerize/branch_and_bound.hpp"
#include "features/integerize/decisions.hpp"
#include "features/integerize/integerize_unit.hpp"
#include "features/integerize/report/serialization.hpp"
#include "features/integerize/rounding.hpp"
#include "features/separability/report/text.hpp"
#include "numeric/set_bits.hpp"
#include "report/text_format.hpp"
#include "support/limits.hpp"
#include "support/utf8.hpp"

namespace percert::inline integerize_module {
namespace {

using IntegerReportTable = std::vector<std::vector<std::string>>;

constexpr std::size_t max_integer_table_rows = 20;

/// Formats the first rows of `table`, which starts with a header, and counts the omitted `noun`s.
std::string format_integer_table(IntegerReportTable table, std::string_view noun) {
  if (table.size() <= max_integer_table_rows + 1) return format_table(table);
  const std::size_t omitted_count = table.size() - max_integer_table_rows - 1;
  table.resize(max_integer_table_rows + 1);
  return format_table(table) + format_omitted_count(omitted_count, noun);
}

/// Formats a short `number` exactly, and a long one as "about" its leading digits.
std::string format_construction_number(const std::optional<Rational>& number) {
  constexpr std::size_t max_length = 16;
  if (!number) return "undefined (empty class)";
  const auto approximation = number->convert_to<double>();
  const bool is_exact = to_string(*number).size() <= max_length || !std::isnormal(approximation);
  return is_exact ? abbreviate_number(*number) : fmt::format("about {:.6g}", approximation);
}

std::string format_integrality_steps(const IntegralitySteps& steps, const Dataset& schema,
                                     bool is_argmax) {
  constexpr std::size_t max_expression_length = 48;
  constexpr auto format_number = format_construction_number;
  std::string text = "Construction:\n";
  if (const auto& [s0, s1] = steps.extreme_scores; !is_argmax) {
    text += fmt::format(
        "  Maximum score with output 0: S0 = {}\n  Minimum score with output 1: S1 = {}\n",
        format_number(s0), format_number(s1));
  }
  if (steps.is_threshold_adjusted)
    text += "  Threshold adjusted to " + format_number(steps.threshold) + "\n";
  text += fmt::format("  {}: s {} {}\n  Approximation radius: delta = s / (1 + {}) = {}\n",
                      is_argmax ? "Half the minimum margin" : "Minimum margin",
                      steps.error_bound == 0 ? "=" : ">=", format_number(steps.tolerance),
                      format_number(steps.max_input_norm), format_number(steps.delta));
  IntegerReportTable table{{"", "parameter", "original", "simplest fraction within delta"}};
  for (std::size_t j = 0; j < steps.source_parameters.size(); ++j) {
    const std::string& expression = steps.source_parameters[j];
    const auto& names = schema.feature_names;
    table.push_back({"", j < names.size() ? escape_unprintable(names[j]) : "threshold",
                     expression.substr(0, max_expression_length) +
                         (expression.size() > max_expression_length ? "..." : ""),
                     abbreviate_number(steps.approximations[j])});
  }
  return text + format_integer_table(std::move(table), "more parameter") +
         "  Common denominator: " + abbreviate_number(steps.multiplier) + "\n";
}

class IntegerTextReport {
 public:
  IntegerTextReport(const Decisions& decisions, const Integerization& result)
      : decisions_(decisions), result_(result) {}

  std::string format_report() const {
    std::string text = format_verdict() + ".\n" + format_scope() + format_notes(schema_.notes);
    if (!is_argmax_ || result_.model) text += has_few_lines() ? format_units() : tabulate_units();
    if (!result_.accumulator_bits || is_voting_game(decisions_)) return text;
    const auto& [scale, min_value, max_value] = decisions_.quantization.value();
    return text +
           fmt::format(
               "\nDevice: input scale {}, input range [{}, {}], accumulator width {} bits.\n",
               abbreviate_number(scale), abbreviate_number(min_value), abbreviate_number(max_value),
               *result_.accumulator_bits);
  }

 private:
  std::string format_verdict() const {
    if (result_.model) return "Found: integer weights that preserve every decision";
    if (result_.verdict == IntegerVerdict::not_separable)
      return "Not separable: no weights reproduce the decisions";
    if (result_.verdict == IntegerVerdict::too_few_bits) {
      return fmt::format(
          "Too few bits: no integer weights in [-{0}, {0}] preserve every decision{1}",
          abbreviate_number(get_max_weight(result_.options).value()), format_qualifier());
    }
    if (result_.stopped) return "Undecided: " + format_stop_reason(*result_.stopped);
    if (!is_argmax_)
      return "Undecided: some units have no weights, which does not rule out another model";
    Integer max_magnitude;
    for (const IntegerWeights& unit : result_.units[0])
      max_magnitude = std::max(max_magnitude, compute_weight_norm(unit.weights, Minimize::max));
    if (max_magnitude == 0) return "Undecided: no thresholds fit the quantized inputs";
    return "Undecided: no rounding fits the bit width.  " + format_sufficient_width(max_magnitude);
  }

  std::string format_scope() const {
    if (function_ != nullptr) {
      const bool is_game = is_voting_game(decisions_);
      const auto is_partial = [](const auto& output) { return output.care_set.has_value(); };
      return fmt::format(
          "Decisions: all {} {} of {}{}.\n", fmt::group_digits(1UZ << function_->get_input_count()),
          is_game ? "coalitions" : "assignments",
          format_count(function_->get_input_count(), is_game ? "voter" : "binary input"),
          std::ranges::any_of(function_->outputs, is_partial) ? ", except the don't-cares" : "");
    }
    std::string text = fmt::format("Decisions: only the table's {} of {}.\n",
                                   format_count(decisions_.source_rows.rows(), "row"),
                                   format_count(schema_.feature_names.size(), "feature"));
    if (decisions_.source.model.network.layers.empty() && schema_.targets.size() == 1)
      text += "Positive class: " + format_target_name(schema_.targets[0]) + ".\n";
    if (decisions_.threshold_scale != 1) {
      text += "Thresholds are in device units: each value times " +
              abbreviate_number(decisions_.threshold_scale) + ".\n";
    }
    if (decisions_.rounded_row_offset == 0) return text;
    return text + fmt::format("Each row r also counts after quantization, as row {} + r.\n",
                              decisions_.rounded_row_offset);
  }

  /// Returns whether the units are few and small enough to print in full.
  bool has_few_lines() const {
    constexpr std::size_t lines_per_unit = 5;
    std::size_t unit_count = 0;
    std::size_t line_count = 0;
    for (const IntegerWeights& unit : result_.units | std::views::join) {
      ++unit_count;
      line_count +=
          (unit.weights.size() + unit.conflict.size() + lines_per_unit) * (unit.steps ? 2 : 1);
    }
    return unit_count == 1 || line_count <= 50;
  }

  std::string format_unit_name(std::size_t depth, std::size_t k) const {
    return result_.units.size() > 1 ? fmt::format("layer {}, unit {}", depth + 1, k + 1)
                                    : format_target_name(schema_.targets[k]);
  }

  /// Returns one row per unit, starting with those that have no weights.
  std::string tabulate_units() const {
    IntegerReportTable table{{"unit", "verdict", "max |weight|", "sum |weight|"}};
    for (const bool is_found : {false, true}) {
      for (const auto& [depth, layer] : std::views::enumerate(result_.units)) {
        for (const auto& [k, unit] : std::views::enumerate(layer)) {
          if (is_found != (unit.verdict == IntegerVerdict::found)) continue;
          table.push_back({format_unit_name(depth, k),
                           std::string(unit.is_optimal() ? "minimal" : to_string(unit.verdict))});
          if (unit.weights.empty()) continue;
          for (const Minimize norm : {Minimize::max, Minimize::sum})
            table.back().push_back(abbreviate_number(compute_weight_norm(unit.weights, norm)));
        }
      }
    }
    return "\n" + format_integer_table(std::move(table), "more unit") +
           "The JSON answer has the weights and the evidence of each unit.\n";
  }

  std::string format_units() const {
    std::string text;
    Dataset input_schema = schema_;
    for (const auto& [depth, layer] : std::views::enumerate(result_.units)) {
      std::vector<std::string> unit_names;
      for (const auto& [k, unit] : std::views::enumerate(layer)) {
        std::string block;
        if (result_.units.size() > 1 || layer.size() > 1)
          block = fmt::format("{}: {}\n", format_unit_name(depth, k), to_string(unit.verdict));
        block += format_unit(unit, k, input_schema);
        if (!block.empty()) text += "\n" + block;
        unit_names.push_back(fmt::format("unit {}", k + 1));
      }
      input_schema.feature_names = std::move(unit_names);
    }
    return text;
  }

  std::string format_unit(const IntegerWeights& unit, std::size_t k,
                          const Dataset& input_schema) const {
    if (unit.verdict == IntegerVerdict::found) return format_weights(unit, input_schema);
    if (unit.verdict == IntegerVerdict::not_separable) return format_infeasibility(unit, k);
    std::string text = unit.weights.empty() ? "" : format_sufficient_width(unit.objective) + ".\n";
    if (unit.verdict == IntegerVerdict::too_few_bits || result_.stopped) return text;
    return text +
           fmt::format("No rounding fits, and the exact search supports at most {} features.\n",
                       limits::branching_features);
  }

  static std::string format_sufficient_width(const Integer& max_magnitude) {
    return fmt::format("Absolute weights up to {} suffice ({} bits)",
                       abbreviate_number(max_magnitude), get_signed_bit_width(max_magnitude));
  }

  std::string format_qualifier() const {
    if (function_ == nullptr) return " with an integer threshold";
    return result_.options.preserve_types ? " with equal weights within each type" : "";
  }

  std::string format_input_names(const std::vector<std::size_t>& indices) const {
    const auto format_name = [&](auto j) { return escape_unprintable(schema_.feature_names[j]); };
    if (indices.empty()) return "(none)";
    return fmt::to_string(fmt::join(indices | std::views::transform(format_name), ", "));
  }

  std::string format_weights(const IntegerWeights& unit, const Dataset& input_schema) const {
    std::string text =
        unit.steps ? format_integrality_steps(*unit.steps, input_schema, is_argmax_) : "";
    if (is_voting_game(decisions_)) {
      const auto format_weight = [](const Integer& weight) { return to_string(weight); };
      text += fmt::format("Integer representation: [{}; {}]\n", to_string(unit.threshold + 1),
                          fmt::join(unit.weights | std::views::transform(format_weight), ","));
    } else {
      text += is_argmax_
                  ? "The first class with the largest weights . x - threshold is predicted:\n"
                  : "The output is 1 if weights . x > threshold:\n";
    }
    text +=
        format_unit_table(input_schema, {unit.weights.begin(), unit.weights.end()}, unit.threshold);
    text += result_.options.minimize == Minimize::max ? "Largest absolute weight: "
                                                      : "Sum of absolute weights: ";
    text += abbreviate_number(unit.objective);
    if (unit.is_optimal()) {
      text += " (minimal" + format_qualifier() + ")";
    } else if (unit.stopped) {
      text += fmt::format(" (lower bound {}; minimality undecided: {})",
                          abbreviate_number(unit.lower_bound), format_stop_reason(*unit.stopped));
    }
    text += "\n";
    if (unit.proof.bound != unit.lower_bound) {
      text += "The proof tree exceeded its size limit. Certified lower bound: " +
              abbreviate_number(unit.proof.bound) + "\n";
    }
    if (!unit.dummies.empty())
      text += "Dummy players (irrelevant inputs): " + format_input_names(unit.dummies) + "\n";
    return unit.preserves_types() ? text : text + "Some symmetric inputs have unequal weights.\n";
  }

  std::string format_infeasibility(const IntegerWeights& unit, std::size_t k) const {
    if (function_ == nullptr) {
      if (!is_single_layer(decisions_)) return "Not separable on the quantized inputs.\n";
      return "Evidence: " + explain_conflict(schema_, schema_.targets[k], unit.conflict);
    }
    IntegerReportTable table{{"coalition", "multiplicity", "members"}};
    for (const bool is_winning : {true, false}) {
      for (const auto& [x, multiplier] : unit.conflict) {
        const std::size_t input_count = function_->get_input_count();
        if (evaluate_output_at(function_->outputs[k], input_count, x) != is_winning) continue;
        table.push_back({is_winning ? "winning" : "losing", abbreviate_number(multiplier),
                         format_input_names(list_set_bits(x))});
      }
    }
    return "Trade: these winning and losing coalitions have the same members in total, so any "
           "weights give them equal sums.\n" +
           format_integer_table(std::move(table), "more coalition");
  }

  const Decisions& decisions_;
  const Integerization& result_;
  const BooleanFunction* function_ = std::get_if<BooleanFunction>(&decisions_.kept);
  Dataset schema_ = get_decision_schema(decisions_);
  bool is_argmax_ = decisions_.source.model.network.activation == Activation::argmax;
};

}  // namespace

std::string explain(const Decisions& decisions, const Integerization& result) {
  return IntegerTextReport(decisions, result).format_report();
}

}  // namespace percert::inline integerize_module
