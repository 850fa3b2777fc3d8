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
