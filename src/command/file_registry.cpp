#include "command/file_registry.hpp"

#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "command/command.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline command_module {
namespace {

class PathCollector final : public OptionBinder {
 public:
  std::vector<std::string> inputs;
  std::vector<std::pair<std::string_view, std::string>> outputs;

 private:
  void bind_option(const OptionSpec& option) override {
    const auto add_input = [&](const InputSource& input) {
      const std::string path = input.get_path();
      if (!path.empty() && !std::ranges::contains(option.choices, path)) inputs.push_back(path);
    };
    if (option.kind == Kind::input) add_input(*std::get<InputSource*>(option.destination));
    if (option.kind == Kind::inputs) {
      std::ranges::for_each(*std::get<std::vector<InputSource>*>(option.destination), add_input);
    }
    if (option.output_path != nullptr && !option.output_path->empty()) {
      outputs.emplace_back(option.name, *option.output_path);
    }
  }
};

/// Python can change the working directory between the run and a later save.
std::filesystem::path make_absolute(const std::string& path) {
  std::error_code error;
  const std::filesystem::path absolute_path = std::filesystem::absolute(path, error);
  return error ? std::filesystem::path(path) : absolute_path;
}

}  // namespace

void FileRegistry::add_command_files(Command& command) {
  PathCollector collector;
  command.declare_options(collector);
  for (const std::string& path : collector.inputs) {
    inputs_.push_back({"", path, path == "-" ? "" : make_absolute(path)});
  }
  for (const auto& [option, path] : collector.outputs) add_output(option, path);
}

Message FileRegistry::Entry::describe_file() const {
  if (absolute_path.empty()) return "standard input";
  if (option.empty()) return "the input " + escape_unprintable(path);
  return format_message("{} ({})", escape_unprintable(path), OptionReference{option});
}

void FileRegistry::add_output(std::string_view option, const std::string& path) {
  const OptionReference reference = to_option_reference(option);
  if (path == "-")
    throw_input_error(ErrorCode::invalid_option,
                      "{}: - means standard input; use /dev/stdout for standard output", reference);
  Entry entry{reference.name, path, make_absolute(path)};
  const std::optional<FileIdentity> identity = identify_path(path);
  require_distinct(entry.describe_file(), identity, inputs_);
  require_distinct(entry.describe_file(), identity, outputs_);
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error) &&
      identity != identify_descriptor(STDOUT_FILENO) &&
      identity != identify_descriptor(STDERR_FILENO)) {
    entry.replaced_file = identity;
  }
  outputs_.push_back(std::move(entry));
}

std::vector<Message> FileRegistry::describe_existing_outputs() const {
  std::vector<Message> descriptions;
  for (const Entry& output : outputs_) {
    if (output.replaced_file) descriptions.push_back(output.describe_file());
  }
  return descriptions;
}

std::optional<std::string> FileRegistry::find_unreplaced_output(std::string_view option) const {
  const auto output = std::ranges::find(outputs_, option, &Entry::option);
  if (output == outputs_.end() || !output->replaced_file ||
      output->replaced_file != identify_path(output->absolute_path))
    return std::nullopt;
  return output->path;
}

void FileRegistry::require_not_input(const std::string& path) const {
  require_distinct(escape_unprintable(path), identify_path(path), inputs_);
}

void FileRegistry::require_stdout_not_input() const {
  require_distinct("standard output", identify_descriptor(STDOUT_FILENO), inputs_);
}

void FileRegistry::require_distinct(const Message& description,
                                    const std::optional<FileIdentity>& identity,
                                    const std::vector<Entry>& entries) {
  if (!identity) return;
  for (const Entry& entry : entries) {
    const bool is_standard_input = entry.absolute_path.empty();
    if (identity == (is_standard_input ? identify_descriptor(STDIN_FILENO)
                                       : identify_path(entry.absolute_path))) {
      throw_input_error(ErrorCode::file_conflict,
                        "{} would replace {}, which is the same file; use another path",
                        description, entry.describe_file());
    }
  }
}

}  // namespace percert::inline command_module
