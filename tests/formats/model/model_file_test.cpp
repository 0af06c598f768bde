#include <fcntl.h>
#include <unistd.h>

#include "formats/regular_file.hpp"
#include "percert/core/error.hpp"
#include "percert/integerize.hpp"
#include "percert/prediction.hpp"
#include "percert/verify.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert;
using namespace percert::testing;

TEST_CASE("read_model rejects an intercept") {
  CHECK(get_error_code([] { read_model(get_case_path("input/intercept_model.json")); }) ==
        "unsupported");
}

TEST_CASE("an unknown numeric key of a model is rejected or reported") {
  const auto read_extended_model = [](const std::string& member) {
    return read_model(
        InputSource::from_text("m", R"({"weights": [1, 1], "threshold": 1, )" + member + "}"));
  };
  CHECK(get_error_code([&] { read_extended_model(R"("data_means": [2, 3])"); }) == "unsupported");
  CHECK(read_extended_model(R"("author": "me", "metadata": {"tilt": 2})").warnings.empty());
  const Dataset data =
      read_table_for(read_extended_model(R"("tilt": 2)"), get_case_path("and.csv"));
  CHECK(data.warnings.at(0).contains("\"tilt\""));
}

TEST_CASE("a model for binary inputs rejects other values") {
  const RealModel original_model = read_real_model(get_case_path("input/real_model.json"));
  const Model integer_model = integerize(decisions_of(original_model)).model.value();
  CHECK(integer_model.binary_inputs_only);
  const Dataset real_rows = read_table_for(integer_model, get_case_path("input/real_rows.csv"));
  CHECK(predict(original_model.model, real_rows).outputs.at(0) == Labels{1, 0, 1});
  CHECK_THROWS_AS(predict(integer_model, real_rows), InputError);
  const Dataset binary_rows = read_table_for(integer_model, get_case_path("input/and_ab.csv"));
  CHECK(predict(integer_model, binary_rows).outputs.at(0) == Labels{0, 0, 1, 1});
}

TEST_CASE("verify_certificate rejects a certificate with forged unchecked keys") {
  CHECK(!verify_certificate(get_case_path("input/relabelled_certificate.json"),
                            get_case_path("input/xor_ab.csv"))
             .is_accepted);
  CHECK(!verify_certificate(get_case_path("input/rescaled_certificate.json"),
                            get_case_path("input/and_ab.csv"))
             .is_accepted);
}

TEST_CASE("a file that is truncated before it is copied is an input error") {
  const TemporaryDirectory directory;
  const std::string path = directory.write_file("short.csv", "1,2\n");
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  CHECK(std::string(load_regular_file(descriptor, 4, 1, path, {}).get()) == "1,2\n");
  CHECK_THROWS_AS(load_regular_file(descriptor, 10'000, 1, path, {}), InputError);
  close(descriptor);
}
