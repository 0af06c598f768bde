"""Files that an earlier version wrote must still open, with the same meaning."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests/fixtures"

# For each kind: its input, and a substring of the claim.
CERTIFICATES = {
    "separator": ("inputs/fruit.csv", "Separable:"),
    "conflict": ("inputs/xor.csv", "Not separable: among 4 rows"),
    "widest-margin": ("inputs/fruit.csv", "8/41"),
    "several": ("inputs/line.csv", '"middle". Not separable'),
    "pairs": ("inputs/line.csv", '"low" against "middle". Separable'),
    "linear-machine": ("inputs/line.csv", "Jointly separable"),
    "joint-conflict": ("inputs/mixed.csv", "Not jointly separable"),
    "prefix": ("inputs/xor.csv", "before row 4 are separable"),
    "window": ("inputs/quasi.csv", "exactly the 4 rows"),
    "repair": ("inputs/xor.csv", "Lower bound: 1 row"),
    "diagnosis": ("inputs/quasi.csv", "quasi-complete, with exactly the 2"),
    "training": ("inputs/xor.csv", "cycles from epoch 3 with period 1"),
    "integer-weights": ("game:[39;7^5,1^12]", "The weights are minimal"),
    "too-few-bits": ("game:[5;3,2,2,1]", "Too few bits"),
    "integer-network": ("models/step.json", "Integer network"),
    "order": ("expr:a^b", "Order 2"),
    "two-layer": ("expr:a^b", "over 3 products"),
    "contradiction": ("inputs/both.csv", "rows 1 and 3"),
    "least-squares": ("inputs/fruit.csv", "misclassifies 0 rows"),
}

FRUIT_PREDICTIONS = {"classes": ["no", "no", "yes", "no", "yes", "yes"], "errors": 0}
XOR = {"outputs": [0, 1, 1, 0], "errors": 0}
# For each model: a table, and a subset of predict's answer on it.
MODELS = {
    "unit-answer": ("fruit", FRUIT_PREDICTIONS),
    "regression-answer": ("xor", {"outputs": ["7/32", "1/4", "3/16", "7/32"], "error": "675/1024"}),
    "device": ("fruit", FRUIT_PREDICTIONS),
    "step": ("xor", XOR),
    "sigmoid": ("xor", XOR),
    "argmax": ("line", {"classes": ["low", "middle", "high"], "errors": 0}),
}


@pytest.fixture(autouse=True)
def copy_fixtures(working_directory):
    shutil.copytree(FIXTURES, working_directory, dirs_exist_ok=True)


def get_answer(*arguments):
    return json.loads(subprocess.check_output(["percert", *arguments, "--json"], text=True))


def read_json_files(directory):
    return {path.stem: json.loads(path.read_text()) for path in Path(directory).iterdir()}


def test_every_certificate_kind_has_a_fixture():
    source = "".join(path.read_text() for path in (ROOT / "proofs_check/src").glob("*.cpp"))
    kinds = set(re.findall(r'(?:KindRule\{|kind [=!]= )"([a-z-]+)"', source)) - {"undecided"}
    assert kinds == set(CERTIFICATES)
    assert {name: file["kind"] for name, file in read_json_files("certificates").items()} == {
        kind: kind for kind in kinds
    }


def test_every_activation_has_a_fixture():
    source = "".join(path.read_text() for path in (ROOT / "include/percert").rglob("*.hpp"))
    enumerators = re.search(r"enum class Activation[^{]*\{([^}]*)\}", re.sub("//.*", "", source))[1]
    models = read_json_files("models")
    assert set(models) == set(MODELS)
    for activation in re.findall(r"\w+", enumerators):
        assert models[activation]["activation"] == activation


@pytest.mark.parametrize("kind", CERTIFICATES)
def test_stored_certificate_verifies(kind):
    source, claim = CERTIFICATES[kind]
    path = f"certificates/{kind}.json"
    assert claim in subprocess.check_output(["percert-check", path], text=True)
    assert get_answer("verify", path, source)["verdict"] == "accepted"


@pytest.mark.parametrize("name", MODELS)
def test_stored_model_predicts(name):
    table, expected = MODELS[name]
    actual = get_answer("predict", f"models/{name}.json", f"inputs/{table}.csv")
    assert {key: actual[key] for key in expected} == expected


def test_stored_device_model_exports_its_input_range():
    header = get_answer("export", "models/device.json", "--to", "c")["text"]
    for expected_text in [
        "times 100,",
        "INPUT_MIN (0)",
        "INPUT_MAX (400)",
        "1, 0, 0,",
        "137,",
        "ripe = yes",
    ]:
        assert expected_text in header


def test_a_census_checkpoint_merges_with_a_shard_answer():
    census = get_answer("census", "6", "--merge", "census/checkpoint.json", "census/shard.json")
    assert (census["functions"], census["classes"]) == ("15028134", "1113")


def test_unfinished_census_resumes():
    census = get_answer("census", "8", "--resume", "census/unfinished.json")
    assert (census["functions"], census["classes"]) == ("17561539552946", "2730166")
