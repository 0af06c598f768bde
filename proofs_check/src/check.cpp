#include "percert_check/check.hpp"

#include <algorithm>
#include <utility>

#include "kinds.hpp"

namespace percert_check {
namespace {

struct KindRule {
  std::string_view name;
  KindChecker* check;
  bool needs_all_rows;
  bool accepts_tables = false;
  bool accepts_games = false;
};

constexpr KindRule kind_rules[] = {
    KindRule{"separator", check_separator, true, true},
    KindRule{"conflict", check_farkas, false, true, true},
    KindRule{"widest-margin", check_max_margin, true, true},
    KindRule{"prefix", check_prefix, true},
    KindRule{"window", check_window, true},
    KindRule{"repair", check_repair, true},
    KindRule{"diagnosis", check_diagnosis, true},
    KindRule{"training", check_training, true},
    KindRule{"integer-weights", check_integer_weights, true, true, true},
    KindRule{"too-few-bits", check_too_few_bits, true, true, true},
    KindRule{"order", check_order, true, true},
    KindRule{"two-layer", check_two_layer, true, true},
    KindRule{"least-squares", check_least_squares, true},
    KindRule{"contradiction", check_contradiction, false},
};

// If the optional `key` is present, it must equal `expected`, the value in the problem.
void require_matching_key(JsonObject object, const char* key, auto getter, const auto& expected) {
  if (!object.has_key(key) || (object.*getter)(key) == expected) return;
  throw Rejected("echo", quote_text(key) + " differs from the problem's");
}

// The combined claim of the results checked so far.
struct Claim {
  std::string description;
  bool has_proof = false, needs_all_rows = false;
};

void check_result(std::string_view kind_name, JsonObject result, const Problem& problem,
                  std::size_t output_index, Claim& claim) {
  const Output& output = problem.outputs[output_index];
  require_matching_key(result, "label", &JsonObject::read_string, output.label);
  require_matching_key(result, "positive", &JsonObject::read_string, output.positive);
  claim.description +=
      "\nLabel " + quote_text(output.label) + ", positive " + quote_text(output.positive) + ". ";
  if (!output.cares.empty()) claim.description += "Don't-care rows are excluded. ";
  if (kind_name == "undecided") {
    claim.description += "Undecided: nothing is claimed.";
  } else {
    const KindRule* const kind_rule = std::ranges::find(kind_rules, kind_name, &KindRule::name);
    if (kind_rule == std::end(kind_rules))
      throw Rejected("kind", quote_text(kind_name) + " is not a kind of result");
    require(problem.tables.empty() || kind_rule->accepts_tables, "listed-rows",
            "this kind needs rows");
    require(has_classes(problem.rows) || kind_name == "least-squares", "row-labels",
            "this kind needs classes");
    require(output.game.empty() || kind_rule->accepts_games, "game",
            "this kind needs a truth table");
    claim.description += kind_rule->check(result, problem.get_sample(output_index));
    claim.has_proof = true;
    claim.needs_all_rows |= kind_rule->needs_all_rows;
  }
}

Claim check_results(JsonObject root, const Problem& problem) {
  Claim claim{"Verified for the certificate's " +
              format_count(problem.get_sample().get_row_count(), "row") + " of " +
              format_count(problem.feature_names.size(), "feature") + ":"};
  const std::string_view kind = root.read_string("kind");
  if (root.has_key("multiclass")) {
    return {claim.description + check_multiclass(kind, root, problem), true,
            kind != "joint-conflict"};
  }
  if (kind == "integer-network")
    return {claim.description + check_integer_network(root, problem), true, true};
  require((kind == "several") == (problem.outputs.size() > 1), "several",
          R"(the kind is "several" exactly when there are several outputs)");
  if (kind == "several") {
    std::vector<JsonObject> results = root.read_objects("results");
    require(results.size() == problem.outputs.size(), "several",
            "there must be one result for each output");
    for (std::size_t output_index = 0; output_index < results.size(); ++output_index) {
      try {
        check_result(results[output_index].read_string("kind"), results[output_index], problem,
                     output_index, claim);
      } catch (const Rejected& rejection) {
        throw rejection.with_location("output " + std::to_string(output_index + 1));
      }
    }
  } else {
    check_result(kind, root, problem, 0, claim);
  }
  require(claim.has_proof, "proves-something", "every result is undecided");
  return claim;
}

std::string describe_source(const Source& source) {
  std::string text;
  if (!source.model.empty()) {
    text += "\nThe labels are stated to be the decisions of " + quote_text(source.model) +
            " on the rows of " + quote_text(source.table) + ".";
  }
  if (!source.input_scale.empty()) {
    text += "\nThe values are stated to be a device's inputs at the scale " +
            quote_text(source.input_scale) + ".";
  }
  if (const auto& range = source.input_range) {
    text += "\nThe values times " + range->scale + " round into the declared input range " +
            range->min_value + " to " + range->max_value + ".";
  }
  return text;
}

std::vector<std::string> list_kinds(JsonObject root) {
  if (root.read_string("kind") != "several") return {std::string(root.read_string("kind"))};
  std::vector<std::string> names;
  for (JsonObject result : root.read_objects("results"))
    names.emplace_back(result.read_string("kind"));
  return names;
}

// The only function that accepts a certificate. Every failure is an exception.
Report verify_document(std::string_view json) {
  Document document(json);
  JsonObject root = document.get_root();
  Problem problem(root.read_object("problem"));
  const std::string unchecked(root.has_key("unchecked") ? root.read_opaque_object("unchecked")
                                                        : "{}");
  if (root.has_key("evidence")) root.require_string("evidence", "certificate");
  require_matching_key(root, "rows", &JsonObject::read_count, problem.get_sample().get_row_count());
  require_matching_key(root, "features", &JsonObject::read_count, problem.feature_names.size());
  const std::vector<std::string>& names = problem.feature_names;
  require_matching_key(root, "feature_names", &JsonObject::read_strings,
                       std::vector<std::string_view>(names.begin(), names.end()));
  Claim claim = check_results(root, problem);
  document.require_all_read();
  Report report{Status::accepted,     claim.description, names, std::move(problem.outputs), {},
                claim.needs_all_rows, unchecked};
  report.kinds = list_kinds(root);
  report.source = problem.source;
  if (problem.source) report.message += describe_source(*problem.source);
  report.rows.reserve(problem.rows.size());
  for (SparseRow& row : problem.rows) {
    row.cells = std::vector<Cell>();  // Frees memory for the copied text.
    report.rows.push_back({row.number, std::move(row.y), std::string(row.x)});
  }
  return report;
}

}  // namespace

Report check_certificate(std::string_view json, const std::function<void()>& poll) {
  // The callback may itself check a certificate.
  struct PollRestorer {
    const std::function<void()>* outer_poll;
    ~PollRestorer() { current_poll = outer_poll; }
  } const restorer{std::exchange(current_poll, &poll)};
  try {
    return verify_document(json);
  } catch (const Rejected& rejection) {
    return {Status::rejected, rejection.what(), {}, {}, {}};
  } catch (const Unreadable& error) {
    return {Status::unreadable, error.what(), {}, {}, {}};
  }
}

}  // namespace percert_check
