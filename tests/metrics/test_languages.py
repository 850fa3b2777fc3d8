import random
import subprocess
import sys

import lizard_languages
import pytest

from defectguard.metrics.languages import NOTEBOOK_SUFFIX, READ_AS, SUFFIXES, language_of
from defectguard.metrics.measure import measure
from defectguard.metrics.records import Unmeasured
from defectguard.metrics.values import metric_values

# Line 1 is a comment and line 2 is blank. A function named pick follows, with one decision.
BRACES = "{\n  if (a) {\n    return 1;\n  }\n  return 2;\n}\n"
SAMPLES = {
    ".c": f"// note\n\nint pick(int a) {BRACES}",
    ".cbl": "      * note\n\n       PROCEDURE DIVISION.\n       PICK.\n           IF A > 1\n"
    "               DISPLAY A\n           END-IF.\n",
    ".cs": f"// note\n\nint Pick(int a) {BRACES}",
    ".dart": f"// note\n\nint pick(int a) {BRACES}",
    ".erl": "% note\n\npick(A) ->\n  if A -> 1 end.\n",
    ".f": "C note\n\n      SUBROUTINE PICK(A)\n      IF (A) THEN\n      B = 1\n      END IF\n      END\n",
    ".f90": "! note\n\nsubroutine pick(a)\n  if (a) then\n    b = 1\n  end if\nend subroutine\n",
    ".feature": "# note\n\nFeature: shop\n  Scenario: pick\n    Given a pear\n",
    ".fs": "// note\n\nlet pick a =\n    if a then g ()\n",
    ".gd": "# note\n\nfunc pick(a):\n\tif a:\n\t\treturn 1\n",
    ".go": f"// note\n\nfunc pick(a bool) int {BRACES}",
    ".groovy": f"// note\n\ndef pick(a) {BRACES}",
    ".java": f"// note\n\nclass A {{ int pick(int a) {BRACES}}}\n",
    ".js": f"// note\n\nfunction pick(a) {BRACES}",
    ".kt": f"// note\n\nfun pick(a: Boolean): Int {BRACES}",
    ".lua": "-- note\n\nfunction pick(a)\n  if a then\n    return 1\n  end\nend\n",
    ".m": f"// note\n\n- (int)pick {BRACES}",
    ".ml": "(* note *)\n\nlet pick a =\n  if a then g ()\n",
    ".php": f"<?php // note\n\nfunction pick($a) {BRACES}",
    ".pl": f"# note\n\nsub pick {BRACES}",
    ".py": "# note\n\ndef pick(a):\n    if a:\n        return 1\n",
    ".r": f"# note\n\npick <- function(a) {BRACES}",
    ".rb": "# note\n\ndef pick(a)\n  if a\n    1\n  end\nend\n",
    ".rs": f"// note\n\nfn pick(a: bool) -> u8 {BRACES}",
    ".scala": f"// note\n\ndef pick(a: Boolean): Int = {BRACES}",
    ".sol": f"// note\n\nfunction pick(bool a) {BRACES}",
    ".sql": "-- note\n\nCREATE PROCEDURE pick(a NUMBER) IS\nBEGIN\n  IF a THEN\n    b;\n  END IF;\nEND;\n",
    ".st": "// note\n\nFUNCTION pick\n  IF a THEN\n    b := 1;\n  END_IF\nEND_FUNCTION\n",
    ".svelte": f"<!-- note -->\n\n<script>\nfunction pick(a) {BRACES}</script>\n",
    ".swift": f"// note\n\nfunc pick(a: Bool) -> Int {BRACES}",
    ".ts": f"// note\n\nfunction pick(a: boolean): number {BRACES}",
    ".tsx": f"// note\n\nfunction pick(a: boolean) {BRACES}",
    ".ttcn": f"// note\n\nfunction pick(boolean a) {BRACES}",
    ".twig": "{# note #}\n\n{% macro pick(a) %}\n{% if a %}1{% endif %}\n{% endmacro %}\n",
    ".vue": f"<!-- note -->\n\n<script>\nfunction pick(a) {BRACES}</script>\n",
    ".zig": f"// note\n\nfn pick(a: bool) u8 {BRACES}",
}
MARKUP = {".php", ".svelte", ".vue"}


def reader(suffix):
    return lizard_languages.get_reader_for("file" + suffix)


def test_suffixes_keep_in_step_with_lizard():
    for language in lizard_languages.languages():
        assert {reader(READ_AS["." + ext.lower()]) for ext in language.ext} == {language}
    assert all(reader(READ_AS[suffix]) for suffix in SUFFIXES.keys() - {NOTEBOOK_SUFFIX})
    assert set(map(reader, SAMPLES)) == set(lizard_languages.languages())


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("a/b.PY", "Python"),
        ("b.cpp", "C++"),
        ("b.cu", "CUDA"),
        ("b.test.mts", "TypeScript"),
        ("b.ipynb", "Jupyter Notebook"),
        ("a.py/README", None),
        ("a/.py", None),
        ("py", None),
    ],
)
def test_language_of(path, language):
    assert language_of(path) == language


def test_only_the_parser_that_is_needed_is_loaded():
    code = "import sys, defectguard.metrics.measure as m; "
    code += "m.load_parsers(['a.go'] * 20 + ['stray.c']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    parsers = {
        name for name in modules.split() if name.startswith(("lizard", "tree_sitter")) and "." not in name
    }
    assert parsers == {"tree_sitter", "tree_sitter_go"}


def test_light_modules_do_not_import_lizard():
    code = "import sys, defectguard.metrics.languages, defectguard.metrics.values; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "defectguard.metrics.values" in modules
    assert "lizard" not in modules


@pytest.mark.parametrize("suffix", SAMPLES)
def test_every_language_is_measured(suffix):
    source = SAMPLES[suffix]
    result = measure("a" + suffix, source.encode())
    (pick,) = [function for function in result.outline.functions if "pick" in function.name.lower()]
    assert pick.start_line == source[: source.lower().index("pick")].count("\n") + 1
    decisions = int(suffix != ".feature")
    assert (pick.counts.cyclomatic, pick.counts.cognitive, pick.counts.nesting) == (
        1 + decisions,
        decisions,
        decisions,
    )
    counts = result.file.counts
    assert (counts.lines, counts.blank_lines, counts.cyclomatic) == (source.count("\n"), 1, 1 + decisions)
    assert suffix in MARKUP or counts.comment_lines == 1
    assert counts.total_operands > 0


@pytest.mark.parametrize("suffix", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_saved_form_changes_nothing(suffix, encoding, line_end):
    saved = "\ufeff" * (encoding == "utf-16-be") + SAMPLES[suffix].rstrip().replace("\n", line_end)
    assert measure("A" + suffix.upper(), saved.encode(encoding)) == measure(
        "b" + suffix, SAMPLES[suffix].encode()
    )


@pytest.mark.parametrize("suffix", SAMPLES)
def test_damaged_source_gives_consistent_records_or_a_reason(suffix, capfd):
    generator = random.Random(suffix)
    pieces = [
        *"{}()[]<>\"'`#\\\n\f\u2028;?~",
        "/*",
        "*/",
        "//",
        '"""',
        "#else\n",
        "#endif\n",
        " end ",
        " if ",
    ]
    measured = 0
    for _ in range(40):
        text = SAMPLES[suffix] * 2
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(text))
            text = text[:at] + generator.choice(pieces) + text[at + generator.randint(0, 4) :]
        result = measure("a" + suffix, text.encode())
        if isinstance(result, Unmeasured):
            assert result.reason.partition(":")[0] in ("unmeasurable", "empty")
            continue
        measured += 1
        counts, outline = result.file.counts, result.outline
        assert counts.lines == len(outline.line_tokens) == len(outline.line_decisions)
        assert counts.lines == text.removesuffix("\n").count("\n") + 1
        assert all(1 <= f.start_line <= f.end_line <= counts.lines for f in outline.functions)
        assert [f.start_line for f in outline.functions] == sorted(f.start_line for f in outline.functions)
        for each in (counts, *(f.counts for f in outline.functions)):
            assert min(metric_values(each).values()) >= 0
            assert each.lines == each.code_lines + each.comment_lines + each.blank_lines
            assert each.total_operands <= counts.total_operands
    assert measured
    assert capfd.readouterr() == ("", "")


def test_go_closures_are_not_numbered():
    source = b"package a\nfunc Serve() {\n\tgo func() {\n\t\twork()\n\t}()\n}\n"
    assert [function.name for function in measure("a.go", source).outline.functions] == [
        "Serve",
        "(anonymous)",
    ]
