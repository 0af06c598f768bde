// Optional output files. Each has a writer in the CommandResult, even if it was not requested.
#pragma once

#include "command/command_context.hpp"
#include "percert/io/model_file.hpp"

namespace percert::inline command_module {

class OptionalOutput {
 public:
  const std::string& get_path() const { return path_; }
  bool is_requested() const { return !path_.empty(); }

  /// Call before solving, so that an unwritable path fails early.
  void open_file(CommandContext& context);

  /// Stores `writer` in the command's result, and writes the file if it was requested.
  void save_output(CommandContext& context, OutputWriter writer);
  /// Records that this output does not exist, for `reason`.
  void skip_output(CommandContext& context, const std::string& reason);

 protected:
  explicit OptionalOutput(OutputWriter CommandResult::* member) : writer_member_(member) {}

  std::string path_;

 private:
  OutputWriter CommandResult::* writer_member_;
  OutputFile* file_ = nullptr;
};

class CertificateOutput : public OptionalOutput {
 public:
  CertificateOutput() : OptionalOutput(&CommandResult::write_certificate) {}

  void declare_option(OptionBinder& options) {
    options.add_output_path("--certificate", "FILE", path_, "Write a checkable certificate");
  }
};

class ModelOutput : public OptionalOutput {
 public:
  ModelOutput() : OptionalOutput(&CommandResult::write_model) {}

  void declare_option(OptionBinder& options, std::string_view help) {
    options.add_output_path("-o,--output", "NETWORK", path_, help);
  }

  void save_model(CommandContext& context, const std::function<Model()>& create_model);
  /// Saves the model in the reported JSON answer, if that has weights.
  void save_answer_as_model(CommandContext& context);
};

class PlotOutput : public OptionalOutput {
 public:
  PlotOutput() : OptionalOutput(&CommandResult::write_plot) {}

  void declare_option(OptionBinder& options, std::string_view help) {
    options.add_output_path("--plot", "FILE.svg", path_, help);
  }

  void open_svg_file(CommandContext& context);
  /// Saves the plot, and returns `exit_code`.
  ExitCode save_plot(CommandContext& context, ExitCode exit_code,
                     const std::function<std::string(const Control&)>& render_svg);
};

}  // namespace percert::inline command_module
