"""No key under `unchecked` changes what `verify` compares, or the model in a verified file."""

import copy
import json
import shutil
from pathlib import Path

import pytest
from command_support import CASES, FIXTURES, get_answer, read_json, run_percert, write_json
from test_fixtures import CERTIFICATES

# Certificates of version 0.1.0: each one's input, and the table that its model is applied to.
STORED = {
    f"certificates/{kind}.json": (source, source if source.endswith(".csv") else "inputs/xor.csv")
    for kind, (source, _) in CERTIFICATES.items()
} | {
    "derived/scaled.json": ("inputs/fruit.csv", "inputs/fruit.csv"),
    "derived/decided.json": ("inputs/xor.csv", "inputs/xor.csv"),
    "derived/frozen.json": ("inputs/xor.csv", "inputs/xor.csv"),
    "derived/regression.json": ("inputs/xor.csv", "inputs/xor.csv"),
}

# Values for keys that a certificate may lack.
INJECTED = {
    "threshold_scale": "1/2",
    "feature_names": ["b", "a"],
    "weights": ["-1", "-1"],
    "threshold": "7",
    "outputs": [{"label": "y", "positive": "0", "negative": "1"}],
    "activation": "argmax",
    "binary_inputs_only": False,
}


@pytest.fixture(autouse=True)
def copy_inputs(working_directory):
    shutil.copytree(FIXTURES, working_directory, dirs_exist_ok=True)
    shutil.copytree(CASES, working_directory, dirs_exist_ok=True)


def mutate_value(value):
    """Yields copies of a JSON value that differ from it in one key or entry."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int | float):
        yield value + 1
    elif isinstance(value, str):
        yield value + "0"
    elif isinstance(value, list) and value:
        if value != value[::-1]:
            yield value[::-1]
        yield from ([*value[:-1], last] for last in mutate_value(value[-1]))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield {other_key: value[other_key] for other_key in value if other_key != key}
            yield from (value | {key: mutated} for mutated in mutate_value(item))


def mutate_unchecked(unchecked):
    yield from mutate_value(unchecked)
    yield from (unchecked | {key: value} for key, value in INJECTED.items())
    yield unchecked | {"input_scale": "2", "threshold_scale": "2", "input_range": ["0", "999"]}
    options = unchecked["input"].get("options", {}) | {"regression": True}
    yield unchecked | {"input": unchecked["input"] | {"options": options}}


def read_model_views(path, table):
    """Return what each model-reading command reads from `path`; None where it rejects the file."""

    def get_answer_value(command, key):
        process = run_percert(command + " --json")
        assert process.returncode in (0, 2, 3), process.stderr
        return None if process.returncode == 2 else json.loads(process.stdout).get(key)

    outputs = get_answer_value(f"predict {path} {table} --no-label", "outputs")
    if outputs is None:
        return [None] * 4
    header = get_answer_value(f"export {path} --to c", "text")
    return [
        outputs,
        header and header[header.index("static const") : header.index("/* Reads")],
        get_answer_value(f"train {table} --init {path} --max-epochs 0", "threshold"),
        get_answer_value(f"equivalent {path} original.json --on {table}", "verdict"),
    ]


@pytest.mark.parametrize("path", STORED)
def test_a_mutation_is_rejected_or_changes_nothing(path):
    source, table = STORED[path]
    certificate = read_json(path)
    del certificate["unchecked"]["seconds"]
    write_json("original.json", certificate)
    claim = get_answer(f"verify original.json {source}")["claim"].split("Its rows")[0]
    expected_views = read_model_views("original.json", table)
    for unchecked in mutate_unchecked(certificate["unchecked"]):
        write_json("mutated.json", certificate | {"unchecked": unchecked})
        process = run_percert(f"verify mutated.json {source}")
        assert process.returncode in (0, 1, 2), process.stderr
        if process.returncode != 0:
            continue
        assert process.stdout.startswith(claim)
        views = read_model_views("mutated.json", table)
        for view, expected in zip(views, expected_views, strict=True):
            assert view is None or view == expected or expected is None, unchecked
        assert expected_views[0] is not None or views[0] is None, unchecked


@pytest.mark.parametrize(
    ("path", "key", "value"),
    [
        ("certificates/separator.json", "negative", "yes"),
        ("certificates/separator.json", "binary_inputs", True),
        ("certificates/separator.json", "text_columns", [{"name": "colour", "values": ["red"]}]),
        ("derived/scaled.json", "input_scale", "1000"),
        ("derived/scaled.json", "threshold_scale", "1"),
        ("certificates/integer-network.json", "input_range", ["0", "9"]),
    ],
)
def test_a_false_description_of_the_model_is_rejected(path, key, value):
    certificate = read_json(path)
    certificate["unchecked"][key] = value
    write_json("mutated.json", certificate)
    process = run_percert(f"verify mutated.json {STORED[path][0]}")
    assert process.returncode == 1
    assert f"unchecked.{key}" in process.stdout


def test_forged_certificates_are_rejected():
    assert run_percert("verify relabelled_certificate.json xor_ab.csv").returncode == 1
    assert run_percert("verify rescaled_certificate.json and_ab.csv").returncode == 1
    assert run_percert("predict rescaled_certificate.json and_ab.csv").returncode == 2


IDENTITY = [{"weights": ["1", "0"], "threshold": "0"}, {"weights": ["0", "1"], "threshold": "0"}]


@pytest.mark.parametrize(
    "command", ["separable", "train", "integerize", "order", "two-layer", "adaline"]
)
@pytest.mark.parametrize("forged_input", ["xor_ab.csv", "expr:a^b"])
def test_unchecked_cannot_relabel_the_input(command, forged_input):
    get_answer(f"{command} and_ab.csv --certificate proof.json")
    certificate = read_json("proof.json")
    for forged in [
        {"decisions": {"of": "expr:a&b", "on": "and_ab.csv", "options": {}}},
        {"decisions": {"of": "proof.json", "on": "x", "options": {"no_label": True}}},
        {"fixed_layers": [IDENTITY]},
    ]:
        mutated = copy.deepcopy(certificate)
        mutated["unchecked"]["input"] |= forged
        write_json("mutated.json", mutated)
        assert run_percert(f"verify mutated.json {forged_input}").returncode == 1, forged


def test_options_cannot_select_another_label_or_output():
    Path("two_labels.csv").write_text("0,0,0,0\n0,1,0,1\n1,0,0,1\n1,1,1,0\n")
    for source, options, old_name, name in [
        ("two_labels.csv", "--label 3 --ignore 4", "x3", "x4"),
        ("hex:8,6", "--output-index 1", "y1", "y2"),
    ]:
        get_answer(f"separable {source} {options} --certificate proof.json")
        get_answer(f"verify proof.json {source}")
        text = Path("proof.json").read_text()
        Path("proof.json").write_text(text.replace(f'"{old_name}"', f'"{name}"'))
        assert run_percert(f"verify proof.json {source}").returncode == 1


def test_the_first_index_of_a_libsvm_file_is_compared():
    Path("one_based.svm").write_text("1 1:1\n0 2:1\n")
    Path("zero_based.svm").write_text("1 0:1\n0 1:1\n")
    get_answer("separable one_based.svm --certificate proof.json")
    assert run_percert("verify proof.json zero_based.svm").returncode == 1


@pytest.mark.parametrize(
    ("stored", "command", "confirmation"),
    [
        ("function", "expr:a|b --on inputs/and.csv", "--model expr:a|b"),
        ("rounded", "inputs/and.csv --input-scale 1/4", "--input-scale 1/4"),
    ],
)
def test_only_the_checked_part_or_the_user_can_overrule_a_table(stored, command, confirmation):
    assert run_percert(f"verify derived/{stored}.json inputs/and.csv").returncode == 1
    get_answer(f"verify derived/{stored}.json inputs/and.csv {confirmation}")
    get_answer(f"integerize {command} --certificate proof.json")
    assert "stated" in get_answer("verify proof.json inputs/and.csv")["claim"]
    certificate = read_json("proof.json")
    certificate["unchecked"]["input"]["decisions"] |= {"of": "x", "on": "x", "input_scale": "3"}
    write_json("proof.json", certificate)
    get_answer("verify proof.json inputs/and.csv")


def test_stored_certificates_and_models_bind_to_their_inputs():
    get_answer("verify derived/overruled.json models/step.json")
    assert "differ" in get_answer("verify derived/overruled.json inputs/and.csv")["claim"]
    get_answer("verify derived/frozen.json inputs/xor.csv --model models/step.json")
    with Path("inputs/xor.csv").open() as stdin:
        assert run_percert("verify derived/decided.json -", stdin=stdin).returncode == 0
    assert get_answer("predict derived/scaled.json inputs/fruit.csv")["errors"] == 0
    assert get_answer("predict derived/decided.json inputs/xor.csv")["errors"] == 0
    assert get_answer("predict derived/regression.json inputs/xor.csv")["outputs"] == ["1/2"] * 4
    assert get_answer("predict derived/binary-model.json and_ab.csv")["outputs"] == [0, 0, 1, 1]
    assert run_percert("predict derived/binary-model.json real_rows.csv").returncode == 2


def test_an_absent_key_is_compared_by_its_default():
    certificate = read_json("certificates/separator.json")
    assert certificate["unchecked"].pop("binary_inputs") is False
    write_json("mutated.json", certificate)
    source = STORED["certificates/separator.json"][0]
    assert run_percert(f"verify mutated.json {source}").returncode == 1
