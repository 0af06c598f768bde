#include "percert/report/census.hpp"

#include <algorithm>

#include "command/command.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/parse_unsigned.hpp"
#include "support/utf8.hpp"

namespace percert::inline census_module {
namespace {

Shard parse_shard(std::string_view text) {
  const std::size_t slash_offset = std::min(text.find('/'), text.size() - 1);
  const auto shard_index = parse_count(text.substr(0, slash_offset));
  const auto shard_count = parse_count(text.substr(slash_offset + 1));
  if (shard_index && shard_count && *shard_count != SIZE_MAX) return {*shard_index, *shard_count};
  throw_input_error(ErrorCode::invalid_option, "{}: expected I/K, such as 1/8, but found {}",
                    OptionReference{"shard"}, quote_text(text));
}

class CensusCommand final : public Command {
  void declare_options(OptionBinder& options) override {
    options.add_text("N", "", input_count_text_, "The number of inputs, up to 10");
    options.add_output_path("--list", "FILE", list_path_, "Write the classes and weights as CSV");
    options.add_enum("--minimize", {{"sum", Minimize::sum}, {"max", Minimize::max}},
                     options_.minimize, "Minimize each class's weights, and report the worst case");
    options.add_text("--shard", "I/K", shard_text_, "Run only shard I of K; I starts at 1");
    options.add_output_path("--resume", "FILE", options_.checkpoint_path,
                            "Checkpoint file; the census resumes from it if it exists");
    options.add_inputs("--merge", "FILE", shard_files_, "Sum shard checkpoints or JSON answers");
  }

  ExitCode run(CommandContext& context) override {
    const std::size_t input_count = parse_count_option("N", input_count_text_, 0);
    if (!shard_files_.empty() &&
        (options_.minimize || !(shard_text_ + options_.checkpoint_path + list_path_).empty())) {
      throw_input_error(ErrorCode::invalid_option, "{} cannot be combined with {}, {}, {} or {}",
                        OptionReference{"merge"}, OptionReference{"shard"},
                        OptionReference{"resume"}, OptionReference{"list"},
                        OptionReference{"minimize"});
    }
    if (!shard_text_.empty()) options_.shard = parse_shard(shard_text_);
    std::optional<OutputFile> list_file;
    if (!list_path_.empty()) {
      list_file.emplace(list_path_, context.get_control())
          .write(format_class_list_header(std::min(input_count, limits::census_inputs)));
      options_.visitor = [&](const ThresholdClass& threshold_class) {
        list_file->write(format_class_list_row(threshold_class));
      };
    }
    const Census& census = context.retain_value(
        shard_files_.empty() ? take_census(input_count, options_, context.get_control())
                             : merge_census(input_count, shard_files_, context.get_control()));
    if (list_file && !census.stopped) list_file->commit();
    context.report_result([&] { return explain(census); },
                          [&, seconds = context.take_elapsed_seconds()] {
                            return format_answer_json(census, seconds);
                          });
    if (list_file && census.stopped) context.warn("the class list is incomplete and was not saved");
    return census.stopped ? ExitCode::undecided : ExitCode::answered;
  }

  std::string list_path_;
  std::string input_count_text_;
  std::string shard_text_;
  std::vector<InputSource> shard_files_;
  CensusOptions options_;
};

}  // namespace

CommandEntry make_census_entry() {
  return {"census",
          "Enumerate and count all threshold functions of N inputs",
          "percert census 7",
          make_command<CensusCommand>,
          {"functions", "classes", "self_dual_classes", "cuts", "largest_objective"}};
}

}  // namespace percert::inline census_module
