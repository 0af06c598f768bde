#include "percert/claims.hpp"

#include <map>

#include "features/claims/counterexample_search.hpp"
#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"

using namespace percert;
using namespace percert::testing;

TEST_CASE("claims refutes all twenty claims with the expected witnesses") {
  // The witness kind, followed by the CSV rows without the header.
  const std::map<std::string, std::string> expected{
      {"any-scaling", "smallest 0,0 1,1"},
      {"positive-tolerance", "smallest 0,0 1,1"},
      {"rounding", "smallest 0,0,0 1,1,1"},
      {"same-direction", "smallest 1,1"},
      {"weights-alone", "smallest 1,0 0,1"},
      {"frozen-cycle", "smallest 1,0 2,1"},
      {"equal-weights", "smallest 0,0,0 1,0,1 0,1,1 1,1,0"},
      {"always-ends", "smallest 0,0,0,0 1,0,0,0 0,1,0,1 1,1,0,1 0,0,1,1 1,0,1,0 0,1,1,0 1,1,1,0"},
      {"falling-error", "smallest 0,0,1 1,0,1 0,1,1 1,1,0"},
      {"real-inputs", "argument"},
      {"irrelevant-rate", "smallest 1,1"},
      {"one-true-term", "smallest 0,0,1 1,0,1 0,1,1 1,1,0"},
      {"counting-coefficients", "smallest 0,1 1,0"},
      {"last-layer", "smallest 0,0,0 1,0,1 0,1,0 1,1,0"},
      {"hidden-layers", "smallest 0,0 1,1"},
      {"delta-any-rate", "smallest 2,0"},
      {"delta-least-error", "smallest 1,0 1,1"},
      {"adaline-separates", "smallest 0,0 0,0 1,1 4,1"},
      {"backprop-any-error", "argument 1,0 1,1"},
      {"fit-means-learned", "replay"},
  };
  const auto process = run_percert({"claims", "--json"});
  CHECK(process.exit_code == 0);
  const nlohmann::json claims = process.parse_json()["claims"];
  REQUIRE(claims.size() == expected.size());
  for (const auto& claim : claims) {
    INFO(claim);
    REQUIRE(claim["verdict"] == "refuted");
    std::string rows_text = claim["witness"].value("csv", "\n");
    rows_text.erase(0, rows_text.find('\n'));
    std::ranges::replace(rows_text, '\n', ' ');
    rows_text.pop_back();
    CHECK(claim["witness"]["kind"].get<std::string>() + rows_text == expected.at(claim["name"]));
  }
}

TEST_CASE("a claim's verdict follows from its search result") {
  const Control control;
  const auto run_search = [&](ViolationPredicate predicate) {
    TextbookClaim claim;
    CounterexampleSearch search{claim, 0, control};
    make_function_search(predicate)(search);
    return claim;
  };
  const TextbookClaim true_claim =
      run_search([](const CounterexampleSearch&, const SmallSample&) { return Violation(); });
  CHECK(true_claim.verdict == SearchVerdict::holds);
  CHECK(true_claim.case_count == 4 + 16 + 256);
  CHECK_FALSE(true_claim.witness);

  const TextbookClaim claim_after_undecided =
      run_search([](const CounterexampleSearch&, const SmallSample& function) -> Violation {
        if (function.get_column_count() == 1) throw UndecidedCase();
        return ClaimViolation{"found"};
      });
  CHECK(claim_after_undecided.witness.value().kind == WitnessKind::replay);
}

TEST_CASE("claims selects by name, and is undecided at a time limit") {
  const auto single_claim_run = run_percert({"claims", "equal-weights"});
  CHECK(contains_text(single_claim_run.standard_output, "equal-weights: refuted"));
  CHECK_FALSE(contains_text(single_claim_run.standard_output, "rounding"));
  CHECK(get_error_code(run_percert({"claims", "no-such-claim"}).standard_error) == "unknown_name");

  const auto timed_out_run = run_percert({"claims", "--time-limit", "0", "--json"});
  CHECK(timed_out_run.exit_code == 3);
  const nlohmann::json claims = timed_out_run.parse_json()["claims"];
  CHECK(claims.size() == get_claim_names().size());
  for (const auto& claim : claims) {
    CHECK(claim["verdict"] == "undecided");
    CHECK(claim["witness"].is_null());
  }
}
