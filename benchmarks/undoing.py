"""Whether `check` notices small real fixes that are taken back out under an innocent subject.

    python benchmarks/undoing.py CLONE... [--fixes N] [--show]

Takes each clone's last N fixes of at most 30 lines in at most three product files whose reversed patch
still applies to HEAD. Reverts aside. The product edits are undone in a scratch repository that borrows the
clone's objects, and committed as "Tidy up". quiet.py counts the ordinary commits that get this finding.
"""

import argparse
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from defectguard.api.check import open_checker
from defectguard.repo.git.repository import find_repository
from defectguard.repo.history.messages import REVERT

MOST_LINES, MOST_FILES = 30, 3
IDENTITY = {f"GIT_{role}_{key}": "benchmark" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


def git(folder, *arguments, stdin=None):
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(
        command, input=stdin, capture_output=True, check=True, env=os.environ | IDENTITY
    ).stdout


def borrow(clone, scratch):
    repository = find_repository(clone.resolve())
    head = repository.commit_named("HEAD")
    git(scratch, "init", "-q")
    (scratch / ".git/objects/info/alternates").write_text(f"{repository.object_folder}\n")
    git(scratch, "update-ref", "HEAD", head)
    return head


def small_fixes(scorer, head):
    history = scorer.history(head)
    for position, change in enumerate(history.changes()):
        if (
            change.counts
            and change.base
            and change.fix not in (None, REVERT)
            and change.breadth <= MOST_FILES
        ):
            footprints = [each for each in history.diffs([position])[0].footprints if each.churn]
            kinds = scorer.product.kinds(each.path for each in footprints)
            product = [each for each in footprints if kinds[each.path] is None]
            if 0 < sum(each.churn for each in product) <= MOST_LINES:
                yield change, [each.path for each in product]


def taken_back(scratch, head, fix, paths):
    """A commit on top of `head`, or None if later changes are in the way."""
    git(scratch, "read-tree", head)
    patch = git(scratch, "--literal-pathspecs", "diff-tree", "-p", fix.id, fix.base, "--", *paths)
    try:
        git(scratch, "apply", "--cached", stdin=patch)
    except subprocess.CalledProcessError:
        return None
    tree = git(scratch, "write-tree").decode().strip()
    return git(scratch, "commit-tree", tree, "-p", head, "-m", "Tidy up").decode().strip()


def measure(clone, wanted, show):
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        head = borrow(clone, scratch := Path(folder))
        with open_checker(scratch, at=head) as checker:
            for fix, paths in small_fixes(checker.scorer, head):
                if not (commit := taken_back(scratch, head, fix, paths)):
                    continue
                findings = checker.check_commit(commit).findings
                named = any(each.kind == "undoes-fix" and each.fix == fix.id for each in findings)
                counts.update(fixes=1, named=named)
                if show and not named:
                    print(f"missed: {clone.name} {fix.id[:9]} {fix.subject}")
                if counts["fixes"] == wanted:
                    break
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--fixes", type=int, default=10, metavar="N")
    parser.add_argument("--show", action="store_true", help="also print the fixes that were missed")
    arguments = parser.parse_args()
    print("| Repository | Fixes taken back out | Named |\n|---|--:|--:|")
    total = Counter()
    for clone in arguments.clones:
        counts = measure(clone, arguments.fixes, arguments.show)
        print(f"| {clone.name} | {counts['fixes']} | {counts['named']} |", flush=True)
        total += counts
    print(f"| all | {total['fixes']} | {total['named']} |")


if __name__ == "__main__":
    main()
