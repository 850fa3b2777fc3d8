"""How often `check` speaks, and whether the functions that it names are fixed later.

    python benchmarks/quiet.py CLONE... [--future REF] [--show N]

Replays the last 200 commits up to each clone's HEAD, merges aside. REF must be a branch that goes on
for at least 12 months after HEAD.
"""

import argparse
import random
from pathlib import Path
from statistics import fmean

from defectguard.repo.history.fixed_lines import HORIZON_DAYS

from defectguard.api.check import open_checker
from defectguard.api.scored_changes import repository_of
from defectguard.api.settings import Settings
from defectguard.repo.git.revisions import resolve
from defectguard.repo.history.commits import DAY
from defectguard.risk.changes.findings import function_signals
from defectguard.study.measures import auc
from defectguard.study.training.replay import Replay

COMMITS = 200
LEVELS = ("high", "medium", "low", None)


def replay(clone, future, settings):
    """For each commit, the level, later fate, risk and size of each function that it edited."""
    with open_checker(clone, settings=settings) as checker:
        repository, archive = repository_of(checker.project), checker.scorer.archive
        head = resolve(repository, "HEAD")
        horizon = archive.commits([head])[0].time + HORIZON_DAYS * DAY
        [end] = archive.listed("--first-parent", "-n1", f"--min-age={horizon}", resolve(repository, future))
        past = Replay(checker, head, end, COMMITS)
        chance = checker.scorer.model.functions.chance
        return {
            commit: [
                {
                    "level": verdict and verdict.level,
                    "fixed": fixed,
                    "risk": chance(function_signals(edit, record)),
                    "lines": edit.new.metrics.counts.code_lines,
                }
                for (edit, record, verdict), fixed in outcomes
            ]
            for commit, outcomes in zip(past.parents, past.edited_functions(list(past.parents)), strict=True)
        }


def fix_rate(functions):
    return fmean(each["fixed"] for each in functions)


def fixed_of(functions):
    return f"{fix_rate(functions):.0%} of {len(functions):,}" if functions else "-"


def longest(commits):
    """The size baseline: as many of the edited functions as got a finding, longest first."""
    functions = [each for edited in commits for each in edited]
    return sorted(functions, key=lambda each: -each["lines"])[
        : sum(bool(each["level"]) for each in functions)
    ]


def print_row(name, commits, baseline):
    spoken = fmean(any(each["level"] for each in edited) for edited in commits)
    gated = fmean(any(each["level"] == "high" for each in edited) for edited in commits)
    found = [each for edited in commits for each in edited if each["level"]]
    others = [each for edited in commits for each in edited if not each["level"]]
    ratio = f"{fix_rate(found) / fix_rate(others):.1f}" if found and others and fix_rate(others) else "-"
    print(
        f"| {name} | {spoken:.1%} | {gated:.1%} | {fixed_of(found)} | {fixed_of(others)} | {ratio} "
        f"| {fixed_of(baseline)} |",
        flush=True,
    )


def print_levels(functions):
    print("\n| Level | Functions | Fixed within 12 months | Mean `risk` |\n|---|--:|--:|--:|")
    for level in LEVELS:
        if some := [each for each in functions if each["level"] == level]:
            risk = fmean(each["risk"] for each in some)
            print(f"| {level or 'no finding'} | {len(some):,} | {fix_rate(some):.0%} | {risk:.0%} |")
    fixed = [each["fixed"] for each in functions]
    by_risk, by_size = (auc([each[key] for each in functions], fixed) for key in ("risk", "lines"))
    print(f"\nAUC over all edited functions: {by_risk:.3f} by risk, {by_size:.3f} by lines of code")


def print_sample(spoken, count, settings):
    for clone, commit in random.Random(0).sample(spoken, min(count, len(spoken))):
        with open_checker(clone, settings=settings) as checker:
            finding = checker.check_commits(f"{commit}^", commit, unpushed=False).findings[0]
        print(f"{clone.name} {commit[:7]} {finding.path}:{finding.line} {finding.level}: {finding.message}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--future", default="upstream", metavar="REF")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="also print N random findings")
    parser.add_argument("--cache-dir")
    arguments = parser.parse_args()
    settings = Settings(cache_dir=arguments.cache_dir)

    print(
        "| Repository | Commits with a finding | Trip the gate | Fixed: with a finding | Fixed: others ",
        end="",
    )
    print("| Ratio | Fixed: the longest |\n|---|--:|--:|--:|--:|--:|--:|")
    everything, baselines, spoken = [], [], []
    for clone in arguments.clones:
        commits = replay(clone, arguments.future, settings)
        baseline = longest(commits.values())
        print_row(clone.name, commits.values(), baseline)
        everything += commits.values()
        baselines += baseline
        spoken += [(clone, commit) for commit, edited in commits.items() if any(f["level"] for f in edited)]
    print_row("all", everything, baselines)
    print_levels([each for edited in everything for each in edited])
    print_sample(spoken, arguments.show, settings)


if __name__ == "__main__":
    main()
