import random

import pytest

from defectguard.metrics.measure import measure
from defectguard.risk.trends.complex_code import VersionReader, complex_functions
from defectguard.risk.trends.noise import Count, margin_of, outcome_of, total


def outcome(quarters):
    return outcome_of(total(quarters[-8:-4]), total(quarters[-4:]), margin_of(quarters, 4))


def drawn(rng, shares, burst=0.0):
    chances = [rng.gauss(share, burst) for share in shares]
    return [Count(80, sum(rng.random() < chance for _ in range(80))) for chance in chances]


@pytest.mark.parametrize("burst", [0, 0.1])
def test_a_steady_share_is_seldom_called_a_change(burst):
    rng = random.Random(1)
    outcomes = [outcome(drawn(rng, [0.3] * 20, burst)) for _ in range(400)]
    assert outcomes.count("unclear") >= 0.93 * 400


def test_a_halved_share_is_nearly_always_seen():
    rng = random.Random(2)
    outcomes = [outcome(drawn(rng, [0.3] * 16 + [0.15] * 4)) for _ in range(200)]
    assert outcomes.count("better") >= 0.95 * 200


def test_a_share_that_rises_as_other_work_stops_is_not_worse():
    assert outcome([Count(100, 20)] * 4 + [Count(20, 15)] * 4) == "unclear"
    assert outcome([Count(100, 20)] * 4 + [Count(40, 30)] * 4) == "worse"


def test_more_folders_need_a_wider_gap():
    quarters = [Count(50, 15)] * 8
    assert margin_of(quarters, 4) == pytest.approx(1.96 * (0.3 * 0.7 / 100) ** 0.5, rel=1e-3)
    assert margin_of(quarters, 4, tests=10) == pytest.approx(2.807 * (0.3 * 0.7 / 100) ** 0.5, rel=1e-3)


# The opening of a file, of a function, a branch, the end of a function and of the file.
SHAPES = {
    "a.py": (
        "class A:",
        "    @wraps\n    def f{}(self, x):",
        "        if x > {}:\n            x += 1",
        "",
        "",
    ),
    "a.ts": ("class A {", "  f{}(x: number) {{", "    if (x > {}) x++", "  }", "}"),
    "A.java": ("class A {", "  @Override\n  void f{}(int x) {{", "    if (x > {}) x++;", "  }", "}"),
    "a.cc": ("namespace a {", "// If it fails (or not.\nvoid\nf{}(int x) {{", "  if (x > {}) x++;", "}", "}"),
    "a.go": ("package a", "func f{}(x int) {{", "\tif x > {} {{ x++ }}", "}", ""),
    "a.rb": ("module A", "  def f{}(x)", "    x += 1 if x > {}", "  end", "end"),
    "a.rs": ("impl A {", "    #[inline]\n    fn f{}(x: u8) {{", "        if x > {} {{ go() }}", "    }", "}"),
    "a.php": ("<?php", "function f{}($x) {{", "    if ($x > {}) $x++;", "}", ""),
    "a.vue": ("<script>", "function f{}(x) {{", "  if (x > {}) x++", "}", "</script>"),
}


@pytest.mark.parametrize("path", SHAPES)
def test_parsing_only_what_changed_finds_what_parsing_all_does(path):
    opening, head, branch, tail, closing = SHAPES[path]
    rng, reader = random.Random(path), VersionReader()
    sizes = {name: rng.randint(1, 16) for name in range(6)}
    for step in range(15):
        parts = [opening]
        for name, size in sizes.items():
            parts += [head.format(name), *map(branch.format, range(size)), tail]
        text = "\n".join([*parts, closing, ""])
        outline, lines = measure(path, text.encode()).outline, text.split("\n")[:-1]
        if step:
            assert sorted(reader.read(path, lines)) == sorted(complex_functions(outline).values())
        else:
            reader.learn(lines, outline)
        sizes.pop(rng.randrange(20), None)
        sizes |= {rng.randrange(9): rng.randint(8, 16) for _ in range(2)}
