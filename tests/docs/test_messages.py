"""Usage errors and the wording of partial results."""

import pytest
from command_support import get_error_code, run_percert


@pytest.mark.parametrize(
    ("name", "suggestion"),
    [("seperable", "separable"), ("integerise", "integerize"), ("equiv", "equivalent")],
)
def test_an_unknown_command_gets_a_suggestion(name, suggestion, working_directory):
    process = run_percert(f"{name} in.csv --json")
    assert get_error_code(process) == "unknown_name"
    assert f'"{suggestion}"' in process.stderr


def test_unexpected_arguments_are_listed_in_order(working_directory):
    process = run_percert("separable in.csv first --second third")
    assert get_error_code(process) == "invalid_option"
    assert "first --second third" in process.stderr


def test_only_a_complete_census_gives_an_upper_bound(working_directory):
    complete_result = run_percert("census 5 --minimize max").stdout
    assert "hex:" in complete_result and "Lower bound" not in complete_result
    shard = run_percert("census 5 --minimize max --shard 1/2").stdout
    assert "Lower bound" in shard
    for doublings in range(10):
        process = run_percert(f"census 8 --minimize max --time-limit {0.1 * 2**doublings}")
        if "hex:" in process.stdout:
            break
    assert process.returncode == 3
    assert "Lower bound" in process.stdout
