// Checkpoint and shard files. Both use the format of the JSON answer.
#pragma once

#include <fmt/format.h>

#include "formats/model/json_node.hpp"
#include "percert/census.hpp"

namespace percert::inline census_module {

/// FNV-1a hash. Detects accidental corruption; it is not cryptographic.
struct Fnv1aDigest {
  std::uint64_t state = 0xcbf29ce484222325;

  void add_value(std::uint64_t value) { state = (state ^ value) * 0x100000001b3; }
  std::string to_hex() const { return fmt::format("{:016x}", state); }
};

inline bool is_census_complete(const Census& census) {
  return !census.partition_digest.empty() && census.completed_subtree_count == census.subtree_count;
}

Json serialize_census(const Census& census);
/// Throws InputError that names `path`.
void write_census(const Census& census, const std::string& path);
/// Throws InputError that names `file` unless it is a valid census of `input_count` inputs.
Census read_census(std::size_t input_count, const InputSource& file, const Control& control);

}  // namespace percert::inline census_module
