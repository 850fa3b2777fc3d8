"""Code that a parser does not know, and parsers that are broken."""

import pytest

from defectguard.metrics.by_lizard import token_pass
from defectguard.metrics.by_tree_sitter import parsing
from defectguard.metrics.measure import measure


def spans(suffix, source):
    content = source if isinstance(source, bytes) else source.encode()
    functions = measure("a" + suffix, content).outline.functions
    return [(f.name, f.start_line, f.end_line, f.counts.cyclomatic) for f in functions]


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (
            ".go",
            "package a\ntype b using x: map[string]string\nfunc f() {\n}\nfunc g(c using x: []int) {\n}\n",
            [("f", 3, 4, 1), ("g", 5, 6, 1)],
        ),
        (
            ".java",
            'class A { int f() {\nif (a) {\nb("c); }\n}\nint g() {} }',
            [("A::f", 1, 4, 2), ("A::g", 5, 5, 1)],
        ),
        (
            ".js",
            "// @flow\nfunction f(a: ?A): B {\nif (a) b\n}\nclass C { g(a: Array<D>): void {} }",
            [("f", 2, 4, 2), ("g", 5, 5, 1)],
        ),
        (
            ".cs",
            "class A {\n#if B && C\nvoid F(int a) {\n#else\nvoid F() {\n#endif\n}\n"
            "#if D\nvoid G() {}\n#else\nvoid H() {}\n#endif\n#if false\nvoid I() {}\n#endif\n}",
            [("A::F", 3, 7, 1), ("A::G", 9, 9, 1), ("A::H", 11, 11, 1)],
        ),
        (
            ".cc",
            "template <int N, enable_if_t<(N > 1), int> = 0>\nint f() {}\nint g() {}",
            [("f", 2, 2, 1), ("g", 3, 3, 1)],
        ),
        (".cc", "bool a = b < c;\nint f(int d = e > 1) {}\nint g() {}", [("f", 2, 2, 1), ("g", 3, 3, 1)]),
        (
            ".ts",
            "interface A {\n  <T>(a: T): B<T>\n  // c\n  <\n    T\n  >(): B<T>\n}\nconst f = () => {}",
            [("f", 8, 8, 1)],
        ),
        (".m", "#define A(b) \\\n/* c \\\n d */ \\\n{\n- (int)f {}", [("f", 5, 5, 1)]),
        (".c", "#define A(b) \\\n/* c\n d */ \\\n{\nint f() {}", [("f", 5, 5, 1)]),
    ],
)
def test_no_function_is_lost_to_odd_syntax(suffix, source, expected):
    assert spans(suffix, source) == expected


@pytest.mark.parametrize("suffix", [".c", ".m", ".cs", ".kt", ".js"])
def test_shift_jis_reads_like_utf_8(suffix):
    head = {".kt": "fun", ".js": "function"}.get(suffix, "int")
    source = f'{head} f() {{\n  // 機能\n  if (a) {{\n    b("表");\n  }}\n}}\n'
    assert spans(suffix, source.encode("shift_jis")) == spans(suffix, source) == [("f", 1, 6, 2)]


def test_a_quote_after_a_latin_1_letter_stays_escaped():
    assert spans(".c", 'int f() {\n  a("\\"café\\" {");\n}\n'.encode("latin-1")) == [("f", 1, 3, 1)]


@pytest.mark.parametrize(
    ("name", "module", "part"), [("a.py", parsing, "Parser"), ("a.c", token_pass, "raw_tokens")]
)
def test_a_broken_parser_is_no_reason_to_skip(monkeypatch, name, module, part):
    def throw(*_):
        raise KeyError("broken")

    monkeypatch.setattr(module, part, throw)
    with pytest.raises(KeyError, match="broken"):
        measure(name, b"a(b)\n")


def test_one_file_that_defeats_lizard_is_skipped(monkeypatch):
    sound = token_pass.raw_tokens
    monkeypatch.setattr(token_pass, "raw_tokens", lambda r, text: [][0] if "odd" in text else sound(r, text))
    assert measure("a.c", b"int odd;\n").reason == "unmeasurable: the parser failed (IndexError)"
