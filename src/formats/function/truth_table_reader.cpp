// Truth tables as strings of binary or hexadecimal digits, the all-ones input first.
#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "formats/function/function_readers.hpp"
#include "model/boolean_function.hpp"
#include "support/format_count.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline formats_module {
namespace {

constexpr auto digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(255);
  for (std::uint8_t value = 0; value < 16; ++value) {
    values[static_cast<unsigned char>("0123456789abcdef"[value])] = value;
    values[static_cast<unsigned char>("0123456789ABCDEF"[value])] = value;
  }
  return values;
}();

unsigned get_digit_value(char digit) {
  return digit_values[static_cast<unsigned char>(digit)];
}

using DigitLocator = std::function<ErrorLocation(const char*)>;

void require_digits(std::string_view digits, std::size_t digit_bits,
                    const DigitLocator& locate_digit) {
  const auto is_invalid = [&](char digit) { return get_digit_value(digit) >> digit_bits != 0; };
  const std::string_view remainder(std::ranges::find_if(digits, is_invalid), digits.end());
  if (remainder.empty()) return;
  locate_digit(remainder.data())
      .throw_syntax_error("expected {}, found {}{}",
                          digit_bits == 1 ? "0 or 1" : "a hexadecimal digit",
                          quote_first_character(remainder),
                          get_digit_value(remainder[0]) < 16
                              ? format_message("; see {}", OptionReference{"format", "hex"})
                              : Message());
}

std::size_t infer_input_count(std::string_view digits, std::size_t digit_bits,
                              std::optional<std::uint64_t> requested_count,
                              const DigitLocator& locate_digit) {
  if (!std::has_single_bit(digits.size())) {
    locate_digit(digits.data())
        .throw_syntax_error("the digit count {} is not a power of two", digits.size());
  }
  const auto input_count = static_cast<std::size_t>(std::countr_zero(digits.size() * digit_bits));
  if (!requested_count || *requested_count == input_count) return input_count;
  if (digits.size() == 1 && *requested_count < input_count &&
      get_digit_value(digits[0]) >> (1U << *requested_count) == 0) {
    return *requested_count;
  }
  locate_digit(digits.data())
      .throw_error(ErrorCode::invalid_option, "the truth table has {}, but {} is {}",
                   format_count(input_count, "input"), OptionReference{"inputs"}, *requested_count);
}

TruthTable pack_digits(std::string_view digits, std::size_t digit_bits, std::size_t input_count) {
  std::vector<std::uint64_t> words(TruthTable::compute_word_count(input_count));
  const std::size_t digits_per_word = digits.size() / words.size();
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::uint64_t word = 0;
    for (const char digit : digits.substr(i * digits_per_word, digits_per_word))
      word = word << digit_bits | get_digit_value(digit);
    words[words.size() - 1 - i] = word;
  }
  return {input_count, std::move(words)};
}

BooleanFunction parse_digit_tables(std::span<const std::string_view> tables, std::size_t digit_bits,
                                   std::optional<std::uint64_t> requested_count,
                                   const DigitLocator& locate_digit, const Control& control) {
  std::vector<TruthTable> outputs;
  for (std::string_view digits : tables) {
    control.throw_if_stopped();
    digits = trim_spaces(digits);
    if (digit_bits == 4 && (digits.starts_with("0x") || digits.starts_with("0X")))
      digits.remove_prefix(2);
    require_digits(digits, digit_bits, locate_digit);
    const auto input_count = infer_input_count(digits, digit_bits, requested_count, locate_digit);
    if (!outputs.empty() && input_count != outputs[0].get_input_count()) {
      locate_digit(digits.data())
          .throw_error(ErrorCode::input_mismatch, "the truth table has {}, but the first has {}",
                       format_count(input_count, "input"), outputs[0].get_input_count());
    }
    call_with_location([&] { return locate_digit(digits.data()); },
                       [&] { require_truth_table_capacity(input_count, tables.size()); });
    outputs.push_back(pack_digits(digits, digit_bits, input_count));
  }
  const auto is_single_input_table = [](const auto& table) { return table.get_words()[0] < 4; };
  const bool is_ambiguous = digit_bits == 4 && !requested_count &&
                            outputs[0].get_input_count() == 2 &&
                            std::ranges::all_of(outputs, is_single_input_table);
  BooleanFunction function = function_of(std::move(outputs));
  if (is_ambiguous)
    function.notes.emplace_back("The single hexadecimal digit was read as a function of 2 inputs.");
  return function;
}

}  // namespace

BooleanFunction read_hex_tables(const ExpressionScanner& scanner,
                                std::optional<std::uint64_t> input_count) {
  const std::string_view text = scanner.get_remainder();
  std::vector<std::string_view> tables;
  for (std::size_t offset = 0; offset <= text.size(); offset += tables.back().size() + 1)
    tables.push_back(text.substr(offset, text.find(',', offset) - offset));
  const auto locate_digit = [&](const char* position) {
    return scanner.locate(scanner.get_offset() + (position - text.data()));
  };
  return parse_digit_tables(tables, 4, input_count, locate_digit, {});
}

BooleanFunction read_truth_lines(const SourceText& source, std::size_t digit_bits,
                                 std::optional<std::uint64_t> input_count, const Control& control) {
  std::vector<std::string_view> lines;
  for (const char* position = source.find_content_line(source.begin(), "#");
       position != source.end();
       position = source.find_content_line(position + lines.back().size() + 1, "#")) {
    if (lines.size() == limits::function_outputs)
      source.locate(position).throw_limit_error(lines.size(), "outputs");
    lines.push_back(get_line_remainder(position));
  }
  if (lines.empty()) source.throw_error(ErrorCode::missing_value, "the file has no truth table");
  const auto locate_digit = [&](const char* position) {
    const auto line_start = std::string_view(source.begin(), position).find_last_of("\r\n") + 1;
    return source.locate(position,
                         fmt::format("column {}", position - source.begin() - line_start + 1));
  };
  BooleanFunction function =
      parse_digit_tables(lines, digit_bits, input_count, locate_digit, control);
  if (function.get_input_count() == 0 && lines.size() > 1)
    source.throw_syntax_error("each line has one digit; write each truth table on one line");
  return function;
}

}  // namespace percert::inline formats_module
