// The command-line front end's context: standard output, signals and the progress line.
#pragma once

#include "command/command.hpp"

namespace percert::cli {

/// Prints "percert: LABEL: MESSAGE" on standard error, with options rendered as flags.
void print_diagnostic(std::string_view label, const Message& message);

class TerminalContext final : public CommandContext {
 public:
  ~TerminalContext() override { clear_progress(); }

  void declare_json_option(OptionBinder& options);
  /// The first Ctrl-C cancels the run gracefully; a second one terminates the process.
  ExitCode run_with_signal_handlers(Command& command);

 private:
  bool is_result_retained() const override { return false; }
  bool is_json_output() const override { return is_json_output_; }
  /// A failure is reported after the run, so that the output files are still written.
  bool print_text(std::string_view text) override;
  void print_result() override;
  void warn(const Message& message) override;
  void hint(const Message& message) override;

  void show_progress(std::string_view line);
  void clear_progress();

  bool is_json_output_ = false;
  Control::Clock::time_point start_time_ = Control::Clock::now();
  bool is_progress_shown_ = false;
  bool has_stdout_failed_ = false;
  std::optional<StopReason> stdout_stop_reason_;  ///< The limit at which the reader had stalled.
};

}  // namespace percert::cli
