// Regression tests for defects found by fuzzing.
#include "percert/core/error.hpp"
#include "percert/function.hpp"
#include "percert/io/model_file.hpp"
#include "percert/report/census.hpp"
#include "test_support/catch.hpp"

namespace percert::testing {

TEST_CASE("a recorded option that is not a count is rejected") {
  const auto read_model_with_index = [](const std::string& index) {
    return read_model(InputSource::from_text(
        "m",
        R"({"weights":[1],"threshold":0,"input":{"options":{"output_index":)" + index + "}}}"));
  };
  REQUIRE(read_model_with_index("2").options.output_index == 2);
  for (const char* index : {"1.5", "-1", "1e54", "18446744073709551616", "true", "\"x\""}) {
    REQUIRE_THROWS_AS(read_model_with_index(index), InputError);
  }
}

TEST_CASE("a census file cannot inject text into the output") {
  Census census = take_census(2, {{}, Minimize::sum});
  const auto merge_shard = [&] {
    return merge_census(2, {InputSource::from_text("shard", format_answer_json(census, 0))});
  };
  REQUIRE(merge_shard().counts == census.counts);
  census.counts.max_objective_table = "\x1b[2J";
  REQUIRE_THROWS_AS(merge_shard(), InputError);
}

TEST_CASE("names with a million digits sort in natural order") {
  const std::string long_name = "x1" + std::string(1'000'000, '0');
  REQUIRE(read_function("expr:" + long_name + "|x010|x9|x|x00|x9a").input_names ==
          std::vector<std::string>{"x", "x00", "x9", "x9a", "x010", long_name});
}

}  // namespace percert::testing
