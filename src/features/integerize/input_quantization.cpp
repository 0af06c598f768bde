#include "features/integerize/decisions.hpp"

#include <algorithm>
#include <ranges>

#include "features/integerize/scaled_cells.hpp"
#include "matrix/build_matrix.hpp"
#include "numeric/integers.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline integerize_module {
namespace {

Integer quantize_value(const Rational& value, const Rational& scale) {
  Integer scaled_value = numerator(value) * numerator(scale);
  divide_rounded(scaled_value, denominator(value) * denominator(scale));
  return scaled_value;
}

/// Returns a scale that makes every value an integer, unless it exceeds the size limit.
std::optional<Integer> find_exact_input_scale(const MatrixStorage& storage) {
  int decimal_places = 0;
  for (const RoundedCell& cell : storage.rounded_cells) {
    if (!cell.is_big) decimal_places = std::max(decimal_places, -cell.exponent);
  }
  Integer scale = compute_power_of_ten(static_cast<unsigned>(decimal_places));
  const auto include_denominator = [&](const Rational& value) {
    if (get_bit_length(scale) <= limits::scale_bits) scale = lcm(scale, denominator(value));
  };
  for (const Rational& value : storage.big_values) include_denominator(value);
  for (const ColumnScale& column : storage.columns) {
    if (column.get_max_magnitude() != 0) include_denominator({column.step, storage.denominator});
  }
  return get_bit_length(scale) <= limits::scale_bits ? std::optional(scale) : std::nullopt;
}

/// Returns a range that contains every row. A rounded column can widen it by one storage unit.
DeviceInputs compute_quantized_range(const MatrixStorage& storage, const Rational& scale) {
  std::vector<Integer> bounds;
  for (const ColumnScale& column : storage.columns) {
    const int rounding_error = column.is_rounded ? 1 : 0;
    for (const auto word : {column.min_value - rounding_error, column.max_value + rounding_error})
      bounds.push_back(quantize_value({column.step * word, storage.denominator}, scale));
  }
  if (bounds.empty()) return {scale, 0, 0};
  return {scale, std::ranges::min(bounds), std::ranges::max(bounds)};
}

void require_input_range(const Dataset& data, const DeviceInputs& quantization,
                         const Control& control) {
  for (std::size_t row = 0; row < data.features.rows(); ++row) {
    control.throw_if_stopped();
    const std::vector<Rational> values = data.features.get_row(row);
    for (std::size_t j = 0; j < values.size(); ++j) {
      const Integer value = quantize_value(values[j], quantization.scale);
      if (value >= quantization.min_value && value <= quantization.max_value) continue;
      throw_input_error(ErrorCode::invalid_value,
                        "row {}, column {}: the quantized value {} at input scale {} is outside {}",
                        data.row_number(row), quote_text(data.feature_names[j]),
                        quote_text(to_string(value)), to_string(quantization.scale),
                        OptionReference{"input_range"});
    }
  }
}

/// Returns `rows` times `scale`, followed by their rounded copies if rounding changes any value.
Matrix scale_and_round_rows(const Matrix& rows, const Rational& scale, const Control& control) {
  ScaledCells cells(rows.get_storage(), scale);
  RowWriter scaled_writer(rows.get_storage().is_sparse());
  RowWriter rounded_writer(rows.get_storage().is_sparse());
  bool is_any_rounded = false;
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    control.throw_if_stopped([] { return "quantizing the inputs"; });
    for (const auto& [column, number] : cells.scale_row(row)) {
      cells.write_cell(number, column, scaled_writer);
      is_any_rounded |= cells.write_rounded_cell(number, column, rounded_writer);
    }
    scaled_writer.end_row();
    rounded_writer.end_row();
  }
  std::vector<RowBlock> blocks = scaled_writer.finish_blocks();
  if (is_any_rounded) blocks.append_range(rounded_writer.finish_blocks() | std::views::as_rvalue);
  return build_matrix(std::move(blocks), rows.columns(), control);
}

}  // namespace

void quantize_inputs(Decisions& decisions, const DeviceOptions& options, const Control& control) {
  auto& data = std::get<Dataset>(decisions.kept);
  decisions.source_rows = data.features;
  if (options.scale && *options.scale <= 0)
    throw_input_error(ErrorCode::invalid_option, "{} must be positive",
                      OptionReference{"input_scale"});
  if (options.range && (*options.range)[0] > (*options.range)[1]) {
    throw_input_error(ErrorCode::invalid_option, "{}: the minimum exceeds the maximum",
                      OptionReference{"input_range"});
  }
  const std::optional<Integer> exact_scale = find_exact_input_scale(data.features.get_storage());
  if (!exact_scale && !options.scale) {
    if (!options.range) return;
    throw_input_error(ErrorCode::invalid_option,
                      "{} requires {}, because the common denominator of the values is too large",
                      OptionReference{"input_range"}, OptionReference{"input_scale"});
  }
  const Rational scale = options.scale ? *options.scale : Rational(exact_scale.value());
  DeviceInputs& quantization =
      decisions.quantization.emplace(compute_quantized_range(data.features.get_storage(), scale));
  if (options.range) {
    const auto& [lower, upper] = *options.range;
    const bool is_within_range = lower <= quantization.min_value && quantization.max_value <= upper;
    quantization = {scale, lower, upper};
    if (!is_within_range) require_input_range(data, quantization, control);
  }
  if (!options.scale || (scale == 1 && exact_scale == 1)) return;
  const std::size_t row_count = data.features.rows();
  decisions.threshold_scale = scale;
  data.features = scale_and_round_rows(decisions.source_rows, scale, control);
  if (data.features.rows() == row_count) return;
  decisions.rounded_row_offset = data.row_number(row_count - 1);
  for (Target& target : data.targets) target.labels.append_range(auto(target.labels));
  for (std::size_t row = 0; row < row_count && !data.row_numbers.empty(); ++row)
    data.row_numbers.push_back(decisions.rounded_row_offset + data.row_numbers[row]);
}

}  // namespace percert::inline integerize_module
