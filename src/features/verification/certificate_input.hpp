// Rereads the input of an accepted certificate, and compares the two.
//
// Keys under `unchecked` are hints for reproducing the checked problem. Each applies only where the
// checked part requires it, and none can supply labels or rows.
#pragma once

#include <percert_check/check.hpp>

#include <optional>
#include <string>

#include "formats/model/model_metadata.hpp"
#include "kind_registry/certificate_kinds.hpp"
#include "percert/core/message.hpp"
#include "percert/function.hpp"
#include "report/answer_content.hpp"

namespace percert::inline verification_module {

struct VerifyRequest {
  const percert_check::Report& report;
  const Json& unchecked;
  const InputSource& input;
  /// Caller-supplied overrides of the recorded values.
  const InputSource& model;
  const std::optional<Rational>& input_scale;
  const Control& control;
};

struct CertificateInput {
  DatasetOrFunction data;
  std::string origin;              ///< The input files and options, for messages.
  bool is_label_selected = false;  ///< Whether an option chose the label, so its name must match.
  Model model = {};                ///< The metadata of a model of this input, without weights.
  std::optional<DeviceMetadata> device = {};  ///< Set only for integerization certificates.
  std::string rejection_reason = {};  ///< If not empty, rejects the certificate whatever its rows.
  Message hint = {};                  ///< How the caller can resolve `rejection_reason`.
};

/// Runs the checker on `text`. Throws InputError if it is not a certificate.
percert_check::Report run_certificate_checker(std::string_view text, const Control& control);

/// Copies `input` into memory, so that a pipe can be read more than once.
InputSource buffer_input(const InputSource& input, const Control& control);

/// Returns the number of results in `report` whose kind has `property`.
std::size_t count_kinds_with(const percert_check::Report& report, bool CertificateKind::* property);

/// Returns whether the certificate's labels are the decisions that `integerize` preserves.
bool is_integerization_certificate(const VerifyRequest& request);

/// Both functions throw InputError, Stopped, and Json::exception if `unchecked` is malformed.
CertificateInput reread_decisions(const VerifyRequest& request);
CertificateInput reread_input(const VerifyRequest& request);

/// Why the certificate's problem differs from the input; empty if they match.
using MismatchReason = std::string;

/// Sets `reordering_note` if a row has a different number than in the certificate. With
/// `is_label_selected`, generated label names must also match. Throws Stopped at a limit.
MismatchReason compare_input(const percert_check::Report& report, const DatasetOrFunction& input,
                             bool is_label_selected, std::string& reordering_note,
                             const Control& control);

/// Compares each key that read_certificate_metadata takes from `unchecked` with the value derived
/// from `input`. A key may be absent if that does not change how the model binds or decides. Throws
/// Json::exception for a malformed key.
MismatchReason compare_model_metadata(const percert_check::Report& report, const Json& unchecked,
                                      const CertificateInput& input);

}  // namespace percert::inline verification_module
