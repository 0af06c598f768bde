// The options --trace and --trace-by of the training commands.
#pragma once

#include "command/command_context.hpp"
#include "percert/report/trace.hpp"
#include "support/message.hpp"

namespace percert::inline command_module {

/// A CSV file that is written during the run.
class TraceOutput {
 public:
  void declare_option(OptionBinder& options, std::string_view help) {
    options.add_output_path("--trace", "FILE", path_, help);
  }
  void declare_granularity_option(OptionBinder& options) {
    options.add_enum("--trace-by",
                     {{"epoch", TraceGranularity::epochs}, {"update", TraceGranularity::updates}},
                     granularity_, "Write one line per epoch (default) or per update");
  }

  bool is_requested() const { return !path_.empty(); }
  TraceGranularity get_granularity() const { return granularity_; }

  /// Call before solving, so that an unwritable path fails early.
  void open_file(CommandContext& context) {
    if (is_requested()) {
      file_ = &context.open_file(path_);
    } else if (granularity_ != TraceGranularity::epochs) {
      throw_input_error(ErrorCode::invalid_option, "{} requires {}", OptionReference{"trace_by"},
                        OptionReference{"trace", "FILE"});
    }
  }
  OutputFile& get_file() const { return *file_; }  ///< The trace must be requested and open.
  void commit_file() const {
    if (file_ != nullptr) file_->commit();
  }

 private:
  std::string path_;
  TraceGranularity granularity_ = TraceGranularity::epochs;
  OutputFile* file_ = nullptr;
};

}  // namespace percert::inline command_module
