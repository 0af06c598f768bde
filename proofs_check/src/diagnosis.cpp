// Separation in logistic regression; docs/ gives the argument. Column 0 is the intercept.
#include <algorithm>
#include <boost/integer/mod_inverse.hpp>
#include <numeric>
#include <set>

#include "kinds.hpp"

namespace percert_check {
namespace {

// Calls visit(column, cell) for the intercept's 1 and for each value of `row`.
template <class Visit>
void for_each_with_intercept(const SparseRow& row, Visit visit) {
  visit(std::size_t{0}, make_unit_cell(0));
  for (const Cell& cell : row.cells) visit(std::size_t{cell.column} + 1, cell);
}

// Coefficient vectors, each scaled to integers, in column-major sparse storage.
struct CoefficientVectors {
  CoefficientVectors(JsonObject proof, const char* key, const LabeledSample& sample)
      : columns(sample.get_feature_count() + 1) {
    CellReader reader;
    for (const std::string_view text : proof.read_strings(key)) {
      const std::vector<Cell> cells = reader.read_cells(text, columns.size());
      std::vector<Fraction> values(cells.size());
      std::ranges::transform(cells, values.begin(), &Cell::to_fraction);
      const ScaledVector scaled_vector(values);
      for (std::size_t index = 0; index < cells.size(); ++index)
        columns[cells[index].column].emplace_back(vector_count, scaled_vector.values[index]);
      require(!cells.empty(), "zero-vector", "a vector of coefficients is 0");
      last_columns.insert(cells.back().column);
      ++vector_count;
    }
  }

  // The vectors' products with the row.
  SparseVector compute_scores(const SparseRow& row) const {
    if (vector_count == 0) return {};
    poll_cancellation();
    VectorAccumulator sums;
    for_each_with_intercept(row, [&](std::size_t j, const Cell& cell) {
      for (const auto& [vector_index, entry] : columns[j])
        sums[vector_index].add_product(entry, cell);
    });
    return sums.extract_vector();
  }

  std::vector<std::vector<std::pair<std::size_t, Integer>>> columns;
  std::set<std::size_t> last_columns;  // The last nonzero column of each vector.
  std::size_t vector_count = 0;
};

bool has_sign(const auto& entries, int sign) {
  return std::ranges::any_of(entries,
                             [&](const auto& entry) { return entry.second.sign() == sign; });
}

// Returns the sum of the signed rows times their multipliers, and adds the rows to `overlap_rows`.
// A multiplier must be positive unless its row was already in that set.
SparseVector sum_signed_rows(JsonObject object, const LabeledSample& sample,
                             std::set<const SparseRow*>& overlap_rows) {
  VectorAccumulator sums;
  std::set<const SparseRow*> listed_rows;
  for (JsonObject entry : object.read_objects("rows")) {
    const SparseRow& row = sample.find_row(entry.read_count("row"));
    const Integer factor =
        sample.get_label(row) *
        (overlap_rows.contains(&row) ? entry.read_integer("multiplier") : read_multiplier(entry));
    listed_rows.insert(&row);
    sums.add_scaled_row(factor, row, true);
  }
  overlap_rows.merge(listed_rows);
  return sums.extract_vector();
}

// If every pivot of the elimination is invertible, a minor is nonzero modulo m, and therefore
// nonzero. During its reduction, a row's entries are only kept below m^2.
void require_full_rank(const std::vector<const SparseRow*>& rows,
                       const std::vector<std::size_t>& basis_columns, std::uint64_t m) {
  require_within_limit(rows.size(), limits::independent_rows, "independent rows");
  require(m > 1 && m >> 31 == 0, "modulus", "it must be from 2 to 2^31 - 1");
  const auto compute_residue = [&](const Integer& value) {
    return static_cast<std::uint64_t>(value % m + m) % m;
  };
  const auto compute_inverse = [&](std::uint64_t value) -> std::uint64_t {
    require(std::gcd(value, m) == 1, "independent-rows", "they are not independent modulo m");
    return boost::integer::mod_inverse(static_cast<long long>(value), static_cast<long long>(m));
  };
  std::vector<std::pair<std::size_t, std::vector<std::uint64_t>>> pivots;
  for (const SparseRow* row : rows) {
    poll_cancellation();
    std::vector<std::uint64_t> reduced_row(basis_columns.size());
    for_each_with_intercept(*row, [&](std::size_t j, const Cell& cell) {
      const auto position = std::ranges::lower_bound(basis_columns, j);
      if (position == basis_columns.end() || *position != j) return;
      const Fraction x = cell.to_fraction();
      reduced_row[position - basis_columns.begin()] =
          compute_residue(x.numerator) * compute_inverse(compute_residue(x.denominator));
    });
    for (const auto& [pivot_column, pivot_row] : pivots) {
      const std::uint64_t factor = (m - reduced_row[pivot_column] % m) % m;
      for (std::size_t j = pivot_column; factor != 0 && j < reduced_row.size(); ++j) {
        const std::uint64_t sum = reduced_row[j] + factor * pivot_row[j];
        reduced_row[j] = std::min(sum, sum - m * m);
      }
    }
    std::size_t pivot_column = 0;
    while (pivot_column + 1 < reduced_row.size() && reduced_row[pivot_column] % m == 0)
      ++pivot_column;
    const std::uint64_t scale = compute_inverse(reduced_row[pivot_column] % m);
    for (std::uint64_t& value : reduced_row) value = value % m * scale % m;
    pivots.emplace_back(pivot_column, std::move(reduced_row));
  }
}

// Checks the directions, the span and the aliases on every row, and returns the separated ones.
std::vector<std::uint64_t> find_separated_rows(const CoefficientVectors& directions,
                                               const CoefficientVectors& span,
                                               const CoefficientVectors& aliases,
                                               const LabeledSample& sample) {
  std::vector<std::uint64_t> separated_rows;
  for (const SparseRow& row : sample.rows) {
    require(aliases.compute_scores(row).empty(), "aliases", "an alias is not 0 in some row");
    const SparseVector scores = directions.compute_scores(row);
    require(!has_sign(scores, -sample.get_label(row)), "directions",
            "a direction has a negative margin in some row");
    if (scores.contains(0)) {
      separated_rows.push_back(row.number);
    } else {
      require(span.compute_scores(row).empty(), "span-level",
              "the span has a nonzero margin on a row that the first direction does not separate");
    }
  }
  return separated_rows;
}

}  // namespace

std::string check_diagnosis(JsonObject result, const LabeledSample& sample) {
  JsonObject proof = result.read_object("proof");
  const CoefficientVectors aliases(proof, "aliases", sample), span(proof, "span", sample),
      directions(proof, "directions", sample);
  std::vector<std::size_t> basis_columns;
  for (std::size_t j = 0; j <= sample.get_feature_count(); ++j) {
    if (!aliases.last_columns.contains(j) && basis_columns.size() < sample.rows.size())
      basis_columns.push_back(j);
    require(std::ranges::binary_search(basis_columns, j) ||
                (span.columns[j].empty() && directions.columns[j].empty()),
            "aliased-zero", "the span or a direction uses an aliased coefficient");
  }
  std::set<const SparseRow*> overlap_rows;
  for (JsonObject conflict : proof.read_objects("conflicts")) {
    require(sum_signed_rows(conflict, sample, overlap_rows).empty(), "conflict-sum",
            "the weighted sum of the signed rows is not 0");
  }
  std::vector<const SparseRow*> independent_rows;
  std::size_t overlap_rank = 0;
  for (const std::uint64_t row_number : proof.read_counts("independent_rows")) {
    overlap_rank += overlap_rows.count(independent_rows.emplace_back(&sample.find_row(row_number)));
  }
  require(independent_rows.size() == basis_columns.size(), "independent-rows",
          "there must be one for each coefficient that is not aliased");
  require_full_rank(independent_rows, basis_columns, proof.read_count("modulus"));
  require(span.last_columns.size() == span.vector_count &&
              overlap_rank + span.vector_count == basis_columns.size(),
          "span-size",
          "the span needs one vector, with a distinct last nonzero column, for each independent "
          "row that is in no conflict");
  const std::vector<std::uint64_t> separated_rows =
      find_separated_rows(directions, span, aliases, sample);
  require(result.read_counts("separated_rows") == separated_rows, "separated-rows",
          "they are not the rows with a positive margin under the first direction");
  const std::string separation = separated_rows.empty()                        ? "overlap"
                                 : separated_rows.size() == sample.rows.size() ? "complete"
                                                                               : "quasi-complete";
  require(result.read_string("separation") == separation, "separation",
          "it does not match the separated rows");

  std::set<std::pair<std::size_t, int>> excluded_signs;
  for (JsonObject bound : proof.read_objects("bounds")) {
    const std::uint64_t j = bound.read_count("coefficient") - 1;
    const Fraction factor = bound.read_fraction("factor");
    require(j <= sample.get_feature_count(), "bounds", "there is no such coefficient");
    std::set<const SparseRow*> no_overlap_rows;
    SparseVector sum = sum_signed_rows(bound, sample, no_overlap_rows), products;
    sum[j] += factor * Fraction{-1};
    for (const auto& [column, value] : sum) {
      for (const auto& [vector_index, entry] : span.columns[column])
        products[vector_index] += value * Fraction{entry};
    }
    require(!has_sign(products, 1) && !has_sign(products, -1), "bounds",
            "the margins do not add up to the coefficient");
    excluded_signs.emplace(j, -factor.sign());
  }

  JsonObject states = result.read_object("coefficients");
  std::map<std::string, std::size_t> state_counts;
  std::set<std::string> names;
  for (std::size_t j = 0; j <= sample.get_feature_count(); ++j) {
    const bool has_positive_direction = has_sign(directions.columns[j], 1),
               has_negative_direction = has_sign(directions.columns[j], -1);
    const std::string state = !std::ranges::binary_search(basis_columns, j)      ? "aliased"
                              : span.columns[j].empty()                          ? "finite"
                              : has_positive_direction && has_negative_direction ? "undetermined"
                              : has_positive_direction && excluded_signs.contains({j, -1}) ? "+inf"
                              : has_negative_direction && excluded_signs.contains({j, 1})
                                  ? "-inf"
                                  : "undecided";
    const std::string name = j == 0 ? "(intercept)" : sample.feature_names[j - 1];
    require(names.insert(name).second, "coefficients", "two coefficients have the same name");
    if (states.read_string(name) != state) {
      throw Rejected("coefficients",
                     "the proof gives the coefficient " + quote_text(name) + " " + state);
    }
    ++state_counts[state];
  }
  std::string claim = "Separation in logistic regression: " + separation + ", with exactly the " +
                      format_count(separated_rows.size(), "listed row") +
                      " separated. Coefficients, as listed";
  for (const auto& [state, count] : state_counts)
    claim += "; " + std::to_string(count) + " " + state;
  return claim + ".";
}

}  // namespace percert_check
