import pytest
from lsprotocol import types
from markdown_it import MarkdownIt

from defectguard.api.explain import explain

NAME = "pkg/mod08.py"
HEADER = "def task8_0(value):"


def test_lenses_and_hovers_show_explains_results_on_an_edited_buffer(busy_repo, function, start):
    explained, saved = explain(busy_repo.path / NAME), busy_repo.read(NAME)
    worst = explained.file.functions[0]
    editor = start(busy_repo.path)
    editor.open(NAME)
    lenses = editor.lenses(NAME)
    assert lenses.keys() == {f"def {f.name}(value):" for f in explained.file.functions if f.level != "low"}
    standing = f"{worst.level} risk ({int(worst.risk * 100)}% chance of a fix)"
    assert lenses[HEADER].startswith(f"{standing}: complexity {worst.cyclomatic}")
    assert lenses[HEADER].endswith(f"{worst.history.fixes} times, last in {worst.history.last_fix[:7]}")

    for above in ("# note\n" * 7, function("fresh"), '# note\ndef broken(:\n    """\n'):
        editor.type(NAME, above + saved)
        line = above.count("\n")
        assert editor.lenses(NAME) == lenses
        hover = editor.hover(NAME, line)
        assert hover.range == types.Range(types.Position(line, 0), types.Position(line, len(HEADER)))
        for evidence in ("`task8_0`", explained.fixes[0].subject, *explained.file.reasons):
            assert evidence in hover.contents.value
        assert editor.hover(NAME, line + 1) is None
    assert f"ranked {explained.rank} of 40 files" in editor.hover(NAME, 0).contents.value

    editor.type(NAME, saved[saved.index("def task8_1") :])
    assert HEADER not in editor.lenses(NAME) and lenses[HEADER] not in editor.lenses(NAME).values()


def test_a_save_and_a_commit_refresh_the_scores_and_subjects_stay_text(busy_repo, start):
    editor = start(busy_repo.path, refreshes=True)
    refreshes = editor.heard[types.WORKSPACE_CODE_LENS_REFRESH]
    editor.open(NAME)
    editor.until(lambda: refreshes)
    assert "complexity 6;" in editor.lenses(NAME)[HEADER]

    refreshes.clear()
    editor.type(NAME, busy_repo.read(NAME).replace("value > 1", "value > 1 and other", 1))
    editor.save(NAME)
    editor.until(lambda: refreshes and "complexity 7;" in editor.lenses(NAME).get(HEADER, ""))

    refreshes.clear()
    subject = "Fix *total* in [docs](guide.md) ![i](i.png) <b>now</b> `x` &amp; a_b_c"
    subjects = {busy_repo.commit(subject)[:7]: subject}
    last = busy_repo.edit(f"{subject} a || b", NAME, "and other", "and another")[:7]
    subjects[last] = f"{subject} a || b"
    editor.until(lambda: refreshes and editor.lenses(NAME)[HEADER].endswith(last))
    blocks = MarkdownIt().parse(editor.hover(NAME, 0).contents.value)
    for commit, subject in subjects.items():
        [item] = [block for block in blocks if block.content.startswith(commit)]
        assert {part.type for part in item.children} <= {"text", "code_inline"}
        assert "".join(part.content for part in item.children).endswith(subject)


@pytest.mark.parametrize("asked", [["plaintext"], ["plaintext", "markdown"], None])
def test_a_hover_is_plain_text_unless_the_editor_prefers_markdown(busy_repo, start, asked):
    subject = "Fix a_b [c] || d"
    busy_repo.edit(subject, NAME, "value > 1", "value >= 1")
    editor = start(busy_repo.path, hovers=asked)
    editor.open(NAME)
    editor.lenses(NAME)
    shown = editor.hover(NAME, 0).contents
    assert shown.kind == types.MarkupKind.PlainText
    assert shown.value.startswith("task8_0: ") and subject in shown.value
    assert not set("*`\\") & set(shown.value)


def test_a_shallow_clone_says_so_in_the_log(busy_repo, tmp_path, start):
    busy_repo.git("clone", "-q", "--depth=5", busy_repo.path.as_uri(), str(tmp_path / "shallow"))
    editor = start(tmp_path / "shallow")
    editor.open(NAME)
    assert "shallow clone" in editor.until(lambda: editor.heard[types.WINDOW_LOG_MESSAGE])[0].message
