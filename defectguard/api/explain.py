"""What is the evidence behind a file's or a function's score, and what should be done next?"""

import warnings
from pathlib import Path

import msgspec
from msgspec.structs import replace

from defectguard.api.inputs.targets import function_at, function_named
from defectguard.api.progress import Progress
from defectguard.api.project import PathLike, open_project
from defectguard.api.results import Companion, Contribution, Explanation, FileRisk, FixCommit, HistoryUsed
from defectguard.api.settings import Settings
from defectguard.api.trees.covered_results import covered_explanation
from defectguard.api.trees.file_risks import file_risks
from defectguard.api.trees.fix_commits import fix_commits
from defectguard.api.trees.next_steps import function_step
from defectguard.api.trees.scored_tree import ScoredTree, TreeScorer
from defectguard.api.trees.story import stories
from defectguard.api.trees.tree_facts import gather_facts
from defectguard.cache.versions import space_for
from defectguard.errors import DefectGuardError
from defectguard.repo.history.companions import companions
from defectguard.risk.regions.scores import RegionScores
from defectguard.text import decode

FEWEST_SHARED_COMMITS = 3
LEAST_SHARE = 0.2


def explain(
    path: PathLike,
    *,
    line: int | None = None,
    function: str | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Explanation:
    """With a `line` or the name of a `function`, the result has that function's story too."""
    if Path(path).is_dir():
        raise DefectGuardError(f"{path} is a folder: name one file, or run `defectguard scan {path}`")
    project = open_project([path, surroundings(path)], settings)
    scorer = TreeScorer(project.settings)
    scored = scorer.score(replace(project, asked=project.asked[:1]), gather_facts(project, progress))
    return explanation(scored, scored.asked[0], line=line, function=function)


def surroundings(path: PathLike) -> Path:
    """What a file is compared with: outside git, the current folder, if the file is in it."""
    project, here = open_project(path, Settings()), Path.cwd().resolve()
    if project.repository or not project.root.is_relative_to(here):
        return project.root
    # A file that a repository ignores is not compared with that repository.
    return project.root if open_project(here, Settings()).repository else here


def explanation(
    scored: ScoredTree, file: int, *, line: int | None = None, function: str | None = None
) -> Explanation:
    regions = scored.regions([file])
    [risky] = file_risks(scored, [file], regions)
    index, notices = None, scored.notices
    if function is not None:
        index = function_named(regions.layout.functions, function, risky.path)
    elif line is not None and (index := function_at(regions.layout.functions, line)) is None:
        notices = [
            *notices,
            f"Line {line} is in no function of {risky.path}, so this explains the whole file.",
        ]
    [fixes] = fix_commits(scored, scored.scores.evidence.tally, [file])
    everything = range(len(scored.scores.risk))
    result = Explanation(
        history=scored.history_used,
        file=risky,
        rank=scored.ranked(everything).index(file) + 1,
        ranked_files=len(everything),
        baseline_log_odds=scored.scores.heads.files.bias,
        contributions=[Contribution(*part) for part in scored.reasons.contributions(file)],
        fixes=fixes,
        changes_with=_companions(scored, file),
        maintainability_index=_maintainability(scored, risky.path),
        next_step=_next_step(risky, regions, fixes, scored.history_used),
        notices=notices,
        story=None if index is None else stories(scored, regions, [risky], [index])[0],
    )
    return covered_explanation(result, scored.project)


def _companions(scored: ScoredTree, file: int) -> list[Companion]:
    history, paths = scored.facts.history, scored.facts.measured.paths
    if history is None:
        return []
    others = set(paths) - {paths[file]}
    [file_history] = history.files([scored.facts.versions[file]])
    positions = [visit.position for visit in file_history.visits]
    return [
        Companion(each.path, each.shared, each.share)
        for each in companions(history, positions, lambda path: path if path in others else None)
        if each.shared >= FEWEST_SHARED_COMMITS and each.share >= LEAST_SHARE
    ]


def _maintainability(scored: ScoredTree, path: str) -> float | None:
    """None where radon cannot parse the file. It is slow on long ones, hence the cache."""
    if not path.lower().endswith(".py"):
        return None
    import radon
    from radon.metrics import mi_visit

    project, blob = scored.project, scored.facts.measured.blobs[path]
    space = space_for("api", "maintainability", radon.__version__)
    if stored := project.store.load(space, [blob], msgspec.msgpack.Decoder(float).decode):
        return stored[blob]
    [content] = project.disk_tree().read([path])
    try:
        with warnings.catch_warnings(action="ignore"):
            index = round(float(mi_visit(decode(content or b""), multi=True)), 1)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    project.store.put(space, {blob: msgspec.msgpack.encode(index)})
    return index


def _next_step(file: FileRisk, regions: RegionScores, fixes: list[FixCommit], history: HistoryUsed) -> str:
    if file.level == "low":
        return "Other files need attention first. `defectguard review` lists their lines."
    if not file.functions:
        top = regions.order()[0]
        lines = f"{regions.layout.starts[top] + 1}-{regions.layout.ends[top]}"
        return f"Read {file.path}:{lines}, the likeliest place for a fix."
    worst = file.functions[0]
    step = function_step(worst, fixes, history)
    return f"Start with {worst.name} ({file.path}:{worst.start_line}). {step.words}"
