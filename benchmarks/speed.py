"""The tables of docs/evidence/performance.md: defectguard beside its rivals, in one run.

    pip install . big-code-analysis-cli
    python benchmarks/speed.py CLONE... [--generated FILES]

The commands are those beside this Python. Each clone is copied at its last commit and left as it was.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from generated_repository import generate

REPEATS = 7
IDENTITY = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
IMPORTS = ["python", "-c", "import numpy, typer, lizard"]
OTHER_JOBS = [
    "--help",
    *(f"scan --format {name}" for name in ("json", "csv", "markdown", "sarif", "github", "gitlab", "html")),
    "scan --method dsl",
    "scan --method ccpdp",
    "review --budget 100% --format json",
    "commits",
]

Command = list[str]
Figures = dict[str, str]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process; never less than this one, which starts it


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rival_cache = folder.with_name(f"{folder.name}-rival-cache")
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.environment = os.environ | {"PATH": path, "XDG_CACHE_HOME": str(self.rival_cache)}

    def run(self, command: Command, output: Path = Path(os.devnull)) -> Cost:
        with output.open("wb") as out, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=self.folder, env=self.environment, stdout=out, stderr=errors
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if status:
                errors.seek(0)
                sys.exit(f"{' '.join(command[:6])} failed: {errors.read().decode()[-500:]}")
        return Cost(seconds, usage.ru_maxrss / 1024)

    def race(
        self, *commands: Command, repeats: int = REPEATS, before: Callable[[], None] | None = None
    ) -> list[float]:
        """Median seconds. The commands take turns, so that a busy spell slows them all."""
        rounds = []
        for _ in range(repeats):
            if before:
                before()
            rounds.append([self.run(command).seconds for command in commands])
        return [median(times) for times in zip(*rounds, strict=True)]

    def forget(self) -> None:
        for cache in (self.folder / ".git/defectguard", self.rival_cache):
            shutil.rmtree(cache, ignore_errors=True)

    def scanned(self) -> list[dict]:
        report = self.folder.with_suffix(".json")
        self.run(ours("scan --no-history --format json"), report)
        return json.loads(report.read_text())["files"]

    def stage(self, paths: list[str]) -> None:
        """Changes a name in the middle of each file."""
        for file in (self.folder / path for path in paths):
            text = file.read_bytes()
            call = text.index(b"(", len(text) // 2)
            file.write_bytes(text[:call] + b"_" + text[call:])
        self.run(["git", "add", *paths])

    def commit_and_stage(self, paths: list[str]) -> None:
        self.run(["git", *IDENTITY, "commit", "-qm", "Rename a call"])
        self.stage(paths)


def ours(arguments: str) -> Command:
    return ["defectguard", *arguments.split()]


def faster(seconds: float, rival: float) -> str:
    return f"**{rival / seconds:.1f}×** ({seconds:.2f} s, {rival:.2f} s)"  # noqa: RUF001


def slower(seconds: float, baseline: float) -> str:
    return faster(baseline, seconds).partition("(")[0] + f"({seconds:.2f} s, {baseline:.2f} s)"


def against_rivals(bench: Bench) -> Figures:
    files = bench.scanned()
    paths = [file["path"] for file in files]
    listing = bench.folder.with_suffix(".txt")
    listing.write_text("\n".join(paths) + "\n")
    bca = ["bca", "metrics", "--format", "json", "--paths-from", str(listing)]
    figures = {"Files, lines": f"{len(files):,}, {sum(file['metrics']['lines'] for file in files):,}"}

    static = ours("scan --no-history --no-cache")
    lizard = ["lizard", "--ignore_warnings", "-1", "--input_file", str(listing)]
    figures["Uncached `--no-history`, speed over `lizard`"] = faster(*bench.race(static, lizard, repeats=3))
    if all(path.endswith(".py") for path in paths):
        seconds, *radon = bench.race(
            static, *(["radon", job, *paths] for job in ("cc", "hal", "raw")), repeats=1
        )
        figures["The same, over `radon cc` + `hal` + `raw`"] = faster(seconds, sum(radon))
    [backtest] = bench.race(ours("backtest"), repeats=1, before=bench.forget)
    first, rival = bench.race(ours("scan"), [*bca, "--vcs-per-function"], repeats=1, before=bench.forget)
    figures["First scan, speed over `bca metrics --vcs-per-function`"] = faster(first, rival)
    figures["First `backtest`, time over a first scan"] = slower(backtest, first)

    repeated = {"scan": ours("scan"), "review": ours("review"), "explain": [*ours("explain"), paths[0]]}
    bench.race(*repeated.values(), [*bca, "--vcs"], repeats=1)
    *times, rival = bench.race(*repeated.values(), [*bca, "--vcs"])
    for job, seconds in zip(repeated, times, strict=True):
        figures[f"Repeat `{job}`, speed over a repeat `bca metrics --vcs`"] = faster(seconds, rival)
    for job in OTHER_JOBS:
        figures[f"Repeat `{job}`"] = f"{bench.race(ours(job), repeats=3)[0]:.2f} s"
    return figures | as_a_hook(bench, files)


def as_a_hook(bench: Bench, files: list[dict]) -> Figures:
    with_functions = (file for file in files if len(file["functions"]) > 3)
    paths = [
        file["path"] for file in sorted(with_functions, key=lambda f: abs(f["metrics"]["lines"] - 500))[:3]
    ]
    check = ours("check --staged")
    bench.stage(paths)
    first = bench.run(check).seconds
    warm = bench.race(check, IMPORTS)
    committed = bench.race(check, IMPORTS, before=lambda: bench.commit_and_stage(paths))
    return {
        "First `check --staged` after a scan": f"{first:.2f} s",
        "`check --staged`, time over the imports": slower(*warm),
        "The same, right after a commit": slower(*committed),
        "`scan` right after a commit": f"{bench.run(ours('scan')).seconds:.2f} s",
    }


def at_scale(bench: Bench) -> Figures:
    figures = {}
    for name, job in (
        ("First", "scan"),
        ("Repeat", "scan"),
        ("First", "review"),
        ("First", "scan --format json"),
    ):
        cost = bench.run(ours(job))
        figures[f"{name} `{job}`"] = f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB"
    return figures | as_a_hook(bench, bench.scanned())


def print_table(columns: dict[str, Figures]) -> None:
    jobs = dict.fromkeys(
        job for figures in sorted(columns.values(), key=len, reverse=True) for job in figures
    )
    rows = [[job, *(figures.get(job, "") for figures in columns.values())] for job in jobs]
    for row in (["Job", *columns], ["---"] * (len(columns) + 1), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path, nargs="*")
    parser.add_argument("--generated", type=int, metavar="FILES", help="also this size, and a tenth of it")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        columns = {}
        for clone in given.clones:
            copy = Path(scratch, clone.resolve().name)
            subprocess.run(["git", "clone", "-q", "--shared", clone, copy], check=True)
            columns[copy.name] = against_rivals(Bench(copy))
        if columns:
            print_table(columns)
        if given.generated:
            sizes = {f"{files:,} files": files for files in (given.generated // 10, given.generated)}
            for files in sizes.values():
                generate(Path(scratch, str(files)), files)
            print_table({name: at_scale(Bench(Path(scratch, str(files)))) for name, files in sizes.items()})


if __name__ == "__main__":
    main()
