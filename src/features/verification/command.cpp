#include "percert/export.hpp"

#include "command/command.hpp"
#include "command/table_command.hpp"
#include "formats/table_options_json.hpp"
#include "percert/report/integerize.hpp"
#include "percert/verify.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline verification_module {
namespace {

enum class ExportLanguage : std::uint8_t { lean, smt2, c };

class ExportCommand final : public Command {
  void declare_options(OptionBinder& options) override {
    options.add_input("FILE", "", input_, "A certificate, a table (smt2) or a model (c)");
    options.add_enum(
        "--to",
        {{"lean", ExportLanguage::lean}, {"smt2", ExportLanguage::smt2}, {"c", ExportLanguage::c}},
        language_, "The output language. Required");
    options.add_output_path("-o,--output", "FILE", output_path_, "Default: standard output");
    options.add_text("--name", "NAME", identifier_prefix_,
                     "Prefix of the C identifiers. Default: percert_model");
    options.add_flag("--no-bias", is_bias_disabled_,
                     "For a table: restrict the hyperplane to pass through the origin");
    declare_table_options(options, table_options_);
  }

  ExitCode run(CommandContext& context) override {
    if (!language_)
      throw_input_error(ErrorCode::invalid_option, "{} is required: lean, smt2 or c",
                        OptionReference{"to"});
    if (!identifier_prefix_.empty() && language_ != ExportLanguage::c) {
      throw_input_error(ErrorCode::invalid_option, "{} requires {}", OptionReference{"name"},
                        OptionReference{"to", "c"});
    }
    std::optional<OutputFile> file;
    if (!output_path_.empty()) file.emplace(output_path_, context.get_control());
    ExportResult& result = context.retain_value(ExportResult());
    if (const auto stopped = run_until_stopped([&] { result = run_export(context); })) {
      // Without -o, standard output carries the exported file, so diagnostics go to standard error.
      context.result.is_text_diagnostic = !file;
      return context.report_undecided("verdict", *stopped, "the export");
    }
    if (result.is_rejected) {
      context.result.is_text_diagnostic = true;
      context.report_result([&] { return "Rejected: " + result.message + "\n"; },
                            [&] { return result.to_json(); });
      return ExitCode::rejected;
    }
    if (file) {
      file->write(result.text);
      file->commit();
    }
    context.report_result([&] { return output_path_.empty() ? result.text : result.message; },
                          [&] { return result.to_json(output_path_); });
    return ExitCode::answered;
  }

  ExportResult run_export(CommandContext& context) {
    const Control& control = context.get_control();
    if (language_ == ExportLanguage::smt2 && !is_certificate(input_, table_options_)) {
      const DatasetOrFunction input = read_input(input_, table_options_, control);
      record_warnings(input, input_, context);
      return export_question(input, !is_bias_disabled_, control);
    }
    if (table_options_.format == InputFormat::json) table_options_.format.reset();
    std::vector<OptionReference> table_only_options = list_table_options(table_options_);
    if (is_bias_disabled_) table_only_options.push_back({"no_bias", "true"});
    if (!table_only_options.empty()) {
      throw_input_error(ErrorCode::invalid_option, "{} does not apply to a certificate or model",
                        table_only_options[0]);
    }
    if (language_ == ExportLanguage::c) {
      const DeviceModel model = read_device_model(input_, control);
      return {false,
              identifier_prefix_.empty() ? generate_c_header(model)
                                         : generate_c_header(model, identifier_prefix_),
              "Wrote a C header. Its first comment states the contract.\n"};
    }
    const bool is_lean = language_ == ExportLanguage::lean;
    return export_certificate(input_, is_lean ? ProofLanguage::lean : ProofLanguage::smt2, control);
  }

  InputSource input_;
  std::optional<ExportLanguage> language_;
  std::string output_path_, identifier_prefix_;
  bool is_bias_disabled_ = false;
  TableOptions table_options_;
};

class VerifyCommand final : public Command {
  void declare_options(OptionBinder& options) override {
    options.add_input("FILE", "", certificate_, "A certificate");
    options.add_input("INPUT", "", input_, "The data, read with the options recorded in FILE");
    options.add_input("--model", "MODEL", model_,
                      "The integerized model or the frozen network. Default: the recorded one");
    options.add_number("--input-scale", "S", input_scale_,
                       "The input scale of an integerization. Default: the recorded one");
  }

  ExitCode run(CommandContext& context) override {
    if (certificate_.is_standard_input() && input_.is_standard_input()) {
      throw_input_error(ErrorCode::invalid_option, "FILE and INPUT cannot both be standard input");
    }
    const auto outcome = try_until_stopped([&] {
      return verify_certificate(certificate_, input_, context.get_control(), model_, input_scale_);
    });
    if (!outcome) return context.report_undecided("verdict", outcome.error(), "the verification");
    const Verification& result = context.retain_value(*outcome);
    context.result.warnings = result.warnings;
    context.report_result(
        [&] { return (result.is_accepted ? "" : "Rejected: ") + result.message + "\n"; },
        [&] { return result.to_json(); });
    if (!result.hint.empty()) context.hint(result.hint);
    return result.is_accepted ? ExitCode::answered : ExitCode::rejected;
  }

  InputSource certificate_;
  InputSource input_;  ///< Optional only in Python, where an empty input runs the checker alone.
  InputSource model_;
  std::optional<Rational> input_scale_;
};

}  // namespace

CommandEntry make_export_entry() {
  return {"export", "Export a proof to Lean or SMT-LIB, or an integer model to C",
          "percert separable family:parity:2 --certificate proof.json\n"
          "percert export proof.json --to lean -o Proof.lean",
          make_command<ExportCommand>};
}

CommandEntry make_verify_entry() {
  return {"verify", "Check a certificate and compare it with the input data",
          "percert separable examples/data/wdbc.csv --certificate proof.json\n"
          "percert verify proof.json examples/data/wdbc.csv",
          make_command<VerifyCommand>};
}

}  // namespace percert::inline verification_module
