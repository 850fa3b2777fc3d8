"""Blanking the comments of a hunk. It may begin or end inside one, so what is doubtful stays as code."""

import re
from functools import cache, lru_cache

from defectguard.text import split_lines

# Matched only so that no comment is seen inside them.
STRING = rb""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`[^`\n]*+`|\\."""
_LONG_STRING = rb'"""(?s:.*?)"""|' + rb"'''(?s:.*?)'''"
_STRING_STARTS = b"\"'`\\"  # and no comment starts with one of these

_SLASHES = rb"/(?<!:/)/(?!go:)[^\n]*|/(?<![\w*/.\]]/)\*(?!\])(?s:.*?)(?:\*/|\Z)"
# The stars down a block comment stand one space right of the code, unlike most multiplications'.
_STARRED = rb"\n\t*+(?:  )*+ \*(?! [\w.>-]++\)*;)(?:[ \t/][^\n]*|(?![^\r\n]))"
_IN_JSX = rb"\{/\*(?s:(?!\*/).)*+\*/\}"
_IN_HTML = rb"<!--(?s:.*?)-->"
_ROUND = rb"\(\*(?!\))(?s:.*?)\*\)"
_HASH = rb"#[^\n]*"
_SPACED_HASH = rb"#(?<!\S#)(?![{\[])[^\n]*"  # where it is also part of patterns, strings and attributes
_POD = rb"\n=(?:begin|pod|head\d|item|over)\b(?s:.*?)(?:\n=(?:end|cut)\b|\Z)"
_DASHES = rb"--[^\n]*"
_BANG = rb"!(?!\$)[^\n]*"
_WORD = rb"[\w`.,:()*>-]++ ++"
_C_PROSE = rb"\n[ \t]*+(?:%s)*?(?:[Tt]he|[Ww]e|[Tt]his is|of|to be|that) [a-z][^\n;{}=]*+(?!.)" % _WORD
_KEYWORD = (
    rb"(?:a(?:nd|sc?|ssert|sync|wait)|by|c(?:ase|lass|reate)|de(?:f|l|lete|sc)"
    rb"|e(?:lif|lse|xcept|xec)|f(?:or|rom)|global|i(?:[fns]|mport|nsert|nto)|join|l(?:ambda|imit)|match"
    rb"|n(?:ot|onlocal|ull)|o[nr]|print|r(?:aise|eturn)|se(?:t|lect)|type|update|w(?:here|hile|ith)|yield)\b"
)
# Two words in a row that are neither Python's nor SQL's are never code.
_PYTHON_PROSE = rb"\n[ \t]*+(?:%s)*?(?!%s)[A-Za-z][a-z]*+ (?!%s)[a-z]++(?![\"'\w])[^\n]*" % (
    _WORD,
    _KEYWORD,
    _KEYWORD,
)
_MARKUP = rb"\n[ \t]*+(?::\w+[ :]|>>> |\.\. \w|---|===|[^\n\"'#=`]*+`)[^\n]*"  # of docstrings, and not Python
# Quotes alone on a line may as well close one, so a sentence must follow them.
_DOCSTRING = (
    rb"""\n[ \t]*+[rRu]?(\"{3}|'{3})(?!\s*(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|WITH)\b)"""
    rb"""(?:(?= ?[\w`])(?s:(?!\1).)*+(?:\1|\Z)"""
    rb"""|(?=\s+[A-Z](?:[a-z]|\w* [a-z]))(?s:(?!\1).)*+\1|)(?=[ \t\r]*(?:\n|\Z))"""
)

_BY_SUFFIX = {
    "c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc tpp m mm cu cuh": (_SLASHES, _STARRED, _C_PROSE),
    "js jsx tsx": (_IN_JSX, _SLASHES, _STARRED),
    "vue svelte": (_IN_HTML, _SLASHES, _STARRED),
    "py pyw": (_DOCSTRING, _PYTHON_PROSE, _MARKUP, _HASH),
    "rb rake pl pm": (_POD, _SPACED_HASH),
    "r gd feature": (_HASH,),
    "php phtml": (_SLASHES, _STARRED, _SPACED_HASH),
    "lua": (rb"--\[=*\[(?s:.*?)(?:\]=*\]|\Z)", _DASHES),
    "sql pks pkb pls plb pck": (_DASHES, _SLASHES, _STARRED),
    "ml": (_ROUND,),
    "fs fsx st": (_ROUND, _SLASHES),
    "erl hrl es escript": (rb"%[^\n]*",),
    "f90 f95 f03 f08 f18": (_BANG,),
    "f f70 f77 for ftn fpp": (rb"\n[Cc*](?![\w$])[^\n]*", _BANG),
    "cbl cob cobol": (rb"\n[ \d]{6}[*/][^\n]*", rb"\*>[^\n]*"),
    "twig": (rb"\{#(?s:.*?)#\}",),
    "ipynb": (),
}


def without_comments(path: str, text: bytes) -> bytes:
    """Each line of `text` follows a line break, and all of them stay."""
    return _pattern_for(path).sub(_blanked, text) if text else text


def code_lines(path: str, content: bytes) -> list[str]:
    """The lines of a whole file, without their comments."""
    text = "\n".join(["", *split_lines(content)])
    return without_comments(path, text.encode()).decode(errors="replace").split("\n")[1:]


def _blanked(found: re.Match[bytes]) -> bytes:
    text = found[0]
    return text if text[0] in _STRING_STARTS else b"\n" * text.count(b"\n")


@lru_cache(1024)
def _pattern_for(path: str) -> re.Pattern[bytes]:
    suffix = path.rpartition(".")[2].lower()
    listed = (comments for suffixes, comments in _BY_SUFFIX.items() if suffix in suffixes.split())
    return _compiled(next(listed, (_SLASHES, _STARRED)))


@cache
def _compiled(comments: tuple[bytes, ...]) -> re.Pattern[bytes]:
    """While every alternative starts with a plain character, `re` skips quickly to the next of those."""
    return re.compile(b"|".join([*comments, _LONG_STRING, STRING]))
