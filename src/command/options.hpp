// The declaration of a command's options, independent of the front end that supplies their values.
#pragma once

#include <any>
#include <functional>
#include <optional>
#include <ranges>
#include <variant>

#include "percert/core/message.hpp"
#include "percert/core/numbers.hpp"
#include "percert/io/input_source.hpp"

namespace percert::inline command_module {

/// Parses and stores an option's value, which is never empty. Throws InputError.
using OptionParser = std::function<void(const std::string&)>;

/// Converts a declared name such as "-o,--max-epochs" to {"max_epochs"}. A name in snake case, or
/// that of a positional argument, is unchanged.
OptionReference to_option_reference(std::string_view name);

/// These parse the value `text` of the option `name`. Their InputError refers to that option.
Rational parse_number_option(std::string_view name, const std::string& text);
std::uint64_t parse_count_option(std::string_view name, std::string_view text,
                                 std::uint64_t minimum);
/// Clamps the result to 10^9 seconds.
double parse_seconds_option(std::string_view name, const std::string& text);

/// Splits `list` at commas. An empty list has no items.
std::vector<std::string> split_option_list(std::string_view list);

/// One option and the destination of its value. All names must be string literals.
struct OptionSpec {
  enum class Kind { flag, toggle, scalar, text, list, text_array, input, inputs, object };

  Kind kind;
  std::string_view name;  ///< Such as "--rate" or "-o,--output"; in capitals if positional.
  std::string_view placeholder;
  std::string_view help;
  std::variant<bool*, std::optional<bool>*, OptionParser, std::vector<std::string>*, InputSource*,
               std::vector<InputSource>*>
      destination;
  /// The allowed values of a scalar, or the values of an input that do not name a file.
  std::vector<std::string_view> choices = {};
  const std::string* output_path = nullptr;  ///< Set if the value is the path of an output file.
  std::any object = {};                      ///< For Kind::object, a pointer to the object.

  bool is_positional() const { return name.front() != '-'; }
  /// Passes `text` to the OptionParser in `destination`.
  void parse_value(const std::string& text) const;
};

/// Binds options to variables, which must outlive the run. An absent option changes nothing.
class OptionBinder {
 public:
  using StringView = std::string_view;
  using Kind = OptionSpec::Kind;

  virtual ~OptionBinder() = default;

  /// The help text lists the following options under `title`.
  virtual void begin_group(StringView /*title*/) {}

  void add_flag(StringView name, bool& value, StringView help) {
    bind_option({Kind::flag, name, {}, help, &value});
  }
  /// `--NAME` sets `value` to true, and `--no-NAME` sets it to false.
  void add_toggle(StringView name, std::optional<bool>& value, StringView help) {
    bind_option({Kind::toggle, name, {}, help, &value});
  }
  /// Calls `parser` if the option is given.
  void add_option(StringView name, StringView metavar, OptionParser parser, StringView help) {
    bind_option({Kind::text, name, metavar, help, parser});
  }
  /// Calls `parser` once with a comma-separated list. Repeating the option extends the list.
  void add_list_option(StringView name, StringView metavar, OptionParser parser, StringView help) {
    bind_option({Kind::list, name, metavar, help, parser});
  }
  void add_text(StringView name, StringView metavar, std::string& value, StringView help) {
    add_option(name, metavar, make_text_parser(value), help);
  }
  void add_list(StringView name, StringView metavar, std::string& value, StringView help) {
    add_list_option(name, metavar, make_text_parser(value), help);
  }
  void add_text_array(StringView name, std::vector<std::string>& values, StringView help) {
    bind_option({Kind::text_array, name, {}, help, &values});
  }
  /// An integer of at least `minimum`.
  void add_count(StringView name, std::uint64_t minimum, std::optional<std::uint64_t>& value,
                 StringView help);
  void add_number(StringView name, StringView metavar, std::optional<Rational>& value,
                  StringView help);
  /// The context checks that `path` is neither an input nor another output.
  void add_output_path(StringView name, StringView metavar, std::string& path, StringView help) {
    bind_option({Kind::text, name, metavar, help, make_text_parser(path), {}, &path});
  }
  /// `keywords` are values that do not name a file.
  void add_input(StringView name, StringView metavar, InputSource& value, StringView help,
                 std::vector<StringView> keywords = {}) {
    bind_option({Kind::input, name, metavar, help, &value, std::move(keywords)});
  }
  void add_inputs(StringView name, StringView metavar, std::vector<InputSource>& values,
                  StringView help) {
    bind_option({Kind::inputs, name, metavar, help, &values});
  }

  /// `Value` is an enum or an optional enum, and `choices` names its values.
  template <class Value>
  void add_enum(StringView name,
                const std::vector<std::pair<StringView, std::type_identity_t<Value>>>& choices,
                Value& value, StringView help) {
    add_indexed_choice(
        name, choices | std::views::keys | std::ranges::to<std::vector>(),
        [choices, &value](std::size_t index) { value = choices[index].second; }, help);
  }
  /// The command line sets `value.text`. A front end that knows `Value` may set all of `value`.
  template <class Value>
  void add_object(StringView name, Value& value, StringView help) {
    bind_option({Kind::object, name, {}, help, make_text_parser(value.text), {}, nullptr, &value});
  }

 protected:
  virtual void bind_option(const OptionSpec& option) = 0;

 private:
  static OptionParser make_text_parser(std::string& value) {
    return [&value](const std::string& text) { value = text; };
  }
  void add_indexed_choice(StringView name, const std::vector<StringView>& choices,
                          const std::function<void(std::size_t)>& set_index, StringView help);
};

}  // namespace percert::inline command_module
