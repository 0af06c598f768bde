/// @file
/// Counterexamples to false textbook claims; see docs/reference/theorems.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "percert/sample_search.hpp"
#include "percert/theorems.hpp"

namespace percert::inline claims_module {

/// How a counterexample was established.
enum class WitnessKind : std::uint8_t {
  smallest,  ///< The first in size order; every smaller case of the search space was decided.
  replay,    ///< One case that was run through the library.
  argument   ///< A mathematical argument whose premises were computed.
};

/// Returns the JSON value of `kind`.
std::string_view to_string(WitnessKind kind);

/// A counterexample to a claim.
struct ClaimWitness {
  WitnessKind kind = WitnessKind::replay;  ///< How it was established.
  std::optional<SmallSample> sample = {};  ///< The rows; absent if irrational or too many to list.
  std::string description = {};            ///< How the claim is violated.
  std::vector<NamedNumber> numbers = {};   ///< The values that `description` cites.
};

/// The result of examine_claim().
struct TextbookClaim {
  std::string name;                                  ///< One of get_claim_names().
  std::string statement;                             ///< The claim as textbooks state it.
  std::string correct_statement;                     ///< The statement that does hold.
  SearchVerdict verdict = SearchVerdict::undecided;  ///< `refuted` if and only if `witness` is set.
  std::optional<ClaimWitness> witness = {};          ///< The counterexample, if one was found.
  std::string search_space = {};           ///< A description of the space; empty without a search.
  std::uint64_t case_count = 0;            ///< The number of cases that the search evaluated.
  std::optional<StopReason> stopped = {};  ///< The limit that interrupted the search.
};

/// Returns the names that examine_claim() accepts.
std::vector<std::string> get_claim_names();

/// Searches for a counterexample to the claim `name`; no result is stored. `seed` applies to
/// randomized claims. Throws InputError for an unknown `name`.
TextbookClaim examine_claim(std::string_view name, std::uint64_t seed = 0,
                            const Control& control = {});

}  // namespace percert::inline claims_module
