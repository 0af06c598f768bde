// Each constraint "the row's class scores higher than a competing class" becomes a row with x under
// the weights of its class and -x under those of the other. A hyperplane through the origin must
// give all of them a positive margin. The constraints are generated lazily.
#include "features/multiclass/kesler.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <stdexcept>

#include "features/separability/row_generation.hpp"
#include "matrix/build_matrix.hpp"
#include "matrix/select_rows.hpp"
#include "numeric/integers.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline multiclass_module {
namespace {

/// A row index and a competing class index.
using KeslerConstraint = std::pair<std::size_t, std::size_t>;
using KeslerConstraints = std::vector<KeslerConstraint>;

class KeslerSearch {
 public:
  KeslerSearch(const ClassPartition& classes, const SeparabilityOptions& options,
               const Control& control)
      : classes_(classes),
        features_(classes.data.features),
        options_{.backend = options.backend, .constraint = HyperplaneConstraint::through_origin},
        control_(control),
        class_count_(classes.class_rows.size()),
        block_size_(features_.columns() +
                    (options.constraint == HyperplaneConstraint::unconstrained ? 1 : 0)),
        centers_(features_.columns()) {
    if ((class_count_ - 1) * block_size_ > limits::machine_weights) {
      throw_input_error(ErrorCode::limit_exceeded, "{} needs {} weights; the limit is {}",
                        OptionReference{"multiclass", "joint"},
                        fmt::group_digits((class_count_ - 1) * block_size_),
                        fmt::group_digits(limits::machine_weights));
    }
    // The thresholds absorb a shift, and centering improves the conditioning of columns far from 0.
    for (std::size_t j = 0; j < centers_.size() && has_thresholds(); ++j) {
      const ColumnScale& column = features_.get_storage().columns[j];
      if (features_.get_storage().is_sparse() || column.is_rounded) continue;
      if (column.min_value > 0 || column.max_value < 0)
        centers_[j] = std::midpoint(column.min_value, column.max_value);
    }
  }

  JointSeparability solve_constraints() {
    // Each iteration solves from scratch, so batches are as large as memory allows.
    constexpr std::size_t max_cell_count = std::size_t{1} << 24;
    const std::size_t variable_count = class_count_ * block_size_ + 1;
    const std::size_t batch_size =
        std::clamp(max_cell_count / (block_size_ + 1), 8 * variable_count, 64 * variable_count);
    const std::size_t stride = features_.rows() * class_count_ / batch_size + 1;
    for (const auto& rows : classes_.class_rows) {
      for (std::size_t i = 0; i < rows.size(); i += stride) {
        for (std::size_t k = 0; k < class_count_; ++k) {
          if (k != row_classes_[rows[i]]) constraints_.emplace(rows[i], k);
        }
      }
    }
    const auto add_constraints = [&](const KeslerConstraints& violations) {
      const std::size_t previous_size = constraints_.size();
      for (std::size_t i = 0; i < violations.size(); i += violations.size() / batch_size + 1)
        constraints_.insert(violations[i]);
      return constraints_.size() > previous_size;
    };
    if (auto result = generate_rows([&] { return solve_relaxation(); }, add_constraints))
      return std::move(*result);
    throw std::logic_error("a linear machine violates a constraint of its working set");
  }

 private:
  RelaxationResult<JointSeparability, KeslerConstraints> solve_relaxation() const {
    const KeslerConstraints constraints(std::from_range, constraints_);
    const Separability separability = decide_separability(
        build_constraint_matrix(), Labels(constraints.size(), 1), options_, control_);
    if (separability.stopped) throw Stopped(*separability.stopped);
    JointSeparability result;
    for (const auto& [index, multiplier] : separability.conflict) {
      result.conflict.push_back({constraints[index].first, constraints[index].second, multiplier});
    }
    if (!result.conflict.empty()) return result;
    result.linear_machine = make_linear_machine(separability.weights);
    KeslerConstraints violations = find_violated_constraints(result.linear_machine);
    if (violations.empty()) return result;
    return std::unexpected(std::move(violations));
  }

  bool has_thresholds() const { return block_size_ > features_.columns(); }

  Matrix build_constraint_matrix() const {
    const RowCopier copier(features_, centers_);
    RowWriter writer(/*is_sparse=*/true);
    for (const auto& [row, competing_class] : constraints_) {
      control_.throw_if_stopped(
          [&] { return fmt::format("building {} class constraints", constraints_.size()); });
      const std::size_t row_class = row_classes_[row];
      const auto [first_class, second_class] = std::minmax(row_class, competing_class);
      for (const std::size_t k : {first_class, second_class}) {
        if (k + 1 == class_count_) continue;
        const std::size_t first_column = k * block_size_;
        copier.copy_row(
            row, k == row_class ? 1 : -1, [&](std::size_t j) { return first_column + j; }, writer);
        if (!has_thresholds()) continue;
        writer.add_cell(first_column + block_size_ - 1,
                        ParsedNumber{.significand = 1, .is_negative = k == row_class});
      }
      writer.end_row();
    }
    return build_matrix(writer.finish_blocks(), (class_count_ - 1) * block_size_, control_);
  }

  Network make_linear_machine(std::vector<Integer> weights) const {
    const MatrixStorage& storage = features_.get_storage();
    weights.resize(class_count_ * block_size_);
    Layer units(class_count_);
    Integer scale = 1;
    for (std::size_t k = 0; k < class_count_; ++k) {
      const Integer* const class_weights = weights.data() + k * block_size_;
      units[k].weights.assign(class_weights, class_weights + centers_.size());
      if (!has_thresholds()) continue;
      Integer shift;
      for (std::size_t j = 0; j < centers_.size(); ++j) {
        add_product(shift, class_weights[j] * storage.columns[j].step, centers_[j]);
      }
      units[k].threshold = Rational(shift, storage.denominator) + class_weights[block_size_ - 1];
      scale = lcm(scale, denominator(units[k].threshold));
    }
    for (Unit& unit : units) {
      for (Rational& weight : unit.weights) weight *= scale;
      unit.threshold *= scale;
    }
    return {features_.columns(), Activation::argmax, {std::move(units)}};
  }

  /// Argmax breaks ties by the first index, so a class that wins in both unit orders wins strictly.
  KeslerConstraints find_violated_constraints(Network machine) const {
    KeslerConstraints violations;
    for (const bool is_reversed : {false, true}) {
      const std::vector<Labels> predictions = evaluate(machine, features_, control_);
      for (std::size_t unit_index = 0; unit_index < class_count_; ++unit_index) {
        const std::size_t k = is_reversed ? class_count_ - 1 - unit_index : unit_index;
        for (std::size_t row = 0; row < features_.rows(); ++row) {
          if (predictions[unit_index][row] != 0 && k != row_classes_[row])
            violations.emplace_back(row, k);
        }
      }
      std::ranges::reverse(machine.layers[0]);
    }
    return violations;
  }

  const ClassPartition& classes_;
  const std::vector<std::size_t>& row_classes_ = classes_.row_classes;
  const Matrix& features_;
  SeparabilityOptions options_;
  const Control& control_;
  std::size_t class_count_;
  std::size_t block_size_;  ///< Variables per class: its weights, and its threshold if it has one.
  std::vector<std::int64_t> centers_;
  std::set<KeslerConstraint> constraints_;
};

}  // namespace

JointSeparability decide_by_kesler(const ClassPartition& classes,
                                   const SeparabilityOptions& options, const Control& control) {
  return KeslerSearch(classes, options, control).solve_constraints();
}

}  // namespace percert::inline multiclass_module
