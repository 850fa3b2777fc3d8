"""A folder of labelled tables as data sets, and a data set as pairs of sources and a target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from defectguard.api.progress import Progress, stage
from defectguard.datasets.columns import match_columns, plain
from defectguard.datasets.tables import (
    PUBLIC_SETS,
    SUFFIXES,
    folder_name,
    list_folder,
    public_sets_in,
    read_whole_table,
    tables_in,
)
from defectguard.errors import DefectGuardError
from defectguard.papers.protocol import check_choice
from defectguard.papers.results import RESULTS_CSV, RESULTS_JSON, SUMMARY_CSV
from defectguard.transfer.base import Array, Labels

MOST_ROWS = 50_000  # several methods compare every row with every other
LARGEST_VALUE = 1e30  # the forest computes in single precision


@dataclass(frozen=True, eq=False)
class Project:
    dataset: str
    name: str
    columns: list[str]  # by `plain` name
    size_column: str | None
    values: Array
    defective: Labels

    def select(self, columns: Sequence[str]) -> Array:
        return self.values[:, [self.columns.index(column) for column in columns]]

    def as_target(self) -> "Project":
        """Tables often come sorted by label. Sorted by its metrics, a row tells nothing by its position."""
        order = np.lexsort(self.values.T)
        return replace(self, values=self.values[order], defective=self.defective[order])

    def shared_with(self, other: "Project") -> list[str]:
        return [column for column in self.columns if column in other.columns]


@dataclass(frozen=True)
class Pair:
    sources: tuple[Project, ...]
    target: Project

    @property
    def names(self) -> tuple[str, str, str]:
        """Of the data set, the sources and the target."""
        return self.target.dataset, "+".join(source.name for source in self.sources), self.target.name


def find_datasets(data: Path, wanted: Sequence[str] = ()) -> dict[str, list[Path]]:
    """Each data set's tables. Beside the papers' data sets, other folders count only when they are named."""
    try:
        if data.is_file():
            raise DefectGuardError(f"{data} is a file: give a folder with a table for each project")
        folders = [data, *(entry for entry in list_folder(data) if entry.is_dir())]
        if not wanted:
            folders = public_sets_in(data) or folders
    except OSError as error:
        raise DefectGuardError(f"cannot read {data}: {error.strerror}") from error
    found: dict[str, list[Path]] = {}
    for folder in folders:
        name = folder_name(folder)
        name = name.casefold() if name.casefold() in PUBLIC_SETS else name
        tables = _project_tables(folder)
        if len(tables) > 1:
            if name in found:
                raise DefectGuardError(f"two data sets in {data} are named {name!r}: rename one")
            found[name] = tables
    if not found:
        raise DefectGuardError(
            f"neither {data} nor a folder in it holds two tables ({', '.join(SUFFIXES)}); "
            "`defectguard datasets download DIR` gets those of the papers"
        )
    spelling = {name.casefold(): name for name in found}
    chosen = [name if name in found else spelling.get(name.casefold(), name) for name in wanted]
    for name in chosen:
        check_choice("data set", name, found)
    return {name: found[name] for name in chosen or found}


def _project_tables(folder: Path) -> list[Path]:
    """Without the reports of an earlier run."""
    tables = tables_in(folder)
    if folder / RESULTS_JSON not in list_folder(folder):
        return tables
    return [table for table in tables if table.name not in (RESULTS_CSV, SUMMARY_CSV)]


def read_projects(
    datasets: dict[str, list[Path]],
    label: str | None,
    size: str | None,
    notices: list[str],
    progress: Progress | None = None,
) -> list[Project]:
    files = [(dataset, path) for dataset, paths in datasets.items() for path in paths]
    projects: dict[tuple[str, str], Project] = {}
    for dataset, path in files:
        if (dataset, path.stem) in projects:
            raise DefectGuardError(
                f"{path.parent} has two tables named {path.stem!r}, one project twice: keep one"
            )
        projects[dataset, path.stem] = _read_project(dataset, path, label, size, notices)
        stage(progress, "Reading tables")(len(projects), len(files))
    return list(projects.values())


def _read_project(
    dataset: str, path: Path, label: str | None, size: str | None, notices: list[str]
) -> Project:
    table = read_whole_table(path, label)
    if len(table.values) > MOST_ROWS:
        raise DefectGuardError(f"{path}: a project may have at most {MOST_ROWS:,} rows")
    if np.abs(table.values).max() > LARGEST_VALUE:
        raise DefectGuardError(f"{path}: a metric may be at most {LARGEST_VALUE:g}")
    notices += table.notices[:-1]  # the last one only counts the rows and columns, as the report does
    columns = [plain(header) for header in table.columns]
    if size is None:
        known = match_columns(list(table.columns))
        size = known.get("code_lines", known.get("lines"))
    elif plain(size) not in columns:
        raise DefectGuardError(f"{path}: no metric column is named {size!r}")
    size_column = None if size is None else plain(size)
    return Project(dataset, table.name, columns, size_column, table.values, table.defective)


def make_pairs(projects: Sequence[Project], together: bool, notices: list[str]) -> list[Pair]:
    """Every ordered pair within a data set, or each target with all its sources `together`."""
    pairs = []
    for at, target in enumerate(projects):
        others = [each for each in projects if each.dataset == target.dataset and each is not target]
        sources = [each for each in others if each.shared_with(target)]
        for other in others:
            if other in projects[at:]:
                notices += _remarks(target, other)
        groups = [tuple(sources)] if together else [(source,) for source in sources]
        blinded = target.as_target()
        pairs += [Pair(group, blinded) for group in groups if group]
    if not pairs:
        raise DefectGuardError("no two tables of a data set share a metric column")
    return pairs


def _remarks(one: Project, other: Project) -> list[str]:
    both, shared = f"{one.name} and {other.name}", one.shared_with(other)
    if not shared:
        return [f"{both} share no metric column, so they make no pair"]
    if len(shared) < max(len(one.columns), len(other.columns)):
        return [f"{both} differ in their columns: using the {len(shared)} that they share"]
    ours, theirs = (np.unique(each.select(shared), axis=0) for each in (one, other))
    if np.array_equal(ours, theirs):
        return [f"{both} hold the same rows, so their figures say nothing about transfer"]
    return []
