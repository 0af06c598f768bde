// The list of commands.
#pragma once

#include <span>

#include "command/command.hpp"

namespace percert::inline registry_module {

/// Returns all commands, in help order.
std::span<const CommandEntry> get_command_entries();

/// Throws InputError unless `name` is a command, with the nearest name or all names.
const CommandEntry& find_command_entry(std::string_view name);

}  // namespace percert::inline registry_module
