// The text form of TableOptions, in which front ends accept them and JSON files record them.
#pragma once

#include <string_view>

#include "formats/json.hpp"
#include "percert/core/message.hpp"
#include "percert/model/table_options.hpp"

namespace percert::inline formats_module {

/// Parses `text` into the list, enum or string member `name` of `options`. Throws InputError.
void set_table_option(TableOptions& options, std::string_view name, const std::string& text);

/// Serializes the non-default options.
Json to_json(const TableOptions& options);
/// Throws Json::exception for a value of the wrong type, and InputError for invalid text.
TableOptions parse_table_options(const Json& json);

/// Returns the non-default options.
std::vector<OptionReference> list_table_options(const TableOptions& options);

}  // namespace percert::inline formats_module
