#include "formats/decompress.hpp"

#include <archive.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline formats_module {
namespace {

/// Returns the name of the compression format, or "".
std::string_view detect_compression(std::string_view bytes) {
  if (bytes.starts_with("\x1f\x8b")) return "gzip";
  if (bytes.starts_with("\x{fd}7zXZ")) return "xz";
  if (bytes.starts_with("\x28\xb5\x2f\xfd") || bytes.starts_with("\x50\x2a\x4d\x18")) return "zstd";
  // "BZh" alone could be text, so the signature of the first block, or of the end, must follow.
  const std::string_view block = bytes.substr(std::min<std::size_t>(bytes.size(), 4));
  const bool has_block = block.starts_with("1AY&SY") || block.starts_with("\x17rE8P");
  return bytes.starts_with("BZh") && has_block ? "bzip2" : "";
}

/// libarchive does not check gzip's CRC-32. Each member ends with its CRC and its size modulo 2^32
/// (RFC 1952), before the next signature. A signature can also occur by chance, so a trailer
/// counts only if it matches; the matching trailers must cover all the output.
bool has_valid_gzip_trailers(std::string_view compressed, const AppendBlock& append_block) {
  constexpr std::size_t min_member_bytes = 18;
  std::size_t verified_bytes = 0;
  for (std::size_t end = min_member_bytes - 1; end < compressed.size();) {
    end = std::min(compressed.find("\x1f\x8b\x08", end + 1), compressed.size());
    const auto read_field = [&](std::size_t offset) {
      std::uint32_t value = 0;
      for (int i = 3; i >= 0; --i)
        value = value << 8 | static_cast<std::uint8_t>(compressed[offset + i]);
      return value;
    };
    const std::string_view output = append_block({});
    const auto* const member = reinterpret_cast<const Bytef*>(output.data()) + verified_bytes;
    for (std::size_t size = read_field(end - 4); size <= output.size() - verified_bytes;
         size += std::size_t{1} << 32) {
      if (crc32_z(0, member, size) != read_field(end - 8)) continue;
      verified_bytes += size;
      if (end == compressed.size()) return verified_bytes == output.size();
      break;
    }
  }
  return false;
}

}  // namespace

bool is_compressed(std::string_view bytes) {
  return !detect_compression(bytes).empty();
}

void decompress_bytes(std::string_view compressed, const AppendBlock& append_block) {
  const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
  if (!reader) throw std::bad_alloc();
  const std::string_view format = detect_compression(compressed);
  const auto throw_damaged = [&](const char* cause) {
    if (archive_errno(reader.get()) == ENOMEM) throw std::bad_alloc();
    throw_input_error(ErrorCode::syntax_error, "corrupt {} data: {}", format,
                      cause != nullptr ? cause : "truncated");
  };
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_filter_bzip2(reader.get());
  archive_read_support_filter_xz(reader.get());
  archive_read_support_filter_zstd(reader.get());
  archive_read_support_format_raw(reader.get());
  archive_read_support_format_empty(reader.get());
  archive_entry* entry = nullptr;
  int status = archive_read_open_memory(reader.get(), compressed.data(), compressed.size());
  if (status == ARCHIVE_OK) status = archive_read_next_header(reader.get(), &entry);
  // The list has the source of the bytes, and one filter for each layer of compression.
  if (status >= ARCHIVE_OK && archive_filter_count(reader.get()) != 2)
    throw_damaged("its header is invalid, or it is compressed twice");
  const auto max_bytes = std::max(limits::gzip_free_bytes, compressed.size() * limits::gzip_growth);
  while (status == ARCHIVE_OK) {
    const void* block = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    status = archive_read_data_block(reader.get(), &block, &size, &offset);
    if (status == ARCHIVE_OK &&
        append_block({static_cast<const char*>(block), size}).size() > max_bytes) {
      throw_input_error(ErrorCode::limit_exceeded,
                        "the {} compression ratio exceeds {}; decompress the file first", format,
                        limits::gzip_growth);
    }
  }
  if (status != ARCHIVE_EOF) throw_damaged(archive_error_string(reader.get()));
  if (std::cmp_not_equal(archive_filter_bytes(reader.get(), -1), compressed.size()))
    throw_damaged("it has trailing bytes");
  if (format == "gzip" && !has_valid_gzip_trailers(compressed, append_block))
    throw_damaged("its checksum does not match");
}

}  // namespace percert::inline formats_module
