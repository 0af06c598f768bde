"""A model's keys are applied or rejected, and exported C never returns an incorrect class."""

import itertools
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from command_support import CASES, get_answer, get_error_code, read_json, run_percert, write_json

AND_UNIT = {"weights": [1, 1], "threshold": 1.5}
NETWORK = {"format": "percert-network", "version": 1, "inputs": 2}


@pytest.fixture(autouse=True)
def copy_cases(working_directory):
    shutil.copytree(CASES, working_directory, dirs_exist_ok=True)


def test_intercept_key_is_rejected():
    process = run_percert("predict intercept_model.json and_ab.csv")
    assert process.returncode == 2
    assert '"intercept"' in process.stderr


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("bias", -1),
        ("Bias", "1/2"),
        ("biases", [0, 1]),
        ("intercept_", [-1.5]),
        ("b", 2),
        ("offset", 1),
        ("scaler", {"mean": [1, 1]}),
        ("coef_", [1, 2]),
        ("features", ["b", "a"]),
        ("Activation", "tanh"),
        ("params", {"bias": -1.5}),
        ("x_mean", [1, 1]),
        ("sigma", [2, 2]),
        ("comparison", ">="),
        ("classes", [1, 0]),
    ],
)
def test_key_that_would_change_decisions_is_rejected(key, value):
    extra = {key: value}
    for model in [
        AND_UNIT | extra,
        {"results": [AND_UNIT | extra]},
        {"results": [AND_UNIT]} | extra,
        NETWORK | {"layers": [[AND_UNIT | extra]]},
        NETWORK | {"layers": [[AND_UNIT]]} | extra,
    ]:
        write_json("model.json", model)
        process = run_percert("predict model.json and_ab.csv")
        assert process.returncode == 2
        assert f'"{key}"' in process.stderr


def test_descriptive_keys_are_ignored():
    extra = {"bias": 0, "fit_intercept": True, "accuracy": 0.9, "metadata": {"intercept": 3}}
    write_json("model.json", AND_UNIT | extra)
    assert get_answer("predict model.json and_ab.csv")["errors"] == 0


def test_a_single_unit_applies_its_outputs():
    outputs = [{"label": "y", "positive": "0", "negative": "1"}]
    write_json("model.json", AND_UNIT | {"outputs": outputs})
    assert get_answer("predict model.json and_ab.csv")["errors"] == 4


@pytest.mark.parametrize("form", ["saved.json", "answer.json", "proof.json"])
def test_binary_input_model_rejects_other_values(form):
    answer = get_answer("integerize real_model.json -o saved.json --certificate proof.json")
    assert answer["binary_inputs_only"] is True
    write_json("answer.json", answer)
    assert get_answer(f"predict {form} and_ab.csv")["outputs"] == [0, 0, 1, 1]
    for command in [
        f"predict {form} real_rows.csv",
        f"equivalent {form} real_model.json --on real_rows.csv",
        f"integerize {form} --on real_rows.csv",
        f"train device.csv --frozen {form}",
    ]:
        process = run_percert(command)
        assert get_error_code(process) == "input_mismatch", command
    assert run_percert(f"train device.csv --init {form}").returncode == 0


@pytest.mark.parametrize("command", ["two-layer", "order"])
def test_monomial_network_rejects_nonbinary_values(command):
    get_answer(f"{command} xor_ab.csv -o saved.json")
    assert get_answer("predict saved.json xor_ab.csv")["errors"] == 0
    assert run_percert("predict saved.json real_rows.csv").returncode == 2


@pytest.mark.parametrize("command", ["separable", "integerize"])
def test_model_fitted_to_binary_rows_accepts_other_values(command):
    get_answer(f"{command} and_ab.csv -o saved.json")
    assert len(get_answer("predict saved.json real_rows.csv")["outputs"]) == 3


def test_export_rejects_a_wider_range_for_a_binary_model():
    get_answer("integerize real_model.json -o saved.json")
    write_json("saved.json", read_json("saved.json") | {"input_range": [0, 9]})
    assert run_percert("export saved.json --to c").returncode == 2


DRIVER = r"""
#include <stdio.h>
#include "model.h"
int main(void) {
  long long a, b;
  while (scanf("%lld,%lld", &a, &b) == 2) {
    const percert_model_input x[] = {(percert_model_input)a, (percert_model_input)b};
    printf("%d\n", percert_model_predict(x));
  }
}
"""


def make_device_model(low, high, weights):
    unit = {"weights": weights, "threshold": 3}
    return unit | {"input_scale": 1, "input_range": [low, high]}


MACHINE = NETWORK | {
    "activation": "argmax",
    "layers": [[{"weights": w, "threshold": 1} for w in ([2, -1], [-1, 2], [1, 1])]],
    "input_scale": 1,
    "input_range": [-20, 20],
}


@pytest.mark.parametrize(
    "source",
    [
        "device.csv",
        "real_model.json",
        make_device_model(0, 255, [3, -2]),
        make_device_model(-128, 5, [-128, 127]),
        make_device_model(-300, 20_000, [7, -9]),
        make_device_model(5, 70_000, [30_000, -1]),
        make_device_model(-(2**40), 2**40, [2**21, -(2**21)]),
        make_device_model(-(2**63), 2**63 - 1, [1, 0]),
        MACHINE,
    ],
)
def test_exported_c_at_the_extremes_of_its_input_type(source):
    if isinstance(source, str):
        get_answer(f"integerize {source} -o model.json")
    else:
        write_json("model.json", source)
    get_answer("export model.json --to c -o model.h")
    Path("main.c").write_text(DRIVER)
    flags = "-std=c99 -Wall -Wextra -pedantic -Werror -fsanitize=undefined -fno-sanitize-recover"
    subprocess.run(["cc", *flags.split(), "main.c", "-o", "main"], check=True)

    header = Path("model.h").read_text()
    unsigned, bits = re.search(r"typedef (u?)int(\d+)_t percert_model_input", header).groups()
    type_min = 0 if unsigned else -(2 ** (int(bits) - 1))
    type_max = type_min + 2 ** int(bits) - 1
    low, high = map(int, read_json("model.json")["input_range"])
    candidates = {type_min, type_max, low - 1, low, high, high + 1, 0, 1, 64}
    values = sorted(value for value in candidates if type_min <= value <= type_max)
    rows = [*itertools.product(values, repeat=2)]
    valid_rows = [row for row in rows if low <= min(row) and max(row) <= high]

    def format_rows(rows):
        return "".join(f"{a},{b}\n" for a, b in rows)

    Path("rows.csv").write_text("a,b\n" + format_rows(valid_rows))
    outputs = get_answer("predict model.json rows.csv")["outputs"]
    classes = [output.index(1) if isinstance(output, list) else output for output in outputs]
    expected = dict(zip(valid_rows, classes, strict=True))
    actual = subprocess.check_output(["./main"], input=format_rows(rows), text=True).split()
    assert [*map(int, actual)] == [expected.get(row, -1) for row in rows]


def test_pla_and_game_literal_parsing():
    assert get_answer("equivalent phase_out.pla expr:a&b")["verdict"] == "equivalent"
    results = get_answer("separable short_ob.pla")["results"]
    assert [result["verdict"] for result in results] == ["separable", "separable"]
    process = run_percert("integerize game:[1500;1,000,700,600]")
    assert process.returncode == 2
    assert '"000"' in process.stderr
