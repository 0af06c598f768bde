// Functions are evaluated in parallel batches, and the outcomes are read in enumeration order, so
// the first counterexample does not depend on the thread count.
#include <algorithm>
#include <atomic>
#include <exception>

#include "features/conjecture/function_space.hpp"
#include "features/conjecture/structural_properties.hpp"
#include "support/format_count.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"
#include "support/stop.hpp"

namespace percert::inline conjecture_module {
namespace {

/// Replaces `input_index` by `substitute_id` if that is 0 or 1, else by input `substitute_id` - 2.
TruthTable eliminate_input(const TruthTable& table, std::size_t input_index,
                           std::size_t substitute_id) {
  const std::size_t lower_mask = (std::size_t{1} << input_index) - 1;
  return make_table_from_predicate(table.get_input_count() - 1, [&](std::size_t x) {
    const std::size_t value = substitute_id < 2 ? substitute_id : x >> (substitute_id - 2) & 1U;
    return table[(x & lower_mask) | value << input_index | (x & ~lower_mask) << 1];
  });
}

/// Passes smaller tables to `accept_candidate`, and continues from each accepted one. It first
/// fixes an input or identifies two, down to `min_inputs`, and then clears single true rows.
void shrink_truth_table(TruthTable table, std::size_t min_inputs,
                        const std::function<bool(const TruthTable&)>& accept_candidate) {
  std::size_t step_count = 0;
  const auto try_candidate = [&](TruthTable candidate) {
    if (++step_count > limits::shrinking_steps || !accept_candidate(candidate)) return false;
    table = std::move(candidate);
    return true;
  };
  const auto try_eliminate_input = [&] {
    for (std::size_t input_index = table.get_input_count(); input_index-- > 0;) {
      for (std::size_t substitute_id = 0; substitute_id < input_index + 2; ++substitute_id) {
        if (try_candidate(eliminate_input(table, input_index, substitute_id))) return true;
      }
    }
    return false;
  };
  for (bool has_shrunk = true; has_shrunk;) {
    has_shrunk = table.get_input_count() > min_inputs && try_eliminate_input();
    if (has_shrunk) continue;
    for (std::size_t x = table.find_next_one(); x < table.size(); x = table.find_next_one(x + 1)) {
      TruthTable candidate = table;
      candidate.set_bit(x, false);
      has_shrunk |= try_candidate(std::move(candidate));
    }
  }
}

enum class EvaluationOutcome : std::uint8_t { outside_space, holds, fails, undecided, error };

struct CounterexampleFound {};  ///< Thrown to stop an enumeration at its first counterexample.

class RefutationRun {
 public:
  RefutationRun(const Conjecture& conjecture, const RefuteOptions& options, const Control& control)
      : conjecture_(conjecture), options_(options), control_(control) {}

  Refutation run() {
    result_.stopped = run_until_stopped([&] {
      try {
        for (std::size_t input_count = 1; input_count <= options_.inputs; ++input_count)
          search_space(input_count);
      } catch (const CounterexampleFound&) {
        shrink_and_prove();
      }
    });
    if (result_.counterexample) {
      result_.verdict = SearchVerdict::refuted;
      result_.counterexample->has_fewest_inputs =
          count_exhausted_spaces() + 1 == result_.counterexample->table.get_input_count();
    } else if (count_exhausted_spaces() == options_.inputs) {
      result_.verdict = SearchVerdict::holds;
    }
    return std::move(result_);
  }

 private:
  using enum EvaluationOutcome;

  struct Evaluation {
    EnumeratedFunction function;
    EvaluationOutcome outcome = outside_space;
    std::exception_ptr exception = {};
    std::vector<PropertyValue> properties = {};
  };

  /// Returns the maximum number of inputs up to which the conjecture is known to hold.
  std::size_t count_exhausted_spaces() const {
    const auto first_unexhausted =
        std::ranges::find(result_.searched_spaces, false, &SearchedSpace::is_exhausted);
    return static_cast<std::size_t>(first_unexhausted - result_.searched_spaces.begin());
  }

  void search_space(std::size_t input_count) {
    SearchedSpace& statistics = result_.searched_spaces.emplace_back();
    statistics.input_count = input_count;
    statistics.is_enumerated = space_.is_enumerable(input_count, options_.max_functions);
    const auto add_to_batch = [&](EnumeratedFunction function) {
      constexpr std::size_t max_batch_size = 4096;
      batch_.push_back({std::move(function)});
      // Start with small batches, because a property can be expensive.
      if (batch_.size() > std::min<std::uint64_t>(max_batch_size, statistics.function_count + 64))
        evaluate_batch();
    };
    if (statistics.is_enumerated) {
      space_.enumerate_functions(input_count, add_to_batch, control_);
    } else {
      SplitMix random{SplitMix{options_.seed}.draw_bits() + input_count};
      space_.sample_functions(input_count, options_.sample_count, random, add_to_batch, control_);
    }
    evaluate_batch();
    statistics.is_exhausted = statistics.is_enumerated && statistics.undecided_count == 0;
  }

  EvaluationOutcome evaluate_conjecture(PropertyEvaluator& evaluator) const {
    for (const Trait trait : conjecture_.traits) {
      if (!evaluator.has_trait(trait)) return outside_space;
    }
    return conjecture_.holds(Candidate(evaluator)) ? holds : fails;
  }

  void evaluate_function(Evaluation& evaluation) const {
    try {
      control_.throw_if_stopped();
      PropertyEvaluator evaluator(evaluation.function, options_, control_);
      evaluation.outcome = evaluate_conjecture(evaluator);
      if (evaluation.outcome == fails)
        evaluation.properties = evaluator.get_evaluated_properties(false);
    } catch (const UndecidedProperty&) {
      evaluation.outcome = undecided;
      evaluation.exception = std::current_exception();
    } catch (...) {
      evaluation.outcome = error;
      evaluation.exception = std::current_exception();
    }
  }

  void evaluate_batch() {
    constexpr std::size_t chunk_size = 16;
    std::atomic<std::size_t> end_index = batch_.size();
    Control worker_control = control_;
    if (!conjecture_.concurrent) worker_control.threads = 1;
    const auto evaluate_chunk = [&](std::size_t chunk_index) {
      const std::size_t start_index = chunk_index * chunk_size;
      for (std::size_t i = start_index; i < start_index + chunk_size && i < end_index; ++i) {
        evaluate_function(batch_[i]);
        // No later evaluation is read, so it does not matter which concurrent store wins.
        if (batch_[i].outcome == fails || batch_[i].outcome == error) end_index = i;
      }
    };
    parallel_for(worker_control, (batch_.size() + chunk_size - 1) / chunk_size, evaluate_chunk);
    for (Evaluation& evaluation : batch_) record_evaluation(evaluation);
    batch_.clear();
    const SearchedSpace& statistics = result_.searched_spaces.back();
    control_.throw_if_stopped([&] {
      return format_count(statistics.input_count, "input") + ", " +
             format_count(statistics.function_count, "function");
    });
  }

  void record_evaluation(Evaluation& evaluation) {
    SearchedSpace& statistics = result_.searched_spaces.back();
    if (evaluation.outcome == error) std::rethrow_exception(evaluation.exception);
    if (evaluation.outcome != outside_space) ++statistics.function_count;
    if (evaluation.outcome == fails) {
      result_.counterexample = {std::move(evaluation.function.table), false,
                                std::move(evaluation.properties)};
      throw CounterexampleFound();
    }
    if (evaluation.outcome != undecided) return;
    ++statistics.undecided_count;
    if (!result_.first_undecided_reason.empty()) return;
    try {
      std::rethrow_exception(evaluation.exception);
    } catch (const UndecidedProperty& cause) {
      const TruthTable& table = evaluation.function.table;
      result_.first_undecided_reason =
          fmt::format("hex:{} ({}): {}", table.hex(),
                      format_count(table.get_input_count(), "input"), cause.what());
    }
  }

  void shrink_and_prove() {
    Counterexample& counterexample = *result_.counterexample;
    const auto accept_candidate = [&](const TruthTable& table) {
      Evaluation evaluation{{table}};
      evaluate_function(evaluation);
      if (evaluation.outcome == error) std::rethrow_exception(evaluation.exception);
      if (evaluation.outcome != fails) return false;
      counterexample = {table, false, std::move(evaluation.properties)};
      return true;
    };
    if (!result_.searched_spaces.back().is_enumerated) {
      shrink_truth_table(counterexample.table, count_exhausted_spaces() + 1, accept_candidate);
    }
    // Re-evaluate without the facts that the enumeration supplied.
    const EnumeratedFunction unannotated_function{counterexample.table};
    PropertyEvaluator evaluator(unannotated_function, options_, control_);
    if (evaluate_conjecture(evaluator) != fails) {
      throw std::logic_error("nondeterministic predicate on hex:" + counterexample.table.hex());
    }
    counterexample.properties = evaluator.get_evaluated_properties(true);
  }

  const Conjecture& conjecture_;
  const RefuteOptions& options_;
  const Control& control_;
  const FunctionSpace space_{conjecture_};
  std::vector<Evaluation> batch_;
  Refutation result_{SearchVerdict::undecided, conjecture_.text, options_,
                     space_.get_description()};
};

}  // namespace

Refutation refute(const Conjecture& conjecture, const RefuteOptions& options,
                  const Control& control) {
  if (options.inputs < 1 || options.inputs > limits::conjecture_inputs) {
    throw_input_error(ErrorCode::invalid_option, "{} must be between 1 and {}, but is {}",
                      OptionReference{"inputs"}, limits::conjecture_inputs, options.inputs);
  }
  if (!conjecture.holds) throw_input_error(ErrorCode::missing_value, "the predicate is empty");
  return RefutationRun(conjecture, options, control).run();
}

}  // namespace percert::inline conjecture_module
