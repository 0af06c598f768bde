// The base class of commands that read a table, solve, write a certificate and report.
#pragma once

#include "command/command.hpp"
#include "command/optional_output.hpp"
#include "percert/function.hpp"
#include "percert/report/answer.hpp"
#include "percert/report/explain.hpp"

namespace percert::inline command_module {

void declare_table_options(OptionBinder& options, TableOptions& table_options);

/// Copies the warnings of `input`, which was read from `source`, to `context.result`.
void record_warnings(const DatasetOrFunction& input, const InputSource& source,
                     CommandContext& context);

class TableCommand : public Command {
 public:
  void declare_options(OptionBinder& options) final;
  ExitCode run(CommandContext& context) final;
  std::string_view get_verdict_key() const final { return verdict_key_; }

 protected:
  /// `verdict_key` is the JSON key that is set to "undecided" at a limit.
  explicit TableCommand(std::string_view verdict_key) : verdict_key_(verdict_key) {}

  virtual void declare_command_options(OptionBinder& options) = 0;
  /// False for a command without a --certificate option.
  virtual bool supports_certificate() const { return true; }
  /// Checks the options before the input is read.
  virtual void prepare_run(CommandContext& /*context*/) {}
  /// A command that streams its input returns an exit code here; the input is then not loaded.
  virtual std::optional<ExitCode> solve_streaming(CommandContext& /*context*/) { return {}; }
  /// Solves, and calls `report_results`. `context` owns `data`.
  virtual ExitCode solve_dataset(const Dataset& data, CommandContext& context) = 0;
  /// The same for a Boolean function. The default expands it to rows and calls `solve_dataset`.
  virtual ExitCode solve_function(const BooleanFunction& function, CommandContext& context);

  /// Data is Dataset or BooleanFunction. `data` and `results` must outlive `context.result`.
  template <class Data, class Results>
  void report_results(const Data& data, const Results& results, CommandContext& context) {
    get_run_record(context);
    certify_and_report(
        [this, &data, &results] {
          return explain(data, results) + "\n" + explain(data, record_.input.get_name());
        },
        [this, &data, &results] { return Answer(data, results, record_); }, context);
  }

  /// Makes `verdict` available to the front end without rendering the JSON.
  void set_verdict(std::string_view verdict, CommandContext& context) const {
    context.result.verdict_key = verdict_key_;
    context.result.verdict = verdict;
  }

  /// The first call stops the timer for `solve_seconds`.
  const RunRecord& get_run_record(CommandContext& context) {
    if (record_.solve_seconds == 0) record_.solve_seconds = context.take_elapsed_seconds();
    return record_;
  }

  const InputSource& get_input() const { return record_.input; }
  const TableOptions& get_table_options() const { return record_.options; }
  /// For a table option that only this command declares.
  TableOptions& get_mutable_table_options() { return record_.options; }
  const std::string& get_certificate_path() const { return certificate_.get_path(); }

 private:
  void certify_and_report(ReportRenderer render_text, std::function<Answer()> create_answer,
                          CommandContext& context);

  std::string_view verdict_key_;
  RunRecord record_;
  CertificateOutput certificate_;
};

}  // namespace percert::inline command_module
