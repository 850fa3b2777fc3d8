"""The results of the last few scans, for when nothing that they rest on has changed. It loads no numpy."""

import hashlib
import platform
from pathlib import Path

import msgspec

from defectguard.api.inputs.idle_settings import unread_settings_files
from defectguard.api.project import Project
from defectguard.api.results import ScanResult
from defectguard.api.settings import BUNDLED_SOURCES
from defectguard.api.trees.measured_tree import Sources
from defectguard.cache.versions import installed_packages, space_for
from defectguard.datasets.model_files import LARGEST_FILE, model_folder
from defectguard.repo.trees import DiskTree

_SPACE = "scans"
_MOST_KEPT = 8


class _Entry(msgspec.Struct, array_like=True):
    result: ScanResult
    held: dict[str, bool]  # the files that were looked for, to tell a renamed file from a copy


class RememberedScan:
    """`question` has the arguments of the scan that the project does not hold."""

    def __init__(
        self, project: Project, tree: DiskTree, sources: Sources, head: str | None, question: object
    ) -> None:
        self._project, self._tree, self._sources = project, tree, sources
        self._head, self._question = head, question
        self._key = self._name_inputs()

    def recall(self) -> ScanResult | None:
        if not self._key:
            return None
        entry = self._project.store.load(_SPACE, [self._key], _DECODER.decode).get(self._key)
        if entry and all(self._tree.holds(path) == held for path, held in entry.held.items()):
            return entry.result
        return None

    def keep(self, result: ScanResult) -> None:
        """Unless an input changed during the scan."""
        if self._key and self._sources.are_unchanged() and self._name_inputs() == self._key:
            packed = msgspec.msgpack.encode(_Entry(result, self._tree.held))
            self._project.store.put(_SPACE, {self._key: packed}, keep=_MOST_KEPT)

    def _name_inputs(self) -> str | None:
        """None where it cannot name them all."""
        project, tree, sources = self._project, self._tree, self._sources
        settings, repository = project.settings, project.repository
        if not settings.cache or settings.coverage or settings.source not in BUNDLED_SOURCES:
            return None
        if repository and settings.history and not self._head:
            return None
        try:
            model = _digests(model_folder(settings.model))
        except OSError:
            return None
        rules = [".git-blame-ignore-revs", *(path for path in tree.paths if path.endswith(".gitattributes"))]
        inputs = [
            (installed_packages(), model, platform.node()),  # machines differ in a score's last digits
            (project.root, project.selection_key, settings, self._question),
            (self._head, repository and (repository.git.run("version"), sorted(repository.shallow_commits))),
            (tree.paths, tree.read(rules), unread_settings_files(project, sources.found)),
            (sources.found, sources.left_out, sorted(sources.forced)),
        ]
        return space_for(".", ascii(inputs))


def _digests(folder: Path) -> dict[str, bytes]:
    digests = {}
    for path in sorted(filter(Path.is_file, folder.glob("*.json"))):
        with path.open("rb") as file:
            digests[path.name] = hashlib.sha256(file.read(LARGEST_FILE + 1)).digest()
    return digests


_DECODER = msgspec.msgpack.Decoder(_Entry)
