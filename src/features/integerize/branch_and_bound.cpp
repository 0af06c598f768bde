// Depth-first branch and bound (Land and Doig 1960), with an objective cutoff that increases from
// the bound of the LP relaxation. Each completed round proves its cutoff to be a lower bound, by a
// tree whose leaves hold dual multipliers. On 64-bit overflow it restarts with big integers.
#include "features/integerize/branch_and_bound.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "features/integerize/weight_relaxation.hpp"
#include "support/limits.hpp"

namespace percert::inline integerize_module {
namespace {

double approximate_ratio(std::int64_t dividend, std::int64_t divisor) {
  return static_cast<double>(dividend) / static_cast<double>(divisor);
}

double approximate_ratio(const Integer& dividend, const Integer& divisor) {
  long dividend_bits = 0;
  long divisor_bits = 0;
  const double ratio = mpz_get_d_2exp(&dividend_bits, get_mpz(dividend)) /
                       mpz_get_d_2exp(&divisor_bits, get_mpz(divisor));
  return std::ldexp(ratio, static_cast<int>(std::clamp(dividend_bits - divisor_bits, -500L, 500L)));
}

template <class Int>
class WeightSearch {
 public:
  WeightSearch(WeightProgram<Int> program, SeparationOracle& oracle,
               const DesirabilityOrder* ranking, const WeightSearchGoal& goal,
               IntegerWeights& incumbent, const Control& control)
      : input_count_(oracle.get_input_count()),
        goal_(goal),
        incumbent_(incumbent),
        control_(control),
        root_(std::move(program.initial_simplex)),
        relaxation_(oracle, std::move(program.constraints), control) {
    if (ranking == nullptr) return;
    // The proof leaves dummy weights unconstrained, so its rows set all dummies to 0.
    input_mask_ = 0;
    for (const RankedInput& entry : *ranking) input_mask_ |= 1UZ << entry.input;
  }

  void run_search() {
    if (relaxation_.solve_relaxation(root_, {}, nullptr) == Status::infeasible) {
      incumbent_.verdict = IntegerVerdict::not_separable;
      return;
    }
    add_leaf(root_, Status::optimal);
    record_lower_bound((root_.get_objective() + root_.get_denominator() - 1) /
                       root_.get_denominator());
    Integer increment = 1;
    for (std::size_t previous_count = 0; !is_finished();
         previous_count = std::exchange(node_count_, 0)) {
      Integer cutoff =
          target_objective_ ? *target_objective_ + 1 : incumbent_.lower_bound + increment;
      if (has_weights()) cutoff = std::min(cutoff, incumbent_.objective);
      max_objective_ = narrow_checked<Int>(cutoff - 1);
      if (!explore_tree()) return;
      record_lower_bound(max_objective_ + 1);
      if (node_count_ < 3 * previous_count) increment *= 2;
    }
  }

 private:
  using Relaxation = WeightRelaxation<Int>;
  using Simplex = Relaxation::Simplex;
  using Constraint = Relaxation::Constraint;
  using Status = Relaxation::Status;

  /// The unexplored second branch of a node.
  struct OpenNode {
    Simplex simplex;
    Constraint branch;
  };

  bool has_weights() const { return incumbent_.verdict == IntegerVerdict::found; }
  bool has_reached_target() const {
    return target_objective_ && has_weights() && incumbent_.objective <= *target_objective_;
  }
  bool is_finished() const {
    return incumbent_.is_optimal() || has_reached_target() ||
           (target_objective_ && incumbent_.lower_bound > *target_objective_);
  }

  void record_lower_bound(const Integer& bound) {
    if (bound > incumbent_.lower_bound) incumbent_.lower_bound = bound;
    if (is_proving_ && bound > incumbent_.proof.bound) incumbent_.proof = {bound, std::move(tree_)};
    tree_.clear();
    proof_term_count_ = 0;
  }

  void add_leaf(const Simplex& simplex, Status status) {
    if (!is_proving_) return;
    tree_.push_back({{}, 0, relaxation_.extract_dual_terms(simplex, status, input_mask_)});
    proof_term_count_ += tree_.back().terms.size();
    if (proof_term_count_ <= limits::proof_terms) return;
    is_proving_ = false;
    tree_ = {};
  }

  /// Refutes all weights with an objective up to `max_objective_`, which decreases with each
  /// incumbent. Returns false if it ends early because the target objective is reached.
  bool explore_tree() {
    std::vector<OpenNode> open_nodes;
    std::vector<Constraint> branch_path;
    Simplex simplex = root_;
    for (;;) {
      if (++node_count_ % 16 == 0) control_.throw_if_stopped([&] { return format_progress(); });
      const Status status = relaxation_.solve_relaxation(simplex, branch_path, &max_objective_);
      if (status == Status::optimal) {
        if (std::optional<Constraint> branch = select_branch(simplex)) {
          branch->tag = {ConstraintOrigin::Kind::split, branch_path.size()};
          open_nodes.push_back({simplex, negate_branch(*branch)});
          add_branch_node(open_nodes.back().branch);
          branch_path.push_back(std::move(*branch));
          continue;
        }
        update_incumbent(simplex);
        if (has_reached_target()) return false;
      }
      add_leaf(simplex, status);
      if (open_nodes.empty()) return true;
      simplex = std::move(open_nodes.back().simplex);
      branch_path.resize(open_nodes.back().branch.tag.index);
      branch_path.push_back(std::move(open_nodes.back().branch));
      open_nodes.pop_back();
    }
  }

  static Constraint negate_branch(Constraint branch) {
    for (auto& term : branch.terms) term.second = -term.second;
    branch.bound = 1 - branch.bound;
    return branch;
  }

  void add_branch_node(const Constraint& branch) {
    if (!is_proving_) return;
    tree_.push_back({std::vector<std::int64_t>(input_count_ + 1), Integer(branch.bound - 1), {}});
    for (const auto& [variable, coefficient] : branch.terms)
      tree_.back().linear_form[variable] = static_cast<std::int64_t>(coefficient);
  }

  /// Branches on the first fractional form of the goal, toward the nearer integer first.
  std::optional<Constraint> branch_on_form(const Simplex& simplex) const {
    for (const std::vector<std::int64_t>& form : goal_.branching_forms) {
      Constraint branch{{}, 0, {}};
      for (std::size_t j = 0; j < form.size(); ++j) {
        if (form[j] != 0) branch.terms.emplace_back(j, form[j]);
      }
      const Int value = simplex.compute_slack(branch);
      Int remainder = value % simplex.get_denominator();
      if (remainder == 0) continue;
      if (remainder < 0) remainder += simplex.get_denominator();
      branch.bound = value / simplex.get_denominator() + (value > 0 ? 1 : 0);
      return remainder >= simplex.get_denominator() - remainder ? branch : negate_branch(branch);
    }
    return std::nullopt;
  }

  // Selects the fractional variable with the largest product of one-pivot penalties (Driebeek
  // 1966), cheaper branch first. Floating point only ranks the candidates.
  std::optional<Constraint> select_branch(const Simplex& simplex) const {
    if (std::optional<Constraint> branch = branch_on_form(simplex)) return branch;
    constexpr double min_slope = 1e-3;
    const double max_penalty =
        approximate_ratio(max_objective_ + 1, Int(1)) + 1 -
        approximate_ratio(simplex.get_objective(), simplex.get_denominator());
    std::optional<Constraint> branch;
    double best_score = 0;
    for (std::size_t variable = 0; variable <= input_count_; ++variable) {
      Int remainder = simplex.get_value(variable) % simplex.get_denominator();
      if (remainder == 0) continue;
      if (remainder < 0) remainder += simplex.get_denominator();
      std::array slopes{HUGE_VAL, HUGE_VAL};
      for (std::size_t j = 0; j < simplex.get_column_count(); ++j) {
        const Int& entry = simplex.get_coefficient(variable, j);
        if (entry == 0) continue;
        double& slope = slopes[entry > 0 ? 1 : 0];
        slope = std::min(slope, std::abs(approximate_ratio(simplex.get_cost(j), entry)));
      }
      const double fraction = approximate_ratio(remainder, simplex.get_denominator());
      const double down_penalty = std::min(max_penalty, (slopes[0] + min_slope) * fraction);
      const double up_penalty = std::min(max_penalty, (slopes[1] + min_slope) * (1 - fraction));
      if (branch && !(down_penalty * up_penalty > best_score)) continue;
      best_score = down_penalty * up_penalty;
      const Int floor = (simplex.get_value(variable) - remainder) / simplex.get_denominator();
      branch = up_penalty <= down_penalty ? Constraint{{{variable, 1}}, floor + 1, {}}
                                          : Constraint{{{variable, -1}}, -floor, {}};
    }
    return branch;
  }

  void update_incumbent(const Simplex& simplex) {
    incumbent_.verdict = IntegerVerdict::found;
    incumbent_.weights.resize(input_count_);
    for (std::size_t j = 0; j < input_count_; ++j)
      incumbent_.weights[j] = simplex.get_value(j) / simplex.get_denominator();
    incumbent_.threshold = simplex.get_value(input_count_) / simplex.get_denominator();
    max_objective_ = simplex.get_objective() / simplex.get_denominator() - 1;
    incumbent_.objective = max_objective_ + 1;
  }

  std::string format_progress() const {
    return fmt::format("minimal weights: lower bound {}, incumbent {}; {} nodes in this round",
                       to_string(incumbent_.lower_bound), to_string(incumbent_.objective),
                       fmt::group_digits(node_count_));
  }

  std::size_t input_count_;
  const WeightSearchGoal& goal_;
  const std::optional<Integer>& target_objective_ = goal_.target_objective;
  IntegerWeights& incumbent_;
  const Control& control_;
  Simplex root_;
  Relaxation relaxation_;
  Int max_objective_ = 0;
  std::size_t node_count_ = 0;
  std::size_t input_mask_ = SIZE_MAX;
  bool is_proving_ = goal_.options.record_proof;
  std::vector<BoundNode> tree_;
  std::size_t proof_term_count_ = 0;
};

}  // namespace

void minimize_integer_weights(SeparationOracle& oracle, const DesirabilityOrder* ranking,
                              const WeightSearchGoal& goal, IntegerWeights& incumbent,
                              const Control& control) {
  const auto run_typed_search = [&]<class Int>(const Int&) {
    const std::size_t input_count = oracle.get_input_count();
    auto program = ranking ? make_ranked_program<Int>(*ranking, input_count, goal.options)
                           : make_free_program<Int>(input_count, goal.options.minimize);
    WeightSearch(std::move(program), oracle, ranking, goal, incumbent, control).run_search();
  };
  try {
    run_typed_search(std::int64_t{});
  } catch (const WordOverflow&) {
    run_typed_search(Integer());
  }
}

Integer compute_weight_norm(std::span<const Integer> weights, Minimize norm_kind) {
  Integer norm;
  for (const Integer& weight : weights)
    norm = norm_kind == Minimize::sum ? norm + abs(weight) : std::max(norm, abs(weight));
  return norm;
}

}  // namespace percert::inline integerize_module
