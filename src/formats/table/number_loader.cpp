// A float's shortest decimal is found by the first of three methods that applies. The first two are
// vectorized, and skipped if they fail on the first few cells.
// - An integer whose adjacent integers are also representable is its own shortest decimal.
// - No two decimals of 15 digits round to one double. So if m = round(x * 10^7) has no more, and
//   the correctly rounded m / 10^7 is x, then that quotient is the shortest decimal.
// - Dragonbox (Junekey Jeon, 2020).
#include "formats/table/number_loader.hpp"

#include <dragonbox/dragonbox.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/table/memory_cells.hpp"
#include "simd/table_cells.hpp"

namespace percert::inline formats_module {
namespace {

/// Adding it rounds a double below 2^51 to an integer, which is then in the sum's low bits.
constexpr double rounding_constant = 0x1.8p52;

double round_to_integral(double value) {
  return value + rounding_constant - rounding_constant;
}

std::int64_t convert_integral_to_word(double value) {
  return static_cast<std::int64_t>(std::bit_cast<std::uint64_t>(value + rounding_constant) -
                                   std::bit_cast<std::uint64_t>(rounding_constant));
}

/// Contiguous cells and their destination.
struct CellSpan {
  const char* cells;
  std::size_t count;
  std::int64_t* words;
  DecimalPlaces* decimal_places;

  template <class Cell>
  Cell get_cell(std::size_t index) const {
    return load_cell<Cell>(cells + index * sizeof(Cell));
  }
};

/// Returns the magnitude of `cell`, or one less.
template <class Cell>
std::uint64_t estimate_magnitude(Cell cell) {
  return static_cast<std::uint64_t>(std::is_signed_v<Cell> ? cell ^ (cell >> 63) : cell);
}

template <class Cell>
void load_integer_cells(const CellSpan span) {
  const auto& kernels = simd::get_kernels<simd::IntegerCellKernels<Cell>>();
  [[maybe_unused]] const auto bits = kernels.load_integers(span.cells, span.count, span.words);
  if constexpr (sizeof(Cell) == 8) {
    for (std::size_t index = 0; bits >= max_word && index < span.count; ++index) {
      if (estimate_magnitude(static_cast<Cell>(span.words[index])) < max_word) continue;
      span.decimal_places[index] = DecimalPlaces::out_of_line;
    }
  }
}

template <class Float>
bool is_small_integral(double value) {
  constexpr double bound = std::is_same_v<Float, float> ? 0x1p24 : 0x1p51;
  return round_to_integral(value) == (std::abs(value) < bound ? value : NAN);
}

/// Loads the marked cells that are representable as a word and a count of decimal places.
template <class Float>
void load_marked_floats(const CellSpan span, FloatConversion float_conversion) {
  for (std::size_t index = 0; index < span.count; ++index) {
    if (span.decimal_places[index] != DecimalPlaces::out_of_line) continue;
    const auto value = span.get_cell<Float>(index);
    if (is_small_integral<Float>(value)) {
      span.words[index] = convert_integral_to_word(value);
      span.decimal_places[index] = DecimalPlaces::none;
    } else if (float_conversion == FloatConversion::decimal && std::abs(value) < 1e18) {
      const auto [digits, exponent] =
          jkj::dragonbox::to_decimal(value, jkj::dragonbox::policy::sign::ignore);
      if (-exponent >= static_cast<int>(DecimalPlaces::out_of_line)) continue;
      span.words[index] = apply_sign_flag(digits * powers_of_ten[std::max(exponent, 0)], value < 0);
      span.decimal_places[index] = static_cast<DecimalPlaces>(std::max(-exponent, 0));
    }
  }
}

/// Returns whether it loaded every cell. If not, it has marked the others.
bool load_vector_cells(const CellSpan span, CellType type, FloatConversion float_conversion) {
  if (is_integer_cell_type(type)) {
    visit_integer_type(type, [&](auto zero) { load_integer_cells<decltype(zero)>(span); });
    return true;
  }
  const auto& kernels = simd::get_kernels<simd::TableCellKernels>();
  if (type == CellType::boolean) {
    kernels.load_booleans(span.cells, span.count, span.words);
    return true;
  }
  const bool is_double = type == CellType::float64;
  auto load_integral = is_double ? kernels.load_integral_doubles : kernels.load_integral_floats;
  const std::size_t sample_count = std::min<std::size_t>(span.count, 32);
  for (const std::size_t count : {sample_count, span.count}) {
    if (!load_integral(span.cells, count, span.words)) break;
    if (count == span.count) return true;
  }
  if (is_double && float_conversion == FloatConversion::decimal) {
    static_assert(static_cast<DecimalPlaces>(simd::unconverted_cell) == DecimalPlaces::out_of_line);
    auto* const decimal_places = reinterpret_cast<std::uint8_t*>(span.decimal_places);
    kernels.load_short_decimals(span.cells, sample_count, span.words, decimal_places);
    if (std::count(span.decimal_places, span.decimal_places + sample_count,
                   DecimalPlaces::out_of_line) < 24) {
      kernels.load_short_decimals(span.cells, span.count, span.words, decimal_places);
      return false;
    }
  }
  std::fill_n(span.decimal_places, span.count, DecimalPlaces::out_of_line);
  return false;
}

void load_cell_span(const CellSpan span, CellType type, FloatConversion float_conversion) {
  if (load_vector_cells(span, type, float_conversion)) return;
  type == CellType::float64 ? load_marked_floats<double>(span, float_conversion)
                            : load_marked_floats<float>(span, float_conversion);
}

/// Returns an integer type of the same size as `type`.
CellType get_bit_pattern_type(CellType type) {
  if (type == CellType::float64) return CellType::uint64;
  return type == CellType::float32 ? CellType::uint32 : type;
}

/// Reads along the shorter stride. The hardware prefetcher tracks only a few streams, so the next
/// tile is prefetched explicitly.
template <class Bits>
void gather_cells(const CellRange& range, char* destination) {
  struct Axis {
    std::size_t count;
    std::ptrdiff_t stride;
    std::size_t output_stride;
  };
  const CellArray& cells = range.block.cells;
  Axis outer{range.row_count, cells.row_stride, range.column_count * sizeof(Bits)};
  Axis inner{range.column_count, cells.column_stride, sizeof(Bits)};
  const bool is_column_major =
      range.column_count == 1 || std::abs(outer.stride) < std::abs(inner.stride);
  if (is_column_major) std::swap(outer, inner);
  const char* const origin = get_cell_address(cells, range.first_row, range.first_column);
  const bool has_next_tile =
      is_column_major && range.first_row + 2 * range.row_count <= range.block.row_count;
  for (std::size_t line = 0; line < outer.count; ++line) {
    const char* const start = origin + static_cast<std::ptrdiff_t>(line) * outer.stride;
    for (std::size_t index = 0; has_next_tile && index < inner.count; index += 64 / sizeof(Bits))
      __builtin_prefetch(start + static_cast<std::ptrdiff_t>(inner.count + index) * inner.stride, 0,
                         2);
    for (std::size_t index = 0; index < inner.count; ++index) {
      std::memcpy(destination + line * outer.output_stride + index * inner.output_stride,
                  start + static_cast<std::ptrdiff_t>(index) * inner.stride, sizeof(Bits));
    }
  }
}

}  // namespace

const char* NumberLoader::make_contiguous(const CellRange& range) {
  const CellArray& cells = range.block.cells;
  return visit_integer_type(get_bit_pattern_type(cells.type), [&](auto zero) -> const char* {
    constexpr std::ptrdiff_t cell_bytes = sizeof zero;
    if ((range.column_count == 1 || cells.column_stride == cell_bytes) &&
        (range.row_count == 1 ||
         cells.row_stride == static_cast<std::ptrdiff_t>(range.column_count) * cell_bytes)) {
      return get_cell_address(cells, range.first_row, range.first_column);
    }
    gather_buffer_.resize(range.row_count * range.column_count * cell_bytes);
    gather_cells<std::make_unsigned_t<decltype(zero)>>(range, gather_buffer_.data());
    return gather_buffer_.data();
  });
}

void NumberLoader::load_range(const CellRange& range, CellTile& tile, std::size_t tile_column,
                              std::size_t width) {
  const std::size_t count = range.row_count * range.column_count;
  if (count == 0) return;
  const bool is_in_place = range.column_count == width;
  if (!is_in_place) scratch_tile_.reset_cells(count);
  CellTile& target_tile = is_in_place ? tile : scratch_tile_;
  const ColumnBlock& block = range.block;
  if (block.cells.type == CellType::rational) {
    std::ranges::fill(target_tile.words, 0);
    std::ranges::fill(target_tile.decimal_places, DecimalPlaces::out_of_line);
  } else {
    load_cell_span({make_contiguous(range), count, target_tile.words.data(),
                    target_tile.decimal_places.data()},
                   block.cells.type, float_conversion_);
  }
  for (std::size_t row = 0; row < range.row_count && block.missing_mask.data != nullptr; ++row) {
    for (std::size_t column = 0; column < range.column_count; ++column) {
      const char* const mask =
          get_cell_address(block.missing_mask, range.first_row + row, range.first_column + column);
      if (*mask == 0) continue;
      target_tile.decimal_places[row * range.column_count + column] = DecimalPlaces::out_of_line;
    }
  }
  if (is_in_place) return;
  for (std::size_t column = 0; column < range.column_count; ++column) {
    for (std::size_t row = 0; row < range.row_count; ++row) {
      const std::size_t source = row * range.column_count + column;
      tile.words[row * width + tile_column + column] = target_tile.words[source];
      tile.decimal_places[row * width + tile_column + column] = target_tile.decimal_places[source];
    }
  }
}

}  // namespace percert::inline formats_module
