// Loads a regular file that another process may truncate concurrently.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "percert/core/control.hpp"

namespace percert::inline formats_module {

/// Throws the InputError or std::bad_alloc that `errno` denotes.
[[noreturn]] void throw_read_error();

/// Lets load_regular_file map files instead of copying them. Access to a truncated mapping raises
/// SIGBUS, so this installs a handler that ends the process with `exit_code`. Only a program that
/// owns its process may call it, before it starts threads.
void enable_file_mapping(int exit_code);

/// Returns the file's `size` bytes followed by `padding` zero bytes, all writable. `path` is for
/// the SIGBUS message. Throws InputError with the cause alone, and Stopped at a limit.
std::shared_ptr<char> load_regular_file(int descriptor, std::size_t size, std::size_t padding,
                                        const std::string& path, const Control& control);

}  // namespace percert::inline formats_module
