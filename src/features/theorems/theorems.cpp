#include "percert/theorems.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "features/theorems/theorem_runner.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"
#include "support/utf8.hpp"

namespace percert::inline theorems_module {
namespace {

struct TheoremDefinition {
  const char* name;
  const char* hypothesis;
  const char* conclusion;
  TheoremCheck (TheoremRunner::*check)();
  bool uses_training = false;
};

constexpr std::array<TheoremDefinition, 11> theorem_definitions{{
    {"separator-or-conflict", "The sample is finite, with d features.",
     "It has a separator, or an infeasible subset of at most d + 2 rows, but not both.",
     &TheoremRunner::run_alternative},
    {"convergence", "The data is separable.", "Training converges, with no errors.",
     &TheoremRunner::run_convergence, true},
    {"novikoff", "The rows (x, -1) have norm at most R, and are separable with margin g.",
     "Training from zero makes at most R^2 / g^2 updates.", &TheoremRunner::run_novikoff, true},
    {"cycling", "The data is rational and not separable.",
     "Training cycles, and the updates of one period are an infeasibility certificate.",
     &TheoremRunner::run_cycling, true},
    {"rate", "Training starts from zero, at a constant rate.",
     "The rate only scales the weights after a given number of epochs.", &TheoremRunner::run_rate,
     true},
    {"scaling", "A unit's weights and threshold are multiplied by a positive number.",
     "No output changes.", &TheoremRunner::run_scaling, true},
    {"integrality", "A unit is evaluated on finitely many rows.",
     "Rationals within delta of its weights, scaled to integers, preserve every output.",
     &TheoremRunner::run_integrality, true},
    {"muroga", "The data has n binary features, and is separable.",
     "Integer weights up to (n + 1)^((n + 1) / 2) / 2^n suffice.", &TheoremRunner::run_muroga},
    {"two-layers", "The features are binary, and identical rows have the same label.",
     "One unit over a fixed layer of products makes no errors.", &TheoremRunner::run_two_layer},
    {"least-squares", "The targets are -1 and +1.",
     "A linear fit attains the minimum squared error E, and misclassifies at most 2 E rows.",
     &TheoremRunner::run_least_squares},
    // Last, because it is the most likely to exhaust a time limit.
    {"z3-agrees", "The data has both classes.", "Z3 reaches the same verdict.",
     &TheoremRunner::run_z3_agreement},
}};

bool is_theorem_selected(const TheoremDefinition& entry, const TheoremOptions& options) {
  return (options.only.empty() || std::ranges::contains(options.only, entry.name)) &&
         !std::ranges::contains(options.skip, entry.name);
}

TheoremCheck run_theorem_check(TheoremRunner& runner, const TheoremDefinition& entry,
                               const Control& control) {
  TheoremCheck check{TheoremStatus::undecided, "The check did not complete."};
  try {
    run_until_stopped([&] {
      control.throw_if_stopped([&] { return entry.name; });
      check = (runner.*entry.check)();
    });
  } catch (const InputError& error) {
    check.description = fmt::format("The check could not be run: {}.", error.what());
    check.stopped = "refused";
  }
  if (check.status == TheoremStatus::undecided && check.stopped.empty()) {
    const std::optional<StopReason> stop_reason = control.get_stop_reason();
    check.stopped = stop_reason ? to_string(*stop_reason) : "budget";
  }
  return check;
}

}  // namespace

std::string_view to_string(TheoremStatus status) {
  constexpr std::array names{"not-applicable", "holds", "undecided", "fails"};
  return names.at(static_cast<std::size_t>(status));
}

TheoremStatus Theorem::get_status() const {
  TheoremStatus max_status = TheoremStatus::not_applicable;
  for (const TheoremCheck& check : checks) max_status = std::max(max_status, check.status);
  return max_status;
}

TheoremStatus TheoremReport::get_status() const {
  TheoremStatus max_status = TheoremStatus::not_applicable;
  for (const Theorem& theorem : theorems) max_status = std::max(max_status, theorem.get_status());
  return max_status;
}

std::vector<std::string> get_theorem_names() {
  return {std::from_range, theorem_definitions | std::views::transform(&TheoremDefinition::name)};
}

void validate_options(const TheoremOptions& options) {
  using enum ErrorCode;
  const OptionReference epoch_option{"max_epochs"};
  const OptionReference skip_option{"skip"};
  if (!(options.budget_seconds > 0))
    throw_input_error(invalid_option, "{} must be positive", OptionReference{"budget"});
  if (options.max_epochs == 0U)
    throw_input_error(invalid_option, "{} must be positive", epoch_option);
  if (!options.only.empty() && !options.skip.empty()) {
    throw_input_error(invalid_option, "{} excludes {}", OptionReference{"only"}, skip_option);
  }
  const std::vector<std::string> names = get_theorem_names();
  for (const std::string& name : options.only.empty() ? options.skip : options.only) {
    if (std::ranges::contains(names, name)) continue;
    throw_input_error(unknown_name, "unknown theorem {}; the theorems are {}", quote_text(name),
                      fmt::join(names, ", "));
  }
  const auto is_selected = std::bind_back(is_theorem_selected, options);
  auto selection = theorem_definitions | std::views::filter(is_selected);
  if (selection.empty()) throw_input_error(invalid_option, "{} lists every theorem", skip_option);
  if ((options.max_epochs || options.ties != TieRule::negative) &&
      std::ranges::none_of(selection, &TheoremDefinition::uses_training)) {
    throw_input_error(invalid_option, "{} and {} apply to training, which no selected theorem uses",
                      OptionReference{"ties"}, epoch_option);
  }
}

TheoremReport check_theorems(const Dataset& data, const TheoremOptions& options,
                             const Control& control) {
  validate_options(options);
  if (data.targets.empty())
    throw_input_error(ErrorCode::missing_value, "class labels are required");
  for (const Target& target : data.targets)
    const LabeledMatrixView validated_sample(data.features, target.labels);
  TheoremRunner runner(data, options, control);
  TheoremReport report{options, {}, {}, {}};
  auto& certificates = report.certificates;
  for (const TheoremDefinition& entry : theorem_definitions) {
    if (!is_theorem_selected(entry, options)) continue;
    auto& theorem = report.theorems.emplace_back(entry.name, entry.hypothesis, entry.conclusion);
    for (std::size_t i = 0; i < data.targets.size(); ++i) {
      runner.target_index = i;
      theorem.checks.push_back(run_theorem_check(runner, entry, control));
      const std::string& name = theorem.checks.back().certificate_name;
      const bool is_listed = std::ranges::contains(certificates, name, &TheoremCertificate::name);
      if (!name.empty() && !is_listed) certificates.push_back({name, {}});
    }
  }
  for (auto& [name, result] : certificates) result = runner.get_certified_result(name);
  return report;
}

}  // namespace percert::inline theorems_module
