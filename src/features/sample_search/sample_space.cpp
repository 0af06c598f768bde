#include "features/sample_search/sample_space.hpp"

#include <algorithm>
#include <array>

#include "support/format_count.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline sample_search_module {
namespace {

void validate_grid_size(const Integer& value_count) {
  if (value_count <= limits::grid_values) return;
  throw_input_error(ErrorCode::limit_exceeded, "the grid has {} values; the limit is {}",
                    to_string(value_count), limits::grid_values);
}

std::string format_range(std::size_t min_count, std::size_t max_count, std::string_view noun) {
  return (min_count == max_count ? "" : fmt::format("{} to ", min_count)) +
         format_count(max_count, noun);
}

std::string format_grid(std::vector<Rational> values) {
  constexpr std::size_t max_listed_values = 8;
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (values.size() <= max_listed_values) {
    std::string text;
    for (const Rational& value : values) text += (text.empty() ? "" : ", ") + to_string(value);
    return "{" + text + "}";
  }
  const auto is_integer_value = [](const Rational& value) { return denominator(value) == 1; };
  const bool is_integer_range = std::ranges::all_of(values, is_integer_value) &&
                                values.back() - values.front() == values.size() - 1;
  return fmt::format("{} from {} to {}",
                     is_integer_range ? "the integers" : format_count(values.size(), "value"),
                     to_string(values.front()), to_string(values.back()));
}

}  // namespace

std::string_view to_string(SearchVerdict verdict) {
  return std::array{"refuted", "holds", "undecided"}[static_cast<std::size_t>(verdict)];
}

std::string SmallSample::csv() const {
  std::string text;
  for (std::size_t j = 1; j <= get_column_count(); ++j) text += fmt::format("x{},", j);
  text += "y\n";
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const Rational& value : rows[i]) text += to_string(value) + ',';
    text += std::to_string(labels.at(i)) + '\n';
  }
  return text;
}

SmallSample small_sample(const Dataset& data, std::size_t target_index) {
  if (target_index >= data.targets.size() || data.targets[target_index].numeric_values) {
    throw_input_error(ErrorCode::missing_value,
                      "the data set has no class labels at target index {}", target_index);
  }
  SmallSample sample{{}, data.targets[target_index].labels};
  for (std::size_t i = 0; i < data.features.rows(); ++i)
    sample.rows.push_back(data.features.get_row(i));
  return sample;
}

std::vector<Rational> integer_grid(std::int64_t low, std::int64_t high) {
  validate_grid_size(Integer(high) - low + 1);
  std::vector<Rational> values;
  for (Rational value = low; value <= high; ++value) values.push_back(value);
  return values;
}

std::string to_string(const SampleSpace& space) {
  return fmt::format("samples of {} and {} over {}{}",
                     format_range(space.min_rows, space.max_rows, "row"),
                     format_range(space.min_columns, space.max_columns, "column"),
                     format_grid(space.values), space.both_classes ? ", with both classes" : "");
}

Integer compute_height(const Rational& value) {
  return abs(numerator(value)) + denominator(value);
}

bool is_simpler(const Rational& left, const Rational& right) {
  if (const int comparison = compute_height(left).compare(compute_height(right)))
    return comparison < 0;
  if (denominator(left) != denominator(right)) return denominator(left) < denominator(right);
  return left > right;
}

SampleSpace normalize_sample_space(SampleSpace space) {
  if (space.min_rows == 0 || space.min_columns == 0) {
    throw_input_error(ErrorCode::invalid_option, "{} and {} must be at least 1",
                      OptionReference{"min_rows"}, OptionReference{"min_columns"});
  }
  const std::size_t min_rows = std::max<std::size_t>(space.min_rows, space.both_classes ? 2 : 1);
  if (space.values.empty() || min_rows > space.max_rows || space.min_columns > space.max_columns) {
    throw_input_error(ErrorCode::invalid_option, "the space is empty: {}", to_string(space));
  }
  validate_grid_size(space.values.size());
  if (space.max_rows > limits::space_cells / space.max_columns) {
    throw_input_error(ErrorCode::limit_exceeded, "{} x {} cells exceed the limit of {}",
                      space.max_rows, space.max_columns, limits::space_cells);
  }
  space.min_rows = min_rows;
  std::ranges::sort(space.values, is_simpler);
  space.values.erase(std::unique(space.values.begin(), space.values.end()), space.values.end());
  return space;
}

bool is_in_sample_space(const SmallSample& sample, const SampleSpace& space) {
  const auto& [rows, labels] = sample;
  if (rows.size() < space.min_rows || sample.get_column_count() < space.min_columns) return false;
  if (space.both_classes && std::ranges::min(labels) == std::ranges::max(labels)) return false;
  return std::ranges::all_of(rows, [&](const std::vector<Rational>& row) {
    return std::ranges::all_of(row, [&](const Rational& value) {
      return std::ranges::binary_search(space.values, value, is_simpler);
    });
  });
}

std::optional<bool> evaluate_sample_conjecture(const SampleConjecture& conjecture,
                                               const SmallSample& sample, const Control& control) {
  const std::optional<bool> is_satisfied = conjecture(sample);
  control.throw_if_stopped([&] {
    return fmt::format("evaluating {} of {}", format_count(sample.rows.size(), "row"),
                       format_count(sample.get_column_count(), "column"));
  });
  return is_satisfied;
}

bool record_sample_evaluation(const SampleConjecture& conjecture, const SmallSample& sample,
                              SampleRefutation& result, const Control& control) {
  const std::optional<bool> is_satisfied = evaluate_sample_conjecture(conjecture, sample, control);
  ++result.sample_count;
  if (!is_satisfied) ++result.undecided_samples;
  if (is_satisfied.value_or(true)) return false;
  result.verdict = SearchVerdict::refuted;
  result.counterexample = sample;
  return true;
}

}  // namespace percert::inline sample_search_module
