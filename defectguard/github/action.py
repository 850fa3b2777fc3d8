"""One run of the Action: fetch, judge, report, and apply the gate."""

from collections.abc import Callable

from defectguard.api.change_results import CheckResult
from defectguard.api.check import check, trips_gate, under_gate
from defectguard.api.results import ScanResult
from defectguard.api.scan import scan
from defectguard.api.settings import Settings
from defectguard.errors import DefectGuardError
from defectguard.github import outputs
from defectguard.github.client import ApiError, Client, ForbiddenError
from defectguard.github.comment import keep_comment
from defectguard.github.events import Comparison, NoBaseError, find_comparison
from defectguard.github.job import Inputs, Job, read_job
from defectguard.github.lines import with_lines_of
from defectguard.github.log import Log
from defectguard.github.origin import Origin
from defectguard.github.trust import trust
from defectguard.repo.git.command import GitError
from defectguard.repo.git.repository import Repository, find_repository
from defectguard.repo.hosts import GITHUB
from defectguard.report import phrases
from defectguard.report.escaping import markdown_text
from defectguard.report.formats import github, json, markdown, sarif
from defectguard.report.layouts import lay_out
from defectguard.report.layouts.check import one_screen
from defectguard.risk.wording import counted

FILES_IN_A_SCAN = 15
_REFUSALS = ("authentication failed", "could not read username", "error: 403", "not found")


def run(settings_for: Callable[[Inputs], Settings], log: Log) -> bool:
    """Whether the gate tripped."""
    with log.without_commands():
        job = read_job()
        repository = _open_checkout(job)
        settings = settings_for(job.inputs)
        comparison = _fetch_comparison(job, repository, log)
        if comparison is None:
            _publish_scan(job, repository, settings, log)
            return False
        log.say(f"Judging the changes since {comparison.base[:7]}.")
        result = check(repository.root, only=job.inputs.paths, base=comparison.base, settings=settings)
        result = shown = under_gate(result, job.inputs.fail_on)
        if comparison.shown:
            shown = with_lines_of(comparison.shown, result, repository)
        _publish(job, result, shown, log)
        log.say(f"{counted(len(result.findings), 'finding')} in {counted(result.files, 'changed file')}.")
        _comment(job, shown, log)
    log.write(github.render(shown, warnings_spent=len(log.warnings)))
    level = job.inputs.fail_on
    if level and trips_gate(result, level):
        log.fail(f"This change adds risk at or above the level {level}. The job summary says where.")
        return True
    return False


def _open_checkout(job: Job) -> Repository:
    folder = job.inputs.path.resolve()
    trust(folder, job.temporary_folder)
    repository = find_repository(folder) if folder.is_dir() else None
    if repository is None:
        raise DefectGuardError(
            f"there is no git checkout in {folder}; run actions/checkout first, and give both the same path"
        )
    return repository


def _fetch_comparison(job: Job, repository: Repository, log: Log) -> Comparison | None:
    origin = Origin(repository, job.server_url, job.inputs.token, log.warn)
    if head := repository.commit_named("HEAD"):
        log.say("Fetching any history that the checkout lacks.")
        try:
            origin.fetch_history(head)
        except GitError as error:
            log.warn(f"The history that this checkout lacks could not be fetched ({error}). {_advice(error)}")
    try:
        comparison = find_comparison(job, repository, origin)
    except NoBaseError as error:
        if job.inputs.fail_on or job.inputs.base:  # a gate that cannot see must not pass
            raise DefectGuardError(f"the change cannot be judged: {error}") from error
        log.warn(f"The change was not judged: {error}.")
        return None
    if comparison and comparison.notice:
        log.warn(comparison.notice)
    return comparison


def _advice(error: GitError) -> str:
    if any(words in str(error).lower() for words in _REFUSALS):
        return "Give the job `contents: read`, or check out with `fetch-depth: 0`."
    return "A checkout with `fetch-depth: 0` and no `filter` needs no such fetch."


def _publish_scan(job: Job, repository: Repository, settings: Settings, log: Log) -> None:
    paths = [repository.root / each for each in job.inputs.paths or ["."]]
    what = "the files asked for are" if job.inputs.paths or settings.owner else "the whole repository is"
    log.say(f"With no change to compare, {what} scanned.")
    try:
        scanned = scan(paths, settings=settings, top=FILES_IN_A_SCAN)
    except DefectGuardError as error:  # a first push may hold no code yet, which must not fail the job
        log.warn(f"The repository was not scanned: {error}")
        outputs.write_outputs(job.output_file, {"findings": 0})
    else:
        _publish(job, scanned, scanned, log)


def _publish(job: Job, result: CheckResult | ScanResult, shown: CheckResult | ScanResult, log: Log) -> None:
    """Write the reports and the outputs."""
    for line in (*result.notices, phrases.history(result.history)):
        log.say(line)
    report = _markdown(job, shown, log, with_rest=True)
    outputs.write_summary(job.summary_file, report)
    folder = outputs.new_report_folder(job.temporary_folder)
    reports = {
        "json-file": (folder / "defectguard.json", json.render(shown)),
        "markdown-file": (folder / "defectguard.md", report),
        # Code scanning files an upload under the commit that is checked out, so it gets that one's lines.
        "sarif-file": (job.inputs.sarif_file or folder / "defectguard.sarif", sarif.render(result)),
    }
    values: dict[str, object] = {"findings": 0}
    if isinstance(result, CheckResult):
        values = {"risk": result.risk, "findings": len(result.findings)}
        if result.percentile is not None:
            values["percentile"] = int(result.percentile)  # rounded down, as in the summary
    for name, (file, text) in reports.items():
        outputs.write(file, text)
        values[name] = file.absolute()
    outputs.write_outputs(job.output_file, values)


def _markdown(job: Job, result: CheckResult | ScanResult, log: Log, *, with_rest: bool) -> str:
    warnings = "".join(f"> **Warning:** {markdown_text(warning)}\n\n" for warning in log.warnings)
    if isinstance(result, ScanResult):
        return warnings + markdown.render(lay_out(result))
    host = GITHUB.at(f"{job.server_url}/{job.repository}")
    return warnings + markdown.render(one_screen(result, host, with_rest=with_rest), title_level=3)


def _comment(job: Job, result: CheckResult, log: Log) -> None:
    pull, token = job.event.pull_request, job.inputs.token
    if not job.inputs.comment or not pull:
        return
    if not token:
        log.warn("No comment was posted: the input token is empty.")
        return
    report = _markdown(job, result, log, with_rest=False)
    try:
        client = Client(job.api_url, token)
        scope = [*job.inputs.paths, *job.inputs.owners]
        keep_comment(client, job.repository, pull.number, report, create=not result.plain, scope=scope)
    except ForbiddenError as error:
        log.warn(
            f"No comment was posted ({error}). That needs `pull-requests: write`, which pull requests "
            "from forks do not get. The job summary has the report."
        )
    except ApiError as error:
        log.warn(f"No comment was posted ({error}). The job summary has the report.")
