// Matches the outputs of two models, Boolean functions or tables.

#include <algorithm>
#include <set>

#include "model/name_matching.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline model_module {
namespace {

std::size_t count_distinct_labels(const OutputList& list) {
  std::set<std::string_view> labels;
  for (const OutputClasses& output : list.outputs) labels.insert(output.label);
  return labels.size();
}

bool is_generated_label(const OutputClasses& output) {
  return output.label.find_first_of("xy") == 0 &&
         output.label.find_first_not_of("0123456789", 1) == std::string::npos;
}

/// The truth table of a model names class c of label l as the output "l=c".
OutputList split_class_suffixes(OutputList list) {
  for (OutputClasses& output : list.outputs) {
    const std::size_t separator_index = output.label.find('=');
    if (output.positive != "1" || separator_index == std::string::npos) continue;
    output.positive = output.label.substr(separator_index + 1);
    output.label.resize(separator_index);
  }
  return list;
}

/// Names the outputs by label, by class or by both, whichever is unique.
NameListPair make_output_name_lists(const OutputList& first_list, const OutputList& second_list) {
  const std::array lists{split_class_suffixes(first_list), split_class_suffixes(second_list)};
  const std::array label_counts{count_distinct_labels(lists[0]), count_distinct_labels(lists[1])};
  const bool is_keyed_by_label =
      label_counts[0] == first_list.outputs.size() && label_counts[1] == second_list.outputs.size();
  const bool is_keyed_by_class = label_counts[0] <= 1 && label_counts[1] <= 1;
  NameListPair name_lists;
  for (std::size_t i = 0; i < 2; ++i) {
    const OutputList& list = lists[i];
    if (list.outputs.empty()) {
      name_lists[i] = {list.owner, generate_numbered_names('y', list.count), NameOrigin::none};
      continue;
    }
    const bool has_generated_names =
        label_counts[i] == list.count && std::ranges::all_of(list.outputs, is_generated_label);
    name_lists[i] = {
        list.owner, {}, has_generated_names ? NameOrigin::generated : NameOrigin::user_defined};
    for (const OutputClasses& output : list.outputs) {
      const std::string label_prefix = is_keyed_by_class ? "" : output.label + "=";
      name_lists[i].names.push_back(is_keyed_by_label ? output.label
                                                      : label_prefix + output.positive);
    }
  }
  return name_lists;
}

void require_output_number(std::size_t output_number, std::size_t output_count) {
  if (output_number >= 1 && output_number <= output_count) return;
  throw_input_error(ErrorCode::invalid_option, "{} must be from 1 to {}, got {}",
                    OptionReference{"output_index"}, output_count, output_number);
}

}  // namespace

OutputList get_output_list(const Model& model, std::string_view owner) {
  return {owner, model.network.get_output_count(), model.outputs};
}

OutputList get_output_list(const Operand& operand, std::string_view owner) {
  if (const auto* model = std::get_if<Model>(&operand)) return get_output_list(*model, owner);
  const auto& outputs = std::get<BooleanFunction>(operand).outputs;
  OutputList list{owner, outputs.size(), {}};
  for (const FunctionOutput& output : outputs) list.outputs.push_back({output.name, "1", "0"});
  return list;
}

OutputList get_output_list(const Dataset& data) {
  OutputList list{"the table", data.targets.size(), {}};
  for (const Target& target : data.targets) {
    list.outputs.push_back({target.column, target.positive, target.negative});
  }
  return list;
}

std::vector<std::size_t> match_outputs(const OutputList& required_list,
                                       const OutputList& available_list, bool allow_extra_outputs,
                                       std::vector<std::string>& notes) {
  NameListPair name_lists = make_output_name_lists(required_list, available_list);
  if (required_list.count == 1 && available_list.count == 1) {
    if (std::min(name_lists[0].origin, name_lists[1].origin) != NameOrigin::user_defined)
      return {0};
    name_lists[0].origin = NameOrigin::generated;
  }
  name_lists[0].may_be_subset = allow_extra_outputs && name_lists[0].origin != NameOrigin::none;
  return match_names("output", name_lists, notes).get_matched_indices(0);
}

bool select_output(Operand& operand, std::size_t output_number) {
  const auto select_element = [&](auto& outputs) {
    if (outputs.size() < 2) return false;
    require_output_number(output_number, outputs.size());
    std::swap(outputs[0], outputs[output_number - 1]);
    outputs.resize(1);
    return true;
  };
  if (auto* function = get_if<BooleanFunction>(&operand)) return select_element(function->outputs);
  auto& model = std::get<Model>(operand);
  if (model.network.activation == Activation::argmax) {
    throw_input_error(ErrorCode::invalid_option, "{} does not apply to an argmax network",
                      OptionReference{"output_index"});
  }
  select_element(model.outputs);
  return select_element(model.network.layers.back());
}

void select_matching_outputs(Operand& first_operand, Operand& second_operand,
                             std::size_t output_number) {
  const OutputList first_list = get_output_list(first_operand, "the first");
  const OutputList second_list = get_output_list(second_operand, "the second");
  require_output_number(output_number, (first_list.count > 1 ? first_list : second_list).count);
  std::size_t matched_number = output_number;
  if (first_list.count > 1 && second_list.count > 1) {
    NameListPair name_lists = make_output_name_lists(first_list, second_list);
    for (NameList& name_list : name_lists) name_list.may_be_subset = true;
    std::vector<std::string> notes;
    const NameMatching matching = match_names("output", name_lists, notes);
    const auto& indices = matching.indices[1];
    const auto match = std::ranges::find(indices, matching.indices[0][output_number - 1]);
    if (match == indices.end()) {
      throw_input_error(ErrorCode::input_mismatch, "{}: {} has no output {}",
                        OptionReference{"output_index", std::to_string(output_number)},
                        format_name_preview(name_lists[1]),
                        quote_text(name_lists[0].names[output_number - 1]));
    }
    matched_number = static_cast<std::size_t>(match - indices.begin()) + 1;
  }
  select_output(first_operand, output_number);
  select_output(second_operand, matched_number);
}

}  // namespace percert::inline model_module
