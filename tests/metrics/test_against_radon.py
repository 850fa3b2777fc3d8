"""radon uses Python's own parser, so it is an independent check."""

import ast
import importlib
import io
import tokenize
from pathlib import Path

import pytest
from radon.raw import analyze
from radon.visitors import ComplexityVisitor

from defectguard.metrics.measure import measure
from defectguard.metrics.records import TOP_LEVEL

MODULES = [
    "argparse",
    "calendar",
    "dataclasses",
    "difflib",
    "asyncio.tasks",
    "shutil",
    "statistics",
    "textwrap",
]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@pytest.fixture(params=MODULES)
def source(request):
    return Path(importlib.import_module(request.param).__file__).read_text(encoding="utf-8")


def counted_alike(function):
    """radon counts `assert` and the `else` of a loop or `try`, but no `case` guard, nor all expressions."""
    for node in ast.walk(function):
        if isinstance(node, ast.Assert) or (
            node is not function and isinstance(node, (*FUNCTIONS, ast.ClassDef))
        ):
            return False
        if isinstance(node, ast.For | ast.AsyncFor | ast.While | ast.Try) and node.orelse:
            return False
        if isinstance(node, ast.match_case) and node.guard:
            return False
    return not any(isinstance(node, ast.IfExp | ast.BoolOp) for node in ast.walk(function.args))


def comments_inside_brackets(source):
    depth = comments = 0
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.OP:
            depth += (token.string in "([{") - (token.string in ")]}")
        comments += depth > 0 and token.type == tokenize.COMMENT and token.line.lstrip().startswith("#")
    return comments


def test_functions_and_their_complexity(source):
    functions = measure("a.py", source.encode()).outline.functions
    ours = {function.start_line: function for function in functions if function.name != TOP_LEVEL}
    theirs = [node for node in ast.walk(ast.parse(source)) if isinstance(node, FUNCTIONS)]
    assert {line: f.end_line for line, f in ours.items()} == {node.lineno: node.end_lineno for node in theirs}
    comparable = list(filter(counted_alike, theirs))
    assert len(comparable) > len(theirs) / 2
    assert {node.lineno: ours[node.lineno].counts.cyclomatic for node in comparable} == {
        node.lineno: ComplexityVisitor.from_ast(node).functions[0].complexity for node in comparable
    }


def test_lines_by_kind(source):
    source = source.replace("\f", "")  # radon ends a line at a form feed
    ours, theirs = measure("a.py", source.encode()).file.counts, analyze(source)
    assert (ours.lines, ours.blank_lines) == (theirs.loc, theirs.blank)
    # radon takes a comment between the brackets of a statement for code.
    inside = comments_inside_brackets(source)
    assert ours.code_lines == theirs.sloc - inside
    assert ours.comment_lines == theirs.multi + theirs.single_comments + inside
