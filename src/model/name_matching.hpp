// Matches the inputs or outputs of models, Boolean functions and tables.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "percert/model/model.hpp"

namespace percert::inline model_module {

/// `generated` names, such as x1 and y2, only number the columns. `none` uses the same names, but
/// position takes precedence over them.
enum class NameOrigin : std::uint8_t { none, generated, user_defined };

/// The input or output names of one operand.
struct NameList {
  std::string_view owner;
  std::vector<std::string> names;
  NameOrigin origin = NameOrigin::user_defined;
  bool may_be_subset = false;  ///< Whether the other operand may have additional names.
};

struct NameMatching {
  std::vector<std::string> names;  ///< The union of both lists, with each matched pair once.
  std::array<std::vector<std::size_t>, 2> indices;  ///< By operand, each name's index in `names`.

  /// Returns each name's index in the operand other than `list_index`, which must have them all.
  std::vector<std::size_t> get_matched_indices(std::size_t list_index) const;
};

/// Matches by name if no required name is missing; otherwise by position if the counts agree and
/// one list has no user-defined names. Appends the rule to `notes` unless user-defined names decide
/// or the lists are equal. Throws InputError.
NameMatching match_inputs(const NameList& first_list, const NameList& second_list,
                          std::vector<std::string>& notes);

NameList get_input_names(const Model& model, std::string_view owner);

struct OutputList {
  std::string_view owner;
  std::size_t count = 0;
  std::vector<OutputClasses> outputs;  ///< Empty if not recorded.
};

OutputList get_output_list(const Model& model, std::string_view owner);
OutputList get_output_list(const Operand& operand, std::string_view owner);
OutputList get_output_list(const Dataset& data);

/// Returns the index in `available_list` of each output in `required_list`, by the rule of
/// match_inputs. Two single outputs always match. Throws InputError.
std::vector<std::size_t> match_outputs(const OutputList& required_list,
                                       const OutputList& available_list, bool allow_extra_outputs,
                                       std::vector<std::string>& notes);

/// Keeps only the 1-based `output_number`. Returns false, without change, if there is one output.
bool select_output(Operand& operand, std::size_t output_number);

/// Keeps `output_number` of the first operand with several outputs, and its match in the other.
void select_matching_outputs(Operand& first_operand, Operand& second_operand,
                             std::size_t output_number);

/// With `is_on_table`, each operand may use columns that the other does not.
NameMatching match_inputs(const Operand& first_operand, const Operand& second_operand,
                          bool is_on_table, std::vector<std::string>& notes);

/// Returns a model without weights that locates the matched inputs in a table.
Model make_joint_schema(const Operand& first_operand, const Operand& second_operand,
                        const NameMatching& matching);

/// The feature index of each input; absent for a categorical level that occurs in no row.
using InputColumns = std::vector<std::optional<std::size_t>>;
InputColumns match_input_columns(const Model& model, std::string_view owner, const Dataset& data,
                                 std::vector<std::string>& notes);

/// Throws InputError, naming the cell, if `columns` violates the model's `binary_inputs_only`.
void require_valid_inputs(const Model& model, const InputColumns& columns, const Dataset& data);

/// Returns the network on `input_count` inputs that reads its original ones from `columns`.
Network map_network_inputs(Network network, const InputColumns& columns, std::size_t input_count);

using NameListPair = std::array<NameList, 2>;

/// Returns x1, x2, ... for the prefix 'x'.
std::vector<std::string> generate_numbered_names(char prefix, std::size_t name_count);

/// Returns the owner, followed by its first names in parentheses.
std::string format_name_preview(const NameList& name_list);

/// Implements the rule of match_inputs. `noun` is "input" or "output".
NameMatching match_names(std::string_view noun, const NameListPair& lists,
                         std::vector<std::string>& notes);

}  // namespace percert::inline model_module
