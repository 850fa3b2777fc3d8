"""Notices of settings that do nothing: files in subfolders, and patterns that match no file."""

from collections.abc import Collection, Iterator
from functools import cache

from defectguard.api.inputs.selection import folders_above
from defectguard.api.project import Project
from defectguard.api.settings import settings_file_in
from defectguard.patterns import path_matcher
from defectguard.risk.wording import first_few


def idle_settings(project: Project, paths: Collection[str]) -> list[str]:
    """`paths` are the files that were judged."""
    return [*_unread_files(project, paths), *_unmatched_patterns(project, paths)]


def unread_settings_files(project: Project, paths: Collection[str]) -> list[str]:
    one_of_each_folder = {path.rpartition("/")[0]: path for path in paths}.values()
    folders = sorted({folder for path in one_of_each_folder for folder in folders_above(path)})
    return [
        f"{folder}/{name}" for folder in folders if (name := settings_file_in(f"{project.root}/{folder}"))
    ]


def _unread_files(project: Project, paths: Collection[str]) -> Iterator[str]:
    if unread := unread_settings_files(project, paths):
        named = first_few(unread, "other file")
        yield f"The settings in {named} are not read. Move them to the root, with patterns that start there."


def _unmatched_patterns(project: Project, paths: Collection[str]) -> Iterator[str]:
    settings = project.settings
    if not project.repository and "" not in project.asked:
        return  # the other files are not listed

    @cache
    def all_files() -> list[str]:
        tree = project.disk_tree()
        if "outside the sparse checkout" in tree.passed_over.values():
            return []  # there is no telling what the rest holds
        return [*tree.paths, *(f"{folder}/" for folder in tree.passed_over)]

    for key in ("include", "exclude", "ignore"):
        for written in dict.fromkeys(getattr(settings, key)):
            pattern = written.partition("::")[0] if key == "ignore" else written
            matches = path_matcher(key, [pattern.removeprefix("!")])
            if not any(map(matches, paths)) and all_files() and not any(map(matches, all_files())):
                yield (
                    f"{key}: {written!r} matches no file. "
                    "Patterns start at the root, and files that git ignores are left out anyway."
                )
