#include "command/command_context.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <system_error>

#include "command/command.hpp"
#include "percert/report/answer.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"
#include "support/utf8.hpp"

namespace percert::inline command_module {

void CommandContext::declare_options(OptionBinder& options) {
  options.begin_group("Options");
  const auto parse_time_limit = [this](auto& text) {
    time_limit_ = parse_seconds_option("time_limit", text);
  };
  options.add_option("--time-limit", "SECONDS", parse_time_limit,
                     "Stop after this time, with exit code 3");
  options.add_count("--threads", 1, thread_count_, "Default: all cores. Does not affect results");
  options.add_count("--seed", 0, seed_, "Random seed. Default: 0");
}

ExitCode CommandContext::run_command(Command& command, Control control) {
  constexpr std::uint64_t max_thread_count = 1024;
  control_ = std::move(control);
  control_.threads = static_cast<unsigned>(std::min(thread_count_.value_or(0), max_thread_count));
  if (time_limit_) control_ = control_.within(*time_limit_);
  timer_start_ = Control::Clock::now();
  const struct OpenFilesGuard {
    std::list<OutputFile>& files;
    ~OpenFilesGuard() { files.clear(); }
  } guard{outputs_};
  file_registry_.add_command_files(command);
  if (!is_result_retained()) file_registry_.require_stdout_not_input();
  const ExitCode exit_code = run_until_limit(command);
  if (exit_code == ExitCode::undecided) {
    // A later step must not mistake an older model for this run's. Other stale outputs only warn.
    stale_outputs_.clear();
    if (const auto path = file_registry_.find_unreplaced_output("output"))
      add_stale_output(escape_unprintable(*path));
  }
  if (exit_code == ExitCode::rejected || stale_outputs_.empty()) return exit_code;
  throw_input_error(
      ErrorCode::file_conflict,
      "{}: kept from an earlier run, and not a result of this one; remove it or use another path",
      fmt::to_string(fmt::join(stale_outputs_, ", ")));
}

ExitCode CommandContext::run_until_limit(Command& command) try {
  const auto exit_code = try_until_stopped([&] { return command.run(*this); });
  if (exit_code == ExitCode::answered && is_output_stopped_) return ExitCode::undecided;
  if (exit_code) return *exit_code;
  const Stopped stopped(exit_code.error());
  if (!result.render_json)
    return report_undecided(command.get_verdict_key(), stopped, "the files were read or written");
  warn(fmt::format("{} before the output files were written", stopped.what()));
  return ExitCode::undecided;
} catch (const std::system_error& error) {
  // EAGAIN is the error of a thread whose stack cannot be allocated.
  const bool is_eagain = error.code() == std::errc::resource_unavailable_try_again;
  if (is_eagain || error.code() == std::errc::not_enough_memory) throw std::bad_alloc();
  throw;
}

double CommandContext::take_elapsed_seconds() {
  const auto previous_start = std::exchange(timer_start_, Control::Clock::now());
  return std::chrono::duration<double>(timer_start_ - previous_start).count();
}

void CommandContext::report_result(ReportRenderer render_text, ReportRenderer render_json) {
  result.render_text = std::move(render_text);
  result.render_json = std::move(render_json);
  print_result();
}

ExitCode CommandContext::report_undecided(std::string_view verdict_key, const Stopped& stopped,
                                          std::string_view pending_stage) {
  for (const Message& output : file_registry_.describe_existing_outputs()) {
    warn(format_message("{} is from an earlier run, and not a result of this one", output));
  }
  const double seconds = take_elapsed_seconds();
  report_result(
      [=] { return fmt::format("Undecided: {} before {}.\n", stopped.what(), pending_stage); },
      [=] { return format_undecided_read_json(verdict_key, stopped.get_reason(), seconds); });
  return ExitCode::undecided;
}

}  // namespace percert::inline command_module
