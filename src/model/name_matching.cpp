#include "model/name_matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "matrix/select_rows.hpp"
#include "support/format_count.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline model_module {
namespace {

NameMatching match_by_name(const NameListPair& lists) {
  NameMatching matching;
  std::unordered_map<std::string_view, std::size_t> index_by_name;
  const std::size_t first_index = lists[0].may_be_subset && !lists[1].may_be_subset ? 1 : 0;
  for (const std::size_t list_index : {first_index, 1 - first_index}) {
    for (const std::string& name : lists[list_index].names) {
      const auto [entry, is_new] = index_by_name.emplace(name, matching.names.size());
      if (is_new) matching.names.push_back(name);
      matching.indices[list_index].push_back(entry->second);
    }
  }
  return matching;
}

/// Keeps the more informative of the two name lists.
NameMatching match_by_position(const NameListPair& lists) {
  const std::vector<std::size_t> indices = make_row_range(lists[0].names.size());
  const bool prefers_second = lists[0].origin == lists[1].origin
                                  ? lists[0].names == generate_numbered_names('x', indices.size())
                                  : lists[0].origin < lists[1].origin;
  return {lists[prefers_second ? 1 : 0].names, {indices, indices}};
}

[[noreturn]] void throw_name_mismatch(std::string_view noun, const NameListPair& lists,
                                      const NameMatching& matching, std::size_t list_index) {
  const Message hint = noun == "output"
                           ? format_message("; see {} and {}", OptionReference{"output_index"},
                                            OptionReference{"label"})
                           : Message();
  if (std::min(lists[0].origin, lists[1].origin) != NameOrigin::user_defined) {
    throw_input_error(ErrorCode::input_mismatch, "{} has {}, but {} has {}{}", lists[0].owner,
                      format_count(lists[0].names.size(), noun), lists[1].owner,
                      lists[1].names.size(), hint);
  }
  std::vector<bool> is_present(matching.names.size());
  for (const std::size_t index : matching.indices[list_index]) is_present[index] = true;
  const auto missing_index = std::ranges::find(is_present, false) - is_present.begin();
  throw_input_error(ErrorCode::input_mismatch, "the {} {} of {} is missing from {}{}", noun,
                    quote_text(matching.names[static_cast<std::size_t>(missing_index)]),
                    lists[1 - list_index].owner, format_name_preview(lists[list_index]), hint);
}

NameList get_operand_inputs(const Operand& operand, std::string_view owner) {
  if (const auto* model = std::get_if<Model>(&operand)) return get_input_names(*model, owner);
  const auto& function = std::get<BooleanFunction>(operand);
  if (!function.has_input_names) return {owner, function.input_names, NameOrigin::generated};
  // An expression need not mention the inputs that it does not depend on.
  const auto has_expression = [](const auto& output) { return output.expression.has_value(); };
  return {owner, function.input_names, NameOrigin::user_defined,
          std::ranges::all_of(function.outputs, has_expression)};
}

/// Two headerless models whose label is in the same column number their columns identically.
bool have_same_column_numbering(const Model* first_model, const Model* second_model) {
  const auto has_positional_names = [](const Model* model) {
    return model != nullptr && !model->has_header && !model->feature_names.empty() &&
           !model->outputs.empty() && model->outputs[0].label.starts_with('x');
  };
  return has_positional_names(first_model) && has_positional_names(second_model) &&
         first_model->outputs[0].label == second_model->outputs[0].label;
}

}  // namespace

std::vector<std::string> generate_numbered_names(char prefix, std::size_t name_count) {
  std::vector<std::string> names(name_count);
  for (std::size_t i = 0; i < name_count; ++i) names[i] = fmt::format("{}{}", prefix, i + 1);
  return names;
}

std::string format_name_preview(const NameList& name_list) {
  constexpr std::size_t max_shown_names = 6;
  std::string text;
  for (std::size_t i = 0; i < std::min(name_list.names.size(), max_shown_names); ++i) {
    text.append(i == 0 ? "" : ", ").append(escape_unprintable(name_list.names[i]));
  }
  return fmt::format("{} ({}{})", name_list.owner, text,
                     name_list.names.size() > max_shown_names ? ", ..." : "");
}

NameMatching match_names(std::string_view noun, const NameListPair& lists,
                         std::vector<std::string>& notes) {
  if (lists[0].names == lists[1].names) return match_by_position(lists);
  const auto add_note = [&](std::string_view rule) {
    notes.push_back(fmt::format("The {}s of {} and of {} are matched {}.", noun,
                                format_name_preview(lists[0]), format_name_preview(lists[1]),
                                rule));
  };
  NameMatching matching = match_by_name(lists);
  const std::size_t union_size = matching.names.size();
  const auto is_complete = [&](std::size_t i) { return lists[i].names.size() == union_size; };
  const NameOrigin min_origin = std::min(lists[0].origin, lists[1].origin);
  const bool have_same_names = min_origin != NameOrigin::none && is_complete(0) && is_complete(1);
  const bool is_user_defined = min_origin == NameOrigin::user_defined;
  if (!is_user_defined && !have_same_names && lists[0].names.size() == lists[1].names.size()) {
    add_note("in order");
    return match_by_position(lists);
  }
  const bool may_overlap = is_user_defined || is_complete(0) || is_complete(1);
  for (std::size_t list_index = 0; list_index < 2; ++list_index) {
    if (!is_complete(list_index) && !(lists[list_index].may_be_subset && may_overlap)) {
      throw_name_mismatch(noun, lists, matching, list_index);
    }
  }
  if (!is_user_defined) add_note("by name");
  return matching;
}

std::vector<std::size_t> NameMatching::get_matched_indices(std::size_t list_index) const {
  std::vector<std::size_t> other_indices(names.size());
  for (std::size_t i = 0; i < indices[1 - list_index].size(); ++i)
    other_indices[indices[1 - list_index][i]] = i;
  std::vector<std::size_t> matched_indices = indices[list_index];
  for (std::size_t& index : matched_indices) index = other_indices[index];
  return matched_indices;
}

NameMatching match_inputs(const NameList& first_list, const NameList& second_list,
                          std::vector<std::string>& notes) {
  return match_names("input", {first_list, second_list}, notes);
}

NameList get_input_names(const Model& model, std::string_view owner) {
  if (model.feature_names.empty()) {
    return {owner, generate_numbered_names('x', model.network.input_count), NameOrigin::none};
  }
  if (model.feature_names.size() != model.network.input_count) {
    throw_input_error(ErrorCode::invalid_value, "{} has {} for {}", owner,
                      format_count(model.feature_names.size(), "feature name"),
                      format_count(model.network.input_count, "input"));
  }
  return {owner, model.feature_names,
          model.has_header ? NameOrigin::user_defined : NameOrigin::generated};
}

NameMatching match_inputs(const Operand& first_operand, const Operand& second_operand,
                          bool is_on_table, std::vector<std::string>& notes) {
  NameListPair lists{get_operand_inputs(first_operand, "the first"),
                     get_operand_inputs(second_operand, "the second")};
  for (NameList& name_list : lists) {
    name_list.may_be_subset |= is_on_table;
    if (have_same_column_numbering(std::get_if<Model>(&first_operand),
                                   std::get_if<Model>(&second_operand))) {
      name_list.origin = NameOrigin::user_defined;
    }
  }
  return match_names("input", lists, notes);
}

Model make_joint_schema(const Operand& first_operand, const Operand& second_operand,
                        const NameMatching& matching) {
  const OutputList outputs = get_output_list(first_operand, "");
  Model schema{{matching.names.size(), Activation::step, {Layer(outputs.count)}}};
  schema.outputs = outputs.outputs;
  NameOrigin max_origin = NameOrigin::none;
  for (const Operand* operand : {&second_operand, &first_operand}) {
    max_origin = std::max(max_origin, get_operand_inputs(*operand, "").origin);
    const auto* model = std::get_if<Model>(operand);
    if (model == nullptr || model->feature_names.empty()) continue;
    schema.text_columns.insert(schema.text_columns.end(), model->text_columns.begin(),
                               model->text_columns.end());
    schema.outputs = model->outputs;
    schema.options = model->options;
    schema.notes = model->notes;
    schema.reader_version = model->reader_version;
  }
  if (max_origin != NameOrigin::none) schema.feature_names = matching.names;
  schema.has_header = max_origin == NameOrigin::user_defined;
  return schema;
}

}  // namespace percert::inline model_module
