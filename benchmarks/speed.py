"""The tables of docs/evidence/performance.md, in one run.

    pip install '.[all]' big-code-analysis-cli
    python benchmarks/speed.py CLONE... [--only PART]

rival       three kinds of scan beside bca, on each clone
interfaces  the hook, editor, agent, API, Action and commands, on the clones with the fewest and most files
scale       time and memory on a generated repository

The commands are those beside this Python. Each clone is copied at its last commit and left as it was.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from interface_times import Rows, at_each_interface, changed_paths, hook
from stopwatch import Bench, ours

PARTS = ("rival", "interfaces", "scale")
JOBS = ("First `scan`", "Repeat `scan`", "`scan --no-history --no-cache`")
NO_HISTORY = "change-history metrics omitted"  # bca says so where the clone lacks a file's content
TIMES = "\N{MULTIPLICATION SIGN}"


class Race(NamedTuple):
    seconds: float
    rival: float

    @property
    def ratio(self) -> float:
        return self.rival / self.seconds

    def __str__(self) -> str:
        return f"{_ratio(self.ratio)} ({self.seconds:.2f} s, {self.rival:.2f} s)"


def beside_rival(bench: Bench) -> tuple[int, list[Race | None]]:
    """The number of files, and a race for each of JOBS that bca can do."""
    seconds = bench.run(ours("scan")).seconds
    paths = [file["path"] for file in bench.scanned()]
    listing = bench.beside("files.txt")
    listing.write_text("\n".join(paths) + "\n")
    bca = ["bca", "metrics", "--format", "json", "--paths-from", str(listing)]
    static = Race(*bench.race(ours("scan --no-history --no-cache"), bca))
    rival = bench.run([*bca, "--vcs-per-function"])
    if NO_HISTORY in rival.errors:
        return len(paths), [None, None, static]
    bench.run([*bca, "--vcs"])  # which fills its cache
    repeat = Race(*bench.race(ours("scan"), [*bca, "--vcs"]))
    return len(paths), [Race(seconds, rival.seconds), repeat, static]


def rival_rows(clones: Sequence[Path]) -> Iterator[list[str]]:
    yield ["Repository", "Files", *JOBS]
    races = []
    for clone in clones:
        with _copy_of(clone) as bench:
            files, own = beside_rival(bench)
        races.append(own)
        yield [clone.name, f"{files:,}", *(str(race or "no race") for race in own)]
    jobs = [[race.ratio for race in job if race] for job in zip(*races, strict=True)]
    for title, summary in (("Geometric mean", geometric_mean), ("Worst", min)):
        yield [f"**{title}**", "", *(f"**{_ratio(summary(ratios))}**" if ratios else "" for ratios in jobs)]


def interface_rows(clones: Sequence[Path]) -> Iterator[list[str]]:
    by_size = sorted(
        clones, key=lambda clone: subprocess.check_output(["git", "-C", clone, "ls-files"]).count(b"\n")
    )
    columns = {}
    for clone in dict.fromkeys([by_size[0], by_size[-1]]):
        with _copy_of(clone) as bench:
            columns[clone.name] = dict(at_each_interface(bench))
    yield ["Job", *columns]
    for job in columns[by_size[0].name]:
        yield [job, *(column[job] for column in columns.values())]


def scale_rows(files: int) -> Rows:
    yield "Job", f"{files:,} files"
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch, "generated"))
        # Apart, since a command's peak memory is never below that of the process that starts it.
        generator = Path(__file__).with_name("generated_repository.py")
        subprocess.run([sys.executable, generator, bench.folder, str(files)], check=True)
        for name, job in (
            ("First ", "scan"),
            ("Repeat ", "scan"),
            ("", "review"),
            ("", "scan --format json"),
        ):
            cost = bench.run(ours(job))
            yield f"{name}`{job}`", f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB"
        paths = changed_paths(bench)
        bench.stage(paths)
        yield from hook(bench, paths)
        yield "`scan` right after a commit", f"{bench.run(ours('scan')).seconds:.1f} s"


@contextmanager
def _copy_of(clone: Path) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "copy")
        subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", clone, copy], check=True)
        subprocess.run(["git", "reset", "-q"], cwd=copy, check=True)
        # It may fail for large files that the clone lacks, and says which.
        subprocess.run(["git", "checkout-index", "--all", "-u"], cwd=copy, check=False)
        yield Bench(copy)


def _ratio(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 1 else 1}f}{TIMES}"


def _print_table(rows: Iterable[Sequence[str]]) -> None:
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if not number:
            print(f"|{' --- |' * len(row)}")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=lambda text: Path(text).resolve(), nargs="*")
    parser.add_argument("--only", choices=PARTS, action="append", metavar="PART", help="may be repeated")
    parser.add_argument("--generated", type=int, default=50_000, metavar="FILES", help="default: %(default)s")
    given = parser.parse_args()
    parts = given.only or PARTS
    if not given.clones and set(parts) != {"scale"}:
        parser.error("name some clones, or give --only scale")
    if "rival" in parts:
        _print_table(rival_rows(given.clones))
    if "interfaces" in parts:
        _print_table(interface_rows(given.clones))
    if "scale" in parts:
        _print_table(scale_rows(given.generated))


if __name__ == "__main__":
    main()
