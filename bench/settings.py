"""The command-line settings, and the exception of a failed measurement."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAX_VECTOR_LEVEL_VARIABLE = "PERCERT_MAX_VECTOR_LEVEL"


class BenchError(Exception):
    """A failure that is reported to the user without a traceback."""


@dataclass(frozen=True)
class Settings:
    percert: Path
    data_directory: Path
    work_directory: Path
    seed: int
    held_out: bool
    selected_names: list[str]
    reuse_peers: bool
    timeout: float
