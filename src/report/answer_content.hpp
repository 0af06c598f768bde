// The common representation of answers. A feature fills one Claim per target; the JSON answer and
// the certificate have the same layout for all features.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/table_options_json.hpp"
#include "percert/model/boolean_function.hpp"
#include "percert/model/network.hpp"
#include "percert/report/run_record.hpp"

namespace percert::inline report_module {

struct Claim {
  std::string kind;  ///< The certificate kind; empty if nothing is proven.
  /// The keys that the checker verifies, and all other keys.
  Json checked = Json::object();
  Json unchecked = Json::object();
  /// The indices of the rows that the proof uses; absent if it uses all rows.
  std::optional<std::vector<std::size_t>> required_rows;
};

struct AnswerContent {
  const Dataset& data;
  RunRecord record;
  std::vector<Claim> claims;
  Json summary = Json::object();  ///< The aggregate keys of an answer with several claims.
  Json frozen_layers = nullptr;   ///< If set, the layers that mapped the input features to `data`.
  /// Set for a Boolean function. `data` then refers to `function_schema`, which has no rows, and a
  /// row index is the binary encoding of an assignment.
  const BooleanFunction* function = nullptr;
  std::shared_ptr<const Dataset> function_schema = {};

  /// Returns the number of all rows, or of the care rows of one target.
  std::size_t get_row_count() const;
  std::size_t get_row_count(std::size_t target_index) const;
};

/// Returns content without claims. `function` must be tabulated.
AnswerContent make_function_answer_content(const BooleanFunction& function, RunRecord record);
/// Returns the `problem` key of a certificate in truth table form.
Json serialize_truth_table_problem(const BooleanFunction& function);

/// Returns the input metadata, reader options and timings.
Json serialize_run(const AnswerContent& content);

/// Returns the keys `weights` and `threshold`.
Json serialize_unit(const Unit& unit);
Json serialize_layers(const Network& network);

/// Returns the keys that make an answer a valid network file. `network` has one output per target.
Json serialize_network(const Network& network, const Dataset& data);

}  // namespace percert::inline report_module
