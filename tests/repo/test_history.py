import subprocess

import pytest

from defectguard import Settings, explain, review, scan
from defectguard.api.check import check
from defectguard.api.commits import commits


def history_of(repo, path="a.py", **settings):
    return next(
        file for file in scan(repo.path, settings=Settings(**settings)).files if file.path == path
    ).history


def function_history(repo, name):
    [found] = [each for file in scan(repo.path).files for each in file.functions if each.name == name]
    return found.history


@pytest.fixture
def started(repo, function):
    repo.commit("Start", {"a.py": function("alpha", 4) + function("beta", 4), "b.py": function("gamma")})
    return repo


def test_counts_changes_fixes_and_people(started):
    started.edit("Extend alpha", "a.py", "alpha_step_0", "alpha_step_0 + 1", author="Grace")
    fix = started.edit("Fix crash in beta", "a.py", "beta_step_1", "beta_step_1 + 1", author="ADA")
    started.edit("Fix typo", "a.py", "alpha_step_2", "alpha_stp_2")
    file = history_of(started)
    assert (file.changes, file.fixes, file.authors, file.last_fix) == (4, 1, 2, fix)
    alpha, beta = function_history(started, "alpha"), function_history(started, "beta")
    assert (alpha.changes, alpha.fixes, beta.changes, beta.fixes) == (3, 0, 2, 1)


def test_weights_halve_in_two_years(started):
    started.edit("Fix crash", "a.py", "alpha_step_0", "alpha_step_0 + 1")
    assert history_of(started).weighted_fixes == 1
    started.commit("Wait", days=730)
    assert history_of(started).weighted_fixes == 0.5


def test_history_follows_a_rename_and_a_moved_function(started, function):
    started.edit("Fix crash", "a.py", "beta_step_1", "beta_step_1 + 1")
    started.commit("Rename", {"lib/c.py": started.read("a.py"), "a.py": None})
    assert history_of(started, "lib/c.py").fixes == 1
    alpha, beta = started.read("lib/c.py").split("def beta")
    started.commit("Move beta", {"lib/c.py": alpha, "b.py": function("gamma") + "def beta" + beta})
    moved = function_history(started, "beta")
    assert (moved.fixes, moved.changes) == (1, 2)


def test_both_sides_of_a_merge_count_once(started):
    started.git("checkout", "-qb", "side")
    started.edit("Fix crash in alpha", "a.py", "alpha_step_0", "alpha_step_0 + 1")
    started.git("checkout", "-q", "main")
    started.edit("Fix crash in beta", "a.py", "beta_step_3", "beta_step_3 + 1")
    started.git("merge", "-q", "--no-edit", "side")
    assert (history_of(started).changes, history_of(started).fixes) == (3, 2)
    assert [function_history(started, name).fixes for name in ("alpha", "beta")] == [1, 1]


def test_housekeeping_carries_no_weight(started, function):
    started.edit("Fix crash", "a.py", "alpha_step_0", "alpha_step_0 + 1", author="renovate[bot]")
    started.edit("Tidy", "a.py", "value > 1", "value  >  1")
    listed = started.edit("Rework", "a.py", "beta_step_0", "beta_step_0 + 2")
    started.commit("Ignore it", {".git-blame-ignore-revs": f"# rework\r\n{listed.upper()}\r\n"})
    bulk = {f"many/m{index}.py": function(f"m{index}") for index in range(101)}
    started.commit("Sweep", bulk | {"a.py": started.read("a.py").replace("beta_step_2", "other")})
    assert (history_of(started).changes, history_of(started).fixes) == (1, 0)


def test_fix_patterns_are_settings_and_show_as_evidence(started):
    started.edit("Korrigiert den Absturz", "a.py", "alpha_step_0", "alpha_step_0 + 1")
    started.edit("Fix up for release", "a.py", "alpha_step_1", "alpha_step_1 + 1")
    settings = Settings(fix_patterns=("^korrigiert",), not_fix_patterns=("release",))
    [fix] = explain(started.path / "a.py", settings=settings).fixes
    assert (fix.subject, fix.evidence) == ("Korrigiert den Absturz", '"Korrigiert" matches fix-patterns')


def test_a_fix_in_utf16_reaches_its_function(repo):
    text = "int one(int a) {\n  return a;\n}\n\nint two(int b) {\n  return b;\n}\n"
    repo.commit("Start", {"a.c": text.encode("utf-16")})
    repo.commit("Fix crash", {"a.c": text.replace("return b", "return b + 1").encode("utf-16")})
    assert [function_history(repo, name).fixes for name in ("one", "two")] == [0, 1]


def test_uncommitted_work_scores_as_it_will_once_committed(busy_repo, function):
    edited = busy_repo.read("pkg/mod08.py").replace("value > 1", "value > 100")
    busy_repo.write({"pkg/new.py": function("fresh", 9), "pkg/moved.py": busy_repo.read("pkg/mod09.py")})
    busy_repo.write({"pkg/mod09.py": None, "pkg/mod08.py": edited})
    before = {file.path: file for file in scan(busy_repo.path).files}
    busy_repo.commit("Extend", author="Dev 1", days=0)
    after = {file.path: file for file in scan(busy_repo.path).files}
    assert before["pkg/moved.py"].history.fixes == after["pkg/moved.py"].history.fixes == 15
    assert {path: file.risk for path, file in before.items()} == pytest.approx(
        {path: file.risk for path, file in after.items()}, abs=0.01
    )


def clone(origin, make_repo, folder, *options):
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.git("clone", "-q", *options, origin.path.as_uri(), str(folder))
    return make_repo(folder)


def test_a_shallow_clone_says_so_and_does_not_count_its_edge(busy_repo, make_repo, tmp_path):
    result = scan(clone(busy_repo, make_repo, tmp_path / "ten", "--depth", "10").path)
    assert (result.history.state, result.history.commits) == ("shallow", 9)
    assert sum(file.history.changes for file in result.files) == 9
    assert "--unshallow" in result.notices[0]
    assert {file.fix_probability for file in result.files} == {None}
    single = scan(clone(busy_repo, make_repo, tmp_path / "one", "--depth", "1").path)
    assert single.files == scan(busy_repo.path, settings=Settings(history=False)).files


@pytest.mark.parametrize("filter", ["blob:none", "tree:0"])
def test_a_partial_clone_says_so_and_downloads_nothing(busy_repo, make_repo, tmp_path, filter):
    partial = clone(busy_repo, make_repo, tmp_path / "partial", f"--filter={filter}")
    packs = sorted((partial.path / ".git/objects/pack").iterdir())
    result = scan(partial.path)
    assert result.history.state == "partial"
    assert "full clone" in result.notices[0]
    assert sorted((partial.path / ".git/objects/pack").iterdir()) == packs


@pytest.mark.parametrize("lost", ["HEAD~1:a.py", "HEAD~1^{tree}", "HEAD~1"])
def test_a_missing_object_is_reported(started, lost):
    for step in range(3):
        started.edit("Fix crash", "a.py", f"alpha_step_{step}", "other")
    name = started.git("rev-parse", lost)
    (started.path / ".git/objects" / name[:2] / name[2:]).unlink()
    result = scan(started.path)
    assert result.history.state == "partial"
    assert result.notices


def test_a_missing_file_that_only_a_merges_renames_need_costs_no_other_history(started, function):
    started.commit("Vendor", {"big.py": function("big", 9)})
    name = started.git("rev-parse", "HEAD:big.py")
    started.git("checkout", "-q", "-b", "release-1.0")
    started.edit("Fix crash", "a.py", "alpha_step_0", "other")
    started.git("checkout", "-q", "-")
    started.commit("Replace it", {"big.py": None, "small.py": function("small", 9)})
    started.git("merge", "-q", "--no-commit", "release-1.0")
    started.commit("Merge branch 'release-1.0'", {"small.py": function("small", 10)})
    (started.path / ".git/objects" / name[:2] / name[2:]).unlink()
    history = scan(started.path).history
    assert (history.state, history.fixes) == ("partial", 1)


def test_git_settings_change_nothing(started):
    started.commit("Rename", {"ü b.py": started.read("b.py"), "b.py": None})
    started.edit("Fix crash in ünïcode", "ü b.py", "gamma_step_0", "other")
    expected = scan(started.path, settings=Settings(cache=False))
    for setting in [
        "diff.noprefix=true",
        "diff.renames=false",
        "diff.algorithm=patience",
        "diff.context=9",
        "color.ui=always",
        "log.showRoot=false",
        "core.quotePath=true",
        "i18n.logOutputEncoding=latin1",
        "core.abbrev=5",
        "diff.orderFile=none",
    ]:
        started.git("config", *setting.split("="))
        started.git("config", "--global", *setting.split("="))
    (started.path / ".git/info/attributes").write_text("*.py -diff\n")
    assert scan(started.path, settings=Settings(cache=False)) == expected


def test_sha256_and_linked_worktrees(make_repo, tmp_path, function):
    repo = make_repo(tmp_path / "main", "--object-format=sha256")
    repo.commit("Start", {"a.py": function("alpha")})
    repo.edit("Fix crash", "a.py", "alpha_step_0", "other")
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    assert history_of(repo).fixes == 1
    assert scan(tmp_path / "linked") == scan(repo.path)
    status = subprocess.check_output(["git", "status", "--porcelain", "--ignored"], cwd=tmp_path / "linked")
    assert status == b""


def test_a_stub_does_not_inherit_the_history_of_what_it_replaced(repo):
    table = "".join(f"ROW_{row} = {row}\n" for row in range(300))
    repo.commit("Start", {"a.py": f"import os\n{table}LAST = 1\n"})
    repo.edit("Fix wrong row", "a.py", "ROW_7 = 7", "ROW_7 = 8")
    repo.commit("Generate the table", {"a.py": "import os\nLAST = 1\n"})
    [region] = review(repo.path).regions
    assert region.reasons[0] == "changed twice in the last 2 days"


@pytest.mark.parametrize(("new", "changes"), [("(\n        a + b * c\n    )", 1), ("(a + b) * c", 2)])
def test_brackets_are_layout_only_where_lines_wrap(repo, new, changes):
    repo.commit("Start", {"a.py": "def total(a, b, c):\n    return a + b * c\n"})
    repo.edit("Adjust", "a.py", "a + b * c", new)
    assert history_of(repo).changes == changes


def test_what_a_clone_lacks_is_remembered_until_it_arrives(started, monkeypatch):
    for step in range(3):
        started.edit("Fix crash", "a.py", f"alpha_step_{step}", "other")
    name = started.git("rev-parse", "HEAD~1:a.py")
    file = started.path / ".git/objects" / name[:2] / name[2:]
    content = file.read_bytes()
    file.unlink()
    first = scan(started.path)
    with monkeypatch.context() as patch:
        patch.setattr("defectguard.repo.changes.committed.make_diffs", None)
        assert scan(started.path) == first
    file.write_bytes(content)
    assert (first.history.state, scan(started.path).history.state) == ("partial", "complete")
    assert function_history(started, "alpha").fixes == 3


@pytest.mark.parametrize("kind", ["excluded", "marked", "banner"])
def test_excluded_and_generated_files_count_toward_no_limit_and_no_risk(started, function, kind):
    started.commit("Mark", {".gitattributes": "api/* linguist-generated\n" if kind == "marked" else ""})
    banner = "# Code generated by stubgen. DO NOT EDIT.\n" if kind == "banner" else ""
    settings = Settings(exclude=("api/",) if kind == "excluded" else ())
    started.write({"a.py": started.read("a.py").replace("alpha_step_0", "other")})
    alone = check(started.path, settings=settings).risk
    started.write({f"api/m{index}.py": banner + function(f"m{index}") for index in range(101)})
    assert check(started.path, settings=settings).risk == alone
    fix = started.commit("Fix crash")
    assert history_of(started, exclude=settings.exclude).last_fix == fix
    assert commits(started.path, "HEAD~..HEAD", settings=settings).commits[0].risk == alone


@pytest.mark.parametrize("wrong", [1, 2])
def test_a_clock_in_the_past_does_not_redate_the_history(busy_repo, wrong):
    expected = scan(busy_repo.path)
    busy_repo.time -= 3000 * 86_400
    for _ in range(wrong):
        busy_repo.commit("Work")
    found = scan(busy_repo.path)
    assert (found.history.until, found.files) == (expected.history.until, expected.files)
    assert "cannot be right" in found.notices[0]


def test_a_year_is_read_however_many_changes_it_holds(busy_repo, monkeypatch):
    monkeypatch.setattr("defectguard.repo.history.pages.PAGE_COMMITS", 1)
    monkeypatch.setattr("defectguard.repo.history.archive.MOST_CHANGES", 10)
    result = scan(busy_repo.path)
    assert result.history.commits < 70
    assert result.files[0].fix_probability is not None


def test_a_fix_that_writes_a_function_or_a_file_has_not_fixed_it(started, function):
    text = started.read("a.py").replace("alpha_step_0", "helper(value)") + function("helper")
    started.commit("Fix crash", {"a.py": text, "c.py": function("delta")})
    assert [function_history(started, name).fixes for name in ("alpha", "helper", "delta")] == [1, 0, 0]
    assert [history_of(started, path).fixes for path in ("a.py", "c.py")] == [1, 0]


def test_a_deleted_function_leaves_its_fixes_to_no_neighbour(repo):
    def source(name, steps, ending):
        body = "".join(f"  {name}_step({step});\n" for step in range(steps))
        return f"int {name}(int a) {{\n{body}  {ending}\n  tidy_up(a);\n}}\n"

    repo.commit("Start", {"a.c": source("kept", 3, "log(a);") + source("gone", 30, "a++;")})
    repo.edit("Fix crash", "a.c", "gone_step(7)", "gone_step(70)")
    repo.commit("Rework", {"a.c": source("kept", 3, "a++;")})
    assert function_history(repo, "kept").fixes == 0


def test_an_uncommitted_rename_keeps_the_history_of_a_file_with_crlf(repo, function):
    text = function("alpha", 6).replace("\n", "\r\n")
    repo.commit("Start", {"a.py": text})
    repo.commit("Fix crash", {"a.py": (fixed := text.replace("alpha_step_0", "other"))})
    repo.write({"a.py": None, "b.py": fixed})
    assert history_of(repo, "b.py").fixes == 1
