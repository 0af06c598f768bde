#include "linalg/dixon_solver.hpp"

#include "linalg/modular_lu.hpp"
#include "numeric/integers.hpp"
#include "test_support/catch.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

template <class Entry>
void require_null_vector(const std::vector<Entry>& entries, std::size_t unknown_count) {
  const auto solution = find_null_vector(entries, unknown_count, {});
  REQUIRE(solution);
  Integer common_divisor;
  for (const Integer& value : *solution) common_divisor = gcd(common_divisor, value);
  REQUIRE(common_divisor == 1);
  for (std::size_t offset = 0; offset < entries.size(); offset += unknown_count) {
    Integer sum;
    for (std::size_t j = 0; j < unknown_count; ++j) sum += (*solution)[j] * entries[offset + j];
    REQUIRE(sum == 0);
  }
}

}  // namespace

TEST_CASE("lifting solves random systems of every width, with repeated equations") {
  for_each_vector_level([] {
    Random random(3);
    for (const unsigned bit_width : {1U, 8U, 22U, 23U, 24U, 46U, 62U, 63U, 300U}) {
      for (const std::size_t unknown_count : {1, 2, 3, 8, 9, 17}) {
        std::vector<Integer> entries;
        RationalRows rows;
        while (compute_reference_rank(rows) + 1 < unknown_count) {
          std::vector<Integer> equation;
          while (equation.size() < unknown_count)
            equation.push_back(random.draw_integer(bit_width));
          rows.emplace_back(equation.begin(), equation.end());
          for (std::size_t copy_count = 1 + random.draw_below(2); copy_count > 0; --copy_count) {
            entries.insert(entries.end(), equation.begin(), equation.end());
          }
        }
        require_null_vector(entries, unknown_count);
        if (bit_width > 63) continue;
        std::vector<std::int64_t> words;
        words.reserve(entries.size());
        for (const Integer& entry : entries) words.push_back(entry.convert_to<std::int64_t>());
        require_null_vector(words, unknown_count);
      }
    }
  });
}

TEST_CASE("lifting solves a system large enough for a smaller prime") {
  Random random(4);
  constexpr std::size_t unknown_count = 140;
  std::vector<std::int64_t> entries((unknown_count - 1) * unknown_count);
  for (std::int64_t& entry : entries) entry = random.draw_between(-30'000'000, 30'000'000);
  require_null_vector(entries, unknown_count);
}

TEST_CASE("lifting retries with another prime when the first divides the determinant") {
  const std::int64_t prime = PrimeField(3, 0).get_prime();
  require_null_vector<std::int64_t>({1, 2, 3, 1 + prime, 2, 3 - prime}, 3);
}

TEST_CASE("lifting returns nothing when the null space has dimension 2") {
  CHECK_FALSE(find_null_vector<std::int64_t>({1, 2, 3, 2, 4, 6}, 3, {}));
}
