#include "percert/core/control.hpp"

#include <stdexcept>
#include <vector>

#include "support/parallel.hpp"
#include "support/utf8.hpp"
#include "test_support/catch.hpp"

using namespace percert;

TEST_CASE("a control stops at its earliest deadline, or when cancelled") {
  const Control default_control;
  CHECK_FALSE(default_control.get_stop_reason());
  CHECK_FALSE(default_control.within(1e300).get_stop_reason());
  CHECK(default_control.within(0).within(1000).get_stop_reason() == StopReason::time_limit);
  CHECK_THROWS_AS(default_control.within(0).throw_if_stopped(), Stopped);

  std::atomic<bool> is_cancelled = false;
  Control cancellable_control;
  cancellable_control.cancel = &is_cancelled;
  CHECK_FALSE(cancellable_control.get_stop_reason());
  is_cancelled = true;
  CHECK(cancellable_control.get_stop_reason() == StopReason::cancelled);
}

TEST_CASE("progress messages are formatted only when a report is due") {
  std::vector<std::string> messages;
  std::size_t format_count = 0;
  Control control;
  control.progress = [&](std::string_view message) { messages.emplace_back(message); };
  std::size_t poll_count = 0;
  for (; messages.size() < 2; ++poll_count)
    control.throw_if_stopped([&] { return std::to_string(++format_count); });
  CHECK(messages == std::vector<std::string>{"1", "2"});
  CHECK(poll_count > format_count);
}

TEST_CASE("parallel_for runs each task once and rethrows the exception with the lowest index") {
  Control control;
  control.threads = GENERATE(1U, 4U);
  std::vector<int> run_counts(1000);
  parallel_for(control, 100, [&](std::size_t outer_index) {
    parallel_for(control, 10,
                 [&](std::size_t inner_index) { ++run_counts[outer_index * 10 + inner_index]; });
  });
  CHECK(run_counts == std::vector<int>(1000, 1));

  std::string error_message;
  try {
    parallel_for(control, 100, [](std::size_t index) {
      if (index >= 40) throw std::runtime_error(std::to_string(index));
    });
  } catch (const std::runtime_error& error) {
    error_message = error.what();
  }
  CHECK(error_message == "40");
}

TEST_CASE("escape_unprintable escapes control characters and invalid bytes") {
  CHECK(escape_unprintable("a\nb\xff") == "a\\x0ab\\xff");
  const std::string bidi_override{'\xe2', '\x80', '\xae'};
  CHECK(escape_unprintable("да\xc2\x9b" + bidi_override) == "да\\u009b\\u202e");
}
