import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    """A working directory with only examples/ and build/, and the executables on PATH."""
    build_directory = Path(os.environ.get("PERCERT_BUILD", ROOT / "build")).resolve()
    assert (build_directory / "percert").is_file(), "build percert first, or set PERCERT_BUILD"
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "build").symlink_to(build_directory)
    monkeypatch.setenv("PATH", str(build_directory), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def can_limit_memory(working_directory):
    """AddressSanitizer reserves terabytes of address space."""
    return b"__asan_init" not in (working_directory / "build/percert").read_bytes()
