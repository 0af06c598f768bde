// Detects the kind of input, and applies the options that all function formats share.
#include "formats/function/function_readers.hpp"
#include "formats/table_options_json.hpp"
#include "percert/families.hpp"
#include "percert/io/model_file.hpp"
#include "support/format_count.hpp"
#include "support/message.hpp"
#include "support/parse_unsigned.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

enum class InputKind { table, hex, expression, game, family, pla, truth, hex_lines, model };

InputKind detect_input_kind(const InputSource& input, const TableOptions& options) {
  if (input.get_table() != nullptr) return InputKind::table;
  const std::string path = input.get_path();
  if (path.starts_with("hex:")) return InputKind::hex;
  if (path.starts_with("expr:")) return InputKind::expression;
  if (path.starts_with("game:")) return InputKind::game;
  if (path.starts_with("family:")) return InputKind::family;
  if (options.format == InputFormat::pla) return InputKind::pla;
  if (options.format == InputFormat::truth) return InputKind::truth;
  if (options.format == InputFormat::hex) return InputKind::hex_lines;
  if (options.format == InputFormat::json) return InputKind::model;
  if (options.format) return InputKind::table;
  std::string name = fold_case(input.get_name());
  for (const std::string_view extension : {".gz", ".bz2", ".xz", ".zst"}) {
    if (name.ends_with(extension)) name.resize(name.size() - extension.size());
  }
  if (name.ends_with(".pla")) return InputKind::pla;
  if (name.ends_with(".truth")) return InputKind::truth;
  return name.ends_with(".json") ? InputKind::model : InputKind::table;
}

void reject_table_options(InputKind kind, TableOptions options) {
  options.output_index.reset();
  options.reference_coding = false;
  if (kind == InputKind::hex || kind == InputKind::hex_lines) options.input_count.reset();
  const bool is_file = kind >= InputKind::pla;
  if (is_file) options.format.reset();
  if (is_file && kind != InputKind::model) options.encoding.clear();
  if (const auto unused_options = list_table_options(options); !unused_options.empty()) {
    throw_input_error(ErrorCode::invalid_option, "{} does not apply to this Boolean function",
                      unused_options.front());
  }
}

BooleanFunction read_family(const ExpressionScanner& scanner) {
  const std::string_view text = scanner.get_remainder();
  const std::size_t colon_offset = text.find(':');
  const auto input_count =
      colon_offset == text.npos ? std::nullopt : parse_count(text.substr(colon_offset + 1));
  if (colon_offset != text.npos && !input_count) {
    scanner.locate(scanner.get_offset() + colon_offset + 1)
        .throw_syntax_error("expected an input count");
  }
  return call_with_location([&] { return scanner.locate(); },
                            [&] { return family(text.substr(0, colon_offset), input_count); });
}

BooleanFunction read_model_function(const InputSource& input, const Control& control) {
  const Model model = read_model(input, control);
  return call_with_location([&] { return locate_input(input); },
                            [&] { return function_of(model, control); });
}

BooleanFunction read_all_outputs(InputKind kind, const InputSource& input,
                                 const TableOptions& options, const Control& control) {
  const ExpressionScanner scanner(input.get_name(), input.get_name().find(':') + 1);
  if (kind == InputKind::hex) return read_hex_tables(scanner, options.input_count);
  if (kind == InputKind::expression) return read_boolean_expression(scanner);
  if (kind == InputKind::game) return read_voting_games(scanner);
  if (kind == InputKind::family) return read_family(scanner);
  if (kind == InputKind::model) return read_model_function(input, control);
  return read_truth_lines(SourceText(input, options.encoding, control),
                          kind == InputKind::truth ? 1 : 4, options.input_count, control);
}

}  // namespace

std::size_t resolve_output_index(std::uint64_t output_index, std::size_t output_count) {
  if (output_index >= 1 && output_index <= output_count) return output_index - 1;
  throw_input_error(ErrorCode::invalid_option, "{} is {}, but the function has {}",
                    OptionReference{"output_index"}, output_index,
                    format_count(output_count, "output"));
}

bool is_function_input(const InputSource& input, const TableOptions& options) {
  const InputKind kind = detect_input_kind(input, options);
  return kind != InputKind::table && kind != InputKind::model;
}

bool is_model_input(const InputSource& input, const TableOptions& options) {
  return detect_input_kind(input, options) == InputKind::model;
}

BooleanFunction read_function(const InputSource& input, const TableOptions& options,
                              const Control& control) {
  const InputKind kind = detect_input_kind(input, options);
  if (kind == InputKind::table) {
    throw_input_error(ErrorCode::unsupported,
                      "{}: expected a Boolean function: a .pla or .truth file, or the prefix hex:, "
                      "expr:, game: or family:",
                      escape_unprintable(input.get_name()));
  }
  reject_table_options(kind, options);
  if (kind == InputKind::pla)
    return read_pla(SourceText(input, options.encoding, control), options.output_index, control);
  BooleanFunction function = read_all_outputs(kind, input, options, control);
  if (options.output_index) {
    std::vector<FunctionOutput>& outputs = function.outputs;
    std::swap(outputs[0], outputs[resolve_output_index(*options.output_index, outputs.size())]);
    outputs.resize(1);
  }
  return function;
}

DatasetOrFunction read_input(const InputSource& input, const TableOptions& options,
                             const Control& control) {
  if (!is_function_input(input, options) && !is_model_input(input, options))
    return read_table(input, options, control);
  BooleanFunction function = read_function(input, options, control);
  call_with_location([&] { return ErrorLocation{quote_text(input.get_name())}; },
                     [&] { function.build_truth_tables(control); });
  return function;
}

Dataset read_dataset(const InputSource& input, const TableOptions& options,
                     const Control& control) {
  DatasetOrFunction contents = read_input(input, options, control);
  if (auto* data = std::get_if<Dataset>(&contents)) return std::move(*data);
  return to_dataset(std::get<BooleanFunction>(std::move(contents)), control);
}

}  // namespace percert::inline formats_module
