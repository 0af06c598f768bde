// Runs the solvers for the theorem checks within the budget, and caches shared results. The budget
// of a training run is an epoch count, so that its outcome is machine-independent.
#pragma once

#include <algorithm>

#include "features/integerize/integerize_unit.hpp"
#include "features/separability/max_margin.hpp"
#include "features/theorems/checks.hpp"
#include "model/binary_matrix.hpp"
#include "percert/network_training.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline theorems_module {

/// A result that is computed on first use. An exception is cached too, and rethrown.
template <class Result>
struct LazyResult {
  std::shared_ptr<const Result> value;
  std::exception_ptr exception;

  const Result& get_or_compute(const auto& compute_result) try {
    if (exception) std::rethrow_exception(exception);
    if (!value) value = std::make_shared<const Result>(compute_result());
    return *value;
  } catch (...) {
    exception = std::current_exception();
    throw;
  }
};

/// Each run_* method checks one theorem on `target_index`. It throws Stopped at a limit or when the
/// budget is exhausted, and InputError if the data exceeds a solver's size limit.
class TheoremRunner {
 public:
  TheoremRunner(const Dataset& data, const TheoremOptions& options, const Control& control)
      : data_(data), options_(options), control_(control) {}

  std::size_t target_index = 0;

  TheoremCheck run_alternative() {
    return attach_file(check_alternative(get_sample(), get_separability(), control_),
                       separability_file);
  }

  TheoremCheck run_z3_agreement() {
    const Separability& native_result = get_separability();
    if (native_result.method == SeparabilityMethod::one_class)
      return {not_applicable, "Only one class."};
    if (native_result.verdict == Verdict::undecided)
      return check_hypothesis(Verdict::separable).value();
    Separability& result = z3_results_[target_index];
    result = decide_separability(data_.features, get_labels(), {Backend::z3}, make_control());
    const auto check = check_z3_agreement(get_sample(), native_result.verdict, result, control_);
    return attach_file(check, z3_file, "z3");
  }

  TheoremCheck run_convergence() {
    if (auto early_result = check_hypothesis(Verdict::separable)) return *early_result;
    return attach_training_run(
        check_convergence(get_sample(), options_.ties, get_training_run(), control_));
  }

  TheoremCheck run_novikoff() {
    constexpr std::size_t max_support_rows = 200;
    if (auto early_result = check_hypothesis(Verdict::separable)) return *early_result;
    const LabeledMatrixView sample = get_sample();
    const Training& run = get_training_run();
    std::optional<Unit> optimum;
    const std::size_t row_count = sample.get_row_count();
    if (row_count != 0 && std::min(row_count, sample.get_column_count()) <= max_support_rows) {
      const auto find_optimum = [&] {
        optimum = maximize_augmented_margin(sample, 1, make_control());
      };
      if (run_until_stopped(find_optimum)) control_.throw_if_stopped();
    }
    const Unit unit = optimum.value_or(get_separator());
    TheoremCheck check =
        attach_training_run(check_novikoff(sample, get_norm_bounds(), unit, run, control_));
    check.description += optimum ? " The margin is maximal." : " The margin may not be maximal.";
    check.evidence = "computation";  // The certificate proves the update count, but not the bound.
    return check;
  }

  TheoremCheck run_cycling() {
    if (auto early_result = check_hypothesis(Verdict::not_separable)) return *early_result;
    const Training& run = get_training_run();
    Training replay_run;
    if (run.cycle) {
      const TrainingOptions options{
          .ties = options_.ties, .initial_units = {run.unit}, .max_epochs = run.cycle->period};
      replay_run = train(data_.features, get_labels(), options, control_);
    }
    return attach_training_run(check_cycling(get_sample(), run, replay_run));
  }

  TheoremCheck run_rate() {
    const Control control = make_control(timeout_factor);
    const auto base_run = train(data_.features, get_labels(), make_short_run_options(), control);
    return check_rate(base_run, comparison_rate_, get_short_run());
  }

  TheoremCheck run_scaling() {
    const Rational factor(22, 7);
    const Unit unit = make_fractional_unit();
    const Labels outputs = compute_outputs(multiply_unit(unit, factor));
    return check_scaling(get_sample(), unit, factor, outputs, control_);
  }

  TheoremCheck run_integrality() {
    const Unit unit = make_fractional_unit();
    const RealUnit real_unit = to_real_unit(unit);
    const Labels outputs = compute_outputs(unit);
    const auto result = integerize_on_rows(data_.features, outputs, &real_unit,
                                           {IntegerMethod::proof}, make_control());
    auto check = check_integrality(get_sample(), get_norm_bounds(), unit, result, control_);
    // The outputs of a separator equal the labels, so in that case `result` separates the input.
    if (check.status != holds || get_separability().verdict != Verdict::separable) return check;
    Separability& cached_result = integer_separators_[target_index] = get_separability();
    cached_result.weights = result.weights;
    cached_result.threshold = result.threshold;
    return attach_file(std::move(check), integrality_file);
  }

  // Any weights within the bound suffice. They are minimized up to `max_exponential_inputs`.
  TheoremCheck run_muroga() {
    if (!has_binary_inputs(data_.features)) return {not_applicable, non_binary_description};
    if (auto early_result = check_hypothesis(Verdict::separable)) return *early_result;
    const RealUnit real_unit = to_real_unit(get_separator());
    const Control control = make_control();
    const auto check_with_options = [&](const IntegerizeOptions& options) {
      auto result = integerize_on_rows(data_.features, get_labels(), &real_unit, options, control);
      if (!options.minimize) result.lower_bound = 0;
      TheoremCheck check = check_muroga(get_sample(), result, control_);
      if (check.status != holds) return check;
      IntegerWeights& cached_result = muroga_weights_[target_index];
      cached_result.verdict = result.verdict;
      cached_result.weights = result.weights;
      cached_result.threshold = result.threshold;
      for (const Integer& weight : cached_result.weights) cached_result.objective += abs(weight);
      return attach_file(std::move(check), muroga_file);
    };
    if (data_.features.columns() > max_exponential_inputs) {
      TheoremCheck check = check_with_options({IntegerMethod::compact});
      if (check.status != undecided) return check;
    }
    return check_with_options({IntegerMethod::minimal, Minimize::max});
  }

  TheoremCheck run_two_layer() {
    if (!has_binary_inputs(data_.features)) return {not_applicable, non_binary_description};
    const auto& [layers, network, outputs] = layers_.get_or_compute([&] { return build_layers(); });
    if (const Conflict& rows = layers.outputs[target_index].contradiction; !rows.empty()) {
      const auto description =
          fmt::format("Rows {} and {} differ only in their labels.", data_.row_number(rows[0].row),
                      data_.row_number(rows[1].row));
      return {not_applicable, description, {}, "certificate", two_layer_file};
    }
    auto check = check_two_layers(get_sample(), network, target_index, outputs[target_index]);
    check.description += fmt::format(" Form: {}.", to_string(layers.form));
    return attach_file(std::move(check), two_layer_file);
  }

  TheoremCheck run_least_squares() {
    const AdalineReport& report = optima_.get_or_compute([&] {
      const AdalineOptions options{.batch = true, .max_epochs = 0};
      return adaline(data_, options, control_.within(options_.budget_seconds));
    });
    if (const auto& optimum = report.results.at(target_index).optimum) {
      return attach_file(check_least_squares(get_sample(), *optimum, control_), least_squares_file);
    }
    for (const auto& [quantity, reason] : report.omitted_results) {
      if (quantity == AdalineQuantity::optimum) throw InputError(ErrorCode::limit_exceeded, reason);
    }
    return {undecided, "The optimum was not found."};
  }

  /// Returns the result for the `certificate_name` of a completed check.
  decltype(TheoremCertificate::result) get_certified_result(std::string_view name) const {
    if (name == separability_file) return separability_.value;
    if (name == training_file) return runs_.value;
    if (name == least_squares_file) return optima_.value;
    if (name == two_layer_file)
      return std::shared_ptr<const TwoLayerNetwork>(layers_.value, &layers_.value->layers);
    if (name == muroga_file) {
      return std::make_shared<const Integerization>(IntegerizeOptions{IntegerMethod::compact},
                                                    IntegerVerdict::undecided,
                                                    std::vector(1, muroga_weights_));
    }
    const auto& results = name == z3_file ? z3_results_ : integer_separators_;
    return std::make_shared<const std::vector<Separability>>(results);
  }

 private:
  using enum TheoremStatus;

  static constexpr auto separability_file = "separability.json";
  static constexpr auto z3_file = "z3.json";
  static constexpr auto training_file = "training.json";
  static constexpr auto integrality_file = "integrality.json";
  static constexpr auto muroga_file = "muroga.json";
  static constexpr auto two_layer_file = "two-layer.json";
  static constexpr auto least_squares_file = "least-squares.json";
  static constexpr auto non_binary_description = "The features are not binary.";
  /// A run's timeout as a multiple of `budget_seconds`, in case long operands slow its epochs.
  static constexpr double timeout_factor = 3;
  /// The limit for methods whose cost can be exponential in the number of inputs.
  static constexpr std::size_t max_exponential_inputs = 12;

  struct TwoLayerEvaluation {
    TwoLayerNetwork layers;
    Network network = {};
    std::vector<Labels> outputs = {};
  };

  static TheoremCheck attach_file(TheoremCheck check, const char* certificate_name,
                                  const char* evidence = "certificate") {
    if (check.status == holds || check.status == fails) check.certificate_name = certificate_name;
    if (check.status == holds) check.evidence = evidence;
    return check;
  }

  TheoremCheck attach_training_run(TheoremCheck check) {
    constexpr auto limit = TrainingLimit::max_epochs;
    if (check.status == undecided && get_training_run().exhausted_limit == limit)
      check.stopped = to_string(limit);
    return attach_file(check, training_file, runs_.value->replay ? "certificate" : "computation");
  }

  /// Returns the check to report unless the separability verdict is `expected_verdict`.
  std::optional<TheoremCheck> check_hypothesis(Verdict expected_verdict) {
    const Verdict verdict = get_separability().verdict;
    if (verdict == expected_verdict) return std::nullopt;
    if (verdict == Verdict::undecided) return {{undecided, "Separability is undecided."}};
    const auto* text = verdict == Verdict::separable ? "Linearly separable." : "Not separable.";
    return {{not_applicable, text, {}, "certificate", separability_file}};
  }

  const Labels& get_labels() const { return data_.targets[target_index].labels; }
  LabeledMatrixView get_sample() const { return {data_.features, get_labels()}; }
  Labels compute_outputs(const Unit& unit) const {
    return evaluate(network_of(unit), data_.features, control_).at(0);
  }

  /// Returns a control limited to one target's share of `factor` times the budget.
  Control make_control(double factor = 1) const {
    return control_.within(factor * options_.budget_seconds / static_cast<double>(target_count_));
  }

  /// Converts one target's share of the budget to epochs, at `cell_rate` cells per second.
  std::uint64_t compute_epoch_budget(double cell_rate) const {
    constexpr double overhead_cells = 1000;
    const MatrixStorage& storage = data_.features.get_storage();
    const std::size_t cell_count = storage.is_sparse() ? storage.word_columns.size()
                                                       : storage.row_count * storage.columns.size();
    const double epoch_cost = static_cast<double>(cell_count + storage.row_count) + overhead_cells;
    const auto epoch_count = options_.budget_seconds * cell_rate / epoch_cost / target_count_;
    return static_cast<std::uint64_t>(std::clamp(epoch_count, 1.0, 1e18));
  }

  // Most theorems depend on this result, so its timeout is 5 times `budget_seconds`.
  const Separability& get_separability() {
    const double timeout = 5 * options_.budget_seconds;
    const auto decide_targets = [&] {
      return decide_separability(data_, {}, control_.within(timeout));
    };
    return separability_.get_or_compute(decide_targets)[target_index];
  }

  Unit get_separator() { return make_integer_unit(get_separability()); }

  const RowNormBounds& get_norm_bounds() {
    return norms_.get_or_compute([&] { return compute_row_norm_bounds(data_.features, control_); });
  }

  // Inseparable data rarely cycles in practical time, so its epoch budget is divided by 4.
  TrainingReport train_all_targets() const {
    constexpr double cells_per_second = 2.5e9;
    constexpr double max_replayed_cells = 5e9;  // A few seconds of checker time.
    const Matrix& features = data_.features;
    TrainingReport report;
    report.options.ties = options_.ties;
    double cell_count = 0;
    for (std::size_t i = 0; i < target_count_; ++i) {
      control_.throw_if_stopped();
      const double divisor = separability_.value->at(i).verdict == Verdict::separable ? 1 : 4;
      const std::uint64_t epoch_budget = compute_epoch_budget(cells_per_second / divisor);
      report.options.max_epochs = options_.max_epochs.value_or(epoch_budget);
      const Control control = options_.max_epochs ? control_ : make_control(timeout_factor);
      report.results.push_back(train(features, data_.targets[i].labels, report.options, control));
      const auto epoch_count = static_cast<double>(report.results.back().epochs);
      cell_count += epoch_count * features.rows() * (features.columns() + 1);
    }
    report.replay = cell_count <= max_replayed_cells;
    return report;
  }

  /// Requires a previous call of get_separability().
  const Training& get_training_run() {
    return runs_.get_or_compute([&] { return train_all_targets(); }).results[target_index];
  }

  TrainingOptions make_short_run_options() const {
    constexpr double bignum_cells_per_second = 2.5e6;
    const std::uint64_t epoch_budget = compute_epoch_budget(bignum_cells_per_second);
    const auto max_epochs = std::min(options_.max_epochs.value_or(epoch_budget), epoch_budget);
    return {.ties = options_.ties, .max_epochs = max_epochs};
  }

  // `train` relies on the rate theorem itself, and factors the rate out. The network trainer shares
  // no arithmetic with it, and applies the rate at each update.
  const Training& get_short_run() {
    return short_runs_[target_index].get_or_compute([&] {
      TrainingOptions options = make_short_run_options();
      options.rate = comparison_rate_;
      const auto network = network_of({std::vector<Rational>(data_.features.columns()), 0});
      const Control control = make_control(timeout_factor);
      const auto run = train_all_layers(network, data_.features, get_labels(), options, control);
      Training result;
      static_cast<TrainingTermination&>(result) = run;
      result.unit = run.network.layers[0][0];
      return result;
    });
  }

  /// Returns a separator scaled to maximum magnitude 1, or else the result of the short run.
  Unit make_fractional_unit() {
    if (get_separability().verdict != Verdict::separable) return get_short_run().unit;
    const Unit unit = get_separator();
    Rational magnitude = abs(unit.threshold);
    for (const Rational& weight : unit.weights) magnitude = std::max(magnitude, abs(weight));
    return multiply_unit(unit, 1 / magnitude);
  }

  // The polynomial form can have a term for each subset of inputs; a cover has at most one per row.
  TwoLayerEvaluation build_layers() const {
    const double max_weight_count = options_.budget_seconds * 1e6;
    const Control control = control_.within(options_.budget_seconds);
    const bool is_wide = data_.features.columns() > max_exponential_inputs;
    const auto form = is_wide ? TwoLayerForm::cover : TwoLayerForm::polynomial;
    TwoLayerEvaluation result{build_two_layer(data_, form, control)};
    if (result.layers.get_weight_count() > max_weight_count) throw Stopped(StopReason::time_limit);
    TwoLayerNetwork consistent_layers = result.layers;
    for (TwoLayerOutput& output : consistent_layers.outputs) output.contradiction.clear();
    result.network = consistent_layers.to_network();
    result.outputs = evaluate(result.network, data_.features, control);
    return result;
  }

  const Dataset& data_;
  const TheoremOptions& options_;
  const Control& control_;
  const std::size_t target_count_ = data_.targets.size();
  const Rational comparison_rate_{3, 7};
  LazyResult<std::vector<Separability>> separability_;
  LazyResult<RowNormBounds> norms_;
  LazyResult<TrainingReport> runs_;
  LazyResult<TwoLayerEvaluation> layers_;
  LazyResult<AdalineReport> optima_;
  std::vector<LazyResult<Training>> short_runs_ = decltype(short_runs_)(target_count_);
  std::vector<Separability> z3_results_ = decltype(z3_results_)(target_count_);
  std::vector<Separability> integer_separators_ = z3_results_;
  std::vector<IntegerWeights> muroga_weights_ = decltype(muroga_weights_)(target_count_);
};

}  // namespace percert::inline theorems_module
