"""`train`: a model folder from labelled tables and from git repositories."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from defectguard.api.progress import Progress
from defectguard.api.project import open_project
from defectguard.api.trees.tree_facts import gather_facts
from defectguard.datasets.change_model import CHANGES_FILE, ChangeModel
from defectguard.datasets.line_model import LINES_FILE, LineModel
from defectguard.datasets.model_files import bundled_folder, read_part, write_part
from defectguard.datasets.risk_model import RISK_FILE, RiskModel
from defectguard.datasets.static_model import REFERENCE_FILE, SOURCES_FILE, Reference, Sources, StaticModel
from defectguard.errors import DefectGuardError
from defectguard.extras import needs_extra
from defectguard.metrics.records import FileMetrics
from defectguard.risk.wording import counted
from defectguard.study.snapshots import MainLine
from defectguard.study.training.change_fit import TooFewChangesError, fit_changes
from defectguard.study.training.examples import Example, example_of
from defectguard.study.training.line_fit import fit_lines
from defectguard.study.training.replay import training_settings
from defectguard.study.training.risk_fit import fit_risk
from defectguard.study.training.static_fit import fit_reference, fit_sources

SNAPSHOTS = 6
FEWEST_FIXED_FILES = 50  # over all snapshots
PARTS: dict[str, type[Struct]] = {
    SOURCES_FILE: Sources,
    REFERENCE_FILE: Reference,
    RISK_FILE: RiskModel,
    CHANGES_FILE: ChangeModel,
    LINES_FILE: LineModel,
}


@dataclass(frozen=True)
class Lessons:
    """What one repository teaches."""

    root: Path
    files: list[FileMetrics]  # of its last commit
    examples: list[Example]


def train(
    inputs: Sequence[Path],
    output: Path,
    *,
    label: str | None = None,
    snapshots: int = SNAPSHOTS,
    cache: bool = True,
    cache_dir: str | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Writes the model, and returns what there is to say about it."""
    with needs_extra("research", "training"):
        import scipy  # noqa: F401 (before the long reading)
    _check_output(output)
    repositories, tables = _sort_inputs(inputs)
    parts: dict[str, Struct] = {}
    report: list[str] = []
    if tables:
        sources, report = fit_sources(tables, label)
        parts[SOURCES_FILE] = sources
        report += [
            f"{each.name}: {counted(each.rows, 'row')}, {each.defective_rows:,} defective"
            for each in sources.sources
        ]
    else:
        sources = read_part(bundled_folder() / SOURCES_FILE, Sources)
    if repositories:
        lessons = [read_lessons(root, snapshots, cache, cache_dir, progress) for root in repositories]
        parts |= fit_to_lessons(lessons, sources)
        report += map(_describe, lessons)
        for name, fit in ((CHANGES_FILE, fit_changes), (LINES_FILE, fit_lines)):
            try:
                parts[name] = fit(repositories, cache_dir=cache_dir, cache=cache, progress=progress)
            except TooFewChangesError as error:
                report.append(f"Not fitted, {name}: {error}")
    copied = [name for name in PARTS if name not in parts]
    parts |= {name: read_part(bundled_folder() / name, PARTS[name]) for name in copied}
    for name, part in parts.items():
        write_part(output / name, part)
    if copied:
        report.append(f"Copied from the bundled model: {', '.join(copied)}")
    return [*report, f"Wrote {output}. Use it with `defectguard scan --model {output}`."]


def read_lessons(
    root: Path, snapshots: int, cache: bool, cache_dir: str | None, progress: Progress | None
) -> Lessons:
    """A snapshot for each year before the last commit, labelled by the fixes of the year after it."""
    settings = training_settings(root, cache, cache_dir)
    project = open_project(root, settings)
    main_line = MainLine(project)
    named: Progress | None = progress and (lambda stage, *steps: progress(f"{root.name}: {stage}", *steps))
    examples = []
    for years in range(1, snapshots + 1):
        if not (period := main_line.years_back(years)):
            break
        if example := example_of(str(root), main_line.snapshot(period, named)):
            examples.append(example)
    files_only = open_project(root, replace(settings, history=False))
    return Lessons(root, gather_facts(files_only, named, main_line.head).measured.files, examples)


def fit_to_lessons(lessons: Sequence[Lessons], sources: Sources) -> dict[str, Struct]:
    examples = [example for each in lessons for example in each.examples]
    fixed_files = int(sum(example.fixed.sum() for example in examples))
    if fixed_files < FEWEST_FIXED_FILES:
        raise DefectGuardError(
            f"too little to learn from: the snapshots hold {counted(fixed_files, 'fixed file')}, and "
            f"{FEWEST_FIXED_FILES} are needed. Training takes full clones with more than a year of history; "
            "the bundled model needs no training"
        )
    repositories = sum(bool(each.examples) for each in lessons)
    reference = fit_reference([each.files for each in lessons])
    risk = fit_risk(examples, StaticModel(sources.sources, reference), repositories=repositories)
    return {REFERENCE_FILE: reference, RISK_FILE: risk}


def _describe(lessons: Lessons) -> str:
    if not lessons.examples:
        return f"{lessons.root.name}: no year with history before it and enough fixes in it"
    fixed = sum(example.fixed.sum() for example in lessons.examples)
    return (
        f"{lessons.root.name}: {counted(len(lessons.examples), 'snapshot')}, {counted(fixed, 'fixed file')}"
    )


def _sort_inputs(inputs: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """Repositories in name order, and everything else as tables."""
    repositories, tables = set(), []
    for path in inputs:
        if not os.path.exists(path):  # noqa: PTH110 (this never raises)
            raise DefectGuardError(f"{path}: no such file or folder")
        if entries := [*path.glob(".git")] or [*path.glob("*/.git")]:
            repositories |= {entry.parent.resolve() for entry in entries}
        else:
            tables.append(path)
    return sorted(repositories, key=lambda root: (root.name, root)), tables


def _check_output(output: Path) -> None:
    if os.path.lexists(output) and not output.is_dir():
        raise DefectGuardError(f"--output {output} is a file, and a model is a folder")
    for name in PARTS:
        if (output / name).is_file() and b'"format_version"' not in (output / name).read_bytes()[:200]:
            raise DefectGuardError(
                f"{output / name} is no model file and would be lost: choose another --output"
            )
