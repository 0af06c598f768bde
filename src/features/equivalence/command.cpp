#include <algorithm>

#include "command/table_command.hpp"
#include "percert/report/equivalence.hpp"
#include "support/message.hpp"

namespace percert::inline equivalence_module {
namespace {

class EquivalentCommand final : public Command {
  void declare_options(OptionBinder& options) override {
    options.add_input("A", "", first_source_, "A function, a unit or a network");
    options.add_input("B", "", second_source_,
                      "The second operand; named inputs are matched by name");
    options.add_input("--on", "TABLE", table_source_,
                      "Compare on these rows. Default: all binary inputs");
    using enum EquivalenceMethod;
    options.add_enum(
        "--method",
        {{"auto", automatic}, {"enumeration", enumeration}, {"half-sums", half_sums}, {"z3", z3}},
        method_, "Algorithm for all binary inputs. Default: auto");
    declare_table_options(options, table_options_);
  }

  ExitCode run(CommandContext& context) override {
    if (std::ranges::count_if(std::vector{first_source_, second_source_, table_source_},
                              &InputSource::is_standard_input) > 1) {
      throw_input_error(ErrorCode::invalid_option, "only one input can be standard input");
    }
    if (!table_source_.empty() && method_ != EquivalenceMethod::automatic) {
      throw_input_error(ErrorCode::invalid_option, "{} does not apply with {}",
                        OptionReference{"method"}, OptionReference{"on"});
    }
    const Control& control = context.get_control();
    // With a table, only `inputs` and `output_index` apply to the operands.
    TableOptions operand_options = table_source_.empty() ? table_options_ : TableOptions();
    operand_options.input_count = std::exchange(table_options_.input_count, std::nullopt);
    operand_options.output_index = table_options_.output_index;
    const auto [first_operand, second_operand] =
        read_operands(first_source_, second_source_, operand_options, control);
    auto& data = context.retain_value(std::optional<Dataset>());
    if (!table_source_.empty())
      data = read_table_for(first_operand, second_operand, table_source_, table_options_, control);
    if (data) context.result.warnings = data->warnings;
    const double read_seconds = context.take_elapsed_seconds();
    const EquivalenceResult& result = context.retain_value(
        data ? decide_equivalence(first_operand, second_operand, *data, control)
             : decide_equivalence(first_operand, second_operand, method_, control));
    const Dataset* const rows = data ? &*data : nullptr;
    context.report_result(
        [&, rows] {
          return explain(result, rows) +
                 (rows ? "\n" + explain(*rows, table_source_.get_name(), false) : "");
        },
        [&, rows, read_seconds, seconds = context.take_elapsed_seconds()] {
          return format_answer_json(result, rows, read_seconds, seconds);
        });
    return result.stopped ? ExitCode::undecided : ExitCode::answered;
  }

  InputSource first_source_;
  InputSource second_source_;
  InputSource table_source_;
  EquivalenceMethod method_ = EquivalenceMethod::automatic;
  TableOptions table_options_;
};

}  // namespace

CommandEntry make_equivalent_entry() {
  return {"equivalent", "Decide whether two functions, units or networks have the same outputs",
          "percert equivalent 'expr:a&b|a&c|b&c' 'game:[2;1,1,1]'",
          make_command<EquivalentCommand>};
}

}  // namespace percert::inline equivalence_module
