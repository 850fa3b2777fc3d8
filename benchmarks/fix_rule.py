"""How well the fix rule tells bug fixes from other changes.

    python benchmarks/fix_rule.py levin CLONE
    python benchmarks/fix_rule.py draw FOLDER CLONE... --seed N [--each N] [--skip FILE]
    python benchmarks/fix_rule.py score FOLDER

`levin` takes a clone of github.com/evidencebp/commit-classification, which holds the 1,151 messages that
Levin and Yehudai labelled. It has no licence, so it is only read, and the rule is not tuned on its messages.

`draw` takes as many counted fixes as other changes to product logic from each clone's history. It shuffles
them into FOLDER/sheet.txt, which does not show the verdicts. Read that, and list in FOLDER/fixes.txt the
numbers of those that mend wrong behaviour of the product. `score` then compares.
"""

import argparse
import csv
import io
import json
import random
import re
import subprocess
from pathlib import Path

from defectguard.api.check import open_checker
from defectguard.api.settings import Settings
from defectguard.repo.history.messages import Message, fix_evidence

LEVIN = "e7b8f552712c68f0a1d835f9191c60d19528c655:data/train/stas_labeling2.csv"
MESSAGE_SHOWN, DIFF_SHOWN = 450, 650  # characters


def git(clone, *arguments):
    done = subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def levin(options):
    rows = list(csv.DictReader(io.StringIO(git(options.clone, "show", LEVIN))))
    fixes = sum(row["original_label"] == "c" for row in rows)
    # The set keeps each message on one line, with "-" for a line break.
    readings = {
        "as stored, all as the subject": lambda text: Message(text, ""),
        "split at the first blank line": lambda text: Message(
            *text.replace("--", "\n\n").partition("\n")[::2]
        ),
    }
    for name, read in readings.items():
        counted = [row["original_label"] == "c" for row in rows if fix_evidence(read(row["message"]))]
        print(f"{name}: precision {sum(counted) / len(counted):.3f}, recall {sum(counted) / fixes:.3f}")


def draw(options):
    chance = random.Random(options.seed)
    seen = set(options.skip.read_text().split()) if options.skip else set()
    settings = Settings(cache_dir=options.folder.parent / "cache")
    drawn = [each for clone in options.clones for each in sample(clone, settings, chance, options.each, seen)]
    chance.shuffle(drawn)
    options.folder.mkdir(exist_ok=True)
    sheet = "".join(f"## {number} {each.pop('shown')}\n" for number, each in enumerate(drawn))
    (options.folder / "sheet.txt").write_text(sheet, encoding="utf-8")
    (options.folder / "verdicts.json").write_text(json.dumps(drawn), encoding="utf-8")


def sample(clone, settings, chance, size, seen):
    with open_checker(clone, settings=settings) as checker:
        history = checker.scorer.history(git(clone, "rev-parse", "HEAD").strip())
        counted = sorted(set(history.counted(range(history.length)).values()))
        changes = {position: history.change(position) for position in counted}
        for is_fix in (True, False):
            group = [
                position
                for position, change in changes.items()
                if change.breadth and change.base and bool(change.fix) == is_fix and change.id not in seen
            ]
            positions = chance.sample(group, size)
            for position, diff in zip(positions, history.diffs(positions), strict=True):
                change, paths = changes[position], [each.path for each in diff.footprints if each.churn]
                kinds = checker.scorer.product.kinds(paths)
                text = shown(clone, change, [path for path in paths if kinds[path] is None])
                yield {
                    "clone": clone.name,
                    "id": change.id,
                    "evidence": change.fix,
                    "of": len(group),
                    "shown": text,
                }


def shown(clone, change, paths):
    """The messages of a change's commits, newest first, and the start of its diff to product code."""
    messages = git(clone, "log", "--format=%B", f"{change.base}..{change.id}")
    messages = re.sub(r"(?ms)^(?:Signed-off-by|Co-authored-by|Change-Id):.*?$|<!--.*?-->", "", messages)
    diff = git(clone, "diff", "-U0", "-w", change.base, change.id, "--", *paths)
    lines = [" ".join(line.split())[:110] for line in re.findall(r"(?m)^[-+](?!--|\+\+).*\w.*", diff)]
    head = f"{clone.name}, {len(paths)} files, {len(lines)} lines, tests changed: {change.with_tests}"
    return "\n".join([head, " ".join(messages.split())[:MESSAGE_SHOWN], "\n".join(lines)[:DIFF_SHOWN]])


def score(options):
    drawn = json.loads((options.folder / "verdicts.json").read_text(encoding="utf-8"))
    fixes = set(map(int, (options.folder / "fixes.txt").read_text().split()))
    for clone in [*sorted({each["clone"] for each in drawn}), None]:
        labels = {True: [], False: []}
        for number, each in enumerate(drawn):
            if clone in (None, each["clone"]):
                labels[bool(each["evidence"])].append(number in fixes)
        counted, others = (f"{sum(group)} of {len(group)}" for group in labels.values())
        print(f"{clone or 'all'}: bug fixes are {counted} counted, and {others} uncounted")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    levin_parser, draw_parser, score_parser = map(commands.add_parser, ("levin", "draw", "score"))
    levin_parser.add_argument("clone", type=Path)
    levin_parser.set_defaults(run=levin)
    draw_parser.add_argument("folder", type=Path)
    draw_parser.add_argument("clones", type=Path, nargs="+")
    draw_parser.add_argument("--seed", type=int, required=True)
    draw_parser.add_argument("--each", type=int, default=20, help="changes of each group from each clone")
    draw_parser.add_argument("--skip", type=Path, help="a list of commits that the rule was developed on")
    draw_parser.set_defaults(run=draw)
    score_parser.add_argument("folder", type=Path)
    score_parser.set_defaults(run=score)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
