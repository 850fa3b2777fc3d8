"""A diff tells a change of logic from one of comments or layout, whatever the subject says."""

import random

import pytest

from defectguard import scan
from defectguard.repo.changes.comments import without_comments

PYTHON = '''def total(rows, rate):
    """Adds the rows up.

    Each row is taxed at the given rate.

    :param rate: percent
    (see :func:`tax`)
    """
    result = 0  # in cents
    for row in rows:
        result += row * rate
        log("added a row", "#1")
    check(result)
    run("""
        SELECT price FROM rows
    """)
    return result
'''
C = """/**
 * Adds the rows up.
 */
int total(int *rows, int rate) {
    /* A rate of zero means that
       the rows are left as they are. */
    int result = rows[0]
        * rate;  // in cents
    fetch("https://example.com/a");
    *rows = 0;
    return result;
}
"""


def counts_after(repo, name, old, new, subject):
    repo.commit("Start", {name: PYTHON if name.endswith(".py") else C})
    repo.commit(subject, {name: repo.read(name).replace(old, new)})
    [file] = scan(repo.path).files
    return [(each.history.changes - 1, each.history.fixes) for each in (file, file.functions[0])]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.py", "in cents", "in pennies"),
        ("a.py", "Adds the rows up.", "Sums."),
        ("a.py", "is taxed at", "gets"),
        ("a.py", "percent", "share"),
        ("a.py", "`tax`", "`vat`"),
        ("a.py", "    check(", "    # why not\n\n    check("),
        ("a.py", '"added a row", "#1"', "'added a row', '#1'"),
        ("a.py", "check(result)", "check(\n        result,\n    )"),
        ("a.py", "    ", "  "),
        ("a.py", "    ", "\t"),
        ("a.c", "Adds the rows up.", "Sums."),
        ("a.c", "are left as they are", "stay"),
        ("a.c", "A rate of zero", "No rate"),
        ("a.c", "in cents", "in pennies"),
        ("a.c", "    *rows", "        *rows"),
    ],
)
def test_comments_and_layout_are_no_change_and_no_fix(repo, name, old, new):
    assert counts_after(repo, name, old, new, "Fix wrong total") == [(0, 0), (0, 0)]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.py", "    check(", "        check("),
        ("a.py", "        log(", "    log("),
        ("a.py", "#1", "#2"),
        ("a.py", "added a row", "addeda row"),
        ("a.py", "SELECT price", "SELECT cost"),
        ("a.py", "    check(", "    # check("),
        ("a.c", "* rate;", "* rate / 100;"),
        ("a.c", "com/a", "com/b"),
        ("a.c", "*rows = 0", "*rows = 1"),
    ],
)
def test_no_subject_makes_a_change_of_logic_weightless(repo, name, old, new):
    assert counts_after(repo, name, old, new, "style: run the formatter") == [(1, 0), (1, 0)]


def test_punctuation_counts_where_it_was_the_bug(repo):
    assert counts_after(repo, "a.py", 'row", "#1"', 'row" "#1"', "Fix wrong message") == [(1, 1), (1, 1)]


@pytest.mark.parametrize("seed", range(10))
def test_blanking_comments_moves_no_line_and_adds_nothing(seed):
    pieces = [
        b"\n",
        b" ",
        b"/*",
        b"*/",
        b"//",
        b"#",
        b'"',
        b"'",
        b'"""',
        b"\\",
        b" * ",
        b"the row",
        b"--",
        b"x",
    ]
    chance = random.Random(seed)
    for name in ("a.py", "a.c", "a.php", "a.lua", "a.ts") * 40:
        text = b"\n" + b"".join(chance.choices(pieces, k=30))
        for before, after in zip(text.split(b"\n"), without_comments(name, text).split(b"\n"), strict=True):
            rest = iter(before)
            assert all(byte in rest for byte in after)


LOOP = "def f():\n    for row in rows:\n        take(row)\n"
LOGIC = [
    ("a.py", 'x = d["key"]\n', "x = d[key]\n"),
    ("a.py", 'x = {"a": 1}\n', "x = {a: 1}\n"),
    ("a.py", 'q = f"a = {b}"\n', "q = f\"a = '{b}'\"\n"),
    ("a.js", 'go(a === "1")\n', "go(a === 1)\n"),
    ("a.php", "<?php echo 'hi $a';\n", '<?php echo "hi $a";\n'),
    ("a.py", "x = a + b * c\n", "x = (\n    (a + b) * c\n)\n"),
    ("a.py", "x = a.ready and b\n", "x = (\n    a.ready()\n    and b\n)\n"),
    ("a.py", LOOP + "        log(\n            row,\n        )\n", LOOP + "    log(\n        row,\n    )\n"),
    ("a.py", LOOP + "        return g(row,\n            2)\n", LOOP + "    return g(row, 2)\n"),
    ("a.py", LOOP + "        x[0].add(row)\n", LOOP + "    x[0].add(row)\n"),
    ("a.py", LOOP + "        n %= 2\n", LOOP + "    n %= 2\n"),
    ("a.py", 'q = """\n  order by name desc\n"""\n', 'q = """\n  order by name asc\n"""\n'),
    ("a.c", "int x = a\n     * 1000;\n", "int x = a\n     * 100;\n"),
    ("a.js", "s.split(/[/*]/, 1)\n", "s.split(/[/*]/, 2)\n"),
    ("a.rb", "x =~ /^#a/ && b\n", "x =~ /^#a/ && c\n"),
    ("a.f", "      X = A // B\n", "      X = A // C\n"),
]
LAYOUT = [
    ("a.js", "x = {'a': 'b'}\n", 'x = { a: "b" };\n'),
    ("a.py", "x = ('a '\n  'b')\n", "x = 'a b'\n"),
    ("a.py", "x = g(a) and \\\n  b\n", "x = (\n  g(a)\n  and b\n)\n"),
    ("a.py", "f(\n  g(1),\n  h(2)\n)\n", "f(\n    g(1),\n    h(2)\n)\n"),
    ("a.py", "def f():\n    pass\n", 'def f():\n    """\n    HTTP client.\n    """\n    pass\n'),
    ("a.cs", "\ufeffusing A;\n", "using A;\n"),
    ("a.jsx", "x = <a>\n  <b/>\n</a>\n", "x = <a>\n  {/* why */}\n  <b/>\n</a>\n"),
    ("a.vue", "<script>\ngo()\n</script>\n", "<!-- why -->\n<script>\ngo()\n</script>\n"),
    ("a.sql", "/* a */\nselect 1;\n", "/* b */\nselect 1;\n"),
    ("a.lua", "x = 1\n", "--[[\nwhy\n]]\nx = 1\n"),
    ("a.rb", "x = 1\n", "=begin\nwhy\n=end\nx = 1\n"),
    ("a.ml", "(* a *)\nlet x = 1\n", "(* b *)\nlet x = 1\n"),
    ("a.f", "C a\n      X = 1\n", "C b\n      X = 1\n"),
]


@pytest.mark.parametrize(("name", "old", "new"), LOGIC + LAYOUT)
def test_logic_that_looks_like_layout_and_the_reverse(repo, name, old, new):
    repo.commit("Start", {name: old})
    repo.commit("Rework it", {name: new})
    [file] = scan(repo.path).files
    assert file.history.changes == (2 if (name, old, new) in LOGIC else 1)


def test_a_fix_of_punctuation_counts_with_its_test_too(repo):
    repo.commit("Start", {"a.py": PYTHON})
    mended = PYTHON.replace('row", "#1"', 'row" "#1"')
    repo.commit("Fix wrong message", {"a.py": mended, "tests/test_a.py": "assert total([], 1) == 0\n"})
    assert scan(repo.path).files[0].history.fixes == 1
