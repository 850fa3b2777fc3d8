import json
import shutil

import msgspec
import pytest

from defectguard import Settings, scan
from defectguard.api import scan as scanning
from defectguard.api.project import open_project
from defectguard.api.trees import scan_results, tree_facts
from defectguard.datasets.model_files import bundled_folder
from defectguard.report.formats.json import render


@pytest.fixture
def project(repo, function):
    repo.commit("Start", {f"src/m{n}.py": function(f"f{n}", n + 2) for n in range(3)})
    repo.commit("Add a test", {"tests/test_m.py": function("t", 9), "CODEOWNERS": "src/m0.py @a/b\n"})
    repo.edit("Fix crash", "tests/test_m.py", "value > 1", "value > 5")
    repo.edit("Fix crash", "src/m0.py", "value > 1", "value > 2")
    return repo


@pytest.fixture
def scorings(monkeypatch):
    calls, score = [], scan_results.scan_result
    monkeypatch.setattr(scan_results, "scan_result", lambda *a, **k: calls.append(a) or score(*a, **k))
    return calls


def report(repo, path="", top=None, functions=True, **settings):
    return render(scan(repo.path / path, top=top, functions=functions, settings=Settings(**settings)))


def test_a_repeat_is_not_scored_again_and_gives_the_same_bytes(project, scorings):
    assert report(project) == report(project)
    assert len(scorings) == 1


CHANGES = {
    "edit": lambda repo: repo.write({"src/m1.py": repo.read("src/m1.py").replace("> 1", "> 1 or more")}),
    "delete": lambda repo: repo.write({"src/m1.py": None}),
    "add a test": lambda repo: repo.write({"tests/test_new.py": "pass\n"}),
    "reword": lambda repo: repo.git("commit", "--amend", "-qm", "Extend"),
    "attributes": lambda repo: repo.write({".git/info/attributes": "src/m2.py linguist-generated\n"}),
    "ignored revision": lambda repo: repo.write({".git-blame-ignore-revs": repo.git("rev-parse", "HEAD")}),
    "shallow": lambda repo: repo.write({".git/shallow": repo.git("rev-parse", "HEAD~") + "\n"}),
    "idle settings": lambda repo: repo.write({".git/info/exclude": "*.toml\n", "src/defectguard.toml": ""}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_to_the_repository_is_noticed(project, change):
    before = report(project)
    CHANGES[change](project)
    assert before != report(project) == report(project, cache=False)


@pytest.mark.parametrize(
    "asked",
    [{"top": 1}, {"functions": False}, {"path": "src/m1.py"}, {"source": "relink"}, {"history": False}],
    ids=str,
)
def test_another_question_gets_its_own_answer(project, asked):
    assert report(project) != report(project, **asked) == report(project, cache=False, **asked)


def test_a_new_owner_is_noticed(project):
    before = report(project, owner=("@a/b",))
    project.write({"CODEOWNERS": "src/m1.py @a/b\n"})
    assert before != report(project, owner=("@a/b",))


def test_a_retrained_model_is_noticed(project, tmp_path):
    folder = shutil.copytree(bundled_folder(), tmp_path / "model")
    before = report(project, model=str(folder))
    sources = json.loads((folder / "sources.json").read_text())
    del sources["sources"][0]
    (folder / "sources.json").write_text(json.dumps(sources))
    assert before != report(project, model=str(folder))


def test_a_copy_becomes_a_rename_when_its_original_is_deleted(project):
    project.write({"src/moved.py": project.read("tests/test_m.py")})
    before = report(project)
    project.write({"tests/test_m.py": None})
    assert before != report(project) == report(project, cache=False)


def test_a_scan_during_which_a_file_changed_is_not_kept(project, monkeypatch):
    text, read_facts = project.read("src/m1.py").replace("> 1", "> 7"), tree_facts.facts_of
    project.write({"src/m1.py": text})
    with monkeypatch.context() as patch:
        edit = {"src/m1.py": "VALUE = 1\n"}
        patch.setattr(tree_facts, "facts_of", lambda *given: project.write(edit) or read_facts(*given))
        disturbed = report(project)
    project.write({"src/m1.py": text})
    assert disturbed != report(project) == report(project, cache=False)


def test_a_long_list_is_the_same_in_parts_and_as_a_stream(busy_repo, monkeypatch):
    whole = scan(busy_repo.path, settings=Settings(cache=False))
    monkeypatch.setattr(scan_results, "FILES_AT_ONCE", 7)
    streamed = scanning.scan_project(open_project(busy_repo.path, None), None, True, None, streamed=True)
    assert not isinstance(streamed.files, list)
    assert render(streamed) == render(whole)
    assert msgspec.json.encode(scan(busy_repo.path)) == msgspec.json.encode(whole)
