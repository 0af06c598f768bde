#include "features/integerize/knapsack_oracle.hpp"

#include "features/integerize/game_oracle.hpp"
#include "test_support/catch.hpp"
#include "test_support/random.hpp"

using namespace percert;

TEST_CASE("The knapsack oracle agrees with the meet-in-the-middle oracle") {
  testing::Random random(31);
  const Control control;
  for (int trial = 0; trial < 400; ++trial) {
    WeightedVotingGame game{std::vector<Rational>(random.draw_below(13)),
                            random.draw_integer(trial % 9 == 0 ? 80 : 5)};
    for (Rational& voting_weight : game.weights) voting_weight = random.draw_integer(1 + trial % 5);
    std::vector<Integer> weights(game.weights.size());
    for (Integer& weight : weights) weight = random.draw_integer(trial % 7 == 0 ? 70 : 3);
    Expression single_game;
    single_game.add_game(game);
    GameOracle reference_oracle(single_game, control);
    const ClassScoreBounds score_bounds =
        KnapsackOracle(game, control).find_extreme_scores(weights);
    REQUIRE(score_bounds.scores == reference_oracle.find_extreme_scores(weights).scores);
    for (const bool is_winning : {false, true}) {
      REQUIRE((!score_bounds.scores[is_winning] ||
               reference_oracle.is_winning(score_bounds.rows[is_winning]) == is_winning));
    }
  }
}
