#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "command/table_command.hpp"
#include "features/diagnosis/rounded_dependence.hpp"
#include "percert/memory_table.hpp"
#include "percert/report/diagnosis.hpp"
#include "report/text_format.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"
#include "support/utf8.hpp"

namespace percert::inline diagnosis_module {
namespace {

class DiagnoseCommand final : public TableCommand {
 public:
  DiagnoseCommand() : TableCommand("separation") {}

 private:
  void declare_command_options(OptionBinder& /*options*/) override {}

  void prepare_run(CommandContext& /*context*/) override {
    get_mutable_table_options().reference_coding = true;
  }

  ExitCode solve_function(const BooleanFunction& function, CommandContext& context) override {
    is_function_ = true;
    return TableCommand::solve_function(function, context);
  }

  ExitCode solve_dataset(const Dataset& data, CommandContext& context) override {
    if (!is_function_) {
      require_explicit_response(data);
      reject_grouped_response(data);
    }
    const auto& results = context.retain_value(diagnose(data, context.get_control()));
    // Overlap persists when a feature is removed, so only a separation can be a rounding artifact.
    const auto stop_reason = run_until_stopped([&] {
      if (!std::ranges::all_of(results, std::ranges::empty, &Diagnosis::separated_rows))
        reject_computed_feature(data, context.get_control());
    });
    if (stop_reason)
      return context.report_undecided("separation", *stop_reason,
                                      "the features were checked for rounding");
    report_results(data, results, context);
    if (results.size() > 1)
      context.hint(format_message("select a single target with {} to see its rows and coefficients",
                                  get_target_selection_options(data)));
    const auto is_stopped = [](const Diagnosis& result) { return result.stopped.has_value(); };
    return std::ranges::any_of(results, is_stopped) ? ExitCode::undecided : ExitCode::answered;
  }

  /// The response is often not the last column, and every sign depends on the event class.
  void require_explicit_response(const Dataset& data) {
    const MemoryTable* const table = get_input().get_table();
    if (get_table_options().label.empty() && (table == nullptr || table->labels.empty())) {
      throw_input_error(
          ErrorCode::invalid_option,
          "{}: diagnose needs the response column; select it with {}. The last column is {}",
          get_input_name(), OptionReference{"label", "COL"}, quote_text(data.targets.at(0).column));
    }
    for (const Target& target : data.targets) {
      if (!target.is_positive_class_arbitrary) continue;
      throw_input_error(
          ErrorCode::ambiguous_input,
          "{}: the coefficient signs depend on which value of {} is the event; set {} to {} or {}",
          get_input_name(), quote_text(target.column), OptionReference{"positive"},
          quote_text(target.negative), quote_text(target.positive));
    }
  }

  /// R's glm takes counts of successes and failures, or proportions, as a binomial response.
  void reject_grouped_response(const Dataset& data) {
    if (get_table_options().has_class_selection()) return;
    std::map<std::string, std::set<Rational>> label_values;
    try {
      for (const Target& target : data.targets) {
        const std::string &column = target.column, &negative = target.negative;
        if (!target.positive.empty()) label_values[column].insert(parse_number(target.positive));
        if (!negative.empty() && !negative.contains(',') && negative != "the rest")
          label_values[column].insert(parse_number(negative));
      }
    } catch (const InputError&) {
      return;  // A class name is not numeric.
    }
    const auto is_integer = [](const Rational& value) { return denominator(value) == 1; };
    for (const auto& [column, values] : label_values) {
      if (*values.begin() < 0) continue;
      const bool has_counts = label_values.size() > 1 && std::ranges::all_of(values, is_integer) &&
                              *values.rbegin() > 1 && values != std::set<Rational>{1, 2};
      const bool has_fractions = *values.rbegin() <= 1 && !std::ranges::all_of(values, is_integer);
      if (!has_counts && !has_fractions) continue;
      throw_input_error(
          ErrorCode::unsupported,
          "{}: {} looks like the {} of grouped data, but diagnose needs one row per trial with a "
          "binary response; expand the rows, or set {} or {} if the values are classes",
          get_input_name(), quote_text(column), has_counts ? "counts" : "proportions",
          OptionReference{"positive"}, OptionReference{"classes"});
    }
  }

  void reject_computed_feature(const Dataset& data, const Control& control) {
    if (!get_table_options().features.empty()) return;
    const auto dependence = find_rounded_dependence(data.features, control);
    if (!dependence) return;
    std::vector<std::string> term_names;
    for (const std::size_t term_index : dependence->term_columns)
      term_names.push_back(quote_text(data.feature_names[term_index]));
    throw_input_error(
        ErrorCode::ambiguous_input,
        "{}: {} is a linear combination of {} up to floating-point rounding, and the rounding "
        "errors alone can separate rows; exclude it with {}, or list it in {} to keep it",
        get_input_name(), quote_text(data.feature_names[dependence->column]),
        fmt::format("{}", fmt::join(term_names, ", ")), OptionReference{"ignore"},
        OptionReference{"features"});
  }

  std::string get_input_name() const { return escape_unprintable(get_input().get_name()); }

  bool is_function_ = false;
};

}  // namespace

CommandEntry make_diagnose_entry() {
  return {"diagnose",
          "Decide whether logistic regression has finite estimates; needs --label",
          "percert diagnose examples/data/iris.csv --label species --positive setosa",
          make_command<DiagnoseCommand>,
          {"coefficient", "factor", "multiplier"},
          {"coefficients", "references"}};
}

}  // namespace percert::inline diagnosis_module
