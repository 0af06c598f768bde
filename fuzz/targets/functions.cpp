// Fuzzes Boolean function files and literals, and number literals. An accepted input must have the
// values that a direct evaluation of its text gives.
#include <algorithm>
#include <set>

#include "percert/function.hpp"
#include "support/limits.hpp"
#include "targets/support.hpp"
#include "targets/targets.hpp"

namespace percert::fuzz {
namespace {

constexpr std::size_t max_tabulated_inputs = 10;

std::string remove_characters(std::string_view text, std::string_view characters) {
  std::string filtered_text(text);
  std::erase_if(filtered_text,
                [&](char character) { return characters.find(character) != characters.npos; });
  return filtered_text;
}

/// Tabulates a small function. Its tables must match its expressions and round-trip through "hex:".
void check_function(BooleanFunction& function) {
  const std::size_t input_count = function.get_input_count();
  expect_true(!function.outputs.empty(), "an output");
  expect_true(
      std::set(function.input_names.begin(), function.input_names.end()).size() == input_count,
      "distinct names");
  for (const std::string& note : function.notes) expect_printable(note);
  if (input_count > max_tabulated_inputs) return;
  function.build_truth_tables();
  const FunctionOutput& output = function.outputs.back();
  const TruthTable& on_set = output.on_set.value();
  expect_true(on_set.get_input_count() == input_count, "a table of all inputs");
  expect_true(!output.care_set || (on_set & *output.care_set) == on_set, "0 at each don't-care");
  TableOptions options;
  options.input_count = input_count;
  expect_true(read_function("hex:" + on_set.hex(), options).outputs[0].on_set == on_set,
              "a round trip as hex");
  std::vector<std::uint8_t> input(input_count);
  for (std::size_t x = 0; output.expression && x < on_set.size(); x += x / 8 + 1) {
    for (std::size_t j = 0; j < input_count; ++j) input[j] = (x >> j) & 1U;
    expect_true((*output.expression)(input) == on_set[x], "a table that matches the expression");
  }
}

/// Evaluates a valid formula without whitespace by splitting at its lowest-precedence operator.
bool evaluate_reference_formula(std::string_view text, const BooleanFunction& function,
                                std::size_t x) {
  for (const char operator_token : {'|', '^', '&'}) {
    int depth = 0;
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
      depth += (text[offset] == '(' || text[offset] == '[') -
               (text[offset] == ')' || text[offset] == ']');
      if (depth != 0 || text[offset] != operator_token) continue;
      const bool left_value = evaluate_reference_formula(text.substr(0, offset), function, x);
      const bool right_value = evaluate_reference_formula(
          text.substr(text.find_first_not_of(operator_token, offset)), function, x);
      return operator_token == '|'   ? left_value || right_value
             : operator_token == '^' ? left_value != right_value
                                     : left_value && right_value;
    }
  }
  if (text[0] == '!' || text[0] == '~')
    return !evaluate_reference_formula(text.substr(1), function, x);
  const std::string_view inner_text = text.substr(1, text.size() - 2);
  if (text[0] == '(') return evaluate_reference_formula(inner_text, function, x);
  if (text[0] == '[') {
    const std::size_t quota_end = inner_text.find_first_of(";:");
    Rational score = -parse_number(inner_text.substr(0, quota_end));
    for (const std::string_view voter_group : split_text(inner_text.substr(quota_end + 1), ',')) {
      const auto fields = split_text(voter_group, '^');
      for (int n = fields.size() == 1 ? 1 : std::stoi(std::string(fields[1])); n > 0; --n, x /= 2) {
        if (x % 2 == 1) score += parse_number(fields[0]);
      }
    }
    return score >= 0;
  }
  const auto name_position = std::ranges::find(function.input_names, text);
  if (name_position == function.input_names.end()) return text == "1" || (text[0] | ' ') == 't';
  return ((x >> (name_position - function.input_names.begin())) & 1U) != 0;
}

/// Checks the last output of a PLA without .type: don't-care terms take priority over true terms.
void expect_reference_pla(std::string_view text, const BooleanFunction& function) {
  const std::size_t input_count = function.get_input_count();
  TruthTable on_set(input_count);
  TruthTable care_set = ~on_set;
  for (const std::string_view line : split_text(text, '\n')) {
    const std::string term = remove_characters(line.substr(0, line.find('#')), " \t|");
    if (term.empty() || term[0] == '.') continue;
    if (term.size() != input_count + function.outputs.size()) return;
    for (std::size_t x = 0; x < on_set.size(); ++x) {
      bool is_covered = true;
      for (std::size_t j = 0; j < input_count; ++j) is_covered &= term[j] != "10"[(x >> j) & 1U];
      if (is_covered && (term.back() == '1' || term.back() == '4')) on_set.set_bit(x);
      if (is_covered && (term.back() == '-' || term.back() == '2')) care_set.set_bit(x, false);
    }
  }
  const FunctionOutput& output = function.outputs.back();
  expect_true(output.on_set == (on_set & care_set) &&
                  output.care_set.value_or(on_set | ~on_set) == care_set,
              "the rows that the terms list");
}

void fuzz_number(std::string_view text) {
  const auto value = try_call([&] { return parse_number(text); });
  const bool is_hex_float = value && text.find_first_of("xX") != text.npos;
  expect_true(is_hex_float || value == parse_reference_number(text),
              "the number of the reference parser");
  if (value) expect_true(parse_number(to_string(*value)) == *value, "a round trip of the number");
}

}  // namespace

/// Parses a PLA, unless an options line selects the format "truth" or "hex".
void fuzz_function_file(std::string_view bytes) {
  TableOptions options = consume_options_line(bytes);
  if (options.format != InputFormat::truth && options.format != InputFormat::hex)
    options.format = InputFormat::pla;
  if (contains_integer_in_range(bytes, ".i", 17, limits::table_inputs) ||
      contains_integer_in_range(bytes, ".i", 1000, limits::function_inputs) ||
      contains_integer_in_range(bytes, ".o", 200, limits::function_outputs)) {
    return;
  }
  const InputSource input = InputSource::from_text("function", std::string(bytes));
  auto function = try_call([&] { return read_function(input, options, make_timeout_control()); });
  if (!function) return;
  check_function(*function);
  const auto is_absent = [&](std::string_view substring) {
    return bytes.find(substring) == bytes.npos;
  };
  if (function->get_input_count() <= 7 && bytes.starts_with(".i") && is_absent(".type") &&
      is_absent("\r") && function->notes.empty() && !options.output_index &&
      options.encoding.empty()) {
    expect_reference_pla(bytes, *function);
  }
}

/// Parses a function literal with one of the four prefixes, or else a number.
void fuzz_literal(std::string_view bytes) {
  const TableOptions options = consume_options_line(bytes);
  const bool is_formula = bytes.starts_with("expr:") || bytes.starts_with("game:");
  if (!is_formula && !bytes.starts_with("hex:") && !bytes.starts_with("family:")) {
    return fuzz_number(bytes);
  }
  if (contains_integer_in_range(bytes, "^", 1000, limits::function_inputs) ||
      contains_integer_in_range(bytes, ":", 1000, limits::function_inputs)) {
    return;
  }
  auto function = try_call([&] { return read_function(std::string(bytes), options); });
  if (!function) return;
  check_function(*function);
  // The reference evaluator supports neither voter names nor a percentage quota.
  if (!is_formula || !function->has_truth_tables() || bytes.find_first_of("=%") != bytes.npos)
    return;
  const std::string formula = remove_characters(bytes.substr(bytes.find(':') + 1), " \t\r\n");
  const TruthTable& on_set = *function->outputs[0].on_set;
  for (std::size_t x = 0; x < on_set.size(); x += x / 2 + 1) {
    expect_true(on_set[x] == evaluate_reference_formula(formula, *function, x),
                "the value of the reference parser");
  }
}

}  // namespace percert::fuzz
