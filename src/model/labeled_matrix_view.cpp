#include "model/labeled_matrix_view.hpp"

#include <algorithm>

#include "numeric/integers.hpp"
#include "support/message.hpp"

namespace percert::inline model_module {

LabeledMatrixView::LabeledMatrixView(const Matrix& features, const Labels& labels)
    : features_(features), labels_(labels) {
  if (labels.size() != features.rows()) {
    throw_input_error(ErrorCode::input_mismatch, "there are {} rows but {} labels", features.rows(),
                      labels.size());
  }
  std::uint8_t label_bits = 0;
  std::size_t positive_count = 0;
  for (const std::uint8_t label : labels) {
    label_bits |= label;
    positive_count += label;
  }
  if (label_bits > 1) {
    const auto invalid_label = std::ranges::find_if(labels, [](auto label) { return label > 1; });
    throw_input_error(ErrorCode::invalid_value, "the label of row {} is {}; expected 0 or 1",
                      invalid_label - labels.begin() + 1, *invalid_label);
  }
  positive_count_ = positive_count;
}

std::vector<Integer> LabeledMatrixView::make_signed_row(std::size_t row) const {
  std::vector<Rational> values = features_.get_row(row);
  values.emplace_back(-1);
  return scale_to_integers(values, compute_common_denominator(values) * get_label_sign(row));
}

}  // namespace percert::inline model_module
