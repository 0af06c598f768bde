"""A problem is a named sample factory. An instance is that sample and its files on disk."""

import hashlib
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.problems import table_formats
from bench.problems.sample import Sample
from bench.settings import Settings


@dataclass(frozen=True)
class SampleContext:
    """The inputs of a sample factory."""

    data_directory: Path
    random: np.random.Generator


SampleFactory = Callable[[SampleContext], Sample]


@dataclass(frozen=True)
class Instance:
    name: str
    sample: Sample
    directory: Path
    libsvm: bool

    def get_file_path(self, name: str, generate_text: Callable[[], Iterable[str]]) -> Path:
        """The path of one of this instance's files, which is written on first use."""
        path = self.directory / name
        if not path.exists():
            temporary_path = path.with_name(f"{name}.unfinished")
            with temporary_path.open("w") as stream:
                stream.writelines(generate_text())
            temporary_path.rename(path)
        return path

    def get_table_path(self) -> Path:
        """The file that percert reads."""
        if self.libsvm:
            return self.get_file_path(
                "table.libsvm", lambda: table_formats.format_libsvm(self.sample)
            )
        return self.get_file_path("table.csv", lambda: table_formats.format_csv(self.sample))


@dataclass(frozen=True)
class Problem:
    name: str
    factory: SampleFactory
    libsvm: bool = False
    fallback: "Problem | None" = None

    def create_instance(self, settings: Settings) -> Instance:
        """Raises FileNotFoundError if the data file is missing and there is no fallback.

        The directory is named by a hash of the sample, so stale files are never reused.
        """
        random = np.random.default_rng([settings.seed, zlib.crc32(self.name.encode())])
        try:
            sample = self.factory(SampleContext(settings.data_directory, random))
        except FileNotFoundError:
            if self.fallback is None:
                raise
            return self.fallback.create_instance(settings)
        digest = hashlib.sha256(sample.features.tobytes() + sample.positive.tobytes()).hexdigest()
        directory = settings.work_directory / f"{self.name}-{digest[:10]}"
        directory.mkdir(parents=True, exist_ok=True)
        return Instance(self.name, sample, directory, self.libsvm)
