#include "model/boolean_function.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matrix/build_matrix.hpp"
#include "model/name_matching.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline model_module {
namespace {

const TruthTable& get_truth_table(const FunctionOutput& output) {
  if (output.on_set) return *output.on_set;
  throw_input_error(ErrorCode::invalid_value,
                    "output {} has no truth table; call build_truth_tables() first",
                    quote_text(output.name));
}

}  // namespace

TruthTable FunctionOutput::get_off_set() const {
  return care_set ? ~get_truth_table(*this) & *care_set : ~get_truth_table(*this);
}

std::size_t FunctionOutput::get_row_count() const {
  return care_set ? care_set->count() : get_truth_table(*this).size();
}

bool BooleanFunction::has_truth_tables() const {
  return std::ranges::all_of(outputs, [](auto& output) { return output.on_set.has_value(); });
}

void BooleanFunction::build_truth_tables(const Control& control) {
  require_truth_table_capacity(get_input_count(), outputs.size());
  for (FunctionOutput& output : outputs) {
    if (!output.on_set)
      output.on_set = compute_truth_table(output.expression.value(), get_input_count(), control);
  }
}

BooleanFunction make_empty_function(std::size_t input_count, std::size_t output_count) {
  BooleanFunction function;
  function.input_names = generate_numbered_names('x', input_count);
  function.outputs.resize(output_count);
  for (std::size_t k = 0; k < output_count; ++k) {
    function.outputs[k].name = output_count == 1 ? "y" : fmt::format("y{}", k + 1);
  }
  return function;
}

BooleanFunction function_of(std::vector<TruthTable> outputs) {
  if (outputs.empty())
    throw_input_error(ErrorCode::invalid_value, "a function must have at least one output");
  BooleanFunction function = make_empty_function(outputs[0].get_input_count(), outputs.size());
  for (auto k = 0uz; k < outputs.size(); ++k) function.outputs[k].on_set = std::move(outputs[k]);
  require_truth_tables(function);
  return function;
}

BooleanFunction function_of(Expression expression, std::size_t input_count) {
  BooleanFunction function = make_empty_function(input_count, 1);
  function.outputs[0].expression = std::move(expression);
  return function;
}

void require_truth_table_capacity(std::size_t input_count, std::size_t table_count) {
  const std::size_t bits_per_table = 64 * TruthTable::compute_word_count(input_count);
  if (table_count <= limits::table_bits / bits_per_table) return;
  constexpr std::size_t bits_per_mebibyte = std::size_t{8} << 20;
  throw_input_error(ErrorCode::limit_exceeded,
                    "{} truth tables of {} inputs need {} MiB; the limit is {} MiB. See {}",
                    table_count, input_count, table_count * bits_per_table / bits_per_mebibyte,
                    limits::table_bits / bits_per_mebibyte, OptionReference{"output_index"});
}

void require_truth_tables(const BooleanFunction& function) {
  for (const FunctionOutput& output : function.outputs) {
    if (get_truth_table(output).get_input_count() == function.get_input_count() &&
        (!output.care_set || output.care_set->get_input_count() == function.get_input_count())) {
      continue;
    }
    throw_input_error(ErrorCode::invalid_value, "the truth table of output {} must have {} inputs",
                      quote_text(output.name), function.get_input_count());
  }
}

Dataset make_schema_dataset(const BooleanFunction& function) {
  Dataset data;
  data.feature_names = function.input_names;
  data.has_header = function.has_input_names;
  data.notes = function.notes;
  for (const FunctionOutput& output : function.outputs) {
    data.targets.push_back({output.name, "1", "0", {}});
  }
  return data;
}

Dataset make_assignment_dataset(const BooleanFunction& function,
                                std::span<const std::size_t> assignments, const Control& control) {
  Dataset data = make_schema_dataset(function);
  const std::size_t column_count = function.get_input_count();
  const auto fill_row = [&](std::size_t x, std::int64_t* values) {
    for (std::size_t j = 0; j < column_count; ++j) values[j] = ((x >> j) & 1U) != 0;
  };
  data.features = make_assignment_matrix(assignments, column_count, fill_row, control);
  for (std::size_t k = 0; k < function.outputs.size(); ++k) {
    const TruthTable& on_set = get_truth_table(function.outputs[k]);
    for (const std::size_t x : assignments) data.targets[k].labels.push_back(on_set[x] ? 1 : 0);
  }
  if (!assignments.empty() && assignments.back() + 1 != assignments.size()) {
    for (const std::size_t x : assignments) data.row_numbers.push_back(x + 1);
  }
  return data;
}

bool is_care_for_all_outputs(const BooleanFunction& function, std::size_t x) {
  const auto is_care = [x](auto& output) { return !output.care_set || (*output.care_set)[x]; };
  return x >> function.get_input_count() == 0 && std::ranges::all_of(function.outputs, is_care);
}

std::vector<std::size_t> list_set_bits(const TruthTable& table) {
  std::vector<std::size_t> indices;
  indices.reserve(table.count());
  for (std::size_t x = table.find_next_one(); x < table.size(); x = table.find_next_one(x + 1)) {
    indices.push_back(x);
  }
  return indices;
}

Matrix make_assignment_matrix(std::span<const std::size_t> assignments, std::size_t column_count,
                              const std::function<void(std::size_t, std::int64_t*)>& fill_row,
                              const Control& control) {
  RowWriter writer(/*is_sparse=*/false);
  for (std::size_t row = 0; row < assignments.size(); ++row) {
    if (row % 256 == 0) control.throw_if_stopped();
    const RowWriter::CellSlots row_buffer = writer.reserve_cells(column_count);
    fill_row(assignments[row], row_buffer.words);
    std::fill_n(row_buffer.decimal_places, column_count, DecimalPlaces::none);
    writer.commit_cells(column_count);
    writer.end_row();
  }
  return build_matrix(writer.finish_blocks(), column_count, control);
}

Dataset to_dataset(BooleanFunction function, const Control& control) {
  function.build_truth_tables(control);
  require_truth_tables(function);
  const FunctionOutput& first_output = function.outputs.at(0);
  for (const FunctionOutput& output : function.outputs) {
    if (output.care_set == first_output.care_set) continue;
    throw_input_error(
        ErrorCode::unsupported, "outputs {} and {} differ in don't-cares; select one with {}",
        quote_text(first_output.name), quote_text(output.name), OptionReference{"output_index"});
  }
  const std::size_t row_count = first_output.get_row_count();
  if (row_count == 0) throw_input_error(ErrorCode::missing_value, "every row is a don't-care");
  const std::size_t column_count = function.get_input_count() + function.outputs.size();
  if (row_count > limits::function_cells / column_count) {
    throw_input_error(
        ErrorCode::limit_exceeded, "{} rows of {} columns exceed the limit of {} cells",
        fmt::group_digits(row_count), column_count, fmt::group_digits(limits::function_cells));
  }
  const TruthTable care_set =
      first_output.care_set ? *first_output.care_set : ~TruthTable(function.get_input_count());
  Dataset data = make_assignment_dataset(function, list_set_bits(care_set), control);
  if (first_output.care_set) {
    data.notes.push_back(fmt::format("Omitted the don't-cares: {} of the {} rows.",
                                     care_set.size() - row_count, care_set.size()));
  }
  return data;
}

}  // namespace percert::inline model_module
