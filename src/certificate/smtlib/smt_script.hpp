// Builders for an SMT-LIB 2.6 script about one result and for its terms.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "certificate/export_results.hpp"

namespace percert::inline certificate_module {

/// Returns a decimal literal if a short one exists, and a quotient otherwise.
std::string format_smt_number(const Rational& value);
/// The same for the exact number in a JSON string.
std::string convert_to_smt(const Json& number);

/// Returns "(+ a b ...)". SMT-LIB requires two operands, so shorter sums have no operator.
std::string format_smt_sum(const std::vector<std::string>& terms);

/// The parameters x1, x2, ... of a function of a row, and the arguments for `row`.
std::vector<std::string> format_smt_parameters(std::size_t feature_count);
std::vector<std::string> format_smt_arguments(const ExportRow& row, std::size_t feature_count);

/// The symbols of a unit. Its weights are `weight_prefix` followed by 1, 2, ...
struct SmtUnit {
  std::string weight_prefix, threshold;

  std::string format_dot_product(const ExportRow& row) const;
  /// Returns the functional margin, which is positive if `row` is strictly on the correct side.
  std::string format_margin(const ExportRow& row) const;
  std::string format_correct_classification(const ExportRow& row,
                                            HyperplaneConstraints constraints = {}) const;
};

/// A conjunction whose negation is asserted: `unsat` confirms it for all declared constants.
class SmtClaim {
 public:
  void declare_constant(std::string_view name);
  void define_function(std::string_view name, std::string_view term,
                       std::string_view parameters = "");
  /// Each call defines new symbols: w1, w2, ..., theta, then w2_1, w2_2, ..., theta2.
  SmtUnit define_unit(const Unit& unit);
  /// Declares a universally quantified unit: v1, v2, ..., t, or v2_1, ..., t2 for `unit_number` 2.
  /// The threshold is 0 for a hyperplane through the origin.
  SmtUnit declare_unit(std::size_t feature_count, HyperplaneConstraints constraints,
                       std::size_t unit_number = 1);

  /// A nonzero `row_number` is written as a comment.
  void add_conjunct(std::string_view formula, std::size_t row_number = 0);
  /// Adds a comment above the next conjunct.
  template <class... Values>
  void add_comment(fmt::format_string<Values...> format, Values&&... values) {
    conjuncts_ << "  ; " << fmt::format(format, std::forward<Values>(values)...) << "\n";
  }
  /// Appends to the English statement of what `unsat` confirms.
  template <class... Values>
  void add_statement(fmt::format_string<Values...> format, Values&&... values) {
    statement_ += "  " + fmt::format(format, std::forward<Values>(values)...) + "\n";
  }
  /// Required if the script multiplies two non-literal terms.
  void enable_nonlinear_arithmetic() { logic_ = "QF_NRA"; }

  const std::string& get_statement() const { return statement_; }
  void write_script(ExportBuffer& text);

 private:
  ExportBuffer definitions_, conjuncts_;
  std::string statement_;
  std::string_view logic_ = "QF_LRA";
  std::size_t defined_unit_count_ = 0, declared_unit_count_ = 0;
};

// Conjuncts that several kinds share. A solver decides each by simplification: either all terms are
// numerals, or it is an identity between linear forms.

using MarginFormatter = std::function<std::string(const Json&, const ExportRow&)>;
/// Requires positive multipliers whose products with format_margin(entry, row) sum to 0.
void require_cancellation(const Json& entries, const ExportRows& rows, SmtClaim& claim,
                          const MarginFormatter& format_margin,
                          std::string_view keys = "row multiplier");

/// Requires that the key "conflict" excludes every hyperplane that satisfies `constraints`.
void require_conflict(const Json& result, const ExportRows& rows, HyperplaneConstraints constraints,
                      SmtClaim& claim);

/// Defines the unit in "weights" and "threshold", and requires that it meets `constraints`.
SmtUnit define_hyperplane(const Json& result, HyperplaneConstraints constraints, SmtClaim& claim);

/// Requires and states that the key "conflict" excludes every separating hyperplane.
void build_smt_conflict(const Json& result, const ExportRows& rows, SmtClaim& claim);

/// Requires that the sum of the terms exceeds the threshold on exactly the positive rows. Each term
/// is a hidden unit that fires if all its literals are 1.
void require_terms_classify(const Json& result, const ExportRows& rows, SmtClaim& claim);

}  // namespace percert::inline certificate_module
