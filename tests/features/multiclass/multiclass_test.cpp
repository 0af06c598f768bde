#include "percert/multiclass.hpp"

#include "features/separability/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

Dataset make_multiclass_dataset(const RationalRows& rows,
                                const std::vector<std::size_t>& row_classes,
                                std::size_t class_count) {
  Dataset data;
  data.features = Matrix(rows);
  for (std::size_t k = 0; k < class_count; ++k) {
    data.targets.push_back({"y", std::to_string(k), "", {}});
    for (const std::size_t row_class : row_classes)
      data.targets.back().labels.push_back(row_class == k ? 1 : 0);
  }
  return data;
}

/// Returns the constraint that `row_class` scores higher than `competing_class`, over the weights
/// of all classes.
std::vector<Rational> make_kesler_row(std::vector<Rational> row, std::size_t row_class,
                                      std::size_t competing_class, std::size_t class_count,
                                      HyperplaneConstraint constraint) {
  row.emplace_back(constraint == HyperplaneConstraint::unconstrained ? -1 : 0);
  std::vector<Rational> kesler_row(class_count * row.size());
  for (std::size_t j = 0; j < row.size(); ++j) {
    kesler_row[row_class * row.size() + j] = row[j];
    kesler_row[competing_class * row.size() + j] = -row[j];
  }
  return kesler_row;
}

void require_joint_evidence(const RationalRows& rows, const ClassPartition& classes,
                            const JointSeparability& result) {
  const std::size_t class_count = classes.class_rows.size();
  REQUIRE(result.verdict != Verdict::undecided);
  if (result.verdict == Verdict::separable) {
    const Layer& units = result.linear_machine.layers.at(0);
    std::size_t violation_count = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto compute_score = [&](std::size_t k) {
        return compute_reference_dot(units.at(k).weights, rows[i]) - units[k].threshold;
      };
      const Rational class_score = compute_score(classes.row_classes[i]);
      for (std::size_t k = 0; k < class_count; ++k)
        violation_count += k != classes.row_classes[i] && compute_score(k) >= class_score;
    }
    REQUIRE(violation_count == 0);
    return;
  }
  std::vector<Rational> sum(class_count * (rows[0].size() + 1));
  REQUIRE(!result.conflict.empty());
  for (const auto& [row, competing_class, multiplier] : result.conflict) {
    REQUIRE((multiplier > 0 && competing_class != classes.row_classes.at(row)));
    const auto kesler_row = make_kesler_row(rows[row], classes.row_classes[row], competing_class,
                                            class_count, result.constraint);
    for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += kesler_row[j] * multiplier;
  }
  REQUIRE(sum == std::vector<Rational>(sum.size()));
}

}  // namespace

TEST_CASE("a linear machine is found exactly when Z3 finds one") {
  Random random(34);
  std::size_t joint_only_count = 0;
  std::size_t pairwise_only_count = 0;
  for (std::size_t trial = 0; trial < 150; ++trial) {
    INFO("trial " << trial);
    const HyperplaneConstraint constraint =
        trial % 3 == 0 ? HyperplaneConstraint::through_origin : HyperplaneConstraint::unconstrained;
    const std::size_t class_count = 3 + random.draw_below(2);
    RationalRows rows = random.draw_rows(6 + random.draw_below(4), 2, 20);
    if (trial % 7 == 0 && class_count == 3) {  // Pairwise separable but not jointly: each segment
                                               // points at the midpoint of the next.
      rows = {{5, 0}, {95, 5}, {0, 95}, {200, 0}, {-100, 200}, {0, -100}};
    }
    std::vector<std::size_t> row_classes;
    RationalRows constraints;
    for (auto& row : rows) {
      if (trial % 3 == 1) row[0] = row[0] / 10 + 1'700'000'000;
      row_classes.push_back(row_classes.size() % class_count);
      for (std::size_t competing_class = 0; competing_class < class_count; ++competing_class) {
        if (competing_class != row_classes.back())
          constraints.push_back(
              make_kesler_row(row, row_classes.back(), competing_class, class_count, constraint));
      }
    }
    const Dataset data = make_multiclass_dataset(rows, row_classes, class_count);
    const ClassPartition classes(data);
    const JointSeparability joint_result = decide_jointly(classes, {.constraint = constraint});
    require_joint_evidence(rows, classes, joint_result);
    const bool is_jointly_separable = joint_result.verdict == Verdict::separable;
    if (trial % 5 == 0)
      REQUIRE(is_jointly_separable ==
              is_feasible_in_z3(constraints, Labels(constraints.size(), 1)));

    bool is_pairwise_separable = true;
    for (const ClassPair& pair : decide_pairs(classes, {.constraint = constraint})) {
      std::vector<std::size_t> pair_rows = classes.class_rows[pair.negative_class];
      pair_rows.insert(pair_rows.end(), classes.class_rows[pair.positive_class].begin(),
                       classes.class_rows[pair.positive_class].end());
      const ReferenceSample sample = to_reference_sample(data, pair.positive_class);
      const bool is_pair_separable = pair.result.verdict == Verdict::separable;
      require_constrained_evidence(
          is_pair_separable ? select_sample_rows(sample, pair_rows) : sample, constraint,
          pair.result);
      REQUIRE(is_pair_separable ==
              is_separable_from_scratch(select_sample_rows(sample, pair_rows), constraint));
      is_pairwise_separable &= is_pair_separable;
    }
    pairwise_only_count += is_pairwise_separable && !is_jointly_separable ? 1 : 0;
    joint_only_count +=
        is_jointly_separable && !is_separable_from_scratch(to_reference_sample(data, 0), constraint)
            ? 1
            : 0;
  }
  CHECK(pairwise_only_count > 1);
  CHECK(joint_only_count > 1);
}

TEST_CASE("a one-vs-rest separable class is merged into the linear machine of the others") {
  const RationalRows rows{{0, 900}, {1, 0}, {200, 0}, {300, 0}, {400, 0}, {500, 0}, {90, -1}};
  const Dataset data = make_multiclass_dataset(rows, {0, 1, 2, 3, 4, 5, 6}, 7);
  const ClassPartition classes(data);
  const JointSeparability joint_result = decide_jointly(classes);
  CHECK(joint_result.verdict == Verdict::separable);
  require_joint_evidence(rows, classes, joint_result);
}

TEST_CASE("Kesler constraints are generated lazily for a tall table") {
  Random random(35);
  const RationalRows rows = random.draw_rows(3000, 2, 1000);
  std::vector<std::size_t> row_classes;
  for (const auto& row : rows) {
    row_classes.push_back(numerator(row[0] + row[1] + 2000).convert_to<std::size_t>() * 24 / 4001);
  }
  const Dataset data = make_multiclass_dataset(rows, row_classes, 24);
  const ClassPartition classes(data);
  const JointSeparability joint_result = decide_jointly(classes);
  REQUIRE(joint_result.verdict == Verdict::separable);
  const std::vector<Labels> outputs = evaluate(joint_result.linear_machine, data.features);
  for (std::size_t k = 0; k < outputs.size(); ++k) REQUIRE((outputs[k] == data.targets[k].labels));
  CHECK(decide_jointly(classes, {}, Control().within(0)).verdict == Verdict::undecided);
}
