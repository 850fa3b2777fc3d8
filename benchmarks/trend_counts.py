"""Sets `trend` beside counts made straight from git, and accounts for each difference.

Usage: python benchmarks/trend_counts.py CLONE...
"""

import argparse
import re
import subprocess
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from defectguard import Settings, TrendResult, trend
from defectguard.api.check import open_checker
from defectguard.metrics.languages import language_of
from defectguard.metrics.measure import measure
from defectguard.metrics.records import Measurement
from defectguard.repo.conventions import left_out_as
from defectguard.repo.history.messages import is_bot
from defectguard.risk.trends.complex_code import complex_functions

EVERY = 5  # quarters, of which one has its whole tree parsed


def git(clone: Path, *words: str) -> bytes:
    return subprocess.run(["git", "-C", clone, *words], capture_output=True, check=True).stdout


def is_product(path: str) -> bool:
    return bool(language_of(path)) and not left_out_as(path)


def quarter(time: int) -> str:
    day = datetime.fromtimestamp(time, UTC)
    return f"{day.year} Q{(day.month + 2) // 3}"


def from_git(clone: Path, first: str) -> dict[str, tuple[str, str]]:
    """The quarter and subject of each first-parent commit that touches product code."""
    log = git(clone, "log", "--first-parent", "--name-only", "--format=%x00%H %ct %s").decode(
        errors="replace"
    )
    commits = {}
    for entry in log.split("\0")[1:]:
        head, *paths = entry.split("\n")
        commit, time, subject = head.split(" ", 2)
        if quarter(int(time)) >= first and any(map(is_product, paths)):
            commits[commit] = quarter(int(time)), subject
    return commits


def compare_changes(clone: Path, result: TrendResult, settings: Settings) -> None:
    first = result.periods[0].name
    commits = from_git(clone, first)
    with open_checker(clone, settings=settings) as checker:
        history = checker.scorer.history(result.history.head)
    changes, originals = history.changes(), history.counted(range(history.length))
    expected, reasons = Counter(name for name, _ in commits.values()), Counter[str]()
    fixes, typed = Counter[str](), Counter[str]()
    for position, change in enumerate(changes):
        if (name := quarter(change.time)) < first:
            continue
        [diff] = history.diffs([position])
        has_logic = any(each.churn and is_product(each.path) for each in diff.footprints)
        counted = originals.get(position) == position and has_logic
        fixes[name] += counted and bool(change.fix)
        if counted and change.id not in commits:
            reason, step = "on a long-lived branch" if change.side else "UNEXPLAINED", 1
        elif change.id in commits and not counted:
            reason, step = "comments, layout or moves only", -1
            if position in originals and originals[position] != position:
                reason = "a cherry-pick"
            elif not change.counts:
                reason = (
                    "a bot's" if is_bot(change.author) else "bulk, listed, or a long-lived branch's merge"
                )
        else:
            if counted and re.match(r"fix(\(.*\))?!?:", commits[change.id][1]):
                typed["counted as a fix" if change.fix else "not a fix"] += 1
            continue
        expected[name] += step
        reasons[reason] += step
    agree = sum(
        (each.changes, each.fixes) == (expected[each.name], fixes[each.name]) for each in result.periods
    )
    print(f"  git {len(commits)}, {dict(reasons)}, trend {sum(each.changes for each in result.periods)}")
    print(f"  {agree} of {len(result.periods)} quarters agree; {fixes.total()} fixes; `fix:` {dict(typed)}")


def compare_sizes(clone: Path, result: TrendResult) -> None:
    for period in result.periods[::EVERY]:
        before = f"--before={period.end}T23:59:59Z"
        commit = git(clone, "rev-list", "-1", "--first-parent", before, "HEAD").decode().strip()
        lines = unmeasured = complex_lines = 0
        for path in filter(
            is_product, git(clone, "ls-tree", "-r", "--name-only", commit).decode().split("\n")
        ):
            content = git(clone, "show", f"{commit}:{path}")
            lines += len(content.splitlines())
            if isinstance(measured := measure(path, content), Measurement):
                complex_lines += sum(each.lines for each in complex_functions(measured.outline).values())
            else:
                unmeasured += len(content.splitlines())
        print(
            f"  {period.name}: git {lines} lines - {unmeasured} unmeasured, trend {period.lines}; "
            f"complex when parsed whole {complex_lines}, trend {period.complex_lines}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--cache-dir")
    arguments = parser.parse_args()
    settings = Settings(cache_dir=arguments.cache_dir)
    for clone in arguments.clones:
        result = trend(clone, settings=settings)
        print(clone.name, result.history.head)
        compare_changes(clone, result, settings)
        compare_sizes(clone, result)


if __name__ == "__main__":
    main()
