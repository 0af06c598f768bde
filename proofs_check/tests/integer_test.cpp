#include "test_support.hpp"

TEST_CASE("integer weights must preserve the decisions and match the objective") {
  const Json certificate = load_example("integer_weights");
  expect_accepted(certificate, "", "The weights are minimal");
  expect_rejected(certificate, "'verdict': 'separable'", "verdict");
  expect_rejected(certificate, "'threshold': '2'", "keeps-decisions");
  expect_rejected(certificate, "'threshold': '0'", "keeps-decisions");
  expect_rejected(certificate, "'quota': '1'", "quota");
  expect_rejected(certificate, "'objective': '1'", "objective");
  expect_rejected(certificate, "'minimize': 'mean'", "objective");
  expect_accepted(certificate, "'bits': 2");
  expect_rejected(certificate, "'bits': 1", "bits");
  expect_rejected(certificate, "'bits': 0", "bits");
  expect_rejected(certificate, "'optimal': false", "optimal");
  const std::string no_tree_edit = "'tree': null, 'types': null, 'preserve_types': null, ";
  expect_rejected(certificate, no_tree_edit + "'lower_bound': null", "optimal");
  expect_rejected(certificate, no_tree_edit + "'optimal': false", "unknown-key");
  expect_accepted(certificate, no_tree_edit + "'lower_bound': null, 'optimal': false");
}

TEST_CASE("a problem's source is validated and printed with the claim") {
  const Json certificate = load_example("integer_weights");
  expect_accepted(certificate, "'problem/source': {'model': 'm.json', 'table': 't.csv'}",
                  "decisions of \"m.json\"");
  CHECK(expect_accepted(certificate, "'problem/source': {'input_scale': '5/2'}")
            .source.value()
            .input_scale == "5/2");
  expect_rejected(certificate, "'problem/source': {'model': 'm.json'}", "missing-key");
  expect_rejected(certificate, "'problem/source': {'model': '', 'table': 't.csv'}", "source");
  expect_rejected(certificate, "'problem/source': {'input_scale': '0'}", "source");
  expect_rejected(certificate, "'problem/source': {'other': '1'}", "unknown-key");
}

TEST_CASE("a declared input range must contain every row") {
  const Json certificate = Json::parse(R"({
    "format": "percert-certificate", "version": 1,
    "problem": {"feature_names": ["a"], "outputs": [{"label": "y", "positive": "1"}],
                "rows": [{"row": 1, "y": "0", "x": "0"}, {"row": 2, "y": "1", "x": "1.34"}]},
    "kind": "separator", "verdict": "separable", "weights": ["2"], "threshold": "1"})");
  const auto declare_range = [](const std::string& scale, int min_value, int max_value) {
    return "'problem/source': {'input_range': {'scale': '" + scale + "', 'min': '" +
           std::to_string(min_value) + "', 'max': '" + std::to_string(max_value) + "'}}";
  };
  expect_accepted(certificate, declare_range("10", 0, 13), "0 to 13");
  expect_rejected(certificate, declare_range("10", 0, 12), "input-range");
  expect_rejected(certificate, declare_range("10", 1, 13), "input-range");
  expect_rejected(certificate, declare_range("100", 0, 13), "input-range");
  expect_rejected(certificate, declare_range("0", 0, 13), "input-range");
  expect_rejected(load_example("integer_weights"), declare_range("1", 0, 1), "input-range");
}

TEST_CASE("a branching tree must be complete, and each leaf must prove the bound") {
  const Json certificate = load_example("integer_weights");
  for (const std::size_t node_index : {0, 1, 2}) {
    Json pruned_certificate = certificate;
    pruned_certificate["tree"].erase(node_index);
    expect_rejected(pruned_certificate, "", node_index == 0 ? "leaf-split" : "tree-shape");
  }
  expect_rejected(certificate, "'tree': []", "tree-shape");
  expect_rejected(certificate, "'tree/3': {'sum': []}", "tree-shape");
  expect_rejected(certificate, "'tree/0/form': ['1', '0']", "split-form");
  expect_rejected(certificate, "'tree/0/form/0': '1/2'", "number");
  expect_rejected(certificate, "'tree/0/at_most': '1'", "leaf-bound");
  expect_rejected(certificate, "'tree/1/sum/2/split': 2", "leaf-split");
  expect_rejected(certificate, "'tree/1/sum/2/split': 0", "leaf-split");
  expect_rejected(certificate, "'tree/1/sum/0/multiplier': '2'", "leaf-threshold");
  expect_rejected(certificate, "'tree/1/sum/2/multiplier': '-1'", "positive-multiplier");
  expect_rejected(certificate, "'tree/1/sum/0/row': 5", "known-row");
  expect_rejected(certificate, "'tree/2': {'sum': []}", "leaf-bound");
  expect_rejected(certificate, "'lower_bound': '3'", "leaf-bound");
  expect_rejected(certificate, "'lower_bound': '0', 'optimal': false", "leaf-bound");
  expect_rejected(certificate, "'minimize': 'max', 'objective': '1'", "leaf-bound");
  expect_accepted(certificate, "'minimize': 'max', 'objective': '1', 'lower_bound': '1'",
                  "The weights are minimal");
}

TEST_CASE("an order within a type needs interchangeable inputs") {
  const Json certificate = load_example("integer_weights");
  const std::string unequal_weights_edit =
      "'weights/0': '2', 'threshold': '2', 'quota': '3', 'objective': '3', 'optimal': false";
  expect_accepted(certificate, unequal_weights_edit);
  expect_rejected(certificate, unequal_weights_edit + ", 'preserve_types': true", "preserve-types");
  expect_rejected(certificate, "'problem/outputs/0/ones': 'a', 'weights/0': '2', 'objective': '3'",
                  "interchangeable");
  expect_rejected(certificate, "'types': []", "leaf-order");
  expect_rejected(certificate, "'types': [{'inputs': [1]}, {'inputs': [2]}]", "leaf-order");
  expect_rejected(certificate, "'types/0/inputs': [2, 1]", "leaf-order");
  expect_accepted(certificate, "'types/0/inputs': [2, 1], 'preserve_types': true",
                  "within each listed type");
  expect_rejected(certificate, "'types/0/inputs': [1, 2, 1]", "types");
  expect_rejected(certificate, "'types/0/inputs': [1, 3]", "types");
  expect_rejected(certificate, "'problem/outputs/0/cares': 'f'", "types");
  expect_rejected(load_example("too_few_bits"), "'types/0': {'inputs': [1]}", "types");
}

TEST_CASE("a compound game is equivalent to its truth table") {
  const Json certificate =
      apply_edits(load_example("integer_weights"), "'problem/outputs/0/ones': null");
  const auto make_game_edit = [](const std::string& text) {
    return "'problem/outputs/0/game': '" + text + "'";
  };
  expect_accepted(certificate, make_game_edit("[5;3,4]"));
  expect_accepted(certificate, make_game_edit("[1;1,0] [1;0,1] & [9;1,1] |"));
  expect_rejected(certificate, make_game_edit("[1;1,0] [1;0,1] |"), "keeps-decisions");
  for (const char* const invalid_game :
       {"", "[2;1]", "[2;1,1] &", "[2;1,1] [2;1,1]", "[2;1,1", "2"}) {
    expect_rejected(certificate, make_game_edit(invalid_game), "game");
  }
  expect_rejected(certificate, make_game_edit("[2;1,1]") + ", 'kind': 'separator'", "game");

  Json large_game =
      apply_edits(certificate,
                  "'tree': null, 'types': null, 'preserve_types': null, 'lower_bound': null,"
                  "'optimal': false, 'objective': '15', 'threshold': '14', 'quota': '15'");
  large_game["weights"] = large_game["problem"]["feature_names"] =
      std::vector<std::string>(15, "1");
  expect_accepted(large_game, make_game_edit("[15;1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]"));
  expect_rejected(large_game, make_game_edit("[14;1,1,1,1,1,1,1,1,1,1,1,1,1,1,0]"),
                  "keeps-decisions");

  large_game["weights"] = large_game["problem"]["feature_names"] =
      std::vector<std::string>(40, "1");
  large_game["objective"] = "40";
  std::string repeated_weights;
  for (int voter = 1; voter < 40; ++voter) repeated_weights += "2,";
  expect_accepted(large_game, make_game_edit("[29;" + repeated_weights + "2]"));
  expect_accepted(large_game, make_game_edit("[30;" + repeated_weights + "3]"));
  expect_rejected(large_game, make_game_edit("[28;" + repeated_weights + "2]"), "keeps-decisions");
  expect_rejected(large_game, make_game_edit("[31;" + repeated_weights + "2]"), "keeps-decisions");
  expect_rejected(large_game, make_game_edit("[29;" + repeated_weights + "3]"), "keeps-decisions");
  expect_rejected(large_game, make_game_edit("[30;" + repeated_weights + "1]"), "keeps-decisions");
}

TEST_CASE("a too-few-bits certificate must prove the bound for the full bit width") {
  const Json certificate = load_example("too_few_bits");
  expect_accepted(certificate, "", "Too few bits");
  expect_rejected(certificate, "'bits': 3", "leaf-bound");
  expect_rejected(certificate, "'verdict': 'found'", "verdict");
  expect_rejected(certificate, "'wider/threshold': '2'", "keeps-decisions");
}

TEST_CASE("an integer network must give every label") {
  const Json certificate = load_example("integer_network");
  expect_accepted(certificate, "", "Integer network");
  expect_rejected(certificate, "'layers/0/units/1/threshold': '2'", "keeps-decisions");
  expect_rejected(certificate, "'layers/1/units/0/weights': ['1']", "weight-count");
  expect_rejected(certificate, "'activation': 'argmax'", "layers");
  expect_rejected(certificate, "'layers/1/units': []", "layers");
  expect_rejected(certificate, "'verdict': 'undecided'", "verdict");

  Json linear_machine =
      apply_edits(certificate,
                  "'activation': 'argmax', 'layers/0/units/0/weights': ['0', '0'],"
                  "'problem/outputs/0/ones': '7', 'problem/outputs/1': {'label': 'z', "
                  "'positive': '1', 'ones': '8'}");
  linear_machine["layers"].erase(1);
  expect_accepted(linear_machine, "", "linear machine");
  expect_rejected(linear_machine, "'layers/0/units/1/threshold': '0'", "keeps-decisions");
}
