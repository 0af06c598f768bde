#include <algorithm>

#include "command/table_command.hpp"
#include "command/trace_output.hpp"
#include "percert/report/adaline.hpp"
#include "percert/training.hpp"
#include "report/text_format.hpp"
#include "support/stop.hpp"

namespace percert::inline adaline_module {
namespace {

class AdalineCommand final : public TableCommand {
 public:
  AdalineCommand() : TableCommand("outcome") {}

 private:
  void declare_command_options(OptionBinder& options) override {
    options.add_number("--rate", "R", options_.rate, "Exact learning rate. Default: a stable one");
    options.add_flag("--batch", options_.batch, "One update per epoch, summed over all rows");
    options.add_count("--max-epochs", 0, options_.max_epochs,
                      "Epoch count. Default: 10 to 10,000, by data size");
    options.add_enum("--arithmetic",
                     {{"auto", std::nullopt},
                      {"exact", AdalineArithmetic::exact},
                      {"float", AdalineArithmetic::floating}},
                     options_.arithmetic,
                     "Default: exact if the epoch count keeps the numbers small");
    options.add_flag("--regression", get_mutable_table_options().regression,
                     "Treat the labels as numeric targets");
    options.add_flag("--no-bias", is_bias_disabled_, "Fix the threshold at 0");
    options.add_input("--init", "zero|FILE", init_source_, "Initial weights (default zero)",
                      {"zero"});
    options.add_flag("--run-only", options_.run_only, "Skip the stability test, optimum and limit");
    trace_.declare_option(options, "Write the run as CSV");
    trace_.declare_granularity_option(options);
    network_file_.declare_option(options, "Save the final weights");
    plot_file_.declare_option(options, "Plot the unit and an exact separator, or the regression");
  }

  void prepare_run(CommandContext& context) override {
    options_.bias = !is_bias_disabled_;
    validate_options(options_);
    if (options_.run_only && !get_certificate_path().empty()) {
      throw_input_error(ErrorCode::invalid_option, "{} skips the optimum, which {} requires",
                        OptionReference{"run_only", "true"}, OptionReference{"certificate"});
    }
    if (trace_.get_granularity() == TraceGranularity::updates && options_.batch) {
      throw_input_error(ErrorCode::invalid_option,
                        "{} cannot be combined with {}, which updates once per epoch",
                        OptionReference{"trace_by", "update"}, OptionReference{"batch", "true"});
    }
    plot_file_.open_svg_file(context);
    if (!init_source_.empty() && init_source_ != "zero")
      initial_model_ = read_model(init_source_, context.get_control());
    trace_.open_file(context);
    network_file_.open_file(context);
  }

  ExitCode solve_dataset(const Dataset& input, CommandContext& context) override {
    Dataset& data = context.retain_value(input);
    if (initial_model_)
      options_.initial_units = make_initial_units(*initial_model_, data, data.notes);
    if (trace_.is_requested()) {
      options_.observer =
          make_adaline_trace_observer(trace_.get_file(), data, trace_.get_granularity());
    }
    auto run_result =
        try_until_stopped([&] { return adaline(data, options_, context.get_control()); });
    if (!run_result) {
      const Stopped stopped(run_result.error());
      network_file_.skip_output(context, stopped.what());
      plot_file_.skip_output(context, stopped.what());
      return context.report_undecided("outcome", stopped, "the first pass over the rows ended");
    }
    const AdalineReport& result = context.retain_value(*std::move(run_result));
    report_results(data, result, context);
    trace_.commit_file();
    network_file_.save_answer_as_model(context);
    const auto has_outcome = [&](AdalineOutcome outcome) {
      return std::ranges::contains(result.results, outcome, &AdalineResult::outcome);
    };
    const bool reached_size_limit = has_outcome(AdalineOutcome::number_size_limit);
    if (reached_size_limit) {
      context.hint(format_message("{} has no digit limit", OptionReference{"arithmetic", "float"}));
    } else if (has_outcome(AdalineOutcome::diverged)) {
      context.hint(format_message("try a smaller {}", OptionReference{"rate"}));
    } else if (result.results.size() > 1) {
      context.hint(format_message("{} shows the weights", get_target_selection_options(data)));
    }
    return plot_file_.save_plot(
        context, result.stopped || reached_size_limit ? ExitCode::undecided : ExitCode::answered,
        [&](const Control& control) { return plot_adaline(data, result, control); });
  }

  AdalineOptions options_;
  bool is_bias_disabled_ = false;
  InputSource init_source_ = "zero";
  std::optional<Model> initial_model_;
  TraceOutput trace_;
  ModelOutput network_file_;
  PlotOutput plot_file_;
};

}  // namespace

CommandEntry make_adaline_entry() {
  return {"adaline",
          "Run the delta rule, and find its stability, limit and optimum exactly",
          "percert adaline examples/data/iris.csv --positive setosa --rate 0.001",
          make_command<AdalineCommand>,
          {"weights", "threshold", "rate", "error", "low", "high"},
          {"left_out"}};
}

}  // namespace percert::inline adaline_module
