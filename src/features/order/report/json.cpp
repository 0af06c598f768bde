#include <algorithm>

#include "features/separability/report/json.hpp"
#include "percert/report/order.hpp"
#include "report/answer_content.hpp"

namespace percert::inline order_module {
namespace {

std::string_view format_status(Verdict verdict) {
  if (verdict == Verdict::not_separable) return "contradictory";
  return verdict == Verdict::separable ? "found" : to_string(verdict);
}

Claim make_order_claim(const Dataset& data, const OrderResult& result) {
  Claim claim;
  const bool is_contradictory = result.verdict == Verdict::not_separable;
  (is_contradictory ? claim.checked : claim.unchecked)["verdict"] = format_status(result.verdict);
  if (result.verdict == Verdict::separable) {
    claim.kind = "order";
    claim.checked["order"] = result.order;
    Json terms = Json::array();
    for (const OrderTerm& term : result.terms) {
      std::vector<std::size_t> inputs = term.inputs;
      for (std::size_t& input : inputs) ++input;
      terms.push_back({{"inputs", inputs}, {"coefficient", to_string(term.coefficient)}});
    }
    claim.checked["terms"] = std::move(terms);
    claim.checked["threshold"] = to_string(result.threshold);
  } else {
    claim.unchecked["order"] = nullptr;
  }
  if (is_contradictory) {
    claim.kind = "contradiction";
    claim.required_rows = {result.conflict.at(0).row, result.conflict.at(1).row};
  }
  if (!result.conflict.empty()) claim.checked["conflict"] = to_json(data, result.conflict);
  if (result.stopped) {
    claim.unchecked["at_least"] = result.order;
    claim.unchecked["stopped"] = to_string(*result.stopped);
  }
  return claim;
}

SharedAnswerContent add_claims(AnswerContent content, const std::vector<OrderResult>& results) {
  Verdict verdict = Verdict::separable;
  std::size_t max_order = 0;
  for (const OrderResult& result : results) {
    content.claims.push_back(make_order_claim(content.data, result));
    if (verdict != Verdict::not_separable && result.verdict != Verdict::separable)
      verdict = result.verdict;
    max_order = std::max(max_order, result.order);
  }
  content.summary["verdict"] = format_status(verdict);
  content.summary["order"] = verdict == Verdict::separable ? Json(max_order) : Json();
  return std::make_shared<AnswerContent>(std::move(content));
}

}  // namespace

SharedAnswerContent make_answer_content(const Dataset& data,
                                        const std::vector<OrderResult>& results, RunRecord record) {
  return add_claims({data, std::move(record), {}}, results);
}

SharedAnswerContent make_answer_content(const BooleanFunction& function,
                                        const std::vector<OrderResult>& results, RunRecord record) {
  return add_claims(make_function_answer_content(function, std::move(record)), results);
}

}  // namespace percert::inline order_module
