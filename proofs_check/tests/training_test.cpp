#include "test_support.hpp"

TEST_CASE("Training without a run") {
  const std::string no_run_edit = "'run': null, 'epochs': null, 'updates': null";
  const Json converged_run = apply_edits(load_example("converged"), no_run_edit);
  expect_accepted(converged_run, "", "classify every row");
  expect_accepted(converged_run, "'weights': ['2/3', '1/3'], 'threshold': '2/3'");
  expect_rejected(converged_run, "'outcome': 'finished'", "outcome");
  expect_rejected(converged_run, "'ties': 'positive'", "ties");
  expect_rejected(converged_run, "'errors': 1", "errors");
  expect_rejected(converged_run, "'ties': 'mistake'", "errors");
  expect_rejected(converged_run, "'ties': 'mistake', 'errors': 1", "converged");
  expect_rejected(converged_run, "'threshold': '3'", "errors");
  expect_rejected(converged_run, "'epochs': 6", "unknown-key");

  const Json cycled_run = apply_edits(load_example("cycled"), no_run_edit + ", 'cycle': null");
  expect_accepted(cycled_run, "", "converges from no start");
  expect_rejected(cycled_run, "'conflict/1/multiplier': '3'", "conflict-balance");
  expect_rejected(cycled_run, "'outcome': 'stopped'", "unknown-key");
  for (const std::string outcome : {"cycled", "stopped", "undecided"}) {
    CHECK(expect_accepted(cycled_run, "'conflict': null, 'outcome': '" + outcome + "'").message ==
          "Verified for the certificate's 3 rows of 1 feature:\nLabel \"y\", positive \"1\". The "
          "given weights and threshold misclassify 1 row (a tie is negative). No run is recorded, "
          "and none was checked.");
  }
}

TEST_CASE("Replayed runs") {
  const Json certificate = load_example("converged");
  expect_accepted(certificate, "", "6 epochs and 10 updates, and has converged");
  expect_accepted(certificate,
                  "'ties': 'mistake', 'epochs': 9, 'updates': 18, 'run/rate': '1/10',"
                  "'weights': ['3/10', '1/5'], 'threshold': '2/5'");
  expect_accepted(certificate,
                  "'run/start': {'weights': ['2/3', '2/5'], 'threshold': '6/7'}, 'epochs': 1,"
                  "'updates': 0, 'weights': ['2/3', '2/5'], 'threshold': '6/7'");
  expect_accepted(certificate,
                  "'run/fixed_threshold': true, 'run/start/threshold': '3/2', 'epochs': 2,"
                  "'updates': 1, 'weights': ['1', '1'], 'threshold': '3/2'");
  expect_rejected(certificate, "'updates': null", "missing-key");
  expect_rejected(certificate, "'run/rate': '0'", "run-settings: the rate");
  expect_rejected(certificate, "'run/bias_input': '-1'", "run-settings: the bias");
  expect_rejected(certificate, "'run/start/weights': []", "weight-count");
  expect_rejected(certificate, "'epochs': 7", "run-epochs");
  expect_rejected(certificate, "'epochs': 5", "run-outcome");
  expect_rejected(certificate, "'epochs': 0", "run-outcome");
  expect_rejected(certificate, "'outcome': 'undecided'", "run-outcome");
  expect_rejected(certificate, "'updates': 9", "run-updates: the run makes more");
  expect_rejected(certificate, "'updates': 11", "run-updates: the run makes fewer");
  expect_rejected(certificate, "'weights': ['2', '2']", "run-weights");
  expect_rejected(certificate, "'threshold': '5/2'", "run-weights");
}

TEST_CASE("A replay is the same at every width") {
  // Scaling the inputs and the bias input by c scales the weights by c and the threshold by c^2.
  for (std::size_t zero_count = 0; zero_count < 24; ++zero_count) {
    const std::string zeros(zero_count, '0');
    for (const bool is_reciprocal : {false, true}) {
      const auto format_scaled = [&](int n) {
        return std::to_string(n) + (is_reciprocal ? "/1" : "") + zeros;
      };
      Json run = load_example("converged");
      run["problem"]["rows"][1]["x"] = "2:" + format_scaled(1);
      run["problem"]["rows"][2]["x"] = "1:" + format_scaled(1);
      run["problem"]["rows"][3]["x"] = format_scaled(1) + " " + format_scaled(1);
      run["run"]["bias_input"] = format_scaled(1);
      run["weights"] = {format_scaled(2), format_scaled(1)};
      run["threshold"] = format_scaled(2) + zeros;
      expect_accepted(run, "");
    }
  }
}

TEST_CASE("Stopped and undecided runs") {
  const Json stopped_run = apply_edits(load_example("converged"),
                                       "'outcome': 'stopped', 'run/stop_error': 2, 'epochs': 3,"
                                       "'updates': 7, 'threshold': '1', 'errors': 1");
  expect_accepted(stopped_run, "", "fewer than 2 errors");
  expect_rejected(stopped_run, "'run/stop_error': 3", "run-epochs");
  expect_rejected(stopped_run, "'run/stop_error': 1", "run-outcome");
  expect_rejected(stopped_run, "'outcome': 'undecided'", "run-outcome");
  expect_accepted(stopped_run, "'outcome': 'undecided', 'run/stop_error': null",
                  "neither converged nor");
  expect_accepted(stopped_run,
                  "'outcome': 'undecided', 'epochs': 0, 'updates': 0, 'weights': ['0', '0'],"
                  "'threshold': '0'");
  const Json one_epoch_run = apply_edits(load_example("converged"),
                                         "'run/start': {'weights': ['2', '1'], 'threshold': '2'},"
                                         "'run/stop_error': 1, 'epochs': 1, 'updates': 0");
  expect_accepted(one_epoch_run, "");
  expect_rejected(one_epoch_run, "'outcome': 'stopped'", "run-outcome");
}

TEST_CASE("Shuffled runs") {
  const Json certificate = apply_edits(load_example("converged"),
                                       "'run/shuffle_seed': '1', 'ties': 'mistake', 'epochs': 11,"
                                       "'updates': 20, 'weights': ['3', '2'], 'threshold': '4'");
  expect_accepted(certificate, "");
  expect_accepted(certificate, "'run/shuffle_seed': '18446744073709551615', 'weights': ['2', '3']");
  expect_rejected(certificate, "'run/shuffle_seed': '18446744073709551615'", "run-weights");
  expect_rejected(certificate, "'run/shuffle_seed': '18446744073709551616'",
                  "run-settings: the seed");
  expect_rejected(load_example("cycled"), "'run/shuffle_seed': '1'", "cycle-unshuffled");
}

TEST_CASE("Replayed cycles") {
  const Json certificate = load_example("cycled");
  expect_accepted(certificate, "", "cycles from epoch 6 with period 2");
  expect_rejected(certificate, "'cycle': null", "missing-key");
  expect_rejected(certificate, "'cycle/period': 3", "cycle-epochs");
  expect_rejected(certificate, "'cycle/start_epoch': 0, 'cycle/period': 8", "cycle-epochs");
  expect_rejected(certificate, "'cycle/start_epoch': 8, 'cycle/period': 0", "cycle-epochs");
  expect_rejected(certificate, "'cycle/start_epoch': 8, 'epochs': 9, 'updates': 18", "cycle-first");
  expect_rejected(certificate, "'cycle/period': 4, 'epochs': 9, 'updates': 18", "run-epochs");
  expect_rejected(certificate, "'cycle/start_epoch': 5, 'cycle/period': 3", "run-outcome");
  expect_rejected(certificate, "'cycle/corrections/1/count': 3", "cycle-corrections: they are not");
  expect_rejected(certificate, "'cycle/corrections': []", "cycle-corrections: they are not");
  expect_rejected(certificate, "'cycle/corrections/1/count': 0", "cycle-corrections: their rows");
  expect_rejected(certificate, "'cycle/corrections/0/row': 3, 'cycle/corrections/2/row': 1",
                  "cycle-corrections: their rows");
  expect_rejected(certificate, "'cycle/corrections/2/row': 4", "known-row");

  // NOT is separable, but not with the threshold held at 0.
  const Json fixed_threshold_run =
      apply_edits(certificate,
                  "'problem/rows': [{'row': 1, 'y': '1', 'x': '0'},"
                  "{'row': 2, 'y': '0', 'x': '1'}], 'conflict': null, 'weights': ['0'],"
                  "'run/fixed_threshold': true, 'epochs': 1, 'updates': 1, 'cycle':"
                  "{'start_epoch': 1, 'period': 1, 'corrections': [{'row': 1, 'count': 1}]}");
  CHECK_FALSE(
      contains_text(expect_accepted(fixed_threshold_run, "", "never ends").message, "separable"));
  expect_rejected(fixed_threshold_run, "'run/stop_error': 2", "run-outcome");
}
