/// @file
/// The source from which a reader takes its input.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "percert/model/table_options.hpp"

namespace percert::inline formats_module {

struct MemoryTable;

/// A path, "-" for stdin, an inline function such as "hex:e8", or in-memory data shared by copies.
class InputSource {
 public:
  /// Creates an empty source.
  InputSource() = default;
  /// Creates a source from a path, "-" or an inline function.
  InputSource(std::string name) : name_(std::move(name)) {}
  /// @overload
  InputSource(const char* name) : name_(name) {}

  /// Wraps the file contents `text`. `name` is the path in messages; its extension sets the format.
  static InputSource from_text(std::string name, std::string text) {
    InputSource source(std::move(name));
    source.text_ = std::make_shared<const std::string>(std::move(text));
    return source;
  }

  /// Creates a source from an in-memory table. `name` is used only in messages.
  static InputSource of_table(std::string name, std::shared_ptr<const MemoryTable> table) {
    InputSource source(std::move(name));
    source.table_ = std::move(table);
    return source;
  }

  /// Returns a copy that is read by the rules of `version`, as recorded in a certificate or model.
  InputSource with_reader_version(unsigned version) const {
    InputSource source = *this;
    source.reader_version_ = version;
    return source;
  }
  /// Returns the version of the table-reading rules.
  unsigned get_reader_version() const { return reader_version_; }

  /// Returns the path, the inline function or the name of the in-memory data.
  const std::string& get_name() const { return name_; }
  /// Returns the in-memory text, or null.
  const std::string* get_text() const { return text_.get(); }
  /// Returns the in-memory table, or null.
  const MemoryTable* get_table() const { return table_.get(); }

  /// Returns whether the source is an in-memory text or table.
  bool is_in_memory() const { return text_ || table_; }
  /// Returns whether the source is standard input.
  bool is_standard_input() const { return !is_in_memory() && name_ == "-"; }
  /// Returns whether the source is default-constructed.
  bool empty() const { return !is_in_memory() && name_.empty(); }
  /// Returns the name, or "" for in-memory data.
  std::string get_path() const { return is_in_memory() ? std::string() : name_; }

  /// Compares the sources, ignoring the reader version.
  bool operator==(const InputSource& other) const {
    return name_ == other.name_ && text_ == other.text_ && table_ == other.table_;
  }

 private:
  std::string name_;
  std::shared_ptr<const std::string> text_;
  std::shared_ptr<const MemoryTable> table_;
  unsigned reader_version_ = current_reader_version;
};

}  // namespace percert::inline formats_module
