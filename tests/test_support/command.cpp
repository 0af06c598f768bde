#include "test_support/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

#include "test_support/catch.hpp"
#include "test_support/files.hpp"

extern char** environ;

namespace percert::testing {

nlohmann::json ProcessResult::parse_json() const {
  return nlohmann::json::parse(standard_output);
}

ProcessResult run_shell(const std::string& script, const Arguments& arguments) {
  const TemporaryDirectory directory;
  const std::string stdout_path = directory.get_path("out");
  const std::string stderr_path = directory.get_path("err");
  Arguments command_line{"bash", "-c", "PATH=$0:$PATH\n" + script, PERCERT_BINARY_DIR};
  command_line.insert(command_line.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv;
  for (std::string& argument : command_line) argv.push_back(argument.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t file_actions;
  posix_spawn_file_actions_init(&file_actions);
  posix_spawn_file_actions_addopen(&file_actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&file_actions, 1, stdout_path.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&file_actions, 2, stderr_path.c_str(), O_WRONLY | O_CREAT, 0600);
  // A background test runner ignores SIGINT, and the child process would inherit that.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  pid_t child_pid = 0;
  const int spawn_error =
      posix_spawnp(&child_pid, "bash", &file_actions, &attributes, argv.data(), environ);
  posix_spawn_file_actions_destroy(&file_actions);
  posix_spawnattr_destroy(&attributes);
  REQUIRE(spawn_error == 0);
  int wait_status = 0;
  REQUIRE(waitpid(child_pid, &wait_status, 0) == child_pid);
  return {WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1, read_file(stdout_path),
          read_file(stderr_path)};
}

ProcessResult run_percert(const Arguments& arguments) {
  return run_shell("exec percert \"$@\"", arguments);
}

ProcessResult run_checker(const std::string& certificate_path) {
  return run_shell("exec percert-check \"$1\"", {certificate_path});
}

nlohmann::json run_and_verify(Arguments arguments) {
  const TemporaryDirectory directory;
  const std::string certificate_path = directory.get_path("proof.json");
  arguments.insert(arguments.end(), {"--json", "--certificate", certificate_path});
  const ProcessResult command_result = run_percert(arguments);
  for (const ProcessResult& result : {command_result, run_checker(certificate_path),
                                      run_percert({"verify", certificate_path, arguments.at(1)})}) {
    INFO(result.standard_output.substr(0, 500) << result.standard_error);
    REQUIRE(result.exit_code == 0);
  }
  return command_result.parse_json();
}

bool contains_text(const std::string& text, const std::string& substring) {
  UNSCOPED_INFO(text.substr(0, 2000));
  return text.find(substring) != std::string::npos;
}

}  // namespace percert::testing
