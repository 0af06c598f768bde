// Compares the checker's optimized paths with reference loops, on seeded random certificates.
#include <array>
#include <bit>
#include <random>

#include "test_support.hpp"

namespace {

Json make_certificate(int feature_count, const Json& output) {
  Json named_output{{"label", "y"}, {"positive", "1"}};
  named_output.update(output);
  return {{"format", "percert-certificate"},
          {"version", 1},
          {"problem",
           {{"feature_names", std::vector<std::string>(feature_count, "x")},
            {"outputs", Json::array({named_output})}}}};
}

bool is_accepted(const Json& certificate) {
  return check_certificate(certificate.dump()).status == Status::accepted;
}

}  // namespace

TEST_CASE("An exception from the poll callback propagates at every poll") {
  struct Cancelled {};
  for (const char* name : {"separator", "cycled", "diagnosis", "order", "integer_weights"}) {
    const std::string text = load_example(name).dump();
    int poll_count = 0;
    REQUIRE(check_certificate(text, [&] { ++poll_count; }).status == Status::accepted);
    REQUIRE(poll_count > 10);
    for (int cancel_index = 0; cancel_index < poll_count; ++cancel_index) {
      int remaining_polls = cancel_index;
      const auto poll = [&] {
        if (remaining_polls-- == 0) throw Cancelled();
      };
      CHECK_THROWS_AS(check_certificate(text, poll), Cancelled);
    }
  }
}

TEST_CASE("The scanner accepts exactly the JSON that the JSON library accepts") {
  const std::string valid_json =
      R"({"a": [0, -1.5e+3, 10, true, false, null, {}, []], "\u00e9\"": "é\\", "b": {"c": "d"}})";
  const std::string alphabet = "{}[]\",:\\ \t\n\f0123-+.eEut\x7f\xc3\xa9";
  std::mt19937 random(1);
  int valid_count = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = valid_json;
    for (int edit_count = 1 + trial % 2; edit_count > 0; --edit_count) {
      text.replace(random() % text.size(), random() % 3, random() % 2,
                   alphabet[random() % alphabet.size()]);
    }
    if (trial % 16 == 0) text.resize(random() % text.size());
    const bool is_json = Json::accept(text);
    valid_count += is_json ? 1 : 0;
    INFO(text);
    REQUIRE(contains_text(check_certificate(text).message, "not JSON") == !is_json);
  }
  CHECK(valid_count > 1000);
}

TEST_CASE("A partial sum may overflow 128 bits") {
  const std::string large_literal = "9000000000000000001";
  Json certificate = make_certificate(12, Json::object());
  std::string x;
  for (int j = 0; j < 12; ++j) x += (j == 0 ? "" : j < 6 ? " " : " -") + large_literal;
  certificate["problem"]["rows"] = {{{"row", 1}, {"y", "1"}, {"x", x}}};
  certificate.update({{"kind", "separator"}, {"verdict", "separable"}, {"threshold", "-1"}});
  certificate["weights"] = std::vector<std::string>(12, large_literal);
  expect_accepted(certificate, "");
  expect_rejected(certificate, "'threshold': '0'", "separates");
  expect_accepted(certificate, "'threshold': '1', 'problem/rows/0/y': '0'");
  expect_rejected(certificate, "'weights/11': '0', 'problem/rows/0/y': '0'", "separates");
}

TEST_CASE("Game equivalence matches enumeration of all coalitions") {
  std::mt19937 random(2);
  const auto draw_integer = [&](int min_value, int max_value) {
    return min_value + static_cast<int>(random() % (max_value - min_value + 1));
  };
  int equivalent_count = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const int voter_count = draw_integer(0, 7), quota = draw_integer(-3, 10),
              threshold = 2 * quota - draw_integer(0, 3);
    std::vector<int> game_weights, unit_weights;
    std::string game_literal = "[" + std::to_string(quota) + ";";
    Json weights = Json::array();
    int objective = 0;
    for (int j = 0; j < voter_count; ++j) {
      unit_weights.push_back(2 * game_weights.emplace_back(draw_integer(-3, 6)) +
                             draw_integer(-3, 3) / 3);
      game_literal += (j == 0 ? "" : ",") + std::to_string(game_weights[j]);
      weights.push_back(std::to_string(unit_weights[j]));
      objective += std::abs(unit_weights[j]);
    }
    bool is_equivalent = true;
    for (int x = 0; x < 1 << voter_count; ++x) {
      int coalition_weight = 0, score = 0;
      for (int j = 0; j < voter_count; ++j) {
        coalition_weight += (x >> j & 1) * game_weights[j];
        score += (x >> j & 1) * unit_weights[j];
      }
      is_equivalent &= (coalition_weight >= quota) == (score > threshold);
    }
    Json certificate = make_certificate(voter_count, {{"game", game_literal + "]"}});
    certificate.update({{"kind", "integer-weights"},
                        {"verdict", "found"},
                        {"weights", weights},
                        {"threshold", std::to_string(threshold)},
                        {"minimize", "sum"},
                        {"objective", std::to_string(objective)},
                        {"optimal", false}});
    if (objective == 0) certificate["optimal"] = true;
    REQUIRE(is_accepted(certificate) == is_equivalent);
    equivalent_count += is_equivalent ? 1 : 0;
  }
  CHECK((equivalent_count > 100 && equivalent_count < 400));
}

TEST_CASE("The order conflict check matches enumeration of all monomials") {
  // Parity of three inputs among five. Its polynomial is correct, so only the conflict matters.
  Json certificate = make_certificate(5, {{"ones", "96969696"}});
  certificate.update({{"kind", "order"}, {"order", 3}, {"threshold", "0"}});
  for (const auto& [inputs, coefficient] :
       std::vector<std::pair<std::vector<int>, int>>{{{1}, 1},
                                                     {{2}, 1},
                                                     {{3}, 1},
                                                     {{1, 2}, -2},
                                                     {{1, 3}, -2},
                                                     {{2, 3}, -2},
                                                     {{1, 2, 3}, 4}}) {
    certificate["terms"].push_back(
        {{"inputs", inputs}, {"coefficient", std::to_string(coefficient)}});
  }
  std::mt19937 random(3);
  int valid_count = 0;
  for (int trial = 0; trial < 500; ++trial) {
    // The last two inputs are functions of the first three, which are often linear or constant.
    const auto draw_truth_table = [&] {
      return std::array{0x00, 0xff, 0xaa, 0x33, 0xf0, 0x88, 0x66}[random() % 7];
    };
    const int fourth_input = draw_truth_table(), fifth_input = draw_truth_table();
    std::vector<int> rows;
    certificate["conflict"] = Json::array();
    for (int x = 0; x < 8; ++x) {
      rows.push_back(x | (fourth_input >> x & 1) << 3 | (fifth_input >> x & 1) << 4);
      certificate["conflict"].push_back({{"row", rows[x] + 1}, {"multiplier", "1"}});
    }
    bool has_zero_moments = true;
    for (unsigned monomial = 0; monomial < 32; ++monomial) {
      int sum = 0;
      for (const int x : rows) sum += (x & monomial) == monomial ? 2 * (0x96 >> x % 8 & 1) - 1 : 0;
      has_zero_moments &= std::popcount(monomial) >= 3 || sum == 0;
    }
    REQUIRE(is_accepted(certificate) == has_zero_moments);
    valid_count += has_zero_moments ? 1 : 0;
  }
  CHECK((valid_count > 100 && valid_count < 400));
}
