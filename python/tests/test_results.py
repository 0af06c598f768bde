"""Results: their values, their pickles, and their use as inputs."""

import json
import pickle
import re
from fractions import Fraction

import percert
import pytest
from command_cases import AND, CALLS, IRIS, ROOT, TWO_BIT_INPUTS, XOR, expect_input_error


def round_trip_pickle(result):
    return pickle.loads(pickle.dumps(result))


@pytest.fixture(params=[lambda result: result, round_trip_pickle], ids=["original", "pickled"])
def transform_result(request):
    return request.param


def iterate_strings(value, key=""):
    if isinstance(value, dict):
        for name, item in dict.items(value):
            yield from iterate_strings(item, key if key == "options" else name)
    elif isinstance(value, list):
        for item in value:
            yield from iterate_strings(item, key)
    elif isinstance(value, str):
        yield key, value


@pytest.mark.parametrize(("name", "arguments", "options"), CALLS)
def test_only_names_and_digests_remain_strings(name, arguments, options):
    result = getattr(percert, name)(*arguments, **options)
    numeric_keys = {
        key
        for key, text in iterate_strings(result.to_dict())
        if re.fullmatch(r"-?\d+(/\d+)?", text)
    }
    assert numeric_keys <= {
        "positive",
        "negative",
        "classes",
        "options",
        "given",
        "plan",
        "checksum",
    }
    assert round_trip_pickle(result).to_dict() == result.to_dict()
    assert str(round_trip_pickle(result)) == str(result)


def test_numbers_are_exact_and_names_are_text(tmp_path):
    table = tmp_path / "names.csv"
    table.write_text("2,weights,y\n0,0,0\n1,1/2,1\n")
    result = percert.separable(table, header=True, max_margin=True)
    assert (result.positive, result.feature_names) == ("1", ["2", "weights"])
    assert result.margin_squared == Fraction(5, 16)
    assert [type(weight) for weight in result.weights] == [int, int]
    assert result.support[0].multiplier == result["support"][0]["multiplier"] > 0
    assert percert.diagnose(table, header=True, label="y").coefficients["weights"] == "aliased"
    assert percert.predict(result, table, header=True).classes == ["0", "1"]
    assert percert.census(3).classes == 10


def test_huge_integers_round_trip():
    large_value = 10**5000 + 1
    result = percert.train(TWO_BIT_INPUTS, AND, rate=Fraction(large_value, 7))
    assert result.weights == [
        weight * Fraction(large_value, 7) for weight in percert.train(TWO_BIT_INPUTS, AND).weights
    ]
    assert percert.predict(
        {"weights": [large_value, -large_value], "threshold": large_value - 1}, TWO_BIT_INPUTS
    ).outputs == [
        0,
        0,
        1,
        0,
    ]


def test_missing_key_error_lists_the_keys():
    with pytest.raises(AttributeError, match=r"weights.*conflict"):
        _ = percert.separable(TWO_BIT_INPUTS, XOR).weights


def test_only_a_verification_has_a_truth_value(transform_result):
    result = transform_result(percert.separable(TWO_BIT_INPUTS, AND))
    with pytest.raises(TypeError):
        bool(result)
    assert result.verify()
    assert result.verify(TWO_BIT_INPUTS, AND).verdict == "accepted"
    assert not result.verify(TWO_BIT_INPUTS, XOR)
    forged_certificate = json.loads(result.certificate) | {"threshold": "100"}
    assert not percert.verify(forged_certificate)


def test_saved_model_and_certificate_are_usable(transform_result, tmp_path):
    result = transform_result(percert.train(TWO_BIT_INPUTS, AND))
    result.save(tmp_path / "model.json")
    result.save_certificate(tmp_path / "proof.json")
    assert percert.predict(tmp_path / "model.json", TWO_BIT_INPUTS).outputs == AND
    assert percert.verify(tmp_path / "proof.json", TWO_BIT_INPUTS, AND)
    with expect_input_error("io_error"):
        result.save(tmp_path / "absent" / "model.json")


def test_unavailable_outputs(transform_result, tmp_path):
    conflict, undecided_result = (
        transform_result(percert.separable(TWO_BIT_INPUTS, XOR)),
        transform_result(percert.separable(IRIS, time_limit=0)),
    )
    assert (conflict.model, undecided_result.certificate, undecided_result.exit_code) == (
        None,
        None,
        3,
    )
    with expect_input_error("unsupported"):
        percert.predict(conflict, TWO_BIT_INPUTS)
    with expect_input_error("unsupported"):
        undecided_result.save_certificate(tmp_path / "proof.json")
    assert [*tmp_path.iterdir()] == []


def test_results_are_inputs(transform_result):
    unit, network = (
        transform_result(percert.train(TWO_BIT_INPUTS, AND)),
        transform_result(percert.two_layer(TWO_BIT_INPUTS, XOR)),
    )
    assert percert.predict(network, TWO_BIT_INPUTS, XOR).errors == 0
    assert percert.equivalent(unit, "hex:8").verdict == "equivalent"
    assert percert.equivalent(unit, network, on=TWO_BIT_INPUTS).row == 2
    assert percert.train(TWO_BIT_INPUTS, AND, init=unit).updates == 0
    assert percert.train(TWO_BIT_INPUTS, XOR, frozen=network).outcome == "converged"
    assert percert.order(network).order == 2
    assert "theorem" in percert.export(unit, to="lean").text
    assert (
        "percert_model" in percert.export(transform_result(percert.integerize(unit)), to="c").text
    )
    shards = [transform_result(percert.census(5, shard=(index, 3))) for index in (1, 2, 3)]
    assert percert.census(5, merge=shards).functions == 94572
    with expect_input_error("missing_value"):
        percert.census(5, merge=shards[:2])


def test_integer_weights_verify_against_the_in_memory_model(transform_result):
    rows = [[0.5, 1], [2, 0.25], [3, 3]]
    result = transform_result(
        percert.integerize({"weights": [0.3, Fraction(1, 3)], "threshold": 0.6}, on=rows)
    )
    assert percert.predict(result, rows).outputs == [0, 1, 1]
    assert result.verify(rows)
    assert not percert.verify(result, rows, model={"weights": [1, 1], "threshold": 5})


def test_result_ignores_later_changes_to_the_array():
    numpy = pytest.importorskip("numpy")
    X, y = numpy.array(TWO_BIT_INPUTS, dtype=numpy.int8), numpy.array(AND, dtype=numpy.uint8)
    result = percert.train(X, y)
    X[:], y[:] = 7, 0
    X.resize((9, 9))  # NumPy raises if the buffer is still borrowed.
    assert result.verify(TWO_BIT_INPUTS, AND)
    assert result.svg() == percert.train(TWO_BIT_INPUTS, AND).svg()


def test_notebook_display():
    result = percert.separable(TWO_BIT_INPUTS, ["<b>", "<b>", "<b>", "c"])
    assert "<img" in result._repr_html_()
    assert "<b>" not in result._repr_html_()
    assert round_trip_pickle(result).svg() == result.svg()
    assert "<img" not in percert.census(2)._repr_html_()


def test_undecided_verification_is_not_a_rejection():
    with pytest.raises(TypeError):
        bool(percert.separable(TWO_BIT_INPUTS, AND).verify(time_limit=0))


def test_model_weights_are_positional():
    pandas, numpy = pytest.importorskip("pandas"), pytest.importorskip("numpy")
    unit = {"weights": pandas.Series([1, 1]), "threshold": numpy.array(1.5)}
    assert percert.predict(unit, TWO_BIT_INPUTS).outputs == AND
    for weights in ({2, 1}, pandas.Series({"b": 2, "a": 1})):
        with expect_input_error("invalid_value"):
            percert.predict(unit | {"weights": weights}, TWO_BIT_INPUTS)


@pytest.mark.parametrize("classes", [2, 3])
def test_class_name_with_a_comma_is_not_split(classes):
    rows, labels = [[0, 0], [5, 0], [0, 5]], ["Paris", "Paris, TX", "Rome"]
    model = percert.separable(rows[:classes], labels[:classes])
    assert percert.predict(model, rows[:1], ["Paris"]).errors == 0
    assert percert.predict(model, rows[1:2], ["Paris"]).errors == 1


def test_pickle_of_version_0_1_loads():
    result = pickle.loads((ROOT / "tests/fixtures/python/result.pickle").read_bytes())
    assert (result.verdict, result.weights) == ("separable", [2, 2])
    assert percert.predict(result, TWO_BIT_INPUTS).outputs == AND
    assert result.verify(TWO_BIT_INPUTS, AND)
    with pytest.raises(percert.InputError):
        result.svg()
