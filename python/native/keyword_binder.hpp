// Binds a command's options to Python keyword arguments.
#pragma once

#include <pybind11/pybind11.h>

#include <vector>

#include "command/command.hpp"

namespace percert::python {

/// Assigns options from a dict that maps option names to values of the option's kind.
class KeywordBinder final : public OptionBinder {
 public:
  explicit KeywordBinder(const pybind11::dict& values);

  /// Releases the borrowed input tables; the result needs only their names.
  void release_inputs();

 private:
  void bind_option(const OptionSpec& option) override;
  void assign_value(const OptionSpec& option, pybind11::handle value);

  std::vector<std::pair<std::string, pybind11::handle>> values_;
  std::vector<InputSource*> inputs_;
};

/// Returns the name, kind and placeholder of each option.
pybind11::list list_declared_options(Command& command, CommandContext& context);

}  // namespace percert::python
