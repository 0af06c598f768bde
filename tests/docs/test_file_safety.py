"""No output replaces an input or another output, and no file can crash or block the command."""

import json
import os
import stat
import subprocess
import time
from pathlib import Path

import pytest
from command_support import get_answer, get_error_code, run_percert

AND_TABLE = "a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n"


@pytest.fixture(autouse=True)
def create_inputs(working_directory):
    Path("in.csv").write_text(AND_TABLE)
    Path("model.json").write_text('{"weights": [1, 1], "threshold": 1}')


def read_files():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "separable - -o in.csv",
        "separable /dev/stdin --certificate in.csv",
        "separable in.csv -o hard_link",
        "separable in.csv -o symbolic_link",
        "separable in.csv -o new --certificate dangling_link",
        "separable in.csv -o directory_link/new --certificate new",
        "export - --to smt2 -o in.csv",
        "integerize model.json --on - -o in.csv",
        "train in.csv --init model.json -o model.json",
        "train in.csv --init model.json --certificate model.json",
        "train in.csv --frozen model.json -o model.json",
        "train in.csv --trace dangling_link -o new",
        "adaline in.csv --init model.json -o model.json",
        "backprop in.csv --init model.json -o model.json",
        "predict model.json - --plot in.csv",
        "census 3 --resume new --list dangling_link",
    ],
)
def test_output_cannot_alias_another_file(command):
    Path("hard_link").hardlink_to("in.csv")
    Path("symbolic_link").symlink_to("in.csv")
    Path("dangling_link").symlink_to("new")
    Path("directory_link").symlink_to(".")
    original_files = read_files()
    with Path("in.csv").open() as stdin:
        process = run_percert(command, stdin=stdin)
    assert get_error_code(process) == "file_conflict"
    assert read_files() == original_files


def test_a_certificate_directory_does_not_replace_standard_input():
    command = "theorems - --only separator-or-conflict --certificates proofs"
    assert run_percert(command, input=AND_TABLE).returncode == 0
    path = next(Path("proofs").iterdir())
    path.write_text(AND_TABLE)
    with path.open() as stdin:
        assert run_percert(command, stdin=stdin).returncode == 2
    assert path.read_text() == AND_TABLE


def test_stdout_cannot_append_to_the_input():
    with Path("in.csv").open("a") as stdout:
        assert run_percert("separable in.csv", stdout=stdout).returncode == 2
    assert Path("in.csv").read_text() == AND_TABLE


def test_devices_and_keywords_are_not_files():
    get_answer("train in.csv --init zero -o zero --trace /dev/null --certificate /dev/null")
    assert get_answer("predict zero in.csv")["errors"] == 0


@pytest.mark.parametrize("mode", [0o666, 0o640, 0o755])
def test_a_replaced_file_keeps_its_mode(mode):
    Path("model.json").chmod(mode)
    assert run_percert("separable in.csv -o model.json", umask=0o077).returncode == 0
    assert stat.S_IMODE(Path("model.json").stat().st_mode) == mode


@pytest.mark.parametrize(
    "command",
    [
        "separable expr:a^b",
        "integerize expr:a^b",
        "integerize game:[5;3,2,2,1] --bits 2",
        "order contradictory.csv",
        "two-layer contradictory.csv",
    ],
)
def test_stale_model_is_kept_and_reported(command):
    Path("contradictory.csv").write_text("a,y\n1,0\n1,1\n0,0\n")
    previous_content = Path("model.json").read_text()
    process = run_percert(f"{command} -o model.json --certificate proof.json --json")
    assert process.returncode == 2
    assert json.loads(process.stdout)["evidence"] == "certificate"
    assert Path("proof.json").exists()
    assert Path("model.json").read_text() == previous_content
    assert run_percert(f"{command} -o new.json").returncode == 0
    assert not Path("new.json").exists()


@pytest.mark.parametrize("command", ["separable", "integerize", "order", "two-layer"])
def test_stale_model_is_an_error_after_a_timeout(command):
    original_files = read_files()
    command += " family:parity:20 --time-limit 0 --json"
    process = run_percert(f"{command} -o model.json")
    assert get_error_code(process) == "file_conflict"
    assert json.loads(process.stdout)["verdict"] == "undecided"
    for output_path in ("new.json", "/dev/null"):
        assert run_percert(f"{command} -o {output_path}").returncode == 3
    assert read_files() == original_files


def test_undecided_training_replaces_the_model():
    assert run_percert("train in.csv --max-epochs 1 -o model.json").returncode == 3
    assert "layers" in json.loads(Path("model.json").read_text())


@pytest.mark.parametrize("output_option", ["--json", "-o /dev/stdout"])
def test_blocked_stdout_times_out(output_option):
    read_descriptor, write_descriptor = os.pipe()
    try:
        command = f"two-layer family:parity:12 {output_option} --time-limit 1"
        assert run_percert(command, stdout=write_descriptor).returncode == 3
    finally:
        os.close(read_descriptor)
        os.close(write_descriptor)


def test_truncating_a_mapped_input():
    path = Path("large.csv").resolve()
    path.write_text("a,b,y\n" + "1.25,2.5,0\n3.75,4.5,1\n" * 4_000_000)
    arguments = ["percert", "separable", path, "-o", "new.json", "--threads", "1"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        while str(path) not in Path(f"/proc/{process.pid}/maps").read_text():
            assert process.poll() is None
            time.sleep(0.0005)
        os.truncate(path, 100)
        assert process.wait(timeout=60) == 2
        assert "large.csv: the file was truncated" in process.stderr.read()
    assert [*Path().glob(".percert-*"), *Path().glob("new.json")] == []


@pytest.mark.parametrize(
    ("command", "key"),
    [
        ("separable fifo", "verdict"),
        ("separable in.csv -o fifo", "verdict"),
        ("separable in.csv --certificate fifo", "verdict"),
        ("train in.csv --init fifo", "outcome"),
        ("train in.csv --frozen fifo", "outcome"),
        ("train in.csv --trace fifo", "outcome"),
        ("adaline in.csv --init fifo", "outcome"),
        ("backprop in.csv --init fifo", "outcome"),
        ("predict fifo in.csv", "verdict"),
        ("verify fifo in.csv", "verdict"),
        ("export in.csv --to smt2 -o fifo", "verdict"),
        ("census 3 --list fifo", "verdict"),
        ("census 3 --merge fifo", "verdict"),
        ("census 3 --resume fifo", "verdict"),
    ],
)
def test_fifo_without_a_peer_times_out(command, key):
    os.mkfifo("fifo")
    process = run_percert(f"{command} --time-limit 0.05 --json")
    assert process.returncode == 3
    assert json.loads(process.stdout)[key] == "undecided"


@pytest.mark.parametrize("option", ["-o", "--certificate"])
def test_stalled_fifo_reader_times_out(option):
    os.mkfifo("fifo")
    descriptor = os.open("fifo", os.O_RDONLY | os.O_NONBLOCK)
    try:
        process = run_percert(f"two-layer family:parity:12 {option} fifo --time-limit 1")
    finally:
        os.close(descriptor)
    assert process.returncode == 3


def test_fifo_reader_receives_the_full_file():
    os.mkfifo("fifo")
    get_answer("two-layer family:parity:12 -o expected.json")
    with Path("actual.json").open("w") as copy, subprocess.Popen(["cat", "fifo"], stdout=copy):
        get_answer("two-layer family:parity:12 -o fifo")
    assert Path("actual.json").read_text() == Path("expected.json").read_text()
