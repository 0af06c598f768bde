// The text encoding of matrix rows in certificates.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "percert/model/dataset.hpp"

namespace percert::inline certificate_module {

class RowSerializer {
 public:
  explicit RowSerializer(const Matrix& matrix);

  /// Returns the space-separated values, or "column:value" for the nonzeros of a sparse matrix.
  std::string operator()(std::size_t row) const;
  void append_row(std::size_t row, std::string& text) const;

 private:
  const MatrixStorage& storage_;
  std::vector<std::optional<long>> exponents_;  ///< By column, if its scale is a power of ten.
};

/// Returns one character per target, or space-separated "target:value" pairs for numeric targets.
std::string format_row_labels(const Dataset& data, std::size_t row);

/// Calls `visit` with the 0-based column and the literal of each value in a checked row.
void for_each_cell_text(std::string_view text,
                        const std::function<void(std::size_t, std::string_view)>& visit);

/// Parses a row that the checker has accepted.
std::vector<Rational> parse_row_text(std::string_view text, std::size_t column_count);

}  // namespace percert::inline certificate_module
