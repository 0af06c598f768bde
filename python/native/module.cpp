// percert._native: runs a command, and retains its result for Python to query.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "native/gil.hpp"
#include "native/keyword_binder.hpp"
#include "native/messages.hpp"
#include "native/predicates.hpp"
#include "native/table_builder.hpp"
#include "registry/commands.hpp"

namespace percert::python {
namespace {

class CommandCall final : public CommandContext {
 public:
  explicit CommandCall(std::string_view name)
      : command_(find_command_entry(name).create_command()) {}

  pybind11::list list_options() { return list_declared_options(*command_, *this); }

  /// Returns the exit code, the diagnostics, the reader's warnings, and the verdict's key and value
  /// (or two empty strings).
  pybind11::tuple execute_command(const pybind11::dict& values) {
    KeywordBinder binder(values);
    command_->declare_options(binder);
    declare_options(binder);
    ExitCode exit_code{};
    run_without_gil([&](const Control& control) { exit_code = run_command(*command_, control); });
    binder.release_inputs();
    pybind11::list diagnostics;
    for (const Message& message : diagnostics_)
      diagnostics.append(decode_utf8(render_message(message)));
    pybind11::list warnings;
    for (const std::string& text : result.warnings) warnings.append(decode_utf8(text));
    return pybind11::make_tuple(static_cast<int>(exit_code), diagnostics, warnings,
                                result.verdict_key, result.verdict);
  }

  pybind11::str render_output(std::string_view output_name, double time_limit) const {
    std::string text;
    run_without_gil([&](const Control& control) {
      if (output_name == "text" || output_name == "json") {
        text = output_name == "text" ? result.render_text() + hint_text_ : result.render_json();
      } else {
        OutputFile file = OutputFile::create_in_memory(text);
        get_writer(output_name)(file, control.within(time_limit));
      }
    });
    return decode_utf8(text);
  }

  void save_output(std::string_view output_name, const std::string& path, double time_limit) const {
    run_without_gil([&](const Control& control) {
      get_file_registry().require_not_input(path);
      OutputFile file(path, control.within(time_limit));
      get_writer(output_name)(file, control.within(time_limit));
    });
  }

 private:
  const OutputWriter& get_writer(std::string_view output_name) const {
    const OutputWriter& writer = output_name == "certificate" ? result.write_certificate
                                 : output_name == "model"     ? result.write_model
                                                              : result.write_plot;
    if (!writer) throw OutputUnavailable("the command does not produce one");
    return writer;
  }

  bool is_result_retained() const override { return true; }
  void warn(const Message& message) override { diagnostics_.push_back(message); }
  void hint(const Message& message) override {
    hint_text_ += "Hint: " + render_message(message) + "\n";
  }

  std::unique_ptr<Command> command_;
  std::vector<Message> diagnostics_;
  std::string hint_text_;
};

// Python's own conversions take quadratic time, and reject more than 4300 digits.
pybind11::object parse_decimal_integer(const std::string& digits) {
  Integer value;
  if (mpz_set_str(value.backend().data(), digits.c_str(), 10) != 0)
    throw pybind11::value_error(digits);
  std::string hex(mpz_sizeinbase(value.backend().data(), 16) + 2, '\0');
  mpz_get_str(hex.data(), 16, value.backend().data());
  PyObject* const object = PyLong_FromString(hex.c_str(), nullptr, 16);
  if (object == nullptr) throw pybind11::error_already_set();
  return pybind11::reinterpret_steal<pybind11::object>(object);
}

std::string convert_hex_to_decimal(const std::string& hex) {
  Integer value;
  if (mpz_set_str(value.backend().data(), hex.c_str(), 16) != 0) throw pybind11::value_error(hex);
  return to_string(value);
}

void write_file(const std::string& path, std::string_view text) {
  run_without_gil([&](const Control& control) {
    OutputFile file(path, control);
    file.write(text);
    file.commit();
  });
}

void bind_module(pybind11::module_& module) {
  record_main_thread();
  module.attr("__version__") = PERCERT_VERSION;
  register_input_error_translator();
  pybind11::register_local_exception<OutputUnavailable>(module, "NothingToWrite");
  pybind11::register_local_exception<Stopped>(module, "Stopped", PyExc_TimeoutError);
  pybind11::class_<CommandCall>(module, "CommandCall")
      .def(pybind11::init<std::string_view>())
      .def("list_options", &CommandCall::list_options)
      .def("run", &CommandCall::execute_command)
      .def("render_output", &CommandCall::render_output)
      .def("save_output", &CommandCall::save_output);
  module.def("get_command_names", [] {
    pybind11::list names;
    for (const CommandEntry& entry : get_command_entries()) names.append(entry.name);
    return names;
  });
  module.def("get_result_schema", [](std::string_view name) {
    const CommandEntry& entry = find_command_entry(name);
    return std::pair(entry.exact_number_keys, entry.mapping_keys);
  });
  module.def("parse_decimal_integer", parse_decimal_integer);
  module.def("convert_hex_to_decimal", convert_hex_to_decimal);
  module.def("write_file", write_file);
  bind_tables(module);
  bind_predicates(module);
}

}  // namespace
}  // namespace percert::python

PYBIND11_MODULE(_native, module) {
  percert::python::bind_module(module);
}
