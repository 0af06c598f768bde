#include "percert/report/theorems.hpp"

#include <fmt/ranges.h>

#include "command/table_command.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline theorems_module {
namespace {

class TheoremsCommand final : public TableCommand {
 public:
  TheoremsCommand() : TableCommand("status") {}

 private:
  bool supports_certificate() const override { return false; }

  void declare_command_options(OptionBinder& options) override {
    options.add_list("--only", "NAME,...", only_list_,
                     fmt::format("Check only these of: {}", fmt::join(get_theorem_names(), ", ")));
    options.add_list("--skip", "NAME,...", skip_list_, "Check all but these");
    options.add_enum("--ties", {{"negative", TieRule::negative}, {"mistake", TieRule::mistake}},
                     options_.ties, "Tie rule of training. Default: negative");
    options.add_text("--budget", "SECONDS", budget_text_, "Time for each theorem. Default: 2");
    options.add_count("--max-epochs", 1, options_.max_epochs,
                      "Epoch limit of each run. Default: derived from the budget");
    options.add_text("--certificates", "DIR", output_directory_, "Write the certificates to DIR");
  }

  void prepare_run(CommandContext& /*context*/) override {
    options_.only = split_option_list(only_list_);
    options_.skip = split_option_list(skip_list_);
    if (!budget_text_.empty())
      options_.budget_seconds = parse_seconds_option("budget", budget_text_);
    validate_options(options_);
    // An unwritable directory should fail before the computation.
    TheoremReport empty_report;
    if (!output_directory_.empty()) save_certificates({}, empty_report, output_directory_);
  }

  ExitCode solve_dataset(const Dataset& data, CommandContext& context) override {
    auto& result = context.retain_value(check_theorems(data, options_, context.get_control()));
    try {
      if (!output_directory_.empty()) write_certificates(data, result, context);
    } catch (const InputError&) {
      report_results(data, result, context);
      throw;
    }
    report_results(data, result, context);
    if (!output_directory_.empty() && result.certificates.empty()) {
      context.warn("no certificate to write to " + escape_unprintable(output_directory_));
    }
    if (result.get_status() == TheoremStatus::fails) return ExitCode::rejected;
    if (result.get_status() != TheoremStatus::undecided) return ExitCode::answered;
    context.hint(format_message("raise {} or {}, or omit undecided theorems with {}",
                                OptionReference{"budget"}, OptionReference{"max_epochs"},
                                OptionReference{"skip"}));
    return ExitCode::undecided;
  }

  void write_certificates(const Dataset& data, TheoremReport& result, CommandContext& context) {
    for (const auto& [name, certified_result] : result.certificates) {
      context.get_file_registry().add_output("certificates", output_directory_ + "/" + name);
    }
    save_certificates(data, result, output_directory_, get_run_record(context),
                      context.get_control());
  }

  std::string only_list_;
  std::string skip_list_;
  std::string budget_text_;
  std::string output_directory_;
  TheoremOptions options_;
};

}  // namespace

CommandEntry make_theorems_entry() {
  return {"theorems",
          "Check the classical perceptron theorems on a table or a function",
          "percert theorems examples/data/iris.csv --positive setosa --certificates proofs",
          make_command<TheoremsCommand>,
          {"numbers"},
          {"numbers"}};
}

}  // namespace percert::inline theorems_module
