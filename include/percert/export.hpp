/// @file
/// Export of certificates and separability problems to Lean and SMT-LIB.
#pragma once

#include <cstdint>
#include <string>

#include "percert/core/control.hpp"
#include "percert/function.hpp"

namespace percert::inline verification_module {

/// The target language of an export.
enum class ProofLanguage : std::uint8_t {
  lean,  ///< Lean 4.
  smt2,  ///< SMT-LIB 2.6.
};

/// An exported file, or the checker's rejection.
struct ExportResult {
  bool is_rejected = false;  ///< Whether the checker rejected the certificate; `text` is empty.
  std::string text;          ///< The file contents.
  std::string message;  ///< The exported statement and how to check it, or the rejection's cause.

  /// Returns one JSON object and a newline, with `text` or else a non-empty `path`.
  std::string to_json(const std::string& path = {}) const;
};

/// Returns whether `input` is a certificate. Regular files and in-memory text are detected by
/// content; a pipe is a certificate if `options.format` is "json".
bool is_certificate(const InputSource& input, const TableOptions& options = {});

/// Runs the independent checker on the certificate, then writes its claim and proof in `language`.
/// Throws InputError if the file is unreadable, the certificate kind is unsupported or the output
/// exceeds the size limit. Throws Stopped at a limit of `control`.
ExportResult export_certificate(const InputSource& input, ProofLanguage language,
                                const Control& control = {});

/// Writes the linear separability problem of each target as an SMT-LIB script in QF_LRA. Without
/// `has_bias`, the hyperplane passes through the origin. Throws like export_certificate.
ExportResult export_question(const DatasetOrFunction& input, bool has_bias = true,
                             const Control& control = {});

}  // namespace percert::inline verification_module
