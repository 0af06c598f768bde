#include "command/table_command.hpp"

#include <filesystem>

#include "formats/table_options_json.hpp"
#include "percert/memory_table.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"
#include "support/utf8.hpp"

namespace percert::inline command_module {

void declare_table_options(OptionBinder& options, TableOptions& table_options) {
  const auto make_parser = [&](const char* name) {
    return std::bind_front(set_table_option, std::ref(table_options), name);
  };
  options.begin_group("Table input (COL is a name, a 1-based position or a range)");
  options.add_list_option("--label", "COL,...", make_parser("label"),
                          "The class column. Default: the last");
  options.add_list_option("--positive", "V,...", make_parser("positive"),
                          "The positive classes, or a comparison such as '>0'");
  options.add_option("--classes", "A,B", make_parser("classes"),
                     "Keep only these two classes; B is positive");
  options.add_list_option("--features", "COL,...", make_parser("features"), "The feature columns");
  options.add_list_option("--ignore", "COL,...", make_parser("ignore"), "Exclude these columns");
  options.add_list_option("--categorical", "COL,...", make_parser("categorical"),
                          "One-hot encode these columns");
  options.add_toggle("--header", table_options.header,
                     "The first row is a header. Default: detected");
  options.add_flag("--no-label", table_options.no_label, "The table has no class column");
  options.add_option("--missing", "POLICY", make_parser("missing"),
                     "Missing values: refuse (default), drop-rows or category");
  options.add_list_option("--na-values", "V,...", make_parser("na_values"),
                          "Additional markers of a missing value");
  options.add_list_option("--reference", "COL=VALUE", make_parser("reference"),
                          "A categorical column's reference level. Default: the first");
  options.add_count("--index-base", 0, table_options.index_base, "First LIBSVM index: 0 or 1");
  options.add_option("--format", "NAME", make_parser("format"),
                     "csv, tsv, arff, libsvm, pla, ... Default: detected");
  options.add_option("--decimal", "SEPARATOR", make_parser("decimal"),
                     "Decimal separator: point or comma. Default: detected");
  options.add_text("--encoding", "NAME", table_options.encoding, "Text encoding. Default: UTF-8");
  options.begin_group(
      "Function input (FILE.pla, FILE.truth, hex:e8, 'expr:a&!b', 'game:[39;7^5,1^10]', "
      "family:parity:4)");
  options.add_count("--output-index", 1, table_options.output_index, "Select one output, from 1");
  options.add_count("--inputs", 0, table_options.input_count,
                    "The input count of a one-digit hex truth table. Default: 2");
}

void record_warnings(const DatasetOrFunction& input, const InputSource& source,
                     CommandContext& context) {
  std::error_code error;
  if (const auto* const data = std::get_if<Dataset>(&input)) {
    context.result.warnings = data->warnings;
  } else if (!is_model_input(source) &&
             (source.is_standard_input() || std::filesystem::exists(source.get_path(), error))) {
    // The notes on a model or a function literal only describe how it was interpreted.
    context.result.warnings = std::get<BooleanFunction>(input).notes;
  }
}

void TableCommand::declare_options(OptionBinder& options) {
  options.add_input("INPUT", "", record_.input, "A table, a function, or - for standard input");
  declare_command_options(options);
  if (supports_certificate()) certificate_.declare_option(options);
  declare_table_options(options, record_.options);
}

/// If labels were passed separately from a table with named columns, records their names as the
/// label option, so that verification finds them at any position in the combined table.
static void record_label_columns(RunRecord& record) {
  const MemoryTable* const table = record.input.get_table();
  if (table == nullptr || table->column_names.empty()) return;
  for (const std::string& name : table->label_names) {
    record.options.label.emplace_back(escape_unprintable(name));
  }
}

ExitCode TableCommand::run(CommandContext& context) {
  if (record_.options.no_label)
    throw_input_error(ErrorCode::invalid_option,
                      "{} does not apply: this command requires class labels",
                      OptionReference{"no_label", "true"});
  prepare_run(context);
  if (const std::optional<ExitCode> exit_code = solve_streaming(context)) return *exit_code;
  certificate_.open_file(context);
  context.take_elapsed_seconds();
  auto read_result = try_until_stopped(
      [&] { return read_input(record_.input, record_.options, context.get_control()); });
  if (!read_result) return context.report_undecided(verdict_key_, read_result.error());
  const DatasetOrFunction& input = context.retain_value(*std::move(read_result));
  record_.read_seconds = context.take_elapsed_seconds();
  record_label_columns(record_);
  record_warnings(input, record_.input, context);
  if (const auto* data = std::get_if<Dataset>(&input)) return solve_dataset(*data, context);
  return solve_function(std::get<BooleanFunction>(input), context);
}

ExitCode TableCommand::solve_function(const BooleanFunction& function, CommandContext& context) {
  auto data = try_until_stopped([&] { return to_dataset(function, context.get_control()); });
  if (!data) return context.report_undecided(verdict_key_, data.error());
  record_.read_seconds += context.take_elapsed_seconds();
  return solve_dataset(context.retain_value(*std::move(data)), context);
}

// A failure to write the certificate must not suppress the report, nor the reverse.
void TableCommand::certify_and_report(ReportRenderer render_text,
                                      std::function<Answer()> create_answer,
                                      CommandContext& context) {
  if (certificate_.is_requested())
    create_answer = [cached_answer = create_answer()] { return cached_answer; };
  const auto render_json = [create_answer] { return create_answer().to_json(); };
  try {
    certificate_.save_output(context, [create_answer](OutputFile& file, const Control&) {
      const Answer answer = create_answer();
      if (!answer.has_certificate()) throw OutputUnavailable("nothing was proved");
      answer.write_certificate(file);
    });
  } catch (const InputError&) {
    context.report_result(render_text, render_json);
    throw;
  }
  context.report_result(std::move(render_text), render_json);
}

}  // namespace percert::inline command_module
