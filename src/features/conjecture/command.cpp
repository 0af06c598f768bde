#include <filesystem>

#include "command/command.hpp"
#include "percert/report/conjecture.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline conjecture_module {
namespace {

class RefuteCommand final : public Command {
  void declare_options(OptionBinder& options) override {
    options.add_object(
        "CONJECTURE", conjecture_,
        "A formula over n, threshold, unate, monotone, regular, self_dual, symmetric, "
        "asummable(k), order, terms, max_weight, weight_sum, updates, epochs, period");
    options.add_count("--inputs", 1, max_inputs_, "Search up to this many inputs. Default: 4");
    options.add_count("--max-functions", 0, max_functions_,
                      "Sample any space that may exceed this size. Default: 100000000");
    options.add_count("--samples", 1, sample_count_,
                      "Random functions for each sampled space. Default: 10000");
    options.add_enum("--ties", {{"negative", TieRule::negative}, {"mistake", TieRule::mistake}},
                     tie_rule_, "Tie rule of training. Default: negative");
    options.add_count("--max-epochs", 1, max_epochs_, "Training epoch limit. Default: 100000");
    options.add_text("--certificates", "DIR", output_directory_,
                     "Write certificates for the counterexample's properties to DIR");
  }

  RefuteOptions make_options(const Conjecture& conjecture, std::uint64_t seed) const {
    if (!conjecture.uses_training && (tie_rule_ || max_epochs_)) {
      throw_input_error(ErrorCode::invalid_option,
                        "{} and {} apply only to the properties updates, epochs and period",
                        OptionReference{"ties"}, OptionReference{"max_epochs"});
    }
    const RefuteOptions defaults;
    return {.inputs = max_inputs_.value_or(defaults.inputs),
            .max_functions = max_functions_.value_or(defaults.max_functions),
            .sample_count = sample_count_.value_or(defaults.sample_count),
            .seed = seed,
            .ties = tie_rule_.value_or(defaults.ties),
            .max_epochs = max_epochs_.value_or(defaults.max_epochs)};
  }

  // Called first, so that an unwritable directory fails before a long search.
  void create_output_directory(const CommandContext& context) const {
    std::error_code error;
    std::filesystem::create_directories(output_directory_, error);
    if (error)
      throw_input_error(ErrorCode::io_error, "{}: cannot write: {}",
                        escape_unprintable(output_directory_), error.message());
    const OutputFile probe_file(output_directory_ + "/threshold.json", context.get_control());
  }

  void write_certificates(const Refutation& refutation, CommandContext& context) const {
    auto properties = refutation.counterexample.value_or(Counterexample()).properties;
    std::erase_if(properties, [](const PropertyValue& property) { return !property.proof; });
    const auto get_path = [&](const PropertyValue& property) {
      return output_directory_ + "/" + property.name + ".json";
    };
    for (const PropertyValue& property : properties) {
      context.get_file_registry().add_output("certificates", get_path(property));
    }
    for (const PropertyValue& property : properties) {
      OutputFile file(get_path(property), context.get_control());
      write_certificate(refutation.counterexample->table, *property.proof, file);
    }
    if (properties.empty())
      context.warn("no certificate to write to " + escape_unprintable(output_directory_));
  }

  ExitCode run(CommandContext& context) override {
    const auto conjecture = conjecture_.holds ? conjecture_ : parse_conjecture(conjecture_.text);
    const RefuteOptions options = make_options(conjecture, context.get_seed());
    if (!output_directory_.empty()) create_output_directory(context);
    const auto& result = context.retain_value(refute(conjecture, options, context.get_control()));
    context.report_result([&] { return explain(result); },
                          [&, seconds = context.take_elapsed_seconds()] {
                            return format_answer_json(result, seconds);
                          });
    if (!output_directory_.empty()) write_certificates(result, context);
    return result.verdict == SearchVerdict::undecided ? ExitCode::undecided : ExitCode::answered;
  }

  Conjecture conjecture_;
  std::string output_directory_;
  std::optional<TieRule> tie_rule_;
  std::optional<std::uint64_t> max_inputs_;
  std::optional<std::uint64_t> max_functions_;
  std::optional<std::uint64_t> sample_count_;
  std::optional<std::uint64_t> max_epochs_;
};

}  // namespace

CommandEntry make_refute_entry() {
  return {"refute", "Search for a counterexample to a conjecture about Boolean functions",
          "percert refute 'threshold -> max_weight <= n' --inputs 7", make_command<RefuteCommand>};
}

}  // namespace percert::inline conjecture_module
