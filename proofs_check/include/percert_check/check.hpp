/// @file
/// The independent checker of percert's certificates.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace percert_check {

/// The outcome of a check.
enum class Status {
  accepted,   ///< The certificate proves its claim.
  rejected,   ///< It violates a rule of the format, or does not prove its claim.
  unreadable  ///< It is not a certificate of a known version, or it exceeds a limit of the checker.
};

/// A row of the problem, with the certificate's literal text.
struct Row {
  std::size_t number = 0;  ///< The 1-based row number.
  std::string y;           ///< The labels.
  std::string x;           ///< The feature values.
};

/// An output of the problem.
struct Output {
  std::string label;       ///< The name of the label column.
  std::string positive;    ///< The name of the positive class.
  std::string ones = {};   ///< A hexadecimal truth table, instead of rows.
  std::string cares = {};  ///< Its care set, or empty if there are no don't-cares.
  std::string game = {};   ///< Weighted voting games, instead of `ones`.
};

/// The range of a device's inputs, which are the problem's values times `scale`, rounded.
struct InputRange {
  std::string scale;      ///< A positive rational.
  std::string min_value;  ///< The smallest input, an integer.
  std::string max_value;  ///< The largest input, an integer.
};

/// The stated provenance of the problem. The checker prints it, but cannot verify it.
struct Source {
  std::string model;        ///< The model whose decisions are the labels, or empty.
  std::string table;        ///< The table that has the rows. It is empty exactly if `model` is.
  std::string input_scale;  ///< The factor by which the values were multiplied, or empty.
  std::optional<InputRange> input_range = {};  ///< A declared range. It contains every row.
};

/// The result of a check. The fields after `message` are set only for an accepted certificate.
struct Report {
  Status status = Status::unreadable;      ///< The outcome.
  std::string message;                     ///< The verified claim, or the cause of the failure.
  std::vector<std::string> feature_names;  ///< The problem's features.
  std::vector<Output> outputs;             ///< The problem's outputs.
  std::vector<Row> rows;                   ///< The problem's rows.
  bool needs_all_rows = true;    ///< False only if the claim holds for every superset of the rows.
  std::string unchecked = "{}";  ///< The JSON text of the key "unchecked".
  std::vector<std::string> kinds = {};  ///< The top-level kind, or each result's for `several`.
  std::optional<Source> source = {};    ///< The stated provenance.
};

/// Checks the certificate `json`, and calls `poll` regularly. To cancel the check, throw from
/// `poll`: the exception propagates, as does std::bad_alloc, and there is no verdict.
Report check_certificate(std::string_view json, const std::function<void()>& poll = {});

}  // namespace percert_check
