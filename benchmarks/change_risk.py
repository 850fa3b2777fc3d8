"""How well `commits` finds the commits that brought in a bug, by ApacheJIT's labels.

    python benchmarks/change_risk.py CLONE LABELS.csv CLONE LABELS.csv

Each table has the columns `commit` and `buggy`. Each project is scored by weights fitted to the
other, and by the bundled weights. The baseline ranks by added Java and Groovy lines, tests included.
"""

import argparse
import csv
import time
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from defectguard.api.check import open_checker
from defectguard.api.commits import commits
from defectguard.api.project import repository_of
from defectguard.api.settings import Settings
from defectguard.repo.git.command import lines_of
from defectguard.repo.git.revisions import resolve
from defectguard.study.measures import auc
from defectguard.study.training.change_fit import fit_examples

TIMED_COMMITS = 8_000


class Project(NamedTuple):
    name: str
    examples: list
    bundled: list
    added_lines: list


def read_project(clone, table, settings):
    with table.open(newline="", encoding="utf-8") as file:
        labels = {row["commit"]: row["buggy"] == "1" for row in csv.DictReader(file)}
    with open_checker(clone, settings=settings) as checker:
        scorer, repository = checker.scorer, repository_of(checker.project)
        head = resolve(repository, "HEAD")
        bases = {each.id: next(iter(each.parents), None) for each in scorer.archive.graph.listed(head)}
        facts = scorer.committed_facts({commit: bases[commit] for commit in labels}, scorer.history(head))
        return Project(
            name=clone.name,
            examples=[(facts[commit], buggy) for commit, buggy in labels.items()],
            bundled=[scorer.risk(facts[commit]) for commit in labels],
            added_lines=added_lines(repository.git, list(labels)),
        )


def added_lines(git, commits):
    added = dict.fromkeys(commits, 0)
    arguments = ("diff-tree", "--stdin", "-r", "--root", "-M", "--numstat", "--", "*.java", "*.groovy")
    for row in git.run(*arguments, stdin=lines_of(commits)).decode(errors="replace").splitlines():
        first = row.partition("\t")[0]
        if row in added:
            commit = row
        elif first.isdigit():
            added[commit] += int(first)
    return list(added.values())


def seconds_to_rank(clone):
    with open_checker(clone) as checker:
        head = resolve(repository_of(checker.project), "HEAD")
        git = repository_of(checker.project).git
        mainline = git.run("rev-list", "--first-parent", head).decode().split()
    revisions = f"{mainline[TIMED_COMMITS]}..{head}" if len(mainline) > TIMED_COMMITS else head
    started = time.perf_counter()
    ranked = commits(clone, revisions, settings=Settings(cache=False))
    return ranked.total, time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs=4, type=Path, metavar="PATH")
    parser.add_argument("--cache-dir")
    parser.add_argument("--time", action="store_true", help="also rank 8,000 commits of the first, uncached")
    arguments = parser.parse_args()
    paths, settings = arguments.paths, Settings(cache_dir=arguments.cache_dir)
    first, second = (read_project(*paths[start : start + 2], settings) for start in (0, 2))

    print(
        "| Scored | Commits | Added lines | Trained on the other | Bundled weights |\n|---|--:|--:|--:|--:|"
    )
    leads = []
    for scored, other in ((first, second), (second, first)):
        model = fit_examples([(facts.signals(), buggy) for facts, buggy in other.examples], "commits")
        crossed = [0.0 if facts.is_empty else model.chance(facts.signals()) for facts, _ in scored.examples]
        labels = [buggy for _, buggy in scored.examples]
        size, *ours = (auc(scores, labels) for scores in (scored.added_lines, crossed, scored.bundled))
        leads.append([figure - size for figure in ours])
        print(f"| {scored.name} | {len(labels):,} | {size:.3f} | {ours[0]:.3f} | {ours[1]:.3f} |")
    print("| Mean lead | | | {:+.3f} | {:+.3f} |".format(*map(fmean, zip(*leads, strict=True))))
    if arguments.time:
        print("\nRanked {:,} commits in {:.0f} s with no cache".format(*seconds_to_rank(paths[0])))


if __name__ == "__main__":
    main()
