#include "native/messages.hpp"

#include "percert/core/error.hpp"

namespace percert::python {
namespace {

std::string format_python_value(const std::string& value) {
  if (value == "true") return "True";
  if (value == "false") return "False";
  const bool is_number = value.find_first_not_of("-0123456789") == std::string::npos;
  if (is_number || value.starts_with('"')) return value;
  const bool is_placeholder =
      value.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ,.") == std::string::npos;
  if (!is_placeholder) return '"' + value + '"';
  return value.contains(',') ? '(' + value + ')' : value;
}

}  // namespace

pybind11::str decode_utf8(std::string_view text) {
  PyObject* const object =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace");
  if (object == nullptr) throw pybind11::error_already_set();
  return pybind11::reinterpret_steal<pybind11::str>(object);
}

std::string render_message(const Message& message) {
  auto insertion = message.get_insertions().begin();
  return message.render([&](const OptionReference& option) -> std::string {
    const bool precedes_colon = message.get_text()[(insertion++)->first] == ':';
    if (option.name == "json") return "json()";
    if (precedes_colon && option.value.empty()) return option.name;
    return option.name + "=" + format_python_value(option.value);
  });
}

void register_input_error_translator() {
  // The reference is never released, since a daemon thread can raise during interpreter shutdown.
  static const pybind11::handle error_type =
      pybind11::object(pybind11::module_::import("percert._errors").attr("InputError")).release();
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature
  pybind11::register_local_exception_translator([](std::exception_ptr exception) {
    try {
      if (exception) std::rethrow_exception(exception);
    } catch (const InputError& error) {
      const std::string_view option = error.get_option();
      pybind11::set_error(
          error_type,
          error_type(decode_utf8(render_message(error.get_message())), to_string(error.get_code()),
                     option.empty() ? pybind11::none() : pybind11::cast(option)));
    }
  });
}

}  // namespace percert::python
