"""Finds each program that a suite needs, and installs or builds it if it is missing."""

import shutil
import subprocess
import sys
from pathlib import Path

from bench.settings import ROOT, BenchError


def find_percert(explicit_path: Path | None) -> Path:
    if explicit_path is None:
        _run_step(ROOT / "scripts" / "build")
        return ROOT / "build" / "percert"
    if shutil.which(explicit_path.absolute()) is None:
        raise BenchError(f"{explicit_path} is not a program")
    return explicit_path.absolute()


def find_driver(program: Path, name: str) -> Path:
    """A driver from bench/drivers, beside percert. It is built if percert is in build/."""
    path = program.with_name(name)
    if path.parent == ROOT / "build":
        _run_step("env", f"TARGETS={name}", ROOT / "scripts" / "build", "-DPERCERT_BENCH=ON")
    if not path.exists():
        raise BenchError(f"{path} is missing; configure with -DPERCERT_BENCH=ON")
    return path


def find_python_package(program: Path) -> Path:
    """The package's directory, beside percert. It is built if percert is in build/."""
    directory = program.with_name("python")
    if directory.parent == ROOT / "build":
        build_script = ROOT / "scripts" / "build"
        _run_step("env", "TARGETS=percert-python", build_script, "-DPERCERT_PYTHON=ON")
    if not (directory / "percert").exists():
        raise BenchError(f"{directory} is missing; configure with -DPERCERT_PYTHON=ON")
    return directory


def find_soplex() -> Path:
    return _install_from_conda_forge("soplex", package="soplex", directory="conda")


def find_scip() -> Path:
    return _install_from_conda_forge("scip", package="scip>=10", directory="scip")


def _install_from_conda_forge(name: str, package: str, directory: str) -> Path:
    prefix = ROOT / "build" / "bench-tools" / directory
    program = prefix / "bin" / name
    if not program.exists():
        if shutil.which("micromamba") is None:
            raise BenchError(
                f"{name} comes from conda-forge through micromamba, which is not on the PATH. "
                f"Install micromamba, or put a {name} built with GMP at {program}"
            )
        _run_step("micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", package)
    return program


def find_z3() -> Path:
    """The native program that the z3-solver wheel puts beside Python."""
    return Path(sys.executable).with_name("z3")


def find_lean() -> Path:
    _run_step(ROOT / "scripts" / "install-lean")
    return ROOT / "build" / "bench-tools" / "lean" / "bin" / "lean"


def find_cvc5() -> Path:
    return _install_from_debian("cvc5", package="cvc5")


def find_esolver() -> Path:
    return _install_from_debian("esolver", package="qsopt-ex")


def find_gnu_time() -> Path:
    return _install_from_debian("time", package="time")


def _install_from_debian(program: str, package: str) -> Path:
    if shutil.which(program) is None:
        _run_step(ROOT / "scripts" / "install-packages", package)
    path = shutil.which(program)
    if path is None:
        raise BenchError(f"{program} is not on the PATH; Debian has it in {package}")
    return Path(path)


def _run_step(*command: str | Path) -> None:
    try:
        subprocess.run(command, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise BenchError(f"could not run {command[0]}: {error}") from error
