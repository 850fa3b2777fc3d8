"""The tables of docs/evidence/accuracy.md: each repository is scored by a model that never saw it.

    python benchmarks/accuracy.py CLONES LABELS --folds DIR [--others CLONES]

LABELS has a NAME.json for each checkout CLONES/NAME, which stands at that file's snapshot.
The model fitted without NAME is written to DIR/NAME, for use with --model.
"""

import argparse
import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from defectguard.api.project import open_project
from defectguard.api.settings import Settings
from defectguard.api.trees.file_risks import file_risks
from defectguard.api.trees.scored_tree import ScoredTree, TreeScorer
from defectguard.api.trees.tree_facts import gather_facts
from defectguard.datasets.model_files import bundled_folder, read_part, write_part
from defectguard.datasets.static_model import SOURCES_FILE, Sources, load_static_model
from defectguard.risk.levels import file_bounds
from defectguard.study import measures
from defectguard.study.backtest.hindsight import Hindsight, hindsight, look_back
from defectguard.study.labels import LaterFix
from defectguard.study.snapshots import Period, Snapshot
from defectguard.study.training.regression import LogisticSample, fit_slopes
from defectguard.study.training.train import SNAPSHOTS, Lessons, fit_to_lessons, read_lessons

MEASURES = ["AUC", "Top 10 fixed", "Fixes in 20%", "Fixes in 5%"]
LEVELS = ["high", "medium", "low"]
SIZE, STATIC, FULL = "Biggest file first", "CORAL (`--no-history`)", "+ folder and age: the default"
LAYERS = {
    "+ further static signals": ["static", "branches", "hardest_function", "vocabulary"],
    "+ changes": ["churn", "changes", "recent_changes", "tested_changes"],
    "+ fixes and authors": ["fixes", "authors", "recent_authors"],
}


@dataclass
class Outcome:
    figures: dict[str, list[float]]  # by ranking, in the order of MEASURES
    chances: np.ndarray | None
    fixed: np.ndarray
    levels: dict[str, list[tuple[str, bool]]]  # by kind of subject: its level, and whether it was fixed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--folds", type=Path, required=True)
    parser.add_argument("--others", type=Path, help="clones to backtest with the bundled model")
    given = parser.parse_args()
    labels = {file.stem: json.loads(file.read_text()) for file in sorted(given.labels.glob("*.json"))}
    lessons = {
        name: read_lessons(given.clones.resolve() / name, SNAPSHOTS, True, None, None) for name in labels
    }
    sources = read_part(bundled_folder() / SOURCES_FILE, Sources)
    outcomes = {}
    for name, truth in labels.items():
        print(name, file=sys.stderr)
        others = [each for other, each in lessons.items() if other != name]
        for file, part in (fit_to_lessons(others, sources) | {SOURCES_FILE: sources}).items():
            write_part(given.folds / name / file, part)
        outcomes[name] = judge(given.clones / name, truth, given.folds / name, others)
    print_layers(outcomes)
    print_repositories({name: outcome.figures for name, outcome in outcomes.items()})
    print_calibration(list(outcomes.values()))
    if given.others:
        pasts = {clone.name: look_back(clone) for clone in sorted(given.others.iterdir())}
        print_repositories({name: {SIZE: by_size(past), FULL: figures(past)} for name, past in pasts.items()})


def judge(clone: Path, truth: dict, model: Path, training: list[Lessons]) -> Outcome:
    project = open_project(clone, Settings(model=str(model)))
    if not project.repository or project.repository.commit_named("HEAD") != truth["snapshot"]:
        sys.exit(f"{clone} must stand at {truth['snapshot']}")
    known, scorer = gather_facts(project, None), TreeScorer(project.settings)
    full, static = (
        scorer.score(project, known),
        scorer.score(project, replace(known, history=None, columns=None)),
    )
    past, static_past = labelled(full, truth["files"]), labelled(static, truth["files"])
    results = {SIZE: by_size(past), STATIC: figures(static_past)}
    for layer, scores in layer_scores(full, model, training).items():
        results[layer] = figures(replace(past, risk=of_labelled(scores, full, past.paths)))[:2]
    results[FULL] = figures(past)
    scanned, fixed = np.isfinite(past.risk), was_fixed(past)
    levels = {
        kind: list(
            zip(map(file_bounds(each.risk[scanned]).level, each.risk[scanned]), fixed[scanned], strict=True)
        )
        for kind, each in (("Files", past), ("Files, `--no-history`", static_past))
    }
    levels["Functions"] = function_levels(full, truth["files"])
    chances = None if full.scores.fix_probability is None else past.risk[scanned]
    return Outcome(results, chances, fixed[scanned], levels)


def labelled(scored: ScoredTree, files: dict) -> Hindsight:
    """Only files with a label count. One that the scan leaves out ranks last and is never read."""
    past = hindsight(Snapshot(Period("", 0, "", 0), scored.facts, []), scored)
    number = {path: file for file, path in enumerate(files)}
    return replace(
        past,
        paths=list(files),
        lines=np.array([entry["lines"] for entry in files.values()], float),
        risk=of_labelled(past.risk, scored, list(files)),
        regions=[
            (number[past.paths[file]], *span) for file, *span in past.regions if past.paths[file] in number
        ],
        fixes=[
            LaterFix(fix["commit"], number[path], fix["lines"])
            for path in files
            for fix in files[path]["fixes"]
        ],
    )


def of_labelled(scores: np.ndarray, scored: ScoredTree, paths: list[str]) -> np.ndarray:
    by_path = dict(zip(scored.facts.measured.paths, scores, strict=True))
    return np.array([by_path.get(path, -np.inf) for path in paths])


def layer_scores(scored: ScoredTree, model: Path, training: list[Lessons]) -> dict[str, np.ndarray]:
    """The file ranking, refitted with only the signals up to each layer."""
    static = load_static_model(model)
    examples = [
        (each, each.evidence(static, history=True).signals) for own in training for each in own.examples
    ]
    names, scores = [], {}
    for layer, added in LAYERS.items():
        names += added
        samples = [
            LogisticSample(each.group, columns(signals, names), each.fixed) for each, signals in examples
        ]
        scores[layer] = columns(scored.scores.evidence.signals, names) @ fit_slopes(samples, rising=True)
    return scores


def columns(signals: dict[str, np.ndarray], names: list[str]) -> np.ndarray:
    return np.column_stack([signals[name] for name in names])


def function_levels(scored: ScoredTree, files: dict) -> list[tuple[str, bool]]:
    levels = []
    for file in file_risks(scored, scored.asked, scored.regions(scored.asked)):
        if file.path in files:
            lines = {line for fix in files[file.path]["fixes"] for line in fix["lines"]}
            levels += [
                (each.level, any(each.start_line <= line <= each.end_line for line in lines))
                for each in file.functions
            ]
    return levels


def was_fixed(past: Hindsight) -> np.ndarray:
    return np.bincount([fix.file for fix in past.fixes], minlength=len(past.paths)) > 0


def figures(past: Hindsight) -> list[float]:
    reading = measures.ReadingList(past.regions, past.lines, ((fix.file, fix.lines) for fix in past.fixes))
    fixed = was_fixed(past)
    ranking = [measures.auc(past.risk, fixed), measures.top_precision(past.risk, fixed)]
    return [*ranking, reading.recall(0.2), reading.recall(0.05)]


def by_size(past: Hindsight) -> list[float]:
    size = np.where(np.isfinite(past.risk), past.lines, -np.inf)
    whole_files = [(file, 1, int(past.lines[file])) for file in np.argsort(-size, kind="stable").tolist()]
    return figures(replace(past, risk=size, regions=whole_files))


def print_layers(outcomes: dict[str, Outcome]) -> None:
    rows, before = [], None
    for layer in (SIZE, STATIC, *LAYERS, FULL):
        values = np.array([outcome.figures[layer] for outcome in outcomes.values()])
        means = [f"{mean:.3f}" for mean in values.mean(axis=0)] + [""] * (len(MEASURES) - values.shape[1])
        rows.append([layer, *means, "" if before is None else gain(values[:, 0], before[:, 0])])
        before = values
    print_table(["Ranking", *MEASURES, "AUC gain on the row above"], rows)


def print_repositories(results: dict[str, dict[str, list[float]]]) -> None:
    ours, size = (np.array([each[ranking] for each in results.values()]) for ranking in (FULL, SIZE))
    pairs = [*zip(results, ours, size, strict=True), ("**Mean**", ours.mean(axis=0), size.mean(axis=0))]
    rows = [
        [
            name.replace("+", "/"),
            *(f"{a:.{digits}f} ({b:.{digits}f})" for a, b, digits in zip(*pair, (3, 2, 2, 2), strict=True)),
        ]
        for name, *pair in pairs
    ]
    print_table(["Repository", *MEASURES], [*rows, ["Lead over size", *map(gain, ours.T, size.T)]])


def print_calibration(outcomes: list[Outcome]) -> None:
    rows = []
    for kind in outcomes[0].levels:
        pairs = [pair for outcome in outcomes for pair in outcome.levels[kind]]
        hits = [[fixed for own, fixed in pairs if own == level] for level in LEVELS]
        rows.append([kind, *(f"{np.mean(each):.0%} of {len(each):,}" if each else "none" for each in hits)])
    print_table(["Fixed within a year", *LEVELS], rows)
    anchored = [(outcome.chances, outcome.fixed) for outcome in outcomes if outcome.chances is not None]
    pooled = measures.expected_calibration_error(*map(np.concatenate, zip(*anchored, strict=True)))
    own = [measures.expected_calibration_error(*pair) for pair in anchored]
    rng = np.random.default_rng(0)
    luck = [measures.expected_calibration_error(p, rng.random(len(p)) < p) for p, _ in anchored * 50]
    print(
        f"Calibration error on {len(anchored)} repositories: {pooled:.3f} pooled; by repository, mean "
        f"{np.mean(own):.3f} and worst {max(own):.3f}, where exact chances would show {np.mean(luck):.3f}.\n"
    )


def gain(first: np.ndarray, second: np.ndarray) -> str:
    low, high = measures.paired_interval(first, second)
    return f"{np.mean(first - second):+.3f} ({low:+.3f} to {high:+.3f})"


def print_table(titles: list[str], rows: list[list[str]]) -> None:
    print(*(f"| {' | '.join(row)} |" for row in [titles, ["---"] * len(titles), *rows]), "", sep="\n")


if __name__ == "__main__":
    main()
