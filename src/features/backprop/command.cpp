#include <limits>

#include "command/table_command.hpp"
#include "command/trace_output.hpp"
#include "numeric/extended_double.hpp"
#include "percert/report/backprop.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline backprop_module {
namespace {

class BackpropCommand final : public TableCommand {
 public:
  BackpropCommand() : TableCommand("outcome") {}

 private:
  void declare_command_options(OptionBinder& options) override {
    options.add_list_option(
        "--hidden", "N,...", [this](const std::string& text) { parse_hidden_widths(text); },
        "Hidden layer widths, or 0 for none. Default: max(16, 2 * outputs)");
    options.add_option("--rate", "R", make_double_parser("rate", options_.rate),
                       "Learning rate. Default: min(0.05, 1 / batch size)");
    options.add_option("--momentum", "M", make_double_parser("momentum", options_.momentum),
                       "In [0, 1). Default: 0.9");
    options.add_option(
        "--batch-size", "N|all", [this](const std::string& text) { parse_batch_size(text); },
        "Rows per update. Default: 1");
    options.add_option("--target-error", "E",
                       make_double_parser("target_error", options_.target_error),
                       "Stop at this half sum of squared errors. Default: 0.01");
    options.add_count("--max-epochs", 0, options_.max_epochs,
                      "Epoch limit. Default: 10 to 100,000, by data size");
    options.add_count("--patience", 1, max_stalled_epochs_,
                      "Stop after N epochs without progress. Default: 2000");
    options.add_toggle("--escape", should_escape_, "Continue after a saturation stall (default)");
    options.add_toggle("--shuffle", should_shuffle_, "Permute the rows in each epoch (default)");
    options.add_toggle("--scale", should_scale_, "Train on standardized columns (default)");
    options.add_input("--init", "NETWORK", init_source_, "Initial sigmoid network");
    options.add_flag("--harden", options_.harden, "Convert the result to a threshold network");
    trace_.declare_option(options, "Write the error of each epoch as CSV");
    network_file_.declare_option(options, "Save the network");
    plot_file_.declare_option(options, "Plot the error by epoch");
  }

  void parse_hidden_widths(const std::string& text) {
    std::vector<std::size_t>& widths = options_.hidden_widths.emplace();
    if (text == "0") return;
    for (const std::string& width : split_option_list(text))
      widths.push_back(parse_count_option("hidden", width, 1));
  }

  void parse_batch_size(const std::string& text) {
    options_.batch_size = text == "all" ? std::numeric_limits<std::uint64_t>::max()
                                        : parse_count_option("batch_size", text, 1);
  }

  static OptionParser make_double_parser(std::string_view name, auto& destination) {
    return [name, &destination](const std::string& text) {
      destination = ExtendedDouble::from_rational(parse_number_option(name, text)).to_double();
    };
  }

  void prepare_run(CommandContext& context) override {
    if (!get_certificate_path().empty()) {
      throw_input_error(ErrorCode::invalid_option,
                        "backprop does not support {}; save a threshold network with {}, and "
                        "certify it with two-layer or integerize",
                        OptionReference{"certificate"}, OptionReference{"harden", "true"});
    }
    options_.max_stalled_epochs = max_stalled_epochs_.value_or(options_.max_stalled_epochs);
    options_.escape = should_escape_.value_or(true);
    options_.shuffle = should_shuffle_.value_or(true);
    options_.scale = should_scale_.value_or(true);
    options_.seed = context.get_seed();
    validate_options(options_);
    plot_file_.open_svg_file(context);
    if (!init_source_.empty()) {
      if (options_.hidden_widths)
        throw_input_error(ErrorCode::invalid_option, "{} cannot be combined with {}",
                          OptionReference{"hidden"}, OptionReference{"init"});
      initial_model_ = read_model(init_source_, context.get_control());
    }
    trace_.open_file(context);
    network_file_.open_file(context);
  }

  ExitCode solve_dataset(const Dataset& data, CommandContext& context) override {
    Dataset& annotated_data = context.retain_value(data);
    if (initial_model_)
      options_.initial_network = make_initial_network(*initial_model_, data, annotated_data.notes);
    if (trace_.is_requested()) options_.observer = make_error_trace_observer(trace_.get_file());
    if (plot_file_.is_requested() || context.is_result_retained())
      options_.observer = make_error_recorder(error_curve_, options_.observer);
    auto training =
        try_until_stopped([&] { return backprop(data, options_, context.get_control()); });
    if (!training) {
      const Stopped stopped(training.error());
      network_file_.skip_output(context, stopped.what());
      plot_file_.skip_output(context, stopped.what());
      return context.report_undecided("outcome", stopped, "the first epoch ended");
    }
    const Backprop& run = context.retain_value(*std::move(training));
    report_results(annotated_data, run, context);
    if (network_file_.is_requested() && options_.harden && !run.hardening)
      context.warn("a limit was reached before hardening, so the sigmoid network is saved");
    if (run.outcome == BackpropOutcome::diverged) {
      context.hint(format_message("try a smaller {}", OptionReference{"rate"}));
    } else if (run.outcome == BackpropOutcome::stalled) {
      context.hint(format_message("try another {}, {} or {}", OptionReference{"seed"},
                                  OptionReference{"rate"}, OptionReference{"hidden"}));
    }
    network_file_.save_model(
        context, [&] { return make_model(run.final_network(), data, get_table_options()); });
    trace_.commit_file();
    return plot_file_.save_plot(context,
                                run.is_complete() ? ExitCode::answered : ExitCode::undecided,
                                [&](const Control&) { return plot_backprop(run, error_curve_); });
  }

  BackpropOptions options_;
  std::optional<std::uint64_t> max_stalled_epochs_;
  std::optional<bool> should_escape_;
  std::optional<bool> should_shuffle_;
  std::optional<bool> should_scale_;
  InputSource init_source_;
  std::optional<Model> initial_model_;
  TraceOutput trace_;
  EpochCurve error_curve_;
  ModelOutput network_file_;
  PlotOutput plot_file_;
};

}  // namespace

CommandEntry make_backprop_entry() {
  return {"backprop",
          "Train a sigmoid network, count its errors rigorously, and harden it",
          "percert backprop examples/data/iris.csv --hidden 8,4 --harden -o network.json",
          make_command<BackpropCommand>,
          {"weights", "threshold", "seed"}};
}

}  // namespace percert::inline backprop_module
