"""Timing commands in a copy of a repository."""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from typing import NamedTuple

MOST_ROUNDS, ENOUGH_SECONDS = 7, 2
IDENTITY = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]

Command = list[str]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process
    errors: str


def ours(arguments: str) -> Command:
    return ["defectguard", *arguments.split()]


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rival_cache = self.beside("rival-cache")
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.environment = os.environ | {"PATH": path, "XDG_CACHE_HOME": str(self.rival_cache)}

    def beside(self, name: str) -> Path:
        """A place for a file outside the repository."""
        return self.folder.with_name(f"{self.folder.name}-{name}")

    def run(
        self,
        command: Command,
        *,
        output: Path = Path(os.devnull),
        given: Path = Path(os.devnull),
        variables: Mapping[str, str] | None = None,
    ) -> Cost:
        environment = self.environment | dict(variables or {})
        with given.open("rb") as stdin, output.open("wb") as stdout, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdin=stdin, stdout=stdout, stderr=errors
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            errors.seek(0)
            said = errors.read().decode(errors="replace")
        if status:
            sys.exit(f"{' '.join(command[:6])} failed: {said[-500:]}")
        return Cost(seconds, usage.ru_maxrss / 1024, said)

    def race(self, *commands: Command, before: Callable[[], object] | None = None, **options) -> list[float]:
        """Median seconds. The commands take turns, so that a busy spell slows them all."""
        rounds: list[list[float]] = []
        while len(rounds) < MOST_ROUNDS and sum(map(sum, rounds)) < ENOUGH_SECONDS:
            if before:
                before()
            rounds.append([self.run(command, **options).seconds for command in commands])
        return [median(times) for times in zip(*rounds, strict=True)]

    def forget(self) -> None:
        for cache in (self.folder / ".git/defectguard", self.rival_cache):
            shutil.rmtree(cache, ignore_errors=True)

    def scanned(self) -> list[dict[str, str]]:
        """The rows of a scan's CSV."""
        self.run(ours("scan --no-history --format csv"), output=self.beside("files.csv"))
        with self.beside("files.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    def stage(self, paths: list[str]) -> None:
        for file in (self.folder / path for path in paths):
            file.write_bytes(edited(file.read_bytes()))
        self.run(["git", "add", *paths])

    def commit(self) -> None:
        self.run(["git", *IDENTITY, "-c", "gc.auto=0", "commit", "-qm", "Rename a call"])


def edited(text: bytes) -> bytes:
    """With another name in the middle."""
    call = text.index(b"(", len(text) // 2)
    return text[:call] + b"_" + text[call:]
