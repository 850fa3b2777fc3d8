import pytest
from lsprotocol import types

from defectguard.api.check import check
from defectguard.editor.silencing import COMMENTS
from defectguard.metrics.languages import NOTEBOOK_SUFFIX, READ_AS
from defectguard.metrics.measure import measure


def source(opening, branch, closing):
    return opening + "".join(branch.replace("#N", str(number)) for number in range(16)) + closing


BRANCH = "  if (a > #N) {\n    g(#N);\n  }\n"
PYTHON = "        if a > #N:\n            g(#N)\n"
# The text, and the line that the action must add.
CASES = {
    "a.c": (source("static int\npick(int a)\n{\n", BRANCH, "}\n"), "/* defectguard: ignore */"),
    "a.cpp": (source("template <class T>\nint A::pick(T a) {\n", BRANCH, "}\n"), "// defectguard: ignore"),
    "a.cs": (
        source("class A {\n\t[Pure]\n\tint Pick(int a) {\n", BRANCH, "}\n}\n"),
        "\t// defectguard: ignore",
    ),
    "a.go": (source("package a\n\nfunc pick(a int) {\n", BRANCH, "}\n"), "// defectguard: ignore"),
    "a.java": (source("class A {\n  int pick(int a) {\n", BRANCH, "}\n}\n"), "  // defectguard: ignore"),
    "a.lua": (
        source("function pick(a)\n", "  if a > #N then g(#N) end\n", "end\n"),
        "-- defectguard: ignore",
    ),
    "a.php": (source("<?php function pick($a) {\n", BRANCH, "}\n"), "  // defectguard: ignore"),
    "a.py": (source("class A:\n    @wrap\n    def pick(a):\n", PYTHON, ""), "    # defectguard: ignore"),
    "a.rb": (source("def pick(a)\n", "  if a > #N\n    g(#N)\n  end\n", "end\n"), "# defectguard: ignore"),
    "a.rs": (source("#[inline]\nfn pick(a: u8) {\n", BRANCH, "}\n"), "// defectguard: ignore"),
    "a.ts": (source("export function pick(a: number) {\n", BRANCH, "}\n"), "// defectguard: ignore"),
    "a.vue": (source("<script>\nfunction pick(a) {\n", BRANCH, "}\n</script>\n"), "// defectguard: ignore"),
    "a.f": (
        source(
            "      SUBROUTINE PICK(A)\n",
            "      IF (A > #N) THEN\n      B = #N\n      END IF\n",
            "      END\n",
        ),
        "! defectguard: ignore",
    ),
    "callback.js": (
        source("function outer(items) {\nitems.forEach((a) => {\n", BRANCH, "});\n}\n"),
        "  // defectguard: ignore",
    ),
    "crlf.py": (source("def pick(a):\n", PYTHON, "").replace("\n", "\r\n"), "# defectguard: ignore\r"),
}


def test_the_action_silences_the_finding_here_and_on_the_command_line(repo, start):
    repo.commit("Start", {name: "" for name in CASES if name != "crlf.py"})
    repo.write({name: text for name, (text, _) in CASES.items()})
    assert {finding.path for finding in check(repo.path).findings} == CASES.keys()
    editor = start(repo.path)
    for name, (text, comment) in CASES.items():
        editor.open(name)
        [shown] = editor.diagnostics(name)
        [action] = editor.actions(name, types.Range(shown.range.end, shown.range.end))
        assert list(action.diagnostics) == [shown]
        editor.apply(name, action)
        assert set(editor.texts[name].split("\n")) - set(text.split("\n")) == {comment}, name
        assert editor.diagnostics(name) == [], name
        repo.write({name: editor.texts[name]})
    result = check(repo.path)
    assert (result.findings, result.silenced) == ([], len(CASES))


def test_only_the_chosen_function_is_silenced(repo, start):
    inner = source("    def inner(a):\n", PYTHON, "")
    text = source("def outer(b):\n" + inner, "    if b < #N:\n        h(#N)\n", "")
    editor = start(repo.path)
    editor.open("a.py", text)
    for chosen, other in (("inner", "outer"), ("outer", "inner")):
        editor.type("a.py", text)
        [shown] = [each for each in editor.diagnostics("a.py") if f"{chosen} is new" in each.message]
        assert editor.actions("a.py", shown.range, only=[types.CodeActionKind.Source]) == []
        assert editor.actions("a.py", types.Range(types.Position(9, 0), types.Position(9, 1))) == []
        editor.apply("a.py", *editor.actions("a.py", shown.range))
        [left] = editor.diagnostics("a.py")
        assert f"{other} is new" in left.message


@pytest.mark.parametrize("suffix", sorted(set(READ_AS.values()) - {NOTEBOOK_SUFFIX}))
def test_every_language_takes_its_comment_for_one(suffix):
    opening = {".php": "<?php\n", ".svelte": "<script>\n", ".vue": "<script>\n"}.get(suffix, "")
    code = "{{ a }}\n" if suffix == ".twig" else "       a = 1\n"
    text = f"{opening}{code}{COMMENTS[suffix]}\n{code}" + "</script>\n" * ("script" in opening)
    found = measure(f"a{suffix}", text.encode())
    assert [bool(tokens) for tokens in found.outline.line_tokens[bool(opening) :][:3]] == [True, False, True]
