"""The part of a model that ranks the lines of a change."""

from pathlib import Path

from msgspec import Struct

from defectguard.datasets.model_files import Number, bundled_folder, read_part

LINES_FILE = "lines.json"


class LineModel(Struct, frozen=True):
    """A line's share of its change's fixes is in proportion to exp(the weighted sum of its signals)."""

    changes: int
    repositories: int
    weights: dict[str, Number]


def read_line_model(folder: str | None) -> LineModel:
    """The file is optional: a model without one uses the bundled weights."""
    if folder and (Path(folder) / LINES_FILE).exists():
        return read_part(Path(folder) / LINES_FILE, LineModel)
    return read_part(bundled_folder() / LINES_FILE, LineModel)
