#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;

namespace {

class CertificateFixture {
 public:
  explicit CertificateFixture(const std::string& table, const Arguments& options = {}) {
    Arguments arguments{"separable", directory_.write_file("original.csv", table), "--certificate",
                        get_path()};
    arguments.insert(arguments.end(), options.begin(), options.end());
    REQUIRE(run_percert(arguments).exit_code == 0);
  }

  std::string get_path() const { return directory_.get_path("proof.json"); }
  ProcessResult run_verify(const std::string& table) const {
    return run_percert({"verify", get_path(), directory_.write_file("other.csv", table)});
  }
  void replace_text(const std::string& old_text, const std::string& new_text) const {
    std::string text = read_file(get_path());
    directory_.write_file("proof.json",
                          text.replace(text.find(old_text), old_text.size(), new_text));
  }

  /// Applies a JSON merge patch to `unchecked`.
  void patch_unchecked_keys(const nlohmann::json& patch) const {
    auto certificate = nlohmann::json::parse(read_file(get_path()));
    certificate.merge_patch({{"unchecked", patch}});
    directory_.write_file("proof.json", certificate.dump());
  }

 private:
  TemporaryDirectory directory_;
};

}  // namespace

TEST_CASE("a separator must cover every row and label of the input") {
  const CertificateFixture fixture("a,y\n1,0\n2,0\n3,1\n");
  CHECK(fixture.run_verify("a,y\n1,0\n2,0\n3,1\n").exit_code == 0);
  CHECK(fixture.run_verify("a;y\r\n1.0;0\r\n4/2;0\r\n3e0;1\r\n").exit_code == 0);
  const std::string modified_table =
      GENERATE("a,y\n1,0\n2,0\n3,1\n4,0\n", "a,y\n1,0\n2,0\n3,1\n4,1\n", "a,y\n1,0\n2,1\n3,1\n",
               "a,y\n1,0\n2.000000000000000000000001,0\n3,1\n", "b,y\n1,0\n2,0\n3,1\n",
               "a,b,y\n1,0,0\n2,0,0\n3,0,1\n", "a,y\n1,0\n2,0\n3,2\n", "a,y\n1,0\n2,2\n3,1\n");
  const ProcessResult process = fixture.run_verify(modified_table);
  CHECK(run_checker(fixture.get_path()).exit_code == 0);
  CHECK(process.exit_code == 1);
}

TEST_CASE("a separator certificate that omits a row is rejected") {
  const CertificateFixture fixture("a,y\n1,0\n2,0\n3,1\n");
  fixture.replace_text("\n      {\"row\":1,\"y\":\"0\",\"x\":\"1\"},", "");
  fixture.replace_text("\"rows\": 3", "\"rows\": 2");
  CHECK(run_checker(fixture.get_path()).exit_code == 0);
  CHECK(fixture.run_verify("a,y\n1,0\n2,0\n3,1\n").exit_code == 1);
}

TEST_CASE("the rows of an infeasibility certificate must be a subset of the input") {
  const CertificateFixture fixture("a,y\n9,1\n5,0\n5,1\n");
  CHECK(fixture.run_verify("a,y\n7,0\n5,0\n5,1\n8,1\n").exit_code == 0);
  CHECK(contains_text(fixture.run_verify("a,y\n5,1\n5,0\n").standard_output, "row 3 is now row 1"));
  CHECK(fixture.run_verify("a,y\n9,1\n5,0\n5,0\n").exit_code == 1);
  CHECK(fixture.run_verify("a,y\n9,1\n5,0\n6,1\n").exit_code == 1);
}

TEST_CASE("verify applies and reports the recorded reader options") {
  const std::string table = "y,id,a\nu,7,1\nv,7,2\nw,8,3\n";
  const CertificateFixture fixture(table, {"--label", "y", "--ignore", "id", "--classes", "u,w"});
  const ProcessResult process = fixture.run_verify(table);
  CHECK(process.exit_code == 0);
  CHECK(contains_text(process.standard_output, "\"classes\":\"u,w\""));
  fixture.replace_text("\"classes\":\"u,w\"", "\"classes\":7");
  CHECK(get_error_code(fixture.run_verify(table).standard_error) == "invalid_value");
}

TEST_CASE("verify rejects unchecked metadata that would change the model") {
  const std::string table = "x1,x2,y\n1,0,no\n2,5,no\n3,1,yes\n";
  const CertificateFixture fixture(table);
  REQUIRE(fixture.run_verify(table).exit_code == 0);
  const auto [patch, expected_key] = GENERATE(Catch::Generators::table<std::string, std::string>(
      {{R"({"header": false})", "unchecked.header"},
       {R"({"negative": null})", "unchecked.negative"},
       {R"({"input": null, "negative": null})", "unchecked.negative"},
       {R"({"input": null, "binary_inputs": null})", "unchecked.binary_inputs"}}));
  fixture.patch_unchecked_keys(nlohmann::json::parse(patch));
  const ProcessResult process = fixture.run_verify(table);
  CHECK(process.exit_code == 1);
  CHECK(contains_text(process.standard_output, expected_key));
}

TEST_CASE("verify accepts a certificate without metadata") {
  const std::string table = "a,y\n1,no\n3,yes\n";
  const CertificateFixture fixture(table);
  fixture.patch_unchecked_keys(nullptr);
  CHECK(fixture.run_verify(table).exit_code == 0);
}

TEST_CASE("verify reports the declared input range of an integerization") {
  const TemporaryDirectory directory;
  const std::string table_path = directory.write_file("table.csv", "a,y\n1,0\n3,1\n");
  const std::string certificate_path = directory.get_path("proof.json");
  REQUIRE(run_percert({"integerize", table_path, "--input-range", "0,999", "--certificate",
                       certificate_path})
              .exit_code == 0);
  const ProcessResult process = run_percert({"verify", certificate_path, table_path});
  CHECK(process.exit_code == 0);
  CHECK(contains_text(process.standard_output, "0 to 999"));
}

TEST_CASE("verify rejects an integerization whose unchecked input range was changed") {
  const TemporaryDirectory directory;
  const std::string table_path = directory.write_file("table.csv", "a,y\n1.25,0\n3,1\n");
  const std::string path = directory.get_path("proof.json");
  Arguments arguments{"integerize", table_path, "--certificate", path};
  if (GENERATE(false, true)) arguments.insert(arguments.end(), {"--input-scale", "10"});
  if (GENERATE(false, true)) arguments.insert(arguments.end(), {"--input-range", "0,999"});
  REQUIRE(run_percert(arguments).exit_code == 0);
  CHECK(run_percert({"verify", path, table_path}).exit_code == 0);
  auto certificate = nlohmann::json::parse(read_file(path));
  certificate["unchecked"]["input_range"][1] = "99999";
  directory.write_file("proof.json", certificate.dump());
  CHECK(run_checker(path).exit_code == 0);
  CHECK(run_percert({"verify", path, table_path}).exit_code == 1);
}

TEST_CASE("verify exits 1 for a false claim and 2 for malformed JSON") {
  const std::string table = "a,y\n1,0\n2,0\n3,1\n";
  const CertificateFixture fixture(table);
  fixture.replace_text("\"threshold\": \"", "\"threshold\": \"-");
  CHECK(fixture.run_verify(table).exit_code == 1);
  fixture.replace_text("{", "");
  CHECK(fixture.run_verify(table).exit_code == 2);
}
