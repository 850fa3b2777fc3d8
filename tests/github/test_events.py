import random

import pytest

from defectguard.errors import DefectGuardError
from defectguard.github.events import Comparison, NoBaseError, find_comparison
from defectguard.github.job import read_job
from defectguard.github.lines import _follow
from defectguard.github.origin import Origin, with_git_settings
from defectguard.repo.changes.hunks import diff_contents
from defectguard.repo.git.repository import find_repository

ZEROS = "0" * 40
GONE = "1" * 40


@pytest.fixture
def commits(repo):
    return [repo.commit(f"Step {step}", {"a.py": f"a = {step}\n"}) for step in range(3)]


@pytest.fixture
def compare(runner, monkeypatch):
    def compare(commit, event_name, event, *options, base="", **checkout):
        clone = runner.checkout(commit, *options, **checkout)
        inputs = {"INPUT_BASE": base, "INPUT_TOKEN": runner.host.token}
        for name, value in (runner.variables(event_name, event) | inputs).items():
            monkeypatch.setenv(name, value)
        job, repository = read_job(), find_repository(clone.path)
        refs = clone.git("for-each-ref")
        origin = Origin(repository, job.server_url, job.inputs.token, pytest.fail)
        origin.fetch_history(commit)
        found = find_comparison(job, repository, origin)
        assert clone.git("for-each-ref") == refs
        assert clone.git("rev-parse", "--is-shallow-repository") == "false"
        assert "?" not in clone.git("rev-list", "--objects", "--missing=print", "HEAD")
        return found

    return compare


def push(branch, before, **more):
    return {"ref": f"refs/heads/{branch}", "before": before, **more}


@pytest.mark.parametrize(
    ("options", "checkout"),
    [
        ([], {}),
        ([], {"keep_credentials": False}),
        ([], {"depth": 0}),
        (["--filter=blob:none"], {}),
        (["--filter=blob:none"], {"depth": 0}),
        (["--filter=tree:0"], {"depth": 0}),
    ],
)
def test_a_trial_merge_is_compared_with_its_first_parent(host, repo, commits, compare, options, checkout):
    merge, event = host.pull_request({"b.py": "b = 1\n"}, then_on_main={"c.py": "c = 1\n"})
    expected = Comparison(repo.git("rev-parse", "main"), shown=event["pull_request"]["head"]["sha"])
    assert compare(merge, "pull_request", event, *options, **checkout) == expected


def test_a_pull_requests_own_tip_is_compared_with_its_base(host, commits, compare):
    _, event = host.pull_request({"b.py": "b = 1\n"})
    assert compare(event["pull_request"]["head"]["sha"], "pull_request", event) == Comparison(commits[-1])


def test_a_checkout_without_the_pull_request_is_not_taken_for_a_clean_change(host, commits, compare):
    _, event = host.pull_request({"b.py": "b = 1\n"})
    with pytest.raises(NoBaseError, match="lacks the pull request's commits"):
        compare(commits[-1], "pull_request_target", event)


def test_a_merge_group(commits, compare):
    event = {"merge_group": {"base_sha": commits[0], "head_sha": commits[2]}}
    assert compare(commits[2], "merge_group", event) == Comparison(commits[0])


def test_a_push_of_several_commits(commits, compare):
    assert compare(commits[2], "push", push("main", commits[0])) == Comparison(commits[0])


def test_a_later_push_to_a_branch_is_judged_alone(repo, commits, compare):
    repo.git("checkout", "-q", "-b", "topic", commits[1])
    before, head = repo.commit("One"), repo.commit("Two")
    assert compare(head, "push", push("topic", before)) == Comparison(before)


@pytest.mark.parametrize("kind", ["new", "rebased", "merged"])
def test_a_branch_is_not_blamed_for_the_default_branchs_commits(repo, commits, compare, kind):
    repo.git("checkout", "-q", "-b", "topic", commits[0])
    before = repo.commit("One", {"b.py": "b = 1\n"})
    if kind != "new":
        repo.git({"rebased": "rebase", "merged": "merge"}[kind], "main")
    event = push("topic", ZEROS if kind == "new" else before, forced=kind == "rebased")
    assert compare(repo.git("rev-parse", "HEAD"), "push", event) == Comparison(commits[2])


def test_a_force_push_to_the_default_branch_fetches_the_old_tip(repo, commits, compare):
    repo.git("reset", "-q", "--hard", commits[0])
    head = repo.commit("Again")
    assert compare(head, "push", push("main", commits[2], forced=True)) == Comparison(commits[2])


def test_a_force_push_whose_old_tip_is_gone(commits, compare):
    found = compare(commits[2], "push", push("main", GONE, forced=True))
    assert found.base == commits[1]
    assert "only its last commit" in found.notice


@pytest.mark.parametrize(
    ("name", "event"),
    [("push", push("main", ZEROS)), ("push", push("x", GONE, deleted=True)), ("schedule", {})],
)
def test_events_without_a_change(commits, compare, name, event):
    assert compare(commits[2], name, event) is None


def test_a_new_orphan_branch_has_no_change(repo, commits, compare):
    repo.git("checkout", "-q", "--orphan", "pages")
    assert compare(repo.commit("Pages"), "push", push("pages", ZEROS)) is None


@pytest.mark.parametrize("name", ["v1", "release", "origin/release", "HEAD~2", "origin/main~2"])
def test_the_base_input_wins(repo, commits, compare, name):
    repo.git("tag", "-a", "-m", "Release", "v1", commits[0])
    repo.git("branch", "release", commits[0])
    assert compare(commits[2], "push", push("main", commits[1]), base=name) == Comparison(commits[0])


def test_a_base_is_never_an_option(commits, compare):
    with pytest.raises(NoBaseError, match="couldn't find remote ref --dry-run"):
        compare(commits[2], "schedule", {}, base="--dry-run")


def test_a_payload_names_commits_by_id(commits, compare):
    with pytest.raises(DefectGuardError, match=r"cannot read the event.*before"):
        compare(commits[2], "push", push("main", "main"))


def test_the_jobs_own_git_settings_are_kept():
    own = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "a.b", "GIT_CONFIG_VALUE_0": "c"}
    added = {"GIT_CONFIG_COUNT": "2", "GIT_CONFIG_KEY_1": "d.e", "GIT_CONFIG_VALUE_1": "f"}
    assert with_git_settings(own, {"d.e": "f"}) == own | added


def test_lines_are_followed_through_any_edit():
    rng = random.Random(0)
    for _ in range(200):
        merged, tip = (sorted(rng.sample(range(30), rng.randint(1, 25))) for _ in range(2))
        hunks = diff_contents(
            "a.py", *("".join(f"{word}\n" for word in text).encode() for text in (merged, tip))
        )
        for line, word in enumerate(merged, 1):
            followed = _follow(line, hunks)
            assert followed == tip.index(word) + 1 if word in tip else 1 <= followed <= len(tip)
