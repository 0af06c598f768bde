// One function for each certificate kind. It reads the kind's keys from `result`, and either throws
// or returns a description of the verified claim.
#pragma once

#include "polynomial.hpp"

namespace percert_check {

using KindChecker = std::string(JsonObject result, const LabeledSample& sample);
KindChecker check_separator, check_farkas, check_max_margin, check_prefix, check_window,
    check_repair, check_diagnosis, check_training, check_order, check_two_layer,
    check_least_squares, check_contradiction, check_integer_weights, check_too_few_bits;
// These check all outputs together.
std::string check_multiclass(std::string_view kind, JsonObject root, const Problem& problem);
std::string check_integer_network(JsonObject root, const Problem& problem);

// Shared by several kinds.

struct WeightedRow {
  const SparseRow* row;
  Integer multiplier;
};

// Reads the key "multiplier", which must be positive.
Integer read_multiplier(JsonObject term);
// Reads a list of distinct rows with such multipliers.
std::vector<WeightedRow> read_weighted_rows(JsonObject result, const char* key,
                                            const LabeledSample& sample);

// The class of hyperplanes that a claim quantifies over. Reads the optional keys "bias" and "ties".
struct HyperplaneClass {
  HyperplaneClass() = default;
  explicit HyperplaneClass(JsonObject result);
  std::string describe_restrictions() const;

  bool through_origin = false, ties_negative = false;
};

// These verify "weights" and "threshold", or "conflict". The last returns the claim.
Unit verify_separator(JsonObject result, const LabeledSample& sample, HyperplaneClass hyperplanes);
std::vector<WeightedRow> verify_farkas(JsonObject result, const LabeledSample& sample,
                                       HyperplaneClass hyperplanes);
std::string verify_not_separable(JsonObject result, const LabeledSample& sample);

inline std::string format_count(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace percert_check
