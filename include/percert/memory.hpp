/// @file
/// Handling of allocation failures inside GMP and MPFR.
#pragma once

namespace percert::inline support_module {

/// GMP cannot recover from a failed allocation: by default it calls abort(), and its manual leaves
/// throwing from an allocator undefined. After this call it runs `handler` first, which may clean
/// up and end the process. `handler` must not allocate, throw or longjmp; if it returns, the
/// process aborts.
///
/// This replaces GMP's process-wide allocator with one based on malloc, so a program calls it once,
/// before it creates numbers or starts threads.
void set_gmp_out_of_memory_handler(void (*handler)() noexcept);

}  // namespace percert::inline support_module
