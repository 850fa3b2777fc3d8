"""The table of docs/evidence/methods.md: the static score alone, by each method and with no alignment.

    python benchmarks/static_methods.py CLONES LABELS

The arguments are those of accuracy.py.
"""

import argparse
import json
from pathlib import Path
from unittest.mock import patch

import numpy as np
from accuracy import SIZE, gain, print_table

from defectguard.api.project import open_project
from defectguard.api.settings import Settings
from defectguard.api.trees.tree_facts import gather_facts
from defectguard.datasets.model_files import bundled_folder
from defectguard.datasets.static_model import StaticModel, load_static_model
from defectguard.risk.files.static import METHODS, static_scores
from defectguard.study import measures

UNALIGNED = "coral without its alignment"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("labels", type=Path)
    given = parser.parse_args()
    model = load_static_model(bundled_folder())
    judged = [
        judge(given.clones / file.stem, json.loads(file.read_text())["files"], model)
        for file in sorted(given.labels.glob("*.json"))
    ]
    figures = {name: np.array([each[name] for each in judged]) for name in judged[0]}
    rows = [
        [name, *(f"{mean:.3f}" for mean in own.mean(axis=0)), gain(figures["coral"][:, 0], own[:, 0])]
        for name, own in figures.items()
    ]
    print_table(["Ranking", "AUC", "Top 10 fixed", "coral's lead in AUC"], rows)


def judge(clone: Path, labels: dict, model: StaticModel) -> dict[str, list[float]]:
    measured = gather_facts(open_project(clone, Settings(history=False)), None).measured
    scores = {method: static_scores(measured.files, model, method).scores for method in METHODS}
    with patch("defectguard.transfer.coral.alignment", lambda source, _: np.eye(len(source))):
        scores[UNALIGNED] = static_scores(measured.files, model).scores
    scores[SIZE] = np.array([labels.get(path, {"lines": 0})["lines"] for path in measured.paths])
    fixed = np.array([bool(entry["fixes"]) for entry in labels.values()])
    figures = {}
    for name, own in scores.items():
        by_path = dict(zip(measured.paths, own, strict=True))
        risk = np.array([by_path.get(path, -np.inf) for path in labels])
        figures[name] = [measures.auc(risk, fixed), measures.top_precision(risk, fixed)]
    return figures


if __name__ == "__main__":
    main()
