"""The options that several commands share."""

import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from defectguard.cli.output import FORMATS, SCAN_FORMATS
from defectguard.cli.streams import tell
from defectguard.errors import DefectGuardError

if TYPE_CHECKING:
    from defectguard.api.settings import Settings


def option(names: str, help: str, metavar: str | None = None, words: Sequence[str] = ()) -> Any:
    return typer.Option(
        *names.split(),
        help=help,
        metavar=metavar,
        show_default=False,
        autocompletion=(lambda: list(words)) if words else None,
    )


def top_option(help: str) -> Any:
    return typer.Option("--top", "-n", min=1, metavar="N", help=help)


def format_option(formats: Sequence[str]) -> Any:
    help = f"{', '.join(formats)}. Default: table, or what the suffix of --output says."
    return option("--format -f", help, "FORMAT", words=formats)


Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH", help="Files or folders. Default: the current folder."),
]
Format = Annotated[str | None, format_option(FORMATS)]
ScanFormat = Annotated[str | None, format_option(SCAN_FORMATS)]
OutputFile = Annotated[Path | None, option("--output -o", "Write the report to this file.", "FILE")]
Label = Annotated[str | None, option("--label", "The column of your table that marks defects.", "COLUMN")]
Staged = Annotated[bool, typer.Option("--staged", help="Judge what is staged.")]
Base = Annotated[str | None, option("--base", "Judge the commits since the merge base with REF.", "REF")]
Commit = Annotated[str | None, option("--commit", "Judge one commit against its first parent.", "REV")]
Cache = Annotated[bool | None, option("--cache/--no-cache", "Reuse the work of earlier runs. Default: on.")]
CacheDir = Annotated[Path | None, option("--cache-dir", "Keep the cache here, not in git's folder.", "DIR")]


@dataclass(frozen=True)
class ScoringFlags:
    """One flag for each setting of the same name. None means that the flag was not given."""

    method: Annotated[
        str | None,
        option("--method", "coral (default), ccpdp or dsl.", "NAME", ["coral", "ccpdp", "dsl"]),
    ] = None
    source: Annotated[
        str | None,
        option(
            "--source",
            "all (default), aeeem, relink, softlab, or your own labelled ARFF or CSV.",
            "NAME|FILE",
        ),
    ] = None
    label: Label = None
    model: Annotated[Path | None, option("--model", "A folder that `train` wrote.", "DIR")] = None
    coverage: Annotated[
        list[Path] | None,
        option("--coverage", "Show what no test runs, from an LCOV, Cobertura, JaCoCo or Go report.", "FILE"),
    ] = None
    history: Annotated[
        bool | None, option("--history/--no-history", "Weigh the git history. Default: on.")
    ] = None
    include: Annotated[
        list[str] | None,
        option("--include", "Bring back files left out by default, such as tests/.", "PATTERN"),
    ] = None
    exclude: Annotated[
        list[str] | None, option("--exclude", "Leave out files, as .gitignore would.", "PATTERN")
    ] = None
    owner: Annotated[
        list[str] | None, option("--owner", "Only the files that CODEOWNERS gives to this team.", "@ORG/TEAM")
    ] = None
    cache: Cache = None
    cache_dir: CacheDir = None

    def settings_for(self, paths: Sequence[Path]) -> "Settings":
        """The settings of the project that holds `paths`, with these flags on top."""
        from msgspec.structs import asdict

        from defectguard.api.project import find_root
        from defectguard.api.settings import Settings, load_settings, normalise_source

        values = asdict(load_settings(find_root(paths)))
        if self.source is not None:
            values["label"] = None  # the file's label belongs to the file's table
        for name, flag in vars(self).items():
            if name == "coverage" and flag:
                values[name] = tuple(map(_existing_report, flag))
            elif isinstance(flag, list):
                values[name] += tuple(flag)
            elif flag is not None:
                values[name] = str(flag) if isinstance(flag, Path) else flag
        values["source"] = normalise_source(values["source"], Path())
        return Settings(**values)


def _existing_report(file: Path) -> str:
    """A setting may name a report that is yet to be made, but a flag that does is a mistake."""
    if not os.path.lexists(file):
        raise DefectGuardError(f"--coverage {file}: no such file")
    return str(file)


def with_scoring_flags(command: Callable[..., None], unused: Sequence[str] = ()) -> Callable[..., None]:
    """Show typer the fields of ScoringFlags in place of the command's `flags` parameter."""
    shared = dict(inspect.signature(ScoringFlags).parameters)
    for name in unused:
        hidden = Annotated[str | None, typer.Option(f"--{name}", hidden=True)]
        shared[name] = shared[name].replace(annotation=hidden)
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "flags"]

    @wraps(command)
    def run(**given: Any) -> None:
        for name in unused:
            if given[name] is not None:
                tell(
                    f"note: --{name} has no effect on {command.__name__}; it shapes scan, review and explain"
                )
        command(ScoringFlags(**{name: given.pop(name, None) for name in shared}), **given)

    parameters = [*own, *shared.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def with_change_flags(command: Callable[..., None]) -> Callable[..., None]:
    """A change is scored without the static model. Scripts pass one set of flags to every command."""
    return with_scoring_flags(command, unused=("method", "source", "label"))


def with_history_flags(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that only counts."""
    return without_coverage(with_scoring_flags(command, unused=("method", "source", "label", "model")))


def without_coverage(command: Callable[..., None]) -> Callable[..., None]:
    """For the commands that judge the past, of which a report on today's code says nothing."""
    kept = [each for each in inspect.signature(command).parameters.values() if each.name != "coverage"]
    command.__signature__ = inspect.Signature(kept)  # type: ignore[attr-defined]
    return command
