#include "test_support/boolean_functions.hpp"

#include <bit>

namespace percert::testing {

TruthTable tabulate_predicate(std::size_t input_count,
                              const std::function<bool(std::size_t)>& is_true) {
  TruthTable table(input_count);
  for (std::size_t x = 0; x < table.size(); ++x) table.set_bit(x, is_true(x));
  return table;
}

TruthTable parse_test_truth_table(const std::string& literal) {
  return std::get<BooleanFunction>(read_input(literal)).outputs.at(0).on_set.value();
}

BooleanFunction generate_random_function(Random& random, std::size_t input_count) {
  const std::size_t row_count = std::size_t{1} << input_count;
  const auto generate_symmetric_table = [&](std::size_t inverse_probability) {
    const std::size_t first_group_mask = random.draw_below(row_count);
    const std::size_t second_group_mask = random.draw_below(row_count) & ~first_group_mask;
    const std::size_t asymmetric_mask =
        random.draw_below(row_count) & ~first_group_mask & ~second_group_mask;
    const std::size_t salt = random.draw_below(1'000'000);
    return tabulate_predicate(input_count, [&](std::size_t x) {
      const int packed_popcounts =
          std::popcount(x & first_group_mask) * 32 + std::popcount(x & second_group_mask);
      return Random(((x & asymmetric_mask) * 1024 + packed_popcounts) * 1'000'000 + salt)
          .draw_one_in(inverse_probability);
    });
  };
  WeightedVotingGame game{{}, random.draw_between(-10, 10)};
  for (std::size_t j = 0; j < input_count; ++j)
    game.weights.emplace_back(random.draw_between(-9, 9));
  TruthTable on_set = compute_truth_table(game);
  const std::size_t function_kind = random.draw_below(4);
  if (function_kind == 0)
    on_set = tabulate_predicate(input_count, [&](std::size_t) { return random.draw_one_in(2); });
  if (function_kind == 1) on_set = generate_symmetric_table(2);
  if (function_kind == 2) {
    game.weights.assign(input_count, 1);
    game.quota = input_count / 2;
    on_set &= compute_truth_table(game);
  }
  BooleanFunction function = function_of({on_set});
  if (random.draw_one_in(3)) {
    const std::size_t inverse_probability = 2 + random.draw_below(8);
    const TruthTable care_set = tabulate_predicate(
        input_count, [&](std::size_t) { return random.draw_one_in(inverse_probability); });
    function.outputs[0].on_set = on_set & care_set;
    function.outputs[0].care_set = care_set;
  }
  return function;
}

ReferenceSample build_monomial_sample(const BooleanFunction& function, std::size_t order) {
  const FunctionOutput& output = function.outputs.at(0);
  const TruthTable& on_set = output.on_set.value();
  std::vector<std::size_t> monomials;
  for (std::size_t monomial = 1; monomial < on_set.size(); ++monomial) {
    if (static_cast<std::size_t>(std::popcount(monomial)) <= order) monomials.push_back(monomial);
  }
  ReferenceSample sample;
  for (std::size_t x = 0; x < on_set.size(); ++x) {
    if (output.care_set && !(*output.care_set)[x]) continue;
    sample.labels.push_back(on_set[x] ? 1 : 0);
    sample.rows.emplace_back();
    for (const std::size_t monomial : monomials)
      sample.rows.back().emplace_back((x & monomial) == monomial ? 1 : 0);
  }
  return sample;
}

}  // namespace percert::testing
