#include "test_support.hpp"

TEST_CASE("a least-squares optimum must solve the normal equations") {
  const Json certificate = load_example("least_squares");
  CHECK(expect_accepted(certificate, "",
                        "no weights and threshold have a smaller one. It misclassifies 1 row")
            .needs_all_rows);
  expect_rejected(certificate, "'optimum/weights': ['27/251']", "normal-equations");
  expect_rejected(certificate, "'problem/rows/0/y': '1'", "normal-equations");
  expect_rejected(certificate, "'optimum/error': '584/251'", "least-error");
  expect_rejected(certificate, "'optimum/errors': 0", "errors");
  expect_rejected(certificate, "'bias': false", "no-bias");
  CHECK(check_certificate(apply_edits(certificate, "'optimum/limit': '1'").dump()).status ==
        Status::rejected);

  const Json through_origin = apply_edits(
      certificate,
      "'optimum': {'weights': ['13/105'], 'threshold': '0', 'error': '251/210', 'errors': 0}");
  expect_accepted(through_origin, "'bias': false", "with threshold 0");
  expect_rejected(through_origin, "", "normal-equations");
}

TEST_CASE("only least squares accepts numeric labels") {
  const Json certificate =
      apply_edits(load_example("least_squares"),
                  "'problem/rows': [{'row': 1, 'y': '1:0', 'x': '1'},"
                  "                 {'row': 2, 'y': '1:0.5', 'x': '1:1'}],"
                  "'optimum': {'weights': ['1/8'], 'threshold': '-1/8', 'error': '1/16'}");
  expect_accepted(certificate, "", "the numeric labels");
  expect_rejected(certificate, "'problem/rows/1/y': '1:1'", "normal-equations");
  expect_rejected(certificate, "'problem/rows/1/y': '1'", "row-labels");
  expect_rejected(certificate, "'problem/rows/0/y': '0'", "row-labels");
  expect_rejected(certificate, "'problem/rows/1/y': '2:0.5'", "row-values");
  expect_rejected(certificate, "'problem/rows/1/y': '1:x'", "number");
  expect_rejected(certificate, "'kind': 'separator', 'weights': ['1'], 'threshold': '0'",
                  "row-labels");
}
