// The known verdicts of the public tables that the tests of the separable command do not certify.
#include "percert/separability.hpp"
#include "test_support/catch.hpp"
#include "test_support/files.hpp"
#include "test_support/tables.hpp"

using namespace percert;
using namespace percert::testing;

TEST_CASE("the remaining public tables have their listed verdicts") {
  if (!has_public_data()) return;
  const auto get_verdict_initials = [](const char* file_name, const std::string& options) {
    std::string initials;
    for (const Separability& result : decide_separability(
             read_table(get_public_data_path(file_name), parse_table_arguments(options)))) {
      initials += to_string(result.verdict).front();
    }
    return initials;
  };
  CHECK(get_verdict_initials("house-votes-84.data", "--label 1 --missing category") == "s");
  CHECK(get_verdict_initials("mnist_5k.csv.gz", "") == "ssssssssss");
  CHECK(get_verdict_initials("mnist_5k.csv.gz", "--positive 0,2,4,6,8") == "n");
}
