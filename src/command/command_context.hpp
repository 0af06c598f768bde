// The context of one command run: its limits, timer, files, result and front end.
#pragma once

#include <list>
#include <memory>
#include <stdexcept>

#include "command/file_registry.hpp"
#include "command/options.hpp"
#include "percert/io/output_file.hpp"

namespace percert::inline command_module {

enum class ExitCode { answered, rejected, bad_input, undecided, internal_error };

/// Thrown when a result has no certificate, model or plot. The message gives the reason.
class OutputUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Writes and commits a file. Throws OutputUnavailable, InputError, and Stopped at a limit.
using OutputWriter = std::function<void(OutputFile&, const Control&)>;

using ReportRenderer = std::function<std::string()>;

/// Each format is rendered on demand. The functions have no side effects on the result, and are
/// valid for the lifetime of the command and its context.
struct CommandResult {
  ReportRenderer render_text;
  ReportRenderer render_json;
  /// True if the text goes to standard error, because standard output is reserved for file content.
  bool is_text_diagnostic = false;

  std::vector<std::string> warnings;  ///< From the input reader; notes in the text and the JSON.

  OutputWriter write_certificate, write_model, write_plot;  ///< Empty if there is no such output.

  std::string_view verdict_key, verdict;  ///< Set if available without rendering the JSON.
};

class CommandContext {
 public:
  CommandContext() = default;
  CommandContext(const CommandContext&) = delete;
  CommandContext& operator=(const CommandContext&) = delete;
  virtual ~CommandContext() = default;

  /// Declares --time-limit, --threads and --seed.
  void declare_options(OptionBinder& options);
  /// Runs `command`, and then removes its uncommitted output files. `control` supplies the front
  /// end's cancellation flag and progress callback.
  ExitCode run_command(Command& command, Control control);

  const Control& get_control() const { return control_; }
  std::uint64_t get_seed() const { return seed_.value_or(0); }
  /// Returns the seconds since the previous call, or since the start of the run.
  double take_elapsed_seconds();

  /// Opens an output file that stays open until the run ends.
  OutputFile& open_file(const std::string& path) { return outputs_.emplace_back(path, control_); }
  FileRegistry& get_file_registry() { return file_registry_; }
  const FileRegistry& get_file_registry() const { return file_registry_; }
  /// Records that an older file remains at an output path. An answered run then ends with
  /// InputError, after its other outputs are written.
  void add_stale_output(std::string path) { stale_outputs_.push_back(std::move(path)); }
  /// Records that a limit prevented writing an output. An answered run then ends as undecided.
  void mark_output_stopped() { is_output_stopped_ = true; }

  /// Moves `value` into storage that lives as long as `result`, whose functions may refer to it.
  template <class Value>
  Value& retain_value(Value value) {
    return *static_cast<Value*>(
        retained_values_.emplace_back(std::make_shared<Value>(std::move(value))).get());
  }

  /// Sets the result's text and JSON renderers, and prints the result.
  void report_result(ReportRenderer render_text, ReportRenderer render_json);
  /// Reports a limit that was reached before any partial result existed.
  ExitCode report_undecided(std::string_view verdict_key, const Stopped& stopped,
                            std::string_view pending_stage = "the input was read");
  ExitCode report_undecided(std::string_view verdict_key, StopReason reason,
                            std::string_view pending_stage = "the input was read") {
    return report_undecided(verdict_key, Stopped(reason), pending_stage);
  }

  /// Reports a problem that is not part of the result.
  virtual void warn(const Message& message) = 0;
  /// Suggests a next step to a reader of the result's text. JSON output omits it.
  virtual void hint(const Message& message) = 0;
  /// True if the front end reads the result after the run; false if it prints during the run.
  virtual bool is_result_retained() const = 0;
  /// For a front end that prints. `print_text` returns false after a write error.
  virtual bool is_json_output() const { return false; }
  virtual bool print_text(std::string_view /*text*/) { return true; }
  virtual void print_result() {}

  CommandResult result;

 private:
  ExitCode run_until_limit(Command& command);

  std::optional<std::uint64_t> thread_count_, seed_;
  std::optional<double> time_limit_;
  Control control_;
  Control::Clock::time_point timer_start_;
  FileRegistry file_registry_;
  std::list<OutputFile> outputs_;
  std::vector<std::string> stale_outputs_;
  bool is_output_stopped_ = false;
  std::vector<std::shared_ptr<void>> retained_values_;
};

}  // namespace percert::inline command_module
