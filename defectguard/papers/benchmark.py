"""Runs a protocol on a folder of data sets."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from defectguard.api.progress import Progress, stage
from defectguard.errors import DefectGuardError
from defectguard.papers.diagnostics import alignments, dsl_variants
from defectguard.papers.measures import sum_up
from defectguard.papers.projects import Project, find_datasets, make_pairs, read_projects
from defectguard.papers.protocol import BY_SIZE, METHODS, PRESETS, Protocol
from defectguard.papers.results import (
    MEASURES,
    BenchmarkResult,
    Mean,
    PairResult,
    ProjectSummary,
    Sweep,
)
from defectguard.papers.statistics import compare
from defectguard.papers.trials import Variant, run_variants


def benchmark(
    data: Path,
    protocol: Protocol = PRESETS["default"],
    *,
    label: str | None = None,
    size: str | None = None,
    diagnostics: bool = False,
    progress: Progress | None = None,
) -> BenchmarkResult:
    """`diagnostics` adds what only the figures need: DSL's sweeps and CORAL's covariances."""
    notices: list[str] = []
    projects = read_projects(find_datasets(data, protocol.datasets), label, size, notices, progress)
    pairs = make_pairs(projects, protocol.sources == "all", notices)
    projects = list(dict.fromkeys(pair.target for pair in pairs))
    methods = _usable_methods(protocol.methods, projects, notices)
    datasets = tuple(dict.fromkeys(project.dataset for project in projects))

    swept = dsl_variants() if diagnostics and "dsl" in methods else {}
    variants = [*map(Variant, methods), *swept.values()]
    found = run_variants(variants, pairs, protocol, stage(progress, "Fitting"))
    scopes = [*datasets, None] if len(datasets) > 1 else datasets
    tables = {scope: [_within(scope, found[Variant(method)]) for method in methods] for scope in scopes}
    aligning = next((method for method in methods if method in ("coral", "ccpdp")), None)
    return BenchmarkResult(
        protocol=replace(protocol, methods=methods, datasets=datasets),
        projects=[
            ProjectSummary(
                each.dataset, each.name, len(each.values), int(each.defective.sum()), len(each.columns)
            )
            for each in projects
        ],
        results=[found[Variant(method)][at] for at in range(len(pairs)) for method in methods],
        means=[
            Mean(scope, method, sum(row.seconds for row in rows), **sum_up(rows))
            for scope, table in tables.items()
            for method, rows in zip(methods, table, strict=True)
        ],
        comparisons=[
            compare(scope, name, methods, np.array([[row.of(name) for row in rows] for rows in table]).T)
            for scope, table in tables.items()
            for name in MEASURES
            if len(methods) > 1
        ],
        sweeps=[
            Sweep(dataset, setting, value, **sum_up(_within(dataset, found[variant])))
            for dataset in datasets
            for (setting, value), variant in swept.items()
        ],
        alignments=alignments(pairs, protocol.takes_log(aligning)) if diagnostics and aligning else [],
        notices=notices,
    )


def _within(dataset: str | None, rows: list[PairResult]) -> list[PairResult]:
    return [row for row in rows if dataset in (None, row.dataset)]


def _usable_methods(
    wanted: Sequence[str], projects: Sequence[Project], notices: list[str]
) -> tuple[str, ...]:
    methods = tuple(dict.fromkeys(wanted or METHODS))
    sizeless = next((project.name for project in projects if project.size_column is None), None)
    by_size = [method for method in methods if method in BY_SIZE]
    if sizeless is None or not by_size:
        return methods
    cause = f"no column of {sizeless} is known to count lines: name it with --size"
    if wanted:
        raise DefectGuardError(f"{by_size[0]} ranks by size, and {cause}")
    notices.append(f"left out {' and '.join(by_size)}, since {cause}")
    return tuple(method for method in methods if method not in BY_SIZE)
