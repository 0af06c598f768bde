// Cover's counting theorem: of the 2^n labellings of n points in general position in d dimensions,
// exactly 2 * (C(n-1, 0) + ... + C(n-1, d)) are separable. This decides each one on random points.
#include <iostream>
#include <random>

#include <percert/separability.hpp>

namespace {

std::size_t compute_cover_count(std::size_t point_count, std::size_t dimensions) {
  std::size_t sum = 0;
  for (std::size_t k = 0, binomial = 1; k <= dimensions && k < point_count; ++k) {
    sum += binomial;
    binomial = binomial * (point_count - 1 - k) / (k + 1);
  }
  return 2 * sum;
}

std::size_t count_separable_labellings(const percert::Matrix& points) {
  std::size_t count = 0;
  percert::Labels labels(points.rows());
  for (std::size_t bits = 0; bits >> labels.size() == 0; ++bits) {
    for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = (bits >> i) & 1U;
    if (decide_separability(points, labels).verdict == percert::Verdict::separable) ++count;
  }
  return count;
}

}  // namespace

int main() {
  constexpr std::size_t dimensions = 3;
  std::mt19937 random(1);
  std::vector<std::vector<percert::Rational>> points;
  while (points.size() < 10) {
    for (percert::Rational& value : points.emplace_back(dimensions)) value = random();
    std::cout << points.size() << " points: " << count_separable_labellings(percert::Matrix(points))
              << " of " << (1U << points.size()) << " labellings are separable; Cover counts "
              << compute_cover_count(points.size(), dimensions) << '\n';
  }
}
