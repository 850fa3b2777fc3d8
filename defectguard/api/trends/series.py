"""The lines and the complex code of each past version of each file, on all cores and through the cache."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from defectguard.api.progress import Progress
from defectguard.api.trees.measured_tree import metrics_space
from defectguard.cache.store import Store
from defectguard.cache.versions import space_for
from defectguard.metrics.languages import MAX_BYTES, READ_AS, suffix_of
from defectguard.metrics.measure import load_parsers, measure
from defectguard.metrics.records import Measurement, Outline
from defectguard.metrics.screening import why_machine_written
from defectguard.parallel import map_batches
from defectguard.repo.changes.patches import Version
from defectguard.repo.git.repository import Objects
from defectguard.risk.changes.thresholds import RISKY, TANGLED
from defectguard.risk.trends.complex_code import Complex, VersionReader, complex_functions
from defectguard.risk.trends.shifts import Shift, shifts
from defectguard.text import decode, split_lines

_VERSIONS_PER_BATCH = 300


class Series(NamedTuple):
    """The versions of one file, newest first."""

    versions: list[Version]
    forced: bool  # measured even if it is generated
    today: Measurement | None  # of the first version, if that is today's
    baseline: Version | None  # with which today's functions are compared


class Size(NamedTuple):
    lines: int
    complex_lines: int


class MeasuredSeries(NamedTuple):
    sizes: list[Size]  # for each version
    shifts: list[Shift]


_DECODER = msgspec.msgpack.Decoder(MeasuredSeries)


def measure_series(
    files: Mapping[str, Series], objects: Objects, store: Store, progress: Progress | None
) -> dict[str, MeasuredSeries]:
    space = space_for("risk/trends", space_for("api/trends"), metrics_space(), f"{RISKY} {TANGLED}")
    keys = {
        path: space_for("api/trends", ascii(each._replace(today=None)), str(each.today is None))
        for path, each in files.items()
    }
    known = store.load(space, list(keys.values()), _DECODER.decode)
    batches = list(_batches({key: files[path] for path, key in keys.items() if key not in known}))
    load_parsers({path for batch in batches for each in batch.values() for path, _ in each.versions})
    jobs = ((objects, batch) for batch in batches)
    for done, fresh in enumerate(map_batches(_measure_batch, jobs, len(batches)), 1):
        store.put(space, {key: msgspec.msgpack.encode(result) for key, result in fresh.items()})
        known |= fresh
        if progress:
            progress("Measuring the past", done, len(batches))
    return {path: known[key] for path, key in keys.items()}


def _batches(files: Mapping[str, Series]) -> Iterator[dict[str, Series]]:
    batch: dict[str, Series] = {}
    versions = 0
    for key, series in files.items():
        batch[key] = series
        versions += len(series.versions)
        if versions >= _VERSIONS_PER_BATCH:
            yield batch
            batch, versions = {}, 0
    if batch:
        yield batch


def _measure_batch(job: tuple[Objects, Mapping[str, Series]]) -> dict[str, MeasuredSeries]:
    objects, batch = job
    contents = iter(objects.contents([blob for each in batch.values() for _, blob in each.versions]))
    return {
        key: _measure_one(series, [next(contents) or b"" for _ in series.versions])
        for key, series in batch.items()
    }


def _measure_one(series: Series, contents: Sequence[bytes]) -> MeasuredSeries:
    reader, result = VersionReader(), MeasuredSeries([], [])
    newest: tuple[list[str], Outline] | None = None  # that could be measured
    newest_complex: list[Complex] = []
    for version, content in zip(series.versions, contents, strict=True):
        path, text = version[0], decode(content)
        if len(content) > MAX_BYTES or (
            not series.forced and why_machine_written(text, READ_AS[suffix_of(path)])
        ):
            result.sizes.append(Size(0, 0))
            continue
        lines = split_lines(content or b"")
        found, length = reader.read(path, lines) if newest and content else None, len(lines)
        is_baseline = bool(series.today and newest and version == series.baseline)
        if found is None or (is_baseline and sorted(found) != newest_complex):
            measured = (
                series.today if series.today and not result.sizes else measure(path, content, forced=True)
            )
            if not isinstance(measured, Measurement):
                result.sizes.append(Size(0, 0))
                continue
            found, length = list(complex_functions(measured.outline).values()), measured.file.counts.lines
            if len(series.versions) > 1:
                reader.learn(lines, measured.outline)
            if not newest:
                newest, newest_complex = (lines, measured.outline), sorted(found)
            elif is_baseline:
                result.shifts.extend(shifts((lines, measured.outline), newest))
        result.sizes.append(Size(length, sum(each.lines for each in found)))
    return result
