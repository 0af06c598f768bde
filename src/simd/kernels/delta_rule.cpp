#include "simd/delta_rule.hpp"

#include "simd/kernels/double_pack.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {
namespace {

/// `Count` rows of one block, from `first` on.
template <size_t Count, class Cell>
HWY_INLINE void score_tiled_rows(const TiledRows<Cell>& rows, size_t first, const double* weights,
                                 double* scores) {
  DoublePack sums[Count];
  PERCERT_UNROLL(8)
  for (DoublePack& sum : sums) sum = DoublePack::make_zero();
  const size_t block = first / pack_size;
  for (size_t tile = rows.starts[block]; tile < rows.starts[block + 1]; ++tile) {
    const Cell* const cells = rows.cells + (tile * pack_size + first % pack_size) * pack_size;
    const DoublePack values = DoublePack::load(weights + rows.columns[tile]);
    PERCERT_UNROLL(8)
    for (size_t r = 0; r < Count; ++r) {
      sums[r].add_product(DoublePack::load(cells + r * pack_size), values);
    }
  }
  PERCERT_UNROLL(8)
  for (size_t r = 0; r < Count; ++r) scores[r] = sums[r].get_sum();
}

template <size_t Count, class Cell>
HWY_INLINE void add_tiled_rows(const TiledRows<Cell> rows, size_t first, const double* factors,
                               double* weights) {
  const size_t end = rows.starts[first / pack_size + 1];
  for (size_t tile = rows.starts[first / pack_size]; tile < end; ++tile) {
    const Cell* const cells = rows.cells + (tile * pack_size + first % pack_size) * pack_size;
    double* const target = weights + rows.columns[tile];
    DoublePack sum = DoublePack::load(target);
    PERCERT_UNROLL(8)
    for (size_t r = 0; r < Count; ++r) {
      sum.add_product(DoublePack::load(cells + r * pack_size), factors[r]);
    }
    sum.store(target);
  }
}

template <class Cell>
HWY_INLINE void score_block(const TiledRows<Cell>& rows, size_t first, const double* weights,
                            double* scores) {
  constexpr size_t group_size = pack_size / DoublePack::vector_count;  // Their sums fit registers.
  PERCERT_UNROLL(2)
  for (size_t r = 0; r < pack_size; r += group_size) {
    score_tiled_rows<group_size>(rows, first + r, weights, scores + r);
  }
}

template <class Cell>
void add_tiled_row(const TiledRows<Cell>& rows, size_t row, double factor, double* weights) {
  add_tiled_rows<1>(rows, row, &factor, weights);
}

HWY_INLINE void compute_steps(const DeltaStepRule& rule, size_t first, const double* scores,
                              double* steps) {
  double residuals[pack_size];
  PERCERT_UNROLL(8)
  for (size_t r = 0; r < pack_size; ++r) {
    residuals[r] = rule.targets[first + r] - rule.cell_scale * scores[r];
  }
  for (size_t r = rule.row_count - first; r < pack_size; ++r) residuals[r] = 0;
  DoublePack sum = DoublePack::make_zero();
  if (rule.step_coefficients == nullptr) {
    sum.add_product(DoublePack::load(residuals), rule.rate * rule.cell_scale);
  } else {
    PERCERT_UNROLL(8)
    for (size_t r = 0; r < pack_size; ++r) {
      sum.add_product(DoublePack::load(rule.step_coefficients + (first + r) * pack_size),
                      residuals[r]);
    }
  }
  sum.store(steps);
}

template <class Cell>
void run_blocks(const TiledRows<Cell>& shared_rows, const DeltaStepRule& shared_rule, size_t first,
                size_t end, const double* scoring_weights, double* weights) {
  const TiledRows<Cell> rows = shared_rows;  // Local copies cannot alias the weights.
  const DeltaStepRule rule = shared_rule;
  for (size_t block = first / pack_size; block * pack_size < end; ++block) {
    double scores[pack_size];
    double steps[pack_size];
    score_block(rows, block * pack_size, scoring_weights, scores);
    compute_steps(rule, block * pack_size, scores, steps);
    add_tiled_rows<pack_size>(rows, block * pack_size, steps, weights);
  }
}

template <class Cell>
constexpr DeltaRuleKernels<Cell> delta_rule_kernels{score_block<Cell>, add_tiled_row<Cell>,
                                                    run_blocks<Cell>};
constexpr DeltaStepKernels delta_step_kernels{compute_steps};

}  // namespace
}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

PERCERT_EXPORT_KERNELS(delta_rule_kernels<int16_t>)
PERCERT_EXPORT_KERNELS(delta_rule_kernels<int32_t>)
PERCERT_EXPORT_KERNELS(delta_rule_kernels<double>)
PERCERT_EXPORT_KERNELS(delta_step_kernels)
