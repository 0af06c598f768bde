#include "percert/report/conjecture.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "features/conjecture/function_space.hpp"
#include "features/conjecture/structural_properties.hpp"
#include "test_support/boolean_functions.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"

namespace percert::testing {
namespace {

Refutation search_conjecture(const std::string& text, std::size_t input_count,
                             RefuteOptions options = {}) {
  options.inputs = input_count;
  return refute(parse_conjecture(text), options);
}

std::size_t get_counterexample_input_count(const std::string& text, std::size_t input_count,
                                           RefuteOptions options = {}) {
  const auto counterexample = search_conjecture(text, input_count, options).counterexample;
  return counterexample ? counterexample->table.get_input_count() : 0;
}

PropertyResult evaluate_named_property(const TruthTable& table, std::string_view name,
                                       std::uint64_t k = 0) {
  const EnumeratedFunction function{table};
  const RefuteOptions options;
  const Control control;
  return PropertyEvaluator(function, options, control).evaluate_property(*find_property(name), k);
}

/// Returns the tables on which a predicate with `traits` and `invariance` is evaluated.
std::multiset<std::string> collect_evaluated_tables(std::size_t input_count,
                                                    const std::vector<Trait>& traits,
                                                    Invariance invariance) {
  std::multiset<std::string> tables;
  const auto record_table = [&](const Candidate& function) {
    if (function.table().get_input_count() == input_count) tables.insert(function.table().hex());
    return true;
  };
  REQUIRE(refute({"", record_table, traits, invariance}, {.inputs = input_count}).verdict ==
          SearchVerdict::holds);
  return tables;
}

bool has_reference_trade(const TruthTable& table, std::size_t trade_size) {
  std::array<std::set<std::uint64_t>, 2> sums{std::set<std::uint64_t>{0}, {0}};
  for (std::size_t term_count = 0; term_count < trade_size; ++term_count) {
    std::array<std::set<std::uint64_t>, 2> extended_sums;
    for (std::size_t x = 0; x < table.size(); ++x) {
      std::uint64_t packed_inputs = 0;
      for (std::size_t i = 0; i < table.get_input_count(); ++i)
        packed_inputs |= (x >> i & 1) << (4 * i);
      for (const std::uint64_t sum : sums[table[x]])
        extended_sums[table[x]].insert(sum + packed_inputs);
    }
    sums = extended_sums;
  }
  return std::ranges::any_of(sums[0], [&](std::uint64_t sum) { return sums[1].contains(sum); });
}

}  // namespace

TEST_CASE("refute: classical conjectures are refuted at the known input counts") {
  CHECK(get_counterexample_input_count("unate -> threshold", 6) == 4);
  CHECK(get_counterexample_input_count("regular -> threshold", 7) == 6);
  CHECK(get_counterexample_input_count("threshold -> max_weight <= n", 7) == 6);
  CHECK(get_counterexample_input_count("regular & self_dual -> threshold", 6) == 0);
  CHECK(search_conjecture("threshold -> max_weight <= 9", 6).verdict == SearchVerdict::holds);
  CHECK(get_counterexample_input_count("threshold -> max_weight <= 8", 6) == 6);
}

TEST_CASE("refute: non-threshold 2-asummable functions are found at nine inputs") {
  const Refutation result = search_conjecture("asummable(2) -> threshold", 9,
                                              {.max_functions = 30'000, .sample_count = 2000});
  REQUIRE(result.counterexample);
  CHECK(result.searched_spaces.at(6).function_count == 29375);
  CHECK(result.counterexample->table.get_input_count() == 9);
  CHECK_FALSE(result.counterexample->has_fewest_inputs);
  CHECK_FALSE(has_reference_trade(result.counterexample->table, 2));
}

TEST_CASE("refute: each space has its published size and no duplicates") {
  using enum Trait;
  const auto check_space_size = [](std::size_t input_count, const std::vector<Trait>& traits,
                                   Invariance invariance, std::size_t expected_size) {
    const auto tables = collect_evaluated_tables(input_count, traits, invariance);
    CHECK(tables.size() == expected_size);
    CHECK(std::set(tables.begin(), tables.end()).size() == expected_size);
  };
  check_space_size(3, {}, Invariance::permutation_and_negation, 256);
  check_space_size(4, {self_dual}, Invariance::none, 256);
  check_space_size(7, {symmetric}, Invariance::none, 256);
  check_space_size(4, {unate}, Invariance::none, 2170);
  check_space_size(5, {monotone}, Invariance::none, 7581);
  check_space_size(5, {monotone, self_dual}, Invariance::none, 81);
  check_space_size(6, {regular}, Invariance::permutation, 1173);
  check_space_size(5, {regular}, Invariance::none, 3287);
  check_space_size(4, {threshold}, Invariance::none, 1882);
  check_space_size(4, {two_asummable}, Invariance::none, 1882);
  check_space_size(4, {threshold, monotone}, Invariance::none, 150);
  CHECK(collect_evaluated_tables(6, {two_asummable}, Invariance::permutation_and_negation) ==
        collect_evaluated_tables(6, {threshold}, Invariance::permutation_and_negation));
}

TEST_CASE("refute: trait inference and symmetry reduction preserve the verdict") {
  const std::vector<std::string> atoms{
      "threshold",   "unate",        "monotone",    "regular",   "self_dual",
      "symmetric",   "asummable(2)", "order < 2",   "terms < 4", "max_weight < 2",
      "updates < 9", "epochs > 2",   "period == 1", "n < 3",     "weight_sum != 3"};
  Random random(2);
  const auto generate_atom = [&] {
    return (random.draw_one_in(4) ? "!(" : "(") + atoms[random.draw_below(atoms.size())] + ")";
  };
  std::set<std::size_t> input_counts;
  for (int trial = 0; trial < 150; ++trial) {
    std::string text = generate_atom();
    for (const char* token :
         {random.draw_one_in(3) ? "|" : "&", "->", random.draw_one_in(5) ? "^" : "|"}) {
      text += token + generate_atom();
    }
    INFO(text);
    const auto reference = refute({"", parse_conjecture(text).holds}, {.inputs = 3}).counterexample;
    const std::size_t input_count = get_counterexample_input_count(text, 3);
    REQUIRE(input_count == (reference ? reference->table.get_input_count() : 0));
    input_counts.insert(input_count);
  }
  CHECK(input_counts.size() == 4);
}

TEST_CASE("refute: properties have their declared invariance") {
  Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    const TruthTable table = *generate_random_function(random, 4).outputs[0].on_set;
    const TruthTable permuted_table = permute_inputs(table, {2, 0, 3, 1});
    const TruthTable negated_table = negate_inputs(table, 1 + random.draw_below(15));
    for (const char* name : {"threshold", "unate", "monotone", "regular", "self_dual", "symmetric",
                             "asummable", "order", "terms", "max_weight", "weight_sum"}) {
      const FunctionProperty& property = *find_property(name);
      const PropertyResult value =
          evaluate_named_property(table, name, property.min_implying_argument);
      REQUIRE(evaluate_named_property(permuted_table, name, property.min_implying_argument) ==
              value);
      if (property.invariance == Invariance::permutation) continue;
      REQUIRE(evaluate_named_property(negated_table, name, property.min_implying_argument) ==
              value);
    }
    for (const std::size_t k : {2U, 3U}) {
      REQUIRE(has_trade(table, k, {}) == has_reference_trade(table, k));
    }
  }
}

TEST_CASE("refute: properties of named functions") {
  const TruthTable gabelman = parse_test_truth_table("family:gabelman");
  CHECK(evaluate_named_property(gabelman, "asummable", 2) == 1);
  CHECK(evaluate_named_property(gabelman, "asummable", 3) == 0);
  CHECK(evaluate_named_property(gabelman, "regular") == 1);
  CHECK(evaluate_named_property(gabelman, "max_weight") == std::nullopt);
  CHECK(evaluate_named_property(parse_test_truth_table("expr:a&b|c&d"), "regular") == 0);
  CHECK(evaluate_named_property(parse_test_truth_table("expr:a&b&c&d&e&f&!g"), "monotone") == 0);
  CHECK(evaluate_named_property(parse_test_truth_table("family:majority:9"), "self_dual") == 1);
  CHECK(evaluate_named_property(parse_test_truth_table("family:parity:8"), "symmetric") == 1);
  CHECK(evaluate_named_property(parse_test_truth_table("family:parity:3"), "order") == 3);
  CHECK(evaluate_named_property(parse_test_truth_table("expr:!(a^b)"), "terms") == 3);
  CHECK(evaluate_named_property(parse_test_truth_table("expr:a|(b&(c|(d&(e|(f&(g|h))))))"),
                                "weight_sum") == 54);
  CHECK(evaluate_named_property(parse_test_truth_table("expr:a&b"), "updates") == 10);
  CHECK(evaluate_named_property(parse_test_truth_table("expr:a&b"), "period") == std::nullopt);
  CHECK(evaluate_named_property(parse_test_truth_table("expr:a^b"), "period") == 1);
}

TEST_CASE("refute: operator semantics and syntax errors") {
  for (const char* tautology :
       {"1 + 2 * 3 == 7", "2^3^2 = 512", "-2^2 == -4", "2^-1 == .5", "7 / 2 > 3", "-7 % 3 == 2",
        "5 - 2 - 1 == 2", "false -> false -> false", "true | true & false", "!(true ^ true)",
        "n>0->-n<0", "unate <-> unate", "unate == unate && 1", "0^0 == 1", "(-1)^(10^30) == 1",
        "!(1/0 == 1/0) & !(1/0 != 1/0)", "asummable(n)", "3 >= 3 & !(3 > 3) & 2 != 3"}) {
    const std::string text = tautology;
    INFO(text);
    CHECK(search_conjecture(text, 1).verdict == SearchVerdict::holds);
    CHECK(get_counterexample_input_count("!(" + text + ")", 1) == 1);
  }
  // The conjecture, the error code, and the location if it is checked.
  using ErrorCase = std::tuple<std::string, ErrorCode, const char*>;
  using enum ErrorCode;
  for (const auto& [text, code, location] :
       std::initializer_list<ErrorCase>{{"", syntax_error, ""},
                                        {"unate -> treshold", unknown_name, "character 10"},
                                        {"order", syntax_error, "character 1"},
                                        {"unate < 2", syntax_error, "character 1"},
                                        {"n < 3 ^ unate", syntax_error, "character 9"},
                                        {"1 < n < 3", syntax_error, "character 7"},
                                        {"unate <-> true <-> true", syntax_error, "character 16"},
                                        {"asummable", syntax_error, ""},
                                        {"asummable(0)", invalid_value, ""},
                                        {"(unate", syntax_error, ""},
                                        {"n < 2x", syntax_error, "character 5"},
                                        {"n < 4^(1/2)", invalid_value, ""},
                                        {"n < 9^9^9", limit_exceeded, ""},
                                        {std::string(200, '!') + "unate", limit_exceeded, ""},
                                        {std::string(5000, ' '), limit_exceeded, ""}}) {
    INFO(text);
    const auto error = catch_input_error([&] { search_conjecture(text, 1); });
    REQUIRE(error);
    CHECK(error->get_code() == code);
    CHECK(std::string_view(error->what()).contains(location));
  }
}

TEST_CASE("refute: an undecided property is neither true nor false") {
  const RefuteOptions two_epoch_options{.max_epochs = 2};
  for (const char* text :
       {"updates >= 0", "epochs <= 2", "!(epochs > 2)", "period > 0 | !(period > 0)"}) {
    const Refutation result = search_conjecture(text, 2, two_epoch_options);
    CHECK(result.verdict == SearchVerdict::undecided);
    CHECK(result.searched_spaces.back().undecided_count > 0);
  }
  CHECK(search_conjecture("epochs <= 2 | n > 0", 2, two_epoch_options).verdict ==
        SearchVerdict::holds);
  CHECK(get_counterexample_input_count("epochs <= 2 & unate", 2, two_epoch_options) == 2);
  CHECK(search_conjecture("n > 0", 5, {.sample_count = 10}).verdict == SearchVerdict::undecided);
  CHECK(refute(parse_conjecture("n > 0"), {}, Control().within(0)).stopped ==
        StopReason::time_limit);
}

TEST_CASE("refute: random functions belong to their family, and counterexamples shrink") {
  SplitMix random;
  for (const auto& [trait, name] : {std::pair{Trait::threshold, "threshold"},
                                    {Trait::regular, "regular"},
                                    {Trait::monotone, "monotone"},
                                    {Trait::self_dual, "self_dual"},
                                    {Trait::symmetric, "symmetric"},
                                    {Trait::two_asummable, "asummable"}}) {
    const std::string_view property_name = name;
    std::size_t sample_count = 0;
    const auto check_function = [&](const EnumeratedFunction& function) {
      ++sample_count;
      REQUIRE(evaluate_named_property(function.table, property_name, 2) == 1);
      if (function.is_threshold)
        REQUIRE(evaluate_named_property(function.table, "threshold") ==
                (*function.is_threshold ? 1 : 0));
    };
    select_function_family(to_trait_set(trait)).sample_functions(9, 40, random, check_function, {});
    CHECK(sample_count == 40);
  }
  const auto is_below_row_limit = [](const Candidate& function) {
    return function.table().get_input_count() < 7 || function.table().count() < 3;
  };
  const auto counterexample =
      refute({"", is_below_row_limit}, {.inputs = 8, .max_functions = 300, .sample_count = 20})
          .counterexample;
  REQUIRE(counterexample);
  CHECK(counterexample->table.count() == 3);
}

TEST_CASE("refute: the result does not depend on the thread count") {
  const Conjecture conjecture = parse_conjecture("unate -> terms < 24");
  std::set<std::string> answers;
  Control control;
  for (control.threads = 1; control.threads <= 3; ++control.threads) {
    answers.insert(format_answer_json(refute(conjecture, {.inputs = 5}, control), 0));
  }
  CHECK(answers.size() == 1);
}

}  // namespace percert::testing
