// percert-differential COUNT [FIRST]: runs the cases with seeds FIRST, FIRST + 1, ... through the
// native solver, Z3, training and the checker. It prints each disagreement, and then event counts.
#include <percert_check/check.hpp>

#include <iostream>
#include <map>

#include "differential/edge_case_sample.hpp"
#include "differential/z3_oracle.hpp"
#include "percert/report/answer.hpp"
#include "percert/report/separability.hpp"
#include "percert/report/training.hpp"
#include "simd/dispatch.hpp"
#include "targets/support.hpp"

namespace percert::fuzz {
namespace {

using EventCounts = std::map<std::string, std::uint64_t>;

class DifferentialCase {
 public:
  DifferentialCase(std::uint64_t seed, EventCounts& counts) : random_(seed), counts_(counts) {}

  void run_checks(Z3Oracle& oracle) {
    const auto level_count = static_cast<std::size_t>(simd::detect_vector_level()) + 1;
    simd::set_vector_level(static_cast<simd::VectorLevel>(random_.draw_below(level_count)));
    load_dataset();
    const bool is_separable = oracle.is_separable(sample_, constraint_);
    ++counts_[is_separable ? "Z3: separable" : "Z3: not separable"];
    const Verdict expected_verdict = is_separable ? Verdict::separable : Verdict::not_separable;
    const bool maximize_margin =
        constraint_ != HyperplaneConstraint::ties_negative && random_.draw_one_in(8);
    check_separability({Backend::native, maximize_margin, constraint_}, expected_verdict);
    if (random_.draw_one_in(256))
      check_separability({Backend::z3, false, constraint_}, expected_verdict);
    check_training(expected_verdict);
  }

  std::string format_input() const {
    return "plane rule " + std::to_string(static_cast<int>(constraint_)) + "\n" +
           format_sample_csv(sample_);
  }

 private:
  /// Covers both the table reader and the Matrix constructor, which select storage differently.
  void load_dataset() {
    const std::size_t column_count = sample_.rows[0].size();
    if (column_count > 0 && random_.draw_one_in(3)) {
      data_ = read_table(InputSource::from_text("case", format_sample_csv(sample_)),
                         {.header = false}, single_thread_control_);
      expect_true(data_.targets.at(0).labels == sample_.labels, "the labels that were written");
      for (std::size_t i = 0; i < sample_.rows.size(); ++i) {
        expect_true(data_.features.get_row(i) == sample_.rows[i], "the rows that were written");
      }
      ++counts_["cases: read from text"];
      return;
    }
    data_.features = Matrix(sample_.rows);
    for (std::size_t j = 0; j < column_count; ++j) data_.feature_names.push_back(std::to_string(j));
    data_.targets = {{"y", "1", "0", sample_.labels}};
  }

  void check_certificate(const Answer& answer, const std::string& kind) {
    const percert_check::Report report = percert_check::check_certificate(
        capture_output([&](OutputFile& file) { answer.write_certificate(file); }));
    expect_true(report.status == percert_check::Status::accepted, kind + ": " + report.message);
    ++counts_["checker: accepted " + kind];
  }

  void check_separability(const SeparabilityOptions& options, Verdict expected_verdict) {
    const std::vector<Separability> results =
        decide_separability(data_, options, single_thread_control_);
    const std::string backend_name = options.backend == Backend::z3 ? "--backend z3" : "native";
    expect_true(results.at(0).verdict == expected_verdict, "Z3's verdict from " + backend_name);
    ++counts_[backend_name + ": by " + std::string(to_string(results[0].method))];
    check_certificate(Answer(data_, results), "answers of " + backend_name);
  }

  /// A converged run implies separability under `constraint_`, and a cycle implies inseparability.
  /// The exception is a cycle among class-0 rows, which may all lie on one hyperplane.
  void check_training(Verdict expected_verdict) {
    TrainingOptions options;
    options.max_epochs = 30;
    if (constraint_ != HyperplaneConstraint::unconstrained) options.fixed_threshold = 0;
    if (constraint_ == HyperplaneConstraint::through_origin ||
        (constraint_ == HyperplaneConstraint::unconstrained && random_.draw_one_in(2))) {
      options.ties = TieRule::mistake;
    }
    if (random_.draw_one_in(4)) options.rate = Rational(random_.draw_between(1, 9), 7);
    options.random_start = random_.draw_one_in(8);
    options.shuffle = random_.draw_one_in(8);
    options.seed = random_.draw_below(1000);
    const TrainingReport report{options, train(data_, options, single_thread_control_),
                                /*replay=*/true};
    const Training& run = report.results.at(0);
    if (run.outcome == Outcome::converged)
      expect_true(expected_verdict == Verdict::separable, "no convergence");
    const auto is_strict = [&](const RowUpdateCount& row_update) {
      return constraint_ != HyperplaneConstraint::ties_negative ||
             sample_.labels[row_update.row] == 1;
    };
    if (run.cycle && std::ranges::any_of(run.cycle->row_updates, is_strict)) {
      expect_true(expected_verdict == Verdict::not_separable, "no cycle");
    }
    // The forecast has a short timeout, so it can be undecided on a loaded machine.
    if (run.forecast && run.forecast->verdict != Verdict::undecided) {
      expect_true(run.forecast->verdict == expected_verdict, "Z3's verdict in the forecast");
    }
    ++counts_["training: " + std::string(to_string(run.outcome))];
    check_certificate(Answer(data_, report), "replays");
  }

  testing::Random random_;
  EventCounts& counts_;
  const testing::ReferenceSample sample_ = generate_edge_case_sample(random_);
  const HyperplaneConstraint constraint_ =
      static_cast<HyperplaneConstraint>(random_.draw_below(4) % 3);
  const Control single_thread_control_{.threads = 1};
  Dataset data_;
};

int run_cases(std::uint64_t case_count, std::uint64_t first_seed) {
  constexpr std::uint64_t cases_per_context = 1000;  // A Z3 context slows down with use.
  std::optional<Z3Oracle> oracle;
  EventCounts counts{{"disagreements", 0}};
  for (std::uint64_t seed = first_seed; seed < first_seed + case_count; ++seed) {
    if ((seed - first_seed) % cases_per_context == 0) oracle.emplace();
    DifferentialCase test_case(seed, counts);
    try {
      test_case.run_checks(*oracle);
      ++counts["cases: agreed"];
    } catch (const std::exception& error) {
      std::cout << "seed " << seed << ": " << error.what() << "\n"
                << test_case.format_input() << std::flush;
      ++counts["disagreements"];
    }
  }
  for (const auto& [event, occurrence_count] : counts)
    std::cout << occurrence_count << '\t' << event << '\n';
  return counts["disagreements"] == 0 ? 0 : 1;
}

}  // namespace
}  // namespace percert::fuzz

int main(int argument_count, char** arguments) try {
  if (argument_count < 2 || argument_count > 3) throw std::invalid_argument("usage: COUNT [FIRST]");
  return percert::fuzz::run_cases(std::stoull(arguments[1]),
                                  argument_count == 3 ? std::stoull(arguments[2]) : 0);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
