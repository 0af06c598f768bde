/// @file
/// Serialization of results as JSON answers and as certificates.
#pragma once

#include <string>
#include <utility>

#include "percert/io/output_file.hpp"
#include "percert/model/boolean_function.hpp"
#include "percert/report/run_record.hpp"

namespace percert::inline certificate_module {

/// The serializable form of a result about a dataset or Boolean function. The header of each
/// feature in percert/report/ declares the overloads of make_answer_content() for its results.
class Answer {
 public:
  /// Builds the answer for `result`. `data` must outlive the answer.
  template <class Data, class Result>
  Answer(const Data& data, const Result& result, RunRecord record = {})
      : content_(make_answer_content(data, result, std::move(record))) {}

  /// Returns one JSON object, followed by a newline.
  std::string to_json() const;

  /// Returns whether at least one result has a certificate.
  bool has_certificate() const;
  /// Writes the certificate and commits `file`. Throws std::logic_error unless has_certificate().
  void write_certificate(OutputFile& file) const;

 private:
  SharedAnswerContent content_;
};

}  // namespace percert::inline certificate_module
