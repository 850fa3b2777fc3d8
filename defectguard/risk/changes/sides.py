"""The functions of a change's files, on one side of it."""

from collections.abc import Mapping
from typing import NamedTuple

from defectguard.risk.changes.likeness import Content
from defectguard.risk.changes.source_text import SourceText


class Place(NamedTuple):
    """A function of the old or the new version of one of a patch's edits."""

    edit: int
    function: int


class Side:
    def __init__(self, texts: Mapping[int, SourceText]) -> None:
        self.texts = texts  # by the position of their edit
        self.functions = {
            Place(edit, index): function
            for edit, text in texts.items()
            for index, function in enumerate(text.functions)
        }
        self._contents: dict[Place, Content] = {}

    def complexity(self, place: Place) -> int:
        return self.functions[place].counts.cyclomatic

    def content(self, place: Place) -> Content:
        """It needs the file's tokens, which no cache holds, so ask only where a finding hangs on it."""
        if place not in self._contents:
            self._contents[place] = Content(self.texts[place.edit], place.function)
        return self._contents[place]
