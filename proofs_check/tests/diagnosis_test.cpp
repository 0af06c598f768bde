#include "test_support.hpp"

TEST_CASE("Diagnoses: the aliases and the rank") {
  const Json certificate = load_example("diagnosis");
  CHECK(expect_accepted(certificate, "", "quasi-complete, with exactly the 2 listed rows")
            .needs_all_rows);
  expect_rejected(certificate, "'proof/aliases/0': '4:0'", "zero-vector");
  expect_rejected(certificate, "'proof/aliases/0': '2:-3 4:1'", "aliases");
  expect_rejected(certificate, "'proof/aliases/0': '2:-2 5:1'", "row-values");
  expect_rejected(certificate, "'proof/directions/0': '3:-2 4:1'", "aliased-zero");
  expect_rejected(certificate, "'proof/span/0': '3:-2 4:1'", "aliased-zero");
  expect_rejected(certificate, "'proof/modulus': 1", "modulus");
  expect_rejected(certificate, "'proof/modulus': 2147483648", "modulus");
  expect_accepted(certificate, "'proof/modulus': 2147483647");
  expect_accepted(certificate, "'proof/modulus': 9");
  expect_rejected(certificate, "'proof/modulus': 4", "independent-rows");
  expect_rejected(certificate, "'proof/modulus': 3, 'problem/rows/4/x': '6/3 1 4'",
                  "independent-rows");
  expect_rejected(certificate, "'proof/independent_rows': [1, 3]", "independent-rows");
  expect_rejected(certificate, "'proof/independent_rows': [1, 3, 4]", "independent-rows");
  expect_rejected(certificate, "'proof/independent_rows': [1, 3, 7]", "known-row");
  expect_rejected(certificate, "'proof/aliases': [], 'proof/independent_rows': [1, 3, 5, 6]",
                  "independent-rows");
}

TEST_CASE("Diagnoses: the separated rows") {
  const Json certificate = load_example("diagnosis");
  const std::string negated_conflict =
      "[{'row': 1, 'multiplier': '-1'}, {'row': 2, 'multiplier': '-1'}]";
  expect_accepted(certificate, "'proof/conflicts/2': {'rows': " + negated_conflict + "}");
  expect_rejected(certificate, "'proof/conflicts/0/rows': " + negated_conflict,
                  "positive-multiplier");
  expect_rejected(certificate,
                  "'proof/conflicts/0/rows': [{'row': 5, 'multiplier': '1'}, "
                  "{'row': 5, 'multiplier': '-1'}]",
                  "positive-multiplier");
  expect_rejected(certificate, "'proof/conflicts/0/rows/2': {'row': 5, 'multiplier': '0'}",
                  "positive-multiplier");
  expect_rejected(certificate, "'proof/conflicts/0/rows/0/multiplier': '2'", "conflict-sum");
  expect_rejected(certificate, "'proof/conflicts/1/rows': []", "span-size");
  expect_rejected(certificate, "'proof/span': []", "span-size");
  expect_rejected(certificate, "'proof/conflicts/1/rows': [], 'proof/span/1': '2:-2 3:2'",
                  "span-size");
  expect_rejected(certificate, "'proof/directions/1': '2:-1 3:1'", "directions");
  expect_rejected(certificate, "'proof/span/0': '2:1'", "span-level");
  expect_rejected(certificate,
                  "'proof/directions': [], 'separated_rows': [], 'separation': 'overlap'",
                  "span-level");
  expect_rejected(certificate, "'separated_rows': [5]", "separated-rows");
  expect_rejected(certificate, "'separation': 'complete'", "separation");
}

TEST_CASE("Diagnoses: the coefficients") {
  const Json certificate = load_example("diagnosis");
  expect_rejected(certificate, "'proof/bounds/0/factor': '-1'", "bounds");
  expect_rejected(certificate, "'proof/bounds/0/coefficient': 0", "bounds");
  expect_rejected(certificate, "'proof/bounds/0/coefficient': 5", "bounds");
  expect_rejected(certificate,
                  "'proof/bounds/0/factor': '-1', 'proof/bounds/0/rows/0/multiplier': '-1'",
                  "positive-multiplier");
  for (const std::string state : {"finite", "-inf", "undetermined", "aliased", "undecided"}) {
    expect_rejected(certificate, "'coefficients/a': '" + state + "'", "coefficients");
  }
  expect_rejected(certificate, "'proof/bounds': []", "coefficients");
  expect_rejected(certificate, "'proof/bounds/0/factor': '0', 'proof/bounds/0/rows': []",
                  "coefficients");
  expect_accepted(
      certificate,
      "'proof/bounds': [], 'coefficients/a': 'undecided', 'coefficients/b': 'undecided'",
      "2 undecided");
  expect_rejected(certificate, "'coefficients/b': null", "missing-key");
  expect_rejected(certificate, "'coefficients/c': 'finite'", "unknown-key");
  expect_rejected(certificate, "'proof/other': []", "unknown-key");
  expect_rejected(certificate, "'proof/bounds/0/other': []", "unknown-key");
}
