#include "percert/report/trace.hpp"

#include <fmt/format.h>

namespace percert::inline report_module {
namespace {

/// The prefix "w_" prevents heading collisions and spreadsheet formula injection.
std::string format_weight_heading(const std::string& name) {
  const bool needs_no_quotes = name.find_first_of(",;\"\t\r\n ") == std::string::npos;
  if (needs_no_quotes) return "w_" + name;
  std::string heading = "\"w_";
  for (const char character : name) heading.append(character == '"' ? 2 : 1, character);
  return heading + '"';
}

}  // namespace

void write_trace_header(OutputFile& file, const Dataset& data, std::string_view extra_headings) {
  file.write(fmt::format("{}epoch,{},", data.targets.size() > 1 ? "output," : "", extra_headings));
  for (const std::string& name : data.feature_names) file.write(format_weight_heading(name) + ',');
  file.write("threshold\n");
}

void write_trace_line(OutputFile& file, const Dataset& data, std::size_t target_index,
                      std::uint64_t epoch, std::string_view extra_fields, const Unit& unit) {
  std::string line = data.targets.size() > 1 ? fmt::format("{},", target_index + 1) : "";
  line += fmt::format("{},{},", epoch, extra_fields);
  for (const Rational& weight : unit.weights) line.append(to_string(weight)).push_back(',');
  file.write(line.append(to_string(unit.threshold)).append("\n"));
}

}  // namespace percert::inline report_module
