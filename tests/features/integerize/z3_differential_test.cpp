#include <fmt/format.h>
#include <z3++.h>

#include "percert/integerize.hpp"
#include "test_support/catch.hpp"
#include "test_support/random.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

std::string format_smt_integer(const Rational& value) {
  return value < 0 ? "(- " + to_string(-value) + ")" : to_string(value);
}

/// Every constraint is non-strict, since Z3 reports wrong optima under strict ones.
std::string minimize_with_z3(const RationalRows& rows, const Labels& labels, Minimize norm_kind) {
  std::string script = "(declare-const t Int) (declare-const cost Int)";
  std::string magnitudes;
  for (std::size_t j = 0; j < rows[0].size(); ++j) {
    script += fmt::format(
        "(declare-const w{0} Int) (declare-const a{0} Int) (assert (>= a{0} w{0}))"
        "(assert (>= a{0} (- w{0}))) (assert (>= cost a{0}))",
        j);
    magnitudes += fmt::format(" a{}", j);
  }
  if (norm_kind == Minimize::sum) script += "(assert (= cost (+ 0" + magnitudes + ")))";
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::string score = "(+ 0";
    for (std::size_t j = 0; j < rows[i].size(); ++j) {
      score += fmt::format(" (* {} w{})", format_smt_integer(rows[i][j]), j);
    }
    script +=
        labels[i] != 0 ? "(assert (>= " + score + ") (+ t 1)))" : "(assert (<= " + score + ") t))";
  }
  script += "(minimize cost)";
  z3::context context;
  z3::optimize optimizer(context);
  optimizer.from_string(script.c_str());
  CHECK(optimizer.check() == z3::sat);
  return optimizer.lower(z3::optimize::handle(0)).get_decimal_string(0);
}

}  // namespace

TEST_CASE("Minimal weights on rows match the Z3 optimizer") {
  Random random(14);
  for (int trial = 0; trial < 20; ++trial) {
    const RationalRows rows =
        random.draw_rows(12 + random.draw_below(12), 2 + random.draw_below(3), 6);
    Dataset data;
    data.features = Matrix(rows);
    for (std::size_t j = 0; j < rows[0].size(); ++j)
      data.feature_names.push_back(fmt::format("x{}", j));
    data.targets.push_back({"y", "1", "0", random.draw_separable_labels(rows)});
    const Minimize norm_kind = trial % 2 == 0 ? Minimize::sum : Minimize::max;
    const IntegerWeights minimal_weights =
        integerize(decisions_of(data), {.minimize = norm_kind}).units[0][0];
    CHECK(minimal_weights.is_optimal());
    CHECK(minimize_with_z3(rows, data.targets[0].labels, norm_kind) ==
          to_string(minimal_weights.objective));
  }
}
