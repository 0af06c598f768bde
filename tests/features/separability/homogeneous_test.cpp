#include "features/separability/homogeneous.hpp"
#include "features/separability/reference_checks.hpp"
#include "matrix/select_rows.hpp"
#include "percert/function.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

RationalRows make_signed_rows(const ReferenceSample& sample) {
  RationalRows rows = sample.rows;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (Rational& value : rows[i]) value *= 2 * sample.labels[i] - 1;
  }
  return rows;
}

}  // namespace

TEST_CASE("selected rows keep their exact values") {
  Random random(31);
  for (std::size_t trial = 0; trial < 100; ++trial) {
    ReferenceSample sample = random.draw_degenerate_sample();
    if (trial % 10 == 0) sample = {random.draw_rows(20, 60, 9, 20), random.draw_random_labels(20)};
    std::vector<std::size_t> row_indices(random.draw_below(6));
    for (std::size_t& row : row_indices) row = random.draw_below(sample.rows.size());
    const Matrix matrix(sample.rows);
    const Matrix selected_matrix = select_rows(matrix, row_indices);
    const Matrix signed_rows = select_signed_rows_with_origin(matrix, row_indices, sample.labels);
    for (std::size_t i = 0; i < row_indices.size(); ++i) {
      REQUIRE(selected_matrix.get_row(i) == sample.rows[row_indices[i]]);
      REQUIRE(signed_rows.get_row(i) == make_signed_rows(sample)[row_indices[i]]);
    }
    REQUIRE(signed_rows.get_row(row_indices.size()) == std::vector<Rational>(matrix.columns()));
  }
}

TEST_CASE("separability through the origin agrees with Z3") {
  Random random(32);
  std::size_t separable_count = 0;
  std::size_t ties_only_count = 0;
  for (std::size_t trial = 0; trial < 200; ++trial) {
    INFO("trial " << trial);
    const std::size_t row_count = 2 + random.draw_below(12);
    const ReferenceSample sample =
        trial % 4 == 0
            ? random.draw_degenerate_sample()
            : ReferenceSample{random.draw_rows(row_count, 1 + random.draw_below(5), 1, 2),
                              random.draw_random_labels(row_count)};
    std::vector<bool> is_separable;
    for (const HyperplaneConstraint constraint :
         {HyperplaneConstraint::through_origin, HyperplaneConstraint::ties_negative}) {
      const Backend backend = trial % 16 == 1 ? Backend::z3 : Backend::native;
      const Separability result =
          decide_separability(Matrix(sample.rows), sample.labels, {backend, false, constraint});
      require_constrained_evidence(sample, constraint, result);
      is_separable.push_back(result.verdict == Verdict::separable);
    }
    if (trial % 2 == 1) {
      REQUIRE(is_separable[0] == is_feasible_in_z3(make_signed_rows(sample), Labels(row_count, 1)));
      REQUIRE(is_separable[1] == is_feasible_in_z3(make_signed_rows(sample), sample.labels));
    }
    separable_count += is_separable[0] ? 1 : 0;
    ties_only_count += is_separable[1] && !is_separable[0] ? 1 : 0;
  }
  CHECK(separable_count > 15);
  CHECK(ties_only_count > 15);
}

TEST_CASE("homogeneous systems are decided through several facial reduction steps") {
  Random random(33);
  std::size_t separable_count = 0;
  for (std::size_t trial = 0; trial < 300; ++trial) {
    INFO("trial " << trial);
    const std::size_t column_count = 3 + random.draw_below(5);
    ReferenceSample sample;
    for (std::size_t group_index = random.draw_below(4);
         group_index-- > 0;) {  // Rows that sum to zero.
      std::vector<Rational> balancing_row(column_count);
      for (const auto& row :
           random.draw_rows(1 + random.draw_below(2), column_count, 3, 1 + trial % 2)) {
        for (std::size_t j = 0; j < column_count; ++j) balancing_row[j] -= row[j] / 3;
        sample.rows.push_back(row);
      }
      sample.rows.push_back(balancing_row);
    }
    Labels is_strict(sample.rows.size(), 0);
    for (const auto& row : random.draw_rows(1 + random.draw_below(8), column_count, 3)) {
      sample.rows.push_back(row);
      is_strict.push_back(random.draw_one_in(2) ? 1 : 0);
    }
    sample.labels.assign(is_strict.size(), 1);
    const Matrix matrix(sample.rows);
    const Separability result =
        decide_homogeneous(LabeledMatrixView(matrix, sample.labels), is_strict, {}, {});
    require_origin_evidence(sample, is_strict, result);
    separable_count += result.verdict == Verdict::separable ? 1 : 0;
  }
  CHECK(separable_count > 50);
  CHECK(separable_count < 250);
}

TEST_CASE("facial reduction handles far more columns than rows") {
  RationalRows rows(5);
  for (int j = 0; j < 300; ++j) {
    const int first_value = j % 7 + 1;
    const int second_value = j < 100 ? 2 * first_value : j % 5;
    rows[0].emplace_back(first_value);
    rows[1].emplace_back(second_value);
    rows[2].emplace_back(-first_value - second_value);
    rows[3].emplace_back(first_value + (j == 299 ? 1 : 0));
    rows[4].emplace_back(first_value - second_value);
  }
  const Matrix features(rows);
  const SeparabilityOptions tie_options{.constraint = HyperplaneConstraint::ties_negative};
  const Separability result = decide_separability(features, {0, 0, 0, 1, 0}, tie_options);
  REQUIRE(result.verdict == Verdict::separable);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Rational score;
    for (std::size_t j = 0; j < rows[i].size(); ++j) score += rows[i][j] * result.weights[j];
    CHECK(score.sign() == (i == 3 ? 1 : 0));
  }
  CHECK(decide_separability(features, {0, 0, 0, 1, 1}, tie_options).verdict ==
        Verdict::not_separable);
}

TEST_CASE("a Boolean function through the origin has the same result as its rows") {
  const HyperplaneConstraint constraint =
      GENERATE(HyperplaneConstraint::through_origin, HyperplaneConstraint::ties_negative);
  std::size_t separable_count = 0;
  for (std::size_t table_bits = 0; table_bits < 256; ++table_bits) {
    const std::string hex_digits{"0123456789abcdef"[table_bits / 16],
                                 "0123456789abcdef"[table_bits % 16]};
    const BooleanFunction function = read_function("hex:" + hex_digits);
    const Separability result = decide_separability(function, {.constraint = constraint}).at(0);
    require_constrained_evidence(to_reference_sample(to_dataset(function)), constraint, result);
    separable_count += result.verdict == Verdict::separable ? 1 : 0;
  }
  // Input 000 lies on every such hyperplane. The other 7 inputs divide weight space into 32
  // regions.
  CHECK(separable_count == (constraint == HyperplaneConstraint::ties_negative ? 32 : 0));
}

TEST_CASE("the maximum margin through the origin is the distance to the hull of the signed rows") {
  const Separability result =
      decide_separability(Matrix(RationalRows{{3, 1}, {-1, -3}, {9, 9}}), {1, 0, 1},
                          {Backend::native, true, HyperplaneConstraint::through_origin});
  CHECK(result.weights == std::vector<Integer>{1, 1});
  CHECK(result.margin.value().squared == 8);
  CHECK(result.margin.value().support == Conflict{{0, 1}, {1, 1}});
}
