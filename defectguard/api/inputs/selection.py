"""Which source files are scanned, and why the others are not."""

from collections.abc import Mapping
from posixpath import dirname

from defectguard.api.settings import Settings
from defectguard.patterns import path_matcher
from defectguard.repo.conventions import left_out_as

LEFT_OUT_BY_DEFAULT = ("test", "example", "vendored", "generated", "minified", "benchmark", "documentation")


class Selector:
    def __init__(self, settings: Settings) -> None:
        self._is_included = path_matcher("include", settings.include)
        self._is_excluded = path_matcher("exclude", settings.exclude)
        self._includes_any = bool(settings.include)

    def left_out_as(self, path: str, marks: Mapping[str, bool]) -> str | None:
        """Settings win over .gitattributes (`marks`), and those over the conventions."""
        if self._is_excluded(path):
            return "excluded"
        if self._is_included(path):
            return None
        for kind, marked in marks.items():
            if marked:
                return f"{kind}: linguist-{kind}"
        convention = left_out_as(path)
        return None if convention in marks else convention

    def is_forced(self, path: str, marks: Mapping[str, bool]) -> bool:
        """Whether it counts even if its content looks generated."""
        return self._is_included(path) or marks.get("generated") is False

    def pruned_as(self, folder: str) -> str | None:
        """Outside git nothing is ignored, and folders such as node_modules are too big to list."""
        is_vendored = left_out_as(f"{folder}/module.c") == "vendored"
        return "vendored" if is_vendored and not self._includes_any else None


def folders_above(path: str) -> list[str]:
    """The nearest first, without the root."""
    folders = []
    while path := dirname(path):
        folders.append(path)
    return folders


def is_left_out_by_path(reason: str) -> bool:
    """Whether a Selector gave this reason, and not a look at the file's content."""
    kind, _, detail = reason.partition(": ")
    return kind in (*LEFT_OUT_BY_DEFAULT, "excluded") and detail in ("", f"linguist-{kind}")
