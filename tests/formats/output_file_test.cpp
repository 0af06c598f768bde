#include "percert/io/output_file.hpp"

#include <sys/stat.h>

#include <filesystem>

#include "percert/core/error.hpp"
#include "test_support/catch.hpp"
#include "test_support/files.hpp"

using namespace percert;
using namespace percert::testing;
namespace fs = std::filesystem;

TEST_CASE("an output file replaces the old one only on commit") {
  const TemporaryDirectory directory;
  const std::string path = directory.write_file("answer", "old");
  const std::string text(200'000, 'n');
  OutputFile(path).write(text);
  CHECK(read_file(path) == "old");
  CHECK(std::distance(fs::directory_iterator(directory.get_path("")), {}) == 1);

  OutputFile file(path);
  file.write(text);
  CHECK(read_file(path) == "old");
  file.commit();
  CHECK(read_file(path) == text);
}

TEST_CASE("an output file keeps a link and private permissions") {
  const TemporaryDirectory directory;
  const std::string target_path = directory.write_file("real", "old");
  const fs::perms owner_permissions = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(target_path, owner_permissions);
  fs::create_symlink("real", directory.get_path("link"));
  OutputFile file(directory.get_path("link"));
  file.write("new");
  file.commit();
  CHECK(fs::is_symlink(directory.get_path("link")));
  CHECK(read_file(target_path) == "new");
  CHECK(fs::status(target_path).permissions() == owner_permissions);
}

TEST_CASE("a FIFO without a reader blocks only until the deadline") {
  const TemporaryDirectory directory;
  const std::string path = directory.get_path("fifo");
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  CHECK_THROWS_AS(OutputFile(path, Control().within(0.02)), Stopped);
}

TEST_CASE("an unwritable path is rejected on construction") {
  const TemporaryDirectory directory;
  CHECK_THROWS_AS(OutputFile(directory.get_path("no/such/directory")), InputError);
  CHECK_THROWS_AS(OutputFile(directory.get_path("")), InputError);
}
