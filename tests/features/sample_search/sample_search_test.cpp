#include "percert/sample_search.hpp"

#include <algorithm>
#include <set>

#include "features/perceptron/reference_run.hpp"
#include "percert/table.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

bool is_sample_separable(const SmallSample& sample) {
  return decide_separability(sample.features(), sample.labels).verdict == Verdict::separable;
}

/// Returns the row count, the column count, and the maximum index of a cell in `sorted_grid`.
std::vector<std::size_t> get_sample_size_key(const SmallSample& sample,
                                             const std::vector<Rational>& sorted_grid) {
  std::size_t max_grid_index = 0;
  for (const auto& row : sample.rows) {
    for (const Rational& cell : row) {
      const auto grid_index = std::ranges::find(sorted_grid, cell) - sorted_grid.begin();
      max_grid_index = std::max(max_grid_index, static_cast<std::size_t>(grid_index));
    }
  }
  return {sample.rows.size(), sample.get_column_count(), max_grid_index};
}

bool satisfies_training_goal(const SmallSample& sample, const TrainingGoal& goal) {
  TrainingOptions options;
  options.ties = goal.ties;
  options.max_epochs = 1000;
  const ReferenceRun run = run_reference_perceptron(
      {sample.rows, sample.labels}, options, {std::vector<Rational>(sample.get_column_count()), 0});
  if (goal.updates)
    return run.outcome == percert::Outcome::converged && run.updates >= goal.updates;
  return run.cycle && run.cycle->period == goal.period &&
         run.cycle->start_epoch <= goal.latest_start;
}

}  // namespace

TEST_CASE("the sample search visits each sample once, in order of size") {
  const std::vector<Rational> sorted_grid{0, -1, Rational(1, 2)};
  const auto count_visited_samples = [&](bool needs_both_classes, bool is_order_sensitive) {
    std::set<std::string> visited_samples;
    std::vector<std::vector<std::size_t>> size_keys;
    const SampleRefutation result = refute_on_samples(
        [&](const SmallSample& sample) {
          visited_samples.insert(sample.csv());
          size_keys.push_back(get_sample_size_key(sample, sorted_grid));
          return true;
        },
        {{Rational(1, 2), -1, 0, -1}, 3, 2, 1, 1, needs_both_classes},
        {.row_order_matters = is_order_sensitive});
    CHECK(result.verdict == SearchVerdict::holds);
    CHECK(std::ranges::is_sorted(size_keys));
    CHECK(visited_samples.size() == result.sample_count);
    return result.sample_count;
  };
  // There are 6 labelled rows of one column, and 18 of two.
  CHECK(count_visited_samples(false, true) == 6 + 36 + 216 + 18 + 324 + 5832);
  CHECK(count_visited_samples(false, false) == 6 + 21 + 56 + 18 + 171 + 1140);
  CHECK(count_visited_samples(true, true) == 2 * 9 + 6 * 27 + 2 * 81 + 6 * 729);
}

TEST_CASE("the sample search finds a smallest counterexample") {
  const auto is_separable_if_distinct = [](const SmallSample& sample) {
    return std::set(sample.rows.begin(), sample.rows.end()).size() < sample.rows.size() ||
           is_sample_separable(sample);
  };
  const SampleRefutation binary_result =
      refute_on_samples(is_separable_if_distinct, {{0, 1}, 4, 2}, {.row_order_matters = false});
  CHECK(binary_result.verdict == SearchVerdict::refuted);
  CHECK(binary_result.smallest);
  CHECK(binary_result.counterexample.csv() == "x1,x2,y\n0,0,0\n1,1,0\n0,1,1\n1,0,1\n");

  const SampleRefutation one_column_result =
      refute_on_samples(is_separable_if_distinct, {integer_grid(-5, 5), 4, 1});
  CHECK(get_sample_size_key(one_column_result.counterexample, {0, 1, -1}) ==
        std::vector<std::size_t>{3, 1, 2});
}

TEST_CASE("the sample search reports holds and smallest only if every sample was decided") {
  const SampleSpace space{{0, 1}, 2, 1};
  const auto accept_all = [](const SmallSample&) { return true; };
  CHECK(refute_on_samples(accept_all, space, {20, 5}).verdict == SearchVerdict::holds);
  const SampleRefutation incomplete_result = refute_on_samples(accept_all, space, {19, 5});
  CHECK(incomplete_result.verdict == SearchVerdict::undecided);
  CHECK(incomplete_result.sample_count == 24);

  for (const bool holds_for_two_rows : {true, false}) {
    const SampleRefutation result = refute_on_samples(
        [&](const SmallSample& sample) {
          return sample.rows.size() == 1 ? std::nullopt : std::optional(holds_for_two_rows);
        },
        space);
    CHECK(result.verdict ==
          (holds_for_two_rows ? SearchVerdict::undecided : SearchVerdict::refuted));
    CHECK(result.undecided_samples == 4);
    CHECK_FALSE(result.smallest);
  }

  // A result returned after the limit may come from an incomplete run, and must be discarded.
  std::atomic<bool> is_cancelled = false;
  Control control;
  control.cancel = &is_cancelled;
  const SampleRefutation cancelled_result = refute_on_samples(
      [&](const SmallSample&) { return !(is_cancelled = true); }, space, {}, control);
  CHECK(cancelled_result.verdict == SearchVerdict::undecided);
  CHECK(cancelled_result.stopped == StopReason::cancelled);
}

TEST_CASE("a random counterexample is seeded, and shrunk within its space") {
  const SampleSpace space{integer_grid(3, 1000), 40, 6, 1, 2, true};
  const auto is_last_column_below_700 = [](const SmallSample& sample) {
    CHECK(sample.get_column_count() >= 2);
    return std::ranges::all_of(sample.rows, [](const auto& row) { return row.back() < 700; });
  };
  for (const std::uint64_t seed : {1U, 2U, 3U}) {
    const SampleRefutation result =
        refute_on_samples(is_last_column_below_700, space, {0, 100, seed});
    REQUIRE(result.verdict == SearchVerdict::refuted);
    CHECK_FALSE(result.smallest);
    CHECK(result.counterexample ==
          refute_on_samples(is_last_column_below_700, space, {0, 100, seed}).counterexample);
    RationalRows rows = result.counterexample.rows;
    std::ranges::sort(rows);
    CHECK(rows == RationalRows{{3, 3}, {3, 700}});
    CHECK(result.counterexample.labels[0] != result.counterexample.labels[1]);
  }
}

TEST_CASE("shrinking drops rows and columns, and simplifies numbers") {
  const SmallSample iris_sample = small_sample(read_table(get_example_path("iris.csv")), 1);
  const SmallSample shrunk_sample = shrink(iris_sample, is_sample_separable).sample;
  CHECK_FALSE(is_sample_separable(shrunk_sample));
  CHECK(shrunk_sample.rows == RationalRows{{0}, {0}});

  // Changing any single cell would make this conjecture true.
  const auto has_no_midpoint_row = [](const SmallSample& sample) {
    const RationalRows& x = sample.rows;
    return x.size() != 3 || x[0] == x[1] || x[0][0] + x[2][0] != 2 * x[1][0];
  };
  const SmallSample equidistant_sample{
      {{parse_number("1e30")}, {parse_number("1.5e30")}, {parse_number("2e30")}}, {0, 1, 0}};
  CHECK(shrink(equidistant_sample, has_no_midpoint_row).sample.rows ==
        RationalRows{{-1}, {0}, {1}});

  const TemporaryDirectory directory;
  const SmallSample fraction_sample{{{Rational(-1, 3), 2}, {0, 1}}, {1, 0}};
  CHECK(small_sample(read_table(directory.write_file("s.csv", fraction_sample.csv()))) ==
        fraction_sample);
}

TEST_CASE("the sample searches reject invalid spaces, goals and samples") {
  const auto accept_all = [](const SmallSample&) { return true; };
  for (const SampleSpace& space :
       {SampleSpace{{}}, SampleSpace{{0}, 1, 1, 2}, SampleSpace{{0}, 1, 0},
        SampleSpace{{0}, 1, 1, 0}, SampleSpace{{0}, 1, 1, 1, 1, true}}) {
    CHECK(get_error_code([&] { refute_on_samples(accept_all, space); }) == "invalid_option");
    CHECK(get_error_code([&] { find_smallest_sample({.updates = 1}, space); }) == "invalid_option");
  }
  for (const TrainingGoal& goal : {TrainingGoal{}, TrainingGoal{1, 1}, TrainingGoal{.period = 0}}) {
    CHECK(get_error_code([&] { find_smallest_sample(goal, {}); }) == "invalid_option");
  }
  const SampleSpace oversized_space{{0}, 2000, 2000};
  CHECK(get_error_code([&] { refute_on_samples(accept_all, oversized_space); }) ==
        "limit_exceeded");
  CHECK(get_error_code([&] { find_smallest_sample({1}, oversized_space); }) == "limit_exceeded");
  CHECK(get_error_code([] { find_smallest_sample({UINT64_MAX}, {}); }) == "limit_exceeded");
  CHECK(get_error_code([] { integer_grid(INT64_MIN, INT64_MAX); }) == "limit_exceeded");
  CHECK(get_error_code([&] { shrink({{{0}}, {1}}, accept_all); }) == "invalid_value");
  const auto reject_all = [](const SmallSample&) { return false; };
  CHECK(get_error_code([&] { shrink({{{0}}, {1, 0}}, reject_all); }) == "input_mismatch");
}

TEST_CASE("Z3's smallest sample has the size that enumeration finds") {
  const std::vector<Rational> sorted_grid =
      GENERATE(std::vector<Rational>{0, 1, -1, 2}, std::vector<Rational>{1, Rational(-1, 2)});
  const SampleSpace space{sorted_grid, 3, sorted_grid.size() == 2 ? 2U : 1U};
  for (const TrainingGoal& goal :
       {TrainingGoal{.updates = 2}, TrainingGoal{.updates = 7, .ties = TieRule::mistake},
        TrainingGoal{.updates = 9}, TrainingGoal{.updates = 16},
        TrainingGoal{.period = 1, .latest_start = 1},
        TrainingGoal{.period = 2, .latest_start = 4, .ties = TieRule::mistake},
        TrainingGoal{.period = 3, .latest_start = 2}}) {
    INFO(goal.updates.value_or(0) << " updates, period " << goal.period.value_or(0));
    const SampleRefutation reference_result = refute_on_samples(
        [&](const SmallSample& sample) { return !satisfies_training_goal(sample, goal); }, space);
    const SymbolicSearch symbolic_result = find_smallest_sample(goal, space);
    REQUIRE(symbolic_result.sample.has_value() ==
            (reference_result.verdict == SearchVerdict::refuted));
    if (!symbolic_result.sample) continue;
    CHECK(satisfies_training_goal(*symbolic_result.sample, goal));
    CHECK(get_sample_size_key(*symbolic_result.sample, sorted_grid) ==
          get_sample_size_key(reference_result.counterexample, sorted_grid));
  }
}

TEST_CASE("the symbolic search stops at a limit") {
  const SymbolicSearch result =
      find_smallest_sample({.period = 97}, {integer_grid(-9, 9), 6, 3}, Control().within(0.05));
  CHECK(result.stopped == StopReason::time_limit);
  CHECK_FALSE(result.sample);
}
