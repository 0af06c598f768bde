#include <algorithm>

#include "command/table_command.hpp"
#include "features/separability/search.hpp"
#include "percert/report/changing.hpp"
#include "percert/report/multiclass.hpp"
#include "percert/report/repair.hpp"
#include "percert/table_stream.hpp"
#include "report/text_format.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline separable_command_module {
namespace {

enum class MulticlassMode : std::uint8_t { one_vs_rest, pairs, joint };

class SeparableCommand final : public TableCommand {
 public:
  SeparableCommand() : TableCommand("verdict") {}

 private:
  void declare_command_options(OptionBinder& options) override {
    options.add_enum("--backend", {{"native", Backend::native}, {"z3", Backend::z3}},
                     options_.backend, "Solver backend. Default: native");
    options.add_flag("--max-margin", options_.max_margin, "Find the maximum-margin hyperplane");
    options.add_flag("--no-bias", is_bias_disabled_, "Restrict to hyperplanes through the origin");
    options.add_enum("--ties",
                     {{"mistake", HyperplaneConstraint::through_origin},
                      {"negative", HyperplaneConstraint::ties_negative}},
                     tie_rule_,
                     "With --no-bias: negative allows rows of class 0 on the hyperplane");
    options.add_enum("--multiclass",
                     {{"rest", MulticlassMode::one_vs_rest},
                      {"pairs", MulticlassMode::pairs},
                      {"joint", MulticlassMode::joint}},
                     multiclass_mode_,
                     "One-vs-rest (default), one-vs-one, or a single linear machine");
    options.add_count("--window", 1, window_size_, "Report verdict changes in a window of N rows");
    options.add_flag("--prefix", is_prefix_mode_, "Find the first row that breaks separability");
    options.add_flag("--repair", is_repair_mode_,
                     "Find rows whose removal makes the data separable");
    model_output_.declare_option(options, "Save the separator");
    plot_output_.declare_option(options, "Plot the separator or the infeasible subset");
  }

  void prepare_run(CommandContext& context) override {
    const bool is_pairwise = multiclass_mode_ == MulticlassMode::pairs;
    std::vector<OptionReference> modes;
    if (is_pairwise_or_joint()) modes.push_back({"multiclass", is_pairwise ? "pairs" : "joint"});
    if (window_size_) modes.push_back({"window"});
    if (is_prefix_mode_) modes.push_back({"prefix", "true"});
    if (is_repair_mode_) modes.push_back({"repair", "true"});
    if (!modes.empty()) reject_option_if(modes.size() > 1, modes.back(), modes.front());
    if (tie_rule_ && !is_bias_disabled_) {
      throw_input_error(ErrorCode::invalid_option,
                        "{} requires {}: a free threshold can always avoid a tie",
                        OptionReference{"ties"}, OptionReference{"no_bias", "true"});
    }
    if (is_bias_disabled_)
      options_.constraint = tie_rule_.value_or(HyperplaneConstraint::through_origin);
    if (is_subset_mode()) reject_option_if(plot_output_.is_requested(), {"plot"}, modes[0]);
    if (window_size_ || is_pairwise)
      reject_option_if(model_output_.is_requested(), {"output"}, modes[0]);
    model_output_.open_file(context);
    plot_output_.open_svg_file(context);
  }

  /// A certificate contains all rows, so with --certificate a stream is read like a file.
  std::optional<ExitCode> solve_streaming(CommandContext& context) override {
    if (!window_size_ || context.is_result_retained() || !get_certificate_path().empty() ||
        !is_table_stream(get_input(), get_table_options())) {
      return std::nullopt;
    }
    const auto write_output = [&](std::string_view text) {
      if (!context.print_text(text))
        throw_input_error(ErrorCode::io_error, "cannot write to standard output");
    };
    return get_exit_code(print_window_changes({get_input(), get_table_options()},
                                              {*window_size_, options_}, context.is_json_output(),
                                              write_output, context.get_control()));
  }

  ExitCode solve_dataset(const Dataset& data, CommandContext& context) override {
    const Control& control = context.get_control();
    const auto report_value = [&](auto result) {
      return report_result(data, context.retain_value(std::move(result)), context);
    };
    if (window_size_) {
      SlidingWindow window({*window_size_, options_, !get_certificate_path().empty()});
      window.add_rows(data, control);
      return report_value(window.get_report());
    }
    // For two classes all multiclass modes are equivalent.
    if (is_pairwise_or_joint() && data.targets.size() != 1) return solve_multiclass(data, context);
    const auto exit_code = is_prefix_mode_
                               ? report_value(find_breaking_row(data, options_, control))
                           : is_repair_mode_ ? report_value(find_repair(data, options_, control))
                                             : solve_one_vs_rest(data, context);
    if (data.targets.size() > 1)
      context.hint(format_message("select a single target with {} to see its evidence",
                                  get_target_selection_options(data)));
    return exit_code;
  }

  ExitCode solve_one_vs_rest(const Dataset& data, CommandContext& context) {
    const auto& results = decide_verdicts(data, context);
    const ExitCode exit_code = report_with_plot(data, results, context);
    if (!is_bias_disabled_ &&
        std::ranges::contains(results, Verdict::not_separable, &Separability::verdict)) {
      context.hint(
          format_message("{} finds rows to remove, and diagnose decides whether logistic "
                         "regression has finite estimates",
                         OptionReference{"repair", "true"}));
    }
    return exit_code;
  }

  ExitCode solve_multiclass(const Dataset& data, CommandContext& context) {
    const ClassPartition& classes = context.retain_value(ClassPartition(data));
    const auto report_value = [&](auto result) {
      return report_with_plot(classes, context.retain_value(std::move(result)), context);
    };
    if (multiclass_mode_ == MulticlassMode::joint)
      return report_value(decide_jointly(classes, options_, context.get_control()));
    const ExitCode exit_code = report_value(decide_pairs(classes, options_, context.get_control()));
    context.hint(format_message("select a single pair with {} to see its evidence",
                                OptionReference{"classes", "A,B"}));
    return exit_code;
  }

  ExitCode solve_function(const BooleanFunction& function, CommandContext& context) override {
    if (multiclass_mode_)
      throw_input_error(ErrorCode::unsupported, "{} does not apply to a Boolean function",
                        OptionReference{"multiclass"});
    if (is_subset_mode()) return TableCommand::solve_function(function, context);
    auto& plot_dataset = context.retain_value(std::optional<Dataset>());
    try {
      const auto stop_reason = run_until_stopped([&] {
        if (plot_output_.is_requested()) plot_dataset = to_dataset(function, context.get_control());
      });
      if (stop_reason) return context.report_undecided("verdict", *stop_reason);
    } catch (const InputError& error) {
      throw error.with_context(OptionReference{"plot"});
    }
    const auto& results = decide_verdicts(function, context);
    return plot_output_.save_plot(
        context, report_result(function, results, context), [&](const Control& control) {
          const Dataset dataset = plot_dataset ? *plot_dataset : to_dataset(function, control);
          return plot_separability(dataset, map_results_to_rows(dataset, results), control);
        });
  }

  const std::vector<Separability>& decide_verdicts(const auto& data, CommandContext& context) {
    const Control& control = context.get_control();
    const auto& results = context.retain_value(decide_separability(data, options_, control));
    if (results.size() == 1) set_verdict(to_string(results[0].verdict), context);
    return results;
  }

  ExitCode report_with_plot(const auto& data, const auto& result, CommandContext& context) {
    return plot_output_.save_plot(
        context, report_result(data, result, context),
        [&](const Control& control) { return plot_separability(data, result, control); });
  }

  ExitCode report_result(const auto& data, const auto& result, CommandContext& context) {
    report_results(data, result, context);
    model_output_.save_answer_as_model(context);
    return get_exit_code(result);
  }

  static ExitCode get_exit_code(const auto& result) {
    return result.stopped ? ExitCode::undecided : ExitCode::answered;
  }
  static ExitCode get_exit_code(const ClassPair& pair) { return get_exit_code(pair.result); }
  template <class Result>
  static ExitCode get_exit_code(const std::vector<Result>& results) {
    for (const Result& result : results) {
      if (get_exit_code(result) == ExitCode::undecided) return ExitCode::undecided;
    }
    return ExitCode::answered;
  }

  bool is_pairwise_or_joint() const { return multiclass_mode_ > MulticlassMode::one_vs_rest; }
  bool is_subset_mode() const { return window_size_ || is_prefix_mode_ || is_repair_mode_; }

  bool is_bias_disabled_ = false;
  std::optional<HyperplaneConstraint> tie_rule_;
  std::optional<MulticlassMode> multiclass_mode_;
  std::optional<std::uint64_t> window_size_;
  bool is_prefix_mode_ = false;
  bool is_repair_mode_ = false;
  SeparabilityOptions options_;
  ModelOutput model_output_;
  PlotOutput plot_output_;
};

}  // namespace

CommandEntry make_separable_entry() {
  return {"separable",
          "Decide linear separability, with a certificate for either answer",
          "percert separable examples/data/wdbc.csv --certificate proof.json",
          make_command<SeparableCommand>,
          {"weights", "threshold", "multiplier", "margin_squared", "lower_bound"}};
}

}  // namespace percert::inline separable_command_module
