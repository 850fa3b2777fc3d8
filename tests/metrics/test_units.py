"""All code belongs to a unit that is named as its reader would name it."""

import pytest

from defectguard.metrics.measure import measure

BRANCHES = "".join(f"  if (a > {limit}) {{ use(a); }}\n" for limit in range(5))


def units(suffix, source):
    functions = measure("a" + suffix, source.encode()).outline.functions
    return [(f.name, f.start_line, f.end_line, f.counts.cyclomatic) for f in functions]


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (".cs", 'app.MapGet("/", (int a) => {\n  if (a) b();\n});', [('app.MapGet("/")', 1, 3, 2)]),
        (
            ".cs",
            'class A {\nvoid F() {\napp.MapGet("/", () =>\na ?? b);\nc.Where(d =>\nd && e);\n}\n}',
            [("A::F", 2, 7, 2), ('app.MapGet("/")', 3, 4, 2)],
        ),
        (
            ".cs",
            "class A {\nint P => a ? 1 : 2;\nint this[int i] => 1;\n"
            "~A() {}\n[B]\nvoid F() { void G() {} }\n}",
            [
                ("A::P", 2, 2, 2),
                ("A::this[]", 3, 3, 1),
                ("A::~A", 4, 4, 1),
                ("A::F", 6, 6, 1),
                ("A::F.G", 6, 6, 1),
            ],
        ),
        (
            ".go",
            "package a\nfunc newCmd() {\n\tc := &B{\n\t\tRunE: func() {\n\t\t\tif a {}\n\t\t},\n\t}\n}",
            [("newCmd", 2, 8, 1), ("newCmd.RunE", 4, 6, 2)],
        ),
        (
            ".java",
            "class A {\nstatic F f = (a) -> {\nif (a) b();\n};\nstatic { c(); }\n"
            "D d = e(new D() { void g() {} });}",
            [("A::f", 2, 4, 2), ("A::static", 5, 5, 1), ("(anonymous)::g", 6, 6, 1)],
        ),
        (".js", 'router.get("/a", auth, (req) => {\n  b();\n});', [('router.get("/a")', 1, 3, 1)]),
        (".js", "export default async (a) => {\n};", [("export default", 1, 2, 1)]),
        (".js", "app.use((req) => {\n  b();\n});", [("app.use()", 1, 3, 1)]),
        (".js", "const Row = memo(forwardRef(() => {\n}));", [("Row", 1, 2, 1)]),
        (
            ".js",
            "function A() {\nconst save = useCallback(() => {\n});\nconst b = c.map((d) => {\n});\n}",
            [("A", 1, 6, 1), ("save", 2, 3, 1), ("(anonymous)", 4, 5, 1)],
        ),
        (".js", "function f() {\n`${a.map((b) => b || c)}`\n}", [("f", 1, 3, 1), ("(anonymous)", 2, 2, 2)]),
        (".ts", "type F = (a: A) => void;\ninterface B { c(): void }\ndeclare function d(): void;", []),
        (
            ".kt",
            "class A private constructor(a: Int) {\ninit { if (a) b }\nconstructor() : this(1) { c() }\n"
            "constructor(d: D) : this(2)\nvar p: Int\nget() = 1\nfun get(e: Int) {}\n}",
            [("init", 2, 2, 2), ("constructor", 3, 3, 1), ("p.get", 6, 6, 1), ("get", 7, 7, 1)],
        ),
        (".php", "<?php\nRoute::get('/a', function () {\nif ($a) b();\n});", [('Route::get("/a")', 2, 4, 2)]),
        (
            ".rb",
            "namespace '/a' do\n  get '/b' do\n    c.each do |d|\n      e if d\n    end\n  end\nend",
            [('namespace("/a")', 1, 7, 1), ('get("/b")', 2, 6, 2)],
        ),
        (".rs", "static A: B = B::new(|| {\n  if a { b }\n});", [("A", 1, 3, 2)]),
        (".rs", "cfg_rt! {\nimpl A {\nfn f() { if a && b {} }\n}\n}", [("f", 3, 3, 3)]),
        (".rs", "fn f() {\nselect! { a = b => { match a { 1 => c, _ => d } } }\n}", [("f", 1, 3, 2)]),
        (".scala", 'class A {\n  get("/a") {\n    if (b) c\n  }\n}', [('get("/a")', 2, 4, 2)]),
        (
            ".swift",
            "class A {\nvar p: Int { a ? 1 : 2 }\nvar q = 1 {\ndidSet { b() }\n}\ninit() {}\n}",
            [("p", 2, 2, 2), ("q.didSet", 4, 4, 1), ("init", 6, 6, 1)],
        ),
        (
            ".cc",
            "int f() {\nstruct L : B {\nint g() { if (a) b; }\nint c;\n};\nstruct { int d; } e;\n"
            "struct P p{1, a ? 1 : 2};\n}\nint h() {}",
            [("f", 1, 8, 2), ("f.L::g", 3, 3, 2), ("h", 9, 9, 1)],
        ),
        (".swift", "struct A {\nstatic let b: B = {\nc()\n}()\n}", [("b", 2, 4, 1)]),
        (".c", "EXPORT(void start(int a)) {}", [("start", 1, 1, 1)]),
    ],
)
def test_names(suffix, source, expected):
    assert units(suffix, source) == expected


def test_a_script_is_a_unit():
    body = "".join(f"    if a > {limit}:\n        use(a)\n" for limit in range(4))
    source = f'import a\n\ndef f():\n    pass\n\nif __name__ == "__main__":\n{body}\nprint(a)\n'
    assert units(".py", source) == [("f", 3, 4, 1), ("(top level)", 6, 14, 6)]
    result = measure("a.py", source.encode())
    script = result.outline.functions[1].counts
    assert (script.cognitive, script.nesting, script.calls, result.file.counts.cyclomatic) == (9, 2, 4, 6)


@pytest.mark.parametrize("suffix", [".js", ".cs", ".kt", ".groovy"])
def test_top_level_code_in_braces(suffix):
    assert units(suffix, f"start();\nwhile (b) {{\n{BRANCHES}}}\nstop();\n") == [("(top level)", 2, 8, 7)]


def test_a_callback_does_not_cut_a_script_in_two():
    source = f"while (b) {{\n  c.map(() => {{\n  }});\n{BRANCHES}}}\n"
    assert units(".js", source) == [("(top level)", 1, 9, 7), ("c.map()", 2, 3, 1)]


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".py", "try:\n    import a\nexcept ImportError:\n    a = None\n"),
        (".h", "#if A\nint b;\n#endif\n" * 9),
    ],
)
def test_guards_at_the_top_are_no_units(suffix, source):
    assert units(suffix, source) == []


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (".svelte", "<script>function f(a) { if (a) b }</script>", [("f", 1, 1, 2)]),
        (
            ".svelte",
            "{#if a && b}\n  {#each c as d (d.id)}\n    <p {...e}>Don't {d ? '}' : 2}</p>\n"
            "  {:else}\n  {/each}\n"
            "{:else if f}\n{/if}\n<style>a { b: c }</style>",
            [("(top level)", 1, 7, 6)],
        ),
        (
            ".vue",
            '<template><p>it\'s</p></template>\n<script lang="ts" generic="T extends A<B>">\n'
            "const a = <any>b\nconst c = computed(() => d && e)\n</script>",
            [("c", 4, 4, 2)],
        ),
        (".vue", '<script lang="tsx">\nfunction f() { return <p>{a && b}</p> }\n</script>', [("f", 2, 2, 2)]),
    ],
)
def test_components(suffix, source, expected):
    assert units(suffix, source) == expected
