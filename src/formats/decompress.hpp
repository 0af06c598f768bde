// Decompression of gzip, bzip2, xz and zstd data, for every reader.
#pragma once

#include <functional>
#include <string_view>

namespace percert::inline formats_module {

/// Whether `bytes` start with the signature of one of the four formats.
bool is_compressed(std::string_view bytes);

/// Appends a block to the output, and returns all the output so far.
using AppendBlock = std::function<std::string_view(std::string_view)>;

/// Throws InputError on truncation, a bad checksum, trailing bytes or excessive compression ratio.
void decompress_bytes(std::string_view compressed, const AppendBlock& append_block);

}  // namespace percert::inline formats_module
