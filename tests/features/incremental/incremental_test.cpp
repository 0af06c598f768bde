#include "percert/changing.hpp"

#include <algorithm>

#include "features/separability/reference_checks.hpp"
#include "matrix/select_rows.hpp"
#include "test_support/errors.hpp"

using namespace percert;
using namespace percert::testing;

TEST_CASE("incremental verdicts equal cold-start verdicts under insertion and removal") {
  Random random(41);
  std::size_t change_count = 0;
  for (std::size_t trial = 0; trial < 60; ++trial) {
    INFO("trial " << trial);
    const HyperplaneConstraint constraint = select_trial_constraint(trial);
    const ReferenceSample source_sample =
        trial % 2 == 0    ? random.draw_degenerate_sample()
        : trial % 10 == 1 ? make_noisy_sample(random, random.draw_rows(60, 40, 3, 20), 6)
                          : make_noisy_sample(random, random.draw_rows(60, 3, 9), 12);
    ChangingSample sample(source_sample.rows[0].size(), {.constraint = constraint});
    ReferenceSample inserted_sample;  // Indexed by id.
    std::vector<std::size_t> live_ids;
    std::size_t queued_count = 0;
    Verdict previous_verdict = Verdict::separable;
    for (std::size_t step = 0; step < 60; ++step) {
      if (live_ids.size() > 2 && random.draw_below(20) < live_ids.size()) {
        std::swap(live_ids[random.draw_below(live_ids.size())], live_ids.back());
        sample.remove(live_ids.back());
        live_ids.pop_back();
      } else if (queued_count != 0 && !random.draw_one_in(4)) {
        --queued_count;
        live_ids.push_back(sample.add_queued());
      } else {
        std::vector<std::size_t> row_indices(random.draw_one_in(3) ? 8 : 1);
        for (std::size_t& row : row_indices) row = random.draw_below(source_sample.rows.size());
        const ReferenceSample batch = select_sample_rows(source_sample, row_indices);
        inserted_sample.rows.insert(inserted_sample.rows.end(), batch.rows.begin(),
                                    batch.rows.end());
        inserted_sample.labels.insert(inserted_sample.labels.end(), batch.labels.begin(),
                                      batch.labels.end());
        if (row_indices.size() == 1)
          live_ids.push_back(sample.add(batch.rows[0], batch.labels[0] != 0));
        if (row_indices.size() != 1) sample.queue(Matrix(batch.rows), batch.labels);
        queued_count += row_indices.size() != 1 ? row_indices.size() : 0;
      }
      if (random.draw_one_in(6)) sample.decide(Control().within(0));
      if (live_ids.empty() || random.draw_one_in(5)) continue;
      const Separability& result = sample.decide();
      const ReferenceSample live_sample = select_sample_rows(inserted_sample, live_ids);
      REQUIRE((result.verdict == Verdict::separable) ==
              is_separable_from_scratch(live_sample, constraint));
      require_constrained_evidence(result.conflict.empty() ? live_sample : inserted_sample,
                                   constraint, result);
      for (const ConflictRow& entry : result.conflict)
        REQUIRE(std::ranges::count(live_ids, entry.row) == 1);
      change_count += std::exchange(previous_verdict, result.verdict) != result.verdict ? 1 : 0;
    }
  }
  CHECK(change_count > 100);
}

TEST_CASE("ChangingSample rejects unsupported options and invalid rows") {
  CHECK(get_error_code([&] { ChangingSample(1, {.max_margin = true}); }) == "invalid_option");
  ChangingSample sample(1);
  CHECK(sample.decide().verdict == Verdict::separable);
  CHECK(get_error_code([&] { sample.add({1, 2}, true); }) == "input_mismatch");
  CHECK(get_error_code([&] { sample.add_queued(); }) == "missing_value");
  sample.remove(sample.add({1}, true));
  CHECK(get_error_code([&] { sample.remove(0); }) == "unknown_name");
}

TEST_CASE("window verdict changes match cold-start solves") {
  Random random(42);
  for (std::size_t trial = 0; trial < 4; ++trial) {
    const HyperplaneConstraint constraint = select_trial_constraint(trial);
    const std::size_t window_size = 10 + 25 * trial;
    ReferenceSample source_sample{random.draw_rows(1200, 3, 1000), {}};
    for (auto& row : source_sample.rows) {
      const bool is_noisy = trial == 3 && source_sample.labels.size() % 260 < 130;
      const bool is_flipped =
          is_noisy ? random.draw_one_in(3) : trial < 3 && random.draw_one_in(window_size);
      source_sample.labels.push_back((row[0] > row[1]) != is_flipped ? 1 : 0);
      if (trial == 1) row[2] = Rational(source_sample.labels.size(), 7) + 1'000'000;
    }
    const Matrix matrix(source_sample.rows);
    std::vector<std::size_t> expected;
    for (std::size_t end_row = 1; end_row <= source_sample.rows.size(); ++end_row) {
      std::vector<std::size_t> row_indices = make_row_range(std::min(end_row, window_size));
      for (std::size_t& row : row_indices) row += end_row - row_indices.size();
      const Labels labels(&source_sample.labels[row_indices[0]],
                          source_sample.labels.data() + end_row);
      const Verdict verdict =
          decide_separability(select_rows(matrix, row_indices), labels, {.constraint = constraint})
              .verdict;
      if ((verdict == Verdict::separable) != (expected.size() % 2 == 0))
        expected.push_back(end_row);
    }
    SlidingWindow window({window_size, {.constraint = constraint}});
    for (std::size_t chunk_begin = 0; chunk_begin < source_sample.rows.size();) {
      std::vector<std::size_t> row_indices = make_row_range(
          std::min(1 + random.draw_below(300), source_sample.rows.size() - chunk_begin));
      Dataset chunk;
      for (std::size_t& row : row_indices) chunk.row_numbers.push_back((row += chunk_begin) + 1);
      const ReferenceSample chunk_sample = select_sample_rows(source_sample, row_indices);
      chunk.features = Matrix(chunk_sample.rows);
      chunk.targets = {{"y", "1", "0", chunk_sample.labels}};
      window.add_rows(chunk);
      chunk_begin += row_indices.size();
    }
    std::vector<std::size_t> actual;
    for (const WindowChange& change : window.get_report().changes) actual.push_back(change.row);
    CHECK(actual == expected);
    CHECK(actual.size() > 8);
  }
}

TEST_CASE("the first breaking row matches a linear scan") {
  Random random(43);
  for (std::size_t trial = 0; trial < 90; ++trial) {
    const auto constraint = static_cast<HyperplaneConstraint>(trial % 3);
    const ReferenceSample sample = trial % 2 == 0
                                       ? random.draw_degenerate_sample()
                                       : make_noisy_sample(random, random.draw_rows(70, 3, 20), 60);
    std::optional<std::size_t> expected;
    for (std::size_t row = 0; row < sample.rows.size() && !expected; ++row) {
      if (!is_separable_from_scratch(select_sample_rows(sample, make_row_range(row + 1)),
                                     constraint))
        expected = row;
    }
    const SeparablePrefix prefix =
        find_breaking_row(Matrix(sample.rows), sample.labels, {.constraint = constraint});
    REQUIRE(prefix.first_breaking_row == expected);
    require_constrained_evidence(sample, constraint, prefix.full_result);
    if (expected.value_or(0) == 0) continue;
    REQUIRE(prefix.full_result.conflict.back().row == expected);
    require_constrained_evidence(select_sample_rows(sample, make_row_range(*expected)), constraint,
                                 prefix.prefix_result);
  }
}
