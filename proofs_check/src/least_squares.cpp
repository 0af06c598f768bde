// The squared error is convex, so weights at which its gradient is zero minimize it.
#include "kinds.hpp"

namespace percert_check {

// With residuals r = score - target, the gradient is the sum of r * (x, -1). If that is zero, so is
// the sum of r * score, and the sum of r^2 equals the sum of -r * target. All values are multiplied
// by the unit's scale.
std::string check_least_squares(JsonObject result, const LabeledSample& sample) {
  const bool has_bias = result.read_boolean("bias"), is_classification = has_classes(sample.rows);
  JsonObject optimum = result.read_object("optimum");
  const Unit unit(optimum, sample.get_feature_count(), LiteralSyntax::fraction);
  require(has_bias || unit.threshold == 0, "no-bias", "the threshold must be 0");

  std::map<Integer, VectorAccumulator> gradient_by_denominator;
  Fraction squared_error;
  std::uint64_t error_count = 0;
  CellReader label_reader;
  for (const SparseRow& row : sample.rows) {
    Fraction residual = unit.compute_score(row),
             negated_target{is_classification ? -sample.get_label(row) : 0};
    for (const Cell& cell :
         label_reader.read_cells(is_classification ? std::string_view() : row.y, SIZE_MAX)) {
      if (cell.column == sample.output_index) negated_target = cell.to_fraction() * Fraction{-1};
    }
    error_count += is_correctly_classified(-negated_target.sign(), residual.sign()) ? 0 : 1;
    residual += negated_target * Fraction{unit.scale};
    squared_error += residual * negated_target;
    gradient_by_denominator[residual.denominator].add_scaled_row(residual.numerator, row, has_bias);
  }
  SparseVector gradient;
  for (auto& [denominator, sums] : gradient_by_denominator) {
    for (const auto& [column, sum] : sums.extract_vector())
      gradient[column] += sum * Fraction{1, denominator};
  }
  for (const auto& partial_derivative : gradient) {
    require(partial_derivative.second.sign() == 0, "normal-equations",
            "the error's gradient is not zero");
  }
  require(compare_fractions(squared_error,
                            optimum.read_fraction("error") * Fraction{2 * unit.scale}) == 0,
          "least-error", R"("error" is not half the sum of the squared residuals)");
  require(!is_classification || optimum.read_count("errors") == error_count, "errors",
          "the weights misclassify a different number of rows");
  return std::string("The optimum has the given squared error against ") +
         (is_classification ? "the targets -1 and +1" : "the numeric labels") +
         ", and no weights " + (has_bias ? "and threshold" : "with threshold 0") +
         " have a smaller one." +
         (is_classification ? " It misclassifies " + format_count(error_count, "row") + "." : "");
}

}  // namespace percert_check
