#include "features/perceptron/reference_run.hpp"
#include "features/perceptron/train_unit.hpp"
#include "test_support/catch.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

const std::vector<KernelOptions> all_kernel_options{
    {},
    {.layout = RowLayout::dense, .use_gram_kernel = false},
    {.layout = RowLayout::sparse, .use_gram_kernel = false},
    {.layout = RowLayout::dense, .use_gram_kernel = true},
    {.layout = RowLayout::sparse, .use_gram_kernel = true},
    {.use_gram_kernel = true, .gram_cache_bytes = 4096},
    {.use_gram_kernel = false, .force_truncated_precision = true},
};

/// Returns the run, which must equal the reference implementation's.
Training require_same_run_in_all_kernels(const ReferenceSample& sample,
                                         const TrainingOptions& options) {
  const Matrix matrix(sample.rows);
  const LabeledMatrixView view(matrix, sample.labels);
  Training expected_run = train_unit(view, options, 0, 0, {});
  require_reference_run(sample, options, expected_run);
  for_each_vector_level([&] {
    for (const KernelOptions& kernel_options : all_kernel_options) {
      INFO("form " << &kernel_options - all_kernel_options.data());
      const Training actual_run = train_unit(view, options, 0, 0, {}, kernel_options);
      REQUIRE((actual_run.epochs == expected_run.epochs &&
               actual_run.updates == expected_run.updates && actual_run.unit == expected_run.unit &&
               actual_run.errors == expected_run.errors && actual_run.cycle == expected_run.cycle));
    }
  });
  return expected_run;
}

Rational draw_small_fraction(Random& random) {
  return {random.draw_between(1, 9), random.draw_between(1, 9)};
}

TrainingOptions draw_training_options(Random& random, std::size_t column_count,
                                      std::uint64_t max_epochs) {
  TrainingOptions options;
  options.max_epochs = max_epochs;
  options.seed = random.draw_below(1000);
  options.ties = random.draw_one_in(2) ? TieRule::mistake : TieRule::negative;
  options.shuffle = random.draw_one_in(5);
  if (random.draw_one_in(3)) options.rate = draw_small_fraction(random);
  if (random.draw_one_in(3))
    options.bias_input = random.draw_one_in(4) ? 0 : draw_small_fraction(random);
  if (random.draw_one_in(6)) options.fixed_threshold = draw_small_fraction(random) - 1;
  if (random.draw_one_in(6)) options.stop_error = 1 + random.draw_below(4);
  if (random.draw_one_in(3)) {
    const auto draw_value = [&] {
      return random.draw_one_in(12) ? Rational(random.draw_boundary_value())
                                    : draw_small_fraction(random) - 2;
    };
    options.initial_units.push_back({std::vector<Rational>(column_count), draw_value()});
    std::ranges::generate(options.initial_units[0].weights, draw_value);
  } else {
    options.random_start = random.draw_one_in(4);
  }
  return options;
}

/// Two nearly parallel rows of opposite classes. The weights must grow far beyond the row norm, and
/// nearly every row causes an update.
ReferenceSample make_small_margin_sample(const Integer& magnitude) {
  ReferenceSample sample;
  for (int pair_index = 0; pair_index < 20; ++pair_index) {
    sample.rows.push_back({magnitude, magnitude / 8, 1});
    sample.rows.push_back({magnitude, magnitude / 8 - magnitude / 64, 0});
    sample.labels.insert(sample.labels.end(), {1, 0});
  }
  return sample;
}

}  // namespace

TEST_CASE("every kernel matches the reference run under every option") {
  Random random(1);
  int cycle_count = 0;
  for (int trial = 0; trial < 150; ++trial) {
    INFO("trial " << trial);
    const std::size_t column_count = 1 + random.draw_below(trial % 10 == 0 ? 70 : 4);
    ReferenceSample sample;
    sample.rows = random.draw_rows(1 + random.draw_below(trial % 7 == 0 ? 150 : 9), column_count,
                                   random.draw_one_in(2) ? 3 : 300, 1 + random.draw_below(2));
    sample.labels = random.draw_one_in(3) ? random.draw_separable_labels(sample.rows)
                                          : random.draw_random_labels(sample.rows.size());
    const std::uint64_t max_epochs = sample.rows.size() * column_count > 40 ? 20 : 150;
    cycle_count += require_same_run_in_all_kernels(
                       sample, draw_training_options(random, column_count, max_epochs))
                           .cycle
                       ? 1
                       : 0;
  }
  CHECK(cycle_count > 10);
}

TEST_CASE("every kernel matches the reference run on pixels whose weights exceed 16 bits") {
  Random random(9);
  ReferenceSample sample{random.draw_rows(30, 40, 255), random.draw_random_labels(30)};
  const bool is_signed = GENERATE(false, true);
  for (auto& row : sample.rows) {
    for (Rational& value : row) value = is_signed ? numerator(abs(value)) / 2 - 20 : abs(value);
  }
  TrainingOptions options;
  options.max_epochs = 20;
  require_same_run_in_all_kernels(sample, options);

  options.max_epochs = 100;
  std::ranges::fill(sample.labels, GENERATE(0, 1));
  options.fixed_threshold = sample.labels[0] == 1 ? 200'000'000 : -200'000'000;
  CHECK(abs(require_same_run_in_all_kernels(sample, options).unit.weights[0]) > 1 << 15);

  // A duplicate row with the opposite label causes further updates once the weights are large.
  sample.rows[1] = sample.rows[0];
  sample.labels[1] ^= 1;
  options.max_epochs = 200;
  require_same_run_in_all_kernels(sample, options);
}

TEST_CASE(
    "every kernel matches the reference run on fractions and values near an integer type's limit") {
  Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    INFO("trial " << trial);
    const ReferenceSample sample = random.draw_degenerate_sample();
    require_same_run_in_all_kernels(sample,
                                    draw_training_options(random, sample.rows[0].size(), 20));
  }
}

TEST_CASE("every kernel matches the reference run on rounded cells") {
  Random random(3);
  for (int trial = 0; trial < 20; ++trial) {
    ReferenceSample sample{random.draw_rows(12, 3, 1000), random.draw_random_labels(12)};
    for (auto& row : sample.rows) {
      row[0] /= random.draw_between(1, 1'000'000);
      row[1] = Rational(random.draw_integer(56)) / pow(Integer(10), 16 + random.draw_below(8));
      if (trial % 4 == 0) row[2] = 1 + row[2] / pow(Integer(10), 60);
    }
    REQUIRE_FALSE(Matrix(sample.rows).get_storage().rounded_cells.empty());
    require_same_run_in_all_kernels(sample, draw_training_options(random, 3, 30));
  }
}

TEST_CASE("every kernel matches the reference run when the weights overflow each integer type") {
  for (unsigned bit_count = 7; bit_count <= 70; bit_count += bit_count < 33 ? 1 : 9) {
    INFO(bit_count << " bits");
    const Integer magnitude = (Integer(1) << bit_count) - 1;
    TrainingOptions options;
    options.max_epochs = 60;
    // Updates of about 250 times the row magnitude are needed to cancel these initial weights.
    options.initial_units = {{{0, -250 * magnitude / 8, 0}, 0}};
    options.initial_units[0].weights[0] = -options.initial_units[0].weights[1] / 8;
    const Training result =
        require_same_run_in_all_kernels(make_small_margin_sample(magnitude), options);
    CHECK(result.updates > 1000);

    options.initial_units = {{{-900 * magnitude}, 0}};
    options.fixed_threshold = 0;
    const Training monotone_run =
        require_same_run_in_all_kernels({RationalRows(20, {magnitude}), Labels(20, 1)}, options);
    CHECK(monotone_run.updates == 901);

    // The last row never causes an update, and its final score far exceeds every initial score.
    ReferenceSample growing_score_sample{RationalRows(20, {magnitude / 16, 1}), Labels(21, 1)};
    growing_score_sample.rows.push_back({magnitude, 0});
    options.initial_units = {{{0, -900 * (magnitude / 16) * (magnitude / 16)}, 0}};
    CHECK(require_same_run_in_all_kernels(growing_score_sample, options).updates > 800);
  }
}

TEST_CASE("the truncated-precision kernel is rebuilt when the weights exceed its range") {
  const Integer magnitude = (Integer(1) << 50) - 1;
  const std::int64_t update_count = 2'500'000;
  TrainingOptions options;
  options.max_epochs = update_count;
  options.fixed_threshold = Rational(magnitude * magnitude * update_count);
  const Training result = train(Matrix(RationalRows(1000, {magnitude})), Labels(1000, 1), options);
  CHECK(result.outcome == Outcome::converged);
  CHECK(result.updates == update_count + 1);
  CHECK(result.unit.weights[0] == magnitude * (update_count + 1));
}

TEST_CASE("sparse and dense storage give the same run") {
  Random random(4);
  const ReferenceSample sample{random.draw_rows(80, 120, 9, 30), random.draw_random_labels(80)};
  REQUIRE(Matrix(sample.rows).get_storage().is_sparse());
  for (int trial = 0; trial < 4; ++trial) {
    require_same_run_in_all_kernels(sample, draw_training_options(random, 120, 12));
  }
}

TEST_CASE("Gram rows from column tiles give the same run") {
  Random random(5);
  for (const bool is_unsigned : {false, true}) {
    ReferenceSample sample{RationalRows(131, std::vector<Rational>(37)),
                           random.draw_random_labels(131)};
    for (auto& row : sample.rows) {
      for (Rational& cell : row) {
        if (random.draw_one_in(3))
          cell = is_unsigned ? random.draw_between(0, 255) : random.draw_between(-127, 127);
      }
    }
    TrainingOptions options;
    options.max_epochs = 12;
    CHECK(require_same_run_in_all_kernels(sample, options).updates > 131);
  }
}
