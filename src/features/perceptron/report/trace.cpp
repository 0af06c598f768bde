#include <fmt/format.h>

#include "percert/report/training.hpp"

namespace percert::inline perceptron_module {

TrainingObserver make_training_trace_observer(OutputFile& file, const Dataset& data,
                                              TraceGranularity granularity) {
  const bool is_per_epoch = granularity == TraceGranularity::epochs;
  write_trace_header(file, data,
                     is_per_epoch ? "updates,epoch_mistakes,errors" : "updates,epoch_mistakes,row");
  const auto write_line = [&file, &data](const TrainingStep& step, std::size_t errors_or_row) {
    const auto fields = fmt::format("{},{},{}", step.updates, step.epoch_mistakes, errors_or_row);
    write_trace_line(file, data, step.target_index, step.epoch, fields, step.unit);
  };
  TrainingObserver observer;
  if (is_per_epoch) {
    observer.on_epoch = write_line;
  } else {
    observer.on_update = [write_line, &data](const TrainingStep& step, std::size_t row) {
      write_line(step, data.row_number(row));
    };
  }
  return observer;
}

}  // namespace percert::inline perceptron_module
