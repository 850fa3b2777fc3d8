"""How often `check` speaks, and whether the functions that it names are fixed later.

    python benchmarks/quiet.py CLONE... [--changes N] [--future REF] [--show]

Judges the last N changes up to each clone's HEAD: commits, or pull requests under their merge. With
--future, a branch that goes on for at least 12 months after HEAD, it also looks for the later fixes.
"""

import argparse
from collections import Counter
from pathlib import Path

from defectguard.api.check import open_checker, trips_gate
from defectguard.api.project import repository_of
from defectguard.api.settings import Settings
from defectguard.repo.git.revisions import resolve
from defectguard.repo.history.commits import YEAR
from defectguard.risk.changes.kinds import KINDS
from defectguard.study.training.replay import Replay

COUNTED = ("finding", *KINDS, "gate", "comment")
TITLES = ("Any finding", *(f"`{kind}`" for kind in KINDS), "Trip the gate", "Get a comment")
FATES = ("Fixed: with a finding", "Fixed: others", "Fixed: the longest")


def measure(clone, arguments):
    with open_checker(clone, settings=Settings(cache_dir=arguments.cache_dir)) as checker:
        repository, graph = repository_of(checker.project), checker.scorer.archive.graph
        end = resolve(repository, "HEAD")
        until = graph.time(end)
        if arguments.future:
            horizon = ("--first-parent", "-n1", f"--min-age={until + YEAR}")
            end = graph.listed(*horizon, resolve(repository, arguments.future))[0].id
        past, counts = Replay(checker, until, end, arguments.changes), Counter()
        for change in map(past.history.change, past.positions):
            result = checker.check_commit(change.id)
            counts.update({each.kind for each in result.findings})
            counts.update(changes=1, finding=int(bool(result.findings)), comment=int(not result.plain))
            counts.update(gate=int(trips_gate(result, "high")))
            for each in result.findings if arguments.show else ():
                print(f"{clone.name} {change.id[:9]} {each.kind} {each.path}:{each.line} {each.message}")
        return counts + later_fixes(past) if arguments.future else counts


def later_fixes(past):
    """The size baseline is as many of the edited functions as got a verdict, longest first."""
    outcomes = [each for edited in past.edited_functions(past.positions) for each in edited]
    found = [each for each in outcomes if each.judged.verdict]
    others = [each for each in outcomes if not each.judged.verdict]
    longest = sorted(outcomes, key=lambda each: -each.judged.edit.new.metrics.counts.code_lines)
    counts, model = Counter(), past.checker.scorer.model.functions
    for fate, some in zip(FATES, (found, others, longest[: len(found)]), strict=True):
        counts.update({fate: sum(each.fixed_later for each in some), (fate, "of"): len(some)})
        counts[fate, "expected"] = sum(model.chance(each.signals) for each in some)
    return counts


def print_row(name, counts, fates):
    cells = [f"{counts[key] / counts['changes']:.1%}" for key in COUNTED]
    for fate in fates:
        functions = counts[fate, "of"]
        cells.append(f"{counts[fate] / functions:.0%} of {functions:,}" if functions else "-")
    print(f"| {name} | {counts['changes']:,} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--changes", type=int, default=100, metavar="N")
    parser.add_argument("--future", metavar="REF")
    parser.add_argument("--show", action="store_true", help="also print every finding")
    parser.add_argument("--cache-dir")
    arguments = parser.parse_args()

    fates = FATES if arguments.future else ()
    titles = ["Changes", *TITLES, *fates]
    print(f"| Repository | {' | '.join(titles)} |\n|---|{'--:|' * len(titles)}")
    total = Counter()
    for clone in arguments.clones:
        counts = measure(clone, arguments)
        print_row(clone.name, counts, fates)
        total += counts
    print_row("all", total, fates)
    for fate in fates:
        print(f"{fate}: `edit_risk` expects {total[fate, 'expected'] / total[fate, 'of']:.0%}")


if __name__ == "__main__":
    main()
