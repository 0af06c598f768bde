// The algorithms of LinearAlgebraKernels, over a `Pack` of eight doubles or of one number of a
// higher precision. This file is included inside a namespace, after simd/linear_algebra.hpp, so
// that each vector level compiles its own copy. The including file defines PERCERT_UNROLL.
//
// Products take four rows at a time, so that each load of the vector serves four of them.
// Substitutions take eight: a small scalar triangle, and one matrix-vector product for the
// remainder. `reduce` is applied to each finished unknown, so the same code works modulo a prime.

template <class Pack, class Real = Pack::Real>
[[gnu::always_inline]] inline Real dot_product(const Real* left, const Real* right,
                                               std::size_t length) {
  Pack sum = Pack::make_zero();
  for (std::size_t j = 0; j < length; j += Pack::width) {
    sum.add_product(Pack::load(left + j), Pack::load(right + j));
  }
  return sum.get_sum();
}

template <class Pack, class Real = Pack::Real>
// NOLINTNEXTLINE(performance-unnecessary-value-param): a reference could alias `sums`.
[[gnu::always_inline]] inline void add_multiple(const Real* row, Real factor, Real* sums,
                                                std::size_t length) {
  for (std::size_t j = 0; j < length; j += Pack::width) {
    Pack sum = Pack::load(sums + j);
    sum.add_product(Pack::load(row + j), factor);
    sum.store(sums + j);
  }
}

/// products[i] = get_row(i) . vector
template <class Pack, class Real, class GetRow>
[[gnu::always_inline]] inline void multiply_each_row(const GetRow& get_row, std::size_t count,
                                                     const Real* vector, std::size_t length,
                                                     Real* products) {
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    const Real* const rows[] = {get_row(i), get_row(i + 1), get_row(i + 2), get_row(i + 3)};
    Pack sums[] = {Pack::make_zero(), Pack::make_zero(), Pack::make_zero(), Pack::make_zero()};
    for (std::size_t j = 0; j < length; j += Pack::width) {
      const Pack values = Pack::load(vector + j);
      PERCERT_UNROLL(8)
      for (std::size_t r = 0; r < 4; ++r) sums[r].add_product(Pack::load(rows[r] + j), values);
    }
    PERCERT_UNROLL(8)
    for (std::size_t r = 0; r < 4; ++r) products[i + r] = sums[r].get_sum();
  }
  for (; i < count; ++i) products[i] = dot_product<Pack>(get_row(i), vector, length);
}

/// sums += factors[i] * get_row(i), for `Count` rows from `first` on, in one pass over the sums.
template <class Pack, std::size_t Count, class Real, class GetRow>
[[gnu::always_inline]] inline void add_row_group(const GetRow& get_row, std::size_t first,
                                                 const Real* factors, std::size_t length,
                                                 Real* sums) {
  const Real* rows[Count];
  Real multipliers[Count];
  PERCERT_UNROLL(8)
  for (std::size_t r = 0; r < Count; ++r) {
    rows[r] = get_row(first + r);
    multipliers[r] = factors[first + r];
  }
  for (std::size_t j = 0; j < length; j += Pack::width) {
    Pack sum = Pack::load(sums + j);
    PERCERT_UNROLL(8)
    for (std::size_t r = 0; r < Count; ++r)
      sum.add_product(Pack::load(rows[r] + j), multipliers[r]);
    sum.store(sums + j);
  }
}

template <class Pack, class Real = Pack::Real>
void multiply_indexed_rows(const IndexedRows<Real>& rows, const Real* vector, Real* products) {
  multiply_each_row<Pack>(
      [=](std::size_t i) { return rows.values + rows.indices[i] * rows.stride; }, rows.count,
      vector, rows.stride, products);
}

template <class Pack, class Real = Pack::Real>
void add_indexed_rows(const IndexedRows<Real>& rows, const Real* factors, Real* sums) {
  const auto get_row = [=](std::size_t i) { return rows.values + rows.indices[i] * rows.stride; };
  std::size_t i = 0;
  for (; i + 4 <= rows.count; i += 4)
    add_row_group<Pack, 4>(get_row, i, factors, rows.stride, sums);
  for (; i < rows.count; ++i) add_multiple<Pack>(get_row(i), factors[i], sums, rows.stride);
}

/// Also subtracts the unknowns' multiples of U's rows from the other entries of x, up to `length`.
template <class Pack, class Real, class Reduce>
[[gnu::always_inline]] inline void substitute_forward(const UnitTriangle<const Real> upper, Real* x,
                                                      std::size_t length, const Reduce reduce) {
  for (std::size_t first = 0; first < upper.size; first += pack_size) {
    const Real* const block_start = upper.entries + first * upper.stride + first;
    Real negated[pack_size];
    Real block[pack_size];
    PERCERT_UNROLL(8)
    for (std::size_t i = 0; i < pack_size; ++i) block[i] = x[first + i];
    PERCERT_UNROLL(8)
    for (std::size_t i = 0; i < pack_size; ++i) {
      negated[i] = -(x[first + i] = reduce(block[i]));
      PERCERT_UNROLL(8)
      for (std::size_t j = i + 1; j < pack_size; ++j) {
        block[j] += negated[i] * block_start[i * upper.stride + j];
      }
    }
    const std::size_t next = first + pack_size;
    add_row_group<Pack, pack_size>(
        [=](std::size_t i) { return block_start + i * upper.stride + pack_size; }, 0, negated,
        length - next, x + next);
  }
}

template <class Pack, class Real, class Reduce>
[[gnu::always_inline]] inline void substitute_backward(const UnitTriangle<const Real> upper,
                                                       Real* x, const Reduce reduce) {
  const std::size_t length = round_up(upper.size, pack_size);
  for (std::size_t next = length; next > 0; next -= pack_size) {
    const std::size_t first = next - pack_size;
    const Real* const block_start = upper.entries + first * upper.stride + first;
    Real partial_sums[pack_size];
    multiply_each_row<Pack>(
        [=](std::size_t i) { return block_start + i * upper.stride + pack_size; }, pack_size,
        x + next, length - next, partial_sums);
    PERCERT_UNROLL(8)
    for (std::size_t solved_count = 0; solved_count < pack_size; ++solved_count) {
      const std::size_t i = pack_size - 1 - solved_count;
      const Real value = reduce(x[first + i] - partial_sums[i]);
      x[first + i] = value;
      PERCERT_UNROLL(8)
      for (std::size_t j = 0; j < i; ++j)
        partial_sums[j] += value * block_start[j * upper.stride + i];
    }
  }
}

template <class Pack, class Real = Pack::Real>
void solve_triangle(const UnitTriangle<const Real>& upper, Real* x) {
  substitute_backward<Pack>(upper, x, [](const Real& value) { return value; });
}

template <class Pack, class Real = Pack::Real>
void solve_transposed_triangle(const UnitTriangle<const Real>& upper, Real* x) {
  substitute_forward<Pack>(upper, x, round_up(upper.size, pack_size),
                           [](const Real& value) { return value; });
}

template <class Pack, class Real = Pack::Real>
void remove_factor_row(const UnitTriangle<Real>& upper, std::size_t removed, Real* update,
                       Real* inverse_pivots, Real* right_side) {
  const std::size_t length = round_up(upper.size, pack_size);
  Real scale = inverse_pivots[removed];
  Real right_side_update = right_side[removed];
  for (std::size_t i = removed; i + 1 < upper.size; ++i) {
    const Real pivot_element = update[i];
    const Real inverse_pivot = inverse_pivots[i + 1];
    const Real next_scale = scale + pivot_element * pivot_element * inverse_pivot;
    const Real ratio = inverse_pivot / next_scale;
    const Real gain = pivot_element * ratio;
    const Real negated_element = -pivot_element;
    inverse_pivots[i] = ratio * scale;
    scale = next_scale;
    right_side_update -= pivot_element * right_side[i + 1];
    right_side[i] = right_side[i + 1] + gain * right_side_update;

    Real* const target = upper.entries + i * upper.stride;
    const Real* const source = target + upper.stride + 1;
    for (std::size_t j = i / Pack::width * Pack::width; j < length; j += Pack::width) {
      Pack entries = Pack::load(source + j);
      Pack remainder = Pack::load(update + j);
      remainder.add_product(entries, negated_element);
      entries.add_product(remainder, gain);
      remainder.store(update + j);
      entries.store(target + j);
    }
  }
}

template <class Pack>
inline constexpr LinearAlgebraKernels<typename Pack::Real> linear_algebra_kernels{
    dot_product<Pack>,      add_multiple<Pack>,   multiply_indexed_rows<Pack>,
    add_indexed_rows<Pack>, solve_triangle<Pack>, solve_transposed_triangle<Pack>,
    remove_factor_row<Pack>};
