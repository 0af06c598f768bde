#include "percert/report/order.hpp"

#include <algorithm>

#include "command/network_command.hpp"
#include "report/text_format.hpp"
#include "support/message.hpp"

namespace percert::inline order_module {
namespace {

class OrderCommand final : public NetworkCommand<OrderCommand> {
 public:
  void declare_command_options(OptionBinder& options) override {
    network_file_.declare_option(options, "Save a network of minimal order");
    plot_.declare_option(options, "Draw that network");
  }

  template <class Data>
  ExitCode solve_and_report(const Data& data, CommandContext& context) {
    const auto& orders = context.retain_value(find_order(data, context.get_control()));
    report_results(data, orders, context);
    if (orders.size() > 1) {
      Message selectors = OptionReference{"output_index", "K"};
      if constexpr (std::same_as<Data, Dataset>) selectors = get_target_selection_options(data);
      context.hint(format_message("{} shows the evidence for one output", selectors));
    }
    const auto is_stopped = [](const OrderResult& order) { return order.stopped.has_value(); };
    const auto is_found = [](const auto& order) { return order.verdict == Verdict::separable; };
    if (!std::ranges::all_of(orders, is_found)) {
      skip_outputs(context, "no order was found");
      return std::ranges::any_of(orders, is_stopped) ? ExitCode::undecided : ExitCode::answered;
    }
    network_file_.save_model(context, [&] {
      Model model = make_metadata(data, orders.size());
      model.network = make_order_network(orders, model.network.input_count);
      model.binary_inputs_only = true;  // A unit computes a product only on binary inputs.
      return model;
    });
    return plot_.save_plot(context, ExitCode::answered, [&](const Control&) {
      return plot_network(orders, make_metadata(data, orders.size()));
    });
  }
};

}  // namespace

CommandEntry make_order_entry() {
  return {"order",
          "Find the order (polynomial threshold degree) of a Boolean function",
          "percert order family:parity:4 -o network.json",
          make_command<OrderCommand>,
          {"threshold", "coefficient", "multiplier"}};
}

}  // namespace percert::inline order_module
