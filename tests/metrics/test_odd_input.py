"""Odd text is measured whole or refused with its cause. Much of it would stall lizard alone for hours."""

import re

import pytest

from defectguard.metrics.limits import MAX_LINE_CHARACTERS, MAX_NESTING, MAX_RUN
from defectguard.metrics.measure import measure

HEADS = {
    ".c": "int",
    ".cs": "int",
    ".go": "func",
    ".java": "int",
    ".js": "function",
    ".kt": "fun",
    ".rs": "fn",
    ".swift": "func",
    ".ts": "function",
    ".tsx": "function",
}


def measured(suffix, source):
    return measure("a" + suffix, source.encode())


def cause(suffix, source):
    kind, _, detail = measured(suffix, source).reason.partition(": ")
    assert kind == "unmeasurable"
    return detail


def nested(suffix, depth):
    return f"{HEADS[suffix]} f() {{\n" + "if (a) {\n" * depth + "}\n" * (depth + 1)


@pytest.mark.parametrize("suffix", HEADS)
def test_nesting(suffix):
    assert measured(suffix, nested(suffix, 100)).file.counts.nesting == 100
    for depth in (MAX_NESTING + 1, 2000):
        assert cause(suffix, nested(suffix, depth)) == "nested over 256 levels deep"


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".c", "{ a\n" * 20_000),
        (".cc", "namespace a {\n" * 20_000),
        (".py", "".join(" " * depth + "if a:\n" for depth in range(300)) + " " * 300 + "b"),
        (".rb", "if a\n" * 2000 + "end\n" * 2000),
        (".ts", "a <\n" * 20_000),
        (".js", "a(() => {\n" * 2000 + "})\n" * 2000),
    ],
    ids=lambda value: value[:8],
)
def test_other_kinds_of_nesting(suffix, source):
    assert cause(suffix, source) == "nested over 256 levels deep"


def test_line_length():
    assert cause(".py", "a = 1\n" + "b();" * 1_250_000) == "line 2 has over 200,000 characters"
    assert measured(".js", "a();" * 1_250_000).reason.startswith("minified")
    assert measured(".py", f"a = '{'b' * (MAX_LINE_CHARACTERS - 6)}'").file.counts.code_lines == 1
    assert measured(".c", "int f(char *" + "a" * 100_000 + " *b) {}").file.counts.parameters == 1
    assert measured(".c", "int t[] = {" + "1," * 300 + "};").outline.line_tokens == b"\xff"


@pytest.mark.parametrize("run", ['"', "\\'", "`", "(", "[", "<", "/", "/*", "=/["])
def test_runs_of_marks(run):
    assert (
        cause(".rb", "a\nb = " + run * (MAX_RUN + 1)) == "line 2 has over 1,000 quotes or brackets in a row"
    )


@pytest.mark.parametrize("opener", ["/*", "[[", 'R"(', '\\"', "\\'"])
def test_openers_that_are_never_closed(opener):
    assert cause(".go", f"a {opener} b\n" * 50_000) == f"{opener} occurs 50,000 times and is never closed"


@pytest.mark.parametrize("comment", ["/" * 80, "/* a */", "// <b>"])
def test_long_runs_of_comments(comment):
    assert measured(".js", "a();\n" + f"{comment}\n" * 5000).file.counts.comment_lines == 5000


def test_runs_of_white_space():
    assert cause(".rb", "a =" + "\n" * 1_000_000 + "b") == "over 10,000 characters of white space in a row"


def test_many_openers_that_are_closed():
    assert measured(".c", 'a("\\"b\\""); /* c */\n' * 5000).file.counts.code_lines == 5000


@pytest.mark.parametrize(
    ("suffix", "head", "line", "end"),
    [(".c", "int f() {", "if (a) b;", "}"), (".py", "def f():", " if a: b", " c")],
)
def test_a_function_of_50_000_lines(suffix, head, line, end):
    (function,) = measured(suffix, "\n".join([head, *[line] * 49_998, end])).outline.functions
    assert (function.end_line, function.counts.cyclomatic) == (50_000, 49_999)


@pytest.mark.parametrize("suffix", HEADS)
def test_a_function_without_an_end(suffix):
    head = HEADS[suffix]
    source = f"{head} f() {{}}\n{head} g() {{ if (a) {{\n}}\n{head} h() {{}}\n"
    assert re.fullmatch("found no end to the (function|bracket) at line 2", cause(suffix, source))


@pytest.mark.parametrize(
    ("suffix", "source", "unfinished"),
    [
        (".py", "a = 1\ndef f(b:\n  c\ndef g():\n  d\n", "bracket"),
        (".py", 'a = 1\n"""' + "\\a " * 500 + "\ndef f(): b", "string"),
        (".ts", "a = 1\nb = `c\nfunction f() {}", "string"),
    ],
    ids=range(3),
)
def test_syntax_errors_that_swallow_code(suffix, source, unfinished):
    assert cause(suffix, source) == f"found no end to the {unfinished} at line 2"


def test_conflict_markers():
    source = "\n".join(["a = 1", "<" * 7 + " HEAD", "b = 2", "=" * 7, "b = 3", ">" * 7 + " topic"])
    assert cause(".py", source) == "a merge conflict at line 2"
    assert measure("a.py", f'a = """\n{source}\n"""'.encode(), forced=True).file.counts.code_lines == 8
    assert measured(".py", '"""\nHeading\n=======\n>>>>>>> a\n"""\nb = 1').file.counts.code_lines == 1


@pytest.mark.parametrize(("last", "functions"), [("unix", 2), ("test", 1)])
def test_a_rust_attribute_with_many_wrapped_conditions(last, functions):
    conditions = '        feature = "a",\n' * 40
    source = f"#[cfg(all(\n{conditions}        {last},\n))]\nfn a() {{}}\nfn b() {{}}\n"
    assert measure("a.rs", source.encode()).file.functions == functions
