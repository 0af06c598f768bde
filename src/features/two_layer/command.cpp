#include "percert/report/two_layer.hpp"

#include "command/network_command.hpp"
#include "support/limits.hpp"
#include "support/stop.hpp"

namespace percert::inline two_layer_module {
namespace {

class TwoLayerCommand final : public NetworkCommand<TwoLayerCommand> {
 public:
  void declare_command_options(OptionBinder& options) override {
    using enum TwoLayerForm;
    options.add_enum("--form",
                     {{"polynomial", polynomial}, {"perfect-dnf", perfect_dnf}, {"cover", cover}},
                     form_, "One hidden unit per monomial (default), minterm or prime implicant");
    options.add_flag("--explain", should_explain_, "Print the derivation (with JSON, on stderr)");
    network_file_.declare_option(options, "Save the network");
    plot_.declare_option(options, "Draw the network");
  }

  template <class Data>
  ExitCode solve_and_report(const Data& data, CommandContext& context) {
    auto build_result =
        try_until_stopped([&] { return build_two_layer(data, form_, context.get_control()); });
    if (!build_result) {
      plot_.skip_output(context, Stopped(build_result.error()).what());
      return context.report_undecided("verdict", build_result.error(), "the network was built");
    }
    const TwoLayerNetwork& network = context.retain_value(*std::move(build_result));
    if (network_file_.is_requested() && !network.is_contradictory()) require_writable(network);
    report_results(data, network, context);
    if (should_explain_) add_steps([&] { return explain_steps(data, network); }, context);
    if (network.is_contradictory()) {
      skip_outputs(context, "the table is contradictory");
      return ExitCode::answered;
    }
    network_file_.save_output(context, [&](OutputFile& file, const Control& control) {
      write_two_layer(network, make_metadata(data, network.outputs.size()), file, control);
    });
    if (network_file_.is_requested() && network.get_weight_count() > limits::weights)
      context.warn("the saved network exceeds the weight limit of the model reader");
    return plot_.save_plot(context, ExitCode::answered, [&](const Control&) {
      return plot_network(network, make_metadata(data, network.outputs.size()));
    });
  }

 private:
  static void add_steps(const std::function<std::string()>& format_steps, CommandContext& context) {
    if (context.is_result_retained()) {
      context.result.render_text = [render_base = context.result.render_text, format_steps] {
        return render_base() + format_steps();
      };
    } else if (context.is_json_output()) {
      context.warn("derivation:" + format_steps());
    } else {
      context.print_text(format_steps());
    }
  }

  TwoLayerForm form_ = TwoLayerForm::polynomial;
  bool should_explain_ = false;
};

}  // namespace

CommandEntry make_two_layer_entry() {
  return {"two-layer",
          "Build a two-layer perceptron equivalent to a function, binary table or network",
          "percert two-layer 'expr:a^b' --explain -o network.json",
          make_command<TwoLayerCommand>,
          {"threshold", "coefficient", "constant", "multiplier"}};
}

}  // namespace percert::inline two_layer_module
