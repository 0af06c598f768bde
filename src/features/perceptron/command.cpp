#include <algorithm>

#include "command/table_command.hpp"
#include "command/trace_output.hpp"
#include "model/threshold_circuit.hpp"
#include "percert/report/training.hpp"
#include "report/text_format.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline perceptron_module {
namespace {

class TrainCommand final : public TableCommand {
 public:
  TrainCommand() : TableCommand("outcome") {}

 private:
  void declare_command_options(OptionBinder& options) override {
    options.add_enum("--ties", {{"negative", TieRule::negative}, {"mistake", TieRule::mistake}},
                     options_.ties, "A tied score is negative (default), or a mistake");
    options.add_number("--rate", "R", rate_, "Exact positive learning rate. Default: 1");
    options.add_input("--init", "zero|random|FILE", init_source_, "Initial weights. Default: zero",
                      {"zero", "random"});
    options.add_number("--bias-input", "B", bias_input_,
                       "An update changes the threshold by R * B^2. Default: 1");
    options.add_number("--fixed-threshold", "VALUE", options_.fixed_threshold, "Fix the threshold");
    options.add_flag("--shuffle", options_.shuffle, "Permute the rows in each epoch");
    options.add_count("--stop-error", 1, error_threshold_, "Stop below N misclassified rows");
    options.add_count("--max-epochs", 0, options_.max_epochs,
                      "Epoch limit. Default: a time limit of 10 seconds");
    options.add_flag("--bound", options_.bound, "Report Novikoff's bound on the updates");
    options.add_flag("--race", options_.race, "Compare with enumeration and the direct solver");
    trace_.declare_option(options, "Write the run as CSV");
    trace_.declare_granularity_option(options);
    options.add_flag("--replay", report_.replay, "Include the run in the certificate");
    options.add_input("--frozen", "NETWORK", frozen_source_,
                      "Train an output layer on this network's frozen hidden layers");
    options.add_flag("--all-layers", trains_all_layers_, "Train every layer of the given network");
    network_file_.declare_option(options, "Save the trained network");
    plot_file_.declare_option(options, "Plot the errors and weights by epoch");
  }

  void prepare_run(CommandContext& context) override {
    if (bias_input_ && options_.fixed_threshold) {
      throw_input_error(ErrorCode::invalid_option, "{} cannot be combined with {}",
                        OptionReference{"bias_input"}, OptionReference{"fixed_threshold"});
    }
    options_.rate = rate_.value_or(1);
    options_.bias_input = bias_input_.value_or(1);
    options_.random_start = init_source_ == "random";
    options_.seed = context.get_seed();
    options_.stop_error = error_threshold_.value_or(0);
    validate_options(options_);
    if (report_.replay && get_certificate_path().empty() && !context.is_result_retained()) {
      throw_input_error(ErrorCode::invalid_option, "{} requires {}", OptionReference{"replay"},
                        OptionReference{"certificate", "FILE"});
    }
    if (trains_all_layers_) validate_all_layers_options();
    open_files(context);
  }

  bool has_initial_model() const {
    return !init_source_.empty() && init_source_ != "zero" && init_source_ != "random";
  }

  void validate_all_layers_options() const {
    if (has_initial_model() != frozen_source_.empty()) {
      throw_input_error(ErrorCode::invalid_option, "{} requires exactly one network, from {} or {}",
                        OptionReference{"all_layers"}, OptionReference{"init"},
                        OptionReference{"frozen"});
    }
    if (trace_.is_requested() || plot_file_.is_requested() || !get_certificate_path().empty()) {
      throw_input_error(ErrorCode::invalid_option, "{} does not support {}, {} or {}",
                        OptionReference{"all_layers"}, OptionReference{"trace"},
                        OptionReference{"plot"}, OptionReference{"certificate"});
    }
  }

  void open_files(CommandContext& context) {
    plot_file_.open_svg_file(context);
    const Control& control = context.get_control();
    if (has_initial_model()) {
      initial_model_ = frozen_source_.empty()
                           ? read_model(init_source_, control)
                           : read_model_after_frozen_layers(init_source_, control);
      // Initial weights are trained further, so they need not be valid for the data.
      initial_model_->binary_inputs_only = false;
    }
    if (!frozen_source_.empty()) frozen_model_ = read_model(frozen_source_, control);
    if (frozen_model_ || trains_all_layers_)
      require_exact_activation(frozen_model_ ? frozen_model_->network : initial_model_->network);
    trace_.open_file(context);
    network_file_.open_file(context);
  }

  ExitCode solve_dataset(const Dataset& data, CommandContext& context) override {
    if (trains_all_layers_) return run_all_layers(data, context);
    if (!frozen_model_) return run_output_layer(data, context.retain_value(data), context);
    std::vector<std::string> notes;
    report_.frozen_layers = get_frozen_layers(bind_to_features(*frozen_model_, data, notes));
    auto hidden_result = try_until_stopped(
        [&] { return apply_frozen_layers(*report_.frozen_layers, data, context.get_control()); });
    if (!hidden_result) return context.report_undecided("outcome", hidden_result.error());
    Dataset& hidden_data = context.retain_value(*std::move(hidden_result));
    hidden_data.notes.append_range(notes);
    if (initial_model_ && initial_model_->network.layers.size() > 1)
      extract_output_layer(*initial_model_, data, hidden_data);
    return run_output_layer(data, hidden_data, context);
  }

  void extract_output_layer(Model& model, const Dataset& data, const Dataset& hidden_data) const {
    std::vector<std::string> notes;
    if (get_frozen_layers(bind_to_features(model, data, notes)) != report_.frozen_layers) {
      throw_input_error(ErrorCode::input_mismatch, "{} and {} differ in their hidden layers",
                        OptionReference{"init"}, OptionReference{"frozen"});
    }
    const Layer output_layer = model.network.layers.back();
    model = {.network = {output_layer.front().weights.size(), Activation::step, {output_layer}},
             .feature_names = hidden_data.feature_names,
             .has_header = true,
             .outputs = model.outputs};
  }

  /// `layer_data` is `data` after the frozen layers, if there are any.
  ExitCode run_output_layer(const Dataset& data, Dataset& layer_data, CommandContext& context) {
    if (initial_model_)
      options_.initial_units = make_initial_units(*initial_model_, layer_data, layer_data.notes);
    if (trace_.is_requested()) {
      options_.observer =
          make_training_trace_observer(trace_.get_file(), layer_data, trace_.get_granularity());
    }
    if (plot_file_.is_requested()) options_.observer = history_.observer(options_.observer);
    report_.results = train(layer_data, options_, context.get_control());
    if (report_.results.size() == 1) set_verdict(to_string(report_.results[0].outcome), context);
    report_results(layer_data, report_, context);
    trace_.commit_file();
    if (report_.results.size() > 1) {
      context.hint(format_message("{} shows the weights", get_target_selection_options(data)));
    } else if (const auto& forecast = report_.results[0].forecast;
               forecast && forecast->verdict == Verdict::undecided && !options_.bound) {
      context.hint(format_message("{} gives the forecast more time", OptionReference{"bound"}));
    }

    network_file_.save_model(context, [&] {
      Network network = report_.frozen_layers.value_or(Network{data.features.columns(), {}, {}});
      Layer& output_layer = network.layers.emplace_back();
      for (const Training& result : report_.results) output_layer.push_back(result.unit);
      Model model = make_model(std::move(network), data, get_table_options());
      model.binary_inputs_only = frozen_model_ && frozen_model_->binary_inputs_only;
      return model;
    });
    const bool is_undecided =
        std::ranges::contains(report_.results, Outcome::undecided, &Training::outcome);
    const ExitCode exit_code = is_undecided ? ExitCode::undecided : ExitCode::answered;
    return plot_file_.save_plot(context, exit_code, [&](const Control& control) {
      if (plot_file_.is_requested()) return plot_training(layer_data, report_.results, history_);
      return plot_training(layer_data, report_.results,
                           replay_training_history(layer_data, report_, control));
    });
  }

  ExitCode run_all_layers(const Dataset& data, CommandContext& context) {
    if (data.targets.size() != 1) {
      throw_input_error(ErrorCode::ambiguous_input, "{} trains one output; select it with {} or {}",
                        OptionReference{"all_layers"}, OptionReference{"positive"},
                        OptionReference{"output_index"});
    }
    Dataset& annotated_data = context.retain_value(data);
    const Model& model = initial_model_ ? *initial_model_ : frozen_model_.value();
    const Network initial_network = bind_to_features(model, data, annotated_data.notes);
    if (initial_network.get_output_count() == 1)
      match_model_outputs(model, data, annotated_data.notes);
    const auto& run = context.retain_value(NetworkTrainingReport{
        options_, train_all_layers(initial_network, data.features, data.targets[0].labels, options_,
                                   context.get_control())});
    report_results(annotated_data, run, context);
    if (!network_file_.is_requested())
      context.hint(format_message("{} saves the network", OptionReference{"output", "NETWORK"}));
    network_file_.save_model(
        context, [&] { return make_model(run.result.network, data, get_table_options()); });
    return run.result.exhausted_limit ? ExitCode::undecided : ExitCode::answered;
  }

  TrainingReport report_;
  TrainingOptions& options_ = report_.options;
  std::optional<Rational> rate_;
  InputSource init_source_ = "zero";
  std::optional<Rational> bias_input_;
  std::optional<std::uint64_t> error_threshold_;
  InputSource frozen_source_;
  bool trains_all_layers_ = false;
  std::optional<Model> initial_model_;
  std::optional<Model> frozen_model_;
  TraceOutput trace_;
  TrainingHistory history_;
  ModelOutput network_file_;
  PlotOutput plot_file_;
};

}  // namespace

CommandEntry make_train_entry() {
  return {"train",
          "Train a perceptron in exact arithmetic, until it converges or provably cycles",
          "percert train examples/data/iris.csv --positive setosa --trace run.csv",
          make_command<TrainCommand>,
          {"weights", "threshold", "multiplier", "rate", "bias_input", "shuffle_seed",
           "update_bound", "radius_squared", "margin_squared"}};
}

}  // namespace percert::inline perceptron_module
