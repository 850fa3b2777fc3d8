"""Which changed files are the product's own code. No other counts toward a limit or risk."""

from collections.abc import Iterable, Mapping, Sequence

from defectguard.api.inputs.selection import Selector
from defectguard.api.settings import Settings
from defectguard.metrics.languages import suffix_of
from defectguard.repo.changes.patches import Footprint
from defectguard.repo.git.repository import Objects
from defectguard.repo.trees import Tree
from defectguard.text import decode

_FILES_AT_ONCE = 200


class ProductCode:
    """By the settings, and by what the .gitattributes files of `tree` say."""

    def __init__(self, settings: Settings, tree: Tree, objects: Objects) -> None:
        self._selector, self.tree, self.objects = Selector(settings), tree, objects
        names = [path for path in tree.paths if path.endswith(".gitattributes")]
        attributes = repr(list(zip(names, tree.read(names), strict=True)))
        self._has_marks = "linguist-" in attributes
        self.key = repr((settings.include, settings.exclude, attributes if self._has_marks else ""))
        self._marks: dict[str, Mapping[str, bool]] = {}
        self._kinds: dict[str, str | None] = {}

    def kinds(self, paths: Iterable[str]) -> Mapping[str, str | None]:
        """Why each path is left out, or None. It also holds those of earlier calls."""
        if unknown := [path for path in paths if path not in self._kinds]:
            if self._has_marks:
                self._marks |= self.tree.marks(unknown)
            self._kinds |= {
                path: self._selector.left_out_as(path, self._marks.get(path, {})) for path in unknown
            }
        return self._kinds

    def hand_written(self, footprints: Sequence[Footprint]) -> list[Footprint]:
        kept = []
        for start in range(0, len(footprints), _FILES_AT_ONCE):
            some = footprints[start : start + _FILES_AT_ONCE]
            contents = zip(
                some, self.objects.contents([each.blob or each.old_blob for each in some]), strict=True
            )
            kept += [each for each, content in contents if self.is_by_hand(each.path, content)]
        return kept

    def is_by_hand(self, path: str, content: bytes | None) -> bool:
        """Neither generated nor minified, to judge by its content."""
        from defectguard.metrics.screening import why_machine_written  # its patterns are slow to compile

        is_forced = self._selector.is_forced(path, self._marks.get(path, {}))
        return is_forced or not why_machine_written(decode(content or b""), suffix_of(path))
