#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "model/boolean_function.hpp"
#include "percert/report/two_layer.hpp"
#include "report/text_format.hpp"
#include "support/utf8.hpp"

namespace percert::inline two_layer_module {
namespace {

constexpr std::size_t max_displayed_terms = TwoLayerOutput::max_displayed_terms;

/// Joins the first few of `item_count` elements with `separator`; `empty_text` if there are none.
std::string join_truncated(std::size_t item_count, std::string_view separator,
                           std::string_view empty_text, const auto& format_element) {
  std::string text(item_count == 0 ? empty_text : "");
  for (std::size_t index = 0; index < std::min(item_count, max_displayed_terms); ++index)
    text.append(index == 0 ? "" : separator).append(format_element(index));
  if (item_count <= max_displayed_terms) return text;
  return fmt::format("{}{}... ({} more)", text, separator,
                     fmt::group_digits(item_count - max_displayed_terms));
}

/// Returns "h", with underscores appended until no input or output is named like a hidden unit.
std::string choose_hidden_unit_prefix(const Dataset& data) {
  std::string prefix = "h";
  const auto is_colliding_name = [&](const std::string& name) {
    return name.size() > prefix.size() && name.starts_with(prefix) &&
           name.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
  };
  while (std::ranges::any_of(data.feature_names, is_colliding_name) ||
         std::ranges::any_of(data.targets, is_colliding_name, &Target::column)) {
    prefix += '_';
  }
  return prefix;
}

struct FormulaFormatter {
  const Dataset& data;
  const TwoLayerNetwork& network;
  const TwoLayerOutput& output;
  std::string unit_prefix = choose_hidden_unit_prefix(data);

  /// `negation_format` contains "{}" for the name of a negated input.
  std::string format_product(const ProductTerms& terms, std::size_t index,
                             std::string_view separator, std::string_view negation_format) const {
    std::map<std::size_t, std::string> literals;
    for (const std::size_t input : terms.get_positive_literals(index))
      literals[input] = format_input_name(input);
    for (const std::size_t input : terms.get_negative_literals(index))
      literals[input] = fmt::format(fmt::runtime(negation_format), format_input_name(input));
    auto literal = literals.begin();
    return join_truncated(literals.size(), separator, "1",
                          [&](std::size_t) { return literal++->second; });
  }

  std::string format_hidden_product(std::size_t term_index) const {
    return format_product(network.hidden_terms, output.unit_indices[term_index], " & ", "!{}");
  }

  std::string format_perfect_dnf() const {
    return join_truncated(output.minterm_count, " | ", "0", [&](std::size_t term_index) {
      return fmt::format("({})", format_product(output.leading_minterms, term_index, " & ", "!{}"));
    });
  }

  std::string format_minterm_sum() const {
    return join_truncated(output.minterm_count, " + ", "0", [&](std::size_t term_index) {
      return format_product(output.leading_minterms, term_index, "*", "(1-{})");
    });
  }

  std::string format_cover() const {
    return join_truncated(output.unit_indices.size(), " | ", "0", [&](auto term_index) {
      return "(" + format_hidden_product(term_index) + ")";
    });
  }

  std::string format_polynomial() const {
    return format_sum(output.constant, output.coefficients, [&](std::size_t term_index) {
      return format_product(network.hidden_terms, output.unit_indices[term_index], "*", "");
    });
  }

  std::string format_hidden_unit(std::size_t term_index) const {
    CompactUnit unit = network.get_hidden_unit(output.unit_indices[term_index]);
    std::vector<std::string> names;
    for (std::size_t j = 0; j < unit.weights.size(); ++j) {
      if (unit.weights[j] != 0) names.push_back(format_input_name(j));
    }
    std::erase(unit.weights, 0);
    const auto sum = format_sum(0, unit.weights, [&](std::size_t j) { return names[j]; });
    return fmt::format("{} = [{} > {}]", format_unit_name(term_index), sum, unit.threshold);
  }

  std::string format_hidden_units() const {
    return join_truncated(output.unit_indices.size(), "\n     ", "(no hidden unit)",
                          [&](std::size_t term_index) { return format_hidden_unit(term_index); });
  }

  std::string format_output_unit() const {
    const auto format_name = [&](std::size_t term_index) { return format_unit_name(term_index); };
    return fmt::format("[{} > {}]", format_sum(0, output.coefficients, format_name),
                       -output.constant);
  }

  std::string format_unit_name(std::size_t term_index) const {
    return fmt::format("{}{}", unit_prefix, output.unit_indices[term_index] + 1);
  }

  std::string format_input_name(std::size_t input_index) const {
    return escape_unprintable(data.feature_names.at(input_index));
  }

  static std::string format_sum(std::int32_t constant, const std::vector<std::int32_t>& weights,
                                const std::function<std::string(std::size_t)>& format_name) {
    const std::string terms = join_truncated(weights.size(), " ", "", [&](std::size_t index) {
      const std::int32_t magnitude = std::abs(weights[index]);
      return fmt::format("{} {}{}", weights[index] < 0 ? '-' : '+',
                         magnitude == 1 ? "" : fmt::format("{}*", magnitude), format_name(index));
    });
    if (terms.empty()) return std::to_string(constant);
    if (constant != 0) return fmt::format("{} {}", constant, terms);
    return fmt::format("{}{}", terms[0] == '-' ? "-" : "", terms.substr(2));
  }
};

/// Returns the output name, with underscores appended until it differs from every input name.
std::string format_formula_output_name(const Dataset& data, std::size_t index) {
  const Target& target = data.targets.at(index);
  if (target.positive != "1") return fmt::format("[{}]", format_target_name(target));
  std::string name = target.column;
  while (std::ranges::count(data.feature_names, name) != 0) name += '_';
  return escape_unprintable(name);
}

std::string format_contradictory_rows(const Dataset& data, const Conflict& rows) {
  return fmt::format("rows {} and {} have the same input but different labels",
                     data.row_number(rows.at(0).row), data.row_number(rows.at(1).row));
}

std::string format_hidden_unit_table(const Dataset& data, const TwoLayerNetwork& network) {
  const TwoLayerOutput& output = network.outputs.at(0);
  const FormulaFormatter formatter{data, network, output};
  const std::size_t row_count = std::min(output.unit_indices.size(), max_displayed_terms);
  std::vector<std::vector<std::string>> lines{{"unit", "weight", "product term"}};
  for (std::size_t term_index = 0; term_index < row_count; ++term_index) {
    lines.push_back({formatter.format_unit_name(term_index),
                     fmt::format("{: }", output.coefficients[term_index]),
                     formatter.format_hidden_product(term_index)});
  }
  const std::size_t omitted_count = output.unit_indices.size() - row_count;
  return fmt::format("{} is 1 if the weighted sum of the hidden units exceeds {}.\n{}{}",
                     format_formula_output_name(data, 0), -output.constant,
                     row_count == 0 ? "" : format_table(lines),
                     omitted_count == 0 ? "" : format_omitted_count(omitted_count, "more unit"));
}

std::string format_steps(const Dataset& data, const TwoLayerNetwork& network, std::size_t index) {
  const FormulaFormatter formatter{data, network, network.outputs.at(index)};
  const std::string output_name = format_formula_output_name(data, index);
  std::string text;
  int step_number = 0;
  const auto append_step = [&](std::string_view reason, const std::string& formula) {
    text += fmt::format("{}. {}\n     {} = {}\n", ++step_number, reason, output_name, formula);
  };
  append_step("The perfect disjunctive normal form has one minterm per true row.",
              formatter.format_perfect_dnf());
  if (network.form == TwoLayerForm::cover) {
    append_step("Remove redundant literals, then redundant terms.", formatter.format_cover());
  } else {
    append_step("Minterms are disjoint, so OR is a sum. AND is a product, and NOT x is 1-x.",
                formatter.format_minterm_sum());
  }
  if (network.form == TwoLayerForm::polynomial)
    append_step("Expand, and collect like terms.", formatter.format_polynomial());
  append_step(fmt::format("Each product is a hidden unit, and the output unit sums them.\n     {}",
                          formatter.format_hidden_units()),
              formatter.format_output_unit());
  return text;
}

}  // namespace

std::string explain(const Dataset& data, const TwoLayerNetwork& network) {
  const bool is_contradictory = network.is_contradictory();
  std::vector<std::vector<std::string>> lines;
  for (std::size_t index = 0; index < network.outputs.size(); ++index) {
    const TwoLayerOutput& output = network.outputs[index];
    if (is_contradictory && output.contradiction.empty()) continue;
    lines.push_back({format_formula_output_name(data, index),
                     output.contradiction.empty()
                         ? format_count(output.unit_indices.size(), "term")
                         : format_contradictory_rows(data, output.contradiction)});
  }
  const std::size_t omitted_count = lines.size() - std::min(lines.size(), max_displayed_terms);
  lines.resize(lines.size() - omitted_count);
  std::string table = format_table(lines);
  if (omitted_count != 0) table += format_omitted_count(omitted_count, "more output");
  if (is_contradictory) return "Contradictory: no network fits the table.\n" + table;
  return fmt::format("Built: two layers in {} form, with {}.\n{}", to_string(network.form),
                     format_count(network.hidden_terms.size(), "hidden unit"),
                     network.outputs.size() == 1 ? format_hidden_unit_table(data, network) : table);
}

std::string explain(const BooleanFunction& function, const TwoLayerNetwork& network) {
  return explain(make_schema_dataset(function), network);
}

std::string explain_steps(const Dataset& data, const TwoLayerNetwork& network) {
  std::string text;
  for (std::size_t index = 0; index < network.outputs.size(); ++index) {
    if (network.outputs[index].contradiction.empty())
      text.append("\n").append(format_steps(data, network, index));
  }
  return text;
}

std::string explain_steps(const BooleanFunction& function, const TwoLayerNetwork& network) {
  return explain_steps(make_schema_dataset(function), network);
}

}  // namespace percert::inline two_layer_module
