/// @file
/// Checks of the theorems of perceptron theory on a data set; see docs/reference/theorems.md.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "percert/adaline.hpp"
#include "percert/integerize.hpp"
#include "percert/training.hpp"
#include "percert/two_layer.hpp"

namespace percert::inline theorems_module {

/// The outcome of a check, in ascending severity. Several checks aggregate to their maximum.
enum class TheoremStatus : std::uint8_t {
  not_applicable,  ///< The hypothesis is not satisfied.
  holds,           ///< The conclusion was verified.
  undecided,       ///< A budget or limit was reached.
  fails            ///< The conclusion is violated, which indicates a bug in percert.
};

/// Returns the JSON value of `status`.
std::string_view to_string(TheoremStatus status);

/// A count or an exact number with its JSON key.
struct NamedNumber {
  std::string name;                             ///< The JSON key.
  std::variant<std::uint64_t, Rational> value;  ///< A count or an exact number.
};

/// The result of checking one theorem on one target.
struct TheoremCheck {
  TheoremStatus status = TheoremStatus::undecided;  ///< The outcome.
  std::string description = {};  ///< Measurements, unmet hypothesis, violation or undecided part.
  std::vector<NamedNumber> numbers = {};  ///< The values that `description` cites.
  std::string evidence = "computation";   ///< "certificate", "z3" or "computation".
  std::string certificate_name = {};      ///< The file name of the supporting certificate, if any.
  /// If undecided: "budget", "max-epochs", "refused", "time-limit" or "cancelled".
  std::string stopped = {};
};

/// A theorem and its checks.
struct Theorem {
  std::string name;                  ///< One of get_theorem_names().
  std::string hypothesis;            ///< The precondition.
  std::string conclusion;            ///< The statement that is checked.
  std::vector<TheoremCheck> checks;  ///< One for each target.

  /// Returns the most severe status of `checks`.
  TheoremStatus get_status() const;
};

/// Returns the theorem names in the order in which they are checked.
std::vector<std::string> get_theorem_names();

/// Options of check_theorems().
struct TheoremOptions {
  std::vector<std::string> only = {};  ///< The theorems to check; empty means all.
  std::vector<std::string> skip = {};  ///< The theorems to omit. Incompatible with `only`.
  TieRule ties = TieRule::negative;    ///< The tie rule of training.
  /// The approximate time per theorem for all targets; converted to a work limit where possible.
  double budget_seconds = 2;
  std::optional<std::uint64_t> max_epochs = {};  ///< Per training run; overrides `budget_seconds`.
};

/// Throws InputError for an unknown name, an out-of-range value, or an empty selection.
void validate_options(const TheoremOptions& options);

/// A solver result that supports one or more checks, and can be written as a certificate.
struct TheoremCertificate {
  std::string name;  ///< A file name, such as "training.json".
  /// The result, for all targets.
  std::variant<std::shared_ptr<const std::vector<Separability>>,
               std::shared_ptr<const TrainingReport>, std::shared_ptr<const TwoLayerNetwork>,
               std::shared_ptr<const AdalineReport>, std::shared_ptr<const Integerization>>
      result;
};

/// The result of check_theorems().
struct TheoremReport {
  TheoremOptions options;                        ///< The options of the run.
  std::vector<Theorem> theorems;                 ///< The selected theorems.
  std::vector<TheoremCertificate> certificates;  ///< The certificates that the checks reference.
  std::string output_directory;                  ///< Set by save_certificates().

  /// Returns the most severe status of `theorems`.
  TheoremStatus get_status() const;
};

/// Checks the selected theorems on every target of `data`. Throws InputError for invalid `options`
/// or a data set without class labels.
TheoremReport check_theorems(const Dataset& data, const TheoremOptions& options = {},
                             const Control& control = {});

}  // namespace percert::inline theorems_module
