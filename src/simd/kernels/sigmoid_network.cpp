#include "simd/sigmoid_network.hpp"

#include "simd/kernels/double_pack.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {
namespace {

/// `Height` rows of the sums from `first` on. They stay in registers, `Width` packs of each at a
/// time, or fewer towards their ends.
template <size_t Height, size_t Width>
HWY_INLINE void add_product_tiles(const MatrixProduct& product, size_t first, size_t column = 0) {
  const size_t length = product.length;
  const double* const factors = product.factors + first * product.sum_stride;
  for (; column + Width * pack_size <= length; column += Width * pack_size) {
    double* targets[Height];
    DoublePack sums[Height * Width];
    PERCERT_UNROLL(16)
    for (size_t n = 0; n < Height * Width; ++n) {
      const size_t i = n / Width;
      targets[i] = product.sums.matrix + product.sums.indices[first + i] * length + column;
      sums[n] = DoublePack::load(targets[i] + n % Width * pack_size);
    }
    for (size_t k = 0; k < product.terms.count; ++k) {
      const double* const row = product.terms.matrix + product.terms.indices[k] * length + column;
      PERCERT_UNROLL(16)
      for (size_t n = 0; n < Height * Width; ++n) {
        sums[n].add_product(DoublePack::load(row + n % Width * pack_size),
                            factors[n / Width * product.sum_stride + k * product.term_stride]);
      }
    }
    PERCERT_UNROLL(16)
    for (size_t n = 0; n < Height * Width; ++n) {
      sums[n].store(targets[n / Width] + n % Width * pack_size);
    }
  }
  if constexpr (Width > 1) add_product_tiles<Height, Width / 2>(product, first, column);
}

// A tile takes half of the registers.
void add_matrix_product(const MatrixProduct& shared_product) {
  const MatrixProduct product = shared_product;  // No store can alias a local copy.
  if (product.terms.count == 0) return;
  constexpr size_t height = DoublePack::vector_count == 4 ? 2 : 4;
  constexpr size_t width = DoublePack::vector_count == 1 ? 4 : 1;
  size_t first = 0;
  for (; first + height <= product.sums.count; first += height) {
    add_product_tiles<height, width>(product, first);
  }
  for (; first < product.sums.count; ++first) {
    add_product_tiles<1, 8 / DoublePack::vector_count>(product, first);
  }
}

HWY_INLINE void apply_momentum(double* weights, double* changes, size_t length,
                               MomentumFactors factors) {
  const ScalableTag<double> d;
  for (size_t first = 0; first < length; first += pack_size) {
    PERCERT_UNROLL(4)
    for (size_t lane = 0; lane < pack_size; lane += lane_count<double>) {
      const size_t j = first + lane;
      const auto change = LoadU(d, changes + j);
      StoreU(LoadU(d, weights + j) + change * Set(d, factors.gain), d, weights + j);
      StoreU(change * Set(d, factors.decay), d, changes + j);
    }
  }
}

void apply_deferred_momentum(const DeferredMomentum& rows, const uint32_t* indices, size_t count,
                             size_t step) {
  const auto [weights, changes, length, current_steps, factors] = rows;
  for (size_t i = 0; i < count; ++i) {
    const size_t row = indices[i];
    const size_t step_count = step - current_steps[row];
    if (step_count == 0) continue;
    current_steps[row] = step;
    apply_momentum(weights + row * length, changes + row * length, length, factors[step_count]);
  }
}

void compute_layer_sums(const double* weights, const double* biases, size_t unit_count,
                        const double* inputs, LayerShape input_shape, double* sums,
                        size_t sum_stride) {
  const size_t length = input_shape.length;
  for (size_t i = 0; i < input_shape.count; ++i, sums += sum_stride) {
    multiply_each_row<DoublePack>([=](size_t unit) { return weights + unit * length; }, unit_count,
                                  inputs + i * length, length, sums);
    for (size_t unit = 0; unit < unit_count; ++unit) sums[unit] += biases[unit];
  }
}

/// Interleaves the vectors of a pack, since each step of Horner's rule waits for the previous one.
HWY_INLINE DoublePack compute_sigmoid(DoublePack pack) {
  const ScalableTag<double> d;
  const auto limit = Set(d, 36);
  const auto log2_e = Set(d, 0x1.71547652b82fep0);
  // The first part has few enough bits for its multiples to be exact.
  const auto ln2_high = Set(d, 0x1.62e42feep-1);
  const auto ln2_low = Set(d, 0x1.a39ef35793c76p-33);
  // Adding it rounds to an integer, and leaves that integer's exponent field in the lowest bits.
  const auto exponent_rounder = Set(d, rounding_constant + 1023);

  DoublePack powers;
  DoublePack series;
  PERCERT_UNROLL(4)
  for (size_t i = 0; i < DoublePack::vector_count; ++i) {
    auto t = Neg(pack.vectors[i]);
    t = IfThenElse(t < limit, t, limit);
    t = IfThenElse(t > Neg(limit), t, Neg(limit));
    const auto shifted = t * log2_e + exponent_rounder;
    const auto k = shifted - exponent_rounder;
    pack.vectors[i] = (t - k * ln2_high) - k * ln2_low;
    powers.vectors[i] = BitCast(d, ShiftLeft<52>(BitCast(ScalableTag<uint64_t>(), shifted)));
    series.vectors[i] = Set(d, 1.0 / 479001600);
  }
  PERCERT_UNROLL(12)
  for (int factorial = 39916800, n = 11; n > 0; factorial /= n--) {
    PERCERT_UNROLL(4)
    for (size_t i = 0; i < DoublePack::vector_count; ++i) {
      series.vectors[i] = series.vectors[i] * pack.vectors[i] + Set(d, 1.0 / factorial);
    }
  }
  const auto one = Set(d, 1);
  PERCERT_UNROLL(4)
  for (size_t i = 0; i < DoublePack::vector_count; ++i) {
    pack.vectors[i] = one / (one + (series.vectors[i] * pack.vectors[i] + one) * powers.vectors[i]);
  }
  return pack;
}

void apply_sigmoid(double* values, LayerShape shape, const double* mask) {
  for (size_t i = 0; i < shape.count; ++i, values += shape.length) {
    for (size_t unit = 0; unit < shape.length; unit += pack_size) {
      DoublePack outputs = DoublePack::make_zero();
      outputs.add_product(DoublePack::load(mask + unit),
                          compute_sigmoid(DoublePack::load(values + unit)));
      outputs.store(values + unit);
    }
  }
}

void apply_sigmoid_slope(const double* outputs, LayerShape shape, double added_slope,
                         double* deltas, double* bias_changes) {
  const ScalableTag<double> d;
  for (size_t i = 0; i < shape.count; ++i, outputs += shape.length, deltas += shape.length) {
    for (size_t unit = 0; unit < shape.length; unit += lane_count<double>) {
      const auto output = LoadU(d, outputs + unit);
      const auto slope = output * (Set(d, 1) - output) + Set(d, added_slope);
      const auto delta = LoadU(d, deltas + unit) * slope;
      StoreU(delta, d, deltas + unit);
      StoreU(LoadU(d, bias_changes + unit) + delta, d, bias_changes + unit);
    }
  }
}

constexpr SigmoidNetworkKernels sigmoid_network_kernels{
    add_matrix_product, apply_momentum, apply_deferred_momentum,
    compute_layer_sums, apply_sigmoid,  apply_sigmoid_slope};

}  // namespace
}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

PERCERT_EXPORT_KERNELS(sigmoid_network_kernels)
