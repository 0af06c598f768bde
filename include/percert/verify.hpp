/// @file
/// Verification of a certificate against its input data.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/core/message.hpp"
#include "percert/core/numbers.hpp"
#include "percert/io/input_source.hpp"

namespace percert::inline verification_module {

/// The result of verify_certificate.
struct Verification {
  bool is_accepted = false;             ///< Whether the certificate is valid and matches the input.
  std::string message;                  ///< The proven claim, or the cause of the rejection.
  std::vector<std::string> notes = {};  ///< The reader's notes on the input, which end `message`.
  std::vector<std::string> warnings = {};  ///< The `notes` that report omissions and anomalies.
  Message hint = {};  ///< Names the option that can resolve a rejection; empty if there is none.

  /// Returns one JSON object, followed by a newline.
  std::string to_json() const;
};

/// Runs the independent checker on `certificate`, then reads `input` with the recorded options and
/// compares them. The rows of an infeasibility certificate must be a subset of the input rows; any
/// other claim must cover all rows. The metadata that read_model takes from `unchecked` must also
/// match. Throws InputError if a file is unreadable, and Stopped at a limit of `control`.
///
/// If `input` is empty, only the checker runs. `model` overrides the recorded model of an
/// integerization on a table or of training with frozen layers. `input_scale` overrides the
/// recorded scale of an integerization.
Verification verify_certificate(const InputSource& certificate, const InputSource& input,
                                const Control& control = {}, const InputSource& model = {},
                                const std::optional<Rational>& input_scale = {});

}  // namespace percert::inline verification_module
