// In online mode each residual depends on the previous update, which serializes the computation, so
// rows are processed in blocks of eight. If r holds their residuals at the start of the block, the
// sequential residuals e solve (I + rate L) e = r, where L holds x_i . x_j for j < i. The inverse
// is the same in every epoch. Up to rounding, the updates equal the sequential rule's.
#include "features/adaline/float_rule.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "simd/delta_rule.hpp"

namespace percert::inline adaline_module {
namespace {

double convert_cell(const Integer& numerator, const Integer& denominator) {
  return approximate_quotient(numerator, denominator);
}

/// For integer-scaled rows whose entries and denominator fit in 64 bits.
double convert_cell(std::int64_t numerator, const Integer& denominator) {
  return static_cast<double>(numerator) / static_cast<double>(mpz_get_si(get_mpz(denominator)));
}

using BlockValues = std::array<double, pack_size>;

/// The operations of simd::DeltaRuleKernels for one storage type.
template <class Storage>
class BlockProducts;

template <class Cell>
class BlockProducts<DeltaFloatRows::Dense<Cell>> {
 public:
  explicit BlockProducts(const DeltaFloatRows::Dense<Cell>& rows)
      : rows_{rows.cells.data(), rows.columns.data(), rows.block_starts.data()} {}

  BlockValues score_block(std::size_t first_row, const double* weights) const {
    BlockValues scores;
    kernels_.score_block(rows_, first_row, weights, scores.data());
    return scores;
  }
  void add_row(std::size_t row, double factor, double* weights) const {
    kernels_.add_row(rows_, row, factor, weights);
  }
  void run_blocks(const simd::DeltaStepRule& rule, std::size_t first_row, std::size_t end_row,
                  const double* old_weights, double* weights) const {
    kernels_.run_blocks(rows_, rule, first_row, end_row, old_weights, weights);
  }

 private:
  const simd::DeltaRuleKernels<Cell>& kernels_ = simd::get_kernels<simd::DeltaRuleKernels<Cell>>();
  simd::TiledRows<Cell> rows_;
};

template <bool IsBinary>
class BlockProducts<DeltaFloatRows::Sparse<IsBinary>> {
 public:
  explicit BlockProducts(const DeltaFloatRows::Sparse<IsBinary>& rows) : rows_(rows) {}

  BlockValues score_block(std::size_t first_row, const double* weights) const {
    const double* const cells = rows_.cells.data();
    const std::uint32_t* const columns = rows_.columns.data();
    const double threshold = rows_.has_bias ? weights[rows_.feature_count] : 0;
    BlockValues scores;
    std::size_t index = rows_.row_starts[first_row];
    for (std::size_t r = 0; r < pack_size; ++r) {
      double even_sum = -threshold;
      double odd_sum = 0;
      for (const auto end = rows_.row_starts[first_row + r + 1]; index < end; index += 2) {
        even_sum += (IsBinary ? 1 : cells[index]) * weights[columns[index]];
        odd_sum += (IsBinary ? 1 : cells[index + 1]) * weights[columns[index + 1]];
      }
      scores[r] = even_sum + odd_sum;
    }
    return scores;
  }
  void add_row(std::size_t row, double factor, double* weights) const {
    add_rows(row, {&factor, 1}, weights);
  }
  void run_blocks(const simd::DeltaStepRule& rule, std::size_t first_row, std::size_t end_row,
                  const double* old_weights, double* weights) const {
    const auto& kernels = simd::get_kernels<simd::DeltaStepKernels>();
    for (; first_row < end_row; first_row += pack_size) {
      BlockValues steps;
      kernels.compute_steps(rule, first_row, score_block(first_row, old_weights).data(),
                            steps.data());
      add_rows(first_row, steps, weights);
    }
  }

 private:
  void add_rows(std::size_t first_row, std::span<const double> factors, double* weights) const {
    const double* const cells = rows_.cells.data();
    const std::uint32_t* const columns = rows_.columns.data();
    double threshold = weights[rows_.feature_count];
    std::size_t index = rows_.row_starts[first_row];
    for (std::size_t r = 0; r < factors.size(); ++r) {
      const double factor = factors[r];
      threshold -= factor;
      for (const auto end = rows_.row_starts[first_row + r + 1]; index < end; index += 2) {
        weights[columns[index]] += (IsBinary ? 1 : cells[index]) * factor;
        weights[columns[index + 1]] += (IsBinary ? 1 : cells[index + 1]) * factor;
      }
    }
    weights[rows_.feature_count] = rows_.has_bias ? threshold : 0;
    std::fill_n(weights + rows_.feature_count + 1, pack_size, 0.0);
  }

  const DeltaFloatRows::Sparse<IsBinary>& rows_;
};

/// Computes the coefficients of the block at `first_row`. Scratch `weights` is 0 before and after.
template <class Products>
void compute_step_coefficients(const DeltaFloatRows& rows, const Products& block_products,
                               std::size_t first_row, double* weights, double* coefficients) {
  std::array<BlockValues, pack_size> products{};
  for (std::size_t j = 0; j + 1 < pack_size; ++j) {
    block_products.add_row(first_row + j, 1, weights);
    products[j] = block_products.score_block(first_row, weights);
    block_products.add_row(first_row + j, -1, weights);
  }
  const std::size_t row_count = std::min(pack_size, rows.row_count - first_row);
  const double coupling = rows.rate * rows.cell_scale * rows.cell_scale;
  for (std::size_t r = 0; r < pack_size; ++r, coefficients += pack_size) {
    coefficients[r] = rows.rate * rows.cell_scale;
    for (std::size_t j = r; j < row_count; ++j) {
      for (std::size_t i = j + 1; i < row_count; ++i)
        coefficients[i] -= coupling * products[j][i] * coefficients[j];
    }
  }
}

template <class Cell>
DeltaFloatRows::Dense<Cell> make_tiled_rows(const IntegerScaledRows& rows, const Control& control) {
  constexpr std::size_t tile_size = pack_size * pack_size;
  DeltaFloatRows::Dense<Cell> tiled_rows{{}, {}, {0}};
  std::vector<Cell> block(round_up(rows.get_column_count(), pack_size) * pack_size);
  tiled_rows.cells.reserve(round_up(rows.get_row_count(), pack_size) / pack_size * block.size());
  advise_huge_pages(tiled_rows.cells.data(), tiled_rows.cells.capacity() * sizeof(Cell));
  rows.for_each_row(control, 1, [&](std::size_t i, auto entries) {
    for (const auto& entry : entries) {
      Cell& cell = block[entry.index / pack_size * tile_size + i % pack_size * pack_size +
                         entry.index % pack_size];
      if constexpr (std::is_same_v<Cell, double>) {
        cell = convert_cell(entry.value, rows.get_denominator());
      } else {
        cell = static_cast<Cell>(entry.value);
      }
    }
    if ((i + 1) % pack_size != 0 && i + 1 != rows.get_row_count()) return;
    static constexpr std::array<Cell, tile_size> zeros{};
    for (std::size_t column = 0; column < rows.get_column_count(); column += pack_size) {
      Cell* const cells = &block[column * pack_size];
      if (std::equal(zeros.begin(), zeros.end(), cells)) continue;
      tiled_rows.cells.insert(tiled_rows.cells.end(), cells, cells + tile_size);
      tiled_rows.columns.push_back(static_cast<std::uint32_t>(column));
      std::ranges::copy(zeros, cells);
    }
    tiled_rows.block_starts.push_back(tiled_rows.columns.size());
  });
  return tiled_rows;
}

DeltaFloatRows::Sparse<false> make_csr_rows(const IntegerScaledRows& rows, const Control& control) {
  DeltaFloatRows::Sparse<false> csr{
      {}, {}, {0}, rows.get_column_count() - (rows.has_bias() ? 1 : 0), rows.has_bias()};
  rows.for_each_row(control, 1, [&](std::size_t i, auto entries) {
    for (const auto& entry : entries.first(entries.size() - (rows.has_bias() ? 1 : 0))) {
      csr.cells.push_back(convert_cell(entry.value, rows.get_denominator()));
      csr.columns.push_back(entry.index);
    }
    if (csr.cells.size() % 2 != 0) {
      csr.cells.push_back(1);
      csr.columns.push_back(static_cast<std::uint32_t>(csr.feature_count + 1 + i % pack_size));
    }
    csr.row_starts.push_back(csr.cells.size());
  });
  csr.row_starts.resize(round_up(rows.get_row_count(), pack_size) + 1, csr.cells.size());
  return csr;
}

}  // namespace

DeltaFloatRows::DeltaFloatRows(const IntegerScaledRows& rows, const SquaredRowNorms& norms,
                               const Rational& exact_rate, bool is_batch, const Control& control)
    : row_count(rows.get_row_count()),
      weight_count(rows.get_column_count()),
      cells_per_block(pack_size * rows.get_stored_entry_count() / row_count),
      rate(approximate_quotient(numerator(exact_rate), denominator(exact_rate))) {
  const std::size_t entry_bits = (get_bit_length(norms.max) + 1) / 2;
  if (rows.is_sparse()) {
    Sparse<false> csr = make_csr_rows(rows, control);
    if (std::ranges::all_of(csr.cells, [](double cell) { return cell == 1; })) {
      auto& [cells, columns, row_offsets, feature_count, has_bias] = csr;
      storage =
          Sparse<true>{{}, std::move(columns), std::move(row_offsets), feature_count, has_bias};
    } else {
      storage = std::move(csr);
    }
  } else if (entry_bits > 31 || get_bit_length(rows.get_denominator()) > 31 ||
             row_count * weight_count < 65'536) {
    storage = make_tiled_rows<double>(rows, control);
  } else {
    cell_scale = approximate_quotient(1, rows.get_denominator());
    if (entry_bits > 15) storage = make_tiled_rows<std::int32_t>(rows, control);
    if (entry_bits <= 15) storage = make_tiled_rows<std::int16_t>(rows, control);
  }
  if (is_batch) return;
  const std::size_t coefficient_count = round_up(row_count, pack_size) * pack_size;
  step_coefficients.reserve(coefficient_count);
  advise_huge_pages(step_coefficients.data(), coefficient_count * sizeof(double));
  step_coefficients.resize(coefficient_count);
  AlignedVector<double> zeros(round_up(weight_count + 1, pack_size) + pack_size);
  const auto compute_coefficients = [&]<class Storage>(const Storage& storage_rows) {
    const BlockProducts<Storage> products(storage_rows);
    LimitPoller poller(control);
    for (std::size_t first_row = 0; first_row < row_count; first_row += pack_size) {
      compute_step_coefficients(*this, products, first_row, zeros.data(),
                                &step_coefficients[first_row * pack_size]);
      poller.record_work(pack_size * cells_per_block);
    }
  };
  std::visit(compute_coefficients, storage);
}

AlignedVector<double> to_padded_doubles(const FractionVector& fractions) {
  AlignedVector<double> values(round_up(fractions.numerators.size() + 1, pack_size) + pack_size);
  std::ranges::transform(fractions.numerators, values.begin(), [&](const Integer& dividend) {
    return approximate_quotient(dividend, fractions.denominator);
  });
  return values;
}

bool DeltaFloatWeights::is_finite() const {
  return std::ranges::all_of(weights_, [](double weight) { return std::isfinite(weight); });
}

FractionVector DeltaFloatWeights::to_fractions() const {
  return to_fraction_vector({weights_.data(), weights_.data() + rows_->weight_count});
}

void DeltaFloatWeights::run_epoch(const DeltaFloatWeights& old_weights, bool is_batch,
                                  const Control& control,
                                  const std::function<void(std::size_t)>& on_row_end) {
  const DeltaFloatRows& rows = *rows_;
  const simd::DeltaStepRule rule{
      rows.row_count, targets_->data(), rows.cell_scale, rows.rate,
      rows.step_coefficients.empty() ? nullptr : rows.step_coefficients.data()};
  double* const weights = weights_.data();
  const bool is_observed = on_row_end && !is_batch;
  constexpr std::size_t work_per_chunk = 100'000;
  const auto chunk_size =
      pack_size * (is_observed ? 1 : work_per_chunk / (rows.cells_per_block + 8) + 1);
  const auto run_chunks = [&]<class Storage>(const Storage& storage_rows) {
    const BlockProducts<Storage> products(storage_rows);
    LimitPoller poller(control);
    for (std::size_t first_row = 0; first_row < rows.row_count; first_row += chunk_size) {
      const std::size_t end_row = std::min(first_row + chunk_size, rows.row_count);
      if (is_observed) {
        BlockValues steps;
        simd::get_kernels<simd::DeltaStepKernels>().compute_steps(
            rule, first_row, products.score_block(first_row, weights).data(), steps.data());
        for (std::size_t row = first_row; row < end_row; ++row) {
          products.add_row(row, steps[row - first_row], weights);
          on_row_end(row);
        }
      } else {
        products.run_blocks(rule, first_row, end_row,
                            is_batch ? old_weights.weights_.data() : weights, weights);
      }
      poller.record_work((end_row - first_row) / pack_size * (rows.cells_per_block + 8));
    }
  };
  std::visit(run_chunks, rows.storage);
}

}  // namespace percert::inline adaline_module
