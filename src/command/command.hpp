// The interface of a command, shared by the command-line and Python front ends.
#pragma once

#include "command/command_context.hpp"

namespace percert::inline command_module {

/// One invocation of a command. `run` is called at most once.
class Command {
 public:
  virtual ~Command() = default;
  /// Binds each option to a member. May be called repeatedly, and must not change option values.
  virtual void declare_options(OptionBinder& options) = 0;
  /// Fills `context.result`. Throws InputError.
  virtual ExitCode run(CommandContext& context) = 0;
  /// The JSON key that is set to "undecided" if Stopped propagates out of `run`.
  virtual std::string_view get_verdict_key() const { return "verdict"; }
};

struct CommandEntry {
  std::string_view name;
  std::string_view summary;
  std::string_view example;  ///< Shell commands for the help text; they run in the repository root.
  std::unique_ptr<Command> (*create_command)();
  /// The JSON keys, at any depth, whose strings are exact numbers.
  std::vector<std::string_view> exact_number_keys = {};
  /// The keys of JSON objects that map arbitrary names to values, and so have no fixed fields.
  std::vector<std::string_view> mapping_keys = {};
};

template <class CommandType>
std::unique_ptr<Command> make_command() {
  return std::make_unique<CommandType>();
}

}  // namespace percert::inline command_module
