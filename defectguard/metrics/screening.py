"""Recognise, from its text alone, a file that is not hand-written source."""

import re
from collections.abc import Iterator

_HEAD_CHARACTERS = 20_000

_NOT_SOURCE = (
    (re.compile(r"version https://git-lfs\.github\.com/spec/"), "Git LFS pointer"),
    (re.compile(r"/annex/objects/\S+\n?\Z"), "git-annex pointer"),
    (re.compile(r"\s*(?:<\?xml\s|<!DOCTYPE TS>|<TS[ >])"), "XML"),
)
_MARKUP_SUFFIXES = frozenset({".php", ".twig", ".vue", ".svelte"})

# Suffixes that an unrelated language also uses: what gives that language away, and its name.
_NAMESAKES = {
    ".m": (re.compile(r"^(?:function\s+[\w\[]|classdef\s|%[% ])", re.M), "MATLAB"),
    ".fs": (re.compile(r"^(?:#version \d|uniform \w+ \w|precision \w+ float)", re.M), "GLSL"),
    ".pl": (re.compile(r"^:- *(?:module|use_module|dynamic)\b", re.M), "Prolog"),
}

# What may stand above the first line of code: comments of any language, a docstring, an opening tag.
_PREAMBLE = re.compile(
    r"""\s*(?:
        (?P<comment>
            /\*.*?(?:\*/|\Z) | \(\*.*?(?:\*\)|\Z) | <!--.*?(?:-->|\Z) | \{\#.*?(?:\#\}|\Z) | --\[\[.*?\]\]
          | r?"{3}.*?(?:"{3}|\Z) | r?'{3}.*?(?:'{3}|\Z) | =begin.*?\n=end
          | (?://|--|[%!]|\#(?!\s*(?:define|include|import|if|ifn?def|pragma)\b))[^\n]*
        )
      | <\?php | ["']use\ strict["'];? | \#\s*pragma\ once | \#\s*ifndef\ \w+\s+\#\s*define\ \w+
      | package\ [\w.]+;?
    )""",
    re.S | re.X,
)
_DECORATION = " \t/*#!%-=<>(){}\"'|+~;:[]"

_AUTO = r"(?:auto(?:matically)?|machine)[- ]?"
_GENERATED = rf"(?:{_AUTO})?generated"
_SELF = r"(?:this|the[ ]following)[ ](?:[\w+#/.-]+[ ]){0,2}?(?:file|code|module|header|class|source|script)"
_THING = r"(?:file|code|module|header|class|data|source(?:[ ](?:file|code))?)"
_STOP = r"(?:\s*$|\s*[^\w\s]|\s+do[ ]not\b)"
# A banner stops here, or names its maker. Prose goes on: "Generated code is skipped".
_ENDS = rf"(?={_STOP}|\s+(?:by|from|with|using|via|for|automatically|and)\b|\s+(?:on|at)\b.{{0,12}}\d)"
# A line of the opening comments that is a banner by itself.
_BANNER = rf"""(?ix)
      (?:\S+\.\w+\ |this\ file\ is\ )?(?:automatically\ )?@generated(?:\ {_THING}|\ SignedSource)?{_ENDS}
      | (?:(?:warning|note|notice|attention|important|caution)\W+)?(?:do\ not\ (?:edit|modify)[\w ]*\W+)?
        (?:
            {_SELF}\ (?:is|was|has\ been)\ {_GENERATED}\b(?!\ {_THING}\ \w)
          | (?:{_SELF}|this)\ is\ an?\ {_GENERATED}\ (?:\w+\ )?{_THING}(?:{_ENDS}|\ (?:of|that|used)\b)
          | (?:(?:code|file)\ )?{_AUTO}generated(?:\W*$|\ {_THING}{_ENDS}|(?=\ \w){_ENDS}(?!\ (?:for|and)\b))
          | (?:(?:code|file)\ )?generated\ (?:automatically{_ENDS}|(?:file|code)\W*$)
        )
      | generated\ (?:by|from|with)\ .*\b(?:cython|antlr|bison|flex|jison|peg\.?js|peggy|coffeescript
          |rust-bindgen|roxygen2|protoc|protocol\ buffer|grpc|thrift|swig|ragel|re2c|javacc|jflex)\b
      | do\ not\ edit\ this\ file\W+it\ (?:is|was)\ {_GENERATED}
      | a\ (?:bison\ parser,\ made\ by|lexical\ scanner\ generated\ by)
      | form\ implementation\ generated\ from\ reading\ ui\ file
    """
# Weaker wordings, which need a warning against editing this file beside them.
_CLAIM = rf"(?i)(?:(?:code|file) |do not (?:edit|modify)\W+)?{_GENERATED}(?: (?:\w+ )?{_THING})?{_ENDS}"
_WARNING = rf"""(?ix)
      (?:do\ not|don't|never)\ (?:\w+\ )?(?:edit|modify|change)
        (?:(?:\ it)?(?:{_STOP}|\ (?:manually|by\ hand|directly))|\ (?:this|the\ (?:file|class|contents)))
      | (?-i:DO\ NOT\ (?:EDIT|MODIFY)) | (?:changes|edits|modifications|file)\b[^.]*will\ be\ (?:lost|overwr)
    """
# The three patterns above are slow to compile, and few files need them.
_IN_EVERY_BANNER = re.compile("generated|made by", re.I)
_SECTION = re.compile(r"\b(?:section|block|region|partially|partly|originally|initially)\b", re.I)

# How the loaders that browserify and webpack put at the top of their output begin.
_BUNDLE = re.compile(
    r"""^[;!(]\(?function ?\w?\([\w,]*\)\{.{0,2000}typeof require.{0,200}Cannot find module"""
    r"""|^/\*{6}/ .*// webpackBootstrap""",
    re.M,
)
_LONG_LINE = 500
_STRING = re.compile(r""""(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?""")
_MINIFIABLE = frozenset({".js", ".jsx", ".ts", ".tsx", ".lua", ".php"})
_STATEMENTS_ON_A_MINIFIED_LINE = 10


def why_not_source(text: str, suffix: str) -> str | None:
    head = text[:_HEAD_CHARACTERS]
    # git's own test. A stray NUL further down is usually inside a string.
    if "\0" in head[:8000]:
        return "binary: NUL bytes, or UTF-16 without a byte-order mark"
    for pattern, kind in _NOT_SOURCE:
        if pattern.match(head) and not (kind == "XML" and suffix in _MARKUP_SUFFIXES):
            return f"not source: {kind}"
    if suffix in _NAMESAKES and _NAMESAKES[suffix][0].search(head):
        return f"not source: {_NAMESAKES[suffix][1]}"
    return None


def why_machine_written(text: str, suffix: str) -> str | None:
    minified = suffix in _MINIFIABLE and _is_minified(text)
    if _has_banner(text[:_HEAD_CHARACTERS]):
        return "generated: minified, under a banner" if minified else "generated: a banner says so"
    if minified:
        return "minified: most of it is on very long lines"
    if suffix == ".js" and _BUNDLE.search(text, 0, _HEAD_CHARACTERS):
        return "generated: the output of a bundler"
    return None


def why_conflicted(text: str) -> str | None:
    start = f"\n{text}".find("\n<<<<<<< ")
    if 0 <= start < text.rfind("\n=======\n") < text.rfind("\n>>>>>>> "):
        line = text.count("\n", 0, start) + 1
        return f"unmeasurable: a merge conflict at line {line}"
    return None


def _has_banner(head: str) -> bool:
    lines = list(_opening_comment_lines(head))
    return any(
        re.match(_BANNER, line)
        or (re.match(_CLAIM, line) and re.search(_WARNING, " ".join(lines[index : index + 4])))
        for index, line in enumerate(lines)
        if _IN_EVERY_BANNER.search(line)
        if not _SECTION.search(line) and not (index and _continues(lines[index - 1], line))
    )


def _continues(previous: str, line: str) -> bool:
    """A sentence of prose can wrap just before the word "generated"."""
    return line[0].islower() and (previous[-1].isalpha() or previous[-1] == ",")


def _opening_comment_lines(head: str) -> Iterator[str]:
    position = 0
    while match := _PREAMBLE.match(head, position):
        position = match.end()
        for line in (match["comment"] or "").split("\n"):
            if words := line.strip(_DECORATION):
                yield words


def _is_minified(text: str) -> bool:
    """Most of the text is on long lines of statements. Long strings and tables are not statements."""
    packed = 0
    for line in text.split("\n"):
        if len(line) > _LONG_LINE:
            code = _STRING.sub("", line)
            if code.count(";") + code.count("(") >= _STATEMENTS_ON_A_MINIFIED_LINE:
                packed += len(line)
    return packed > len(text) / 2
