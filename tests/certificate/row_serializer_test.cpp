#include "certificate/row_serializer.hpp"

#include "percert/table.hpp"
#include "test_support/catch.hpp"
#include "test_support/files.hpp"
#include "test_support/random.hpp"

using namespace percert;
using namespace percert::testing;

TEST_CASE("row serialization round-trips") {
  Random random(10);
  for (int trial = 0; trial < 300; ++trial) {
    RationalRows rows = random.draw_degenerate_sample().rows;
    const Rational scale = pow(Integer(10), static_cast<unsigned>(random.draw_below(40)));
    for (auto& row : rows) {
      for (Rational& value : row) value = trial % 2 == 0 ? value / scale : value * scale;
    }
    const Matrix matrix(rows);
    const RowSerializer serializer(matrix);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      REQUIRE(parse_row_text(serializer(i), matrix.columns()) == rows[i]);
    }
  }
}

TEST_CASE("decimal values are serialized as decimals") {
  const TemporaryDirectory directory;
  const Dataset data = read_table(directory.write_file("t.csv", "-0.0200,12.50,1/3,0,1\n"));
  CHECK(RowSerializer(data.features)(0) == "-0.02 12.5 1/3 0");
}
