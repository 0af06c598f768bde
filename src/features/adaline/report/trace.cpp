#include "percert/report/adaline.hpp"

namespace percert::inline adaline_module {

AdalineObserver make_adaline_trace_observer(OutputFile& file, const Dataset& data,
                                            TraceGranularity granularity) {
  AdalineObserver observer;
  if (granularity == TraceGranularity::updates) {
    write_trace_header(file, data, "row");
    observer.on_row = [&file, &data](auto target_index, auto epoch, auto row, const Unit& unit) {
      write_trace_line(file, data, target_index, epoch, std::to_string(data.row_number(row)), unit);
    };
    return observer;
  }
  write_trace_header(file, data, data.targets.at(0).numeric_values ? "error" : "error,errors");
  observer.on_epoch = [&file, &data](auto target_index, auto epoch, const LinearFit& fit) {
    std::string fields = to_string(fit.squared_error);
    if (fit.error_count) fields += "," + std::to_string(*fit.error_count);
    write_trace_line(file, data, target_index, epoch, fields, fit.unit);
  };
  return observer;
}

}  // namespace percert::inline adaline_module
