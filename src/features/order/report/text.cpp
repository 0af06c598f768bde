#include <fmt/format.h>

#include <algorithm>

#include "features/separability/report/text.hpp"
#include "model/boolean_function.hpp"
#include "percert/report/order.hpp"
#include "report/text_format.hpp"

namespace percert::inline order_module {
namespace {

std::string format_order_terms(const Dataset& data, const OrderResult& result) {
  Dataset monomials;
  std::vector<Rational> coefficients;
  for (const OrderTerm& term : result.terms) {
    std::string name;
    for (const std::size_t input : term.inputs) name += " * " + data.feature_names[input];
    monomials.feature_names.push_back(name.substr(3));
    coefficients.emplace_back(term.coefficient);
  }
  return format_unit_table(monomials, coefficients, result.threshold);
}

/// `format_conflict` returns the text of `result.conflict`.
std::string format_single_order(const Dataset& data, std::size_t row_count,
                                const OrderResult& result, const auto& format_conflict) {
  if (result.stopped) {
    return fmt::format("Undecided: {}. The order is at least {}.\n",
                       format_stop_reason(*result.stopped), result.order);
  }
  if (result.verdict == Verdict::not_separable) {
    return "Contradictory: equal rows have different labels, so no order exists.\nEvidence: " +
           format_conflict();
  }
  if (result.order == 0) return "Order 0: the output is constant.\n";
  std::string text = fmt::format(
      "Order {}: this polynomial exceeds the threshold exactly for {}.\n{}", result.order,
      format_class_name(data.targets.at(0), true), format_order_terms(data, result));
  if (result.order == 1) {
    text += "Order 0 is infeasible: both labels occur.\n";
  } else {
    text += fmt::format("Order {0} is infeasible. In the monomials of degree at most {0}: {1}",
                        result.order - 1, format_conflict());
  }
  return text + fmt::format("Both bounds were verified in exact arithmetic on {}.\n",
                            format_count(row_count, "row"));
}

std::string format_order_table(const std::vector<std::string>& names,
                               const std::vector<OrderResult>& results) {
  std::vector<std::vector<std::string>> lines;
  constexpr std::size_t max_listed_outputs = 40;
  for (std::size_t k = 0; k < std::min(results.size(), max_listed_outputs); ++k) {
    const OrderResult& result = results[k];
    if (result.stopped) {
      lines.push_back(
          {names[k], "undecided",
           fmt::format("at least {}; {}", result.order, format_stop_reason(*result.stopped))});
    } else if (result.verdict == Verdict::not_separable) {
      lines.push_back({names[k], "contradictory", "equal rows have different labels"});
    } else {
      lines.push_back({names[k], fmt::format("order {}", result.order),
                       format_count(result.terms.size(), "monomial")});
    }
  }
  const std::size_t omitted_count = results.size() - lines.size();
  return fmt::format("Orders found and verified: {} of {}.\n{}{}",
                     std::ranges::count(results, Verdict::separable, &OrderResult::verdict),
                     results.size(), format_table(lines),
                     omitted_count == 0 ? "" : format_omitted_count(omitted_count, "more output"));
}

}  // namespace

std::string explain(const Dataset& data, const std::vector<OrderResult>& results) {
  if (results.size() != 1) return format_order_table(format_target_names(data), results);
  return format_single_order(data, data.features.rows(), results[0], [&] {
    return explain_conflict(data, data.targets.at(0), results[0].conflict);
  });
}

std::string explain(const BooleanFunction& function, const std::vector<OrderResult>& results) {
  if (results.size() != 1) return format_order_table(format_output_names(function), results);
  const FunctionOutput& output = function.outputs.at(0);
  return format_single_order(
      make_schema_dataset(function), output.get_row_count(), results[0], [&] {
        return "a convex combination of true rows equals one of false rows.\n" +
               format_conflict_table(function, output, results[0].conflict);
      });
}

}  // namespace percert::inline order_module
