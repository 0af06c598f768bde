"""Compares the exit code, JSON answer and certificate of each run in runs.txt with the saved ones.

After an intended change, PERCERT_SAVE_ANSWERS=1 makes this test rewrite saved_answers.jsonl.
"""

import hashlib
import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

DIRECTORY = Path(__file__).resolve().parent
ROOT = DIRECTORY.parents[1]
SAVED_PATH = DIRECTORY / "saved_answers.jsonl"
RUNS = (DIRECTORY / "runs.txt").read_text().splitlines()
COMMANDS_WITH_CERTIFICATE = {
    "adaline",
    "diagnose",
    "integerize",
    "order",
    "separable",
    "train",
    "two-layer",
}
#: Longer lists are saved as a hash.
MAX_LIST_CHARACTERS = 600


def normalize_value(value, key=""):
    """Drops timings, wording, and the training forecast, which has a time budget."""
    if isinstance(value, dict):
        return {
            name: normalize_value(item, name)
            for name, item in value.items()
            if "seconds" not in name and name not in {"forecast", "notes"}
        }
    if isinstance(value, list):
        items = [normalize_value(item, key) for item in value]
        text = json.dumps(items)
        if len(text) > MAX_LIST_CHARACTERS and key not in {"claims", "results", "theorems"}:
            return f"sha256:{hashlib.sha256(text.encode()).hexdigest()[:16]}"
        return items
    is_phrase = isinstance(value, str) and " " in value and any(map(str.isalpha, value))
    return "TEXT" if is_phrase or key == "finding" else value


def record_run(arguments, output_directory):
    build_directory = Path(os.environ.get("PERCERT_BUILD", ROOT / "build")).resolve()
    command = [build_directory / "percert", *shlex.split(arguments), "--json"]
    certificate_path = output_directory / "certificate.json"
    if command[1] in COMMANDS_WITH_CERTIFICATE and "--all-layers" not in command:
        command += ["--certificate", certificate_path]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert process.stdout, process.stderr
    record = {"exit_code": process.returncode, "answer": json.loads(process.stdout)}
    if certificate_path.exists():
        record["certificate"] = json.loads(certificate_path.read_text())
    return normalize_value(record)


@pytest.fixture(scope="module")
def saved_records():
    records = dict(map(json.loads, SAVED_PATH.read_text().splitlines()))
    yield records
    if "PERCERT_SAVE_ANSWERS" in os.environ:
        lines = (json.dumps([run, records[run]]) + "\n" for run in RUNS if run in records)
        SAVED_PATH.write_text("".join(lines))


@pytest.mark.parametrize("arguments", RUNS)
def test_run_matches_saved_record(arguments, saved_records, tmp_path):
    record = record_run(arguments, tmp_path)
    if "PERCERT_SAVE_ANSWERS" in os.environ:
        saved_records[arguments] = record
    assert record == saved_records[arguments]
