"""Settings, and reading them from defectguard.toml or pyproject.toml."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec

from defectguard.errors import DefectGuardError
from defectguard.patterns import TimedPattern
from defectguard.text import decode

Method = Literal["coral", "ccpdp", "dsl"]
METHODS: tuple[str, ...] = get_args(Method)
BUNDLED_SOURCES = ("all", "aeeem", "relink", "softlab")
LARGEST_FILE = 1_000_000  # bytes
_FILE_NAMES = ("defectguard.toml", "pyproject.toml")

# What a file may set, with the words for a value of the right type. A scanned repository must not
# choose where we write, so `cache-dir` is not here.
_KEYS = {
    "method": "one of " + ", ".join(METHODS),
    "source": "a quoted name or path",
    "label": "a quoted column name",
    "model": "a quoted path",
    "coverage": 'a path or a list of paths, such as "coverage.xml"',
    "history": "true or false",
    "include": 'a list of patterns, such as ["tests/"]',
    "exclude": 'a list of patterns, such as ["legacy/"]',
    "ignore": 'a list of patterns, such as ["legacy/", "src/lexer.c::next_*"]',
    "fix-patterns": 'a list of regular expressions, such as ["^hotfix"]',
    "not-fix-patterns": 'a list of regular expressions, such as ["^chore"]',
    "cache": "true or false",
}


class Settings(msgspec.Struct, frozen=True, kw_only=True, rename="kebab"):
    """How to scan. docs/settings.md describes each field."""

    method: Method = "coral"
    source: str = "all"  # one of BUNDLED_SOURCES, or the path of a labelled table
    label: str | None = None
    model: str | None = None
    coverage: tuple[str, ...] = ()  # the paths of coverage reports
    history: bool = True
    include: tuple[str, ...] = ()  # gitignore patterns; these bring back what is left out by default
    exclude: tuple[str, ...] = ()  # wins over include
    ignore: tuple[str, ...] = ()  # "PATH" or "PATH::FUNCTION" patterns that get no finding
    fix_patterns: tuple[str, ...] = ()  # searched, ignoring case, in a commit's subject and trailers
    not_fix_patterns: tuple[str, ...] = ()  # wins over fix_patterns and the built-in rule
    cache: bool = True
    cache_dir: str | None = None
    owner: tuple[str, ...] = ()  # narrows a run to the files that CODEOWNERS gives to one of these

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise DefectGuardError(_wrong_value("method", self.method))
        if isinstance(self.coverage, str):
            raise DefectGuardError(f"coverage must be a tuple of paths, such as ({self.coverage!r},)")
        if isinstance(self.owner, str):
            raise DefectGuardError(f"owner must be a tuple of names, such as ({self.owner!r},)")
        for key in ("include", "exclude", "ignore", "fix-patterns", "not-fix-patterns"):
            patterns = getattr(self, key.replace("-", "_"))
            if isinstance(patterns, str):  # would be taken letter by letter
                raise DefectGuardError(_wrong_value(key, patterns))
            checks = {
                "include": _check_path_pattern,
                "exclude": _check_path_pattern,
                "ignore": _check_ignored,
            }
            check = checks.get(key, _check_expression)
            for pattern in patterns:
                check(key, pattern)


def load_settings(root: Path) -> Settings:
    """The settings of the project at `root`. defectguard.toml wins over pyproject.toml."""
    for file in (root / name for name in _FILE_NAMES):
        try:
            if file.is_file():
                return _from_table(_read_table(file), root)
        except OSError as error:
            raise DefectGuardError(f"cannot read {file}: {error.strerror}") from error
        except DefectGuardError as error:
            raise DefectGuardError(f"{file}: {error}") from error
    return Settings()


def settings_file_in(folder: str) -> str | None:
    """The name of the file there that is meant to hold settings, valid or not."""
    for name in _FILE_NAMES:
        file = f"{folder}/{name}"
        with suppress(OSError, DefectGuardError):
            if os.path.isfile(file) and (name != "pyproject.toml" or _read_table(Path(file))):  # noqa: PTH113 (hot)
                return name
    return None


def normalise_source(source: str, folder: Path) -> str:
    """A bundled source's name in lower case, or else the path of a table as seen from `folder`."""
    return source.lower() if source.lower() in BUNDLED_SOURCES else str(folder / source)


def check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise DefectGuardError(f"top must be 1 or more, not {top}")


def _read_table(file: Path) -> object:
    if file.stat().st_size > LARGEST_FILE:
        raise DefectGuardError(f"a settings file may have at most {LARGEST_FILE:,} bytes")
    text = decode(file.read_bytes())
    is_shared = file.name == "pyproject.toml"
    if is_shared and "defectguard" not in text:
        return {}  # a fault in other tools' settings need not stop a scan
    import tomllib

    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise DefectGuardError(f"not valid TOML: {error}") from error
    tools = document.get("tool")
    if isinstance(tools, dict) and "defectguard" in tools and (is_shared or len(document) == 1):
        return tools["defectguard"]
    return {} if is_shared else document


def _from_table(table: object, folder: Path) -> Settings:
    if not isinstance(table, dict):
        raise DefectGuardError("tool.defectguard must be a table")
    types = {field.encode_name: field.type for field in msgspec.structs.fields(Settings)}
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key.replace("_", "-") == "cache-dir":
            raise DefectGuardError(f"{key} cannot be set in a file; use --cache-dir")
        if key == "owner":
            raise DefectGuardError("owner cannot be set in a file, which every team shares; use --owner")
        if key not in _KEYS:
            advice = _suggestion(key, _KEYS) or f"; the settings are {', '.join(_KEYS)}"
            raise DefectGuardError(f"unknown setting {key!r}{advice}")
        if isinstance(value, str) and (not value or "\0" in value):
            raise DefectGuardError(_wrong_value(key, value))
        if key == "coverage" and isinstance(value, str):
            value = [value]
        try:
            values[key.replace("-", "_")] = msgspec.convert(value, types[key])
        except msgspec.ValidationError as error:
            raise DefectGuardError(_wrong_value(key, value)) from error
    if "source" in values:
        values["source"] = normalise_source(values["source"], folder)
    if "model" in values:
        values["model"] = str(folder / values["model"])
    if "coverage" in values:
        if not all(path and "\0" not in path for path in values["coverage"]):
            raise DefectGuardError(_wrong_value("coverage", table["coverage"]))
        values["coverage"] = tuple(str(folder / path) for path in values["coverage"])
    return Settings(**values)


def _check_expression(key: str, pattern: str) -> None:
    try:
        re.compile(pattern, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise DefectGuardError(f"{key}: {pattern!r} is not a regular expression: {error}") from error
    if "\b" in pattern:
        raise DefectGuardError(f"{key}: {pattern!r} holds a backspace; put \\b in single quotes")
    if TimedPattern(key, pattern, re.IGNORECASE).search(""):
        raise DefectGuardError(f"{key}: {pattern!r} matches empty text; it must ask for some word")


def _check_path_pattern(key: str, pattern: str) -> None:
    from pathspec import GitIgnoreSpec  # slow to import, and most projects set no pattern

    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error) as error:
        raise DefectGuardError(f"{key}: {pattern!r} is not a valid gitignore pattern") from error


def _check_ignored(key: str, pattern: str) -> None:
    path, separator, function = pattern.partition("::")
    if not path or (separator and not function):
        raise DefectGuardError(f"{key}: {pattern!r} must be PATH or PATH::FUNCTION; * stands for any")
    _check_path_pattern(key, path)


def _wrong_value(key: str, value: object) -> str:
    advice = _suggestion(str(value), METHODS) if key == "method" else ""
    return f"{key} must be {_KEYS[key]}, not {value!r:.60}{advice}"


def _suggestion(word: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    closest = get_close_matches(word.lower(), list(choices), n=1)
    return f"; did you mean {closest[0]!r}?" if closest else ""
