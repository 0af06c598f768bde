#include "problem.hpp"

#include <algorithm>

namespace percert_check {
namespace {

std::vector<std::uint64_t> parse_hex_table(std::string_view hex, std::size_t input_count) {
  constexpr const char* syntax_message =
      "it must have one bit for each 0/1 input, in lower-case hex";
  require(input_count < 64 && hex.size() == ((1ULL << input_count) + 3) / 4, "truth-table",
          syntax_message);
  std::vector<std::uint64_t> words((hex.size() + 15) / 16);
  bool is_hex = true;
  for (std::size_t index = 0; index < hex.size(); ++index) {
    const auto digit = static_cast<unsigned char>(hex[hex.size() - 1 - index]);
    is_hex &= (digit - unsigned{'0'} < 10) | (digit - unsigned{'a'} < 6);
    words[index / 16] |= std::uint64_t{digit % 16U + digit / 64U * 9} << index % 16 * 4;
  }
  require(is_hex && (input_count >= 2 || words[0] >> (input_count + 1) == 0), "truth-table",
          syntax_message);
  return words;
}

TruthTable read_table(JsonObject object, std::size_t input_count, Output& output) {
  if (object.has_key("game"))
    return {{}, {}, CompoundGame(output.game = object.read_string("game"), input_count)};
  TruthTable table{parse_hex_table(output.ones = object.read_string("ones"), input_count), {}, {}};
  if (object.has_key("cares"))
    table.care_set = parse_hex_table(output.cares = object.read_string("cares"), input_count);
  return table;
}

Source read_source(JsonObject object) {
  Source source;
  if (object.has_key("model") || object.has_key("table")) {
    source.model = object.read_string("model");
    source.table = object.read_string("table");
    require(!source.model.empty() && !source.table.empty(), "source", "a name is empty");
  }
  if (object.has_key("input_scale")) {
    require(object.read_fraction("input_scale").sign() > 0, "source", "the scale must be positive");
    source.input_scale = object.read_string("input_scale");
  }
  return source;
}

// Requires that each value times the scale is within 1/2 of the range, so that it can round into
// it.
InputRange read_input_range(JsonObject object, const Problem& problem) {
  const Fraction scale = object.read_fraction("scale");
  const Integer min_value = object.read_integer("min"), max_value = object.read_integer("max");
  require(scale.sign() > 0 && min_value <= max_value && !problem.rows.empty(), "input-range",
          R"(it requires a positive "scale", "min" <= "max" and listed rows)");
  const Fraction lower_bound{2 * min_value - 1, 2}, upper_bound{2 * max_value + 1, 2};
  const auto is_in_range = [&](const Cell& cell) {
    const Fraction value = cell.to_fraction() * scale;
    return compare_fractions(lower_bound, value) <= 0 && compare_fractions(value, upper_bound) <= 0;
  };
  const bool contains_zero = min_value <= 0 && max_value >= 0;
  for (const SparseRow& row : problem.rows) {
    const bool has_zero = row.cells.size() < problem.feature_names.size();
    if ((has_zero && !contains_zero) || !std::ranges::all_of(row.cells, is_in_range))
      throw Rejected("input-range", "row " + std::to_string(row.number) + " is outside the range");
  }
  return {std::string(object.read_string("scale")), std::string(object.read_string("min")),
          std::string(object.read_string("max"))};
}

}  // namespace

Problem::Problem(JsonObject object) {
  if (object.has_key("source")) source = read_source(object.read_object("source"));
  for (const auto name : object.read_strings("feature_names")) feature_names.emplace_back(name);
  require_within_limit(feature_names.size(), limits::features, "features");
  for (JsonObject output : object.read_objects("outputs")) {
    outputs.push_back(
        {std::string(output.read_string("label")), std::string(output.read_string("positive"))});
    if (!object.has_key("rows"))
      tables.push_back(read_table(output, feature_names.size(), outputs.back()));
  }
  require(!outputs.empty(), "outputs", "the problem has no output");
  CellReader reader;
  const auto entries = tables.empty() ? object.read_objects("rows") : std::vector<JsonObject>();
  rows.reserve(entries.size());
  for (JsonObject entry : entries) {
    const std::uint64_t previous_number = rows.empty() ? 0 : rows.back().number;
    rows.push_back(
        {entry.read_count("row"), std::string(entry.read_string("y")), entry.read_string("x"), {}});
    SparseRow& row = rows.back();
    try {
      require(row.number > previous_number, "row-order",
              "row numbers must be strictly increasing and at least 1");
      const bool is_classification = has_classes(rows);
      require(is_classification
                  ? row.y.size() == outputs.size() && row.y.find_first_not_of("01") == row.y.npos
                  : is_numeric(row.y),
              "row-labels", R"("y" must have one 0 or 1 for each output, or numbers in all rows)");
      row.cells = reader.read_cells(row.x, feature_names.size());
      if (!is_classification) reader.read_cells(row.y, outputs.size());
    } catch (const Rejected& rejection) {
      throw rejection.with_location("row " + std::to_string(row.number));
    }
  }
  if (source && object.read_object("source").has_key("input_range")) {
    source->input_range =
        read_input_range(object.read_object("source").read_object("input_range"), *this);
  }
}

const SparseRow& LabeledSample::find_row(std::uint64_t row_number) const {
  if (table != nullptr && row_number - 1 < get_row_count() && get_label_at(row_number - 1) != 0) {
    const std::string y(output_index + 1, get_label_at(row_number - 1) > 0 ? '1' : '0');
    return referenced_rows.emplace(row_number, make_binary_row(row_number - 1, y)).first->second;
  }
  const auto position = std::ranges::lower_bound(rows, row_number, {}, &SparseRow::number);
  if (position != rows.end() && position->number == row_number) return *position;
  throw Rejected("known-row", "the problem has no row " + std::to_string(row_number));
}

}  // namespace percert_check
