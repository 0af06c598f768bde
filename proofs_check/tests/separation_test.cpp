#include "test_support.hpp"

TEST_CASE("Separators") {
  const Json certificate = load_example("separator");
  expect_rejected(certificate, "'verdict': 'not-separable'", "verdict");
  expect_rejected(certificate, "'weights': ['2']", "weight-count");
  expect_rejected(certificate, "'weights': ['2', '2', '0']", "weight-count");
  expect_rejected(certificate, "'threshold': '5/2'", "number");
  expect_rejected(certificate, "'weights/0': '2.0'", "number");
  expect_rejected(certificate, "'threshold': '2'", "separates: row 2");
  expect_rejected(certificate, "'threshold': '4'", "separates: row 4");
  expect_rejected(certificate, "'problem/rows/0/y': '1'", "separates: row 1");
}

TEST_CASE("Conflicts") {
  const Json certificate = load_example("conflict");
  expect_rejected(certificate, "'verdict': 'separable'", "verdict");
  expect_rejected(certificate, "'conflict/1/row': 4", "known-row");
  expect_rejected(certificate, "'conflict/2/row': 10", "known-row");
  expect_rejected(certificate, "'conflict/2/row': 2", "distinct-rows");
  expect_rejected(certificate, "'conflict/0/multiplier': '0'", "positive-multiplier");
  expect_rejected(certificate, "'conflict/0/multiplier': '-1'", "positive-multiplier");
  expect_rejected(certificate, "'conflict/0/multiplier': '1/1'", "number");
  expect_rejected(certificate, "'conflict': []", "conflict-size");
  expect_rejected(certificate,
                  "'conflict/0/multiplier': '3', 'conflict/1/multiplier': '3',"
                  "'conflict/3': {'row': 5, 'multiplier': '1'}",
                  "conflict-size");
  expect_rejected(certificate, "'conflict/0/multiplier': '3', 'conflict/1/multiplier': '3'",
                  "conflict-balance");
  expect_rejected(certificate, "'conflict/0/multiplier': '2', 'conflict/1/multiplier': '3'",
                  "conflict-sum");
  expect_rejected(
      certificate,
      "'conflict/0/multiplier': '2', 'conflict/1/multiplier': '4', 'conflict/2/multiplier': '2'",
      "conflict-coprime");
}

TEST_CASE("Long multipliers are tested for a common factor") {
  // Digits of 0 to 4 in a and b, so that a + b has no carries.
  std::string a, b, sum;
  for (unsigned index = 0, random_state = 1; index < 4000; ++index) {
    random_state = random_state * 1103515245 + 12345;
    a += static_cast<char>('0' + (random_state >> 8) % 5);
    b += static_cast<char>('0' + (random_state >> 20) % 5);
    sum += static_cast<char>(a.back() + b.back() - '0');
  }
  const auto make_conflict_edit = [](const std::string& left_digits,
                                     const std::string& right_digits,
                                     const std::string& sum_digits) {
    return "'problem/rows/0/x': '-" + right_digits +
           "', 'problem/rows/1/x': '', 'problem/rows/3/x': '" + left_digits +
           "', 'conflict/0/multiplier': '" + left_digits + "', 'conflict/1/multiplier': '" +
           sum_digits + "', 'conflict/2/multiplier': '" + right_digits + "'";
  };
  expect_accepted(load_example("conflict"), make_conflict_edit(a + "1", b + "2", sum + "3"));
  // Writing a number twice multiplies it by 10^4000 + 1.
  expect_rejected(load_example("conflict"), make_conflict_edit(a + a, b + b, sum + sum),
                  "conflict-coprime");
}

TEST_CASE("Maximum margins") {
  const Json certificate = load_example("widest_margin");
  expect_accepted(certificate, "", "squared geometric margin \"1/8\"");
  expect_accepted(certificate,
                  "'problem/rows/3/x': '0.75 0.75', 'weights': ['4', '4'], 'threshold': '5',"
                  "'margin_squared': '1/32'");
  expect_rejected(certificate, "'threshold': '4'", "separates");
  expect_rejected(certificate, "'support': []", "support-classes");
  expect_rejected(certificate, "'support/2/row': 1", "support-classes");
  expect_rejected(certificate, "'support': [{'row': 4, 'multiplier': '1'}]", "support-classes");
  expect_rejected(certificate, "'support/0/multiplier': '-1'", "positive-multiplier");
  expect_rejected(certificate, "'margin_squared': '1/7'", "margin-attained");
  expect_rejected(certificate, "'problem/rows/0/x': '0.6 0.6'", "margin-attained");
  expect_rejected(certificate, "'weights': ['3', '2'], 'threshold': '4', 'margin_squared': '1/13'",
                  "margin-widest");
  expect_rejected(certificate, "'support/0/multiplier': '2'", "margin-widest");
}
