#include "command/optional_output.hpp"

#include <filesystem>

#include "support/message.hpp"
#include "support/stop.hpp"
#include "support/utf8.hpp"

namespace percert::inline command_module {

void OptionalOutput::open_file(CommandContext& context) {
  if (is_requested()) file_ = &context.open_file(path_);
}

void OptionalOutput::save_output(CommandContext& context, OutputWriter writer) {
  const OutputWriter& write_output = context.result.*writer_member_ = std::move(writer);
  if (file_ == nullptr) return;
  const auto warn_not_written = [&](const std::exception& cause) {
    context.warn(fmt::format("{} was not written: {}", escape_unprintable(path_), cause.what()));
  };
  try {
    const auto reason = run_until_stopped([&] { write_output(*file_, context.get_control()); });
    if (reason) {
      warn_not_written(Stopped(*reason));
      context.mark_output_stopped();
    }
  } catch (const OutputUnavailable& error) {
    warn_not_written(error);
    if (file_->replaces_file()) context.add_stale_output(escape_unprintable(path_));
  }
}

void OptionalOutput::skip_output(CommandContext& context, const std::string& reason) {
  save_output(context, [reason](auto&, auto&) { throw OutputUnavailable(reason); });
}

// Ignores the Control: the weights reached before a limit ended the run must still be saved.
void ModelOutput::save_model(CommandContext& context, const std::function<Model()>& create_model) {
  save_output(context, [create_model](auto& file, auto&) { write_model(create_model(), file); });
}

void ModelOutput::save_answer_as_model(CommandContext& context) {
  save_model(context, [&result = context.result] {
    const InputSource answer = InputSource::from_text("the answer", result.render_json());
    try {
      return read_model(answer);
    } catch (const InputError& error) {
      throw OutputUnavailable(error.what());
    }
  });
}

void PlotOutput::open_svg_file(CommandContext& context) {
  if (!is_requested()) return;
  const std::string extension = fold_case(std::filesystem::path(path_).extension().string());
  if (!extension.empty() && extension != ".svg") {
    throw_input_error(ErrorCode::invalid_option, "{} writes SVG, so {} must end in .svg",
                      OptionReference{"plot"}, quote_text(path_));
  }
  open_file(context);
}

ExitCode PlotOutput::save_plot(CommandContext& context, ExitCode exit_code,
                               const std::function<std::string(const Control&)>& render_svg) {
  save_output(context, [render_svg](OutputFile& file, const Control& control) {
    file.write(render_svg(control));
    file.commit();
  });
  return exit_code;
}

}  // namespace percert::inline command_module
