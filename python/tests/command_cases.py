"""Calls that cover every kind of result, and the executable that they are compared with."""

import subprocess
from pathlib import Path

import percert
import pytest

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
DATA = ROOT / "examples" / "data"
IRIS = DATA / "iris.csv"
XOR_CSV = CASES / "xor.csv"
LOGISTIC = DATA / "wdbc_logistic.json"

TWO_BIT_INPUTS = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, XOR = [0, 0, 0, 1], [0, 1, 1, 0]

CALLS = [
    ("separable", [XOR_CSV], {}),
    ("separable", [IRIS], {"positive": "setosa", "max_margin": True}),
    ("separable", [IRIS], {"multiclass": "pairs"}),
    ("separable", [IRIS], {"multiclass": "joint", "features": [1, 2]}),
    ("separable", [XOR_CSV], {"repair": True}),
    ("separable", [XOR_CSV], {"prefix": True}),
    ("separable", [XOR_CSV], {"window": 3}),
    ("separable", ["hex:e8"], {"backend": "z3"}),
    ("diagnose", [CASES / "quasi_pair.csv"], {"label": "y"}),
    ("train", [XOR_CSV], {"ties": "mistake", "rate": "1/3"}),
    ("train", [CASES / "and.csv"], {"bound": True, "race": True, "shuffle": True, "seed": 4}),
    ("train", [IRIS], {"max_epochs": 5}),
    ("integerize", ["game:[12;4,4,4,2,2,1]"], {}),
    ("integerize", ["game:[2;1,1,0,0]|[2;0,0,1,1]"], {}),
    ("integerize", [CASES / "and.csv"], {"method": "proof"}),
    ("integerize", [CASES / "decimals.csv"], {"input_scale": 10, "input_range": (-99, 99)}),
    ("two_layer", ["expr:a^b"], {"form": "cover"}),
    ("order", ["family:parity:3"], {}),
    ("equivalent", ["expr:a&b", "expr:a|b"], {}),
    ("predict", [LOGISTIC, DATA / "wdbc.csv"], {}),
    ("adaline", [XOR_CSV], {"rate": 0.125, "max_epochs": 3}),
    ("backprop", [XOR_CSV], {"hidden": [3], "max_epochs": 50, "escape": False, "harden": True}),
    ("theorems", [CASES / "and.csv"], {}),
    ("claims", ["equal-weights"], {}),
    ("refute", ["unate -> threshold"], {"inputs": 4}),
    ("census", [4], {"minimize": "max"}),
    ("export", [XOR_CSV], {"to": "smt2"}),
]


def run_executable(*arguments, **options):
    """Run the executable that was built or installed with the package."""
    executable = Path(percert._native.__file__).parents[2] / "percert"
    command = [executable if executable.is_file() else "percert", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def format_flags(options):
    for keyword, value in options.items():
        name = keyword.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{name}" if value else f"--no-{name}"
        else:
            text = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
            yield f"--{name}={text}"


def expect_input_error(code):
    """Returns a context manager that requires an InputError with the given code."""
    return pytest.raises(percert.InputError, check=lambda error: error.code == code)
