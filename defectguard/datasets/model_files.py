"""The files of a model folder: versioned JSON of fitted parameters, never data rows."""

import math
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from defectguard.errors import DefectGuardError
from defectguard.text import decode
from defectguard.writing import write_whole

FORMAT_VERSION = 1
DECIMALS = 6  # coarse enough to hide the last-bit differences between BLAS builds
LARGEST_FILE = 16 * 2**20

Part = TypeVar("Part", bound=Struct)
Number = Annotated[float, Meta(ge=-1e6, le=1e6)]


class _Header(Struct):
    format_version: Annotated[int, Meta(ge=1)]


def bundled_folder() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "pretrained"
    return installed if installed.is_dir() else package.parent / "pretrained"


def model_folder(setting: str | None) -> Path:
    return Path(setting) if setting else bundled_folder()


def read_part(path: Path, type: type[Part]) -> Part:
    """Reads one file of a model. A ValueError from a struct's `__post_init__` marks it as damaged."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise DefectGuardError(
            f"cannot read the model file {path}: {error.strerror}; "
            "a model is a folder that `defectguard train` wrote"
        ) from error
    if len(content) > LARGEST_FILE:
        raise DefectGuardError(f"the model file {path} is larger than {LARGEST_FILE >> 20} MiB")
    text = decode(content)
    try:
        version = msgspec.json.decode(text, type=_Header).format_version
        if version > FORMAT_VERSION:
            raise DefectGuardError(
                f"the model file {path} has format {version} and this defectguard reads {FORMAT_VERSION}: "
                "upgrade defectguard or train the model again"
            )
        return msgspec.json.decode(text, type=type)
    except (msgspec.DecodeError, RecursionError) as error:
        raise DefectGuardError(f"the model file {path} is damaged: {error}") from error


def write_part(path: Path, value: Struct) -> None:
    """Replaces `path` in one step, with `format_version` added and every number rounded."""
    try:
        text = _render({"format_version": FORMAT_VERSION} | msgspec.to_builtins(value)) + "\n"
    except ValueError as error:
        raise DefectGuardError(f"cannot write the model file {path}: {error}") from error
    try:
        write_whole(path, text.encode())
    except OSError as error:
        raise DefectGuardError(f"cannot write the model file {path}: {error.strerror}") from error


def _render(value: Any, indent: str = "") -> str:
    """JSON with one vector to a line, so that a retrained model has a readable diff."""
    inner = indent + "  "
    if isinstance(value, dict):
        entries = [f"\n{inner}{_render(str(key))}: {_render(item, inner)}" for key, item in value.items()]
        return "{" + ",".join(entries) + f"\n{indent}}}"
    if isinstance(value, list | tuple):
        if any(isinstance(item, dict | list | tuple) for item in value):
            return "[" + ",".join(f"\n{inner}{_render(item, inner)}" for item in value) + f"\n{indent}]"
        return "[" + ", ".join(map(_render, value)) + "]"
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError(f"a fitted parameter is {value}")
        value = round(value, DECIMALS) + 0.0  # adding zero turns -0.0 into 0.0
    return msgspec.json.encode(value).decode()
