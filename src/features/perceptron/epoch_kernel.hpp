// The kernels that run an epoch. All produce identical updates, at different costs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "features/perceptron/signed_rows.hpp"
#include "simd/perceptron.hpp"

namespace percert::inline perceptron_module {

using simd::RowPass;

/// Runs the perceptron loop in scalar code until `shared_pass` is finished.
template <class IsMisclassified, class Update>
void run_scalar_pass(RowPass& shared_pass, const IsMisclassified& is_misclassified,
                     const Update& apply_update) {
  RowPass pass = shared_pass;  // A copy can stay in registers.
  while (!pass.is_finished()) {
    while (pass.position < pass.end && !is_misclassified(pass.get_row())) ++pass.position;
    if (pass.position == pass.end) break;
    const std::size_t row = pass.get_row();
    if (pass.learn) apply_update(row);
    pass.record_mistake(row);
  }
  shared_pass = pass;
}

/// Below this capacity, recomputing it costs more than a wider integer type does.
inline constexpr std::uint64_t min_update_capacity = 8;

/// Estimated CPU cycles of one pass over the rows, one update, packing the rows, and one Gram row.
/// Newly allocated memory costs about one cycle per byte.
struct KernelCosts {
  double pass_cost = 0;
  double update = 0;
  double packing_cost = 0;
  double gram_row_cost = 0;
};

class EpochKernel {
 public:
  virtual ~EpochKernel() = default;

  /// Returns how many updates provably cannot overflow, or 0 if another kernel is needed.
  virtual std::uint64_t compute_update_capacity() = 0;
  virtual void run_pass(RowPass& pass) = 0;
  virtual WeightState get_state() = 0;
  /// Replaces the state if that is cheaper than a new kernel; the capacity must then be recomputed.
  virtual bool try_set_state(const WeightState& /*state*/) { return false; }
};

/// Stores the weights in machine words and computes one dot product per row.
class PrimalKernel : public EpochKernel {
 public:
  /// `state` must fit the kernel's integer types.
  virtual void load_state(const WeightState& state) = 0;
  /// products[i] = row . a_i, zero-padded to a multiple of 64 rows. May overwrite the weights.
  virtual void compute_gram_row(const WordRow& row, std::int64_t* products) = 0;
  /// products[i] = weights . a_i
  virtual void compute_products(std::int64_t* products) const = 0;
  /// Converts those products to v . a_i + offset_i.
  virtual void add_offsets(std::int64_t* scores) const = 0;
};

enum class RowLayout : std::uint8_t { automatic, dense, sparse };

/// A choice of primal kernel, before its rows are packed.
struct PrimalKernelPlan {
  std::unique_ptr<PrimalKernel> (*factory)(const SignedRows&) = nullptr;
  KernelCosts costs;
};

/// Returns the cheapest kernel for `epoch_count` epochs that fits `state`, or a null `factory`.
PrimalKernelPlan plan_primal_kernel(const SignedRows& rows, const WeightState& state,
                                    const PrimalKernelPlan& current_plan, std::uint64_t epoch_count,
                                    RowLayout layout);

/// Supports numbers of any size.
std::unique_ptr<EpochKernel> make_truncated_kernel(const SignedRows& rows, WeightState state,
                                                   DeadlineGracePeriod& grace_period);

}  // namespace percert::inline perceptron_module
