#include "formats/table/memory_cells.hpp"

#include <cmath>
#include <numeric>

#include "formats/words.hpp"
#include "support/message.hpp"

namespace percert::inline formats_module {
namespace {

template <class Float>
std::string format_float_value(Float value, FloatConversion float_conversion) {
  if (std::isnan(value)) return "";
  if (std::isinf(value)) return value < 0 ? "-∞" : "∞";
  return float_conversion == FloatConversion::binary ? to_string(Rational(double{value}))
                                                     : fmt::to_string(value);
}

std::string_view get_text_by_code(const ColumnBlock& block, std::size_t code) {
  if (code == SIZE_MAX) return "";
  if (code >= block.texts.size()) {
    throw_input_error(ErrorCode::invalid_value, "the code {} is out of range for {} texts",
                      static_cast<std::ptrdiff_t>(code), block.texts.size());
  }
  return trim_spaces(block.texts[code]);
}

}  // namespace

std::string format_float_cell(double value, FloatConversion float_conversion) {
  return format_float_value(value, float_conversion);
}

std::string format_position(std::string_view noun, std::size_t index) {
  return fmt::format("{} {} (index {})", noun, index + 1, index);
}

ColumnBlock ColumnBlock::from_texts(std::vector<std::string> values) {
  const auto codes = std::make_shared<std::vector<std::int64_t>>(values.size());
  std::iota(codes->begin(), codes->end(), 0);
  ColumnBlock block = from_dense(codes->data(), codes->size());
  block.texts = std::move(values);
  block.owner = codes;
  return block;
}

std::string_view CellFormatter::format_cell(const ColumnBlock& block, std::size_t row,
                                            std::size_t column) {
  if (block.missing_mask.data != nullptr && *get_cell_address(block.missing_mask, row, column) != 0)
    return "";
  if (!block.texts.empty()) return get_text_by_code(block, load_index(block.cells, row, column));
  const char* const cell = get_cell_address(block.cells, row, column);
  switch (block.cells.type) {
    case CellType::boolean:
      return *cell != 0 ? "True" : "False";
    case CellType::float32:
      return text_ = format_float_value(load_cell<float>(cell), float_conversion_);
    case CellType::float64:
      return text_ = format_float_value(load_cell<double>(cell), float_conversion_);
    case CellType::rational:
      return text_ = to_string(*reinterpret_cast<const Rational*>(cell));
    default:
      return text_ = visit_integer_type(block.cells.type, [&](auto zero) {
               return fmt::format_int(+load_cell<decltype(zero)>(cell)).str();
             });
  }
}

}  // namespace percert::inline formats_module
