import pytest
from lsprotocol import types

from defectguard.api.project import open_project
from defectguard.api.review_change import review_change
from defectguard.api.scan import scan
from defectguard.api.trees.riskiest_functions import riskiest_functions
from defectguard.api.trees.scored_tree import score_tree
from defectguard.editor import lists


def ranked(path):
    pairs = [(file.path, each) for file in scan(path).files for each in file.functions if each.level != "low"]
    return sorted(pairs, key=lambda pair: -pair[1].risk)


@pytest.mark.parametrize("top", [1, 5, 1000])
def test_leaving_out_files_loses_no_function(make_project, tmp_path, monkeypatch, top):
    monkeypatch.setattr("defectguard.api.trees.riskiest_functions._FIRST_BATCH", 1)
    project = make_project(tmp_path / "project", seed=3)
    scored = score_tree(open_project(project.path, None), None)
    found, expected = riskiest_functions(scored, scored.asked, top), ranked(project.path)[:top]
    assert found and [(path, f.name) for path, f in found] == [(path, f.name) for path, f in expected]


def test_the_riskiest_functions_are_those_of_the_first_place_in_git(busy_repo, function, start, tmp_path):
    busy_repo.commit("Add a tool", {"tools/small.py": function("small", 1)})
    (link := tmp_path / "link").symlink_to(busy_repo.path)
    editor = start(tmp_path)
    editor.follow(["riskiest"], tmp_path)
    assert editor.listed("riskiest").message == lists.NO_REPOSITORY

    editor.follow(["riskiest"], tmp_path, tmp_path / "gone", link / "tools/small.py")
    rows = editor.until(lambda: editor.listed("riskiest").rows)
    assert [(row.label, row.location.uri, row.location.range.start.line) for row in rows] == [
        (each.name, (link / path).as_uri(), each.start_line - 1)
        for path, each in ranked(busy_repo.path)[: lists.MOST_FUNCTIONS]
    ]
    assert {listing.name for listing in editor.heard[lists.LIST]} == {"riskiest"}

    editor.follow(["riskiest"], link / "tools")
    editor.until(lambda: editor.listed("riskiest").message == "No function is above low risk.")


def test_the_change_follows_files_that_are_not_open_and_then_the_branch(repo, function, start):
    repo.commit("Start", {"core.py": function("solve", 2)})
    repo.git("switch", "-qc", "topic")
    editor = start(repo.path)
    editor.follow(["change"], repo.path)
    editor.until(lambda: "uncommitted changes" in editor.listed("change").message)
    assert not editor.listed("change").rows

    repo.write({"a.py": function("small", 1), "new.py": function("fresh", 30)})
    made = types.FileEvent(editor.uri("new.py"), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([made]))
    rows = editor.until(lambda: editor.listed("change").rows)
    assert [(row.label, row.location.uri, row.location.range.start.line + 1) for row in rows] == [
        (entry.function, editor.uri(entry.path), entry.hot_lines[0][0])
        for entry in review_change(repo.path).entries
    ]
    assert [row.label for row in rows[:2]] == ["fresh", "small"]

    repo.commit("Add fresh")
    editor.until(lambda: "commits since main" in editor.listed("change").message)
    assert editor.listed("change").rows


def test_related_files_are_a_missed_one_and_the_tests(half_made_change, start):
    editor = start(half_made_change.path)
    editor.follow(["related"], half_made_change.path)
    rows = editor.until(lambda: editor.listed("related").rows)
    assert [(row.location.uri, row.description) for row in rows] == [
        (editor.uri("writer.py"), "usually changes too"),
        (editor.uri("tests/test_format.py"), "test to run"),
    ]


def test_bad_settings_empty_the_lists_and_are_shown_once(repo, function, start):
    repo.commit("Start", {"core.py": function("solve", 2), "defectguard.toml": "history = 3"})
    editor = start(repo.path)
    editor.follow(lists.NAMES, repo.path)
    editor.until(lambda: all(editor.listed(name).message == lists.NOT_SCORED for name in lists.NAMES))
    assert editor.leave() == (0, "")
    [error] = editor.errors
    assert "defectguard.toml" in error
