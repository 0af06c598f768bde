// Unbuffered writes to file descriptors: with a time limit, or at process termination.
#pragma once

#include <string_view>

#include "percert/core/control.hpp"

namespace percert::inline formats_module {

/// Writes `text` from the offset `written_size` on, and advances that offset. Returns false after a
/// write error, with errno set. Throws Stopped if `control` has reached a limit and the reader has
/// stalled; a reader that keeps consuming gets all of `text`, as a regular file would.
bool write_to_descriptor(int descriptor, std::string_view text, std::size_t& written_size,
                         const Control& control);

/// Removes the temporary file of every open OutputFile, writes `message` to stderr and exits
/// without running destructors. It does not allocate. Concurrent callers block and write nothing.
[[noreturn]] void exit_without_unwinding(int exit_code, std::string_view message);

}  // namespace percert::inline formats_module
