// C header generation. The evaluation order is the one that compute_accumulator_bits() assumes.
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "features/integerize/rounding.hpp"
#include "percert/report/integerize.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline integerize_module {
namespace {

/// Escapes every character that could end a comment, splice a line or form a trigraph.
std::string escape_c_comment(std::string_view text) {
  constexpr std::string_view safe_punctuation = " _-+=.,:;()[]<>'%";
  std::string escaped_text;
  for (const char character : text) {
    const bool is_safe = is_ascii_alphanumeric(character) || safe_punctuation.contains(character);
    const auto byte = static_cast<unsigned char>(character);
    escaped_text += is_safe ? std::string(1, character) : fmt::format("\\x{:02x}", byte);
  }
  return escaped_text;
}

std::string select_c_type(std::size_t bit_width, std::string_view description) {
  for (const std::size_t width : {8, 16, 32, 64}) {
    if (bit_width <= width) return fmt::format("int{}_t", width);
  }
  throw_input_error(
      ErrorCode::limit_exceeded,
      "{} need {} bits, but C supports 64; run integerize with a smaller {} or {}, or with {}",
      description, bit_width, OptionReference{"input_scale"}, OptionReference{"input_range"},
      OptionReference{"bits"});
}

/// C has no literal for the minimum 64-bit integer.
std::string format_c_literal(const Rational& value) {
  return value == INT64_MIN ? "INT64_MIN" : to_string(value);
}

std::string format_c_array(const std::string& name, const std::vector<Rational>& values,
                           std::string_view description) {
  constexpr std::size_t line_width = 88;
  std::size_t bit_width = 1;
  std::string body;
  std::size_t line_start = 0;
  for (const Rational& value : values) {
    bit_width = std::max(bit_width, get_signed_bit_width(numerator(value)));
    if (body.size() - line_start > line_width) line_start = (body += "\n ").size();
    body += " " + format_c_literal(value) + ",";
  }
  return fmt::format("static const {} {}[] = {{\n {}\n}};\n", select_c_type(bit_width, description),
                     name, values.empty() ? " 0" : body);
}

struct CHeaderGenerator {
  const Model& model;
  const DeviceInputs& quantization;
  const std::string& prefix;
  std::string macro_prefix = to_upper_case(prefix);
  Network network = make_device_network(model.network, quantization);
  std::size_t sum_bits = compute_accumulator_bits(model.network, quantization);
  bool is_argmax = network.activation == Activation::argmax;

  std::string generate_header() const {
    std::string text =
        format_header_comment() +
        fmt::format(R"(#ifndef {1}_H
#define {1}_H

#include <stdint.h>

#define {1}_INPUTS {2}
#define {1}_OUTPUTS {3}
#define {1}_INPUT_MIN ({4})
#define {1}_INPUT_MAX ({5})
#define {1}_ACCUMULATOR_BITS {6}
#define {1}_OUT_OF_RANGE (-1)

typedef {7} {0}_input;
typedef {8} {0}_sum;

)",
                    prefix, macro_prefix, network.input_count, network.get_output_count(),
                    format_c_literal(quantization.min_value),
                    format_c_literal(quantization.max_value), sum_bits, get_input_type().name,
                    select_c_type(sum_bits, "the sums"));
    for (auto depth = 0UZ; depth < network.layers.size(); ++depth) text += format_arrays(depth);
    return text + format_evaluate_function() + format_predict_function() + "\n#endif\n";
  }

  struct InputType {
    std::string name;
    Integer min_value, max_value;
  };

  /// The narrowest C type that holds the input range.
  InputType get_input_type() const {
    if (quantization.min_value >= 0 && quantization.max_value <= UINT8_MAX)
      return {"uint8_t", 0, UINT8_MAX};
    const std::size_t bit_width = std::max(get_signed_bit_width(quantization.min_value),
                                           get_signed_bit_width(quantization.max_value));
    std::string name = select_c_type(bit_width, "the inputs");
    const Integer magnitude = Integer(1) << (std::max(std::bit_ceil(bit_width), 8UZ) - 1);
    return {std::move(name), -magnitude, magnitude - 1};
  }

  /// Omits a bound that the input type cannot exceed, because compilers warn about it.
  std::string format_range_check() const {
    const InputType type = get_input_type();
    std::vector<std::string> conditions;
    if (quantization.min_value > type.min_value)
      conditions.push_back("x[j] < " + macro_prefix + "_INPUT_MIN");
    if (quantization.max_value < type.max_value)
      conditions.push_back("x[j] > " + macro_prefix + "_INPUT_MAX");
    if (conditions.empty()) return "";
    return fmt::format(R"(  for (long j = 0; j < {0}_INPUTS; ++j) {{
    if ({1}) {{
      for (long k = 0; k < {0}_OUTPUTS; ++k) y[k] = UINT8_MAX;
      return {0}_OUT_OF_RANGE;
    }}
  }}
)",
                       macro_prefix, fmt::join(conditions, " || "));
  }

  std::string format_header_comment() const {
    std::string text = fmt::format(
        R"(/* An integer {}, written by percert. C99 or C++, with no floats and no heap.
 *
 * The contract:
 *   - Each input is its feature times {}, rounded to the nearest integer, halves away from zero.
 *   - Each input is from {} to {}. For any other value the functions return -1 and no class.
 *   - Within that range every weight, threshold, product and partial sum fits {} bits with the
 *     sign, so nothing overflows, and the outputs are exactly the model's at input / scale.
 *   - If percert integerize made the model, then on the rows that it was given, rounded or not,
 *     they are also the original's. On other inputs they can differ from the original's.
)",
        is_argmax                   ? "linear machine"
        : network.layers.size() > 1 ? "network"
                                    : "perceptron",
        to_string(quantization.scale), to_string(quantization.min_value),
        to_string(quantization.max_value), sum_bits);
    if (!model.feature_names.empty() || !model.outputs.empty()) text += " *\n";
    for (std::size_t j = 0; j < model.feature_names.size(); ++j)
      text += fmt::format(" * x[{}]: {}\n", j, escape_c_comment(model.feature_names[j]));
    for (std::size_t k = 0; k < model.outputs.size(); ++k) {
      text += fmt::format(" * y[{}]: {} = {}\n", k, escape_c_comment(model.outputs[k].label),
                          escape_c_comment(model.outputs[k].positive));
    }
    for (std::string note : model.notes) {
      std::ranges::replace(note, '"', '\'');
      text += " * Note: " + escape_c_comment(note) + "\n";
    }
    return text + " */\n";
  }

  std::string format_arrays(std::size_t layer_index) const {
    std::vector<Rational> weights, thresholds;
    for (const Unit& unit : network.layers[layer_index]) {
      weights.append_range(unit.weights);
      thresholds.push_back(unit.threshold);
    }
    return format_c_array(fmt::format("{}_weights{}", prefix, layer_index + 1), weights,
                          "the weights") +
           format_c_array(fmt::format("{}_thresholds{}", prefix, layer_index + 1), thresholds,
                          "the thresholds");
  }

  /// Formats the loop over the units of a layer. `sum_consumer` is the code that uses `sum`.
  std::string format_loop(std::size_t layer_index, const std::string& sum_consumer) const {
    const std::size_t width =
        layer_index == 0 ? network.input_count : network.layers[layer_index - 1].size();
    return fmt::format(R"(  for (long k = 0; k < {2}; ++k) {{
    {0}_sum sum = 0;
    for (long j = 0; j < {3}; ++j) {{
      sum = ({0}_sum)(sum + ({0}_sum){0}_weights{1}[k * {3} + j] * {4}[j]);
    }}
{5}  }}
)",
                       prefix, layer_index + 1, network.layers[layer_index].size(), width,
                       layer_index == 0 ? "x" : fmt::format("hidden{}", layer_index), sum_consumer);
  }

  std::string format_evaluate_function() const {
    std::string body;
    if (is_argmax) {
      body = fmt::format("  long winner = 0;\n  {}_sum largest = 0;\n", prefix) +
             format_loop(0, fmt::format(R"(    sum = ({0}_sum)(sum - {0}_thresholds1[k]);
    if (k == 0 || sum > largest) {{
      largest = sum;
      winner = k;
    }}
    y[k] = 0;
)",
                                        prefix)) +
             "  y[winner] = 1;\n";
    }
    for (std::size_t depth = 0; !is_argmax && depth < network.layers.size(); ++depth) {
      const bool is_last = depth + 1 == network.layers.size();
      const std::string destination = is_last ? "y" : fmt::format("hidden{}", depth + 1);
      if (!is_last) {
        body += fmt::format("  uint8_t {}[{}];\n", destination,
                            std::max<std::size_t>(network.layers[depth].size(), 1));
      }
      body += format_loop(depth, fmt::format("    {}[k] = sum > {}_thresholds{}[k];\n", destination,
                                             prefix, depth + 1));
    }
    return fmt::format(R"(
/* Reads {1}_INPUTS inputs, sets each of {1}_OUTPUTS outputs to 0 or 1, and
 * returns 0. If an input is out of range, it sets each output to UINT8_MAX and returns -1. */
static inline int {0}_evaluate(const {0}_input *x, uint8_t *y) {{
{2}{3}  return 0;
}}
)",
                       prefix, macro_prefix, format_range_check(), body);
  }

  std::string format_predict_function() const {
    if (!is_argmax && network.get_output_count() > 1) return "";
    return fmt::format(
        R"(
/* {2}, or -1 if an input is out of range. */
static inline int {0}_predict(const {0}_input *x) {{
  uint8_t y[{1}_OUTPUTS];
  if ({0}_evaluate(x, y) != 0) return {1}_OUT_OF_RANGE;
{3}}}
)",
        prefix, macro_prefix, is_argmax ? "The index of the winning class" : "The output",
        is_argmax ? "  int winner = 0;\n  while (!y[winner]) ++winner;\n  return winner;\n"
                  : "  return y[0];\n");
  }
};

}  // namespace

std::string generate_c_header(const DeviceModel& model, const std::string& prefix) {
  const auto is_identifier_char = [](char c) { return is_ascii_alphanumeric(c) || c == '_'; };
  if (prefix.empty() || prefix.find_first_of("_0123456789") == 0 ||
      !std::ranges::all_of(prefix, is_identifier_char)) {
    throw_input_error(ErrorCode::invalid_option,
                      "{}: {} is not a letter followed by letters, digits and underscores",
                      OptionReference{"name"}, quote_text(prefix));
  }
  if (!model.inputs && model.model.binary_inputs == false) {
    throw_input_error(ErrorCode::missing_value,
                      "the model records no input quantization; run integerize on it with {}, and "
                      "with {} if the values have no small common denominator",
                      OptionReference{"on", "TABLE"}, OptionReference{"input_scale"});
  }
  const DeviceInputs quantization = model.inputs.value_or(DeviceInputs());
  if (model.model.binary_inputs_only &&
      (quantization.scale != 1 || quantization.min_value < 0 || quantization.max_value > 1)) {
    throw_input_error(ErrorCode::invalid_value,
                      "input_scale {} and input_range [{}, {}] contradict binary_inputs_only",
                      to_string(quantization.scale), to_string(quantization.min_value),
                      to_string(quantization.max_value));
  }
  return CHeaderGenerator{model.model, quantization, prefix}.generate_header();
}

}  // namespace percert::inline integerize_module
