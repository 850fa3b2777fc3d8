import math
from textwrap import dedent

import msgspec
import pytest

from defectguard.metrics.measure import measure
from defectguard.metrics.records import Counts, Measurement, Unmeasured
from defectguard.metrics.values import file_metric_values, metric_values


def measured(suffix, source):
    return measure("a" + suffix, dedent(source).lstrip("\n").encode())


def outline(suffix, source):
    functions = measured(suffix, source).outline.functions
    return [(f.name, f.start_line, f.end_line, f.counts.cyclomatic) for f in functions]


PYTHON = '''
    """About.

    More."""
    LIMIT = read(1) if ready else 2

    def clamp(a, b):
        r"""Doc."""
        # why
        for x in a:  # inline
            if x and b:
                return min(x, 1)
'''


def test_every_count_of_a_small_file():
    result = measured(".py", PYTHON)
    (clamp,) = result.outline.functions
    # Operators: ( , : for in : if and : return ( ,    Operands: a b x a x b min x 1
    assert clamp.counts == Counts(6, 4, 2, 0, 4, 4, 2, 2, 1, 8, 5, 12, 9)
    # And outside: = ( if else def    LIMIT read 1 ready 2 clamp
    assert result.file.counts == Counts(11, 5, 4, 2, 5, 5, 2, 2, 2, 11, 10, 17, 15)
    assert list(result.outline.line_decisions) == [0, 0, 0, 1, 0, 0, 0, 0, 1, 2, 0]
    assert list(result.outline.line_tokens) == [0, 0, 0, 10, 0, 8, 0, 0, 5, 5, 7]
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(result), type=Measurement) == result


def test_values_by_name():
    values = file_metric_values(measured(".py", PYTHON).file)
    volume, difficulty = 32 * math.log2(21), 11 / 2 * 15 / 10
    expected = {
        "halstead_vocabulary": 21,
        "halstead_length": 32,
        "halstead_volume": volume,
        "halstead_difficulty": difficulty,
        "halstead_effort": volume * difficulty,
        "halstead_time": volume * difficulty / 18,
        "halstead_bugs": volume / 3000,
        "functions": 1,
        "max_cyclomatic": 4,
        "function_lines": 6,
    }
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=0.001)
    assert set(metric_values(Counts(*[0] * 13)).values()) == {0}


def test_a_nested_function_keeps_its_own_decisions():
    source = """
        function outer(list) {
          const ok = (list && list.length);
          return list.map(item => item ? 1 : 2);
        }
        if (ready) outer([]);
    """
    assert outline(".js", source) == [("outer", 1, 4, 2), ("(anonymous)", 3, 3, 2)]
    result = measured(".js", source)
    assert (result.file.counts.cyclomatic, result.file.counts.calls) == (4, 2)
    assert list(result.outline.line_decisions) == [0, 1, 1, 0, 1]


def test_nesting_in_ruby():
    source = """
        def sort(a)
          if a.any?
            while a.next
              a.shift if a.first
            end
          else
            0
          end
          1 if a
        end
    """
    counts = measured(".rb", source).outline.functions[0].counts
    assert (counts.cognitive, counts.nesting, counts.calls) == (1 + 2 + 3 + 1 + 1, 3, 4)


@pytest.mark.parametrize("suffix", [".fs", ".ml"])
def test_structures_in_a_row_do_not_nest_without_braces(suffix):
    counts = measured(suffix, "let f a =\n" + "  if a then g ();\n" * 3).file.counts
    assert (counts.cognitive, counts.nesting) == (3, 1)


def test_python_expressions_side_by_side_do_not_nest():
    counts = measured(".py", "a = {\n" + "1: lambda b, c: b if c else 0,\n" * 300 + "}").file.counts
    assert (counts.cognitive, counts.nesting) == (2 * 300, 2)


def test_a_raw_string_changes_nothing_else_in_cpp():
    source = """
        #include "a.h" // b
        #define C(d) /* e */ \\
          (d / 2)
        // f \\
           g
        int h(int i<:2:>) { return ~(1'000 + .5e3 + 1.) ? A::b('"') : "#j"; }
    """
    plain, raw = (measured(".cc", source + last).outline for last in ("k;", 'R"x(})")x";'))
    assert raw == plain
    assert [(f.name, f.start_line, f.counts.cyclomatic) for f in raw.functions] == [("h", 6, 2)]


def test_c_directives_are_code_and_prototypes_are_no_calls():
    result = measured(".h", "/* a\f\n * b */\n#define TWICE(x) \\\n  (x + x) // c\nint f(T &&a);\n")
    counts = result.file.counts
    assert (counts.code_lines, counts.comment_lines, counts.calls, counts.cyclomatic) == (3, 2, 0, 1)
    assert list(result.outline.line_tokens) == [0, 0, 4, 5, 8]


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (".c", "// #lizard forgives\nint f() {}\n", [("f", 2, 2, 1)]),
        (
            ".c",
            "#if 0\nint old() {\n#else\nint f() {\n#endif\n}\nint g() {}",
            [("f", 4, 6, 1), ("g", 7, 7, 1)],
        ),
        (".c", "#if A\nint f(int a,\n#else\nint f(\n#endif\nint b) {}", [("f", 2, 6, 1)]),
        (".c", "#if A\nint f() {}\n#else\nint g() {}\n#endif", [("f", 2, 2, 1), ("g", 4, 4, 1)]),
        (
            ".c",
            "int f() {\n#if A\n#if B\nif (a) {\n#elif C\nif (c) {\n#endif\n#else\n{\n#endif\n}}\nint g() {}",
            [("f", 1, 11, 4), ("g", 12, 12, 1)],
        ),
        (".cc", "class API Box {\nBox() NOTHROW : a(1) {}\n};", [("Box::Box", 2, 2, 1)]),
        (
            ".cc",
            "int f() const override HELD(a) FREE(b) {}\nTEST(a, b) {}",
            [("f", 1, 1, 1), ("TEST", 2, 2, 1)],
        ),
        (
            ".java",
            "class A {\nint f() { return ~(a | b); }\nint g() {}\n}",
            [("A::f", 2, 2, 1), ("A::g", 3, 3, 1)],
        ),
        (".java", "class A {\nint a = B << 1;\nboolean b = c < d;\nint f() {}\n}", [("A::f", 4, 4, 1)]),
        (".cs", "class A<T> where T : B, new()\n{\nint F() {}\n}", [("A::F", 3, 3, 1)]),
        (".cs", "class A {\nint P { get { return a ? B() : [c]; } set; }\n}", [("A::P.get", 2, 2, 2)]),
        (".cs", "int F(List<int?> a, B?[] b) { int? c = d?.e; return c? g : h ?? 1; }", [("F", 1, 1, 4)]),
        (".rb", "def f(a)\n  /'/.match?(a)\nend\ndef g\n  [:$', 'a']\nend", [("f", 1, 3, 1), ("g", 4, 6, 1)]),
        (".rs", "#[cfg(any(\na,\nb\n))]\nfn f() {}", [("f", 5, 5, 1)]),
        (".rs", "macro_rules! m { (fn $n:ident();) => {\nfn $n() {} } }", [("$n", 2, 2, 1)]),
        (".rs", "fn f<T: ?Sized>() where T: for<'a> A { for a in b { c?; } }", [("f", 1, 1, 3)]),
        (".rs", "struct A { #[cfg(test)] a: u8 }\n#[cfg(not(test))]\nfn f() {}", [("f", 3, 3, 1)]),
        (".rs", "#[cfg(all(not(loom), test))]\nmod a { fn b() {} }\nfn f() {}", [("f", 3, 3, 1)]),
        (
            ".c",
            "#error don't\nint f() {}\n#if 0\nit's old\n#endif\nint g() { 'a'; }",
            [("f", 2, 2, 1), ("g", 6, 6, 1)],
        ),
        (".cs", "class A {\n#region User's\nint F() {}\n#endregion\nchar c = 'a';\n}", [("A::F", 3, 3, 1)]),
        (
            ".cs",
            "class A {\nB b = new() { c };\nB d = new B<C>(e) { new B() { } };\nnew int F() {}\n}",
            [("A::F", 4, 4, 1)],
        ),
        (
            ".cc",
            "namespace a {\nstruct B { int f() {} };\nDEFINE(int, B::g)(C c) {}\n}",
            [("B::f", 2, 2, 1), ("DEFINE(int, B::g)", 3, 3, 1)],
        ),
        (".m", "#pragma mark User's\n- (int)f {}\nchar c = 'a';", [("f", 2, 2, 1)]),
        (
            ".js",
            "function A() {\nreturn <p>Don't {a && 'b'}</p>\n}\nfunction B() { 'c' }",
            [("A", 1, 3, 2), ("B", 4, 4, 1)],
        ),
        (
            ".tsx",
            "function A() {\nreturn <p>Users' files</p>\n}\nfunction B() { 'c' }",
            [("A", 1, 3, 1), ("B", 4, 4, 1)],
        ),
        (".js", "a = { 'Program:exit'(node) {} }", [("Program:exit", 1, 1, 1)]),
        (".ts", "const f = (\n  a: A,\n): B =>\n  async (c) => {\n  }", [("f", 1, 5, 1)]),
        (".ts", "function f<\n  T,\n>(a: T) {}\nclass A {\ng<\nT>() {}\n}", [("f", 1, 3, 1), ("g", 5, 6, 1)]),
        (".py", 'def f():\n  a = "b\ndef g():\n  "c"\n', [("f", 1, 2, 1), ("g", 3, 4, 1)]),
        (
            ".py",
            "class A(\n B,\n):  # c\n class D:\n  def e(): f\n def g():\n  def h(): i\n"
            "class J: k\nif l:\n def m(): n",
            [("A.D.e", 5, 5, 1), ("A.g", 6, 7, 1), ("A.g.h", 7, 7, 1), ("m", 10, 10, 1)],
        ),
        (".py", "def f():\n  try:\n    a\n  finally:\n    b\n# after\n", [("f", 1, 5, 1)]),
        (".py", "def f(a):\n  match a:\n    case 1: b\n    case _: c\n", [("f", 1, 4, 2)]),
    ],
)
def test_code_that_is_easily_misread(suffix, source, expected):
    assert outline(suffix, source) == expected


def test_rust_tests_and_trait_impls_add_no_complexity():
    source = """
        #[cfg(test)]
        #[allow(dead_code)]
        mod tests {
            fn helper() { if a { r"
        }" } }
        }
        #[tokio::test]
        async fn works() { if a {} }
        impl A for B { fn real() {} }
    """
    assert outline(".rs", source) == [("real", 9, 9, 1)]
    counts = measured(".rs", source).file.counts
    assert (counts.cyclomatic, counts.cognitive, counts.lines, counts.code_lines) == (1, 0, 9, 1)
    assert measured(".rs", "#![cfg(test)]\nfn a() {}\nfn b() {}") == Unmeasured("test")


@pytest.mark.parametrize(
    ("suffix", "head", "end"),
    [
        (".c", "int f() {", "}"),
        (".cs", "int F() {", "}"),
        (".java", "class A { int f() {", "}}"),
        (".js", "function f() {", "}"),
        (".php", "<?php function f() {", "}"),
        (".ts", "const f = () => {", "}"),
    ],
)
def test_both_parsers_count_alike(suffix, head, end):
    body = """
        while (a && b && c || d) {
          if (e) { g(); } else if (h) { i(j ? 1 : 2); } else { g(); }
        }
        switch (k) { case 1: break; case 2: break; default: break; }
    """
    counts = measured(suffix, head + body + end).outline.functions[0].counts
    assert (counts.cyclomatic, counts.nesting, counts.calls) == (10, 3, 3)
    assert counts.cognitive == (1 + 2) + (2 + 1 + 3 + 1) + 1


def test_lua_nests_by_indentation():
    source = "function f(a)\n  if a then\n    while a do\n      g()\n    end\n  end\n  if a then g() end\nend"
    counts = measured(".lua", source).outline.functions[0].counts
    assert (counts.cognitive, counts.nesting) == (1 + 2 + 1, 2)
