#include <fmt/format.h>

#include <algorithm>

#include "features/integerize/rounding.hpp"
#include "features/integerize/row_oracle.hpp"
#include "numeric/integers.hpp"
#include "percert/separability.hpp"
#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/files.hpp"
#include "test_support/random.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// Tries all weights in [-3, 3] with an integer threshold on rows of three features.
bool has_three_bit_weights(const ReferenceSample& sample) {
  for (int weight_code = 0; weight_code < 7 * 7 * 7; ++weight_code) {
    const std::vector<Rational> weights{weight_code % 7 - 3, weight_code / 7 % 7 - 3,
                                        weight_code / 49 - 3};
    Rational max_negative_score = -1000;
    Rational min_positive_score = 1000;
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      const Rational score = compute_reference_dot(weights, sample.rows[i]);
      sample.labels[i] != 0 ? min_positive_score = std::min(min_positive_score, score)
                            : max_negative_score = std::max(max_negative_score, score);
    }
    if (-compute_floor(-max_negative_score) < min_positive_score) return true;
  }
  return false;
}

}  // namespace

TEST_CASE("The bounded weight search and its infeasibility proofs agree with enumeration") {
  Random random(41);
  const TemporaryDirectory directory;
  std::size_t feasible_count = 0;
  constexpr std::size_t trial_count = 24;
  for (std::size_t trial = 0; trial < trial_count; ++trial) {
    ReferenceSample sample{random.draw_rows(56, 3, 30), {}};
    std::string text = "a,b,c,y\n";
    for (auto& row : sample.rows) {
      for (Rational& value : row) text += to_string(value /= 10) + ",";
      sample.labels.push_back(row[0] * 10 + row[1] * int(2 * trial) - row[2] * 7 > 3 ? 1 : 0);
      text += fmt::format("{}\n", sample.labels.back());
    }
    INFO(text);
    const bool is_feasible = has_three_bit_weights(sample);
    feasible_count += is_feasible ? 1 : 0;
    const Matrix matrix(sample.rows);
    const Control control;
    RowOracle oracle(matrix, sample.labels, control);
    const auto separating_weights = decide_separability(matrix, sample.labels).weights;
    REQUIRE(search_bounded_weights(oracle, separating_weights, 3, control).weights.has_value() ==
            is_feasible);
    if (is_feasible && trial % 4 != 0) continue;
    const auto result =
        run_and_verify({"integerize", directory.write_file("rows.csv", text), "--bits", "3"});
    REQUIRE(result["verdict"] == (is_feasible ? "found" : "too-few-bits"));
  }
  CHECK(feasible_count > 2);
  CHECK(feasible_count < trial_count - 2);
}

TEST_CASE("the Wisconsin model fits seven bits") {
  const TemporaryDirectory directory;
  const std::string model_path = get_example_path("wdbc_logistic.json");
  const std::string table_path = get_example_path("wdbc.csv");
  const std::string saved_path = directory.get_path("narrow.json");
  const ProcessResult process = run_percert(
      {"integerize", model_path, "--on", table_path, "--bits", "7", "--json", "-o", saved_path});
  REQUIRE(process.exit_code == 0);
  const auto result = process.parse_json();
  for (const auto& weight : result["weights"])
    CHECK(std::abs(std::stoi(weight.get<std::string>())) <= 63);
  CHECK(run_percert({"equivalent", model_path, saved_path, "--on", table_path, "--json"})
            .parse_json()["verdict"] == "equivalent");
}

TEST_CASE("A tie at an irrational threshold does not enlarge type-preserving weights") {
  const TemporaryDirectory directory;
  const std::string model_path = directory.write_file(
      "unit.json", R"x({"weights": ["sqrt(2)", "sqrt(8)", "pi"], "threshold": "sqrt(18)"})x");
  const auto result =
      run_and_verify({"integerize", model_path, "--method", "proof", "--preserve-types"});
  for (const auto& weight : result["weights"]) CHECK(weight.get<std::string>().size() <= 4);
}
