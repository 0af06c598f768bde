#include "certificate/smtlib/smt_script.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "numeric/integers.hpp"

namespace percert::inline certificate_module {
namespace {

/// Formats the nonnegative number dividend / divisor.
std::string format_smt_magnitude(const Integer& dividend, const Integer& divisor) {
  constexpr std::size_t max_decimal_places = 19;
  if (divisor == 1) return to_string(dividend) + ".0";
  unsigned long power_of_ten = 1;
  for (std::size_t decimal_places = 1;
       decimal_places <= max_decimal_places && get_bit_length(divisor) <= 64; ++decimal_places) {
    power_of_ten *= 10;
    if (power_of_ten % mpz_get_ui(get_mpz(divisor)) != 0) continue;
    auto digits = to_string(Integer(dividend * (power_of_ten / mpz_get_ui(get_mpz(divisor)))));
    if (digits.size() <= decimal_places) digits.insert(0, decimal_places + 1 - digits.size(), '0');
    return digits.insert(digits.size() - decimal_places, ".");
  }
  return fmt::format("(/ {} {})", to_string(dividend), to_string(divisor));
}

SmtUnit make_numbered_smt_unit(std::string_view prefix, std::string_view threshold,
                               std::size_t unit_number) {
  if (unit_number == 1) return {std::string(prefix), std::string(threshold)};
  return {fmt::format("{}{}_", prefix, unit_number), fmt::format("{}{}", threshold, unit_number)};
}

}  // namespace

std::string format_smt_number(const Rational& value) {
  std::string magnitude = format_smt_magnitude(abs(numerator(value)), denominator(value));
  return value.sign() < 0 ? "(- " + magnitude + ")" : std::move(magnitude);
}

std::string convert_to_smt(const Json& number) {
  return format_smt_number(parse_json_number(number));
}

std::string format_smt_sum(const std::vector<std::string>& terms) {
  if (terms.size() < 2) return terms.empty() ? "0.0" : terms[0];
  return fmt::format("(+ {})", fmt::join(terms, " "));
}

std::vector<std::string> format_smt_parameters(std::size_t feature_count) {
  std::vector<std::string> parameters;
  for (auto j = 1uz; j <= feature_count; ++j) parameters.push_back(fmt::format("(x{} Real)", j));
  return parameters;
}

std::vector<std::string> format_smt_arguments(const ExportRow& row, std::size_t feature_count) {
  std::vector<std::string> values(feature_count, "0.0");
  for (const ExportCell& cell : row.cells) values[cell.column] = format_smt_number(cell.value);
  return values;
}

std::string SmtUnit::format_dot_product(const ExportRow& row) const {
  std::vector<std::string> terms;
  for (const auto& [column, value] : row.cells) {
    const std::string weight = weight_prefix + std::to_string(column + 1);
    terms.push_back(value == 1 ? weight : "(* " + format_smt_number(value) + " " + weight + ")");
  }
  return format_smt_sum(terms);
}

std::string SmtUnit::format_margin(const ExportRow& row) const {
  return row.is_positive ? "(- " + format_dot_product(row) + " " + threshold + ")"
                         : "(- " + threshold + " " + format_dot_product(row) + ")";
}

std::string SmtUnit::format_correct_classification(const ExportRow& row,
                                                   HyperplaneConstraints constraints) const {
  const std::string_view negative_relation = constraints.allows_negative_ties ? "<=" : "<";
  return fmt::format("({} {} {})", row.is_positive ? ">" : negative_relation,
                     format_dot_product(row), threshold);
}

void SmtClaim::declare_constant(std::string_view name) {
  definitions_ << "(declare-const " << name << " Real)\n";
}

void SmtClaim::define_function(std::string_view name, std::string_view term,
                               std::string_view parameters) {
  definitions_ << "(define-fun " << name << " (" << parameters << ") Real " << term << ")\n";
}

SmtUnit SmtClaim::define_unit(const Unit& unit) {
  SmtUnit symbols = make_numbered_smt_unit("w", "theta", ++defined_unit_count_);
  for (std::size_t j = 0; j < unit.weights.size(); ++j) {
    define_function(symbols.weight_prefix + std::to_string(j + 1),
                    format_smt_number(unit.weights[j]));
  }
  define_function(symbols.threshold, format_smt_number(unit.threshold));
  return symbols;
}

SmtUnit SmtClaim::declare_unit(std::size_t feature_count, HyperplaneConstraints constraints,
                               std::size_t unit_number) {
  while (declared_unit_count_ < unit_number) {
    const SmtUnit symbols = make_numbered_smt_unit("v", "t", ++declared_unit_count_);
    for (std::size_t j = 0; j < feature_count; ++j)
      declare_constant(symbols.weight_prefix + std::to_string(j + 1));
    declare_constant(symbols.threshold);
  }
  SmtUnit symbols = make_numbered_smt_unit("v", "t", unit_number);
  if (constraints.is_through_origin) symbols.threshold = "0.0";
  return symbols;
}

void SmtClaim::add_conjunct(std::string_view formula, std::size_t row_number) {
  conjuncts_ << "  " << formula << (row_number > 0 ? fmt::format(" ; row {}\n", row_number) : "\n");
}

void SmtClaim::write_script(ExportBuffer& text) {
  text.append_comment(";", statement_);
  text << "(set-logic " << logic_ << ")\n" << definitions_.release_text();
  text << "(assert (not (and true true\n" << conjuncts_.release_text() << ")))\n(check-sat)\n";
}

}  // namespace percert::inline certificate_module
