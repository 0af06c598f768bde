#include "test_support.hpp"

TEST_CASE("A truth table is equivalent to its rows") {
  const Json separator = apply_edits(
      load_example("order"),
      "'kind': 'separator', 'verdict': 'separable', 'order': null, 'terms': null, 'conflict': null,"
      "'weights': ['2', '-2', '0'], 'threshold': '1', 'problem/outputs/0/ones': '22',"
      "'problem/outputs/0/cares': null");
  CHECK(expect_accepted(separator, "'rows': 8", "8 rows of 3 features").outputs.at(0).ones == "22");
  expect_rejected(separator, "'rows': 0", "echo");
  expect_rejected(separator, "'threshold': '0'", "separates: row 1 ");
  expect_rejected(separator, "'problem/outputs/0/ones': 'a2'", "separates: row 8 ");
  expect_accepted(separator, "'problem/outputs/0/ones': 'a2', 'problem/outputs/0/cares': '7f'",
                  "Don't-care");
  for (const std::string invalid_table : {"''", "'2'", "'022'", "'2A'", "'2g'"}) {
    expect_rejected(separator, "'problem/outputs/0/ones': " + invalid_table, "truth-table");
    expect_rejected(separator, "'problem/outputs/0/cares': " + invalid_table, "truth-table");
  }
  expect_rejected(separator, "'problem/feature_names': ['a'], 'problem/outputs/0/ones': '4'",
                  "truth-table");
  expect_rejected(separator, "'problem/rows': []", "unknown-key");
  const Json max_margin =
      apply_edits(separator,
                  "'kind': 'widest-margin', 'margin_squared': '1/8', 'support': ["
                  "{'row': 1, 'multiplier': '1'}, {'row': 2, 'multiplier': '1'}, "
                  "{'row': 4, 'multiplier': '1'}]");
  expect_accepted(max_margin, "", "Maximum margin");
  expect_rejected(max_margin, "'margin_squared': '9/8'", "margin-attained");
  expect_rejected(separator, "'kind': 'training'", "listed-rows");

  Json wide_conjunction = separator;
  wide_conjunction["problem"]["feature_names"] = std::vector<std::string>(14, "a");
  wide_conjunction["problem"]["outputs"][0]["ones"] = "8" + std::string(4095, '0');
  wide_conjunction["weights"] = std::vector<std::string>(14, "2");
  expect_accepted(wide_conjunction, "'threshold': '27'");
  expect_rejected(wide_conjunction, "'threshold': '27', 'weights/13': '1'",
                  "separates: row 16384 ");

  const Json conflict =
      apply_edits(load_example("order"),
                  "'kind': 'conflict', 'verdict': 'not-separable', 'order': null, "
                  "'terms': null, 'threshold': null");
  expect_accepted(conflict, "", "Not separable");
  expect_rejected(conflict, "'conflict/0/row': 5", "conflict-sum");
  for (const std::string row_number : {"0", "7", "9"})
    expect_rejected(conflict, "'conflict/0/row': " + row_number, "known-row");
}

TEST_CASE("An order certificate needs both the upper and the lower bound") {
  const Json table_form = load_example("order");
  const Json row_form =
      apply_edits(table_form,
                  "'problem/outputs/0': {'label': 'y', 'positive': '1'}, 'problem/rows': ["
                  "{'row': 1, 'y': '0', 'x': ''}, {'row': 2, 'y': '1', 'x': '1 0 0'},"
                  "{'row': 3, 'y': '1', 'x': '2:1.0'}, {'row': 4, 'y': '0', 'x': '1 1 0'},"
                  "{'row': 5, 'y': '0', 'x': '0 0 1'}]");
  for (const Json& certificate : {table_form, row_form}) {
    CHECK(expect_accepted(certificate, "", "Order 2").needs_all_rows);
    expect_rejected(certificate, "'order': 1", "order-terms");
    expect_rejected(certificate, "'order': 3", "order-conflict");
    expect_rejected(certificate, "'threshold': '1'", "order-computes");
    expect_rejected(certificate, "'terms/2/coefficient': '-1'", "order-computes");
    for (const std::string inputs : {"[0]", "[4]", "[2, 1]", "[1, 1]"}) {
      expect_rejected(certificate, "'terms/0/inputs': " + inputs, "term-inputs");
    }
    expect_rejected(certificate, "'conflict': []", "order-conflict");
    expect_rejected(certificate, "'conflict/0/multiplier': '2'", "order-conflict");
    expect_rejected(certificate, "'conflict/0/row': 5", "order-conflict");
    expect_rejected(certificate, "'conflict/0/multiplier': '0'", "positive-multiplier");
    expect_rejected(certificate, "'conflict': null", "missing-key");
    expect_unreadable(certificate, "'order': 1001", "as the order");
  }
  expect_rejected(row_form, "'problem/rows/4/x': '0 0 2'", "binary-rows");
  const Json constant_function =
      apply_edits(table_form, "'order': 0, 'terms': [], 'conflict': null");
  expect_accepted(constant_function, "'problem/outputs/0/ones': '00'", "Order 0");
  expect_rejected(constant_function, "", "order-computes");
}

TEST_CASE("The rules of a cover and a perfect DNF") {
  const Json cover = load_example("two_layer");
  CHECK(expect_accepted(cover, "", "2 products, their OR").needs_all_rows);
  expect_rejected(cover, "'form': 'other'", "form");
  expect_rejected(cover, "'hidden_units': 3", "hidden-units");
  expect_rejected(cover, "'threshold': '1'", "disjunction");
  expect_rejected(cover, "'terms/0/coefficient': '2'", "disjunction");
  expect_rejected(cover, "'terms/0/negated': [4]", "term-inputs");
  expect_rejected(cover, "'terms/0/negated': [1, 2]", "term-inputs");
  expect_rejected(cover, "'terms/0/negated': []", "two-layer-computes: row 4 ");
  expect_rejected(cover, "'terms/1/negated': [2]", "two-layer-computes: row 7 ");
  expect_rejected(cover, "'problem/outputs/0/cares': null", "two-layer-computes: row 8 ");
  expect_rejected(cover, "'form': 'perfect-dnf'", "perfect-terms");
  const std::string third_term_edit =
      "'hidden_units': 3, 'terms/2': {'coefficient': '1', 'negated': [], ";
  expect_rejected(cover, third_term_edit + "'inputs': [3]}", "irredundant");
  expect_rejected(cover, third_term_edit + "'inputs': [1, 2, 3]}", "irredundant");

  const Json row_form =
      apply_edits(cover,
                  "'form': 'perfect-dnf', 'terms/0/negated': [2, 3],"
                  "'terms/1/negated': [1, 2], 'problem/outputs/0/ones': null,"
                  "'problem/outputs/0/cares': null, 'problem/rows': ["
                  "{'row': 2, 'y': '1', 'x': '1 0 0'}, {'row': 5, 'y': '1', 'x': '3:1'},"
                  "{'row': 6, 'y': '0', 'x': '1 0 1'}]");
  expect_accepted(row_form, "");
  expect_rejected(row_form, "'problem/rows/2/y': '1'", "two-layer-computes: row 6 ");
  expect_rejected(row_form, "'problem/rows/0/y': '0'", "two-layer-computes: row 2 ");
  expect_rejected(row_form, "'problem/rows/1/x': '1:1'", "irredundant");
  expect_rejected(row_form, "'problem/rows/2/x': '1 0 2'", "binary-rows");
}

TEST_CASE("The rules of a polynomial") {
  const Json negation = apply_edits(load_example("two_layer"),
                                    "'form': 'polynomial', 'hidden_units': 1, 'threshold': '-1',"
                                    "'terms': [{'inputs': [2], 'coefficient': '-1'}],"
                                    "'problem/outputs/0/ones': '33'");
  expect_accepted(negation, "", "equals the label");
  expect_rejected(negation, "'threshold': '0'", "two-layer-computes");
  expect_rejected(negation, "'terms/0/coefficient': '-2'", "two-layer-computes: row 3 ");
  expect_rejected(negation, "'terms/0/negated': [1]", "unknown-key");
}

TEST_CASE("The rules of a contradiction") {
  const Json contradiction = load_example("contradiction");
  CHECK_FALSE(expect_accepted(contradiction, "", "rows 1 and 3").needs_all_rows);
  expect_rejected(contradiction, "'verdict': 'not-separable'", "verdict");
  expect_rejected(contradiction, "'conflict/1/row': 2", "contradiction");
  expect_rejected(contradiction, "'conflict/1/multiplier': '2'", "contradiction");
  expect_rejected(contradiction, "'problem/rows/2/y': '1'", "contradiction");
  expect_rejected(contradiction, "'conflict/2': {'row': 2, 'multiplier': '1'}", "contradiction");
}
