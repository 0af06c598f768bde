#include "percert/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "linalg/modular_lu.hpp"
#include "numeric/integers.hpp"
#include "percert/report/diagnosis.hpp"
#include "percert/verify.hpp"
#include "solver/smt/formula.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// Diagnoses `sample` from a file and requires that its certificate is accepted.
Diagnosis diagnose_and_verify(const ReferenceSample& sample) {
  const std::string text = format_csv_with_header(sample);
  INFO(text.substr(0, 2000));
  const TemporaryDirectory temp_directory;
  const std::string table_path = temp_directory.write_file("table.csv", text);
  const Dataset data = read_table(table_path);
  const std::vector<Diagnosis> results = diagnose(data);
  OutputFile certificate(temp_directory.get_path("proof.json"));
  Answer(data, results).write_certificate(certificate);
  const Verification verification =
      verify_certificate(temp_directory.get_path("proof.json"), table_path);
  INFO(verification.message);
  REQUIRE(verification.is_accepted);
  REQUIRE(std::ranges::count(results[0].coefficients, CoefficientState::undecided) == 0);
  return results[0];
}

/// Reference implementation: one Z3 query per row and per coefficient sign.
Diagnosis diagnose_with_z3(const ReferenceSample& sample) {
  Diagnosis result;
  result.coefficients.assign(sample.rows[0].size() + 1, CoefficientState::aliased);
  std::vector<std::size_t> estimable_indices;
  RationalRows columns;
  for (std::size_t j = 0; j < result.coefficients.size(); ++j) {
    columns.emplace_back();
    for (const auto& row : sample.rows) columns.back().push_back(j == 0 ? Rational(1) : row[j - 1]);
    compute_reference_rank(columns) == columns.size() ? estimable_indices.push_back(j)
                                                      : columns.pop_back();
  }
  std::vector<std::vector<Integer>> rows;
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    std::vector<Rational> row;
    for (const auto& column : columns) row.push_back(sample.labels[i] ? column[i] : -column[i]);
    rows.push_back(scale_to_integers(row, compute_common_denominator(row)));
  }
  const auto can_be_positive = [&](const std::vector<Integer>& linear_form) {
    LinearFormula formula(estimable_indices.size());
    for (const auto& row : rows) formula.add_constraint(row, 0);
    formula.add_constraint(linear_form, 1);
    return formula.check_sat({});
  };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (can_be_positive(rows[i])) result.separated_rows.push_back(i);
  }
  for (std::size_t k = 0; k < estimable_indices.size(); ++k) {
    std::vector<Integer> linear_form(estimable_indices.size());
    linear_form[k] = 1;
    const bool attains_positive = can_be_positive(linear_form);
    linear_form[k] = -1;
    const bool attains_negative = can_be_positive(linear_form);
    using enum CoefficientState;
    result.coefficients[estimable_indices[k]] = attains_positive && attains_negative ? undetermined
                                                : attains_positive                   ? plus_infinity
                                                : attains_negative ? minus_infinity
                                                                   : finite;
  }
  return result;
}

/// Labels rows by a random hyperplane, and rows on that hyperplane at random.
ReferenceSample make_sample_with_ties(Random& random, RationalRows rows, std::size_t sparsity) {
  const std::vector<Rational> weights = random.draw_rows(1, rows[0].size(), 1, sparsity)[0];
  const Rational threshold = random.draw_between(-1, 1);
  Labels labels;
  for (const auto& row : rows) {
    const Rational score = compute_reference_dot(row, weights);
    labels.push_back((score == threshold ? random.draw_one_in(2) : score > threshold) ? 1 : 0);
  }
  return {std::move(rows), std::move(labels)};
}

}  // namespace

TEST_CASE("a diagnosis agrees with Z3 row by row and coefficient by coefficient") {
  Random random(71);
  std::array<int, 4> separation_counts{};
  std::array<int, 6> state_counts{};
  for (int trial = 0; trial < 48; ++trial) {
    CAPTURE(trial);
    const RationalRows rows = random.draw_rows(2 + random.draw_below(9), 1 + random.draw_below(3),
                                               2, 1 + random.draw_below(2));
    const ReferenceSample sample =
        trial % 2 == 0 ? make_sample_with_ties(random, rows, 1)
                       : ReferenceSample{rows, random.draw_random_labels(rows.size())};
    const Diagnosis actual = diagnose_and_verify(sample);
    const Diagnosis expected = diagnose_with_z3(sample);
    CHECK(actual.separated_rows == expected.separated_rows);
    CHECK(actual.coefficients == expected.coefficients);
    ++separation_counts.at(static_cast<std::size_t>(actual.separation));
    for (const CoefficientState state : actual.coefficients) {
      ++state_counts.at(static_cast<std::size_t>(state));
    }
  }
  CHECK(std::ranges::count(separation_counts, 0) == 1);
  CHECK(std::ranges::count(state_counts, 0) == 1);
}

TEST_CASE("a diagnosis of a degenerate sample is accepted, and agrees with separable") {
  Random random(72);
  for (int trial = 0; trial < 300; ++trial) {
    CAPTURE(trial);
    const ReferenceSample sample = random.draw_degenerate_sample();
    if (sample.rows.empty() || sample.rows[0].empty()) continue;
    const Verdict verdict = decide_separability(Matrix(sample.rows), sample.labels).verdict;
    CHECK((diagnose_and_verify(sample).separation == Separation::complete) ==
          (verdict == Verdict::separable));
  }
}

TEST_CASE("diagnoses of tall and sparse samples are certified") {
  Random random(73);
  for (int trial = 0; trial < 12; ++trial) {
    CAPTURE(trial);
    const bool is_sparse = trial % 3 == 0;
    RationalRows rows =
        is_sparse ? random.draw_rows(700, 40, 1, 30) : random.draw_rows(700, 6, 3, 1 + trial % 2);
    if (trial % 4 == 1) std::ranges::sort(rows);
    diagnose_and_verify(make_sample_with_ties(random, rows, is_sparse ? 8 : 2));
  }
}

TEST_CASE("a diagnosis finds one rare row among long decimals, and its proof stays small") {
  Random random(74);
  ReferenceSample sample{{}, random.draw_random_labels(900)};
  for (std::size_t i = 0; i < sample.labels.size(); ++i) {
    const auto generate_decimal = [&] {
      return Rational(random.draw_integer(56), pow(Integer(10), 14 + random.draw_below(8)));
    };
    const Rational first_value = generate_decimal();
    sample.rows.push_back({first_value, i == 617 ? 1 : 0, generate_decimal(), first_value / 4 + 1});
  }
  sample.labels[617] = 0;
  const Diagnosis result = diagnose_and_verify(sample);
  using enum CoefficientState;
  CHECK(result.separated_rows == std::vector<std::size_t>{617});
  CHECK(result.coefficients == std::vector{finite, finite, minus_infinity, finite, aliased});
  CHECK(result.proof.conflicts.at(0).size() <= 4);
}

TEST_CASE("a diagnosis avoids a prime that divides the data") {
  const Integer prime = PrimeField(2, 0).get_prime();
  for (const Rational& value : {Rational(prime), Rational(1, prime)}) {
    const Diagnosis result = diagnose_and_verify({{{0}, {0}, {value}}, {0, 1, 1}});
    CHECK(result.proof.modulus != prime);
    CHECK(result.coefficients[1] == CoefficientState::plus_infinity);
  }
}

TEST_CASE("a diagnosis of wide data needs no proof for the columns past the rank") {
  Random random(75);
  const Diagnosis result = diagnose_and_verify({random.draw_rows(5, 6'000, 99), {0, 1, 1, 0, 1}});
  CHECK(std::ranges::count(result.coefficients, CoefficientState::aliased) == 5'996);
  CHECK(result.proof.aliases.empty());
  CHECK(get_error_code([&] {
          diagnose(Matrix(RationalRows(2, std::vector<Rational>(6'000))), {0, 1});
        }) == "limit_exceeded");
  CHECK(get_error_code([&] { diagnose(Matrix(), {}); }) == "missing_value");
}

TEST_CASE("a cancelled diagnosis is undecided") {
  std::atomic<bool> is_cancelled = true;
  Control control;
  control.cancel = &is_cancelled;
  const Diagnosis result = diagnose(Matrix(RationalRows{{0}, {1}}), {0, 1}, control);
  CHECK(result.separation == Separation::undecided);
  CHECK(result.stopped == StopReason::cancelled);
  CHECK(result.coefficients == std::vector(2, CoefficientState::undecided));
}
