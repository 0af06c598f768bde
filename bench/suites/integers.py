"""`integerize`: minimum weights of games beside SCIP and HiGHS, and compact weights on many rows.

percert is timed end to end on one thread, and percert-check must accept each game's
certificate. The peers must reach the same minimum sum. A timed-out peer is charged the timeout.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.random import Generator

from bench import percert, targets, tools
from bench.peers import highs, minimal_weights
from bench.peers.fastest_variant import TIMED_OUT, Variant, find_fastest
from bench.problems.games import Game, make_fixed_game, make_random_game
from bench.problems.generated import FeatureGenerator, make_doubles, make_integers
from bench.report import Report, Row, format_number
from bench.settings import BenchError, Settings
from bench.suites.driver import select_names

GAMES = {
    "security-council": make_fixed_game(39, *[7] * 5, *[1] * 10),
    "eec-1958": make_fixed_game(12, 4, 4, 4, 2, 2, 1),
    "nassau-1982": make_fixed_game(65, 30, 28, 22, 15, 7, 6),
    "eu-1995": make_fixed_game(62, *[10] * 4, 8, *[5] * 4, 4, 4, 3, 3, 3, 2),
    "fractional-9": make_fixed_game(56, 23, 15, 13, 11, 9, 8, 3, 2, 2),
    "unequal-types-8": make_fixed_game(14, 8, 7, 7, 5, 5, 5, 3, 3),
    **{
        f"random-{voter_count}": make_random_game(voter_count, 100)
        for voter_count in (10, 12, 14, 16, 18)
    },
    **{
        f"heavy-{voter_count}": make_random_game(voter_count, 10_000)
        for voter_count in (10, 12, 14)
    },
}
HELD_OUT_GAMES = {
    **{
        f"two-thirds-{voter_count}": make_random_game(voter_count, 1000, 2 / 3)
        for voter_count in (11, 13, 15, 17)
    },
    **{f"light-{voter_count}": make_random_game(voter_count, 20, 0.6) for voter_count in (13, 18)},
    "heavy-13": make_random_game(13, 10**6),
}
TABLES = {"compact-integers": make_integers(100_000, 100)}
HELD_OUT_TABLES = {"compact-doubles": make_doubles(100_000, 100)}
# A peer gets no longer than this for one game, which keeps a full run to minutes.
MAX_PEER_SECONDS = 10.0


def run_suite(settings: Settings) -> Report:
    games = HELD_OUT_GAMES if settings.held_out else GAMES
    tables = HELD_OUT_TABLES if settings.held_out else TABLES
    report = Report(
        settings, [minimal_weights.get_scip_version(tools.find_scip()), highs.get_version()]
    )
    ratios: dict[str, dict[str, float]] = {"SCIP": {}, "HiGHS": {}}
    directory = settings.work_directory / "integers"
    directory.mkdir(parents=True, exist_ok=True)
    for name in select_names([*games, *tables], settings.selected_names):
        print(name, file=sys.stderr)
        random = np.random.default_rng([settings.seed, *name.encode()])
        stem = directory / f"{name}-{settings.seed}"
        try:
            if name in games:
                report.rows.append(_measure_game(settings, name, games[name](random), stem, ratios))
            else:
                _measure_table(report, name, tables[name], random, stem)
        except BenchError as error:
            report.failures.append(f"**Failed** on {name}: {error}")
    report.add_speedup("Over exact SCIP", targets.SCIP_SPEEDUP, ratios["SCIP"])
    report.add_speedup("Over HiGHS", targets.HIGHS_MIP_SPEEDUP, ratios["HiGHS"])
    return report


def _build_command(settings: Settings, *arguments: str | Path) -> list[str | Path]:
    return [settings.percert, "integerize", *arguments, "--json", "--threads", "1"]


def _measure_game(
    settings: Settings, name: str, game: Game, stem: Path, ratios: dict[str, dict[str, float]]
) -> Row:
    command = _build_command(settings, game.to_specifier())
    timing = percert.time_command(command)
    if not timing.result.get("optimal"):
        raise BenchError("percert did not prove its weights minimal")
    percert.verify_command(command, "found")
    min_sum = timing.result["objective"]
    row = {
        "Game": name,
        "Voters": str(len(game.weights)),
        "Minimum sum": min_sum,
        "percert (s)": format_number(timing.process_seconds),
    }
    path = stem.with_suffix(".lp")
    path.write_text("".join(minimal_weights.format_lp(game)))
    peers = {
        "SCIP": minimal_weights.make_scip_variants(tools.find_scip(), path),
        "HiGHS": minimal_weights.make_highs_variants(path),
    }
    for peer_name, variants in peers.items():
        seconds, timed_out = _time_peer(
            settings, variants, min_sum, stem.with_suffix(f".{peer_name}")
        )
        row[f"{peer_name} (s)"] = ("over " if timed_out else "") + format_number(seconds)
        ratios[peer_name][name] = seconds / timing.process_seconds
    return row


def _time_peer(
    settings: Settings, variants: list[Variant], min_sum: str, cache_path: Path
) -> tuple[float, bool]:
    if not (settings.reuse_peers and cache_path.exists()):
        result = find_fastest(variants, min_sum, min(settings.timeout, MAX_PEER_SECONDS))
        if result.seconds is None:
            raise BenchError(f"{cache_path.suffix[1:]} did not reach {min_sum}: {result.failures}")
        cache_path.write_text(json.dumps([result.seconds, result.fastest_variant == TIMED_OUT]))
    seconds, timed_out = json.loads(cache_path.read_text())
    return seconds, timed_out


def _measure_table(
    report: Report, name: str, draw_features: FeatureGenerator, random: Generator, stem: Path
) -> None:
    rows = draw_features(random)
    table_path, unit_path = stem.with_suffix(".csv"), stem.with_suffix(".json")
    if not table_path.exists():
        temporary_path = stem.with_suffix(".unfinished")
        np.savetxt(temporary_path, rows, fmt="%.17g", delimiter=",")
        temporary_path.rename(table_path)
    weights = [random.standard_normal() for _ in rows[0]]
    unit_path.write_text(json.dumps({"weights": weights, "threshold": 0.25}))
    timing = percert.time_command(_build_command(report.settings, unit_path, "--on", table_path))
    integer_weights = np.array(timing.result["weights"], dtype=float)
    if (
        (rows @ integer_weights > float(timing.result["threshold"])) != (rows @ weights > 0.25)
    ).any():
        raise BenchError("NumPy finds a changed decision")
    report.add_upper_bound(f"Time, {name}", targets.COMPACT_SECONDS, timing.process_seconds, "s")
    report.notes.append(f"On {name}, reading takes {format_number(timing.read_seconds)} s.")
