#include "command/table_command.hpp"
#include "percert/report/hardening.hpp"
#include "percert/report/network_plot.hpp"
#include "percert/report/prediction.hpp"
#include "percert/report/regression.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline prediction_module {
namespace {

class PredictCommand final : public Command {
  void declare_options(OptionBinder& options) override {
    options.add_input("MODEL", "", model_source_,
                      "A network file, or a JSON answer or certificate with weights");
    options.add_input("TABLE", "", record_.input, "The rows; columns are matched by name");
    options.add_flag("--harden", should_harden_, "First convert sigmoid to threshold units");
    network_file_.declare_option(options, "Save the hardened network");
    plot_file_.declare_option(options, "Plot the network, after hardening if requested");
    declare_table_options(options, record_.options);
  }

  ExitCode run(CommandContext& context) override {
    if (model_source_.is_standard_input() && record_.input.is_standard_input()) {
      throw_input_error(ErrorCode::invalid_option, "MODEL and TABLE cannot both be standard input");
    }
    if (!should_harden_ && network_file_.is_requested()) {
      throw_input_error(ErrorCode::invalid_option, "{} requires {}", OptionReference{"output"},
                        OptionReference{"harden", "true"});
    }
    network_file_.open_file(context);
    plot_file_.open_svg_file(context);
    const auto exit_code = try_until_stopped([&] { return run_prediction(context); });
    if (exit_code) return *exit_code;
    const Stopped stopped(exit_code.error());
    network_file_.skip_output(context, stopped.what());
    plot_file_.skip_output(context, stopped.what());
    return context.report_undecided("verdict", stopped, "the rows were evaluated");
  }

  ExitCode run_prediction(CommandContext& context) {
    Model& model = context.retain_value(read_model(model_source_, context.get_control()));
    const Dataset& data = context.retain_value(
        read_table_and_select_output(model, record_.input, record_.options, context.get_control()));
    context.result.warnings = data.warnings;
    record_.read_seconds = context.take_elapsed_seconds();
    const ExitCode exit_code = evaluate_model(model, data, context);
    network_file_.save_model(context, [&] { return model; });
    return plot_file_.save_plot(context, exit_code, [&](auto&) { return plot_network(model); });
  }

  /// With --harden, replaces `model.network` with the hardened network.
  ExitCode evaluate_model(Model& model, const Dataset& data, CommandContext& context) {
    const Control& control = context.get_control();
    if (should_harden_) {
      const Hardening& hardening = context.retain_value(harden(model, data, control));
      model.network = hardening.network;
      report_result(model, data, hardening, context);
      return get_exit_code(hardening.sigmoid_prediction);
    }
    if (model.options.regression) {
      report_result(model, data, context.retain_value(predict_values(model, data, control)),
                    context);
      return ExitCode::answered;
    }
    const Prediction& prediction = context.retain_value(predict(model, data, control));
    report_result(model, data, prediction, context);
    return get_exit_code(prediction);
  }

  template <class Result>
  void report_result(const Model& model, const Dataset& data, const Result& result,
                     CommandContext& context) {
    record_.solve_seconds = context.take_elapsed_seconds();
    const auto render_text = [&] {
      return explain(model, data, result) + "\n" + explain(data, record_.input.get_name(), false);
    };
    context.report_result(render_text,
                          [&] { return format_answer_json(model, data, result, record_); });
  }

  static ExitCode get_exit_code(const Prediction& prediction) {
    return prediction.undecided_rows.empty() ? ExitCode::answered : ExitCode::undecided;
  }

  bool should_harden_ = false;
  ModelOutput network_file_;
  PlotOutput plot_file_;
  InputSource model_source_;
  RunRecord record_;
};

}  // namespace

CommandEntry make_predict_entry() {
  return {"predict",
          "Evaluate a saved model on a table, exactly",
          "percert predict examples/data/wdbc_logistic.json examples/data/wdbc.csv",
          make_command<PredictCommand>,
          {"outputs", "error"}};
}

}  // namespace percert::inline prediction_module
