"""A full disk, a closed pipe, Ctrl-C and memory exhaustion leave existing output files intact."""

import json
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from command_support import get_error_code

PREVIOUS_CONTENT = "an earlier file\n"
MIB = 2**20

# Every output option except --resume. The output is the file `out`, or is in the directory `out`.
OUTPUT_COMMANDS = [
    "separable in.csv --certificate out",
    "separable in.csv --plot out",
    "diagnose in.csv --label y --certificate out",
    "train in.csv --certificate out",
    "train in.csv --trace out",
    "train in.csv --plot out",
    "train in.csv -o out",
    "integerize in.csv --certificate out",
    "integerize in.csv -o out",
    "two-layer in.csv --certificate out",
    "two-layer in.csv --plot out",
    "two-layer in.csv -o out",
    "order in.csv --certificate out",
    "order in.csv --plot out",
    "order in.csv -o out",
    "adaline in.csv --certificate out",
    "adaline in.csv --trace out",
    "adaline in.csv --plot out",
    "backprop in.csv --trace out",
    "backprop in.csv --plot out",
    "backprop in.csv -o out",
    "predict sigmoid.json in.csv --harden -o out",
    "predict sigmoid.json in.csv --plot out",
    "theorems in.csv --only separator-or-conflict --certificates out",
    "refute threshold --certificates out",
    "census 4 --list out",
    "export in.csv --to smt2 -o out",
]


def run_with_limits(command, limits=(), **streams):
    def set_limits():
        for kind, size in limits:
            resource.setrlimit(kind, (size, size))

    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(
        ["percert", *command.split()], preexec_fn=set_limits, text=True, **streams
    )


def read_files():
    paths = [*Path().iterdir(), *Path().glob("out/*")]
    return {str(path): path.read_bytes() for path in paths if path.is_file()}


def list_outputs():
    return [name for name in read_files() if name.startswith("out")]


@pytest.fixture(params=OUTPUT_COMMANDS)
def output_command(request, working_directory):
    """A command whose output paths all hold files from an earlier run."""
    command = request.param
    Path("in.csv").write_text("a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    if "sigmoid.json" in command:
        assert run_with_limits("backprop in.csv -o sigmoid.json").returncode == 0
    assert run_with_limits(command).returncode == 0
    assert list_outputs()
    for name in list_outputs():
        Path(name).write_text(PREVIOUS_CONTENT)
    return command


def test_file_size_limit_preserves_outputs(output_command):
    original_files = read_files()
    process = run_with_limits(output_command, [(resource.RLIMIT_FSIZE, 20)])
    assert get_error_code(process) == "io_error"
    assert "out" in process.stderr
    assert read_files() == original_files


def test_failed_checkpoint_write_preserves_the_checkpoint(working_directory):
    command = "census 8 --resume out --threads 1 --time-limit"
    runs = (f"{command} {0.02 * 2**doublings}" for doublings in range(15))
    while not list_outputs():
        assert run_with_limits(next(runs)).returncode == 3
    original_files = read_files()
    codes = (
        run_with_limits(command_line, [(resource.RLIMIT_FSIZE, 20)]).returncode
        for command_line in runs
    )
    assert next(code for code in codes if code != 3) == 2
    assert read_files() == original_files


def test_full_disk_preserves_outputs(output_command):
    for name in list_outputs():
        Path(name).unlink()
        Path(name).symlink_to("/dev/full")
    original_files = read_files()
    process = run_with_limits(output_command)
    assert process.returncode == 2
    assert "No space left" in process.stderr
    assert read_files() == original_files


def test_closed_stdout_does_not_prevent_outputs(output_command):
    original_files = read_files()
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    process = run_with_limits(output_command, stdout=write_descriptor)
    os.close(write_descriptor)
    assert get_error_code(process) == "io_error"
    assert read_files().keys() == original_files.keys()
    assert all(read_files()[name] != original_files[name] for name in list_outputs())


def interrupt_command(command, is_ready):
    """Send SIGINT to a command whose standard input stays empty, and return its exit code."""
    with subprocess.Popen(
        ["percert", *command.split()],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while process.poll() is None and not is_ready(process.pid):
                time.sleep(0.001)
            process.send_signal(signal.SIGINT)
            return process.wait(timeout=20)
        finally:
            process.kill()


def has_sigint_handler(pid):
    signal_mask = Path(f"/proc/{pid}/status").read_text().split("SigCgt:")[1].split()[0]
    return int(signal_mask, 16) >> (signal.SIGINT - 1) & 1


@pytest.mark.parametrize(
    "output_command", [w for w in OUTPUT_COMMANDS if "in.csv" in w], indirect=True
)
def test_sigint_before_a_result_preserves_outputs(output_command):
    original_files = read_files()
    exit_code = interrupt_command(output_command.replace("in.csv", "-"), has_sigint_handler)
    assert exit_code == (2 if " -o " in output_command else 3)
    assert read_files() == original_files


def test_sigint_during_a_census_list_preserves_the_output(working_directory):
    Path("out").write_text(PREVIOUS_CONTENT)

    def has_partial_output(_):
        return any(path.stat().st_size for path in Path().glob(".percert-*"))

    assert interrupt_command("census 9 --list out", has_partial_output) == 3
    assert read_files() == {"out": PREVIOUS_CONTENT.encode()}


@pytest.mark.parametrize("command", ["verify proof.json expr:a^b", "export proof.json --to lean"])
def test_checker_obeys_time_limit_and_sigint(command, working_directory):
    run_with_limits("train expr:a^b --shuffle --max-epochs 5 --replay --certificate proof.json")
    certificate = json.loads(Path("proof.json").read_text())
    Path("proof.json").write_text(json.dumps(certificate | {"epochs": 10**12, "updates": 10**13}))
    process = run_with_limits(f"{command} --time-limit 0.05 --json", timeout=20)
    assert (process.returncode, json.loads(process.stdout)["verdict"]) == (3, "undecided")
    assert interrupt_command(command, has_sigint_handler) == 3


def measure_startup_mebibytes():
    """The address space in which the program and its libraries load, to within 4 MiB."""
    for mebibytes in range(16, 512, 4):
        if run_with_limits("--version", [(resource.RLIMIT_AS, mebibytes * MIB)]).returncode == 0:
            return mebibytes
    raise AssertionError("percert --version fails with 512 MiB")


@pytest.mark.parametrize(
    "command",
    [
        "separable long.csv --certificate out --threads 1",
        "separable long.csv --certificate out --threads 4",
        "separable wide.svm --certificate out",
        "two-layer family:parity:22 --certificate out",
    ],
)
def test_out_of_memory_preserves_outputs(command, working_directory, can_limit_memory):
    if not can_limit_memory:
        pytest.skip("a sanitizer needs all the address space")
    generator = random.Random(0)
    numbers = [
        f"{generator.randrange(10**20, 10**21)}e{generator.choice([1, 9000])}" for _ in range(99)
    ]
    rows = [[*generator.choices(numbers, k=10_000), y] for y in "01" * 6]
    Path("long.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    Path("wide.svm").write_text("1 1:1\n0 2000000:1\n")
    Path("out").write_text(PREVIOUS_CONTENT)
    original_files = read_files()
    startup = measure_startup_mebibytes()
    for mebibytes in [startup + 16, startup + 32]:
        process = run_with_limits(command, [(resource.RLIMIT_AS, mebibytes * MIB)])
        assert process.returncode == 3, (mebibytes, process.stderr)
        assert "out of memory" in process.stderr
        assert read_files() == original_files


def test_out_of_memory_in_z3_context_creation(working_directory, can_limit_memory):
    if not can_limit_memory:
        pytest.skip("a sanitizer needs all the address space")
    codes = set()
    startup = measure_startup_mebibytes()
    for mebibytes in range(startup + 2, startup + 34, 8):
        limits = [(resource.RLIMIT_AS, mebibytes * MIB)]
        process = run_with_limits("separable expr:a&b --backend z3 --threads 1", limits)
        assert process.returncode == 0 or "out of memory" in process.stderr, (
            mebibytes,
            process.stderr,
        )
        codes.add(process.returncode)
    assert codes - {0} == {3}
