#include "cli/terminal_context.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "formats/unbuffered_output.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::cli {
namespace {

std::atomic<bool> is_interrupted = false;

/// A signal that was ignored at the start, as under nohup, stays ignored.
void install_cancel_handler(int signal_number) {
  struct sigaction action{};
  sigaction(signal_number, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_handler = [](int) { is_interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  sigaction(signal_number, &action, nullptr);
}

std::string format_flag(const OptionReference& option) {
  if (option.name.front() < 'a') return option.name;  // A positional argument.
  std::string flag = (option.value == "false" ? "--no-" : "--") + option.name;
  std::ranges::replace(flag, '_', '-');
  const bool has_value = !option.value.empty() && option.value != "true" && option.value != "false";
  return has_value ? flag + " " + option.value : flag;
}

}  // namespace

void print_diagnostic(std::string_view label, const Message& message) {
  std::fputs(fmt::format("percert: {}: {}\n", label, message.render(format_flag)).c_str(), stderr);
}

void TerminalContext::declare_json_option(OptionBinder& options) {
  options.add_flag("--json", is_json_output_, "Print one JSON object instead of text");
}

ExitCode TerminalContext::run_with_signal_handlers(Command& command) {
  Control run_control;
  run_control.cancel = &is_interrupted;
  if (isatty(STDERR_FILENO) != 0)
    run_control.progress = [this](std::string_view line) { show_progress(line); };
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP}) install_cancel_handler(signal_number);
  // Ignoring these turns them into write errors, so that uncommitted files are removed.
  for (const int signal_number : {SIGPIPE, SIGXFSZ}) std::signal(signal_number, SIG_IGN);
  ExitCode exit_code{};
  try {
    exit_code = run_command(command, std::move(run_control));
  } catch (const InputError& error) {
    // A streaming command throws io_error when print_text() fails.
    if (!stdout_stop_reason_ || error.get_code() != ErrorCode::io_error) throw;
  }
  if (has_stdout_failed_) throw_input_error(ErrorCode::io_error, "cannot write to standard output");
  if (!stdout_stop_reason_) return exit_code;
  warn(fmt::format("{} while standard output was blocked; the output is incomplete",
                   Stopped(*stdout_stop_reason_).what()));
  return ExitCode::undecided;
}

bool TerminalContext::print_text(std::string_view text) {
  clear_progress();
  if (has_stdout_failed_ || stdout_stop_reason_) return false;
  stdout_stop_reason_ = run_until_stopped([&] {
    std::size_t written_size = 0;
    has_stdout_failed_ = !write_to_descriptor(STDOUT_FILENO, text, written_size, get_control());
  });
  return !has_stdout_failed_ && !stdout_stop_reason_;
}

void TerminalContext::print_result() {
  const std::string text = is_json_output_ ? result.render_json() : result.render_text();
  if (result.is_text_diagnostic && !is_json_output_) return warn(text.substr(0, text.size() - 1));
  print_text(text);
}

void TerminalContext::warn(const Message& message) {
  clear_progress();
  print_diagnostic("warning", message);
}

void TerminalContext::hint(const Message& message) {
  clear_progress();
  if (!is_json_output_) print_diagnostic("hint", message);
}

void TerminalContext::show_progress(std::string_view line) {
  constexpr double progress_delay_seconds = 0.5;
  const double seconds = std::chrono::duration<double>(Control::Clock::now() - start_time_).count();
  if (seconds < progress_delay_seconds) return;
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  const int width = window.ws_col > 0 ? window.ws_col - 1 : 79;
  const std::string text = fmt::format("{:.1f} s: {}", seconds, line);
  std::fputs(fmt::format("\r{:.{}}\x1b[K", text, width).c_str(), stderr);
  is_progress_shown_ = true;
}

void TerminalContext::clear_progress() {
  if (std::exchange(is_progress_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace percert::cli
