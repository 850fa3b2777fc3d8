"""How soon a change's reading order reaches the lines that fixes later rewrote.

    python benchmarks/reading_order.py CLONE...

Each repository's newest fixed changes go through `check --commit`, with weights and a penalty fitted to the
other repositories. The figure is the share of a change's fixes within the first 20% of its added product
lines, where a region costs at least three. The baselines read the diff from the top, and the files with the
most added lines first.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import fmean

from defectguard.api.check import open_checker
from defectguard.api.settings import Settings
from defectguard.datasets.line_model import LINES_FILE
from defectguard.datasets.model_files import bundled_folder, write_part
from defectguard.risk.changes.reading_order import SHORTEST_READ
from defectguard.study.training.line_fit import fit_samples, fixed_changes, sample_of

BUDGET = 0.2
BASELINE_REGION = 5  # added lines, so that small hunks cost a baseline nothing extra


def recall(regions, fixes, budget):
    """A fix counts 1, split over its lines. The region that crosses the budget counts in part."""
    found = 0.0
    for places in regions:
        cost = max(len(places), SHORTEST_READ)
        found += sum(len(places & fix) / len(fix) for fix in fixes) * min(1.0, max(budget, 0) / cost)
        budget -= cost
    return found / len(fixes)


def from_the_top(added):
    return [
        {(path, line) for line in lines[start : start + BASELINE_REGION]}
        for path, lines in added
        for start in range(0, len(lines), BASELINE_REGION)
    ]


def figures(checker, commit, fixes, product):
    regions = [each for each in checker.check_commit(commit).regions if each.path in product]
    ours = [{(each.path, line - 1) for line in each.added_lines} for each in regions]
    largest = sorted(product.items(), key=lambda item: -len(item[1]))
    budget = BUDGET * sum(map(len, product.values()))
    orders = (ours, from_the_top(product.items()), from_the_top(largest))
    return [recall(order, fixes, budget) for order in orders]


def read_clone(clone, settings, judged):
    samples, held_out = [], []
    with open_checker(clone, settings=settings) as checker:
        for change in fixed_changes(checker):
            samples.append(sample_of(change, clone.name))
            product = {file.edit.path: list(file.added) for file in change.files if not file.left_out_as}
            held_out.append((change.commit, change.fixes, product))
    return [sample for sample in samples if sample], held_out[:judged]


def show(name, rows):
    means = " | ".join(f"{fmean(column):.3f}" for column in zip(*rows, strict=True))
    print(f"| {name} | {len(rows)} | {means} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--judged", type=int, default=20, help="changes of each repository")
    parser.add_argument("--models", type=Path, help="keep each held-out model here, under its clone's name")
    parser.add_argument("--cache-dir")
    arguments = parser.parse_args()
    settings = Settings(cache_dir=arguments.cache_dir)
    read = {clone: read_clone(clone, settings, arguments.judged) for clone in arguments.clones}

    print("| Repository | Changes | Reading order | The diff's order | Largest file first |")
    print("|---|--:|--:|--:|--:|")
    everything = []
    with tempfile.TemporaryDirectory() as scratch:
        for clone, (_, held_out) in read.items():
            folder = (arguments.models or Path(scratch)) / clone.name
            shutil.copytree(bundled_folder(), folder, dirs_exist_ok=True)
            others = [sample for other in read if other != clone for sample in read[other][0]]
            write_part(folder / LINES_FILE, fit_samples(others))
            with open_checker(
                clone, settings=Settings(cache_dir=arguments.cache_dir, model=str(folder))
            ) as checker:
                rows = [figures(checker, *change) for change in held_out]
            if rows:
                show(clone.name, rows)
                everything += rows
    show("All", everything)


if __name__ == "__main__":
    main()
