#include "percert/report/integerize.hpp"

#include "command/table_command.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline integerize_module {
namespace {

/// Parses "LOW,HIGH", "LOW:HIGH" or "LOW..HIGH".
std::array<Integer, 2> parse_input_range(const std::string& text) {
  const OptionReference option{"input_range"};
  const std::size_t dots_position = text.find("..");
  const std::size_t separator_index = std::min(dots_position, text.find_first_of(",:"));
  if (separator_index == std::string::npos)
    throw_input_error(ErrorCode::invalid_option, "{}: expected LOW,HIGH", option);
  const auto parse_bound = [&](const std::string& bound) {
    const Rational value = parse_number_option(option.name, bound);
    if (denominator(value) == 1) return numerator(value);
    throw_input_error(ErrorCode::invalid_option,
                      "{}: {} is not an integer; the range applies after scaling", option, bound);
  };
  return {parse_bound(text.substr(0, separator_index)),
          parse_bound(text.substr(separator_index + (separator_index == dots_position ? 2 : 1)))};
}

void add_hints(const Decisions& decisions, const Integerization& result, CommandContext& context) {
  const auto has_asymmetric_weights = [](const IntegerWeights& unit) {
    return !unit.weights.empty() && !unit.preserves_types();
  };
  if (result.model && std::ranges::any_of(result.units[0], has_asymmetric_weights)) {
    context.hint(format_message("{} gives symmetric inputs equal weights",
                                OptionReference{"preserve_types", "true"}));
  }
  if (result.verdict == IntegerVerdict::too_few_bits && decisions.quantization &&
      decisions.quantization->scale > decisions.threshold_scale) {
    context.hint(format_message("{} allows a threshold in finer units, which may need fewer bits",
                                OptionReference{"input_scale"}));
  } else if (!result.model && !result.stopped && decisions.rounded_row_offset != 0) {
    context.hint(format_message("a larger {} reduces the quantization error",
                                OptionReference{"input_scale"}));
  }
}

class IntegerizeCommand final : public Command {
  void declare_options(OptionBinder& options) override {
    using enum IntegerMethod;
    DecisionSource& source = record_.source;
    options.add_input("INPUT", "", source.input,
                      "A model, a voting game, a Boolean function or a labeled table");
    options.add_input("--on", "TABLE", source.table,
                      "Preserve the decisions on these rows. Default: all binary inputs");
    options.add_enum("--method", {{"proof", proof}, {"compact", compact}, {"minimal", minimal}},
                     options_.method, "Algorithm. Default: minimal for games, otherwise compact");
    options.add_enum("--minimize", {{"sum", Minimize::sum}, {"max", Minimize::max}},
                     options_.minimize,
                     "Minimize the sum (default) or the maximum of the absolute weights");
    options.add_flag("--preserve-types", options_.preserve_types,
                     "Give symmetric inputs equal absolute weights");
    options.add_count("--bits", 1, weight_bits_, "Bit width of the weights: 8 allows -127 to 127");
    options.add_number("--input-scale", "S", source.quantization.scale,
                       "Quantize each input to round(value * S). Default: a lossless scale");
    options.add_option(
        "--input-range", "LOW,HIGH",
        [&source](const std::string& text) { source.quantization.range = parse_input_range(text); },
        "Range of the quantized inputs. Default: the table's");
    network_file_.declare_option(options, "Save the integer model");
    certificate_.declare_option(options);
    declare_table_options(options, source.options);
  }

  ExitCode run(CommandContext& context) override {
    options_.bits = weight_bits_;
    network_file_.open_file(context);
    certificate_.open_file(context);
    try {
      auto read_result =
          try_until_stopped([&] { return read_decisions(record_.source, context.get_control()); });
      if (!read_result) return context.report_undecided("verdict", read_result.error());
      const Decisions& decisions = context.retain_value(*std::move(read_result));
      record_warnings(decisions.kept, record_.source.input, context);
      record_.read_seconds = context.take_elapsed_seconds();
      const Integerization& result =
          context.retain_value(integerize(decisions, options_, context.get_control()));
      record_.solve_seconds = context.take_elapsed_seconds();
      context.report_result([&] { return explain(decisions, result); },
                            [&] { return format_answer_json(decisions, result, record_); });
      add_hints(decisions, result, context);
      network_file_.save_output(context, [&](OutputFile& file, const Control&) {
        if (!result.model) throw OutputUnavailable("no integer weights were found");
        write_model(DeviceModel{*result.model, decisions.quantization}, file);
      });
      certificate_.save_output(context, [&](OutputFile& file, const Control&) {
        if (!has_certificate(decisions, result)) throw OutputUnavailable("no claim is proven");
        write_certificate(decisions, result, record_, file);
      });
      const bool is_undecided = result.stopped || result.verdict == IntegerVerdict::undecided;
      return is_undecided ? ExitCode::undecided : ExitCode::answered;
    } catch (const UndecidedTie& tie) {
      context.report_result([tie] { return "Undecided: " + std::string(tie.what()) + ".\n"; },
                            [tie, seconds = context.take_elapsed_seconds()] {
                              return format_answer_json(tie, seconds);
                            });
      return ExitCode::undecided;
    }
  }

  IntegerizeRecord record_;
  IntegerizeOptions options_;
  std::optional<std::uint64_t> weight_bits_;
  CertificateOutput certificate_;
  ModelOutput network_file_;
};

}  // namespace

CommandEntry make_integerize_entry() {
  return {"integerize",
          "Find integer weights that preserve every decision of a model, game or table",
          "percert integerize 'game:[12;4,4,4,2,2,1]' --certificate proof.json",
          make_command<IntegerizeCommand>,
          {"weights", "threshold", "multiplier", "objective", "lower_bound", "quota", "times",
           "threshold_scale", "input_scale", "input_range", "S0", "S1", "tolerance", "reach",
           "delta", "approximations", "error"}};
}

}  // namespace percert::inline integerize_module
