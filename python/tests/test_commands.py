"""Compares the Python functions with the executable."""

import inspect
import json
import pickle
import shlex
import typing
from fractions import Fraction
from pathlib import Path

import percert
import pytest
from command_cases import (
    AND,
    CALLS,
    IRIS,
    ROOT,
    TWO_BIT_INPUTS,
    XOR,
    expect_input_error,
    format_flags,
    run_executable,
)
from percert._options import get_declared_options

COMMANDS = percert._native.get_command_names()


def remove_timings(value):
    if isinstance(value, dict):
        return {key: remove_timings(item) for key, item in value.items() if key != "seconds"}
    return [*map(remove_timings, value)] if isinstance(value, list) else value


@pytest.mark.parametrize("command", COMMANDS)
def test_keywords_match_the_declared_options(command):
    function = getattr(percert, command.replace("-", "_"))
    own_keywords = inspect.signature(function).parameters.keys() - {"options"}
    (shared_keywords,) = typing.get_args(typing.get_type_hints(function)["options"])
    python_only_keywords = {"y", "floats", "among", "invariant"}
    # backprop declares --certificate only to report the alternative.
    options = get_declared_options(command).keys() - (
        {"certificate"} if command == "backprop" else set()
    )
    assert (own_keywords | shared_keywords.__optional_keys__) - python_only_keywords == options
    keyword_only = {
        n for n, p in inspect.signature(function).parameters.items() if p.kind == p.KEYWORD_ONLY
    }
    assert [name for name in keyword_only if name not in function.__doc__] == []


def test_calls_cover_every_command():
    assert {name.replace("_", "-") for name, _, _ in CALLS} | {"verify"} == {*COMMANDS}


@pytest.mark.parametrize(("name", "arguments", "options"), CALLS)
def test_function_result_equals_command_output(name, arguments, options):
    result = getattr(percert, name)(*arguments, **options)
    command_line = [name.replace("_", "-"), *arguments, *format_flags(options)]
    process = run_executable(*command_line, "--json")
    assert remove_timings(json.loads(result.json())) == remove_timings(json.loads(process.stdout))
    assert result.exit_code == process.returncode
    for key in ("verdict", "outcome"):
        assert getattr(result, key, None) == json.loads(process.stdout).get(key)
    if "race" not in options:
        assert str(result).partition("Hint: ")[0] == run_executable(*command_line).stdout


@pytest.mark.parametrize(
    "name", ["separable", "train", "adaline", "backprop", "order", "two_layer"]
)
def test_lazy_outputs_equal_command_files(name, tmp_path):
    options = {"max_epochs": 20} if name in ("adaline", "backprop") else {}
    source = "hex:e8" if name == "separable" else "hex:96"
    result = getattr(percert, name)(source, **options)
    model, plot_path = tmp_path / "model.json", tmp_path / "plot.svg"
    run_executable(
        name.replace("_", "-"), source, *format_flags(options), "-o", model, "--plot", plot_path
    )
    assert result.model == model.read_text()
    assert result.svg() == plot_path.read_text()


def test_lazy_plot_of_runs_with_different_lengths(tmp_path):
    options = {"max_epochs": 30, "shuffle": True, "init": "random", "seed": 3}
    percert.train(IRIS, **options, plot=tmp_path / "run.svg")
    assert percert.train(IRIS, **options).svg() == (tmp_path / "run.svg").read_text()


@pytest.mark.parametrize("command", COMMANDS)
def test_help_example_runs(command, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    lines = run_executable(command, "--help").stdout.partition("Example:")[2].strip().splitlines()
    assert shlex.split(lines[-1])[:2] == ["percert", command]
    for line in lines:
        process = run_executable(*shlex.split(line)[1:], cwd=tmp_path)
        assert process.returncode == 0, process.stdout + process.stderr


@pytest.mark.parametrize(
    ("options", "expected_references"),
    [
        ({"ties": "negative"}, ["ties=", "no_bias=True"]),
        ({"prefix": True, "multiclass": "joint"}, ['multiclass="joint"', "prefix"]),
        ({"window": 0}, ['window: "0"']),
        ({"backend": "--repair"}, ['backend: "--repair"']),
        ({"time_limit": -1}, ["time_limit: -1"]),
        ({"window": 2, "output": "m.json"}, ["output=", "window="]),
    ],
)
def test_errors_name_keywords(options, expected_references):
    with pytest.raises(percert.InputError) as exception_info:
        percert.separable(TWO_BIT_INPUTS, AND, **options)
    error = pickle.loads(pickle.dumps(exception_info.value))
    assert error.code == "invalid_option"
    assert error.option in options
    assert [text for text in expected_references if text not in str(error)] == []


def test_option_rendering_preserves_user_text():
    with pytest.raises(percert.InputError, match="x --prefix") as exception_info:
        percert.separable(IRIS, label="x --prefix")
    assert exception_info.value.code == "unknown_name"


@pytest.mark.parametrize(
    "options",
    [
        {"max_margn": True},
        {"max_margin": "no"},
        {"certificate": True},
        {"window": [1]},
        {"label": True},
    ],
)
def test_invalid_keyword_name_or_type_raises(options):
    with pytest.raises(TypeError, match=next(iter(options))):
        percert.separable(TWO_BIT_INPUTS, AND, **options)


def test_missing_input_raises():
    with pytest.raises(TypeError, match=r"X: .*required"):
        percert.separable(None)


def test_float_option_is_decimal_unless_binary_is_requested():
    assert percert.train(TWO_BIT_INPUTS, AND, rate=0.1).run.rate == Fraction(1, 10)
    assert percert.train(TWO_BIT_INPUTS, AND, rate=0.1, floats="binary").run.rate == Fraction(0.1)
    assert percert.train(TWO_BIT_INPUTS, XOR, max_epochs=1e3).outcome == "cycled"


def test_list_options_preserve_commas_and_column_names():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"a,b": [0, 1], "1": [5, 5], "c": [1, 1], "y": [False, True]})
    assert percert.separable(frame, features=["a,b", "c"]).feature_names == ["a,b", "c"]
    assert percert.separable(frame, features="1").feature_names == ["1"]
    assert percert.separable(frame, features=1).feature_names == ["a,b"]
    assert percert.separable(frame, positive=False).weights[0] < 0
    with pytest.raises(percert.InputError, match='as a string, "2"'):
        percert.separable(pandas.DataFrame(TWO_BIT_INPUTS), label=1)


def test_unwritten_output_warns(tmp_path):
    with pytest.warns(RuntimeWarning, match=r"unit\.json"):
        percert.separable(TWO_BIT_INPUTS, XOR, output=tmp_path / "unit.json")
    assert [*tmp_path.iterdir()] == []


def test_diagnose_accepts_separate_labels():
    assert percert.diagnose(TWO_BIT_INPUTS, AND).separation == "complete"
    with pytest.raises(percert.InputError, match="label="):
        percert.diagnose(TWO_BIT_INPUTS)


def test_path_object_is_never_an_option_keyword(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    percert.train(TWO_BIT_INPUTS, AND).save("zero")
    assert percert.train(TWO_BIT_INPUTS, AND, init=Path("zero")).updates == 0
    assert percert.train(TWO_BIT_INPUTS, AND, init="zero").updates > 0


def test_rows_are_rejected_as_a_model():
    with pytest.raises(TypeError, match="init:"):
        percert.train(TWO_BIT_INPUTS, AND, init=[1, 2])
    with expect_input_error("missing_value"):
        percert.predict({"w": [1, 2]}, TWO_BIT_INPUTS)


def test_empty_hidden_layers_and_infinite_time_limit():
    assert percert.backprop(TWO_BIT_INPUTS, AND, hidden=[], time_limit=float("inf")).hidden == []


def test_uncommitted_files_are_removed(tmp_path):
    files = {name: tmp_path / f"{name}.svg" for name in ("trace", "plot", "output", "certificate")}
    result = percert.train(IRIS, time_limit=0, **files)
    with pytest.raises(percert.InputError) as exception_info:
        percert.train(IRIS, label="absent", **files)
    assert (result.outcome, exception_info.type, [*tmp_path.iterdir()]) == (
        "undecided",
        percert.InputError,
        [],
    )


def test_plot_of_a_long_run_samples_its_epochs():
    result = percert.train(IRIS, max_epochs=5001)
    assert max(run.epochs for run in result.results) == 5001
    assert result.svg().count(">epoch<") >= 3


@pytest.mark.parametrize("name", [" a", "a ", "name:a"])
def test_column_name_never_selects_another_column(name):
    frame = pytest.importorskip("pandas").DataFrame({"a": [1, 1], name: [0, 1], "y": [0, 1]})
    for features in (name, [name]):
        assert percert.separable(frame, features=features).verdict == "separable"


def test_floats_accepts_none_and_options_is_not_a_keyword():
    assert percert.train(TWO_BIT_INPUTS, AND, rate=0.1, floats=None).run.rate == Fraction(1, 10)
    with pytest.raises(TypeError, match="options:"):
        percert.separable(TWO_BIT_INPUTS, AND, options={"max_margin": True})
