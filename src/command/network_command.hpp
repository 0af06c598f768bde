// The base class of commands that build a network from a table or a Boolean function.
#pragma once

#include "command/table_command.hpp"

namespace percert::inline command_module {

/// `Derived::solve_and_report(data, context)` accepts both a Dataset and a BooleanFunction.
template <class Derived>
class NetworkCommand : public TableCommand {
  friend Derived;
  NetworkCommand() : TableCommand("verdict") {}

 protected:
  /// Returns a model with the names of `data`, and `output_count` units without weights.
  Model make_metadata(const Dataset& data, std::size_t output_count) const {
    return make_model({data.features.columns(), Activation::step, {Layer(output_count)}}, data,
                      get_table_options());
  }
  static Model make_metadata(const BooleanFunction& data, std::size_t output_count) {
    return make_model({data.get_input_count(), Activation::step, {Layer(output_count)}}, data);
  }

  void skip_outputs(CommandContext& context, const std::string& reason) {
    network_file_.skip_output(context, reason);
    plot_.skip_output(context, reason);
  }

  ModelOutput network_file_;
  PlotOutput plot_;

 private:
  void prepare_run(CommandContext& context) final {
    network_file_.open_file(context);
    plot_.open_svg_file(context);
  }
  ExitCode solve_dataset(const Dataset& data, CommandContext& context) final {
    return static_cast<Derived&>(*this).solve_and_report(data, context);
  }
  ExitCode solve_function(const BooleanFunction& function, CommandContext& context) final {
    return static_cast<Derived&>(*this).solve_and_report(function, context);
  }
};

}  // namespace percert::inline command_module
