"""Fits the static model: sources.json from labelled tables, reference.json from unlabelled files."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from defectguard.datasets.features import FEATURES, feature_matrix
from defectguard.datasets.static_model import Component, Reference, Source, Sources
from defectguard.datasets.tables import SUFFIXES, Table, folder_name, public_sets_in, read_table, tables_in
from defectguard.errors import DefectGuardError
from defectguard.extras import needs_extra
from defectguard.metrics.records import FileMetrics
from defectguard.transfer.base import Array, class_gap, covariance, log_scale, standardise

MOST_COMPONENTS = 4
ROWS_PER_COMPONENT = 20  # distinct rows behind each component of a mixture, so that none copies a row
FEWEST_ROWS = 5  # the same, for a class too small for a mixture
BLUR = 0.02  # variance added to every component, in standardised units
SEED = 0


def fit_sources(paths: Sequence[Path], label: str | None = None) -> tuple[Sources, list[str]]:
    """Each path is a labelled table, a folder of them, or a folder with aeeem/, relink/ or softlab/."""
    groups: dict[str, list[Path]] = {}
    for path in paths:
        for name, files in _find_tables(path):
            if name.casefold() in {"all", *map(str.casefold, groups)}:
                raise DefectGuardError(
                    f"{path}: the source name {name!r} is taken; rename the file or folder"
                )
            groups[name] = files
    if not groups:
        raise DefectGuardError("no labelled table was given")
    sources, notices = [], []
    for name in sorted(groups):
        tables = [read_table(file, label) for file in groups[name]]
        sources.append(_fit_source(name, tables))
        notices += [notice for table in tables for notice in table.notices]
        if partial := sorted({metric for t in tables for metric in t.columns} - set(sources[-1].columns)):
            notices.append(f"{name}: left out {', '.join(partial)}, which not every table has")
    return Sources(sources), notices


def fit_reference(repositories: Sequence[Sequence[FileMetrics]]) -> Reference:
    """The mean and the spread of files within a repository. Each repository has one vote."""
    matrices = [log_scale(feature_matrix(files)) for files in repositories if len(files) > 1]
    if not matrices:
        raise DefectGuardError("the reference statistics need a repository with at least two source files")
    return Reference(
        repositories=len(matrices),
        files=sum(map(len, matrices)),
        features=list(FEATURES),
        mean=np.mean([matrix.mean(axis=0) for matrix in matrices], axis=0).tolist(),
        covariance=np.mean([covariance(matrix) for matrix in matrices], axis=0).tolist(),
    )


def _find_tables(path: Path) -> list[tuple[str, list[Path]]]:
    """Each source's name and files."""
    try:
        if not path.is_dir():
            return [(path.stem, [path])]
        if known := public_sets_in(path):
            return [(name.casefold(), files) for folder in known for name, files in _find_tables(folder)]
    except OSError as error:
        raise DefectGuardError(f"cannot read {path}: {error.strerror}") from error
    files = tables_in(path)
    if not files:
        raise DefectGuardError(
            f"{path} holds no table ({', '.join(SUFFIXES)}) and is not the top of a git work tree"
        )
    return [(folder_name(path), files)]


def _fit_source(name: str, tables: list[Table]) -> Source:
    metrics = [metric for metric in FEATURES if all(metric in table.columns for table in tables)]
    if not metrics:
        raise DefectGuardError(f"the tables of {name} share no metric: give each as a source of its own")
    projects = [
        standardise(log_scale(table.values[:, [list(table.columns).index(metric) for metric in metrics]]))
        for table in tables
    ]
    gaps = [class_gap(rows, table.defective) for rows, table in zip(projects, tables, strict=True)]
    rows, defective = np.vstack(projects), np.concatenate([table.defective for table in tables])
    return Source(
        name=name,
        projects=[table.name for table in tables],
        rows=len(rows),
        defective_rows=int(defective.sum()),
        columns={metric: tables[0].columns[metric] for metric in metrics},
        class_gap=np.mean(gaps, axis=0).tolist(),
        covariance=np.mean([covariance(project) for project in projects], axis=0).tolist(),
        clean=_fit_mixture(rows[~defective], f"clean rows of {name}"),
        defective=_fit_mixture(rows[defective], f"defective rows of {name}"),
    )


def _fit_mixture(rows: Array, description: str) -> list[Component]:
    """The largest mixture in which every component sums up many different rows."""
    with needs_extra("research", "training"):
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

    distinct = np.unique(rows, axis=0)
    if len(distinct) < FEWEST_ROWS:
        raise DefectGuardError(
            f"only {len(distinct)} of the {description} differ, and a model of fewer than {FEWEST_ROWS} "
            "would reveal them: scan with --source FILE instead"
        )
    blur = BLUR * np.eye(rows.shape[1])
    for size in range(min(MOST_COMPONENTS, len(distinct) // ROWS_PER_COMPONENT), 1, -1):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            mixture = GaussianMixture(size, reg_covar=BLUR, init_params="k-means++", random_state=SEED).fit(
                rows
            )
        support = np.bincount(mixture.predict(distinct), minlength=size)
        spread = min(np.trace(matrix - blur) for matrix in mixture.covariances_)
        if support.min() >= ROWS_PER_COMPONENT and spread >= np.trace(blur):
            fitted = zip(mixture.weights_, mixture.means_, mixture.covariances_, strict=True)
            return [
                Component(float(weight), mean.tolist(), matrix.tolist()) for weight, mean, matrix in fitted
            ]
    return [Component(1.0, rows.mean(axis=0).tolist(), (covariance(rows) + blur).tolist())]
