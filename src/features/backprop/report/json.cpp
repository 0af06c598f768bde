#include <fmt/format.h>

#include "features/prediction/report/prediction_report.hpp"
#include "percert/report/backprop.hpp"
#include "report/answer_content.hpp"

namespace percert::inline backprop_module {
namespace {

Json serialize_backprop_options(const BackpropOptions& options) {
  return {{"rate", options.rate.value()},
          {"momentum", options.momentum},
          {"batch_size", options.batch_size},
          {"target_error", options.target_error},
          {"max_epochs", options.max_epochs.value()},
          {"patience", options.max_stalled_epochs},
          {"escape", options.escape},
          {"shuffle", options.shuffle},
          {"scale", options.scale},
          {"seed", std::to_string(options.seed)}};
}

}  // namespace

SharedAnswerContent make_answer_content(const Dataset& data, const Backprop& run,
                                        RunRecord record) {
  AnswerContent content{data, std::move(record), {}};
  Json& json = content.summary;
  json["outcome"] = to_string(run.outcome);
  if (run.stopped) {
    json["stopped"] = to_string(*run.stopped);
  } else if (run.outcome == BackpropOutcome::undecided) {
    json["stopped"] = "max-epochs";
  }
  json["epochs"] = run.epochs;
  json["arithmetic"] = "float";
  json["error"] = run.error;
  json["start_error"] = run.initial_error;
  json["escape"] = nullptr;
  if (const auto& escape = run.escape) {
    json["escape"] = {{"stall_epoch", escape->stall_epoch},
                      {"stall_error", escape->stall_error},
                      {"epochs", escape->epochs},
                      {"kept", escape->is_accepted}};
  }
  json["errors"] = nullptr;
  if (run.hardening) {
    json.update(serialize_errors(data, run.hardening->step_prediction));
    json.update(serialize_changes(data, *run.hardening));
  } else if (run.prediction) {
    json.update(serialize_errors(data, *run.prediction));
  }
  json["hidden"] = run.options.hidden_widths.value();
  json["run"] = serialize_backprop_options(run.options);
  if (data.targets.size() == 1) json.update(serialize_target(data.targets[0]));
  json.update(serialize_network(run.final_network(), data));
  return std::make_shared<AnswerContent>(std::move(content));
}

ErrorObserver make_error_trace_observer(OutputFile& file) {
  file.write("epoch,error\n");
  return [&file](auto epoch, double error) { file.write(fmt::format("{},{}\n", epoch, error)); };
}

}  // namespace percert::inline backprop_module
