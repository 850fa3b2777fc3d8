from defectguard import Settings, explain, review, scan


def test_a_young_history_is_not_called_a_year(repo, function):
    files = {f"m{index}.py": function(f"f{index}") for index in range(40)}
    commits = [("Start", "Ada", files)]
    commits += [("Fix total", "Ada", {"m0.py": function("f0", 3 + step % 2)}) for step in range(120)]
    repo.commit_quickly(commits, days=1)
    result = scan(repo.path)
    assert "fixed 120 times in the last 4 months" in result.files[0].reasons
    assert "size and complexity" not in result.history.summary
    assert result.files[1].reasons[-1] != "1 author"


def test_thin_history_says_what_the_scores_rest_on(repo, function):
    repo.commit("Start", {"a.py": function("a"), "b.py": function("b", 9)})
    repo.commit("Extend", {"a.py": function("a", 3)})
    for result in (scan(repo.path), review(repo.path), explain(repo.path / "a.py")):
        assert result.history.summary.endswith("the scores rest mostly on size and complexity")
    plain = scan(repo.path, settings=Settings(history=False))
    assert plain.history.summary.endswith("the scores rest on size and complexity")
    assert plain.files[-1].reasons == ["8 lines of code"]


def test_a_folder_is_a_reason_only_with_fixes_to_show(busy_repo, function):
    busy_repo.commit("Add", {f"{name}.py": function("alone") for name in ("tools/alone", "lib/a", "lib/b")})
    evidence = {
        path: {part.signal: part.evidence for part in explain(busy_repo.path / path).contributions}["folder"]
        for path in ("tools/alone.py", "lib/a.py", "pkg/mod09.py")
    }
    assert evidence == {
        "tools/alone.py": "none",
        "lib/a.py": "0 of 1 file beside it fixed in the last year",
        "pkg/mod09.py": "5 of 39 files beside it fixed in the last year",
    }
    assert "beside it" not in str(explain(busy_repo.path / "lib/a.py").file.reasons)
