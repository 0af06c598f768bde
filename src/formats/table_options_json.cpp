#include "formats/table_options_json.hpp"

#include <fmt/ranges.h>

#include "formats/table/field_reader.hpp"
#include "support/message.hpp"
#include "support/parse_unsigned.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

/// Calls `visit(key, member)` in the order of the JSON keys.
void visit_table_options(auto& options, const auto& visit) {
  visit("format", options.format);
  visit("label", options.label);
  visit("positive", options.positive);
  visit("classes", options.classes);
  visit("features", options.features);
  visit("ignore", options.ignore);
  visit("categorical", options.categorical);
  visit("missing", options.missing);
  visit("na_values", options.na_values);
  visit("reference", options.reference);
  visit("decimal", options.decimal);
  visit("encoding", options.encoding);
  visit("no_label", options.no_label);
  visit("regression", options.regression);
  visit("reference_coding", options.reference_coding);
  visit("header", options.header);
  visit("index_base", options.index_base);
  visit("inputs", options.input_count);
  visit("output_index", options.output_index);
}

/// The keywords of an enum, in the order of its enumerators.
std::vector<std::string_view> get_keywords(InputFormat) {
  return {"csv",    "semicolon", "tsv",   "pipe", "space", "arff",
          "libsvm", "pla",       "truth", "hex",  "json"};
}
std::vector<std::string_view> get_keywords(MissingPolicy) {
  return {"refuse", "drop-rows", "category"};
}
std::vector<std::string_view> get_keywords(DecimalMark) {
  return {"point", "comma"};
}

/// "3" and "3-7" are numbers. Anything else is a name, after an optional "name:".
ColumnSelector parse_column_selector(std::string_view text) {
  const std::size_t dash_offset = text.find('-');
  const auto first_number = parse_unsigned(text.substr(0, dash_offset));
  const auto last_number =
      dash_offset == text.npos ? first_number : parse_unsigned(text.substr(dash_offset + 1));
  if (first_number && last_number) return {*first_number, *last_number};
  return std::string(text.substr(text.starts_with("name:") ? 5 : 0));
}

void append_list_item(const std::string& text, std::vector<std::string>& list) {
  list.push_back(text);
}
void append_list_item(const std::string& text, std::vector<ColumnSelector>& list) {
  list.push_back(parse_column_selector(text));
}
void append_list_item(const std::string& text, std::vector<ReferenceLevel>& list) {
  const std::size_t offset = text.find('=');
  if (offset == 0 || offset == text.npos) {
    throw_input_error(ErrorCode::invalid_option, "{}: expected COL=VALUE, found {}",
                      OptionReference{"reference"}, quote_text(text));
  }
  list.push_back({parse_column_selector(text.substr(0, offset)), text.substr(offset + 1)});
}

std::string format_list_item(const std::string& text) {
  return text;
}
std::string format_list_item(const ColumnSelector& selector) {
  if (const auto& name = selector.name)
    return parse_column_selector(*name) == selector ? *name : "name:" + *name;
  if (selector.first_number == selector.last_number) return std::to_string(selector.first_number);
  return fmt::format("{}-{}", selector.first_number, selector.last_number);
}
std::string format_list_item(const ReferenceLevel& reference) {
  return format_list_item(reference.columns) + "=" + reference.level;
}

template <class Item>
void read_option_value(const char* name, const Json& json, std::vector<Item>& list) {
  list.clear();
  const auto& text = json.get_ref<const std::string&>();
  if (text.empty()) return;
  const auto items = split_csv_line(text);
  if (!items) {
    throw_input_error(ErrorCode::invalid_option, "{}: {} is not a comma-separated list",
                      OptionReference{name}, quote_text(text));
  }
  for (const std::string& item : *items) append_list_item(item, list);
}

template <class Enum>
  requires std::is_enum_v<Enum>
void read_option_value(const char* name, const Json& json, std::optional<Enum>& value) {
  const std::string keyword = fold_case(json.get<std::string>());
  const std::vector<std::string_view> keywords = get_keywords(Enum{});
  value.reset();
  if (keyword.empty() || (keyword == "auto" && !std::same_as<Enum, MissingPolicy>)) return;
  const auto match = std::ranges::find(keywords, keyword);
  if (match == keywords.end()) {
    throw_input_error(ErrorCode::invalid_option, "{}: {} is not one of {}", OptionReference{name},
                      quote_text(keyword), fmt::format("{}", fmt::join(keywords, ", ")));
  }
  value = static_cast<Enum>(match - keywords.begin());
}

/// The model parser stores numbers as strings.
void read_option_value(const char* name, const Json& json, std::optional<std::uint64_t>& count) {
  count = parse_unsigned(json.is_string() ? json.get<std::string>() : json.dump());
  if (!count) throw Json::type_error::create(302, std::string(name) + " must be a count", nullptr);
}
void read_option_value(const char*, const Json& json, std::optional<bool>& value) {
  value = json.get<bool>();
}
void read_option_value(const char*, const Json& json, auto& value) {
  json.get_to(value);
}

/// These return null for the default value.
template <class Item>
Json serialize_option_value(const std::vector<Item>& list) {
  std::string text;
  for (const Item& item : list) {
    const std::string field = format_list_item(item);
    if (!text.empty()) text += ',';
    if (!field.empty() && field.find_first_of(",\"\r\n") == field.npos) {
      text += field;
      continue;
    }
    text += '"';
    for (const char character : field) text.append(character == '"' ? 2 : 1, character);
    text += '"';
  }
  return list.empty() ? Json() : Json(text);
}

template <class Value>
Json serialize_option_value(const std::optional<Value>& value) {
  if constexpr (std::is_enum_v<Value>) {
    return value ? Json(get_keywords(*value).at(std::to_underlying(*value))) : Json();
  } else {
    return value ? Json(*value) : Json();
  }
}

template <class Value>
Json serialize_option_value(const Value& value) {
  return value == Value{} ? Json() : Json(value);
}

}  // namespace

void set_table_option(TableOptions& options, std::string_view name, const std::string& text) {
  visit_table_options(options, [&](const char* key, auto& member) {
    if (key == name) read_option_value(key, text, member);
  });
}

Json to_json(const TableOptions& options) {
  Json json = Json::object();
  visit_table_options(options, [&](const char* key, const auto& member) {
    if (Json value = serialize_option_value(member); !value.is_null()) json[key] = std::move(value);
  });
  return json;
}

TableOptions parse_table_options(const Json& json) {
  if (!json.is_object()) throw Json::type_error::create(302, "expected an object", nullptr);
  TableOptions options;
  visit_table_options(options, [&](const char* key, auto& member) {
    if (json.contains(key)) read_option_value(key, json[key], member);
  });
  return options;
}

std::vector<OptionReference> list_table_options(const TableOptions& options) {
  std::vector<OptionReference> references;
  for (const Json json = to_json(options); const auto& [key, value] : json.items())
    references.push_back({key, value.is_boolean() ? value.dump() : ""});
  return references;
}

}  // namespace percert::inline formats_module
