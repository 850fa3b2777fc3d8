"""Is it getting better, and where?"""

from collections.abc import Sequence

import msgspec

from defectguard.api.inputs.archive import open_archive
from defectguard.api.inputs.history_used import (
    UNSHALLOW,
    asked_history,
    describe,
    why_no_history,
)
from defectguard.api.inputs.idle_settings import idle_settings
from defectguard.api.inputs.product_code import ProductCode
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, open_project
from defectguard.api.settings import Settings
from defectguard.api.trees.measured_tree import metrics_space
from defectguard.api.trend_results import TrendResult
from defectguard.cache.versions import space_for
from defectguard.errors import DefectGuardError
from defectguard.metrics.languages import SUFFIXES
from defectguard.repo.trees import CommitTree

DEFAULT_YEARS, MOST_YEARS = 5, 7  # the history reaches back eight
_CACHED_RESULTS = 24
_DECODER = msgspec.msgpack.Decoder(TrendResult)


def trend(
    paths: PathLike | Sequence[PathLike] = ".",
    *,
    years: int = DEFAULT_YEARS,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> TrendResult:
    """Changes, fixes and complex code under `paths`, by quarter and by folder, up to the last commit."""
    if not 1 <= years <= MOST_YEARS:
        raise DefectGuardError(f"years must be from 1 to {MOST_YEARS}, not {years}")
    project = open_project(paths, settings)
    repository = project.repository
    if not (repository and project.settings.history and (head := repository.commit_named("HEAD"))):
        used, _ = why_no_history(project)
        cause = used.summary.partition(":")[0]
        raise DefectGuardError(f"a trend needs git history: {cause}")
    with repository.objects(SUFFIXES) as objects:
        tree = CommitTree(objects, head)
        product = ProductCode(project.settings, tree, objects)
        [history] = open_archive(project, product, progress).histories([head])
        used, _ = describe(head, history.extent)
        if not used.commits:
            raise DefectGuardError(f"a trend needs git history: this is a shallow clone. {UNSHALLOW}")
        if history.extent.incomplete:
            raise DefectGuardError("a trend needs the files' old contents, which this partial clone lacks")
        space = space_for("api", space_for("risk"), metrics_space())
        key = space_for("api", space, history.key, project.selection_key, str(years))
        result = project.store.load("trends", [key], _DECODER.decode).get(key)
        if result is None:
            from defectguard.api.trends.builder import TrendBuilder  # it loads the parsers

            builder = TrendBuilder(project, objects, tree, product, history, 4 * years, progress)
            result = builder.result(asked_history(project, used, history, objects, product))
            project.store.put("trends", {key: msgspec.msgpack.encode(result)}, keep=_CACHED_RESULTS)
        notices = idle_settings(
            project, list(filter(project.was_asked, filter(objects.is_source, tree.paths)))
        )
    if history.extent.shallow:
        notices.append(f"This is a shallow clone, so the trend lacks all before {used.since}. {UNSHALLOW}")
    return msgspec.structs.replace(result, notices=notices)
