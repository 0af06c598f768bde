// Row scores at plotting precision, computed from the scorer's estimates.
#pragma once

#include <cstdint>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/model/dataset.hpp"
#include "percert/model/unit.hpp"

namespace percert::inline report_module {

inline constexpr std::uint8_t hidden_group = 255;  ///< The group index of a row that is not drawn.

/// The score of row i is min + fractions[i] * (max - min), to a fraction of a pixel.
struct NormalizedScores {
  Rational min, max;
  std::vector<float> fractions;
};

/// The score of a row is weights . row - threshold.
NormalizedScores compute_normalized_scores(const Matrix& rows, const Labels& groups,
                                           const Unit& unit, const Control& control);

/// The exact minimum of |weights . row - threshold|. `unit` must separate group 1 (above) from 0.
Rational compute_min_functional_margin(const Matrix& rows, const Labels& groups, const Unit& unit,
                                       const Control& control);

}  // namespace percert::inline report_module
