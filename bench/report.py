"""A suite's results, its targets beside the measured values, and their Markdown."""

import os
import platform
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from bench.settings import MAX_VECTOR_LEVEL_VARIABLE, Settings
from bench.targets import Speedup

# Column heading to cell.
Row = dict[str, str]


@dataclass
class Report:
    settings: Settings
    peer_versions: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    targets: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def add_target(self, name: str, target: str, measured_value: str, is_satisfied: bool) -> None:
        self.targets.append(
            {
                "Measure": name,
                "Target": target,
                "Measured": measured_value,
                "Met": "yes" if is_satisfied else "no",
            }
        )

    def add_min_ratio(self, name: str, target: float, measured_value: float) -> None:
        self.add_target(
            name, f"at least {target:g}x", format_ratio(measured_value), measured_value >= target
        )

    def add_upper_bound(self, name: str, target: float, measured_value: float, unit: str) -> None:
        self.add_target(
            name,
            f"under {target:g} {unit}",
            f"{format_number(measured_value)} {unit}",
            measured_value < target,
        )

    def add_speedup(
        self,
        name: str,
        target: Speedup,
        ratios: Mapping[str, float],
        mean_only_names: Sequence[str] = (),
    ) -> None:
        """`mean_only_names` count in the geometric mean, but not against `target.minimum`."""
        if not ratios:
            return
        mean = geometric_mean(ratios.values())
        self.add_min_ratio(f"{name}, geometric mean of {len(ratios)}", target.geometric_mean, mean)
        if candidates := [problem for problem in ratios if problem not in mean_only_names]:
            slowest_problem = min(candidates, key=ratios.__getitem__)
            self.add_min_ratio(
                f"{name}, worst ({slowest_problem})", target.minimum, ratios[slowest_problem]
            )

    def has_passed(self) -> bool:
        return not self.failures and all(target["Met"] == "yes" for target in self.targets)

    def to_markdown(self) -> str:
        environment_notes = [f"{_get_cpu_model()}, {os.cpu_count()} cores", *self.peer_versions]
        if level := os.environ.get(MAX_VECTOR_LEVEL_VARIABLE):
            environment_notes.append(f"percert's vector level at most {level}")
        notes = [
            *self.failures,
            *self.notes,
            "; ".join(environment_notes) + f"; seed {self.settings.seed}.",
        ]
        if self.settings.reuse_peers and self.peer_versions:
            notes.append("The peers' times may come from an earlier run.")
        blocks = [
            _format_table(self.rows),
            _format_table(self.targets),
            "\n".join(f"- {n}" for n in notes),
        ]
        return "\n\n".join(block for block in blocks if block)


def format_number(value: float) -> str:
    """Three significant digits, without an exponent."""
    exponent = int(f"{value:.2e}".partition("e")[2])
    return f"{round(value, 2 - exponent):,.{max(0, 2 - exponent)}f}"


def format_ratio(ratio: float) -> str:
    return f"{format_number(ratio)}x"


def _format_table(rows: Sequence[Row]) -> str:
    if not rows:
        return ""
    widths = [max(len(heading), *(len(row[heading]) for row in rows)) for heading in rows[0]]
    lines = [list(rows[0]), ["-" * width for width in widths], *(list(r.values()) for r in rows)]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _get_cpu_model() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return model[1] if model else platform.machine()
