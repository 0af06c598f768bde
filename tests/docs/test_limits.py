"""The manual states the limits in the code, and input over a limit is rejected cheaply."""

import gzip
import json
import re
import resource
import subprocess
from pathlib import Path

import pytest
from command_support import get_error_code

ROOT = Path(__file__).resolve().parents[2]
MIB = 2**20
UNITS = {"KiB": 2**10, "MiB": MIB, "GiB": 2**30}


def parse_constants(header):
    values = {}
    for name, text in re.findall(
        r"inline constexpr \S+ (\w+) = (.*);", (ROOT / header).read_text()
    ):
        text = re.sub(r"std::\w+\{(\d+)\}|(\d+)L", r"\1\2", text.replace("'", ""))
        values[name] = int(eval(text, {}, values))
    return values


def parse_quantity(text):
    number, _, unit = text.replace(",", "").partition(" ")
    return eval(number.replace("·", "*").replace("^", "**")) * (UNITS[unit] if unit else 1)


def parse_documented_limits(text):
    return {
        name: parse_quantity(quantity)
        for quantity, name in re.findall(r"\| ([^|]+) \| `(\w+)` \|\n", text)
    }


LIMITS = parse_constants("src/support/limits.hpp")


def test_documented_limits_equal_the_constants():
    library_text, checker_text = (
        (ROOT / "docs/reference/limits.md").read_text().split("## The checker")
    )
    assert parse_documented_limits(library_text) == LIMITS
    assert parse_documented_limits(checker_text) == parse_constants(
        "proofs_check/include/percert_check/limits.hpp"
    )


def test_checker_limits_cover_solver_output():
    checker_limits = parse_constants("proofs_check/include/percert_check/limits.hpp")
    for name, required_value in {
        "features": LIMITS["columns"],
        "number_characters": 2 * LIMITS["solution_digits"],
        "exponent": LIMITS["digits"] + LIMITS["exponent"],
        "usual_exponent": LIMITS["exponent"],
        "independent_rows": LIMITS["diagnosis_coefficients"],
        "game_voters": LIMITS["game_voters"],
        "game_sums": max(LIMITS["game_weight_sum"] + 1, 2 ** (LIMITS["cube_inputs"] // 2)),
        "joined_voters": LIMITS["cube_inputs"],
        "joined_games": LIMITS["joined_games"],
    }.items():
        assert checker_limits[name] >= required_value


def format_game(voters, weight=1):
    return f"[{weight};{weight}^{voters}]"


def format_libsvm_classes(count, columns=1):
    return "".join(f"{k} {columns}:{k % 7 + 1}\n" for k in range(count))


def compress_zeros(size):
    return gzip.compress(b"0,0\n" * MIB) * (size // (4 * MIB) + 2)


# For a limit: the command, and a file `in` if it needs one, given the smallest size over it.
OVER_LIMIT_CASES = {
    "columns": lambda n: ("separable in --format libsvm", f"1 1:1\n0 {n}:1\n"),
    "digits": lambda n: ("separable in", f"x,y\n{'7' * n},1\n0,0\n"),
    "exponent": lambda n: ("separable in", f"x,y\n1e{n},1\n0,0\n"),
    "unit_digits": lambda n: (
        "separable in --format libsvm",
        f"1 1:1e-9000\n0 {n // 9000 + 1}:1\n",
    ),
    "gzip_growth": lambda _: ("separable in", compress_zeros(LIMITS["gzip_free_bytes"])),
    "classes": lambda n: ("separable in --format libsvm --label 2", format_libsvm_classes(n)),
    "table_inputs": lambda n: (f"train family:parity:{n}", ""),
    "function_inputs": lambda n: (f"separable family:parity:{n}", ""),
    "function_outputs": lambda n: ("separable in --format pla", f".i 1\n.o {n}\n"),
    "expression_depth": lambda n: (f"separable expr:{'(' * n}a{')' * n}", ""),
    "game_bytes": lambda _: (f"separable game:{format_game(100_000, 10**2000)}", ""),
    "function_cells": lambda _: ("train family:parity:25", ""),
    "weights": lambda n: (f"backprop expr:a^b --hidden {n // 4 + 1}", ""),
    "json_depth": lambda n: ("equivalent in expr:a", '{"a":' * n + "1" + "}" * n),
    "json_keys": lambda n: ("equivalent in expr:a", json.dumps(dict.fromkeys(range(n), 0))),
    "result_bytes": lambda _: ("two-layer family:parity:29", ""),
    "pair_weights": lambda n: (
        f"separable in --format libsvm --multiclass pairs --label {n // (250 * 499) + 2}",
        format_libsvm_classes(500, n // (250 * 499) + 1),
    ),
    "cube_inputs": lambda n: (f"integerize game:{format_game(n)}&{format_game(n, 2)}", ""),
    "weight_bits": lambda n: (f"integerize expr:a --method compact --bits {n}", ""),
    "branching_features": lambda n: (
        "integerize in --format libsvm --method minimal",
        format_libsvm_classes(2, n),
    ),
    "real_characters": lambda n: (
        "integerize in --format json",
        json.dumps({"weights": ["sqrt(2)" + "+1" * (n // 2)], "threshold": "0"}),
    ),
    "smt_inputs": lambda n: (f"export family:parity:{n} --to smt2", ""),
    "census_inputs": lambda n: (f"census {n}", ""),
    "census_file_bytes": lambda n: ("census 3 --merge in", " " * n),
    "conjecture_inputs": lambda n: (f"refute threshold --inputs {n}", ""),
    "conjecture_bytes": lambda n: (f"refute n>{'1' * n}", ""),
    "conjecture_depth": lambda n: (f"refute {'(' * n}threshold{')' * n}", ""),
    "conjecture_bits": lambda n: (f"refute n<2^{n}", ""),
}


@pytest.mark.parametrize("name", OVER_LIMIT_CASES)
def test_input_over_a_limit_is_rejected_cheaply(name, working_directory, can_limit_memory):
    command, content = OVER_LIMIT_CASES[name](LIMITS[name] + 1)
    (working_directory / "in").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    memory = 4 * LIMITS["gzip_free_bytes"] if name == "gzip_growth" else 512 * MIB

    def set_limits():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        if can_limit_memory:
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

    command_line = ["percert", *command.split(), "--threads", "1"]
    process = subprocess.run(command_line, preexec_fn=set_limits, capture_output=True, text=True)
    # A count that is declared in an option or a header is reported with its valid range.
    is_range_error = re.search(r"from \d+ to|between|up to|at most", process.stderr)
    assert get_error_code(process) == "limit_exceeded" or is_range_error, process.stderr
