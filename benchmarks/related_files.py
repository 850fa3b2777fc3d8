"""Whether `check` names the tests and the partners that past changes really touched.

    python benchmarks/related_files.py CLONE... [--changes N]

Tests: each of the last N changes that edited product code and an existing test file is given without its
tests. Partners: each of the last 5 N changes is given whole, and then with each of its files hidden in turn.
Only the history before a change is used.
"""

import argparse
from collections import Counter
from pathlib import Path

from defectguard.api.changes.related_files import RelatedFiles
from defectguard.api.check import open_checker
from defectguard.api.project import repository_of
from defectguard.metrics.languages import SUFFIXES
from defectguard.repo.base_files import BaseFiles
from defectguard.repo.changes.patches import own_footprints
from defectguard.repo.changes.pending import committed_change, diffs_of
from defectguard.repo.git.revisions import resolve
from defectguard.repo.history.companions import WIDEST_CHANGE


def past_changes(scorer, head):
    """Newest first: each change that edited product code, with these edits and the paths that it touched."""
    history = scorer.history(head)
    for position, change in enumerate(history.changes()):
        if change.counts and change.base and change.breadth:
            [diff] = history.diffs([position])
            edits = own_footprints([diff])
            kinds = scorer.product.kinds(each.path for each in edits)
            product = [each for each in edits if kinds[each.path] is None]
            tests = {each.old_path for each in edits if kinds[each.path] == "test" and each.old_blob}
            if product:
                yield change, product, tests, {each.old_path for each in diff.footprints}


def measure(clone, wanted):
    counts = Counter()
    with open_checker(clone) as checker, repository_of(checker.project).objects(SUFFIXES) as objects:
        scorer = checker.scorer
        for change, product, tests, touched in past_changes(
            scorer, resolve(checker.project.repository, "HEAD")
        ):
            for_tests, for_partners = tests and counts["tested"] < wanted, counts["whole"] < 5 * wanted
            if counts["tested"] >= wanted and not for_partners:
                break
            if not (for_tests or for_partners):
                continue
            [before], base = scorer.histories([change.base]), BaseFiles(objects, change.base)
            if for_tests:
                functions = checker.judge_functions(change.id, before).functions  # of product code alone
                pending = committed_change(objects, [change.base], change.id)
                [diff] = diffs_of(pending, checker.project.repository, objects.source_suffixes)
                edits = [each for each in diff.patch().edits if each.path in {own.path for own in product}]
                likely = RelatedFiles(product, before, base).tests(functions, edits, pending.sides[0])
                named = [each.path for each in likely]
                counts.update(tested=1, named=len(named))
                counts.update(first=not tests.isdisjoint(named[:1]), three=not tests.isdisjoint(named))
            if for_partners:
                counts.update(partners(product, touched, before, base, scorer.product.kinds))
    return counts


def partners(product, touched, before, base, kinds):
    counts = Counter(whole=1, spoken=int(bool(RelatedFiles(product, before, base).partners(touched, kinds))))
    for hidden in product if 1 < len(product) <= WIDEST_CHANGE else ():
        rest = RelatedFiles([each for each in product if each != hidden], before, base)
        named = [each.path for each in rest.partners(touched - {hidden.old_path}, kinds)]
        counts.update(partners=len(named), right=int(hidden.old_path in named))
    return counts


def share(part, whole):
    return f"{part / whole:.1%} of {whole:,}" if whole else "-"


def print_row(name, counts):
    cells = [
        share(counts["first"], counts["tested"]),
        share(counts["three"], counts["tested"]),
        f"{counts['named'] / max(counts['tested'], 1):.1f}",
        share(counts["right"], counts["partners"]),
        share(counts["spoken"], counts["whole"]),
    ]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--changes", type=int, default=100, metavar="N")
    arguments = parser.parse_args()
    print("| Repository | Test: first | Among three | Named | Partner right | Whole changes with a partner |")
    print("|---|--:|--:|--:|--:|--:|")
    total = Counter()
    for clone in arguments.clones:
        counts = measure(clone, arguments.changes)
        print_row(clone.name, counts)
        total += counts
    print_row("all", total)


if __name__ == "__main__":
    main()
