"""Helpers that run the executable from a test."""

import json
import re
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/cases/input"
FIXTURES = ROOT / "tests/fixtures"


def run_percert(arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 60} | options
    return subprocess.run(["percert", *shlex.split(arguments)], text=True, **options)


def get_answer(arguments):
    process = run_percert(arguments + " --json")
    assert process.returncode == 0, process.stdout + process.stderr
    return json.loads(process.stdout)


def get_error_code(process):
    """Return CODE from "percert: error[CODE]: ...". Requires exit code 2."""
    assert process.returncode == 2, (process.stdout, process.stderr)
    return re.search(r"^percert: error\[(\w+)\]", process.stderr, re.MULTILINE)[1]


def read_json(path):
    return json.loads(Path(path).read_text())


def write_json(path, value):
    Path(path).write_text(json.dumps(value))
