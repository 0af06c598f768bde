#include "native/keyword_binder.hpp"

#include <array>

#include "native/predicates.hpp"

namespace percert::python {

KeywordBinder::KeywordBinder(const pybind11::dict& values) {
  for (const auto& [name, value] : values) values_.emplace_back(name.cast<std::string>(), value);
}

void KeywordBinder::bind_option(const OptionSpec& option) {
  for (const auto& [name, value] : values_) {
    if (name == option.name) assign_value(option, value);
  }
}

void KeywordBinder::assign_value(const OptionSpec& option, pybind11::handle value) {
  switch (option.kind) {
    case Kind::flag:
      *std::get<bool*>(option.destination) = value.cast<bool>();
      break;
    case Kind::toggle:
      *std::get<std::optional<bool>*>(option.destination) = value.cast<bool>();
      break;
    case Kind::scalar:
    case Kind::text:
    case Kind::list:
      option.parse_value(value.cast<std::string>());
      break;
    case Kind::text_array:
      for (const pybind11::handle item : value) {
        std::get<std::vector<std::string>*>(option.destination)
            ->push_back(item.cast<std::string>());
      }
      break;

    case Kind::input:
      *inputs_.emplace_back(std::get<InputSource*>(option.destination)) =
          value.cast<const InputSource&>();
      break;
    case Kind::inputs:
      for (const pybind11::handle item : value) {
        std::get<std::vector<InputSource>*>(option.destination)
            ->push_back(item.cast<const InputSource&>());
      }
      break;
    case Kind::object:
      *std::any_cast<Conjecture*>(option.object) = cast_to_conjecture(value);
  }
}

void KeywordBinder::release_inputs() {
  for (InputSource* const input : inputs_) *input = InputSource(input->get_name());
}

pybind11::list list_declared_options(Command& command, CommandContext& context) {
  struct OptionLister final : OptionBinder {
    pybind11::list options;
    void bind_option(const OptionSpec& option) override {
      constexpr std::array kind_names{"flag",       "toggle", "scalar", "text",  "list",
                                      "text_array", "input",  "inputs", "object"};
      options.append(pybind11::make_tuple(
          option.name, kind_names.at(static_cast<std::size_t>(option.kind)), option.placeholder));
    }
  } lister;
  command.declare_options(lister);
  context.declare_options(lister);
  return lister.options;
}

}  // namespace percert::python
