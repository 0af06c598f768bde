/// @file
/// Existence of finite maximum likelihood estimates in logistic regression (Albert and Anderson).
///
/// Coefficient 0 is the intercept, and coefficient j belongs to feature j - 1. The margin of a row
/// under coefficients b is its linear predictor, negated in the negative class. The recession cone
/// contains every b that is 0 at the aliased coefficients and gives no row a negative margin. The
/// likelihood is non-decreasing along such a b.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "percert/core/sparse_vector.hpp"
#include "percert/separability.hpp"

namespace percert::inline diagnosis_module {

/// Which rows have a positive margin for some vector in the recession cone.
enum class Separation : std::uint8_t {
  complete,        ///< All rows.
  quasi_complete,  ///< Some rows.
  overlap,         ///< No row: the estimates are finite.
  undecided        ///< A limit was reached.
};

/// The signs that a coefficient takes in the recession cone.
enum class CoefficientState : std::uint8_t {
  finite,          ///< Always 0.
  plus_infinity,   ///< Positive, never negative.
  minus_infinity,  ///< Negative, never positive.
  undetermined,    ///< Both signs.
  aliased,   ///< The column is a linear combination of the intercept and the preceding columns.
  undecided  ///< A limit was reached.
};

/// Returns the JSON value of `separation`.
std::string_view to_string(Separation separation);
/// Returns the JSON value of `state`.
std::string_view to_string(CoefficientState state);

/// Name of coefficient 0 in reports.
inline constexpr std::string_view intercept_name = "(intercept)";

/// Proof that a coefficient never has the sign opposite to that of `factor`: throughout the cone,
/// the weighted sum of the margins of `rows` equals `factor` times the coefficient.
struct SignBound {
  std::size_t coefficient;        ///< Index of the coefficient.
  Rational factor;                ///< Non-zero factor of the coefficient.
  std::vector<ConflictRow> rows;  ///< Rows with positive multipliers.
};

/// The certificate of a diagnosis. All vectors are coefficient vectors.
struct DiagnosisProof {
  /// Null vectors of the design matrix. The last non-zero entry of each is an aliased coefficient.
  std::vector<SparseVector> aliases;
  /// Linear dependences of signed rows. Only rows of an earlier one may have negative multipliers.
  std::vector<std::vector<ConflictRow>> conflicts;
  std::vector<SparseVector> span_basis;  ///< Of the cone, with distinct last non-zero indices.
  /// A row basis, also independent modulo `modulus`. It starts with a basis of the conflicts' rows.
  std::vector<std::size_t> independent_rows;
  std::int64_t modulus = 0;  ///< The prime for the rank check.
  /// Vectors in the cone; none under overlap. The first has a positive margin in separated rows.
  std::vector<SparseVector> directions;
  std::vector<SignBound> sign_bounds;  ///< Proofs for the signs that coefficients cannot take.
};

/// The result of diagnose().
struct Diagnosis {
  Separation separation = Separation::undecided;  ///< The type of separation.
  /// Ascending row indices. Dataset::row_number converts them to input row numbers.
  std::vector<std::size_t> separated_rows;
  std::vector<CoefficientState> coefficients;  ///< One state per coefficient, the intercept first.
  DiagnosisProof proof;                        ///< Empty if the separation is undecided.
  std::optional<StopReason> stopped;  ///< The limit that left separation or coefficients undecided.
};

/// Classifies the separation and each coefficient. Throws InputError if there is no row, if
/// `labels` lacks a 0 or 1 for each row, or if the column limit is exceeded.
Diagnosis diagnose(const Matrix& features, const Labels& labels, const Control& control = {});

/// Returns one result per target of `data`. For R's treatment coding, read the table with
/// TableOptions::reference_coding. Throws InputError if a feature is named `intercept_name`.
std::vector<Diagnosis> diagnose(const Dataset& data, const Control& control = {});

}  // namespace percert::inline diagnosis_module
