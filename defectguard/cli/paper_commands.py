"""The commands that rerun the papers."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec.structs import asdict

from defectguard.cli import options
from defectguard.cli.options import option
from defectguard.cli.paper_output import FIGURE_FORMATS, FORMATS, BenchmarkOutput
from defectguard.cli.progress import progress_bar
from defectguard.cli.streams import show
from defectguard.extras import needs_extra
from defectguard.papers.protocol import (
    CLASSIFIERS,
    KERNELS,
    METHODS,
    PRESETS,
    SOURCES,
    Protocol,
    check_choice,
)
from defectguard.report.escaping import printable

app = typer.Typer()
datasets_app = typer.Typer(help="Get the public data sets of the papers.")
app.add_typer(datasets_app, name="datasets")


@app.command()
def benchmark(
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="A folder of labelled tables, or of such folders.")
    ],
    preset: Annotated[
        str,
        option("--preset", "default, or a paper's protocol: ccpdp or dsl. Flags win.", "NAME", list(PRESETS)),
    ] = "default",
    methods: Annotated[
        list[str] | None,
        option(
            "--methods",
            f"The first is compared with the rest. Default: {', '.join(METHODS)}.",
            "A,B",
            METHODS,
        ),
    ] = None,
    datasets: Annotated[list[str] | None, option("--datasets", "Subfolders of DATA.", "A,B")] = None,
    classifier: Annotated[
        str | None,
        option(
            "--classifier",
            f"{', '.join(CLASSIFIERS)}. Default: discriminant, and the forest for ccpdp.",
            "NAME",
            CLASSIFIERS,
        ),
    ] = None,
    log: Annotated[
        bool | None, option("--log/--no-log", "Take log(1 + metric). Default: for all but ccpdp.")
    ] = None,
    kernel: Annotated[
        str | None, option("--kernel", "Of ctkcca: wide (default), or its authors' narrow.", "NAME", KERNELS)
    ] = None,
    sources: Annotated[
        str | None,
        option("--sources", "each (default), or all other projects at once.", "each|all", SOURCES),
    ] = None,
    seed: Annotated[int | None, option("--seed", "The first repeat's seed. Default: 0.", "N")] = None,
    repeats: Annotated[int | None, option("--repeats", "Average over N seeds. Default: 1.", "N")] = None,
    label: options.Label = None,
    size: Annotated[
        str | None, option("--size", "The column that manualdown and manualup rank by.", "COLUMN")
    ] = None,
    pairs: Annotated[
        bool, option("--pairs/--no-pairs", "List every pair in the table and Markdown. Default: on.")
    ] = True,
    format: Annotated[str | None, options.format_option(FORMATS)] = None,
    output: Annotated[
        Path | None,
        option(
            "--output -o",
            "A folder for every format and the figures, or a .txt, .json, .csv or .md file.",
            "DIR|FILE",
        ),
    ] = None,
    figures: Annotated[
        str, option("--figures", "png (default), svg or pdf.", "FORMAT", FIGURE_FORMATS)
    ] = "png",
) -> None:
    """Compare transfer methods on every pair of labelled projects."""
    check_choice("preset", preset.lower(), PRESETS)
    words = {"classifier": classifier, "kernel": kernel, "sources": sources}
    flags: dict[str, Any] = {
        **{name: word.lower() for name, word in words.items() if word is not None},
        "methods": _names("--methods", methods and map(str.lower, methods)),
        "datasets": _names("--datasets", datasets),
        **{"log": log, "seed": seed, "repeats": repeats},
    }
    given = {name: flag for name, flag in flags.items() if flag is not None}
    protocol = Protocol(**asdict(PRESETS[preset.lower()]) | given)
    with needs_extra("research", "the benchmark"):
        from defectguard.papers import benchmark as study
        from defectguard.papers.projects import find_datasets

    homes = [tables[0].parent for tables in find_datasets(data, protocol.datasets).values()]
    report = BenchmarkOutput(format, output, figures.lower(), homes)
    with progress_bar() as progress:
        result = study.benchmark(
            data, protocol, label=label, size=size, diagnostics=report.folder is not None, progress=progress
        )
    report.deliver(result, pairs=pairs)


def _names(flag: str, lists: Iterable[str] | None) -> tuple[str, ...] | None:
    if lists is None:
        return None
    names = tuple(name.strip() for names in lists for name in names.split(",") if name.strip())
    if not names:
        raise typer.BadParameter("it names nothing", param_hint=flag)
    return names


@datasets_app.command()
def download(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Gets aeeem/, relink/ and softlab/.")],
    mirror: Annotated[
        str | None, option("--mirror", "Another server with AEEEM/, Relink/ and SOFTLAB/.", "URL")
    ] = None,
) -> None:
    """Download AEEEM, RELINK and SOFTLAB (1.3 MB), and verify their checksums."""
    from defectguard.datasets.download import download as fetch

    for path, is_new in fetch(folder, mirror):
        show(printable(f"{'downloaded' if is_new else 'verified  '} {path}") + "\n")
    show(printable(f"Next: defectguard benchmark {shlex.quote(str(folder))}") + "\n")
