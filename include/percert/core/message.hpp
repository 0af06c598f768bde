/// @file
/// Text for users that refers to options without fixing their syntax.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace percert::inline support_module {

/// A reference to an option. Each front end renders it in its own syntax, such as
/// `--index-base 0` on the command line and `index_base=0` in Python.
struct OptionReference {
  std::string name;        ///< In snake case, such as "index_base".
  std::string value = {};  ///< Empty, a value or a placeholder; "true" or "false" for a switch.
};

/// Formats an option in the syntax of a front end.
using OptionRenderer = std::function<std::string(const OptionReference&)>;

/// Text with references to options.
class Message {
 public:
  /// A reference, and the byte offset in the text at which it is inserted.
  using Insertion = std::pair<std::size_t, OptionReference>;

  /// An empty message.
  Message() = default;
  /// Plain text.
  Message(const char* text) : text_(text) {}
  /// Text with `insertions` in ascending order of offset.
  Message(std::string text, std::vector<Insertion> insertions = {})
      : text_(std::move(text)), insertions_(std::move(insertions)) {}
  /// A single reference.
  Message(OptionReference option) : insertions_{{0, std::move(option)}} {}

  /// Appends `suffix`.
  Message& operator+=(const Message& suffix);
  /// Whether there is neither text nor a reference.
  bool empty() const { return text_.empty() && insertions_.empty(); }

  /// The text without the references.
  const std::string& get_text() const { return text_; }
  /// The references, in the order of the text.
  const std::vector<Insertion>& get_insertions() const { return insertions_; }

  /// The text with each reference formatted by `renderer`; by default as `name` or `name=value`.
  std::string render(const OptionRenderer& renderer = {}) const;

 private:
  std::string text_;
  std::vector<Insertion> insertions_;
};

}  // namespace percert::inline support_module
