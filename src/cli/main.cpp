// The percert executable: parses the command line, runs the command, and maps errors to exit codes.
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>

#include "cli/terminal_context.hpp"
#include "formats/regular_file.hpp"
#include "formats/unbuffered_output.hpp"
#include "percert/memory.hpp"
#include "registry/commands.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::cli {
namespace {

class CommandLineBinder final : public OptionBinder {
 public:
  explicit CommandLineBinder(CLI::App& app) : app_(app) {}

  void begin_group(std::string_view title) override { group_ = title; }

 private:
  void bind_option(const OptionSpec& option) override {
    CLI::Option* const cli_option = create_cli_option(option)->group(group_);
    if (option.kind == Kind::flag || option.kind == Kind::toggle) return;
    const bool has_choices = option.kind == Kind::scalar && !option.choices.empty();
    cli_option->type_name(has_choices ? fmt::format("{{{}}}", fmt::join(option.choices, ","))
                                      : std::string(option.placeholder));
    if (option.is_positional() && option.kind != Kind::text_array) cli_option->required();
  }

  CLI::Option* create_cli_option(const OptionSpec& option) {
    const std::string name(option.name), help(option.help);
    const auto& destination = option.destination;
    switch (option.kind) {
      case Kind::flag:
        return app_.add_flag(name, *std::get<bool*>(destination), help);
      case Kind::toggle:
        return create_toggle(name, *std::get<std::optional<bool>*>(destination), help);
      case Kind::text_array:
        return app_.add_option(name, *std::get<std::vector<std::string>*>(destination), help);
      case Kind::input: {
        InputSource* const input = std::get<InputSource*>(destination);
        const auto store_path = [input](auto& path) { *input = path; };
        return app_.add_option_function<std::string>(name, store_path, help)
            ->check(
                [](const std::string& path) { return path.empty() ? "the value is empty" : ""; });
      }
      case Kind::inputs: {
        auto* const inputs = std::get<std::vector<InputSource>*>(destination);
        const auto store_paths = [inputs](auto& paths) { inputs->assign_range(paths); };
        return app_.add_option_function<std::vector<std::string>>(name, store_paths, help);
      }
      default: {  // CLI11's own conversions would parse 010 as octal, and wrap -1 around.
        const auto parse_values = [option](const CLI::results_t& values) {
          option.parse_value(CLI::detail::join(values, ","));
          return true;
        };
        CLI::Option* const cli_option = app_.add_option(name, parse_values, help);
        return option.kind == Kind::list ? cli_option->take_all() : cli_option;
      }
    }
  }

  CLI::Option* create_toggle(const std::string& name, std::optional<bool>& value,
                             const std::string& help) {
    const auto make_setter = [&value](bool is_enabled) {
      return [&value, is_enabled] { value = is_enabled; };
    };
    CLI::Option* const enable_option = app_.add_flag_callback(name, make_setter(true), help);
    app_.add_flag_callback("--no-" + name.substr(2), make_setter(false), "Disable " + name)
        ->group(group_)
        ->excludes(enable_option);
    return enable_option;
  }

  CLI::App& app_;
  std::string group_ = "Options";
};

std::string format_example_footer(std::string_view example) {
  std::string footer = "Example:\n  ";
  for (const char byte : example) footer += byte == '\n' ? "\n  " : std::string(1, byte);
  return footer;
}

[[noreturn]] void throw_usage_error(const std::string& cause) {
  throw_input_error(ErrorCode::invalid_option, "{}\nRun with --help for the options.",
                    escape_unprintable(cause));
}

ExitCode run_command_line(int argc, char** argv) {
  CLI::App app("Exact answers about perceptrons, with proofs.", "percert");
  app.set_version_flag("--version", "percert " PERCERT_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Exit codes: 0 answered, 1 rejected, 2 invalid input or usage, 3 undecided.");
  char** const command_argument =
      std::find_if(argv + 1, argv + argc, [](const char* argument) { return *argument != '-'; });
  const std::string_view command_name = command_argument == argv + argc ? "" : *command_argument;
  if (command_argument == argv + 1 && argc > 1) find_command_entry(command_name);
  TerminalContext terminal;
  std::unique_ptr<Command> command;
  for (const CommandEntry& entry : get_command_entries()) {
    auto* const subcommand =
        app.add_subcommand(std::string(entry.name), std::string(entry.summary));
    if (entry.name != command_name) continue;
    subcommand->footer(format_example_footer(entry.example));
    command = entry.create_command();
    CommandLineBinder binder(*subcommand);
    command->declare_options(binder);
    terminal.declare_options(binder);
    terminal.declare_json_option(binder);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::answered;
  } catch (const CLI::ExtrasError&) {
    // CLI11 2.1 lists the arguments in reverse order.
    throw_usage_error("unexpected arguments: " +
                      CLI::detail::join(app.remaining(/*recurse=*/true), " "));
  } catch (const CLI::ParseError& error) {
    throw_usage_error(error.what());
  }
  if (!command)
    throw_input_error(ErrorCode::invalid_option, "a command is required\n\n{}", app.help());
  return terminal.run_with_signal_handlers(*command);
}

constexpr const char* out_of_memory_message = "percert: out of memory; nothing was decided\n";

[[noreturn]] void exit_out_of_memory() noexcept {
  exit_without_unwinding(static_cast<int>(ExitCode::undecided), out_of_memory_message);
}

/// The destructor of a JSON value allocates, and a failure there cannot be caught.
[[noreturn]] void handle_terminate() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    exit_out_of_memory();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "percert: %s\n", error.what());
  }
  exit_without_unwinding(static_cast<int>(ExitCode::internal_error),
                         "percert: internal error, please report it\n");
}

ExitCode run_and_report_errors(int argc, char** argv) try {
  set_gmp_out_of_memory_handler(exit_out_of_memory);
  enable_file_mapping(static_cast<int>(ExitCode::bad_input));
  std::set_terminate(handle_terminate);
  const ExitCode exit_code = run_command_line(argc, argv);
  if (std::ferror(stdout) == 0) return exit_code;
  throw InputError(ErrorCode::io_error, "cannot write to standard output");
} catch (const InputError& error) {
  print_diagnostic(fmt::format("error[{}]", to_string(error.get_code())), error.get_message());
  return ExitCode::bad_input;
} catch (const std::bad_alloc&) {
  std::fputs(out_of_memory_message, stderr);
  return ExitCode::undecided;
} catch (const std::exception& error) {
  std::fprintf(stderr, "percert: internal error, please report it: %s\n", error.what());
  return ExitCode::internal_error;
}

}  // namespace
}  // namespace percert::cli

int main(int argc, char** argv) {
  return static_cast<int>(percert::cli::run_and_report_errors(argc, argv));
}
